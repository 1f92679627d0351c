// Textures of layers, tints and opacities: in scenes, and as Tiled maps come to them.

import { describe, expect, test } from 'vitest';
import { createScene, loadScene, render } from '../../src/api/index.ts';
import { sandbox } from '../cli/sandbox.ts';
import { expectRefusal, fault, worded } from '../faults.ts';
import { BLENDED, ROOM, seeThroughSheet } from '../importers/tiled-blends.ts';
import {
  layer,
  objects,
  PLAYER,
  properties,
  rectangle,
  ring,
  spot,
  tileObject,
  tmx,
} from '../importers/tiled-maps.ts';
import { expectSceneFaults, write } from './helpers.ts';

const row = (...pixels) => ({ width: pixels.length, height: 1, data: Uint8Array.from(pixels.flat()) });
const withFloor = (floor, textures = {}) =>
  createScene({ map: ['.'], player: { x: 0.5, y: 0.5 }, floor, textures });
async function texelsOf(floor, textures) {
  const scene = await withFloor(floor, textures);
  return [...scene.textures[scene.tiles[1].floor].picture.bitmap.data];
}

describe('in a scene', () => {
  const RED = row([255, 0, 0, 255], [255, 0, 0, 51], [255, 0, 0, 0]);

  test('layers lie over one another, stretched to the largest', async () => {
    expect(await texelsOf('both', { both: { layers: ['blue', 'red'] }, red: RED })).toEqual(
      [
        [255, 0, 0, 255],
        [51, 0, 204, 255],
        [0, 0, 255, 255],
      ].flat(),
    );
  });

  test('see-through layers leave some of the texture see-through', async () => {
    expect(await texelsOf({ layers: [row([0, 0, 255, 128]), row([255, 0, 0, 128])] })).toEqual([
      170, 0, 85, 192,
    ]);
  });

  test('tint and opacity multiply', async () => {
    expect(await texelsOf({ file: row([200, 100, 50, 255]), tint: '#ff8000', opacity: 0.2 })).toEqual([
      200, 50, 0, 51,
    ]);
  });

  test('pad adds transparent pixels, after the image is turned', async () => {
    const [a, b, clear] = [
      [1, 0, 0, 255],
      [2, 0, 0, 255],
      [0, 0, 0, 0],
    ];
    expect(await texelsOf({ file: row(a, b), rotate: 90, pad: [1, 0, 0, 1] })).toEqual(
      [clear, a, clear, b, clear, clear].flat(),
    );
  });

  test('an animation that does not loop stays on its first and last frames', async () => {
    const floor = { frames: ['#100', '#200', '#300'], rate: 1, loop: false };
    const scene = await createScene({ map: ['.'], floor, player: { x: 0.5, y: 0.5, pitch: -80 } });
    const redAt = (time) => render(scene, { time, camera: { width: 1, height: 1 } }).data[0] / 0x11;
    expect([-1, 0, 1, 2, 3, 100].map(redAt)).toEqual([1, 1, 2, 3, 3, 3]);
  });

  test("a tile's sprite and a frame may have layers", async () => {
    const layers = ['bricks', RED];
    const tiles = { s: { sprite: { layers }, floor: { frames: [{ layers }, 'red'] } } };
    const scene = await createScene({ map: ['.s'], tiles, player: { x: 0.5, y: 0.5 } });
    expect(scene.sprites).toHaveLength(1);
  });

  test.each([
    [{ a: { layers: ['a'] } }, worded('bad-texture', '"a"', 'layers')],
    [{ a: { layers: ['b'] }, b: { frames: ['a'] } }, worded('bad-texture', '"b"', 'frames')],
    [{ a: { layers: ['checker'] } }, fault('bad-texture', '"checker"')],
    [{ a: { layers: [{ texture: 'bricks', size: 2 }] } }, worded('needless-key', '"size"')],
    [{ a: { layers: ['red', { texture: 'blue', glow: true }] } }, worded('bad-texture', 'layers', 'glow')],
    [{ a: { layers: [] } }, fault('bad-value', '1 to 64')],
    [{ a: { layers: ['missing.png'] } }, fault('file-not-found', '"missing.png"')],
    [{ a: { file: RED, pad: [8192, 0, 0, 0] } }, worded('over-limit', 'pad', '8195×1')],
    [{ a: { file: RED, opacity: 50 } }, fault('bad-value', 'opacity', 50)],
  ])('refuses %j', (textures, expected) => expectRefusal(withFloor('a', textures), expected));

  test('layers past the limit are refused before they are blended', async () => {
    const [wide, high] = [
      [8192, 1],
      [1, 8192],
    ].map(([width, height]) => ({ width, height, data: new Uint8Array(4 * 8192) }));
    await expectRefusal(
      withFloor({ layers: [wide, high, 'red', 'tan', 'blue'] }),
      worded('over-limit', 'layers', '1024 MiB'),
    );
  });
});

describe('from Tiled', () => {
  const open = (body, more = {}, files = {}) =>
    loadScene(write({ ...files, 'level.tmx': tmx(body + PLAYER, more), 'a.png': seeThroughSheet() }));
  const cell = ({ tiles, grid }, i, j) => tiles[grid.cells[j * grid.width + i]];
  const wallOf = (scene) => scene.textures[cell(scene, 0, 0).wall.north];
  const firstTwo = ({ bitmap }) => [...bitmap.data.subarray(0, 8)];

  test.each(BLENDED)('$name is the same once imported', async ({ files }) => {
    const box = sandbox(files);
    expect(box.run('import level.tmx -o out/scene.yaml').status).toBe(0);
    const [level, scene] = [
      await loadScene(box.path('level.tmx')),
      await loadScene(box.path('out/scene.yaml')),
    ];
    expect(Buffer.compare(render(level).data, render(scene).data)).toBe(0);
  });

  test('a tile shows through the holes of another, and keeps its properties', async () => {
    const scene = await open(
      layer('walls', ring(1), '', properties({ height: 0.5 })) + layer('walls 2', ring(3)),
    );
    expect(firstTwo(wallOf(scene).picture)).toEqual([10, 0, 0, 255, 250, 0, 0, 255]);
    expect([wallOf(scene).name, cell(scene, 0, 0).height]).toEqual(['a-0+a-2', 0.5]);
  });

  test('a solid tile hides all beneath it', async () => {
    const scene = await open(
      layer('walls', ring(3), '', properties({ height: 0.5 })) + layer('walls 2', ring(2)),
    );
    expect([wallOf(scene).name, cell(scene, 0, 0).height]).toEqual(['a-1', 1]);
  });

  test("a property's texture shows through a tile", async () => {
    const red = objects('walls', rectangle([0, 0, 1, 1], '', properties({ wall: 'blue' })));
    expect(firstTwo(wallOf(await open(red + layer('walls 2', ring(3)))).picture)).toEqual([
      0, 0, 255, 255, 250, 0, 0, 255,
    ]);
  });

  test('a door with no texture shows the blended wall', async () => {
    const scene = await open(ROOM + layer('walls 2', ring(3)) + objects('doors', rectangle([2, 0, 1, 1])));
    expect([scene.textures[cell(scene, 2, 0).panel.texture].name, cell(scene, 2, 0).wall]).toEqual([
      'a-0+a-2',
      undefined,
    ]);
  });

  test('animated tiles move together', async () => {
    const moving = (id, frames, duration) =>
      `<tile id="${id}"><animation>${frames.map((shown) => `<frame tileid="${shown}" duration="${duration}"/>`).join('')}</animation></tile>`;
    const scene = await open(ROOM + layer('walls 2', ring(3)), {
      tiles: moving(0, [0, 1], 100) + moving(2, [2, 3], 150),
    });
    const { frames, rate } = wallOf(scene).animation;
    expect(rate).toBe(20);
    expect(frames.map((frame) => firstTwo(frame)[4])).toEqual([
      250, 250, 250, 20, 10, 10, 250, 250, 250, 10, 20, 20,
    ]);
  });

  test('faded sprites and doors are drawn, unless nothing is left of them', async () => {
    const sprites = objects(
      'items',
      tileObject(1, 2, 1) + tileObject(1, 2, 2, 'opacity="0"'),
      'opacity="0.3"',
    );
    const scene = await open(ROOM + sprites + layer('doors', spot(2), 'opacity="0.3"'));
    const names = [...scene.sprites.map(({ views }) => views[0]), cell(scene, 3, 1).panel.texture];
    expect(names.map((id) => scene.textures[id].name)).toEqual(['a-0-opacity0.3', 'a-1-opacity0.3']);
  });

  test("a scene's own texture replaces a tile in a blend", async () => {
    const own = { 'scene.json': JSON.stringify({ map: 'level.tmx', textures: { 'a-0': 'blue' } }) };
    expect(
      firstTwo(wallOf(await open(ROOM + layer('walls 2', ring(3)), {}, own)).picture).slice(0, 4),
    ).toEqual([0, 0, 255, 255]);
  });

  test('a blend mode is still refused', () =>
    expectSceneFaults(
      open(layer('walls', ring(1), 'mode="add"')),
      worded('unsupported-level', 'blend mode'),
    ));
});

// Each expected value here is worked out from the geometry, with no tracer.

import { describe, expect, test } from 'vitest';
import { drawDepths, drawSurfaceIds } from '../../src/render/draw.ts';
import { LENSES } from '../../src/render/model/scene.ts';
import { surfaceOf } from '../../src/render/surface.ts';
import { pixelAt } from '../reference/judge.ts';
import { graph, paint, panelOf, plain, sceneOf, spriteOf, viewOf, wallOf } from '../reference/sketch.ts';
import { PAINTERS } from './painters.ts';
import { BLACK, BLUE, expectNear, GREEN, RED, rowsOf } from './pixels.ts';

const COLORS = [RED, GREEN, BLUE].map(plain);
const ONE_RAY = { width: 1, height: 1 };
/** A unit square one tile away fills the frame. */
const SQUARE = { width: 8, height: 8, fov: (Math.atan(0.5) * 360) / Math.PI };

const columnsIn = (frame) => Array.from({ length: frame.width }, (_, x) => pixelAt(frame, x, 1)[0] / 16);

/** A red panel and a red sprite, each half a tile before a blue wall. */
function panesOf(alpha) {
  const [wall, textures] = [{ wall: wallOf(1) }, [plain([255, 0, 0, alpha]), plain(BLUE)]];
  return [
    sceneOf({ map: ['#', 'D'], tiles: { '#': wall, D: { panel: panelOf(0) } }, textures }),
    sceneOf({ map: ['#'], tiles: { '#': wall }, textures, sprites: [spriteOf(0, { y: 1.5 })] }),
  ];
}

test.each([
  [0, 1, ['wall', 'wall']],
  [127, 1, ['wall', 'wall']],
  [128, 0.5, ['panel', 'sprite']],
  [255, 0.5, ['panel', 'sprite']],
])('through alpha %i, the depth is %d and the labels are %j', (alpha, depth, kinds) => {
  const view = viewOf({ y: 2, angle: 90 }, ONE_RAY);
  for (const [index, scene] of panesOf(alpha).entries()) {
    expect(drawDepths(scene, view)[0]).toBeCloseTo(depth, 6);
    expect(surfaceOf(scene, drawSurfaceIds(scene, view)[0]).kind).toBe(kinds[index]);
  }
});

describe.each(PAINTERS)('%s', (_, render) => {
  const seen = (scene, pose) => pixelAt(render(scene, viewOf(pose, ONE_RAY)), 0, 0);

  describe('a door', () => {
    const open = [
      { time: 1, open: 0.25 },
      { time: 3, open: 0.75 },
    ];
    const door = sceneOf({
      map: ['D'],
      tiles: { D: { panel: panelOf(0, { open }) } },
      textures: [graph(8, 8, 0)],
      background: [144, 0, 0],
    });

    test.each([
      [-5, [9, 9, 0, 1, 2, 3, 4, 5]],
      [2, [9, 9, 9, 9, 0, 1, 2, 3]],
      [50, [9, 9, 9, 9, 9, 9, 0, 1]],
    ])('has slid east at time %d, and is mirrored from behind', (time, columns) => {
      expect(columnsIn(render(door, { ...viewOf({ y: 1.5, angle: 90 }, SQUARE), time }))).toEqual(columns);
      expect(columnsIn(render(door, { ...viewOf({ y: -0.5, angle: 270 }, SQUARE), time }))).toEqual(
        columns.toReversed(),
      );
    });

    test('runs along y only between two walls, and is then shaded', () => {
      const tiles = { '#': { wall: wallOf(0) }, D: { panel: panelOf(1) } };
      const fromWest = (map) => seen(sceneOf({ map, tiles, textures: COLORS }), { x: -1, y: 1.3 });
      expectNear(fromWest(['#', 'D', '#']), [0, 191.25, 0]);
      expect(fromWest(['#', 'D', ' '])).toEqual(BLACK);
    });
  });

  test.each([0, 1, 127, 128, 254, 255])(
    'alpha %i blends a panel or a sprite with what is behind',
    (alpha) => {
      for (const scene of panesOf(alpha)) {
        expect(seen(scene, { y: 2, angle: 90 })).toEqual([alpha, 0, 255 - alpha, 255]);
      }
    },
  );

  test('stacked glass is laid farthest first, panels and sprites alike', () => {
    const textures = [plain([255, 0, 0, 51]), plain([0, 255, 0, 51]), plain([0, 0, 255, 51])];
    const tiles = { r: { panel: panelOf(0) }, b: { panel: panelOf(2) } };
    const scene = sceneOf({ map: ['r', ' ', 'b'], tiles, textures, sprites: [spriteOf(1, { y: 1.5 })] });
    // Each pane gives a fifth, and lets four fifths through.
    expect(seen(scene, { y: -1, angle: 270 })).toEqual([51, 41, 33, 255]);
    expect(seen(scene, { y: 4, angle: 90 })).toEqual([33, 41, 51, 255]);
  });

  test('a window on a sill shows one whole copy', () => {
    const sill = { floor: 0, height: 0.4, ceilingHeight: 1.4, panel: panelOf(0) };
    const scene = sceneOf({ map: ['W'], tiles: { W: sill }, textures: [graph(8, 8, 0)], wallHeight: 2 });
    const frame = render(scene, viewOf({ y: 1.5, z: 0.9, angle: 90 }, SQUARE));
    expect([...frame.data]).toEqual([...graph(8, 8, 0).picture.bitmap.data]);
  });

  test.each([
    [0, ['D#'], { along: 'y', offset: 1 }, { x: 1 }],
    [90, ['#', 'D'], { along: 'x', offset: 0 }, { y: 1 }],
    [180, ['#D'], { along: 'y', offset: 0 }, { x: 1 }],
    [270, ['D', '#'], { along: 'x', offset: 1 }, { y: 1 }],
  ])('at equal depth, looking at %i°: wall, panel, sprite, later sprite', (angle, map, panel, place) => {
    const tiles = { '#': { wall: wallOf(0) }, D: { panel: panelOf(1, panel) } };
    const pose = { angle, ...{ 0: { x: -1.3 }, 90: { y: 3.3 }, 180: { x: 3.3 }, 270: { y: -1.3 } }[angle] };
    const withSprites = (...textures) => {
      const sprites = textures.map((texture) => spriteOf(texture, place));
      const scene = sceneOf({ map, tiles, textures: COLORS, sideShade: 1, sprites });
      const { data } = render(scene, viewOf(pose, { width: 31, height: 31, fov: 20 }));
      return [...new Set(new Uint32Array(data.buffer))].map((pixel) => [
        ...new Uint8Array(Uint32Array.of(pixel).buffer),
      ]);
    };
    expect(withSprites()).toEqual([GREEN]);
    expect(withSprites(2)).toEqual([BLUE]);
    expect(withSprites(2, 0)).toEqual([RED]);
  });

  test("of two panels on one grid line, each side sees its own cell's", () => {
    const tiles = { n: { panel: panelOf(0, { offset: 1 }) }, s: { panel: panelOf(1, { offset: 0 }) } };
    const scene = sceneOf({ map: ['n', 's'], tiles, textures: COLORS });
    expect(seen(scene, { y: -1, angle: 270 })).toEqual(RED);
    expect(seen(scene, { y: 3, angle: 90 })).toEqual(GREEN);
  });

  describe('a sprite', () => {
    const alone = (textures, more = {}) =>
      sceneOf({ map: [' '], tiles: {}, textures, sprites: [spriteOf(0, more)] });

    test.each([
      { x: -0.5, angle: 0 },
      { y: 1.5, angle: 90 },
      { x: 1.5, angle: 180 },
    ])('is unmirrored and unshaded from %o', (pose) => {
      expect(columnsIn(render(alone([graph(8, 8, 0)]), viewOf(pose, SQUARE)))).toEqual([
        0, 1, 2, 3, 4, 5, 6, 7,
      ]);
    });

    test('covers a later one that is only a little behind it, from far away too', () => {
      const sprites = [spriteOf(0, {}), spriteOf(1, { x: 0.500001 })];
      expect(
        pixelAt(
          render({ ...alone(COLORS), sprites }, viewOf({ x: -10_000 }, { ...ONE_RAY, fov: 0.01 })),
          0,
          0,
        ),
      ).toEqual(RED);
    });

    test('stands on its foot', () => {
      // 100 pixels a unit at depth 1, so 50 at depth 2.
      const view = viewOf({ x: -1.5 }, { width: 1, verticalFov: 90 });
      expect(rowsOf(RED, render(alone(COLORS, { z: 0.3, height: 1.2 }), view), 0)).toEqual([50, 109]);
    });

    test.each(LENSES)('at the eye is not drawn with the %s lens', (lens) => {
      const view = viewOf({ angle: 33 }, { width: 16, height: 16, lens });
      expect(render(alone(COLORS), view).data.filter((_, at) => at % 4 === 0)).toEqual(new Uint8Array(256));
    });

    test.each([
      [4, 0, { x: 2.5, angle: 180 }, 0],
      [4, 0, { y: -1.5, angle: 270 }, 1],
      [4, 90, { x: 2.5, angle: 180 }, 3],
      [4, 0, { x: 2.5, y: -1.5, angle: 225 }, 1],
      [4, 0, { x: 2.5, y: 2.5, angle: 135 }, 0],
      [8, 0, { x: -1.5, y: 2.5, angle: 45 }, 5],
      [8, 22.5, { x: 2.5, angle: 180 }, 0],
      [8, -22.5, { x: 2.5, angle: 180 }, 1],
    ])('with %i views, facing %d°, shows to %o view %i', (count, angle, pose, view) => {
      const views = Array.from({ length: count }, (_, index) => index);
      const textures = views.map((index) => plain([index, 9, 9]));
      expect(seen(alone(textures, { views, angle }), pose)).toEqual([view, 9, 9, 255]);
    });

    test.each([
      [0, 0],
      [0.009, 0],
      // 0.29 · 100 falls just short of 29.
      [0.29, 2],
      [0.03, 0],
      [-0.001, 2],
      [-0.04, 2],
    ])('at time %d shows frame %i of 3, at 100 a second', (time, frame) => {
      const frames = [0, 1, 2].map((index) => paint(1, 1, () => [index, 9, 9]));
      const scene = alone([{ name: 'flame', picture: frames[0], animation: { frames, rate: 100 } }]);
      expect(pixelAt(render(scene, { ...viewOf({ x: -1 }, ONE_RAY), time }), 0, 0)).toEqual([
        frame,
        9,
        9,
        255,
      ]);
    });
  });
});

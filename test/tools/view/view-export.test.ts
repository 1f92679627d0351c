// What `view -o` publishes, read from the page's own payload.

import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { loadScene } from '../../../src/api/index.ts';
import { drawColors } from '../../../src/render/draw.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { publicScene } from '../../../src/tools/view/public-scene.ts';
import { foreignPng, ROOM, sandbox, shippedScenes } from '../../cli/sandbox.ts';
import {
  FLOOR,
  layer,
  objects,
  PLAYER,
  properties,
  rectangle,
  ring,
  sheet,
  tmx,
} from '../../importers/tiled-maps.ts';
import { sweep } from '../../sweep.ts';

function exported(box, ...words) {
  expect(box.run(['view', ...words, '-o', 'a.html'])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/wrote a.html\n$/),
  });
  const html = String(box.read('a.html'));
  const blobs = new Map(
    Array.from(html.matchAll(/id="blob-(\w+)">([^<]*)/g), ([, name, text]) => {
      const bytes = inflateSync(Buffer.from(text, 'base64'));
      for (let at = 4; at < bytes.length; at++) bytes[at] += bytes[at - 4];
      return [name, bytes];
    }),
  );
  const bitmaps = [];
  const manifest = String(blobs.get(/data-manifest="(\w+)"/.exec(html)[1]));
  JSON.parse(manifest, (_, value) => {
    if (value?.$ === 'bitmap') bitmaps.push({ ...value, data: blobs.get(value.blob) });
    return value;
  });
  return { html, bitmaps, everything: [html, ...blobs.values()].join() };
}

/** Which tiles of a `sheet` have a texel in the page. */
function tilesIn({ bitmaps }) {
  const reds = bitmaps.flatMap(({ data }) => [...data].filter((red, at) => at % 4 === 0 && red > 0));
  return [...new Set(reds)].map((red) => red / 10).sort((a, b) => a - b);
}

const cut = (tile) => ({
  file: 'atlas.png',
  rect: [8 * ((tile - 1) % 4), 8 * Math.floor((tile - 1) / 4), 8, 8],
});

test('an exported page holds no path, and is the same from any folder', () => {
  const box = sandbox({ 'private/art/wall.png': foreignPng() });
  const wall = box.path('private/art/wall.png');
  const scene = `map: ["###", "#.#", "###"]
tiles:
  "#": { wall: ${wall} } # from ${box.path('private')}
  ".": { floor: ../private/art/wall.png }
sprites: [{ texture: ${wall}, x: 0.5, y: 0.5 }]
player: { x: 1.5, y: 1.5 }
path: { keys: [{ time: 0 }, { time: 1, angle: 9 }] } # ${wall}
`;
  box.write('private/level.yaml', scene);
  const { html, everything } = exported(box, box.path('private/level.yaml'));
  expect(everything).toContain('"name":"wall.png"');
  expect(everything).not.toMatch(/gridcast-test-|private\/|art\//);
  box.run('view private/level.yaml -o out');
  expect(String(box.read('out/level.html'))).toBe(html);
});

test('comments change no byte of it, and names that it does not show are left out', () => {
  const scene = `map: ["####", "#.t#", "####"]
textures: { hush1: stone }
tiles:
  "#": { wall: bricks, class: hush2 }
  t: { thing: { prop: hush3, name: hush4 } }
  x: { wall: hush1 }
props: { hush3: { sprite: { texture: urn, class: hush5 } } }
floor: planks
sprites: [{ texture: barrel, x: 1.2, y: 1.2, name: hush6, class: hush7 }]
player: { x: 1.5, y: 1.5 }
path: { keys: [{ time: 0 }, { time: 1, angle: 9 }] }
`;
  const box = sandbox({ 'a/level.yaml': scene, 'b/level.yaml': scene.replaceAll('\n', ' # hush\n# hush\n') });
  const page = exported(box, 'b/level.yaml');
  expect(page.everything).not.toContain('hush');
  expect(page.html).toBe(exported(box, 'a/level.yaml').html);
});

test('of an atlas, it holds only the rectangles that can be seen', () => {
  const scene = {
    ...ROOM,
    tiles: { '#': { wall: cut(6), lintel: cut(1) }, '.': {}, x: { wall: cut(2) } },
    textures: { spare: cut(3) },
    floor: { frames: [cut(7), cut(16)] },
    ceiling: cut(11),
  };
  const one = { ...ROOM, tiles: { '#': { wall: cut(6) } }, floor: 'gray' };
  const box = sandbox({ 'atlas.png': sheet(4, 4), 'many.json': scene, 'one.json': one });
  expect(exported(box, 'one.json').bitmaps).toMatchObject([{ width: 8, height: 8 }]);
  expect(tilesIn(exported(box, 'many.json'))).toEqual([6, 7, 11, 16]);
  expect(tilesIn(exported(box, 'many.json', '--no-ceiling'))).toEqual([6, 7, 16]);
});

test("of a Tiled map, it holds no unused or covered tile, and none of the editor's names and notes", () => {
  const notes = objects('hush notes', rectangle([1, 1, 1, 1], 'name="hush"', properties({ todo: 'hush' })));
  const doors = objects('hush doors', rectangle([2, 1, 1, 1], '', properties({ 'panel.texture': 'black' })));
  const body =
    layer('old floor', ring(4).replaceAll('.', '4')) +
    FLOOR +
    layer('walls', ring(1)) +
    doors +
    notes +
    PLAYER;
  const page = exported(sandbox({ 'level.tmx': tmx(body), 'a.png': sheet(2, 2) }), 'level.tmx');
  expect(page.everything).not.toMatch(/hush|<layer/);
  expect(tilesIn(page)).toEqual([1, 2]);
});

/** A sheet whose texels are opaque, translucent and transparent in turn. `hidden` is the colour of the last. */
function withHoles(hidden) {
  const image = PNG.sync.read(sheet(4, 4));
  for (let texel = 0; texel < image.width * image.height; texel++) {
    if (texel % 5 === 1) image.data[4 * texel + 3] = 100;
    if (texel % 5 > 2 && texel > 256) image.data.set([hidden, hidden, hidden, 0], 4 * texel);
  }
  return PNG.sync.write(image);
}

const HOLED = {
  ...ROOM,
  map: ROOM.map.with(2, '#...D...#'),
  tiles: { '#': { wall: cut(6) }, D: { panel: { texture: cut(7), along: 'y' } } },
  floor: { frames: [cut(2), { ...cut(12), flip: 'x' }], rate: 1 },
  sky: { file: 'atlas.png', rect: [3, 5, 21, 9] },
  sprites: [{ texture: cut(16), x: 3.5, y: 3.4 }],
};

test('the colour under transparent pixels changes no byte of it', () => {
  const [light, dark] = [200, 9].map((hidden) =>
    exported(sandbox({ 'atlas.png': withHoles(hidden), 'a.json': HOLED }), 'a.json'),
  );
  expect(light.html).toBe(dark.html);
});

test('what it holds draws the same pixels as the scene', async () => {
  const box = sandbox({ 'atlas.png': withHoles(200), 'holed.json': HOLED });
  for (const file of [box.path('holed.json'), ...shippedScenes().slice(0, sweep(2, undefined))]) {
    for (const ceiling of [true, false]) {
      const scene = await loadScene(file, { ceiling });
      const published = publicScene(scene);
      for (const [time, filter] of ['nearest', 'smooth'].entries()) {
        const state = resolveState(scene, {
          time,
          camera: { width: 160, height: 60, lens: 'panorama', fov: 360, filter },
        });
        const expected = Buffer.from(drawColors(scene, state).data);
        expect(expected.equals(drawColors(published, state).data), `${file} ${filter}`).toBe(true);
      }
    }
  }
});

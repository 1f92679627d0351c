import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { loadScene } from '../../src/loading/load.ts';
import { fault, worded } from '../faults.ts';
import {
  colorOf,
  expectSceneFaults,
  failure,
  json,
  png,
  ROOM,
  room,
  tileOf,
  write,
  YAML_ROOM,
  yaml,
} from './helpers.ts';

test.each([
  ['#f80', {}, [255, 136, 0]],
  ['#0A0b0C', {}, [10, 11, 12]],
  ['RebeccaPurple', {}, [102, 51, 153]],
  ['red', { red: 'blue' }, [0, 0, 255]],
  ['red', { red: 'red' }, [255, 0, 0]],
  ['bricks', { bricks: 'a', a: 'lime' }, [0, 255, 0]],
])('the floor %s with textures %j', async (floor, textures, color) => {
  const scene = await room({ floor, textures });
  expect(colorOf(scene, tileOf(scene, '.').floor)).toEqual([...color, 255]);
  expect(scene.textures[tileOf(scene, '.').floor].name).toBe(floor);
});

test('names that objects inherit are names like any other', async () => {
  const text = `{"map": [["__proto__", 0], [0, 0]], "player": {"x": 1.5, "y": 1.5},
    "tiles": {"__proto__": {"wall": "__proto__"}}, "textures": {"__proto__": "red"}}`;
  for (const scene of [await json(text), await yaml(text)]) {
    expect(colorOf(scene, tileOf(scene, '__proto__').wall.east)).toEqual([255, 0, 0, 255]);
  }
  await expectSceneFaults(room({ floor: 'constructor' }), worded('unknown-texture', '"constructor"'));
  await expectSceneFaults(room({ constructor: 1 }), fault('unknown-key', '"constructor"'));
});

test('a pattern is drawn once, and checker has a second picture', async () => {
  const wall = { north: 'a', east: 'b', south: { pattern: 'bricks', seed: 4 }, west: 'checker' };
  const textures = { a: { pattern: 'bricks', seed: 3 }, b: { pattern: 'bricks', seed: 3 } };
  const [a, b, other, checker] = (await room({ tiles: { '#': { wall } }, textures })).textures;
  expect(a.picture.bitmap).toBe(b.picture.bitmap);
  expect(a.picture.bitmap.data).not.toEqual(other.picture.bitmap.data);
  expect(a.oddPicture).toBeUndefined();
  expect(checker.oddPicture.bitmap.data).not.toEqual(checker.picture.bitmap.data);
});

test('pictures cut from one file share its bitmap, however its path is spelt', async () => {
  const file = write({
    'a/scene.yaml': `${YAML_ROOM}floor: ..\\my art\\壁.png\nceiling: { file: ../my art/壁.png, rect: [1, 2, 7, 2] }`,
    'my art/壁.png': png(8, 4),
  });
  const scene = await loadScene(file);
  const [floor, ceiling] = ['floor', 'ceiling'].map((key) => scene.textures[tileOf(scene, '.')[key]].picture);
  expect(floor).toMatchObject({ x: 0, y: 0, width: 8, height: 4 });
  expect(ceiling).toMatchObject({ x: 1, y: 2, width: 7, height: 2 });
  expect(ceiling.bitmap).toBe(floor.bitmap);
  expect(scene.inputs).toEqual([file, join(dirname(file), '../my art/壁.png')]);
});

test('a failed load lists its inputs, missing ones too', async () => {
  const file = write({ 'scene.yaml': `${YAML_ROOM}floor: gone.png` });
  expect((await failure(loadScene(file))).inputs).toEqual([file, join(dirname(file), 'gone.png')]);
  expect((await failure(loadScene(`${file}.gone`))).inputs).toEqual([`${file}.gone`]);
});

test('faults in images are told at their lines, along with the others', () =>
  expectSceneFaults(
    yaml(`${YAML_ROOM}floor: cut.png\nceiling: { file: ok.png, rect: [1, 0, 8, 4] }\nsideShade: 2`, {
      'cut.png': png(8, 4).subarray(0, 50),
      'ok.png': png(8, 4),
    }),
    worded('damaged-image', '3:8', '"cut.png"'),
    worded('rect-outside-image', '4:32', '"ok.png"', '8×4'),
    fault('bad-value', '5:12', 'sideShade'),
  ));

function claiming(width, height) {
  const bytes = png(1, 1);
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return bytes;
}

test('images past the limits are refused from their headers', async () => {
  await expectSceneFaults(
    yaml(`${YAML_ROOM}floor: a.png`, { 'a.png': claiming(8193, 1) }),
    worded('over-limit', '8193×1'),
  );
  const files = Object.fromEntries([...'abcde'].map((name) => [`${name}.png`, claiming(8192, 8192)]));
  const tiles = 'tiles: { "#": { wall: { north: b.png, east: c.png, south: d.png, west: e.png } } }';
  await expectSceneFaults(yaml(`${YAML_ROOM}floor: a.png\n${tiles}`, files), worded('over-limit', '1 GiB'));
});

test('too many patterns are refused before any is drawn', () => {
  const symbols = Array.from({ length: 4096 }, (_, seed) => seed + 1);
  const tiles = Object.fromEntries(symbols.map((seed) => [seed, { wall: { pattern: 'metal', seed } }]));
  return expectSceneFaults(
    room({ map: [symbols], tiles, floor: 'planks', player: { ...ROOM.player, z: 2 } }),
    fault('over-limit', 4096, 'patterns'),
  );
});

test.each([
  [
    { floor: 'grnaite', textures: { granite: 'gray' } },
    fault('unknown-texture', /^floor:/, '"grnaite"', '"granite"'),
  ],
  [{ floor: 'brick' }, fault('unknown-texture', '"bricks"')],
  [{ floor: '30303a' }, fault('unknown-texture', '"#30303a"')],
  [{ floor: '#12345' }, worded('bad-value', '"#12345"', 'colour')],
  [{ floor: 'art\tiles.png' }, worded('bad-file-name', 'backslash')],
  [{ floor: { pattern: 'plank' } }, fault('bad-value', 'floor.pattern', '"plank"', '"planks"')],
  [{ floor: { pattern: 'bricks', colors: ['red', 'x'] } }, fault('bad-value', 'colors[1]', '"x"')],
  [{ floor: { pattern: 'bricks', colors: Array(20).fill('red') } }, worded('bad-texture', '20 colours')],
  [{ floor: { fit: true } }, fault('bad-value', 'floor', '{ "fit": … }', 'a texture')],
  [{ floor: { texture: 'red', opacity: 0.5 } }, worded('unknown-key', '"opacity"', 'image')],
  [{ floor: { layers: ['red'], tint: 'red' } }, fault('unknown-key', '"tint"', 'image')],
  [{ floor: { texture: 'bricks', size: [2, 'n/a'] } }, worded('bad-value', 'floor.size', '[2, "n/a"]')],
  [{ tiles: { '#': { wall: 'bricks', size: 2 } } }, worded('unknown-key', 'wall: { texture: …, size: … }')],
  [{ tiles: { '.': { door: 'gate' } } }, worded('unknown-key', '"door"', 'panel')],
  [
    { tiles: { '.': { sprite: { pattern: 'urn', seed: 1, height: 2 } } } },
    worded('unknown-key', '"height"', 'beside'),
  ],
  [{ tiles: { '.': { sprite: 'urn', shadow: true } } }, fault('unknown-key', '"shadow"', 'beside')],
  [{ floor: { rect: [0, 0, 1, 1] } }, worded('missing-key', '"file"')],
  [{ floor: 'a', textures: { a: 'b', b: 'a' } }, fault('texture-loop', '"b"', '"a"')],
  [{ floor: 'a', textures: { a: 5 } }, worded('bad-value', 'textures.a', 5)],
  [{ floor: 'a', texture: { a: 'red' } }, fault('unknown-key', '"textures"')],
  [{ textures: { none: 'red' } }, worded('bad-texture', '"none"')],
  [
    { tiles: { '#': { wall: { north: 'red', south: 'red' } } } },
    fault('missing-key', '"east"', '"west"', 'Add east and west'),
  ],
])('%j is one fault', (changes, expected) => expectSceneFaults(room(changes), expected));

test.each([
  ['art/walls/Brick.PNG', fault('file-not-found', '"art/walls/brick.png"')],
  ['art/walls/brick.jpg', fault('file-not-found', '"art/walls/brick.png"')],
  ['art/walls/brick', fault('file-not-found', '"art/walls/brick.png"')],
  ['./art/wall/brikc.png', fault('file-not-found', '"./art/walls/brick.png"')],
  ['art/walls/moss.png', worded('file-not-found', 'spelling')],
  ['art/walls/notes.png', fault('file-not-found', 'spelling')],
  ['art/walls/brick.png/a.png', worded('not-a-folder', /^(?!.*Did you mean)/)],
])('the missing image %s gets a suggestion only if an image has a similar path', (path, expected) =>
  expectSceneFaults(
    yaml(`${YAML_ROOM}floor: ${path}`, { 'art/walls/brick.png': png(1, 1), 'art/walls/notes.txt': '' }),
    expected,
  ),
);

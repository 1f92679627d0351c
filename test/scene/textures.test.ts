import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { loadScene } from '../../src/node/scene-files/load.ts';
import {
  colorOf,
  expectFaults,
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
  await expectFaults(room({ floor: 'constructor' }), /unknown texture "constructor"/);
  await expectFaults(room({ constructor: 1 }), /unknown key "constructor"/);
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
  expectFaults(
    yaml(`${YAML_ROOM}floor: cut.png\nceiling: { file: ok.png, rect: [1, 0, 8, 4] }\nsideShade: 2`, {
      'cut.png': png(8, 4).subarray(0, 50),
      'ok.png': png(8, 4),
    }),
    /^3:8 image "cut.png"/,
    /^4:32 .*outside "ok.png", which is 8×4/,
    /^5:12 sideShade/,
  ));

function claiming(width, height) {
  const bytes = png(1, 1);
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return bytes;
}

test('images past the limits are refused from their headers', async () => {
  await expectFaults(yaml(`${YAML_ROOM}floor: a.png`, { 'a.png': claiming(8193, 1) }), /8193×1/);
  const files = Object.fromEntries([...'abcde'].map((name) => [`${name}.png`, claiming(8192, 8192)]));
  const tiles = 'tiles: { "#": { wall: { north: b.png, east: c.png, south: d.png, west: e.png } } }';
  await expectFaults(yaml(`${YAML_ROOM}floor: a.png\n${tiles}`, files), /more than 1 GiB/);
});

test('too many patterns are refused before any is drawn', () => {
  const symbols = Array.from({ length: 4096 }, (_, seed) => seed + 1);
  const tiles = Object.fromEntries(symbols.map((seed) => [seed, { wall: { pattern: 'metal', seed } }]));
  return expectFaults(
    room({ map: [symbols], tiles, floor: 'planks', player: { ...ROOM.player, z: 2 } }),
    /4096 different/,
  );
});

test.each([
  [
    { floor: 'grnaite', textures: { granite: 'gray' } },
    /^floor: unknown texture "grnaite" \| Did you mean "granite"/,
  ],
  [{ floor: 'brick' }, /Did you mean "bricks"/],
  [{ floor: '30303a' }, /Did you mean "#30303a"/],
  [{ floor: '#12345' }, /not a colour/],
  [{ floor: 'art\tiles.png' }, /backslash starts an escape/],
  [{ floor: { pattern: 'plank' } }, /floor.pattern cannot be "plank" \| Did you mean "planks"/],
  [{ floor: { pattern: 'bricks', colors: ['red', 'x'] } }, /colors\[1\] cannot be "x"/],
  [{ floor: { pattern: 'bricks', colors: Array(20).fill('red') } }, /has 20 colours/],
  [{ floor: { fit: true } }, /floor cannot be \{ "fit": … \}.*a texture: a name/],
  [{ floor: { texture: 'red', opacity: 0.5 } }, /unknown key "opacity".*Only an image takes opacity/],
  [{ floor: { layers: ['red'], tint: 'red' } }, /unknown key "tint".*Only an image/],
  [{ floor: { texture: 'bricks', size: [2, 'n/a'] } }, /floor.size cannot be \[2, "n\/a"\]/],
  [{ tiles: { '#': { wall: 'bricks', size: 2 } } }, /write wall: \{ texture: …, size: … \}/],
  [{ tiles: { '.': { door: 'gate' } } }, /A door or window is a panel/],
  [{ tiles: { '.': { sprite: { pattern: 'urn', seed: 1, height: 2 } } } }, /height goes beside its texture/],
  [{ tiles: { '.': { sprite: 'urn', shadow: true } } }, /shadow goes beside its texture/],
  [{ floor: { rect: [0, 0, 1, 1] } }, /floor has no "file"/],
  [{ floor: 'a', textures: { a: 'b', b: 'a' } }, /refer to each other in a loop/],
  [{ floor: 'a', textures: { a: 5 } }, /textures.a cannot be 5/],
  [{ floor: 'a', texture: { a: 'red' } }, /Did you mean "textures"/],
  [{ textures: { none: 'red' } }, /cannot be named "none"/],
  [
    { tiles: { '#': { wall: { north: 'red', south: 'red' } } } },
    /wall has no "east" or "west" \| Add east and west, each a texture/,
  ],
])('%j is one fault', (changes, pattern) => expectFaults(room(changes), pattern));

test.each([
  ['art/walls/Brick.PNG', /Did you mean "art\/walls\/brick.png"/],
  ['art/walls/brick.jpg', /Did you mean "art\/walls\/brick.png"/],
  ['art/walls/brick', /Did you mean "art\/walls\/brick.png"/],
  ['./art/wall/brikc.png', /Did you mean ".\/art\/walls\/brick.png"/],
  ['art/walls/moss.png', /Check its spelling/],
  ['art/walls/notes.png', /Check its spelling/],
  ['art/walls/brick.png/a.png', /^(?!.*Did you mean)/],
])('the missing image %s gets a suggestion only if an image has a similar path', (path, remedy) =>
  expectFaults(
    yaml(`${YAML_ROOM}floor: ${path}`, { 'art/walls/brick.png': png(1, 1), 'art/walls/notes.txt': '' }),
    remedy,
  ),
);

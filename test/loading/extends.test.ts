import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as core from '../../src/api/core.ts';
import * as api from '../../src/api/index.ts';
import { loadWorlds, worldMaker } from '../../src/datasets/episodes/worlds.ts';
import { exportScene } from '../../src/loading/export.ts';
import { createScene, loadScene } from '../../src/loading/load.ts';
import { MERGED_KEYS, mazeSceneSchema } from '../../src/scene/schema/scene.ts';
import { sceneFingerprint } from '../../src/sequence/fingerprint.ts';
import { contentsOf, loadLevel } from '../../src/tools/view/load.ts';
import { expectRefusal, fault, worded } from '../faults.ts';
import { colorOf, expectSceneFaults, failure, png, ROOM, rowsOf, tileOf, write } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';

/** Writes the files, with each object as JSON, and gives the path of the first. */
function game(files) {
  const entries = Object.entries(files).map(([name, content]) => [
    name,
    content.constructor === Object ? JSON.stringify(content, null, 1) : content,
  ]);
  return write(Object.fromEntries(entries));
}

const level = (own, common, others = {}) =>
  game({ 'act/level.json': { extends: '../common.yaml', ...own }, 'common.yaml': common, ...others });
const beside = (file, name) => join(dirname(file), name);
const widthOf = (scene, id) => scene.textures[id].picture.width;
const YAML_LEVEL = 'extends: common.yaml\nmap: ["###", "#.#", "###"]\nplayer: { x: 1.5, y: 1.5 }\n';

const WHOLE = {
  map: ['#####', '#.t.#', '#.D.#', '#####'],
  textures: { rock: { oneOf: ['stone', 'bricks', 'metal'] }, fire: { frames: ['flame', 'urn'] } },
  tiles: { '#': { wall: 'rock' }, t: { thing: 'torch' }, D: { panel: { texture: 'gate' } } },
  props: { torch: { sprite: 'fire', light: {} }, pot: { sprite: 'urn' } },
  things: [{ prop: 'pot', x: 3.5, y: 1.5 }],
  sprites: [{ texture: 'barrel', x: 3.5, y: 2.5 }],
  shots: { north: { player: { angle: 90 } }, wide: { camera: { fov: 100 } } },
  player: { x: 1.5, y: 1.5, angle: 20 },
  camera: { width: 32, height: 20, fov: 70 },
  fog: { color: 'gray', start: 1, end: 9 },
  sun: { angle: 10, elevation: 50 },
  path: { keys: [{ time: 0 }, { time: 1, angle: 90 }], loop: true },
  floor: { pattern: 'planks', seed: 3 },
  sky: 'dusk',
  wallHeight: 2,
};

test('a scene is the same however its keys are shared out among YAML and JSON files', async () => {
  const paths = Object.entries(WHOLE).flatMap(([key, value]) =>
    MERGED_KEYS.includes(key) ? Object.keys(value).map((name) => [key, name]) : [[key]],
  );
  const whole = await createScene(WHOLE);
  const homes = fc.array(fc.nat(2), { minLength: paths.length, maxLength: paths.length });
  const property = fc.asyncProperty(homes, async (chosen) => {
    const parts = [{ extends: 'b/act.json' }, { extends: '..\\common.yml' }, {}];
    for (const [index, [key, name]] of paths.entries()) {
      const part = parts[chosen[index]];
      part[key] = name === undefined ? WHOLE[key] : { ...part[key], [name]: WHOLE[key][name] };
    }
    const split = await loadScene(
      game({ 'a.yaml': parts[0], 'b/act.json': parts[1], 'common.yml': parts[2] }),
    );
    expect(sceneFingerprint(split)).toBe(sceneFingerprint(whole));
    for (const key of ['player', 'camera', 'shots']) expect(split[key]).toEqual(whole[key]);
    expect(split.path).toMatchObject(whole.path);
  });
  await fc.assert(property, { seed: 1, numRuns: sweep(20, 300) });
});

test('every key that holds only keys or names is merged', () => {
  const holders = Object.entries(mazeSceneSchema.shape).filter(([, { def }]) =>
    ['object', 'record'].includes(def.innerType?.def.type),
  );
  expect(holders.map(([key]) => key).sort()).toEqual([...MERGED_KEYS].sort());
});

test("the scene's own values win, and replace a list, a texture or a tile whole", async () => {
  const own = {
    textures: { rock: 'red' },
    tiles: { D: { height: 0.25 } },
    camera: { fov: 50 },
    floor: { texture: 'blue' },
    sprites: [],
    things: [],
  };
  const scene = await loadScene(level(own, WHOLE));
  expect(colorOf(scene, tileOf(scene, '#').wall.north)).toEqual([255, 0, 0, 255]);
  expect(colorOf(scene, tileOf(scene, '.').floor)).toEqual([0, 0, 255, 255]);
  expect(tileOf(scene, 'D').panel).toBeUndefined();
  expect(scene.camera).toMatchObject({ width: 32, fov: 50 });
  expect(scene.sprites).toHaveLength(1);
});

test('none removes an inherited key or name', async () => {
  const removals = { fog: 'none', sky: 'none', ceiling: 'none', path: 'none', sprites: 'none' };
  const own = { ...removals, shots: { wide: 'none' }, camera: { fov: 'none' }, tiles: { '#': 'none' } };
  const scene = await loadScene(level(own, WHOLE));
  expect([scene.fog, scene.sky, scene.path, scene.firstListedSprite].filter(Boolean)).toEqual([]);
  expect([[...scene.shots.keys()], scene.camera.fov]).toEqual([['north'], 60]);
  expect(scene.textures[tileOf(scene, '#').wall.north].name).toBe('stone');
});

test('a removal of nothing is an error, and so is an empty value', async () => {
  await expectSceneFaults(
    loadScene(game({ 'a.yaml': 'extends: b.json\nshots: { wdie: none }\ntiles:\n', 'b.json': WHOLE })),
    worded('needless-key', 'a.yaml:2:10', '"wide"'),
    worded('bad-value', 'a.yaml:3:7', 'none'),
  );
});

test('each image is found beside the file that names it', async () => {
  const common = {
    textures: { lava: { frames: ['a.png', { file: 'a.png' }] }, bare: 'word' },
    tiles: { '#': { wall: { layers: ['a.png'] }, floor: 'lava', lintel: 'bare' } },
    sprites: [{ x: 1.5, y: 2.5, texture: 'a.png' }],
    sky: { oneOf: ['a.png'] },
  };
  const images = { 'a.png': png(2, 2), word: png(2, 2), 'act/a.png': png(3, 3) };
  const file = level({ ...ROOM, floor: 'a.png' }, common, images);
  const expectImages = (scene) => {
    const { wall, floor, lintel } = tileOf(scene, '#');
    const ids = [wall.north, floor, lintel, scene.sprites[0].views[0], scene.sky, tileOf(scene, '.').floor];
    expect(ids.map((id) => widthOf(scene, id))).toEqual([2, 2, 2, 2, 2, 3]);
  };
  const scene = await loadScene(file);
  expectImages(scene);
  expect(scene.inputs.toSorted()).toEqual(
    ['../a.png', 'a.png', 'level.json', '../common.yaml', '../word'].map((name) => beside(file, name)),
  );
  expectImages(await worldMaker(await loadWorlds(file, { seed: 1 }))(2));

  const folder = beside(file, '../out');
  const { data } = await exportScene(file, folder, {});
  expect(data).not.toHaveProperty('extends');
  expect(sceneFingerprint(await createScene(data, { folder }))).toBe(sceneFingerprint(scene));
});

test('--guess replaces only the image that is missing, of two with one name', async () => {
  const file = level({ ...ROOM, floor: 'a.png' }, { ceiling: 'a.png' }, { 'act/a.png': png(3, 3) });
  const scene = await loadScene(file, { guess: true });
  const { floor, ceiling } = tileOf(scene, '.');
  expect([scene.textures[floor].name, scene.textures[ceiling].name]).toEqual(['a.png', 'planks']);
});

test('an inherited map is found beside its file, with its level', async () => {
  const grids = 'const one = [\n[1,1,1],\n[1,0,1],\n[1,1,1]];\nconst two = [\n[2,2,2],\n[2,0,2],\n[2,2,2]];';
  const files = { 'maps.js': grids, 'act/a.png': png(3, 3) };
  const scene = await loadScene(level({ floor: 'a.png' }, { map: 'maps.js#two' }, files));
  expect(rowsOf(scene)).toEqual(['222', '202', '222']);
  expect(widthOf(scene, tileOf(scene, '0').floor)).toBe(3);
  await expectSceneFaults(
    loadScene(level({}, 'sky: day\nmap: gone.txt')),
    fault('file-not-found', 'common.yaml:2:6', 'gone.txt'),
  );
});

const TILED = {
  ...{ orientation: 'orthogonal', width: 3, height: 1, tilewidth: 4, tileheight: 4 },
  layers: [{ type: 'tilelayer', name: 'walls', width: 3, height: 1, data: [1, 0, 1] }],
  tilesets: [
    { firstgid: 1, name: 'a', tilewidth: 4, tileheight: 4, tilecount: 1, columns: 1, image: 'a.png' },
  ],
};

test.each([
  ['its own', { map: '../maps/one.tmj' }, {}],
  ['an inherited', {}, { map: 'maps/one.tmj' }],
])('a scene with %s Tiled map inherits all but the tiles', async (_, own, common) => {
  const files = {
    'maps/one.tmj': TILED,
    'maps/a.png': png(4, 4),
    'a.png': png(2, 2),
    'act/a.png': png(3, 3),
  };
  const shared = { ...common, tiles: { '#': { wall: 'red' } }, sky: 'a.png' };
  const scene = await loadScene(level({ ...own, floor: 'a.png' }, shared, files));
  expect(scene.textures.map(({ picture }) => picture.width).sort()).toEqual([2, 3, 4]);
  await expectSceneFaults(
    loadScene(level(own, { ...shared, fog: { end: 'far' } }, files)),
    fault('bad-value', /common\.yaml:\d+:\d+: fog/),
  );
});

test('definitions that a scene does not use need not fit it, and bring no remark', async () => {
  const common = { textures: { spare: 'red' }, tiles: { 1: { ceilingHeight: 1.5 } }, wallHeight: 2 };
  const scene = await loadScene(level({ ...ROOM, wallHeight: 1 }, common));
  expect([scene.warnings, scene.mistakes, scene.notes].filter(Boolean)).toEqual([]);
  await expectSceneFaults(
    loadScene(
      level(
        {
          ...ROOM,
          map: [
            ['01', '.'],
            ['.', '.'],
          ],
          wallHeight: 1,
        },
        common,
      ),
    ),
    fault('no-room', 'common.yaml'),
  );
});

test("errors name the file and line that wrote each value, the scene's own first", async () => {
  const file = game({
    'a.yaml': `${YAML_LEVEL}camera: { fov: 500 }\ntiles: { x: { wal: red } }`,
    'common.yaml': 'extends: art/base.json\ncamera: { width: 0 }',
    'art/base.json': '{\n"tiles": {\n  "#": { "wall": "brik.png" } } }',
    'art/brick.png': png(1, 1),
  });
  await expectSceneFaults(
    loadScene(file),
    fault('bad-value', 'a.yaml:4:16'),
    fault('unknown-key', 'a.yaml:5:15'),
    worded('bad-value', 'common.yaml:2:18', /inherited by .*a\.yaml/),
    fault('file-not-found', 'base.json:3:18', 'Did you mean "brick.png"'),
  );
});

test.each([
  ['a syntax error', 'sky: day\ntiles: [', fault('syntax-error', 'common.yaml:2')],
  ['a duplicate key that the scene replaces', 'map: a\nmap: b', fault('duplicate-key', 'common.yaml:2:1')],
  ['a lost colour', 'floor: #123', fault('yaml-trap', 'common.yaml:1')],
  ['nothing', '', fault('empty-file', 'a.yaml:1:10')],
  ['a list', '- sky', fault('not-a-scene', 'a.yaml:1:10')],
  ["another program's keys", 'version: 1\ntoken: secret', worded('not-a-scene', 'a.yaml:1:10')],
  ['a list of files', 'extends: [a.yaml, b.yaml]', worded('bad-value', 'common.yaml:1:10')],
  ['a missing file', 'extends: gone.yaml', worded('file-not-found', 'common.yaml:1:10', 'gone.yaml')],
  ['a level', 'extends: one.tmx', worded('not-a-scene', 'common.yaml:1:10', 'map')],
  ['a null in its path', 'extends: "a\\0.yaml"', fault('bad-file-name', 'common.yaml:1:10')],
  ['too much', `sky: day\n#${' '.repeat(8 * 1024 * 1024)}`, fault('over-limit', 'a.yaml:1:10')],
])('an extended file with %s is an error, and is still an input', async (_, text, expected) => {
  const file = game({ 'a.yaml': YAML_LEVEL, 'common.yaml': text });
  await expectSceneFaults(loadScene(file), expected);
  expect((await failure(loadScene(file))).inputs).toContain(beside(file, 'common.yaml'));
});

test("a trap in the scene's text is shown there, though the extended file has that key", async () => {
  const files = { 'a.yaml': `${YAML_LEVEL}tiles:\n  x: {}\n  #: { wall: red }`, 'common.yaml': WHOLE };
  await expectSceneFaults(loadScene(game(files)), fault('yaml-trap', 'a.yaml:6:3'));
});

test('a mistake and a blocked path name the extended file', async () => {
  const common =
    'sprites: [{ texture: urn, x: 0.5, y: 0.5 }]\npath:\n  keys: [{ time: 0 }, { time: 1, x: 0.5 }]';
  const scene = await api.loadScene(game({ 'a.yaml': YAML_LEVEL, 'common.yaml': common }));
  expect(scene.mistakes).toEqual([expect.stringMatching(/^line 1 of .*common\.yaml: /)]);
  const output = beside(scene.file, 'frames');
  await expectRefusal(
    api.writeSequence(scene, { output, poses: { kind: 'path' } }),
    fault('in-wall', 'common.yaml:3'),
  );
});

test('a circle is an error, however its files are spelled', async () => {
  await expectSceneFaults(
    loadScene(game({ 'a.yaml': YAML_LEVEL, 'common.yaml': 'sky: day\nextends: ./x/../a.yaml' })),
    worded('extends-loop', 'common.yaml:2:10'),
  );
  const file = game({ 'a.yaml': 'extends: again/a.yaml' });
  symlinkSync(dirname(file), beside(file, 'again'), 'junction');
  await expectSceneFaults(loadScene(file), fault('extends-loop', 'a.yaml:1:10'));
});

test('a chain has at most 16 files and 8 MiB', async () => {
  const chain = (length, padding = '') => {
    const links = Array.from({ length }, (_, at) => [
      `${at}.json`,
      `{ "extends": "${at + 1}.json" }${padding}`,
    ]);
    return loadScene(game({ ...Object.fromEntries(links), [`${length}.json`]: ROOM }));
  };
  expect((await chain(16)).inputs).toHaveLength(17);
  await expectSceneFaults(chain(17), fault('over-limit', '16.json:1', 16));
  await expectSceneFaults(chain(3, ' '.repeat(5 * 1024 * 1024)), fault('over-limit', '1.json:1', '8 MiB'));
});

test('a scene in memory extends a file, except in the core', async () => {
  const file = game({ 'common.yaml': { ...ROOM, sky: 'a.png', fog: { end: 5 } }, 'a.png': png(2, 2) });
  const floor = { width: 1, height: 1, data: new Uint8Array(4) };
  for (const [name, options] of [[pathToFileURL(file)], ['common.yaml', { folder: dirname(file) }]]) {
    const scene = await api.createScene({ extends: name, floor, fog: undefined }, options);
    expect([widthOf(scene, scene.sky), widthOf(scene, tileOf(scene, '.').floor)]).toEqual([2, 1]);
    expect([scene.fog.end, scene.inputs[0]]).toEqual([5, file]);
  }
  await expectRefusal(
    api.createScene({ extends: file, fog: { end: 'far' } }),
    fault('bad-value', /^fog\.end/),
  );
  await expectRefusal(core.createScene({ ...ROOM, extends: file }), worded('needs-node'));
});

test("the viewer's marks are in the file that wrote each part", async () => {
  const file = game({
    'a.yaml': `tiles:\n  ".": {}\n${YAML_LEVEL}`,
    'common.yaml': 'floor: rock\ntiles:\n  "#": { wall: rock }\ntextures: { rock: stone }',
  });
  const { entries, excerpts } = contentsOf(await loadLevel(file, {}), {}, 'author').lines;
  const places = Array.from(entries, ([name, [at]]) => [name, `${excerpts[at].file}:${excerpts[at].line}`]);
  expect(Object.fromEntries(places)).toEqual({
    floor: beside(file, 'common.yaml:1'),
    'tiles["#"]': beside(file, 'common.yaml:3'),
    'tiles["."]': `${file}:2`,
    'textures.rock': beside(file, 'common.yaml:4'),
  });
});

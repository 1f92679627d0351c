import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { render } from '../../src/api/index.ts';
import { exportScene } from '../../src/loading/export.ts';
import { loadScene } from '../../src/loading/load.ts';
import { fault, worded } from '../faults.ts';
import { expectPictureOrClearError, mutate } from '../mutate.ts';
import { expectSceneFaults, failure, rowsOf, write, yaml } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';

/** Four tiles of 2×2 in a row, with the reds 10, 20, 30 and 40. The last is half see-through. */
function sheet() {
  const image = new PNG({ width: 8, height: 2 });
  for (let at = 0; at < 16; at++)
    image.data.set([10 * (1 + ((at % 8) >> 1)), 0, 0, at === 7 ? 0 : 255], 4 * at);
  return PNG.sync.write(image);
}

const layer = (name, type, keys) => ({
  __identifier: name,
  __type: type,
  __cWid: 5,
  __cHei: 3,
  __gridSize: 2,
  __tilesetRelPath: 'art/sheet.png',
  ...keys,
});
const values = (name, rows, keys = {}) =>
  layer(name, 'IntGrid', { layerDefUid: 1, intGridCsv: [...rows].map(Number), ...keys });
const tile = (cell, id, f = 0) => ({ px: [2 * (cell % 5), 2 * Math.floor(cell / 5)], src: [2 * id, 0], f });
const painted = (name, cells) =>
  layer(name, 'Tiles', {
    gridTiles: [...cells].flatMap((id, cell) => (id === '.' ? [] : tile(cell, Number(id)))),
  });
const entity = (name, x, y, keys = {}) => ({
  __identifier: name,
  px: [2 * x, 2 * y],
  __pivot: [0.5, 1],
  width: 2,
  height: 2,
  ...keys,
});
const entities = (...entityInstances) => layer('Entities', 'Entities', { entityInstances });
const RING = '111111000111111';
const project = (layerInstances, intGridValues = [], keys = {}) =>
  JSON.stringify({
    jsonVersion: '1.5.3',
    defs: { layers: [{ uid: 1, intGridValues }], tilesets: [{ uid: 7, relPath: 'art/sheet.png' }] },
    levels: [{ identifier: 'Cellar', layerInstances }],
    ...keys,
  });
const open = (text, options = {}, files = {}) =>
  loadScene(write({ 'a.ldtk': text, 'art/sheet.png': sheet(), ...files }), options);
const cellOf = (scene, cell) => scene.tiles[scene.grid.cells[cell]];
function redOf({ textures }, id) {
  const { bitmap, x, y } = textures[id].picture;
  return bitmap.data[4 * (y * bitmap.width + x)];
}
const wallsOf = (scene) => Array.from(scene.grid.cells, (id) => Number(!!scene.tiles[id].wall)).join('');

const FULL = project([
  entities(
    entity('Player', 1.5, 2, { fieldInstances: [{ __identifier: 'facing', __value: 'Left' }] }),
    entity('Barrel', 3.5, 2, { __tile: { tilesetUid: 7, x: 6, y: 0, w: 2, h: 2 } }),
    entity('Door', 2.5, 2),
  ),
  values('Collisions', RING, { autoLayerTiles: [tile(0, 0), tile(0, 1), tile(1, 0), tile(1, 3)] }),
  painted('Default_floor', '222222222222222'),
]);

test('values are walls, tiles their looks, and entities the start, doors and sprites', async () => {
  const scene = await open(FULL);
  expect(wallsOf(scene)).toBe(RING);
  expect([0, 1].map((cell) => redOf(scene, cellOf(scene, cell).wall.north))).toEqual([20, 40]);
  expect(redOf(scene, cellOf(scene, 6).floor)).toBe(30);
  expect(cellOf(scene, 7).panel.door).toBe(true);
  expect(scene).toMatchObject({ player: { x: 1.5, y: 1.5, angle: 180 }, sprites: [{ x: 3.5, y: 1.5 }] });
  expect(scene.leftOut).toEqual([]);
});

test.each([
  ['a see-through tile', tile(0, 3), {}, [40, 10]],
  ["a tile's alpha", { ...tile(0, 2), a: 0.5 }, {}, [20, 20]],
  ["a layer's opacity", tile(0, 2), { __opacity: 0.5 }, [20, 20]],
  ['both', { ...tile(0, 2), a: 0.5 }, { __opacity: 0.5 }, [15, 15]],
  ['no opacity at all', tile(0, 2), { __opacity: 0 }, [10, 10]],
])('%s lets the tile beneath show', async (_, upper, keys, reds) => {
  const over = layer('Moss', 'Tiles', { gridTiles: [upper], ...keys });
  const scene = await open(project([over, values('Walls', RING, { autoLayerTiles: [tile(0, 0)] })]));
  const { bitmap, x, y } = scene.textures[cellOf(scene, 0).wall.north].picture;
  expect([0, 1].map((dx) => bitmap.data[4 * (y * bitmap.width + x + dx)])).toEqual(reds);
});

test("a value's name says what it is, and its colour how it looks", async () => {
  const defined = [
    { value: 1, identifier: 'stone', color: '#500000' },
    { value: 2, identifier: 'water', color: '#600000' },
  ];
  const text = project([values('IntGrid', '111111020111111')], defined);
  const scene = await open(text);
  expect([redOf(scene, cellOf(scene, 0).wall.north), redOf(scene, cellOf(scene, 7).floor)]).toEqual([
    0x50, 0x60,
  ]);
  expect(wallsOf(await open(text, { treat: { water: 'wall' } }))[7]).toBe('1');
  const around = await yaml('map: maps/a.ldtk\ntiles: { stone: { wall: lime } }', { 'maps/a.ldtk': text });
  expect(around.textures[cellOf(around, 0).wall.north].name).toBe('lime');
});

test.each([
  ['a layer of tiles named so', [painted('Walls', '000000...000000')], {}],
  ['all that has no floor', [values('Floor', '000000111000000')], {}],
  [
    'an IntGrid of the old kind',
    [
      layer('Walls', 'IntGrid', {
        intGrid: [...RING].flatMap((v, coordId) => (v === '1' ? { coordId, v: 0 } : [])),
      }),
    ],
    {},
  ],
  ['a guess', [painted('Tiles', '000000111000000')], { guess: true }],
  ['guessed in a layer that fills the level', [painted('Walls', '000000111000000')], { guess: true }],
  [
    'guessed around the tiles that the player stands among',
    [entities(entity('Player', 3.5, 2)), painted('Tiles', '......001......')],
    { guess: true },
  ],
])('the walls may be %s', async (_, layers, options) => {
  expect(wallsOf(await open(project(layers), options))).toBe(RING);
});

test('an entity is the start, and not a tile on a layer of the same name', async () => {
  const [marker, tile] = [entities(entity('Player', 1.5, 2)), painted('Player', '........1......')];
  for (const layers of [
    [marker, tile],
    [tile, marker],
  ])
    expect((await open(project([...layers, values('Walls', RING)]))).player).toMatchObject({
      x: 1.5,
      y: 1.5,
    });
});

test('an entity with no tile is named, or gets a stand-in', async () => {
  const text = project([entities(entity('Ghost', 2.5, 2)), values('Walls', RING)]);
  expect((await open(text)).leftOut).toEqual([expect.stringContaining('"Ghost" has no tile')]);
  expect((await open(text, { treat: { Ghost: 'ignore' } })).leftOut).toEqual([]);
  expect((await open(text, { guess: true })).sprites).toHaveLength(1);
});

test('an import moves the image of every sprite, or gives each its stand-in', async () => {
  const barrel = (x) => entity('Barrel', x, 2, { __tile: { tilesetUid: 7, x: 6, y: 0, w: 2, h: 2 } });
  const text = project([entities(barrel(2.5), barrel(3.5)), values('Walls', RING)]);
  const texturesOf = async (files, options) => {
    const file = write({ 'a.ldtk': text, ...files });
    const { data } = await exportScene(file, join(file, '../art'), options);
    return data.sprites.map(({ texture }) => texture.file ?? texture.pattern);
  };
  expect(await texturesOf({ 'art/sheet.png': sheet() }, {})).toEqual(['sheet.png', 'sheet.png']);
  expect(await texturesOf({}, { guess: true })).toEqual(['urn', 'urn']);
});

test('levels may be in worlds and in files of their own', async () => {
  const stub = (identifier) => ({
    identifier,
    layerInstances: null,
    externalRelPath: `a/${identifier}.ldtkl`,
  });
  const level = (identifier, rows) =>
    JSON.stringify({
      identifier,
      layerInstances: [values('Walls', rows, { autoLayerTiles: [tile(14, 1)] })],
    });
  const files = {
    'a.ldtk': project([], [], { levels: [], worlds: [{ levels: [stub('One'), stub('Two'), stub('Gone')] }] }),
    'a/One.ldtkl': level('One', RING),
    'a/Two.ldtkl': level('Two', '222222000222222'),
    'art/sheet.png': sheet(),
  };
  const file = write(files);
  expect((await loadScene(file)).warnings[0]).toMatch(/"One", "Two", "Gone", and the first is drawn/);
  for (const loading of [
    loadScene(file, { level: 'Two' }),
    loadScene(file.replace('.ldtk', '/Two.ldtkl')),
    yaml('map: a.ldtk#Two', files),
  ]) {
    const scene = await loading;
    expect([rowsOf(scene)[0], redOf(scene, cellOf(scene, 14).wall.north)]).toEqual(['22222', 20]);
  }
  expect((await failure(loadScene(file, { level: 'Gone' }))).inputs).toContain(
    file.replace('.ldtk', '/Gone.ldtkl'),
  );
  await expectSceneFaults(loadScene(file, { level: 'Three' }), worded('unknown-level', '"Three"', '"One"'));
});

test.each([
  [project([values('Walls', '111')]), worded('bad-level', 3, '5×3')],
  [project([values('Walls', RING, { __cWid: 5000 })]), worded('over-limit', /:1:\d+: /, '__cWid', 4096)],
  [project([values('Walls', RING, { __gridSize: '2' })]), worded('bad-level', /:1:\d+: /, '__gridSize')],
  [project(Array(257).fill(values('Walls', RING))), fault('over-limit', 256)],
  [project([painted('Tiles', '000000111000000')]), fault('no-walls', 'IntGrid')],
  [project([]), worded('empty-map', '"Cellar"')],
  ['{}', worded('bad-level', 'no levels')],
  ['', fault('empty-file')],
])('refuses %#', (text, expected) => expectSceneFaults(open(text), expected));

test('any slip gives a picture or a clear error', async () => {
  const file = write({ 'a.ldtk': '', 'art/sheet.png': sheet() });
  const counts = { picture: 0, error: 0 };
  for (let seed = 0; seed < sweep(100, 1000); seed++) {
    writeFileSync(file, mutate(FULL, seed, ['null', 'Walls', 'Door']));
    const options = { guess: seed % 2 === 0, camera: { width: 16, height: 10 } };
    counts[await expectPictureOrClearError(async () => render(await loadScene(file, options)))]++;
  }
  expect(Math.min(counts.picture, counts.error)).toBeGreaterThan(sweep(5, 50));
});

test('--treat warns only of names that are no layer, value or entity', async () => {
  const text = project([entities(entity('Hero', 1.5, 2)), values('Rock', RING)]);
  const treat = { Hero: 'player', Rock: 'wall', 1: 'wall', Lava: 'floor' };
  const { warnings } = await open(text, { treat, level: 'Cellar' });
  expect(warnings).toEqual([expect.stringContaining('--treat has no effect on "Lava", since')]);
});

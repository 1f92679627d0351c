import { expect, test } from 'vitest';
import { fault, worded } from '../faults.ts';
import { expectSceneFaults, ROOM, room, rowsOf, tileOf } from './helpers.ts';

const above = { x: 0.5, y: 0.5, z: 5 };

test('the smallest scene gets every default', async () => {
  const scene = await room();
  expect(scene).toMatchObject({ wallHeight: 1, background: [0, 0, 0], sideShade: 0.75, inputs: [] });
  expect(scene.player).toEqual({ x: 1.5, y: 1.5, angle: 0, pitch: 0 });
  expect(scene.camera).toEqual({ width: 320, height: 200, fov: 60, lens: 'flat' });
  expect(tileOf(scene, '.')).toEqual({ symbol: '.', height: 0, ceilingHeight: 1 });
  expect(tileOf(scene, '#')).toMatchObject({ height: 1, wall: { north: 0, west: 0 } });
});

test.each([
  ['111\n102\n111\n'],
  ['111\r\n102\r\n111'],
  [['111', '102 ', '111']],
  [[[1, 1, 1], ['1', 0, 2], '111']],
])('the map %j', async (map) => {
  expect(rowsOf(await room({ map }))).toEqual(['111', '102', '111']);
});

test('a symbol is a code point, and short rows are padded with void', async () => {
  const scene = await room({ map: ['🧱🧱🧱🧱', '🧱.🧱', '🧱🧱🧱'], tiles: { '🧱': { wall: 'red' } } });
  expect(rowsOf(scene)).toEqual(['🧱🧱🧱🧱', '🧱.🧱 ', '🧱🧱🧱 ']);
  expect(scene.grid.cells[7]).toBe(0);
});

test('a space that tiles defines is a tile, padding included', async () => {
  const scene = await room({ map: ['# #', '#'], tiles: { ' ': { floor: 'red' } } });
  expect([...scene.grid.cells]).toEqual([1, 2, 1, 1, 2, 2]);
});

test('void that was typed may lie beside an open cell', async () => {
  expect(rowsOf(await room({ map: ['###', '#. ', '###'] }))[1]).toBe('#. ');
});

test.each([
  [['###', '#.', '###'], worded('ragged-map', 'row 1', '2 of 3')],
  [['##', '#..', '###'], fault('ragged-map', 'row 0', '2 of 3')],
  [['1 1 1', '1 0 1'], worded('ragged-map', 'second column')],
  [[' 1 1 1', ' 1 0 1'], fault('ragged-map', 'second column')],
  [['#x#x', 'xxxx'], fault('unknown-symbol', /^map\[0\]:/, '"x"')],
  [['##\t', '###'], worded('unknown-symbol', '"\\t"', 'Delete')],
  [['#\u00a0#'], fault('unknown-symbol', '"\\u{a0}"')],
  [[[1, Number.NaN]], worded('bad-value', /^map\[0\]\[1\]:/, 'NaN')],
  [[1, 0, 1], worded('bad-value', 'flat list')],
  [[], worded('empty-map')],
  ['  \n', fault('empty-map')],
  [7, worded('bad-value', 'map', 7)],
  ['#\n'.repeat(4097), fault('over-limit', 4096, 'rows')],
  [['#'.repeat(4097)], fault('over-limit', 4096, 'cells')],
])('faulty map %#', (map, expected) => expectSceneFaults(room({ map, player: above }), expected));

test('a flood of one kind is cut short', async () => {
  await expectSceneFaults(
    room({ map: [Array(500).fill(null)], sideShade: 2 }),
    ...Array(21).fill(fault('bad-value')),
    worded('more-errors', 480),
  );
});

const counting = (side) =>
  Array.from({ length: side }, (_, j) => Array.from({ length: side }, (_, i) => j * side + i));

test('thousands of numbers share a few built-in looks, up to the limit of symbols', async () => {
  const scene = await room({ map: counting(100), player: above });
  expect(scene.tiles).toHaveLength(10_001);
  expect(scene.textures.length).toBeLessThan(64);
  await expectSceneFaults(room({ map: counting(256) }), worded('over-limit', 65535, 'symbols'));
});

test('the largest map loads', async () => {
  const { grid, tiles } = await room({
    map: [...Array(4095).fill('.'.repeat(4096)), `${'.'.repeat(4095)}#`],
  });
  expect([grid.width, grid.height, tiles[grid.cells.at(-1)].symbol]).toEqual([4096, 4096, '#']);
}, 30_000);

test("tiles take the scene's floor, ceiling and wallHeight unless they say otherwise", async () => {
  const tiles = {
    a: { ceiling: 'none', height: -1 },
    b: { ceilingHeight: 2, lintel: 'blue' },
    unused: { height: -9 },
  };
  const scene = await room({
    map: [...ROOM.map, '#ab#'],
    tiles,
    floor: 'red',
    ceiling: 'lime',
    wallHeight: 3,
  });
  const { floor, ceiling } = tileOf(scene, '.');
  expect([floor, ceiling].map((id) => scene.textures[id].name)).toEqual(['red', 'lime']);
  expect(tileOf(scene, '#')).toMatchObject({ floor, height: 3 });
  expect(tileOf(scene, 'a')).toEqual({ symbol: 'a', floor, height: -1, ceilingHeight: 3 });
  expect(scene.textures[tileOf(scene, 'b').lintel].name).toBe('blue');
  expect(tileOf(scene, 'unused')).toBeUndefined();
  expect(scene.tiles[0]).toEqual({ symbol: ' ', height: 0, ceilingHeight: 3 });
});

test.each([
  [{ ceilingHeight: 1.5 }, worded('no-room', 'wallHeight', 1)],
  [{ height: 1 }, worded('no-room', 'no room')],
  [{ height: 0.5, ceilingHeight: 0.5 }, fault('no-room', 'no room')],
  [{ height: 'tall' }, fault('bad-value', 'height', '"tall"')],
  [null, worded('bad-value', 'empty', '{}')],
])('the tile %j is one fault', (tile, expected) =>
  expectSceneFaults(room({ tiles: { '.': tile } }), expected),
);

import { expect, test } from 'vitest';
import { expectFaults, faults, ROOM, room, rowsOf, tileOf } from './helpers.ts';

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
  [['###', '#.', '###'], /row 1 of the map has 2 of 3 cells/],
  [['##', '#..', '###'], /row 0 of the map has 2 of 3 cells/],
  [['1 1 1', '1 0 1'], /every second column/],
  [[' 1 1 1', ' 1 0 1'], /every second column/],
  [['#x#x', 'xxxx'], /^map\[0\]: the map's symbol "x" is not defined/],
  [['##\t', '###'], /"\\t" is not defined \| Delete it/],
  [['#\u00a0#'], /"\\u\{a0\}" is not defined/],
  [[[1, Number.NaN]], /^map\[0\]\[1\]: a cell of the map cannot be NaN/],
  [[1, 0, 1], /one flat list/],
  [[], /no cells/],
  ['  \n', /no cells/],
  [7, /map cannot be 7/],
  ['#\n'.repeat(4097), /more than 4096 rows/],
  [['#'.repeat(4097)], /more than 4096 cells/],
])('faulty map %#', (map, pattern) => expectFaults(room({ map, player: above }), pattern));

test('a flood of one kind is cut short', async () => {
  const told = await faults(room({ map: [Array(500).fill(null)], sideShade: 2 }));
  expect(told).toHaveLength(22);
  expect(told.at(-1)).toMatch(/480 more/);
});

const counting = (side) =>
  Array.from({ length: side }, (_, j) => Array.from({ length: side }, (_, i) => j * side + i));

test('thousands of numbers share a few built-in looks, up to the limit of symbols', async () => {
  const scene = await room({ map: counting(100), player: above });
  expect(scene.tiles).toHaveLength(10_001);
  expect(scene.textures.length).toBeLessThan(64);
  await expectFaults(room({ map: counting(256) }), /more than 65535 different symbols/);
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
  [{ ceilingHeight: 1.5 }, /above the wallHeight of 1/],
  [{ height: 1 }, /no room/],
  [{ height: 0.5, ceilingHeight: 0.5 }, /no room/],
  [{ height: 'tall' }, /height cannot be "tall"/],
  [null, /cannot be empty.*\{\} for an open cell/],
])('the tile %j is one fault', (tile, pattern) => expectFaults(room({ tiles: { '.': tile } }), pattern));

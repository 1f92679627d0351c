import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { render } from '../../src/api/core.ts';
import { createScene, loadScene } from '../../src/loading/load.ts';
import { expectFaults, fault, thrownBy, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';
import { expectSceneFaults, ROOM, rowsOf, write, yaml } from './helpers.ts';

const PLAIN = { '#': { wall: 'gray' }, r: {}, D: {}, L: {} };
const mazeScene = (maze, others = {}) => createScene({ map: { maze }, tiles: PLAIN, ...others });
const rows = async (maze) => rowsOf(await mazeScene(maze));
const count = (lines, symbol) => lines.join('').split(symbol).length - 1;

const side = fc.integer({ min: 3, max: 30 });
const plain = { width: side, height: side, seed: fc.integer({ min: 0, max: 0xffff_ffff }) };
const extras = {
  rooms: fc.nat(8),
  roomSize: fc.integer({ min: 3, max: 12 }),
  loops: fc.constantFrom(0, 0.2, 1),
};
const forAll = (keys, check) =>
  fc.assert(fc.asyncProperty(fc.record(keys, { noNullPrototype: true }), check), {
    seed: 1,
    numRuns: sweep(25, 80),
  });

/** Walks from (1, 1), counting cells and the edges between them. */
function explore(lines) {
  const seen = new Set(['1,1']);
  let ends = 0;
  for (const cell of seen) {
    const [i, j] = cell.split(',').map(Number);
    for (const [x, y] of [
      [i + 1, j],
      [i - 1, j],
      [i, j + 1],
      [i, j - 1],
    ]) {
      if (lines[y][x] === '#') continue;
      ends++;
      seen.add(`${x},${y}`);
    }
  }
  return { cells: seen.size, edges: ends / 2 };
}

test('a maze has its size, a closed border, and no cell out of reach', () =>
  forAll({ ...plain, ...extras }, async (maze) => {
    const lines = await rows(maze);
    expect([lines[0].length, lines.length]).toEqual([maze.width, maze.height]);
    expect(lines[0] + lines.at(-1) + lines.map((line) => line[0] + line.at(-1)).join('')).toMatch(/^#+$/);
    expect(explore(lines).cells).toBe(count(lines, '.'));
  }));

test('without rooms and loops it is a tree through every odd cell', () =>
  forAll(plain, async (maze) => {
    const junctions = Math.floor((maze.width - 1) / 2) * Math.floor((maze.height - 1) / 2);
    expect(explore(await rows(maze))).toEqual({ cells: 2 * junctions - 1, edges: 2 * junctions - 2 });
  }));

test('rooms and loops only take walls away, and symbols change no layout', () =>
  forAll({ ...plain, ...extras }, async (maze) => {
    const bare = (await rows({ ...maze, rooms: 0, loops: 0 })).join('');
    const full = (await rows(maze)).join('');
    expect([...full].filter((symbol, cell) => symbol === '#' && bare[cell] !== '#')).toEqual([]);
    const dressed = await rows({ ...maze, open: ['.', 'L'], room: 'r', door: 'D' });
    expect(dressed.join('').replace(/[LrD]/g, '.')).toBe(full);
  }));

test.each([0.25, 1])('loops of %d open that share of the walls between passages', async (loops) => {
  const { cells, edges } = explore(await rows({ width: 101, height: 101, loops }));
  expect((edges - cells + 1) / (49 * 49)).toBeCloseTo(loops, 1);
});

test('a room is a rectangle within its size, entered only by doors between walls', () =>
  forAll({ ...plain, roomSize: extras.roomSize }, async ({ width, height, ...maze }) => {
    const lines = await rows({
      ...maze,
      width: width + 2,
      height: height + 2,
      rooms: 1,
      room: 'r',
      door: 'D',
    });
    // The start keeps an open symbol even in a room.
    if (lines[2][2] === 'r') lines[1] = `#r${lines[1].slice(2)}`;
    const inRoom = lines.filter((line) => line.includes('r'));
    const across = count([inRoom[0]], 'r');
    expect(count(lines, 'r')).toBe(across * inRoom.length);
    expect(Math.min(across, inRoom.length)).toBeGreaterThanOrEqual(3);
    expect(Math.max(across, inRoom.length)).toBeLessThanOrEqual(maze.roomSize);
    for (const [j, line] of lines.entries()) {
      for (const { 0: symbol, index: i } of line.matchAll(/[rD]/g)) {
        const around = line[i - 1] + line[i + 1] + lines[j - 1][i] + lines[j + 1][i];
        expect(around).toMatch(symbol === 'r' ? /^[rD#]+$/ : /^(##(r.|.r)|(r.|.r)##)$/);
      }
    }
  }));

test('symbols come up by their weights, and the start has the heaviest', async () => {
  const lines = await rows({ width: 101, height: 101, open: { L: 1, '.': 9 } });
  expect(count(lines, 'L') / 4999).toBeCloseTo(0.1, 1);
  await forAll(plain, async (maze) => {
    expect((await rows({ ...maze, open: { L: 1, r: 1.1 } }))[1][1]).toBe('r');
  });
});

test.each([
  [{ width: 21, height: 21 }, '2a9de03760f56e12'],
  [{ width: 64, height: 37, seed: 4294967295, loops: 0.2 }, '1a09eb45fdd7b269'],
  [
    {
      width: 41,
      height: 40,
      seed: 7,
      rooms: 6,
      loops: 0.1,
      open: { '.': 5, L: 1 },
      wall: ['#', 2],
      room: 'r',
      door: 'D',
    },
    '2d4c48e89069a43f',
  ],
])('the cells of %j never change', async (maze, hash) => {
  expect(
    createHash('sha256')
      .update((await rows(maze)).join('\n'))
      .digest('hex')
      .slice(0, 16),
  ).toBe(hash);
});

test('the player starts in (1, 1) and looks down a passage', () =>
  forAll({ ...plain, width: fc.integer({ min: 5, max: 12 }) }, async (maze) => {
    const scene = await mazeScene(maze);
    const { x, y, angle } = scene.player;
    expect([x, y, { 0: rowsOf(scene)[1][2], 270: rowsOf(scene)[2][1] }[angle]]).toEqual([1.5, 1.5, '.']);
  }));

test('what the player does give stands', async () => {
  const column = { width: 3, height: 9 };
  expect((await mazeScene(column, { player: { pitch: 5 } })).player).toMatchObject({ angle: 270, pitch: 5 });
  expect((await mazeScene(column, { player: { angle: 9 } })).player).toMatchObject({ x: 1.5, angle: 9 });
  expect((await mazeScene(column, { player: { y: 3.5 } })).player).toMatchObject({ y: 3.5, angle: 0 });
});

test('the largest maze loads', async () => {
  const { grid, tiles } = await mazeScene({ width: 4096, height: 4096 });
  expect(tiles[grid.cells[4093 * 4096 + 4093]].symbol).toBe('.');
});

test("a seed replaces the maze's own, also under a shot, and needs a maze and a load", async () => {
  const file = write({ 'm.yaml': 'map: { maze: { width: 15, height: 15, seed: 1 } }\nshots: { a: {} }' });
  const expected = await rows({ width: 15, height: 15, seed: 2 });
  expect(rowsOf(await loadScene(file))).not.toEqual(expected);
  expect(rowsOf(await loadScene(file, { seed: 2 }))).toEqual(expected);
  const scene = await loadScene(file, { seed: 2, shot: 'a' });
  expect(rowsOf(scene)).toEqual(expected);
  expectFaults(
    thrownBy(() => render(scene, { seed: 3 } as object)),
    fault('unknown-option', '"seed"', 'change a scene'),
  );
  await expectSceneFaults(loadScene(file, { seed: -1 }), fault('bad-value', 'm.yaml: map.maze.seed', -1));
  expect(scene.warnings).toBeUndefined();
  expect((await createScene(ROOM, { seed: 2 })).warnings).toEqual([
    expect.stringMatching(/^the seed has no effect/),
  ]);
});

test.each([
  ['width: 2, height: 5', fault('bad-value', '1:23', 'map.maze.width', 2, '3 to 4096')],
  ['width: 5, height: 4097', fault('bad-value', '1:34', 'map.maze.height', 4097)],
  ['width: 5', fault('missing-key', 'map.maze', '"height"')],
  ['width: 5, height: 5, room: [., Q]', fault('unknown-symbol', '1:47', '"Q"')],
  ['width: 5, height: 5, open: [., 3]', worded('bad-value', '1:47', 'map.maze.open[1]', '"3"', 'wall')],
  ['width: 5, height: 5, open: " "', fault('bad-value', 'void')],
  ['width: 5, height: 5, open: []', worded('bad-value', 'map.maze.open')],
  ['width: 5, height: 5, open: {}', worded('bad-value', 'map.maze.open')],
  ['width: 5, height: 5, wall: { 1: 0 }', fault('bad-value', 'weights')],
  ['width: 5, height: 5, loop: 1', fault('unknown-key', '"loops"')],
])('a maze of %s is refused', (keys, expected) =>
  expectSceneFaults(yaml(`map: { maze: { ${keys} } }`), expected),
);

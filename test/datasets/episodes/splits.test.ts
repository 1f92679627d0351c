import { expect, test } from 'vitest';
import { createScene, episodeSeed, mapCells, splitOf } from '../../../src/api/core.ts';
import { layoutOf } from '../../../src/datasets/episodes/layouts.ts';
import { expectFailure, ROOM, sandbox } from '../../cli/sandbox.ts';
import { expectRefusal, fault, worded } from '../../faults.ts';
import { sweep } from '../../sweep.ts';
import { changed } from '../changed.ts';
import { readNpz } from './npz.ts';

const SPLITS = ['train', 'val', 'test'] as const;
const range = (length) => Array.from({ length }, (_, at) => at);
const mazeOf = (width, height, more = {}) => ({ map: { maze: { width, height, ...more } } });

/** The same text for rows of walls and for their mirrored and turned copies. */
function shapeOf(rows: boolean[][]): string {
  const turn = (each) => each[0].map((_, column) => each.map((row) => row[column]).reverse());
  const copies = [rows, rows.toReversed()];
  while (copies.length < 8) copies.push(turn(copies.at(-2)));
  return copies.map((each) => each.map((row) => row.map(Number).join('')).join()).sort()[0];
}

const wallsOf = (scene) => mapCells(scene).map((row) => row.map(({ kind }) => kind === 'wall'));

// Users' results rest on these values, so they are no snapshot, which `vitest -u` would rewrite.
test.each([
  [mazeOf(9, 9), '002010000101001002100000000200', [2569368130, 3807931121, 4037621691]],
  [
    mazeOf(41, 13, { rooms: 3, loops: 0.2 }),
    '220000110000000200102220200100',
    [2569368130, 2791610339, 127629305],
  ],
])('the splits of %j never change', async (data, splits, seeds) => {
  const scenes = await Promise.all(range(30).map((seed) => createScene(data, { seed })));
  expect(scenes.map((scene) => SPLITS.indexOf(splitOf(scene))).join('')).toBe(splits);
  expect(SPLITS.map((split) => episodeSeed(scenes[0], 5, { split, seed: 3 }))).toEqual(seeds);
});

test('two mazes have one layout just if their walls are copies, whatever their symbols and thick walls', async () => {
  const varied = { wall: [1, 2], open: ['.', 'u'], rooms: 1, roomSize: 3, door: 'u' };
  const pairs = [];
  for (const [width, height, more] of [
    [9, 7],
    [7, 9],
    [10, 8],
    [9, 9],
    [9, 9, varied],
    [7, 7, { loops: 0.5 }],
    [37, 5],
  ] as const) {
    for (const seed of range(sweep(100, 2000))) {
      const scene = await createScene(
        { ...mazeOf(width, height, more), tiles: { u: { sprite: 'urn' } } },
        { seed },
      );
      const walls = wallsOf(scene).slice(0, height - 1 + (height % 2));
      pairs.push([shapeOf(walls.map((row) => row.slice(0, width - 1 + (width % 2)))), layoutOf(scene.maze)]);
    }
  }
  const different = (key) => new Set(pairs.map(key)).size;
  expect([different(([shape]) => shape), different(([, layout]) => layout)]).toEqual([
    different(String),
    different(String),
  ]);
  expect(different(String)).toBeLessThan(pairs.length * 0.7);
});

test('the splits get 80%, 10% and 10% of the layouts', async () => {
  const scene = await createScene(mazeOf(15, 15));
  const splits = range(4000).map((seed) => splitOf({ ...scene, maze: { ...scene.maze, seed } }));
  const shares = SPLITS.map((split) => splits.filter((each) => each === split).length / splits.length);
  for (const [at, share] of [0.8, 0.1, 0.1].entries())
    expect(Math.abs(shares[at] - share)).toBeLessThan(0.02);
});

test('the episodes of a split have different seeds', async () => {
  const scene = await createScene(mazeOf(9, 9));
  expect(new Set(range(5000).map((index) => episodeSeed(scene, index, { split: 'test' }))).size).toBe(5000);
});

const SMALL = {
  ...mazeOf(9, 9, { open: ['.', 'u'] }),
  tiles: { u: { sprite: { oneOf: ['urn', 'barrel'] } } },
};
const SET = 'episodes maze.json --steps 1 --size 4x4';

function episodesIn(box, folder) {
  const { tiles } = JSON.parse(box.read(`${folder}/episodes.json`).toString());
  const names = box.list(folder).filter((name) => name.endsWith('.npz'));
  return names.map((name) => {
    const { layout, seed } = readNpz(box.read(`${folder}/${name}`));
    const walls = range(9).map((row) => [...layout.at(row)].map((tile) => tiles[tile].kind === 'wall'));
    return { seed: seed.values[0], shape: shapeOf(walls) };
  });
}

const shapesOf = (episodes) => new Set(episodes.map(({ shape }) => shape));

test("sets of different splits share no layout, whatever their seeds, and have the API's worlds", async () => {
  const box = sandbox({ 'maze.json': SMALL });
  const scene = await createScene(SMALL);
  const shapes = SPLITS.flatMap((split, seed) => {
    const { stderr } = box.run(`${SET} -o ${split} --count 100 --split ${split} --seed ${seed}`);
    const episodes = episodesIn(box, split);
    expect(episodes.map((each) => each.seed)).toEqual(
      range(100).map((index) => episodeSeed(scene, index, { split, seed })),
    );
    expect(stderr).toContain(
      `\n${shapesOf(episodes).size} different layouts in 100 episodes of the ${split} split\n`,
    );
    expect(JSON.parse(box.read(`${split}/episodes.json`).toString()).split).toBe(split);
    return [...shapesOf(episodes)];
  });
  expect(new Set(shapes).size).toBe(shapes.length);
});

test('every kind of run says how many layouts its episodes have', () => {
  const box = sandbox({ 'maze.json': SMALL, 'room.json': ROOM });
  const set = `${SET} --count 40 --split val`;
  const json = (flags) => JSON.parse(box.run(`${set} ${flags} --json`).stdout.toString());
  const shard = json('-o set --shard 2/2');
  expect(shard).toMatchObject({ episodes: 20, layouts: shapesOf(episodesIn(box, 'set')).size });
  expect(json('-o sheet.png --shard 2/2')).toEqual(shard);
  const flawed = box.run(`${set} -o set --verify --json`);
  expect([flawed.status, JSON.parse(flawed.stdout.toString())]).toEqual([
    1,
    {
      passed: false,
      split: 'val',
      episodes: 40,
      kept: 0,
      removed: 0,
      flaws: [expect.stringMatching(/^missing/)],
      warnings: [],
    },
  ]);
  const resumed = json('-o set --resume');
  const layouts = shapesOf(episodesIn(box, 'set')).size;
  expect(resumed).toMatchObject({ passed: true, episodes: 40, kept: 20, layouts });
  expect(json('-o set --verify')).toMatchObject({ passed: true, layouts });
  expect(box.run('episodes room.json -o room --count 3 --steps 1').stderr).toMatch(
    /\n1 layout in 3 episodes\n$/,
  );
});

test('no run adds one split to another, or to a set that has none', () => {
  const box = sandbox({ 'maze.json': SMALL });
  box.run(`${SET} --count 2 -o train --split train`);
  box.run(`${SET} --count 2 -o all`);
  const before = box.digests('.');
  for (const [flags, change] of [
    ['-o train --split test', changed('--split', 'train', 'test')],
    ['-o train', changed('--split', 'train', 'not given')],
    ['-o all --split train', changed('--split', 'not given', 'train')],
  ])
    for (const way of ['--resume', '--range 2-3'])
      expectFailure(box.run(`${SET} --count 4 ${flags} ${way}`), fault('mixed-dataset', change));
  expect(box.digests('.')).toEqual(before);
});

test.each([
  ['a small maze', mazeOf(7, 7), worded('too-few-layouts', 'scene.json', '7×7')],
  ['a corridor', mazeOf(3, 999), fault('too-few-layouts', '3×999')],
  ['a maze with no inner walls', mazeOf(99, 99, { loops: 1 }), fault('too-few-layouts', 'loops')],
  [
    'a fixed map',
    { ...ROOM, floor: { oneOf: ['red', 'blue'] } },
    worded('too-few-layouts', 'scene.json', 'same map'),
  ],
])('%s cannot be split', async (_, data, expected) => {
  const box = sandbox({ 'scene.json': data });
  expectFailure(box.run('episodes scene.json -o set --count 1000000 --split train'), expected);
  expect(box.list()).toEqual(['scene.json']);
  const scene = await createScene(data);
  await expectRefusal(() => episodeSeed(scene, 0, { split: 'test' }), fault('too-few-layouts'));
});

test('the API checks its arguments', async () => {
  const [maze, room] = [await createScene(SMALL), await createScene(ROOM)];
  await expectRefusal(
    () => episodeSeed(maze, 0, { split: 'dev' as never }),
    fault('bad-value', 'split', 'val'),
  );
  await expectRefusal(() => episodeSeed(maze, -1), fault('bad-value', 'index'));
  await expectRefusal(() => splitOf(room), fault('too-few-layouts'));
});

import { expect, test } from 'vitest';
import { randomStream } from '../../../src/base/math/random.ts';
import { createScene } from '../../../src/loading/load.ts';
import { eyeProblem } from '../../../src/scene/view/eye.ts';
import { surveyGround } from '../../../src/scene/view/ground.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { stepWalker } from '../../../src/sequence/poses/walk/step.ts';
import { clearance, level } from './helpers.ts';

async function walker(rows, player = {}) {
  const scene = await level(rows, player);
  let state = resolveState(scene);
  const ground = surveyGround(scene, state.pose);
  const move = (x, y) => {
    state = stepWalker(ground, state, { x, y });
    return state;
  };
  return { scene, move };
}

test.each([
  ...['.aba.', '.l.', '.D.', '.A.', '.P.', '.RR.', '.I.'].map((row) => [row, row.length + 0.8]),
  ...['.#.', '.b.', '.L.', '. .'].map((row) => [row, 1.8]),
  ...['.F.', '.G.', '.W.', '.S.'].map((row) => [row, 2.3]),
  ['.E.', 2.8],
])('a long step east along "%s" ends at x %f', async (row, x) => {
  const { move } = await walker([row]);
  expect(move(20, 0).pose).toMatchObject({ x: expect.closeTo(x, 9), y: 1.5, z: 0.5 });
});

test('slides along a wall at full speed, past the joins of its cells', async () => {
  const { move } = await walker(['......']);
  expect(move(4, -4).pose).toMatchObject({ x: expect.closeTo(5.5, 9), y: expect.closeTo(1.2, 9) });
});

test('slips round a corner that it only grazes', async () => {
  const { move } = await walker(['..##', '....'], { y: 2.05 });
  expect(move(3, 0).pose.x).toBeGreaterThan(4);
});

test('the eye rises with the ground', async () => {
  const { move } = await walker(['.ab']);
  expect([move(1, 0).pose.z, move(1, 0).pose.z, move(-2, 0).pose.z]).toEqual([0.8, 1.1, 0.5]);
});

test('a walker who starts too near a wall gets no nearer, and can leave', async () => {
  const { move } = await walker(['..'], { x: 1.05 });
  expect([move(-1, 0).pose.x, move(0.25, 0).pose.x]).toEqual([1.05, 1.3]);
});

test('a door opens ahead, and shuts behind', async () => {
  const { move } = await walker(['...D...']);
  const openings = Array.from({ length: 6 }, () => move(1, 0).doors?.get(9 + 4));
  expect(openings).toEqual([expect.closeTo(0.352), 1, 1, 1, expect.closeTo(0.352), undefined]);
});

test.each([
  [{ slide: 'up' }, [1, 1, 1, 1]],
  [
    {
      slide: 'up',
      open: [
        { time: 10, open: 0 },
        { time: 13, open: 1 },
      ],
    },
    [1, 1, 1, 1],
  ],
  [{}, [1, expect.closeTo(0.887), expect.closeTo(0.148), undefined]],
])('a gate of %j opens so far', async (keys, openings) => {
  const map = ['######', '#....#', '#DDDD#', '#....#', '######'];
  const tiles = { D: { panel: { texture: 'gate', along: 'x', ...keys } } };
  const scene = await createScene({ map, tiles, player: { x: 1.5, y: 1.5 } });
  const state = resolveState(scene);
  const { doors } = stepWalker(surveyGround(scene, state.pose), state, { x: 0, y: 0 });
  expect([1, 2, 3, 4].map((column) => doors.get(2 * 6 + column))).toEqual(openings);
});

test.each([
  [{ height: 0.6, panel: { texture: 'gate' } }, undefined],
  [{ height: 0.3, panel: { texture: 'gate' } }, 1],
  [{ height: 0.6, panel: { texture: 'gate', door: true } }, 1],
])('an opaque window stays closed if its sill is too high to climb: %j', async (tile, open) => {
  const map = ['#####', '#...#', '#WW##', '#...#', '#####'];
  const scene = await createScene({ map, tiles: { W: tile }, wallHeight: 2, player: { x: 1.5, y: 1.5 } });
  const state = resolveState(scene);
  const { doors } = stepWalker(surveyGround(scene, state.pose), state, { x: 0, y: 0 });
  expect(doors?.get(2 * 5 + 1)).toBe(open);
});

test('no run of steps comes within 0.2 of a wall, or puts the eye in anything', async () => {
  const { scene, move } = await walker(['..a#.l..', '.#ba.#D#', '.A..#...', '#.R.F.L.', '.b.E..#.']);
  const random = randomStream(1);
  const cells = new Set();
  for (let count = 0; count < 20_000; count++) {
    const { pose } = move(2 * random() - 1, 2 * random() - 1);
    if (clearance(scene, pose) < 0.2 - 1e-9 || eyeProblem(scene, pose)) expect.fail(JSON.stringify(pose));
    cells.add(`${Math.floor(pose.x)},${Math.floor(pose.y)}`);
  }
  expect(cells.size).toBeGreaterThan(25);
});

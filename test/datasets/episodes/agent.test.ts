import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createAgent, randomPoses, renderDepth } from '../../../src/api/core.ts';
import { episodeSeed, episodeSteps } from '../../../src/datasets/episodes/episode.ts';
import { loadScene } from '../../../src/loading/load.ts';
import { eyeProblem } from '../../../src/scene/view/eye.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { planRandomPoses } from '../../../src/sequence/poses/random.ts';
import { ROOT } from '../../cli/sandbox.ts';
import { expectFaults, fault, thrownBy, worded } from '../../faults.ts';
import { clearance, level } from '../../sequence/poses/helpers.ts';

const shipped = (name, options = {}) => loadScene(join(ROOT, 'scenes', `${name}.yaml`), options);
const cellsOf = (poses) => new Set(poses.map(({ x, y }) => `${Math.floor(x)},${Math.floor(y)}`));

function explore(scene, seed, steps) {
  const places = planRandomPoses(scene, resolveState(scene), 1, seed, { keepClear: true });
  const all = [...episodeSteps(scene, places, { policy: 'explore', steps, startsAtPlayer: false })];
  return { all, poses: all.map(({ state }) => state.pose), actions: all.map(({ action }) => action) };
}

test.each([
  ['none', 0, 0, 90],
  ['forward', 0, -0.25, 90],
  ['left', 0, 0, 105],
  ['right', 0, 0, 75],
  ['forward-left', -0.0647, -0.2415, 105],
  ['forward-right', 0.0647, -0.2415, 75],
] as const)('%s moves by %f, %f and ends at %f°', async (action, east, south, angle) => {
  const agent = createAgent(await level(['...', '...', '...']), {
    pose: { x: 2.5, y: 2.5, angle: 90 },
    time: 2,
  });
  const [x, y] = [expect.closeTo(2.5 + east, 4), expect.closeTo(2.5 + south, 4)];
  expect(agent.step(action)).toEqual({ pose: { x, y, z: 0.5, angle, pitch: 0 }, time: 2.1, doors: {} });
});

test('an agent takes numbers too, names its doors, and refuses what is no action', async () => {
  const agent = createAgent(await level(['.D.']));
  expect(agent.view.doors).toEqual({ '2,1': 1 });
  expect(agent.step(3).pose.angle).toBe(345);
  for (const action of [6, 1.5, 'back', undefined])
    expectFaults(
      thrownBy(() => agent.step(action as never)),
      fault('bad-value', 'action', 'none, forward'),
    );
});

test.each(['maze', 'crypt', 'courtyard', 'dungeon'])(
  'in the %s it explores, and neither sticks nor weaves',
  async (name) => {
    for (const seed of [1, 2, 3]) {
      const scene = await shipped(name, name === 'maze' ? { seed } : {});
      const { poses, actions } = explore(scene, seed, 1000);
      expect(poses.filter((pose) => clearance(scene, pose) < 0.2 - 1e-9 || eyeProblem(scene, pose))).toEqual(
        [],
      );
      expect(new Set(actions).size).toBe(6);
      expect(cellsOf(poses).size).toBeGreaterThan(35);
      // In any five seconds it gets a tile away from where it was.
      const isStuck = ({ x, y }, at) =>
        poses.slice(at, at + 50).every((pose) => Math.hypot(pose.x - x, pose.y - y) < 1);
      expect(poses.slice(0, -50).filter(isStuck)).toEqual([]);
      const turns = actions.map((action) => Number(/left/.test(action)) - Number(/right/.test(action)));
      // Left, right and left again in three steps is jitter.
      const isJitter = (turn, at) => turn * turns[at + 1] < 0 && turn === turns[at + 2];
      expect(turns.filter(isJitter).length).toBeLessThan(10);
    }
  },
);

test('it gets everywhere through doors, archways and steps, and past no barrier', async () => {
  const scene = await level(['..D..#.', '###.##.', '.ba.A.R', 'F######', '.......']);
  const { all, poses } = explore(scene, 5, 3000);
  const cells = cellsOf(poses);
  expect(['1,1', '5,1', '2,3', '6,3'].filter((cell) => !cells.has(cell))).toEqual([]);
  expect(poses.filter(({ y }) => y > 4.5)).toEqual([]);
  const inDoor = all.filter(({ state: { pose } }) => pose.y < 2 && Math.abs(pose.x - 3.5) < 0.7);
  expect([...new Set(inDoor.map(({ state }) => state.doors.get(9 + 3)))]).toEqual([1]);
});

test('in a single cell it looks around', async () => {
  expect(
    new Set(explore(await level(['.']), 1, 100).poses.map(({ angle }) => Math.floor(angle / 90))).size,
  ).toBe(4);
});

test('no two episodes of a set share a seed', () => {
  expect(new Set(Array.from({ length: 300_000 }, (_, index) => episodeSeed(7, index))).size).toBe(300_000);
});

test('two sets share episodes only by chance', () => {
  const seedsOf = (set) => Array.from({ length: 4096 }, (_, index) => episodeSeed(set, index));
  const shared = (one, other) => 2 * 4096 - new Set([...seedsOf(one), ...seedsOf(other)]).size;
  expect(shared(191, 2654)).toBe(0);
  // Chance alone gives these 3,000 sets of 64 about four repeats.
  const all = Array.from({ length: 3000 * 64 }, (_, at) => episodeSeed(at >> 6, at & 63));
  expect(all.length - new Set(all).size).toBeLessThan(16);
});

test('ranges vary pitch and height, under the ceiling, and move no pose', async () => {
  const scene = await level(['.al']);
  const plain = randomPoses(scene, 300);
  const varied = randomPoses(scene, 300, { pitchRange: [-10, 30], heightRange: [0.2, 1.2] });
  const places = (poses) => poses.map(({ x, y, angle }) => [x, y, angle]);
  expect(places(varied)).toEqual(places(plain));
  const span = (numbers) =>
    [Math.min(...numbers), Math.max(...numbers)].map((end) => Math.round(end * 10) / 10);
  expect(span(varied.map(({ pitch }) => pitch / 10))).toEqual([-1, 3]);
  expect(span(varied.filter(({ x }) => Math.floor(x) === 2).map(({ z }) => z))).toEqual([0.5, 1.5]);
  expect(varied.filter((pose) => eyeProblem(scene, pose))).toEqual([]);
  expect(randomPoses(scene, 50, { heightRange: [1, 1] }).filter(({ x }) => x > 3)).toEqual([]);
  expectFaults(
    thrownBy(() => randomPoses(scene, 1, { heightRange: [2, 3] })),
    worded('no-open-cell', 'height', 2),
  );
  expectFaults(
    thrownBy(() => randomPoses(scene, 1, { pitchRange: [5, -5] })),
    fault('bad-value', 'pitchRange'),
  );
});

test('poses that keep clear see beyond one tile, and stand in no sprite', async () => {
  const scene = await shipped('maze', { camera: { width: 24, height: 24 } });
  const count = (keepClear) => {
    const poses = randomPoses(scene, 300, { keepClear });
    const isNear = (pose) =>
      scene.sprites.some(({ x, y, width }) => Math.hypot(x - pose.x, y - pose.y) < width / 2 + 0.3);
    const isBlank = (pose) => renderDepth(scene, { pose }).data.every((depth) => depth < 1);
    return [poses.filter(isBlank).length, poses.filter(isNear).length];
  };
  expect(Math.min(...count(false))).toBeGreaterThan(15);
  expect(count(true)).toEqual([0, 0]);
});

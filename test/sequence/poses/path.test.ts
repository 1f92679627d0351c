import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScene } from '../../../src/loading/load.ts';
import { pathStateAt } from '../../../src/scene/view/path-tracks.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { followPath } from '../../../src/sequence/poses/path.ts';
import { pathFaults } from '../../../src/sequence/poses/path-check.ts';
import { isAfterCut, refuseBadPoses, stateAt } from '../../../src/sequence/poses/source.ts';
import { expectFaults, expectRefusal, fault, thrownBy, worded } from '../../faults.ts';
import { expectSceneFaults } from '../../scene/helpers.ts';
import { sweep } from '../../sweep.ts';
import { indicesOf, posesOf, sharpestTurn, turnBetween, viewsOf } from './helpers.ts';

const HALL = {
  map: ['#######', '#.....#', '#..#..#', '#....s#', '#######'],
  tiles: { s: { wall: 'red', height: 0.25 } },
  player: { x: 1.5, y: 1.5, angle: 10 },
};
const SQUARE = [{ time: 0 }, { time: 2, x: 4.5 }, { time: 4, y: 3.5 }, { time: 6, x: 1.5 }];

async function follow(path, pace = {}) {
  const scene = await createScene({ ...HALL, path });
  const source = followPath(scene, resolveState(scene), { fps: 10, ...pace });
  return {
    ...source,
    faults: () => pathFaults(scene, source).map(({ cause }) => cause),
    check: (indices = indicesOf(source)) => refuseBadPoses(scene, source, indices),
  };
}

test('what a key leaves out stays as it was, and the eye keeps to the ground until it has a height', async () => {
  const path = await follow({
    keys: [
      { time: 1 },
      { time: 2, x: 5.5, fov: 80 },
      { time: 3, y: 3.5 },
      { time: 4, z: 0.9 },
      { time: 5, y: 1.5 },
    ],
  });
  expect(stateAt(path, 5)).toMatchObject({
    pose: { x: 3.5, y: 1.5, z: 0.5, angle: 10 },
    camera: { fov: 70 },
    time: 1.5,
  });
  expect(stateAt(path, 20)).toMatchObject({ pose: { x: 5.5, y: 3.5, z: 0.75 }, camera: { fov: 80 } });
  expect(stateAt(path, 40).pose.z).toBe(0.9);
  expect(pathStateAt(path, 0.25).pose.x).toBe(2.5);
});

test.each([
  [2, {}, 21],
  [0.1 + 0.2, {}, 4],
  [0.25, {}, 4],
  [2, { fps: 0.001 }, 2],
  [2, { frames: 7 }, 7],
])('a path of %d seconds at %j has %d frames, and ends on its last key', async (time, pace, count) => {
  const poses = posesOf(await follow({ keys: [{ time: 0 }, { time, x: 2.5 }] }, pace));
  expect([poses.length, poses[0].x, poses.at(-1).x]).toEqual([count, 1.5, 2.5]);
});

test('one frame is the first key, and too many are refused', async () => {
  expect(posesOf(await follow({ keys: SQUARE }, { frames: 1 }))).toMatchObject([{ x: 1.5, y: 1.5 }]);
  await expectRefusal(follow({ keys: [{ time: 0 }, { time: 1e12 }] }), worded('over-limit', 1e9, 'frames'));
});

test('a loop has no doubled frame, whether or not its closing key is written', async () => {
  const implied = posesOf(await follow({ keys: SQUARE, loop: true }));
  expect(implied).toHaveLength(80);
  expect(implied.at(-1).y).toBeCloseTo(1.6);
  expect(posesOf(await follow({ keys: [...SQUARE, { time: 8, y: 1.5 }], loop: true }))).toEqual(implied);
});

test.each([
  [{ angle: 350 }, -10],
  [{ angle: 190 }, 190],
  [{ angle: -170 }, -170],
  [{ angle: 350, turn: 'left' }, 350],
  [{ angle: 20, turn: 'right' }, -340],
  [{ turn: 'left' }, 370],
  [{ angle: 730, turn: 'literal' }, 730],
])('from 10°, %j turns to %d', async (key, end) => {
  const path = await follow({ keys: [{ time: 0 }, { time: 1, ...key }, { time: 2 }] });
  expect([5, 10, 20].map((index) => stateAt(path, index).pose.angle)).toEqual([(10 + end) / 2, end, end]);
});

test.each([false, true])('looking ahead follows the way, and round a loop (smooth: %s)', async (smooth) => {
  const poses = posesOf(await follow({ keys: SQUARE, look: 'ahead', loop: true, smooth }, { fps: 30 }));
  for (const [side, angle] of [0, -90, 180, 90].entries()) {
    expect(turnBetween(poses[30 + 60 * side].angle, angle)).toBeLessThan(1);
  }
  expect(sharpestTurn([...poses, poses[0]])).toBeLessThan(6);
});

test('any smooth path meets its keys, is finite, and never overshoots in pitch, fov or height', async () => {
  const within = (min, max) => fc.double({ min, max, noNaN: true });
  const key = fc.record(
    {
      x: within(-1e6, 1e6),
      y: within(0, 5),
      z: within(0, 1),
      pitch: within(-89.999, 89.999),
      fov: within(0.01, 179.999),
    },
    { requiredKeys: [] },
  );
  const steps = fc.array(fc.tuple(fc.constantFrom(0.001, 0.5, 1000), key), { minLength: 2, maxLength: 6 });
  const property = fc.asyncProperty(
    steps,
    fc.boolean(),
    fc.constantFrom('keys', 'ahead'),
    async (list, loop, look) => {
      let time = 0;
      const keys = list.map(([gap, values]) => {
        time += gap;
        return { time, ...values };
      });
      const path = await follow({ keys, smooth: true, loop, look }, { frames: 40 });
      for (const { pose, camera } of viewsOf(path)) {
        expect(Object.values(pose).every(Number.isFinite)).toBe(true);
        expect(
          Math.abs(pose.pitch) < 90 && camera.fov >= 0.01 && camera.fov < 180 && pose.z >= 0 && pose.z <= 1,
        ).toBe(true);
      }
      for (const { time, fov: _fov, ...values } of keys) {
        expect(pathStateAt(path, time - keys[0].time).pose).toMatchObject(values);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a frame in a wall is named with its keys, and only if it is to be rendered', async () => {
  const through = await follow({
    keys: [
      { time: 0, y: 2.5 },
      { time: 4, x: 5.5 },
    ],
  });
  expectFaults(
    thrownBy(() => through.check()),
    fault('in-wall', 'frame 15', 'path.keys[0]', 'path.keys[1]', '(3, 2)'),
  );
  expect(() => through.check([0, 14, 40])).not.toThrow();
  const into = await follow({ keys: [{ time: 0 }, { time: 1, x: 3.5, y: 2.5 }, { time: 2, x: 50 }] });
  expectFaults(
    thrownBy(() => into.check([10])),
    fault('in-wall', 'frame 10', 'at path.keys[1]'),
  );
  expectFaults(
    thrownBy(() => into.check([20])),
    fault('off-map', '7×5'),
  );
});

test('keys that contradict each other or the lens are faults of the scene', async () => {
  await expectSceneFaults(
    createScene({
      ...HALL,
      path: {
        look: 'ahead',
        keys: [
          { time: 1, angle: 5 },
          { time: 1, fov: 200 },
        ],
      },
    }),
    fault('bad-path-key', 'keys[0].angle'),
    fault('bad-path-key', 'keys[1].time', 1),
    fault('bad-value', 'keys[1].fov', 200),
  );
});

test.each([
  [
    'clips a corner',
    {
      keys: [
        { time: 0, x: 2.5, y: 2.500001 },
        { time: 1, x: 3.5, y: 1.500001 },
      ],
    },
    /wall.*\(3, 2\)/,
  ],
  [
    'drops through a step',
    {
      keys: [
        { time: 0, x: 5.5, y: 3.5, z: 9 },
        { time: 1, z: -3 },
      ],
    },
    /wall.*\(5, 3\)/,
  ],
  [
    'swings wide',
    {
      smooth: true,
      keys: [
        { time: 0, y: 1.1 },
        { time: 1, x: 5.5 },
        { time: 2, y: 2.9 },
      ],
    },
    /wall/,
  ],
  [
    'loops back',
    { loop: true, keys: [{ time: 0 }, { time: 1, x: 5.5 }, { time: 2, y: 3.5 }] },
    /wall.*\(3, 2\)/,
  ],
])('a path that %s is found out, though its keys are good', async (_, path, obstacle) => {
  const faults = (await follow(path)).faults();
  expect(faults[0]).toMatch(/^between path.keys/);
  expect(faults[0]).toMatch(obstacle);
});

test('a path has faults just where many frames of it have', async () => {
  const within = (min, max) =>
    fc.integer({ min: min * 97, max: max * 97 }).map((value) => (value + 0.3) / 97);
  const key = fc.record({ x: within(1, 5), y: within(1, 3), z: within(0, 2) }, { requiredKeys: ['x', 'y'] });
  const verdicts = [];
  const property = fc.asyncProperty(
    fc.array(key, { minLength: 2, maxLength: 4 }),
    fc.boolean(),
    fc.boolean(),
    async (list, smooth, loop) => {
      const path = await follow(
        { keys: list.map((values, time) => ({ time, ...values })), smooth, loop },
        { fps: 2000 },
      );
      const isGood = path.faults().length === 0;
      verdicts.push(isGood);
      if (isGood) path.check();
      else expect(['in-wall', 'off-map']).toContain(thrownBy(() => path.check()).code);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: sweep(40, 150) });
  expect(new Set(verdicts).size).toBe(2);
});

const TAKES = [
  [{ time: 0.1 }, { time: 0.2, x: 2.5, y: 2.5, angle: 40 }, { time: 0.4, y: 1.5 }],
  [
    { time: 0.4, x: 4.5, y: 3.5, angle: 300, fov: 90, cut: true },
    { time: 1.4, y: 1.5 },
  ],
];

test.each([
  [false, 'keys'],
  [true, 'keys'],
  [true, 'ahead'],
])('each take is as it would be alone (smooth: %s, look: %s)', async (smooth, look) => {
  const takes = TAKES.map((keys) =>
    keys.map((key) => (look === 'ahead' ? { ...key, angle: undefined } : key)),
  );
  const [whole, first, second] = await Promise.all(
    [takes.flat(), ...takes].map((keys) => follow({ keys, smooth, look }, { fps: 30 })),
  );
  const numbers = (path) => viewsOf(path).flatMap(({ pose, camera }) => [...Object.values(pose), camera.fov]);
  const alone = [...numbers(first).slice(0, -6), ...numbers(second)];
  expect(numbers(whole)).toEqual(alone.map((value) => expect.closeTo(value, 9)));
  expect([...indicesOf(whole)].filter((index) => isAfterCut(whole, index))).toEqual([9]);
  expect(whole.faults()).toEqual([]);
});

test('the camera waits for a later cut, and a loop with cuts goes back by one', async () => {
  const keys = [{ time: 0, y: 2.5 }, { time: 0.2, x: 4.5, cut: true }, { time: 0.4 }];
  const path = await follow({ keys, loop: true });
  expect(posesOf(path).map(({ x }) => x)).toEqual([1.5, 1.5, 4.5, 4.5]);
  expect(path.faults()).toEqual([]);
});

test('the keys and legs on both sides of a cut are checked', async () => {
  const keys = [
    { time: 0, y: 2.5 },
    { time: 1, x: 3.5 },
    { time: 1, x: 1.5, cut: true },
    { time: 2, x: 5.5 },
  ];
  expect((await follow({ keys })).faults()).toEqual([
    expect.stringMatching(/^at path.keys\[1\]/),
    expect.stringMatching(/^between path.keys\[2\] and path.keys\[3\]/),
  ]);
});

test('a cut cannot go back in time, or turn', async () => {
  const keys = [{ time: 1 }, { time: 0.5, cut: true }, { time: 2, cut: true, turn: 'left' }];
  await expectSceneFaults(
    createScene({ ...HALL, path: { keys } }),
    fault('bad-path-key', 'keys[1].time', 0.5),
    fault('bad-path-key', 'keys[2].turn', 'cut'),
  );
});

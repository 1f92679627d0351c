import { expect, test } from 'vitest';
import { randomStream } from '../../../src/base/math/random.ts';
import { createScene } from '../../../src/loading/load.ts';
import { eyeProblem } from '../../../src/scene/view/eye.ts';
import { refuseBadPoses } from '../../../src/sequence/poses/source.ts';
import { poseSourceOf } from '../../../src/sequence/poses.ts';
import { inspect } from '../../../src/tools/inspect/follow-ray.ts';
import { expectFailure, sandbox } from '../../cli/sandbox.ts';
import { expectFaults, fault, worded } from '../../faults.ts';
import { sweep } from '../../sweep.ts';
import { indicesOf, level, TILES } from './helpers.ts';

/** The error for a stereo pair, if any. */
function refusal(scene, poses, baseline) {
  const source = poseSourceOf(scene, poses, 30);
  try {
    refuseBadPoses(scene, source, indicesOf(source), baseline);
    return undefined;
  } catch (error) {
    return error.message;
  }
}

const one = (pose) => ({ kind: 'list', list: [pose] });

/** Looking north from just west of the panel of cell (2, 1). */
const BESIDE = { x: 2.4, y: 1.5, angle: 90 };

test.each([
  ['a shut door', '.D.', BESIDE, 0.25, ['panel', '(2, 1)', '"D"']],
  ['a shut door, from the other side', '.D.', { ...BESIDE, x: 2.6, angle: 270 }, 0.25, ['panel', '(2, 1)']],
  ['a door in a cell that neither eye is in', '.D.', { ...BESIDE, x: 1.5 }, 2, ['panel', '(2, 1)']],
  ['a door that is not open far enough', '.D.', { ...BESIDE, doors: { '2,1': 0.4 } }, 0.25, ['panel']],
  ['a panel on a grid line', '.E.', { ...BESIDE, x: 2.9, z: 0.2, y: 1.06 }, 0.25, ['"E"']],
  ['the side of an archway', '.A.', { ...BESIDE, y: 1.03 }, 0.25, ['"A"']],
  ['a whole wall', '.#.', { ...BESIDE, x: 1.9 }, 1.2, ['wall', '(2, 1)']],
  ['a step above the eyes', '.b.', { ...BESIDE, x: 1.9 }, 1.2, ['wall', '(2, 1)']],
  ['a lowered ceiling', '.L.', { ...BESIDE, x: 1.9, z: 0.7 }, 1.2, ['ceiling', '(2, 1)']],
  ["a wall's corner", '.#. ...', { x: 1.95, y: 1.9, angle: 45 }, 0.25, ['wall', '(2, 1)']],
  ['walls that share only a corner', '.#. #..', { x: 1.9, y: 1.9, angle: 45 }, 0.25, ['wall']],
])('%s between the eyes is an error', async (_, rows, pose, baseline, solid) => {
  const message = refusal(await level(rows.split(' ')), one(pose), baseline);
  expectFaults(message, fault('eyes-apart', 'frame 0', ...solid));
});

test.each([
  ['a door that the right eye does not reach', '.D.', BESIDE, 0.05],
  ['an open door', '.D.', { ...BESIDE, doors: { '2,1': 0.6 } }, 0.25],
  ['an archway', '.A.', BESIDE, 0.25],
  ['a step below the eyes', '.a.', { ...BESIDE, x: 1.9 }, 1.2],
  ['a sprite', '.I.', BESIDE, 0.25],
  ['the whole map, from above', '.#D', { ...BESIDE, x: -500, z: 3 }, 1000],
])('%s is no obstacle', async (_, rows, pose, baseline) => {
  expect(refusal(await level([rows]), one(pose), baseline)).toBeUndefined();
});

test("a pair is refused just when the renderer's ray from the left eye stops short of the right", async () => {
  const keys = [0, 1].map((time) => ({ time, open: time }));
  const scene = await createScene({
    map: ['########', '#.D.#.b#', '#F..A.T#', '#.G#.L.#', '#aW..EP#', '########'],
    tiles: {
      ...TILES,
      D: { panel: { texture: 'door', open: keys } },
      T: { height: 0.3, panel: { texture: { texture: 'arch', fit: true }, along: 'y', offset: 0.2 } },
      P: {
        panel: { texture: { frames: ['window', 'fence'], rate: 3, size: [0.7, 0.4], offset: [0.1, 0.2] } },
      },
    },
    floor: 'gray',
    ceiling: 'gray',
    wallHeight: 2,
    player: { x: 1.5, y: 1.5 },
  });
  const camera = { width: 1, height: 1, fov: 1, lens: 'flat' };
  const random = randomStream(1, 0);
  const counts = { refused: 0, allowed: 0 };
  while (counts.refused + counts.allowed < sweep(600, 3000)) {
    const pose = {
      x: 1 + 6 * random(),
      y: 1 + 4 * random(),
      z: 2 * random(),
      angle: 360 * random(),
      pitch: 0,
    };
    const [time, baseline] = [random(), 1.5 * random()];
    if (eyeProblem(scene, pose)) continue;
    const { hit } = inspect(scene, { camera, pose: { ...pose, angle: pose.angle - 90 }, time }, 0, 0);
    const isRefused = refusal(scene, one({ ...pose, time }), baseline) !== undefined;
    expect(isRefused, JSON.stringify({ pose, time, baseline })).toBe(hit.depth < baseline);
    counts[isRefused ? 'refused' : 'allowed']++;
  }
  expect(Math.min(counts.refused, counts.allowed)).toBeGreaterThan(sweep(100, 500));
});

test('random poses and walks through doors take an ordinary baseline', async () => {
  const scene = await level(['..#..#...', '..D.aA.F.', '..#..#R..', '#d#..#.E.', '...I.P...']);
  expect(refusal(scene, { kind: 'random', frames: sweep(4000, 20_000) }, 0.2)).toBeUndefined();
  const to = [
    { x: 9.5, y: 5.5 },
    { x: 1.5, y: 5.5 },
    { x: 1.5, y: 1.5 },
  ];
  expect(refusal(scene, { kind: 'walk', to }, 0.2)).toBeUndefined();
  expectFaults(refusal(scene, { kind: 'random', frames: 2000 }, 0.3), worded('in-wall', 'stereo', 0.2));
});

test('render refuses a shut door between the eyes, and takes it once --door has opened it', () => {
  const scene = {
    map: ['#####', '#.D.#', '#####'],
    tiles: { D: { panel: { texture: 'door' } } },
    player: { x: 2.3, y: 1.5, angle: 90 },
  };
  const box = sandbox({ 'door.json': scene });
  expectFailure(
    box.run('render door.json --stereo 0.25'),
    worded('eyes-apart', 'door.json', 'panel', '(2, 1)', '--stereo'),
  );
  expect(box.list()).toEqual(['door.json']);
  expect(box.run('render door.json --stereo 0.25 --door 2,1,1').status).toBe(0);
});

import { expect, test } from 'vitest';
import { loadScene } from '../../src/loading/load.ts';
import { eyeProblem } from '../../src/scene/view/eye.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { expectFaults, fault, thrownBy, worded } from '../faults.ts';
import { expectSceneFaults, room, write } from './helpers.ts';

const terrain = () =>
  room({
    map: ['######', '#..sl#', '#.. p#', '######'],
    tiles: { s: { height: 0.25 }, l: { ceilingHeight: 0.4 }, p: { height: -1 } },
    floor: 'gray',
    ceiling: 'white',
  });

test.each([
  [2, 2, undefined],
  [3, 1.5, undefined],
  [3.5, 2.5, 0.5],
  [-3, 9, 0.5],
  [0.5, 0.5, 1.01],
  [1.5, 1.5, -1.01],
  [4.5, 2.5, -0.99],
])('the eye may be at %d, %d, %s', async (x, y, z) => {
  expect(eyeProblem(await terrain(), { x, y, z })).toBeUndefined();
});

test.each([
  [0.5, 0.5, undefined, /inside.*wall.*\(0, 0\)/],
  [1, 1.5, undefined, /surface.*wall.*\(0, 1\)/],
  [1.5, 1, undefined, /surface.*wall.*\(1, 0\)/],
  [6, 4, 0.5, /surface.*wall.*\(5, 3\)/],
  [0.5, 0.5, 1, /wall/],
  [1.5, 1.5, 0, /ground/],
  [1.5, 1.5, -1, /ground/],
  [1.5, 1.5, 1, /ceiling/],
  [4, 2, 0.25, /ground.*\(3, 1\)/],
  [4.5, 1.5, undefined, /ceiling.*under 0.4/],
  [3.5, 2.5, undefined, /void/],
  [-1, 1.5, undefined, /off the 6×4 map/],
  [160, 96, undefined, /Divided by 64, x 2.5, y 1.5/],
  [2.5, 4.5, undefined, /swapped/],
])('the eye may not be at %d, %d, %s', async (x, y, z, pattern) => {
  const { cause, remedy } = eyeProblem(await terrain(), { x, y, z });
  expect(`${cause} ${remedy}`).toMatch(pattern);
});

test('overrides replace values one by one, and z follows the ground', async () => {
  const view = resolveState(await terrain(), {
    pose: { x: 3.5, y: undefined },
    camera: { lens: 'panorama', fov: 360 },
  });
  expect(view).toEqual({
    pose: { x: 3.5, y: 1.5, z: 0.75, angle: 0, pitch: 0 },
    camera: { width: 320, height: 200, fov: 360, lens: 'panorama' },
  });
});

test.each([
  [{ camera: { fov: 180 } }, fault('bad-value', 'flat lens')],
  [{ camera: { fov: 0.001 } }, fault('bad-value', 0.01)],
  [{ camera: { width: 16_385 } }, fault('bad-value', 16384)],
  [{ camera: { height: 1.5 } }, fault('bad-value', 'whole number')],
  [{ camera: { verticalFov: 180 } }, worded('bad-value', 'under 180')],
  [{ pose: { pitch: -90 } }, worded('bad-value', 'above -90')],
  [{ pose: { angle: Number.NaN } }, fault('bad-value', 'finite')],
  [{ pose: { x: 2e6, z: 1 } }, fault('bad-value', 1000000)],
  [{ pose: { x: 0.5 } }, fault('in-wall', 'wall')],
])('the overrides %j are refused', async (overrides, expected) => {
  const scene = await terrain();
  expectFaults(
    thrownBy(() => resolveState(scene, overrides)),
    expected,
  );
});

test("overrides stand in for the file's own pose, and are not blamed on its lines", async () => {
  const file = write({
    'scene.yaml': 'map: ["#."]\nplayer: { x: 96, y: 32, angle: 9 }\ncamera: { fov: 70 }',
  });
  const scene = await loadScene(file, { pose: { x: 1.5, y: 0.5 } });
  expect(scene.player).toEqual({ x: 1.5, y: 0.5, angle: 9, pitch: 0 });
  await expectSceneFaults(
    loadScene(file, { pose: { x: 0.5, y: 0.5 }, camera: { fov: 200 } }),
    fault('in-wall', 'scene.yaml: the camera'),
    fault('bad-value', 'scene.yaml: camera.fov'),
  );
});

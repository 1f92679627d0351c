import { expect, test } from 'vitest';
import { createScene } from '../../src/loading/load.ts';
import { pathStateAt } from '../../src/scene/view/path-tracks.ts';
import { resolveState } from '../../src/scene/view/view.ts';
import { followPath } from '../../src/sequence/poses/path.ts';
import { expectFaults, expectRefusal, fault, thrownBy, worded } from '../faults.ts';

const withShots = (shots, keys = {}) =>
  createScene({
    map: ['####', '#..#', '####'],
    player: { x: 1.5, y: 1.5, angle: 10 },
    camera: { fov: 70 },
    shots,
    ...keys,
  });

test('a shot replaces values one by one, and overrides replace those', async () => {
  const scene = await withShots({ door: { player: { x: 2.5 }, camera: { width: 64, height: 48 } } });
  expect(resolveState(scene, { shot: 'door', camera: { height: 8 } })).toEqual({
    pose: { x: 2.5, y: 1.5, z: 0.5, angle: 10, pitch: 0 },
    camera: { width: 64, height: 8, fov: 70, lens: 'flat' },
  });
  expectFaults(
    thrownBy(() => resolveState(scene, { shot: 'dor' })),
    worded('unknown-shot', '"door"'),
  );
});

test.each(['../x', '', 'CON', 'a:b', 'end.', 'a\nb', 'é'.repeat(101)])(
  'the name %j is refused, with its reason',
  (name) => expectRefusal(withShots({ [name]: {} }), worded('bad-file-name')),
);

test.each(['a\\b', '..', 'nul.x'])('the name %j is refused', (name) =>
  expectRefusal(withShots({ [name]: {} }), fault('bad-file-name')),
);

test('names that differ by case are refused', () =>
  expectRefusal(withShots({ door: {}, Door: {} }), worded('bad-file-name', '"door"')));

test('a shot is held to the rules of the scene', async () => {
  await expectRefusal(withShots({ a: { player: { x: 0.5 } } }), fault('in-wall', 'shots.a.player'));
  await expectRefusal(withShots({ a: { camera: { fov: 200 } } }), fault('bad-value', 'shots.a.camera', 200));
  await expectRefusal(
    withShots({ a: { player: { x: 'a' } } }),
    fault('bad-value', 'shots.a.player.x', 'number'),
  );
});

const path = { smooth: true, keys: [{ time: 1 }, { time: 3, x: 2.5, z: 0.7, angle: 90, fov: 50 }] };

test('a shot on the path is the frame at that time, and its own values come first', async () => {
  const own = { path: 3, player: { angle: 5 }, camera: { width: 8 }, time: 9 };
  const scene = await withShots({ early: { path: 1.5 }, own }, { path });
  const frames = followPath(scene, resolveState(scene), { fps: 2 });
  expect(resolveState(scene, { shot: 'early' })).toEqual(pathStateAt(frames, 0.5));
  expect(resolveState(scene, { shot: 'own' })).toMatchObject({
    pose: { x: 2.5, z: 0.7, angle: 5 },
    camera: { width: 8, fov: 50 },
    time: 9,
  });
});

test.each([
  [{ path: 2 }, {}, worded('no-path')],
  [{ path: 0.5 }, { path }, worded('out-of-range', 'shots.a.path', 0.5, '1 to 3')],
  [{ path: 3.1 }, { path }, fault('out-of-range', '1 to 3')],
  [{ path: 1 }, { path: { keys: [{ time: 0 }, { time: 1, x: 3.5 }] } }, fault('in-wall')],
  [{ path: 2, camera: { fov: 200 } }, { path }, fault('bad-value', 200)],
])('the shot %j is refused with %j', async (a, keys, expected) => {
  await expectRefusal(withShots({ a }, keys), expected);
});

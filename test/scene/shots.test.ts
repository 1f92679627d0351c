import { expect, test } from 'vitest';
import { resolveState } from '../../src/core/scene/view/view.ts';
import { createScene } from '../../src/node/scene-files/load.ts';

const withShots = (shots) =>
  createScene({
    map: ['####', '#..#', '####'],
    player: { x: 1.5, y: 1.5, angle: 10 },
    camera: { fov: 70 },
    shots,
  });

test('a shot replaces values one by one, and overrides replace those', async () => {
  const scene = await withShots({ door: { player: { x: 2.5 }, camera: { width: 64, height: 48 } } });
  expect(resolveState(scene, { shot: 'door', camera: { height: 8 } })).toEqual({
    pose: { x: 2.5, y: 1.5, z: 0.5, angle: 10, pitch: 0 },
    camera: { width: 64, height: 8, fov: 70, lens: 'flat' },
  });
  expect(() => resolveState(scene, { shot: 'dor' })).toThrow('Did you mean "door"?');
});

test.each(['../x', 'a\\b', '..', '', 'CON', 'nul.x', 'a:b', 'end.', 'a\nb', 'é'.repeat(101)])(
  'the name %j is refused',
  (name) => expect(withShots({ [name]: {} })).rejects.toThrow('cannot name a file'),
);

test('names that differ by case are refused', () =>
  expect(withShots({ door: {}, Door: {} })).rejects.toThrow('cannot tell it from the shot "door"'));

test('a shot is held to the rules of the scene', async () => {
  await expect(withShots({ a: { player: { x: 0.5 } } })).rejects.toThrow(/shots.a.player: .*inside the wall/);
  await expect(withShots({ a: { camera: { fov: 200 } } })).rejects.toThrow(/shots.a.camera: .*cannot be 200/);
  await expect(withShots({ a: { player: { x: 'a' } } })).rejects.toThrow('must be a number from');
});

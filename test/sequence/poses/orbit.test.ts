import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScene } from '../../../src/loading/load.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { orbit } from '../../../src/sequence/poses/orbit.ts';
import { stateAt } from '../../../src/sequence/poses/source.ts';
import { expectRefusal, worded } from '../../faults.ts';
import { sweep } from '../../sweep.ts';

/** An open 12 by 12 floor with one wall, at (8, 3). */
const map = Array.from({ length: 12 }, (_, y) => (y === 3 ? '........#...' : '............'));

async function orbitFrom(player, centre, count = 1) {
  const scene = await createScene({ map, player });
  return orbit(scene, resolveState(scene), centre, count);
}

test('it starts exactly at the player, keeps its distance and faces the centre', async () => {
  const centre = { x: 4.1, y: 7.3 };
  const poses = await orbitFrom({ x: 2.7, y: 6.1, pitch: 5 }, centre, 7);
  expect(stateAt(poses, 0).pose).toMatchObject({ x: 2.7, y: 6.1, z: 0.5, pitch: 5 });
  const radius = Math.hypot(1.4, 1.2);
  for (let index = 0; index < 7; index++) {
    const { x, y, angle } = stateAt(poses, index).pose;
    expect(x + radius * Math.cos((angle * Math.PI) / 180)).toBeCloseTo(centre.x, 10);
    expect(y - radius * Math.sin((angle * Math.PI) / 180)).toBeCloseTo(centre.y, 10);
  }
});

test('it is refused exactly when its circle meets the wall, though its one frame is clear', async () => {
  const between = (low, high) => fc.integer({ min: low * 997, max: high * 997 }).map((n) => n / 997 + 1e-5);
  const property = fc.asyncProperty(between(5, 7), between(5, 7), between(1, 4), async (x, y, radius) => {
    const nearest = Math.hypot(8 - x, y - 4);
    const farthest = Math.hypot(9 - x, y - 3);
    const result = await orbitFrom({ x: x - radius, y }, { x, y }).then(
      () => 'clear',
      (error) => error.code,
    );
    expect(result).toBe(radius >= nearest && radius <= farthest ? 'path-blocked' : 'clear');
  });
  await fc.assert(property, { seed: 1, numRuns: sweep(50, 200) });
});

test('touching a face is refused, and passing over the wall is not', async () => {
  await expectRefusal(orbitFrom({ x: 5, y: 3.5 }, { x: 6.5, y: 3.5 }), worded('path-blocked', '8,3.5'));
  await expect(orbitFrom({ x: 5, y: 3.5, z: 2 }, { x: 6.8, y: 3.5 })).resolves.toHaveProperty('centre');
});

test('it leaves the map only when the eye height is given', async () => {
  await expectRefusal(orbitFrom({ x: 3, y: 9 }, { x: 1, y: 9 }), worded('off-map'));
  await expect(orbitFrom({ x: 3, y: 9, z: 0.5 }, { x: 1, y: 9 })).resolves.toHaveProperty('centre');
});

test('it needs a radius, and one within reason', async () => {
  await expectRefusal(orbitFrom({ x: 3, y: 9 }, { x: 3, y: 9 }), worded('bad-value', 'centre'));
  await expectRefusal(orbitFrom({ x: 3, y: 9 }, { x: 1e300, y: 1e300 }), worded('over-limit', 'radius'));
});

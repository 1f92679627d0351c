// Seeded scenes and views, every pixel judged. GRIDCAST_SEED_FACTOR=50 tries fifty times as many.

import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/limits.ts';
import { Dice, seeds } from '../reference/dice.ts';
import { faultsIn } from '../reference/judge.ts';
import { randomScene } from '../reference/random-scene.ts';
import { randomView, VIEWS } from '../reference/random-view.ts';
import { inFarCorner } from '../reference/sketch.ts';
import { Tracer } from '../reference/tracer.ts';
import { rendererOf } from './painters.ts';

const NO_TIMEOUT = 0;

function expectRight(scene, views, seed) {
  const renderer = rendererOf(scene);
  const tracer = new Tracer(scene);
  for (const view of views) {
    expect(faultsIn(renderer.render(view), tracer, view), `seed ${seed}, ${JSON.stringify(view)}`).toEqual(
      [],
    );
  }
}

describe.each([
  ['level maps', false],
  ['maps with heights', true],
])('%s', { timeout: NO_TIMEOUT }, (_, heights) => {
  test.each(Object.keys(VIEWS).map((name, kind) => [name, kind]))('%s', (name, kind) => {
    for (const seed of seeds(12)) {
      const dice = new Dice(kind, seed);
      const scene = randomScene(dice, { heights });
      const views = [1, 2, 3].map(() => randomView(dice, scene, VIEWS[name]));
      expectRight(scene, views, seed);
    }
  });

  test('the far corner of the largest map', () => {
    for (const seed of seeds(1)) {
      const dice = new Dice(LIMITS.mapSide, seed);
      const corner = randomScene(dice, { heights });
      const views = Object.values(VIEWS).map((propose) => randomView(dice, corner, propose));
      const [east, south] = [LIMITS.mapSide - corner.grid.width, LIMITS.mapSide - corner.grid.height];
      const moved = views.map(({ camera, pose }) => ({
        camera: { ...camera, width: Math.min(camera.width, 32), height: Math.min(camera.height, 24) },
        pose: { ...pose, x: pose.x + east, y: pose.y + south },
      }));
      expectRight(inFarCorner(corner, LIMITS.mapSide, ' '), moved, seed);
    }
  });
});

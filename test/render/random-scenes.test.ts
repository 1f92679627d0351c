// Seeded scenes and views, every pixel judged. The quick form has fewer of both.
// GRIDCAST_SEED_FACTOR=50 tries fifty times as many.

import { describe, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.ts';
import { Dice, seeds } from '../reference/dice.ts';
import {
  added,
  ambient,
  animation,
  EVERYTHING,
  exposure,
  FINISHES,
  flicker,
  lights,
  mirrors,
  occlusion,
  panels,
  placing,
  sky,
  slides,
  smooth,
  sprites,
  sun,
  turnedSky,
} from '../reference/random-features.ts';
import { randomScene } from '../reference/random-scene.ts';
import { nextState, randomState, VIEWS } from '../reference/random-view.ts';
import { inFarCorner } from '../reference/sketch.ts';
import { sweep } from '../sweep.ts';
import { expectRight } from './painters.ts';

const NO_TIMEOUT = 0;

describe.each(
  [
    ['level maps', 12, false, []],
    ['maps with heights', 12, true, []],
    ['panels', 3, true, [panels]],
    ['sprites under a sky', 3, true, [sprites, sky]],
    ['lights', 2, true, [ambient, lights]],
    ['lights behind panels', 1, true, [panels, animation, ambient, lights]],
    ['placed textures', 1, true, [panels, placing]],
    ['the smooth filter', 1, true, [panels, sprites, sky, smooth]],
    ['the sun', 1, true, [panels, sprites, ambient, sun]],
    ['lit fittings, on level maps', 2, false, [panels, sprites, sky, animation, ambient, lights]],
    ['lit fittings, with heights', 2, true, [panels, sprites, sky, animation, ambient, lights]],
    ['everything', 1, true, EVERYTHING],
    ['everything, smooth', 1, true, [...EVERYTHING, smooth]],
    ['doors that slide', 3, true, [panels, slides]],
    ['doors that slide, placed and lit', 1, true, [panels, slides, placing, ambient, lights, sun]],
    ['a turned sky, and smooth doors', 1, true, [panels, slides, sky, turnedSky, sun, smooth]],
    ['occlusion', 2, true, [panels, sprites, ambient, occlusion]],
    ['occlusion, under lights that flicker', 2, true, [panels, sprites, ambient, lights, flicker, occlusion]],
    ['an exposure', 2, true, [panels, sprites, added, ambient, lights, exposure]],
    ['mirrors', 4, true, [panels, sprites, added, sky, mirrors]],
    ['mirrors, on level maps', 2, false, [sprites, sky, mirrors]],
    ['everything, finished', 1, true, [...EVERYTHING, ...FINISHES]],
    ['everything, finished and exposed', 1, true, [...EVERYTHING, ...FINISHES, exposure]],
    ['everything, finished, exposed and smooth', 1, true, [...EVERYTHING, ...FINISHES, exposure, smooth]],
  ].map((row, group) => [...row, group]),
)('%s', { timeout: NO_TIMEOUT }, (_, fullSeeds, heights, features, group) => {
  const sceneFrom = (dice) =>
    features.reduce((scene, add) => add(dice, scene), randomScene(dice, { heights }));

  const kinds = Object.keys(VIEWS).map((name, kind) => [name, kind]);
  // In the quick form, each kind of scene gets every other kind of view.
  test.each(kinds.filter(([, kind]) => (kind + group) % sweep(2, 1) === 0))('%s', (name, kind) => {
    for (const seed of seeds(sweep(Math.ceil(fullSeeds / 4), fullSeeds))) {
      const dice = new Dice(kind, seed);
      const scene = sceneFrom(dice);
      const views = [1, 2, 3].map(() => randomState(dice, scene, VIEWS[name]));
      if (features.includes(panels) || features.includes(occlusion))
        views.push(nextState(dice, scene, views[2]));
      expectRight(scene, views, `seed ${seed}`);
    }
  });

  // Each such map takes half a second to build, so the quick form has one for the most furnished scenes only.
  test.runIf(sweep(features.includes(sun) && features.includes(smooth), true))(
    'the far corner of the largest map',
    () => {
      for (const seed of seeds(1)) {
        const dice = new Dice(LIMITS.mapSide, seed);
        const corner = sceneFrom(dice);
        const views = Object.values(VIEWS).map((propose) => randomState(dice, corner, propose));
        const [east, south] = [LIMITS.mapSide - corner.grid.width, LIMITS.mapSide - corner.grid.height];
        const shifted = (thing) => thing && { ...thing, x: thing.x + east, y: thing.y + south };
        const { width } = corner.grid;
        const shiftedCell = (cell) =>
          (Math.floor(cell / width) + south) * LIMITS.mapSide + (cell % width) + east;
        const moved = views.map(({ camera, pose, time, doors = [], sprites = [] }) => ({
          time,
          doors: new Map([...doors].map(([cell, open]) => [shiftedCell(cell), open])),
          sprites: new Map([...sprites].map(([index, sprite]) => [index, shifted(sprite)])),
          camera: { ...camera, width: Math.min(camera.width, 32), height: Math.min(camera.height, 24) },
          pose: shifted(pose),
        }));
        expectRight(inFarCorner(corner, LIMITS.mapSide, ' '), moved, `seed ${seed}`);
      }
    },
  );
});

import type { Fault } from '../../base/errors.ts';
import {
  boxProblem,
  groundAt,
  isOnMap,
  type Layout,
  type Obstacle,
  tileAt,
  tileTitle,
} from '../../render/model/layout.ts';
import type { Player } from '../../render/model/scene.ts';

type Eye = Pick<Player, 'x' | 'y' | 'z'>;
export type EyeProblem = Pick<Fault, 'code' | 'cause' | 'remedy'>;

export const EYE_ABOVE_GROUND = 0.5;
const TUTORIAL_UNITS = 64;

/** The height of the eye: as given, or else half a tile above its cell's ground. */
export function eyeHeight(scene: Layout, { x, y, z }: Eye): number {
  return z ?? groundAt(scene, x, y) + EYE_ABOVE_GROUND;
}

/** Why the camera cannot be here, or undefined if it can. Looks at four cells at most. */
export function eyeProblem(scene: Layout, player: Eye): EyeProblem | undefined {
  const problem = obstacle(scene, player);
  if (!problem) return undefined;
  const { x, y, z } = player;
  return {
    code: problem.code,
    cause: `the camera at x ${x}, y ${y}${z === undefined ? '' : `, z ${z}`} is ${problem.cause}`,
    remedy: likelyMistake(scene, player) ?? problem.remedy,
  };
}

function obstacle(scene: Layout, eye: Eye): Obstacle | undefined {
  const unsupported =
    eye.z === undefined ? missingGround(scene, Math.floor(eye.x), Math.floor(eye.y)) : undefined;
  return unsupported ?? boxProblem(scene, eye.x, eye.y, eyeHeight(scene, eye));
}

/** Without `z`, the camera needs a cell to stand in. */
function missingGround(scene: Layout, i: number, j: number): Obstacle | undefined {
  const tile = tileAt(scene, i, j);
  if (tile !== scene.tiles[0] && tile.height < scene.wallHeight) return undefined;
  const { width, height } = scene.grid;
  const move = 'Move it to an open cell (x counts columns and y rows, from 0)';
  if (tile === scene.tiles[0]) {
    const cause = isOnMap(scene, i, j)
      ? `over the void of cell (${i}, ${j})`
      : `off the ${width}×${height} map`;
    return { code: 'off-map', cause, remedy: `${move}, or give z to look from there.` };
  }
  return {
    code: 'in-wall',
    cause: `inside the ${tile.wall ? 'wall' : 'ground'} of cell (${i}, ${j}), ${tileTitle(tile)}`,
    remedy: `${move}, or give a z above ${tile.height} to look down from above it.`,
  };
}

function likelyMistake(scene: Layout, { x, y }: Eye): string | undefined {
  const scaled = { x: x / TUTORIAL_UNITS, y: y / TUTORIAL_UNITS };
  const isFar = !isOnMap(scene, x, y) || Math.max(x, y) >= TUTORIAL_UNITS;
  if (isFar && !obstacle(scene, scaled)) {
    return `Many raycasting tutorials count 64 units per tile, but gridcast counts 1. Divided by 64, x ${scaled.x}, y ${scaled.y} is on an open cell.`;
  }
  if (!isOnMap(scene, x, y) && !obstacle(scene, { x: y, y: x })) {
    return `Are x and y swapped? x counts columns and y rows, and x ${y}, y ${x} is on an open cell.`;
  }
  return undefined;
}

// Camera movement: walking, with the core's collisions and doors, or flying, which only solid cells block.

import { GridcastError } from '../../../base/errors.ts';
import { clamp } from '../../../base/math/clamp.ts';
import { groundAt } from '../../../render/model/layout.ts';
import type { Pose, Scene } from '../../../render/model/scene.ts';
import { EYE_ABOVE_GROUND, eyeHeight, eyeProblem } from '../../../scene/view/eye.ts';
import { footingAt, type Ground, isFencedOff, surveyGround } from '../../../scene/view/ground.ts';
import type { Point } from '../../../sequence/poses/turn.ts';

/** A player with a greater eye height than this is treated as a camera in the air. */
const TALLEST = 1;
/** A flier keeps this far from what is solid. */
const CLEARANCE = 0.06;
/** A camera placed further than this from walking height switches to flying. */
const WALKING_HEIGHT_TOLERANCE = 0.35;

const grounds = new WeakMap<Scene, Ground | undefined>();

/** The map for a walker as tall as the scene's player. A level with nowhere to stand has none. */
export function groundOf(scene: Scene): Ground | undefined {
  if (!grounds.has(scene)) {
    const player = { ...scene.player, z: eyeHeight(scene, scene.player) };
    const own = player.z - groundAt(scene, player.x, player.y) <= TALLEST ? survey(scene, player) : undefined;
    const usual = (at: Point): Ground | undefined =>
      survey(scene, { ...at, z: groundAt(scene, at.x, at.y) + EYE_ABOVE_GROUND });
    const stand = own ? undefined : nearestCell(scene, player, (at) => !eyeProblem(scene, at));
    grounds.set(scene, own ?? (stand && usual(stand)));
  }
  return grounds.get(scene);
}

function survey(scene: Scene, eye: Pick<Pose, 'x' | 'y' | 'z'>): Ground | undefined {
  try {
    return surveyGround(scene, eye);
  } catch (error) {
    if (error instanceof GridcastError) return undefined;
    throw error;
  }
}

/** The pose of a walker who stands there, if one can. */
export function standingAt(scene: Scene, pose: Pose): Pose | undefined {
  const ground = groundOf(scene);
  const footing = ground && footingAt(ground, pose.x, pose.y);
  if (!footing?.isWalkable || !ground) return undefined;
  const standing = { ...pose, z: footing.floor + ground.eye };
  return eyeProblem(scene, standing) ? undefined : standing;
}

/** Whether the camera is where no walker's eye could be. */
export function isAloft(scene: Scene, pose: Pose): boolean {
  const standing = standingAt(scene, pose);
  return !standing || Math.abs(standing.z - pose.z) > WALKING_HEIGHT_TOLERANCE;
}

export function nearestStand(scene: Scene, pose: Pose): Pose | undefined {
  const ground = groundOf(scene);
  if (!ground) return undefined;
  const isFree = (at: Point): boolean =>
    footingAt(ground, at.x, at.y).isWalkable &&
    !isFencedOff(ground, at) &&
    !!standingAt(scene, { ...pose, ...at });
  const place = isFree(pose) ? pose : nearestCell(scene, pose, isFree);
  return place && standingAt(scene, { ...pose, ...place });
}

/** The middle of the nearest cell that suits. */
function nearestCell({ grid }: Scene, from: Point, suits: (middle: Point) => boolean): Point | undefined {
  let [best, least]: [Point | undefined, number] = [undefined, Infinity];
  const within = (value: number, side: number): number => clamp(Math.floor(value), 0, side - 1);
  const [i, j] = [within(from.x, grid.width), within(from.y, grid.height)];
  // In square rings, outwards, until one has such a cell.
  for (let ring = 0; !best && ring < Math.max(grid.width, grid.height); ring++) {
    for (let south = -ring; south <= ring; south++) {
      for (let east = -ring; east <= ring; east += Math.abs(south) === ring ? 1 : 2 * ring) {
        const middle = { x: i + east + 0.5, y: j + south + 0.5 };
        const distance = Math.abs(middle.x - from.x) + Math.abs(middle.y - from.y);
        if (distance < least && suits(middle)) [best, least] = [middle, distance];
      }
    }
  }
  return best;
}

/** Each axis is tried alone, so that the camera slides along what stops it. */
export function fly(scene: Scene, from: Pose, by: Pick<Pose, 'x' | 'y' | 'z'>): Pose {
  let pose = from;
  const parts = Math.ceil(Math.max(Math.abs(by.x), Math.abs(by.y), Math.abs(by.z)) / CLEARANCE);
  for (let part = 0; part < parts; part++) {
    for (const axis of ['x', 'y', 'z'] as const) {
      const to = { ...pose, [axis]: pose[axis] + by[axis] / parts };
      const ahead = { ...to, [axis]: to[axis] + Math.sign(by[axis]) * CLEARANCE };
      // A floor has no thickness, so it is not enough to look at both ends of a step.
      const floor = groundAt(scene, to.x, to.y);
      const sinks = axis === 'z' && pose.z > floor && ahead.z <= floor;
      if (!sinks && !eyeProblem(scene, to) && !eyeProblem(scene, ahead)) pose = to;
    }
  }
  return pose;
}

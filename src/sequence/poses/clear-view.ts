// For --keep-clear: scores a random view by whether a sprite or a nearby wall fills it.

import { cos, sin } from '../../base/math/trig.ts';
import { shownSprites } from '../../render/model/motion.ts';
import type { Camera, FrameState, Pose, Scene } from '../../render/model/scene.ts';
import { cellOf, footingAt, type Ground, pastPanel } from '../../scene/view/ground.ts';
import type { Point } from './turn.ts';

/** The camera stays this far from a sprite's sides, top and bottom. */
const SPRITE_MARGIN = 0.3;
/** A wider sprite is a backdrop, of which only the middle is avoided. */
const WIDEST_SPRITE = 4;
/** Each cell is divided into this many squares a side, with a bit for each. */
const SQUARES = 4;

/** For each cell, a bit mask of the squares that are too near a sprite, for this range of eye heights. */
export function markSprites(
  scene: Scene,
  ground: Ground,
  moment: FrameState,
  [lowest, highest]: readonly [number, number],
): Uint16Array {
  const { grid } = ground;
  const marks = new Uint16Array(grid.cells.length);
  for (const { x, y, z, width, height } of shownSprites(scene, moment)) {
    const reach = Math.min(width, WIDEST_SPRITE) / 2 + SPRITE_MARGIN;
    const first = (middle: number): number => Math.max(0, Math.floor((middle - reach) * SQUARES)) / SQUARES;
    for (let top = first(y); top < Math.min(y + reach, grid.height); top += 1 / SQUARES) {
      for (let left = first(x); left < Math.min(x + reach, grid.width); left += 1 / SQUARES) {
        const { floor } = footingAt(ground, left, top);
        if (z - SPRITE_MARGIN > floor + highest || z + height + SPRITE_MARGIN < floor + lowest) continue;
        marks[cellOf(ground, { x: left, y: top })] |= squareBit({ x: left, y: top });
      }
    }
  }
  return marks;
}

function squareBit({ x, y }: Point): number {
  return 1 << ((Math.floor(y * SQUARES) % SQUARES) * SQUARES + (Math.floor(x * SQUARES) % SQUARES));
}

/** Rays are spread across the view, or across the middle of a wider one. A good view has two that get this deep. */
const [RAYS, WIDEST_SPREAD, GOOD_RAYS, GOOD_DEPTH] = [7, 120, 2, 1.5];
const STRIDE = 0.05;

/** 1 for a good view, less for one that is more of a close-up, and below 0 beside a sprite. */
export function viewScore(ground: Ground, spriteMarks: Uint16Array, { fov }: Camera, pose: Pose): number {
  const spread = Math.min(fov, WIDEST_SPREAD);
  const depths = Array.from({ length: RAYS }, (_, ray) =>
    depthAlong(ground, pose, spread * ((ray + 0.5) / RAYS - 0.5)),
  ).sort((a, b) => b - a);
  const isBesideSprite = (spriteMarks[cellOf(ground, pose)] & squareBit(pose)) !== 0;
  return depths[GOOD_RAYS - 1] / GOOD_DEPTH - Number(isBesideSprite);
}

/** The depth that a horizontal ray reaches, up to `GOOD_DEPTH`. It passes through archways but no other panels. */
function depthAlong(ground: Ground, pose: Pose, offAxis: number): number {
  const angle = pose.angle + offAxis;
  const [east, south] = [cos(angle) / cos(offAxis), -sin(angle) / cos(offAxis)];
  for (let depth = STRIDE; depth < GOOD_DEPTH; depth += STRIDE) {
    const point = { x: pose.x + east * depth, y: pose.y + south * depth };
    const { floor, ceiling, panel } = footingAt(ground, point.x, point.y);
    if (floor >= pose.z || ceiling <= pose.z) return depth;
    // Strides are short enough that the ray cannot cross a panel without a sample this close to it.
    if (panel && panel.passage !== 'archway' && Math.abs(pastPanel(ground, panel, point)) <= 2 * STRIDE)
      return depth;
  }
  return GOOD_DEPTH;
}

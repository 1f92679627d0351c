import { cos, sin } from '../../base/math/trig.ts';
import type { FrameState, Pose } from '../../render/model/scene.ts';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** One full turn, counter-clockwise, in `count` equal steps. A still is a turn of one frame. */
export interface Turn {
  readonly kind: 'turn';
  readonly start: FrameState;
  readonly count: number;
  /** The point that the camera orbits. Without it, the camera turns on the spot. */
  readonly centre?: Point;
  /** Frame i is i / fps seconds after the start. Without it, time stands still. */
  readonly fps?: number;
}

export function turnState({ start, count, centre, fps }: Turn, index: number): FrameState {
  const pose = turnAbout(centre ?? start.pose, start.pose, (360 * index) / count);
  return { ...start, pose, time: (start.time ?? 0) + (fps ? index / fps : 0) };
}

export function turnAbout(centre: Point, pose: Pose, degrees: number): Pose {
  const east = pose.x - centre.x;
  const south = pose.y - centre.y;
  // Computed as an offset from the pose rather than from the centre, so that a turn of 0° returns exactly the same
  // numbers.
  const shrink = cos(degrees) - 1;
  const swing = sin(degrees);
  return {
    ...pose,
    x: pose.x + (east * shrink + south * swing),
    y: pose.y + (south * shrink - east * swing),
    angle: pose.angle + degrees,
  };
}

import { GridcastError } from '../../base/errors.ts';
import { atan2, length } from '../../base/math/trig.ts';
import type { Pose } from '../../render/model/scene.ts';

export interface Target {
  readonly x: number;
  readonly y: number;
  /** Without it, the pitch stays as it is. */
  readonly z?: number;
}

/** The pose, turned so that the target is at the centre of the frame. That is the same turn for every lens. */
export function lookingAt(pose: Pose, { x, y, z }: Target, file?: string): Pose {
  const [east, north] = [x - pose.x, pose.y - y];
  const distance = length(east, north);
  const pitch = z === undefined ? pose.pitch : atan2(z - pose.z, distance);
  if (distance > 0 && Math.abs(pitch) < 90) return { ...pose, angle: atan2(north, east), pitch };
  throw new GridcastError({
    file,
    code: 'out-of-range',
    cause: `the camera cannot look at x ${x}, y ${y}, since that is where it stands`,
    remedy: 'Look at another point, or move the camera. It cannot look straight up or down.',
  });
}

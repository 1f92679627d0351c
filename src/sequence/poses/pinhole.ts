// A flat lens as a pinhole camera, in nerfstudio's terms. Its world is right-handed with z up, so its y is our −y.
// Its camera has x to the right, y up and z backwards, and the centre of its top left pixel is (0.5, 0.5).

import { cos, sin, tan } from '../../base/math/trig.ts';
import { focalLength, verticalFocalLength } from '../../render/frame/lens.ts';
import type { FrameState, Pose } from '../../render/model/scene.ts';

type Intrinsics = Record<'w' | 'h' | 'fl_x' | 'fl_y' | 'cx' | 'cy', number>;

/** Pitch shears the image, which moves the principal point and leaves the camera level. */
export function intrinsicsOf({ camera, pose }: FrameState, scale: number): Intrinsics {
  const { width, height } = camera;
  const rowsPerUnit = verticalFocalLength(camera);
  return {
    w: width * scale,
    h: height * scale,
    fl_x: focalLength(camera) * scale,
    fl_y: rowsPerUnit * scale,
    cx: (width / 2) * scale,
    cy: (height / 2 + rowsPerUnit * tan(pose.pitch)) * scale,
  };
}

export function cameraToWorld({ x, y, z, angle }: Pose): number[][] {
  const east = cos(angle);
  const north = sin(angle);
  return [
    [north, 0, -east, x],
    [-east, 0, -north, -y],
    [0, 1, 0, z],
    [0, 0, 0, 1],
  ];
}

// Cameras in nerfstudio's format. Its world is right-handed with z up, so its y is our −y. Its camera has
// x to the right, y up and z backwards, and the centre of its top left pixel is (0.5, 0.5).

import { focalLength, verticalFocalLength } from '../../cast/lens.ts';
import { cos, sin, tan } from '../../math/trig.ts';
import type { Pose, View } from '../../scene/scene.ts';
import { type PoseSource, viewAt } from '../poses/source.ts';

type Intrinsics = Record<'w' | 'h' | 'fl_x' | 'fl_y' | 'cx' | 'cy', number>;

/** Pitch shears the picture, which moves the principal point and leaves the camera level. */
function intrinsicsOf({ camera, pose }: View, scale: number): Intrinsics {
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

function cameraToWorld({ x, y, z, angle }: Pose): number[][] {
  const east = cos(angle);
  const north = sin(angle);
  return [
    [north, 0, -east, x],
    [-east, 0, -north, -y],
    [0, 1, 0, z],
    [0, 0, 0, 1],
  ];
}

/** Nerfstudio reads intrinsics from the frames only where the top of the file has none, so never give both. */
function hasOneCamera(source: PoseSource): boolean {
  const first = viewAt(source, 0);
  for (let index = 1; index < source.count; index++) {
    const { camera, pose } = viewAt(source, index);
    if (camera.fov !== first.camera.fov || pose.pitch !== first.pose.pitch) return false;
  }
  return true;
}

/** The keys at the top of the file, and the entries of its `frames`, made one at a time. */
export function transformsOf(
  source: PoseSource,
  scale: number,
  pathsOf: (index: number) => object,
): { top: object; frames: Iterable<object> } {
  const isShared = hasOneCamera(source);
  function* frames(): Generator<object> {
    for (let index = 0; index < source.count; index++) {
      const view = viewAt(source, index);
      yield {
        ...pathsOf(index),
        ...(!isShared && intrinsicsOf(view, scale)),
        transform_matrix: cameraToWorld(view.pose),
      };
    }
  }
  return {
    top: { camera_model: 'OPENCV', ...(isShared && intrinsicsOf(viewAt(source, 0), scale)) },
    frames: frames(),
  };
}

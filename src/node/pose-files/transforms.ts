// Cameras in nerfstudio's format, with all else that it takes to draw each frame again.

import { cameraToWorld, intrinsicsOf } from '../../core/poses/pinhole.ts';
import { type PoseSource, stateAt } from '../../core/poses/source.ts';
import type { LoadOptions } from '../../core/scene/options.ts';
import type { Camera, FrameState, Grid, Pose } from '../../core/scene/scene.ts';

/** What a run was given that holds for all its frames. With the scene and each frame's state, it decides every file. */
export interface Settings
  extends Pick<LoadOptions, 'time' | 'seed' | 'ceiling' | 'treat' | 'guess' | 'level'> {
  readonly camera: Camera;
  readonly scale: number;
  readonly depthScale?: number;
}

/** A frame's view, in the scene's own terms. A matrix could give it back only to within rounding. */
interface RecordedState {
  readonly pose: Pose;
  /** Where it is not the run's. */
  readonly camera?: Pick<Camera, 'fov'>;
  readonly time: number;
  /** How far open, by "column,row". */
  readonly doors?: Readonly<Record<string, number>>;
}

/** The key under which a frame names its file of each layer. */
export const PATH_KEYS = { color: 'file_path', depth: 'depth_file_path', labels: 'label_file_path' } as const;

export function recordedState(
  { camera, pose, time = 0, doors }: FrameState,
  start: FrameState,
  { width }: Grid,
): RecordedState {
  const { x, y, z, angle, pitch } = pose;
  const openings = [...(doors ?? [])]
    .sort(([one], [other]) => one - other)
    .map(([cell, open]) => [`${cell % width},${Math.floor(cell / width)}`, open]);
  return {
    pose: { x, y, z, angle, pitch },
    ...(camera.fov !== start.camera.fov && { camera: { fov: camera.fov } }),
    time,
    ...(openings.length > 0 && { doors: Object.fromEntries(openings) }),
  };
}

/** Nerfstudio reads intrinsics from the frames only where the top of the file has none, so never give both. */
function hasOneCamera(source: PoseSource): boolean {
  const first = stateAt(source, 0);
  for (let index = 1; index < source.count; index++) {
    const { camera, pose } = stateAt(source, index);
    if (camera.fov !== first.camera.fov || pose.pitch !== first.pose.pitch) return false;
  }
  return true;
}

/** The keys at the top of the file, and the entries of its `frames`, made one at a time. */
export function transformsOf(
  source: PoseSource,
  grid: Grid,
  scale: number,
  pathsOf: (index: number) => object,
): { top: object; frames: Iterable<object> } {
  const isShared = hasOneCamera(source);
  function* frames(): Generator<object> {
    for (let index = 0; index < source.count; index++) {
      const state = stateAt(source, index);
      // Node 20 makes a new hidden class for each `{ ...paths, more }`, and frees those late.
      yield Object.assign(
        pathsOf(index),
        !isShared && intrinsicsOf(state, scale),
        { transform_matrix: cameraToWorld(state.pose) },
        recordedState(state, source.start, grid),
      );
    }
  }
  return {
    top: { camera_model: 'OPENCV', ...(isShared && intrinsicsOf(stateAt(source, 0), scale)) },
    frames: frames(),
  };
}

// Writes cameras in nerfstudio's format, along with everything else that is needed to render each frame again.

import type { Camera, FrameState, Grid, Pose } from '../../render/model/scene.ts';
import type { LoadOptions } from '../../scene/options.ts';
import { namedDoors } from '../../scene/view/doors.ts';
import { cameraToWorld, intrinsicsOf } from '../poses/pinhole.ts';
import { isAfterCut, type PoseSource, rightView, stateAt } from '../poses/source.ts';

/**
 * The settings that apply to all of a run's frames. With the scene and each frame's state, they determine every file.
 */
export interface ReplayOptions
  extends Pick<LoadOptions, 'time' | 'seed' | 'ceiling' | 'treat' | 'guess' | 'level'> {
  readonly camera: Camera;
  readonly scale: number;
  readonly depthScale?: number;
  readonly stereo?: number;
}

/** A frame's view, in the scene's own terms. A matrix could give it back only to within rounding. */
interface RecordedState {
  readonly pose: Pose;
  /** Present if it differs from the run's camera. */
  readonly camera?: Pick<Camera, 'fov'>;
  readonly time: number;
  /** How far open, by "column,row". */
  readonly doors?: Readonly<Record<string, number>>;
}

/** Only the flat lens has intrinsics. */
function recordedIntrinsics(state: FrameState, scale: number): object {
  return state.camera.lens === 'flat' ? intrinsicsOf(state, scale) : {};
}

function recordedMatrices(state: FrameState, baseline: number | undefined): object {
  const transform_matrix = cameraToWorld(state.pose);
  if (!baseline) return { transform_matrix };
  return { transform_matrix, right_transform_matrix: cameraToWorld(rightView(state, baseline).pose) };
}

function recordedState(
  { camera, pose, time = 0, doors }: FrameState,
  start: FrameState,
  grid: Grid,
): RecordedState {
  const { x, y, z, angle, pitch } = pose;
  return {
    pose: { x, y, z, angle, pitch },
    ...(camera.fov !== start.camera.fov && { camera: { fov: camera.fov } }),
    time,
    ...(doors && doors.size > 0 && { doors: namedDoors(grid, doors) }),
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
  { scale, stereo }: ReplayOptions,
  pathsOf: (index: number) => object,
): { top: object; frames: Iterable<object> } {
  const isShared = hasOneCamera(source);
  function* frames(): Generator<object> {
    for (let index = 0; index < source.count; index++) {
      const state = stateAt(source, index);
      // Node 20 makes a new hidden class for each `{ ...paths, more }`, and frees those late.
      yield Object.assign(
        pathsOf(index),
        !isShared && recordedIntrinsics(state, scale),
        recordedMatrices(state, stereo),
        recordedState(state, source.start, grid),
        isAfterCut(source, index) && { cut: true },
      );
    }
  }
  return {
    top: {
      ...(source.start.camera.lens === 'flat' && { camera_model: 'OPENCV' }),
      ...(isShared && recordedIntrinsics(stateAt(source, 0), scale)),
    },
    frames: frames(),
  };
}

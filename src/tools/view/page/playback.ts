// The view at a moment.

import { clamp } from '../../../base/math/clamp.ts';
import type { Camera, CameraPath, FrameState, Lens, Scene } from '../../../render/model/scene.ts';
import { eyeProblem } from '../../../scene/view/eye.ts';
import { type PathTracks, pathStateAt, secondsOf, trackPath } from '../../../scene/view/path-tracks.ts';
import { resolveState, withCamera } from '../../../scene/view/view.ts';
import { stepWalker } from '../../../sequence/poses/walk/step.ts';
import type { Proposal } from './settings.ts';
import { groundOf } from './walker.ts';

export const widestFov = (lens: Lens): number => (lens === 'panorama' ? 360 : 179);

/** The changed camera, with a field of view that its lens can show. */
export function fittedCamera(camera: Camera, change: Partial<Camera>): Camera {
  const changed = withCamera(camera, change);
  return changed.fov < 180 ? changed : { ...changed, fov: Math.min(changed.fov, widestFov(changed.lens)) };
}

export const setsFov = (path: CameraPath | undefined): boolean => path?.keys.some(({ fov }) => fov) ?? false;

const tracked = new WeakMap<CameraPath, { scene: Scene; tracks: PathTracks }>();

export function tracksOf(scene: Scene, path: CameraPath): PathTracks {
  const known = tracked.get(path);
  const tracks = known?.scene === scene ? known.tracks : trackPath(scene, resolveState(scene), path);
  tracked.set(path, { scene, tracks });
  return tracks;
}

/** Where the path is blocked, the camera stays as it was, and `problem` says why. */
export function stateAt(
  { scene, state, path, isFlying }: { scene: Scene; state: FrameState; path?: CameraPath; isFlying: boolean },
  time: number,
): Proposal {
  if (!path) {
    // A door that the player holds open may have opened further on its own by this time.
    const ground = state.doors?.size && !isFlying ? groundOf(scene) : undefined;
    const { doors } = ground ? stepWalker(ground, { ...state, time }, { x: 0, y: 0 }) : state;
    return { state: { ...state, time, doors } };
  }
  const tracks = tracksOf(scene, path);
  const { pose, doors, ...onPath } = pathStateAt(tracks, clamp(time - tracks.from, 0, secondsOf(tracks)));
  const problem = eyeProblem(scene, pose);
  const camera = setsFov(path) ? fittedCamera(state.camera, { fov: onPath.camera.fov }) : state.camera;
  return { state: { camera, pose: problem ? state.pose : pose, time, doors }, problem };
}

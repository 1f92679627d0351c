// Loads a level for the viewer.

import { GridcastError } from '../../base/errors.ts';
import { beforeShot, loadWithOrigins } from '../../loading/load.ts';
import {
  CAMERA_KEYS,
  DEFAULT_CAMERA,
  type FrameState,
  type Lens,
  type Scene,
} from '../../render/model/scene.ts';
import type { LoadOptions } from '../../scene/options.ts';
import type { Origins } from '../../scene/origins.ts';
import { valueAt } from '../../scene/source.ts';
import { proposeState, resolveState } from '../../scene/view/view.ts';
import type { Contents } from './contents.ts';
import { sourceLinesOf } from './lines.ts';
import { publicScene, withoutFolders } from './public-scene.ts';

export interface Loaded {
  readonly scene: Scene;
  readonly origins: Origins;
  readonly start: FrameState;
}

type Level = Omit<Loaded, 'start'>;

/** The flags must suit the level at first. After an edit, which has a level `before` it, they need not. */
export async function loadLevel(file: string, options: LoadOptions, before?: Loaded): Promise<Loaded> {
  const { shot, pose } = options;
  // --shot and --look-at only set the starting view, so they are not applied to the scene itself.
  const loading = beforeShot(options);
  let level = await read(file, loading);
  // --pose stands in for a missing player. But shots build on the file's own, and an edit may have walled the pose up.
  if (
    shot === undefined &&
    pose?.x !== undefined &&
    (level instanceof GridcastError ? before : level.scene.shots)
  ) {
    const unposed = await read(file, { ...loading, pose: { pitch: pose.pitch } });
    if (countFaults(unposed) <= countFaults(level)) level = unposed;
  }
  if (level instanceof GridcastError) throw level;
  const { scene } = level;
  return { ...level, start: before ? startAfterEdit(scene, options, before) : resolveState(scene, options) };
}

async function read(file: string, options: LoadOptions): Promise<Level | GridcastError> {
  try {
    return await loadWithOrigins(file, options);
  } catch (error) {
    if (error instanceof GridcastError) return error;
    throw error;
  }
}

const countFaults = (level: Level | GridcastError): number =>
  level instanceof GridcastError ? level.faults.length : 0;

/** The camera may now be in a wall, which the page moves it out of. If its shot has gone, the view stays as it was. */
function startAfterEdit(scene: Scene, options: LoadOptions, before: Loaded): FrameState {
  const { pose, time, camera } = before.start;
  const ownKeys = CAMERA_KEYS.filter((key) => camera[key] !== before.scene.camera[key]);
  const earlier = { pose, time, camera: Object.fromEntries(ownKeys.map((key) => [key, camera[key]])) };
  for (const view of [options, earlier]) {
    try {
      const { state, problem } = proposeState(scene, view);
      // Without a z, a camera in a wall is given the height of its top.
      return problem ? { ...state, pose: { ...state.pose, z: pose.z } } : state;
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
    }
  }
  return resolveState(scene);
}

export function contentsOf(
  { scene, origins, start }: Loaded,
  settings: Omit<Contents, 'name' | 'scene' | 'start' | 'fileLens' | 'lines'>,
  audience: 'author' | 'others',
): Contents {
  const fileLens = (valueAt(origins.source.data, ['camera', 'lens']) ?? DEFAULT_CAMERA.lens) as Lens;
  const shared = { ...settings, name: withoutFolders(scene.file ?? ''), start, fileLens };
  return audience === 'author'
    ? { ...shared, scene, lines: sourceLinesOf(scene, origins) }
    : { ...shared, scene: publicScene(scene) };
}

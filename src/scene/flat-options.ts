// The command's camera and level options are flat. Loading takes them nested, as the API does.

import type { CameraOptions } from '../options/commands.ts';
import { importOptionsOf } from '../options/importing.ts';
import { CAMERA_KEYS, type Camera } from '../render/model/scene.ts';
import type { LoadOptions } from './options.ts';

export function toLoadOptions(options: CameraOptions): LoadOptions {
  const { shot, size, pitch, lookAt, time, seed, ceiling } = options;
  const pose = pitch === undefined ? options.pose : { ...options.pose, pitch };
  const flat: Partial<Camera> = { ...options, ...size };
  const camera = Object.fromEntries(CAMERA_KEYS.flatMap((key) => (key in flat ? [[key, flat[key]]] : [])));
  return { shot, pose, lookAt, camera, time, seed, ceiling, ...importOptionsOf(options) };
}

/** Whether any option is given that makes sense only for a scene. */
export function needsScene(options: CameraOptions): boolean {
  const { camera, ceiling, treat: _treat, guess: _guess, ...others } = toLoadOptions(options);
  return (
    (options.scale ?? 1) > 1 ||
    ceiling === false ||
    Object.values({ ...camera, ...others }).some((value) => value !== undefined)
  );
}

// A camera as the flags that give it, for the commands, addresses and records that gridcast writes.

import { CAMERA_KEYS, type Camera } from '../../render/model/scene.ts';

/** The command's option that sets a key. */
export function cameraOption(key: keyof Camera): Exclude<keyof Camera, 'width' | 'height'> | 'size' {
  return key === 'width' || key === 'height' ? 'size' : key;
}

/** The name of the flag that sets a key, without its dashes. */
export function cameraFlag(key: keyof Camera): string {
  return cameraOption(key).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** Every flag of the camera by name, in order. Its value is undefined where the camera has none. */
export function cameraFlags(
  camera: Partial<Camera>,
  dashes: '' | '--' = '',
): Record<string, string | number | undefined> {
  const flags = Object.fromEntries(CAMERA_KEYS.map((key) => [dashes + cameraFlag(key), camera[key]]));
  return { ...flags, [`${dashes}size`]: camera.width && `${camera.width}x${camera.height}` };
}

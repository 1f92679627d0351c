// A camera as the flags that give it, for the commands, addresses and records that gridcast writes.

import { CAMERA_KEYS, type Camera } from '../../render/model/scene.ts';

/** The name of the flag that sets a key, without its dashes. */
export function cameraFlag(key: keyof Camera): string {
  if (key === 'width' || key === 'height') return 'size';
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** Every flag of the camera by name, in order. Its value is undefined where the camera has none. */
export function cameraFlags(
  camera: Partial<Camera>,
  dashes: '' | '--' = '',
): Record<string, string | number | undefined> {
  const flags = Object.fromEntries(CAMERA_KEYS.map((key) => [dashes + cameraFlag(key), camera[key]]));
  return { ...flags, [`${dashes}size`]: camera.width && `${camera.width}x${camera.height}` };
}

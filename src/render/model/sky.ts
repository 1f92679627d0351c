// How the sky is turned.

import type { Scene } from './scene.ts';

/** The direction in which the built-in skies show the sun or the moon. */
export const PAINTED_SUN = 135;

/** In degrees, counter-clockwise. Unless the scene says, a built-in sky turns with the sun. */
export function skyOffsetOf({ sky, skyPlacing, sun, textures }: Scene): number {
  const followsSun = sun && sky !== undefined && textures[sky].showsSun;
  return (skyPlacing?.offset ?? (followsSun ? (sun.angle % 360) - PAINTED_SUN : 0)) % 360;
}

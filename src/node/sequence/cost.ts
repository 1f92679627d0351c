import { scaledSize } from '../../core/render/layers.ts';
import type { Camera } from '../../core/scene/scene.ts';

const FILE_MS = 0.2;
const PIXELS_PER_MS = 200_000;

/** A rough cost of one frame's file on one core. */
export function frameMs(camera: Camera, scale: number): number {
  const { width, height } = scaledSize(camera, scale);
  const { samples = 1 } = camera;
  const rays = camera.width * camera.height * samples * samples;
  return FILE_MS + Math.max(rays, width * height) / PIXELS_PER_MS;
}

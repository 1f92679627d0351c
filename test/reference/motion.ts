// The rules for normals and flow in docs/datasets.md, one point at a time.

import type { FrameState, Scene } from '../../src/render/model/scene.ts';
import type { Hit } from './hit.ts';
import { radians } from './numbers.ts';
import { alongOf, openOf, whenOpen } from './panels.ts';
import { aheadOf, minus, rayThrough, spriteNormal, type Vector } from './rays.ts';
import { spriteIn } from './sprites.ts';

const NORMALS = {
  north: [0, 1, 0],
  east: [1, 0, 0],
  south: [0, -1, 0],
  west: [-1, 0, 0],
  top: [0, 0, 1],
  underside: [0, 0, -1],
};

/** East, north and up. */
export function normalAt(scene: Scene, view: FrameState, hit: Hit | undefined): number[] {
  if (hit?.part !== 'sprite') return hit ? NORMALS[hit.face] : [0, 0, 0];
  const away = spriteNormal(view, spriteIn(view, scene, hit.sprite));
  return [-away.x, away.y, 0];
}

/** Where a hit's point is in the next frame, and whether it is no longer drawn at all. */
export function pointAfter(
  scene: Scene,
  view: FrameState,
  next: FrameState,
  hit: Hit,
): Vector & { isGone: boolean } {
  const { i, j, point } = hit;
  if (hit.part === 'sprite') {
    const shown = spriteIn(next, scene, hit.sprite);
    const sprite = shown ?? spriteIn(view, scene, hit.sprite);
    const [away, right] = [spriteNormal(next, sprite), (hit.u - 0.5) * hit.shown.width];
    const z = sprite.z + (1 - hit.v) * hit.shown.height;
    return { x: sprite.x - right * away.y, y: sprite.y + right * away.x, z, isGone: !shown };
  }
  const moved = { x: i + point.x, y: j + point.y, z: point.z, isGone: false };
  if (hit.part !== 'panel') return moved;
  const along = alongOf(scene, i, j);
  const now = whenOpen(scene, i, j, openOf(scene, next, i, j), hit.shut);
  return { ...moved, [along]: (along === 'x' ? i : j) + now.along, z: now.z, isGone: !now.isShown };
}

/** The place in a frame that looks along a direction, and the depth of its end. Nothing if it is behind the camera. */
export function project(view: FrameState, way: Vector): { x: number; y: number; depth: number } | undefined {
  const { width, fov, lens } = view.camera;
  const { x, y } = aheadOf(view.pose.angle);
  const [ahead, right] = [way.x * x + way.y * y, way.y * x - way.x * y];
  const depth = lens === 'panorama' ? Math.hypot(ahead, right) : ahead;
  if (depth <= 0) return undefined;
  const share =
    lens === 'flat'
      ? right / ahead / 2 / Math.tan(radians(fov) / 2)
      : Math.atan2(right, ahead) / radians(fov);
  const [top, second] = [0, 1].map((row) => rayThrough(view, 0, row).direction.z);
  return { x: width * (0.5 + share), y: (way.z / depth - top) / (second - top), depth };
}

export const fromEye = (view: FrameState, point: Vector): Vector => minus(point, view.pose);

import type { FrameState, Sprite } from '../../src/render/model/scene.ts';
import { radians } from './numbers.ts';

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const minus = (a: Vector, b: Vector): Vector => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
export const scaled = ({ x, y, z }: Vector, by: number): Vector => ({ x: x * by, y: y * by, z: z * by });
export const cross = (a: Vector, b: Vector): Vector => ({
  x: a.y * b.z - a.z * b.y,
  y: a.z * b.x - a.x * b.z,
  z: a.x * b.y - a.y * b.x,
});

/** The points `eye + t · direction`, where t is depth. */
export interface Ray {
  readonly eye: Vector;
  readonly direction: Vector;
}

/** The depth at which a ray comes between two planes of one axis. */
export function enters(eye: number, direction: number, low: number, high: number): number {
  if (direction === 0) return low <= eye && eye <= high ? -Infinity : Infinity;
  return ((direction > 0 ? low : high) - eye) / direction;
}

/** The depth at which it goes out again: where the reversed ray comes in. */
export function leaves(eye: number, direction: number, low: number, high: number): number {
  return -enters(eye, -direction, low, high);
}

export function pointInCell({ eye, direction }: Ray, depth: number, i: number, j: number): Vector {
  return {
    x: eye.x - i + depth * direction.x,
    y: eye.y - j + depth * direction.y,
    z: eye.z + depth * direction.z,
  };
}

/** Exact at the eight points of the compass, where a sprite can lie in the plane of a wall or of the eye. */
export function aheadOf(angle: number): Omit<Vector, 'z'> {
  const [x, y] = [Math.cos(radians(angle % 360)), -Math.sin(radians(angle % 360))];
  if (angle % 45 !== 0) return { x, y };
  const side = angle % 90 === 0 ? 1 : Math.SQRT1_2;
  return { x: Math.round(x) * side, y: Math.round(y) * side };
}

/** The ray through a point of the frame. The centre of the top left pixel is (0.5, 0.5). */
export function rayThrough({ camera, pose }: FrameState, frameX: number, frameY: number): Ray {
  const { width, height, lens, verticalFov } = camera;
  const fov = radians(camera.fov);
  const s = frameX - width / 2;
  const theta = (fov * s) / width;
  const f = lens === 'panorama' ? width / fov : width / 2 / Math.tan(fov / 2);
  const fy = verticalFov === undefined ? f : height / 2 / Math.tan(radians(verticalFov) / 2);

  const ahead = lens === 'panorama' ? Math.cos(theta) : 1;
  const right = lens === 'panorama' ? Math.sin(theta) : lens === 'angular' ? Math.tan(theta) : s / f;
  const { x, y } = aheadOf(pose.angle);
  const direction = {
    x: ahead * x - right * y,
    y: ahead * y + right * x,
    z: (height / 2 - frameY) / fy + Math.tan(radians(pose.pitch)),
  };
  return { eye: pose, direction };
}

/** It points away from the eye. */
export function spriteNormal({ camera, pose }: FrameState, sprite: Sprite): Omit<Vector, 'z'> {
  if (camera.lens !== 'panorama') return aheadOf(pose.angle);
  const [east, south] = [sprite.x - pose.x, sprite.y - pose.y];
  const distance = Math.sqrt(east * east + south * south);
  return { x: east / distance, y: south / distance };
}

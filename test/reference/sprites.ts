import type { FrameState, Scene, Sprite, TextureId } from '../../src/render/model/scene.ts';
import type { Hit } from './hit.ts';
import { degrees, modulo } from './numbers.ts';
import { aheadOf, pointInCell, type Ray, type Vector } from './rays.ts';

function viewFrom(eye: Vector, { x, y, angle, views }: Sprite): TextureId {
  const [east, north] = [eye.x - x, y - eye.y];
  const rough = degrees(Math.atan2(north, east));
  // Views change at the points of the compass, where the last bit of atan2 cannot tell the side.
  const point = Math.round(rough / 45) * 45;
  const way = aheadOf(point);
  const side = Math.sign(north * Math.sign(way.x) + east * Math.sign(way.y));
  const bearing = Math.abs(rough - point) < 1e-12 ? point + side * 1e-12 : rough;
  return views[modulo(Math.round((bearing - angle) / (360 / views.length)), views.length)];
}

/** A sprite as it is in this frame. A hidden one is `undefined`. */
export function spriteIn(view: FrameState, scene: Scene, index: number): Sprite | undefined {
  return view.sprites?.has(index) ? view.sprites.get(index) : scene.sprites[index];
}

/** It points away from the eye. */
export function spriteNormal({ camera, pose }: FrameState, sprite: Sprite): Omit<Vector, 'z'> {
  if (camera.lens !== 'panorama') return aheadOf(pose.angle);
  const [east, south] = [sprite.x - pose.x, sprite.y - pose.y];
  const distance = Math.sqrt(east * east + south * south);
  return { x: east / distance, y: south / distance };
}

export function hitSprite(view: FrameState, ray: Ray, sprite: Sprite, index: number): Hit | undefined {
  const { eye, direction } = ray;
  const [east, south] = [sprite.x - eye.x, sprite.y - eye.y];
  const normal = spriteNormal(view, sprite);
  const depth = (east * normal.x + south * normal.y) / (direction.x * normal.x + direction.y * normal.y);
  if (!(depth > 0 && depth < Infinity)) return undefined;

  const right = (depth * direction.y - south) * normal.x - (depth * direction.x - east) * normal.y;
  const u = 0.5 + right / sprite.width;
  const v = 1 - (eye.z - sprite.z + depth * direction.z) / sprite.height;
  if (u < 0 || u >= 1 || v < 0 || v >= 1) return undefined;
  const [i, j] = [Math.floor(sprite.x), Math.floor(sprite.y)];
  const point = pointInCell(ray, depth, i, j);
  return { part: 'sprite', sprite: index, depth, i, j, point, texture: viewFrom(eye, sprite), u, v };
}

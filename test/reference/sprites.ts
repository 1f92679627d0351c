import type { FrameState, Scene, Sprite, TextureId } from '../../src/render/model/scene.ts';
import type { Hit } from './hit.ts';
import { degrees, modulo } from './numbers.ts';
import { aheadOf, pointInCell, type Ray, spriteNormal, type Vector } from './rays.ts';
import { pictureAt } from './textures.ts';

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

/** With the size that it has while it shows one of its views. */
export function sized(
  { textures }: Scene,
  { time = 0 }: FrameState,
  sprite: Sprite,
  view: TextureId,
): Sprite {
  const [first, shown] = [textures[sprite.views[0]].picture, pictureAt(textures[view], time)];
  if ([first, shown].some(({ width, height }) => width * height === 1)) return sprite;
  const [width, height] = ['width', 'height'].map((side) => sprite[side] * (shown[side] / first[side]));
  return { ...sprite, width, height };
}

export function hitSprite(
  scene: Scene,
  view: FrameState,
  ray: Ray,
  own: Sprite,
  index: number,
): Hit | undefined {
  const { eye, direction } = ray;
  const texture = viewFrom(eye, own);
  const sprite = sized(scene, view, own, texture);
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
  return { part: 'sprite', sprite: index, shown: sprite, depth, i, j, point, texture, u, v };
}

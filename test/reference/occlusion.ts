// "Occlusion" of docs/light.md.

import type { FrameState, Scene } from '../../src/render/model/scene.ts';
import { type Boxes, NORMALS } from './boxes.ts';
import type { Hit } from './hit.ts';
import { clamp } from './numbers.ts';
import type { Vector } from './rays.ts';
import { spriteIn } from './sprites.ts';

const REACH = 0.75;

/** The weight of the offsets from `low` to `high` on one axis, of those in front of the surface. */
function weightOf(low: number, high: number, normal: number): number {
  const upTo = (offset: number): number => {
    const share = clamp(offset / REACH, normal > 0 ? 0 : -1, normal < 0 ? 0 : 1);
    return share - (share * Math.abs(share)) / 2;
  };
  return (upTo(high) - upTo(low)) * (normal === 0 ? 1 : 2);
}

function filledAt(boxes: Boxes, { x, y, z }: Vector, normal: Vector): number {
  let filled = 0;
  for (let j = Math.floor(y - REACH); j <= y + REACH; j++) {
    for (let i = Math.floor(x - REACH); i <= x + REACH; i++) {
      let inCell = 0;
      for (const { part, bottom, top } of boxes.inCell(i, j)) {
        const under = weightOf(-Infinity, top - z, normal.z);
        inCell += part === 'ground' ? under : Math.min(under, weightOf(bottom - z, Infinity, normal.z));
      }
      filled +=
        weightOf(i - x, i + 1 - x, normal.x) * weightOf(j - y, j + 1 - y, normal.y) * Math.min(1, inCell);
    }
  }
  return filled;
}

function underSprites(scene: Scene, view: FrameState, point: Vector): number {
  const shades = (scene.sprites ?? []).map((_, index) => {
    const sprite = spriteIn(view, scene, index);
    if (!sprite || sprite.blend === 'add' || scene.textures[sprite.views[0]].glows) return 0;
    const { x, y, z, width, height } = sprite;
    const away = Math.hypot(x - point.x, y - point.y) / clamp(0.75 * width, 0.5, 1);
    if (away >= 1 || z + height <= point.z) return 0;
    return 0.85 * Math.min(1, 2 * width) * (1 - away ** 2) ** 2 * (1 - clamp((z - point.z) / REACH, 0, 1));
  });
  return Math.max(0, ...shades);
}

/** What is left of the light at one of the points of the patch that was hit. */
export function leftAt(
  scene: Scene,
  boxes: Boxes,
  view: FrameState,
  { part, face }: Hit,
  point: Vector,
): number {
  if (!scene.occlusion || !face || (part === 'ground' && face === 'underside')) return 1;
  const under = part === 'ground' && face === 'top' ? underSprites(scene, view, point) : 0;
  return 1 - scene.occlusion * (1 - (1 - filledAt(boxes, point, NORMALS[face])) ** 2 * (1 - under));
}

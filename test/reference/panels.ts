import type { FrameState, Panel, Scene } from '../../src/render/model/scene.ts';
import { tileAt } from './boxes.ts';
import type { Hit } from './hit.ts';
import { fraction, mix } from './numbers.ts';
import { pointInCell, type Ray } from './rays.ts';

function openAt({ open: keys }: Panel, time: number): number {
  const next = keys.findIndex((key) => key.time > time);
  if (next <= 0) return keys[next === 0 ? 0 : keys.length - 1].open;
  const [from, to] = [keys[next - 1], keys[next]];
  return mix(from.open, to.open, (time - from.time) / (to.time - from.time));
}

export function openOf(scene: Scene, view: FrameState, i: number, j: number): number {
  return view.doors?.get(j * scene.grid.width + i) ?? openAt(tileAt(scene, i, j).panel, view.time ?? 0);
}

export function alongOf(scene: Scene, i: number, j: number): 'x' | 'y' {
  const isBetweenWalls = tileAt(scene, i, j - 1).wall && tileAt(scene, i, j + 1).wall;
  return tileAt(scene, i, j).panel.along ?? (isBetweenWalls ? 'y' : 'x');
}

/** `open` takes the place of the panel's own. */
export function hitPanel(
  scene: Scene,
  view: FrameState,
  ray: Ray,
  i: number,
  j: number,
  open?: number,
): Hit | undefined {
  const { panel, height, ceilingHeight } = tileAt(scene, i, j);
  if (!panel) return undefined;
  const { eye, direction } = ray;
  const along = alongOf(scene, i, j);
  const depth =
    along === 'x' ? (j + panel.offset - eye.y) / direction.y : (i + panel.offset - eye.x) / direction.x;
  if (!(depth > 0 && depth < Infinity)) return undefined;

  const point = pointInCell(ray, depth, i, j);
  const u = point[along] - (open ?? openOf(scene, view, i, j));
  if (u < 0 || point[along] >= 1 || point.z < height || point.z >= ceilingHeight) return undefined;
  const face = along === 'x' ? (direction.y > 0 ? 'north' : 'south') : direction.x > 0 ? 'west' : 'east';
  return {
    part: 'panel',
    depth,
    i,
    j,
    point,
    face,
    texture: panel.texture,
    u,
    v: fraction(height - point.z),
  };
}

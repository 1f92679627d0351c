import { isDeepStrictEqual } from 'node:util';
import type { FrameState, Panel, Scene, Tile } from '../../src/render/model/scene.ts';
import { tileAt } from './boxes.ts';
import type { Hit } from './hit.ts';
import { clamp, fraction, mix } from './numbers.ts';
import { pointInCell, type Ray } from './rays.ts';

const AXES = { east: 'x', west: 'x', north: 'y', south: 'y' };

function openAt({ open: keys }: Panel, time: number): number {
  const next = keys.findIndex((key) => key.time > time);
  if (next <= 0) return keys[next === 0 ? 0 : keys.length - 1].open;
  const [from, to] = [keys[next - 1], keys[next]];
  return mix(from.open, to.open, (time - from.time) / (to.time - from.time));
}

export function alongOf(scene: Scene, i: number, j: number): 'x' | 'y' {
  const tile = tileAt(scene, i, j);
  const { along, slide } = tile.panel;
  const joins = (other: Tile): boolean => other.wall !== undefined || (slide !== undefined && other === tile);
  const isBetweenWalls = joins(tileAt(scene, i, j - 1)) && joins(tileAt(scene, i, j + 1));
  return along ?? AXES[slide] ?? (isBetweenWalls ? 'y' : 'x');
}

/** The cells of the door that this one is part of, from the west or north. */
function doorOf(scene: Scene, i: number, j: number): [i: number, j: number][] {
  const [{ panel }, along] = [tileAt(scene, i, j), alongOf(scene, i, j)];
  const cells: [number, number][] = [[i, j]];
  for (const way of panel.slide === 'apart' ? [-1, 1] : []) {
    for (let away = way; ; away += way) {
      const cell: [number, number] = along === 'x' ? [i + away, j] : [i, j + away];
      const other = tileAt(scene, ...cell).panel;
      if (other?.slide !== 'apart' || other.offset !== panel.offset || alongOf(scene, ...cell) !== along)
        break;
      if (!isDeepStrictEqual(other.open, panel.open)) break;
      cells[way < 0 ? 'unshift' : 'push'](cell);
    }
  }
  return cells;
}

export function openOf(scene: Scene, view: FrameState, i: number, j: number): number {
  const held = doorOf(scene, i, j).flatMap(([x, y]) => view.doors?.get(y * scene.grid.width + x) ?? []);
  return held.length > 0 ? Math.max(...held) : openAt(tileAt(scene, i, j).panel, view.time ?? 0);
}

/** The share of a cell's whole panel that still stands in the cell. */
export function coverOf(scene: Scene, view: FrameState, i: number, j: number): number {
  const [door, open] = [doorOf(scene, i, j), openOf(scene, view, i, j)];
  const middle = door.length / 2 - door.findIndex(([x, y]) => x === i && y === j);
  const half = (open * door.length) / 2;
  return 1 - (door.length > 1 ? clamp(middle + half, 0, 1) - clamp(middle - half, 0, 1) : open);
}

/** A point of a panel's plane: how far along its cell, and how high. */
type Place = Hit['shut'];

/** Where the door begins, parts and ends, along the cell. */
function extentOf(scene: Scene, i: number, j: number): number[] {
  const door = doorOf(scene, i, j);
  const start = -door.findIndex(([x, y]) => x === i && y === j);
  return [start, start + door.length / 2, start + door.length];
}

/** Where a point of a shut panel slides to, and whether it is in the doorway there. */
export function whenOpen(scene: Scene, i: number, j: number, open: number, shut: Place) {
  const { panel, height, ceilingHeight } = tileAt(scene, i, j);
  const [start, middle, end] = extentOf(scene, i, j);
  const apart = open * ((shut.along < middle ? start : end) - middle);
  const along = shut.along + ({ west: -open, north: -open, up: 0, down: 0, apart }[panel.slide] ?? open);
  const z = shut.z + ({ up: open, down: -open }[panel.slide] ?? 0) * (ceilingHeight - height);
  return { along, z, isShown: along >= start && along < end && z >= height && z < ceilingHeight };
}

/** The point of the shut panel that has slid to this one, if any has. */
function whenShut(scene: Scene, i: number, j: number, open: number, now: Place): Place | undefined {
  const { along, z, isShown } = whenOpen(scene, i, j, -open, now);
  const [, middle] = extentOf(scene, i, j);
  const isInGap = tileAt(scene, i, j).panel.slide === 'apart' && along < middle !== now.along < middle;
  return isShown && !isInGap ? { along, z } : undefined;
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
  if (point[along] < 0 || point[along] >= 1 || point.z < height || point.z >= ceilingHeight) return undefined;
  const shut = whenShut(scene, i, j, open ?? openOf(scene, view, i, j), { along: point[along], z: point.z });
  if (!shut) return undefined;
  const face = along === 'x' ? (direction.y > 0 ? 'north' : 'south') : direction.x > 0 ? 'west' : 'east';
  const [u, v] = [fraction(shut.along), fraction(height - shut.z)];
  return { part: 'panel', depth, i, j, point, face, texture: panel.texture, u, v, shut };
}

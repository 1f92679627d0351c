// How much of one light reaches one point.

import { PATCH_SQUARES } from '../kernels/layout.ts';
import { CLEARANCE } from '../kernels/shadow-layout.ts';
import { type Box, type PlacedPanel, runsAlongY, type Terrain } from '../level/blocks.ts';
import { tileIndexAt } from '../model/layout.ts';
import type { Light } from '../model/scene.ts';
import type { Patch, Vector } from './patches.ts';

/** Four sources around a light soften its shadows. The odd numbers keep them out of line with the grid's corners. */
const SOURCE_OFFSETS = [
  [0.171, 0.073],
  [-0.073, 0.171],
  [-0.171, -0.073],
  [0.073, -0.171],
];

export interface Lamp extends Light {
  readonly sources: readonly Vector[];
}

function heldInCell(coordinate: number, offset: number): number {
  const cell = Math.floor(coordinate);
  return Math.max(cell + CLEARANCE, Math.min(coordinate + offset, cell + 1 - CLEARANCE));
}

export function lampOf({ x, y, z, brightness, radius, flicker }: Light): Lamp {
  const sources = SOURCE_OFFSETS.map(
    ([east, south]): Vector => [heldInCell(x, east), heldInCell(y, south), z],
  );
  return { x, y, z, brightness, radius, flicker, sources };
}

/** Whether the lamp is in front of the patch, and near enough to light some of it. */
export function mayReach({ x, y, z, radius }: Lamp, { low, high, normal }: Patch): boolean {
  const east = x - Math.max(low[0], Math.min(x, high[0]));
  const south = y - Math.max(low[1], Math.min(y, high[1]));
  const up = z - Math.max(low[2], Math.min(z, high[2]));
  const isInFront = !normal || east * normal[0] + south * normal[1] + up * normal[2] > 0;
  return isInFront && east * east + south * south + up * up < radius * radius;
}

function passesThrough(box: Box | undefined, from: number, to: number): boolean {
  return box !== undefined && (from > box.bottom || to > box.bottom) && (from < box.top || to < box.top);
}

/** The share of light that passes the panel of a cell. */
export type Clearness = (cell: number) => number;

/** Light is blended between points this far apart, so it would creep under a panel from any that is nearer. */
const BESIDE_PANEL = 1 / PATCH_SQUARES - 2 * CLEARANCE;

/** Whether the line from the point, at 0, to the source, at 1, is stopped by the panel of cell (i, j). */
function meetsPanel(
  terrain: Terrain,
  i: number,
  j: number,
  point: Float64Array,
  source: Vector,
  isOnSurface: boolean,
): boolean {
  const panel = terrain.blocks[tileIndexAt(terrain.grid, i, j)].panel as PlacedPanel;
  const alongY = runsAlongY(terrain, panel, i, j);
  const [normal, along] = alongY ? [0, 1] : [1, 0];
  const gap = (alongY ? i : j) + panel.offset - point[normal];
  const isBeside =
    isOnSurface &&
    Math.floor(point[0]) === i &&
    Math.floor(point[1]) === j &&
    point[2] > panel.bottom &&
    point[2] < panel.top &&
    Math.abs(gap) < BESIDE_PANEL &&
    panel.offset > 0 &&
    panel.offset < 1;
  if (isBeside) return true;
  const at = gap / (source[normal] - point[normal]);
  const across = point[along] + at * (source[along] - point[along]) - (alongY ? j : i);
  const z = point[2] + at * (source[2] - point[2]);
  return at > 0 && at < 1 && across >= 0 && across < 1 && z > panel.bottom && z < panel.top;
}

/** How much of a source the point sees. It walks the cells on the line from the point, at 0, to the source, at 1. */
function seenOf(
  terrain: Terrain,
  point: Float64Array,
  source: Vector,
  isOnSurface: boolean,
  clearness: Clearness | undefined,
): number {
  const { grid, blocks } = terrain;
  let seen = 1;
  const x = point[0];
  const y = point[1];
  const z = point[2];
  const east = source[0] - x;
  const south = source[1] - y;
  const up = source[2] - z;
  let i = Math.floor(x) | 0;
  let j = Math.floor(y) | 0;
  const perX = 1 / Math.abs(east);
  const perY = 1 / Math.abs(south);
  let nextX = (east < 0 ? x - i : i + 1 - x) * perX;
  let nextY = (south < 0 ? y - j : j + 1 - y) * perY;
  for (let enter = 0; enter < 1; ) {
    const leave = Math.min(nextX, nextY, 1);
    const { ground, ceiling, panel } = blocks[tileIndexAt(grid, i, j)];
    const from = z + enter * up;
    const to = z + leave * up;
    if (leave > 0 && (passesThrough(ground, from, to) || passesThrough(ceiling, from, to))) return 0;
    if (panel && clearness && meetsPanel(terrain, i, j, point, source, isOnSurface))
      seen *= clearness(j * grid.width + i);
    if (nextX < nextY) {
      i += east < 0 ? -1 : 1;
      nextX += perX;
    } else {
      j += south < 0 ? -1 : 1;
      nextY += perY;
    }
    enter = leave;
  }
  return seen;
}

/** From 0 to 1. */
export function shareAt(
  terrain: Terrain,
  lamp: Lamp,
  point: Float64Array,
  normal: Vector | undefined,
  clearness: Clearness | undefined,
): number {
  const east = lamp.x - point[0];
  const south = lamp.y - point[1];
  const up = lamp.z - point[2];
  const squared = east * east + south * south + up * up;
  const nearness = 1 - squared / (lamp.radius * lamp.radius);
  if (nearness <= 0) return 0;
  const cosine = normal ? (east * normal[0] + south * normal[1] + up * normal[2]) / Math.sqrt(squared) : 1;
  let seen = 0;
  for (const source of lamp.sources) seen += seenOf(terrain, point, source, normal !== undefined, clearness);
  return (nearness * nearness * (1 + cosine) * seen) / (2 * lamp.sources.length);
}

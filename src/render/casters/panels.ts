// Doors, fences and grates: thin walls inside a cell, seen through where their texels are clear.

import {
  BLOCK_PANEL_OFFSET,
  EAST,
  IS_MASKED,
  LEAF_BOTTOM,
  LEAF_FROM,
  LEAF_RUNS_ALONG_Y,
  LEAF_TO,
  LEAF_TOP,
  NORTH,
  PANEL,
  SECOND_LEAF,
  SOUTH,
  SPAN_TO,
  TOP,
  WEST,
} from '../kernels/layout';
import { claimMasked } from './masked';
import { materialOf } from './materials';
import * as ray from './ray';
import { setAcross, showSurface, surfaceId } from './spans';
import * as terrain from './terrain';

/** Casts the panel of a cell into the column that the ray is aimed at. */
export function castPanel(column: usize, cell: i32): void {
  const block = terrain.blockAt(cell);
  let leaf = materialOf(surfaceId(PANEL, TOP, cell), 0);
  const alongY = load<bool>(leaf, LEAF_RUNS_ALONG_Y);
  const row = cell / terrain.width;
  const i = <f64>(cell - row * terrain.width);
  const j = <f64>row;
  const offset = load<f64>(block, BLOCK_PANEL_OFFSET);
  const depth = alongY ? (i + offset - ray.eyeX) / ray.x : (j + offset - ray.eyeY) / ray.y;
  const u = alongY ? ray.eyeY - j + depth * ray.y : ray.eyeX - i + depth * ray.x;
  if (!(depth > 0 && u >= 0 && u < 1)) return;
  const which = u >= load<f64>(leaf, LEAF_TO) ? SECOND_LEAF : 0;
  if (which) leaf = materialOf(surfaceId(PANEL, TOP, cell) | which, 0);
  if (u < load<f64>(leaf, LEAF_FROM) || u >= load<f64>(leaf, LEAF_TO)) return;

  const id = surfaceId(PANEL, alongY ? (ray.x < 0 ? EAST : WEST) : ray.y < 0 ? SOUTH : NORTH, cell);
  const scale = ray.scaleAt(depth);
  const top = load<f64>(leaf, LEAF_TOP);
  const to = ray.rowBelowFoot(load<f64>(leaf, LEAF_BOTTOM), scale);
  for (let from = ray.rowBelow(top, scale); from < to; ) {
    const storey = ray.storeyAt(from, depth, top);
    const end = min(ray.rowAfterStorey(from, storey, scale), to);
    for (let span = claimMasked(column, from, end, depth, PANEL); span; ) {
      const material = materialOf(id | which, storey);
      if (
        showSurface(span, id, material, IS_MASKED, depth, f64x2(u, <f64>storey - ray.eyeZ), f64x2(0, -depth))
      )
        setAcross(span, material, depth * ray.sweepAlong(alongY), 0);
      span = claimMasked(column, load<i32>(span, SPAN_TO), end, depth, PANEL);
    }
    from = end;
  }
}

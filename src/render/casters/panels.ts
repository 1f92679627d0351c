// Doors, fences and grates: thin walls inside a cell, seen through where their texels are clear.

import {
  BLOCK_PANEL,
  BLOCK_PANEL_OFFSET,
  BOX_BOTTOM,
  BOX_TOP,
  EAST,
  IS_MASKED,
  MATERIAL_OPEN,
  MATERIAL_RUNS_ALONG_Y,
  NORTH,
  PANEL,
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
  const whole = materialOf(surfaceId(PANEL, TOP, cell), 0);
  const alongY = load<bool>(whole, MATERIAL_RUNS_ALONG_Y);
  const row = cell / terrain.width;
  const i = <f64>(cell - row * terrain.width);
  const j = <f64>row;
  const offset = load<f64>(block, BLOCK_PANEL_OFFSET);
  const depth = alongY ? (i + offset - ray.eyeX) / ray.x : (j + offset - ray.eyeY) / ray.y;
  const u = alongY ? ray.eyeY - j + depth * ray.y : ray.eyeX - i + depth * ray.x;
  if (!(depth > 0 && u >= load<f64>(whole, MATERIAL_OPEN) && u < 1)) return;

  const id = surfaceId(PANEL, alongY ? (ray.x < 0 ? EAST : WEST) : ray.y < 0 ? SOUTH : NORTH, cell);
  const scale = ray.scaleAt(depth);
  const top = load<f64>(block, BLOCK_PANEL + BOX_TOP);
  const to = ray.rowBelow(load<f64>(block, BLOCK_PANEL + BOX_BOTTOM), scale);
  for (let from = ray.rowBelow(top, scale); from < to; ) {
    const storey = ray.storeyAt(from, depth, top);
    const end = min(ray.rowAfterStorey(from, storey, scale), to);
    for (let span = claimMasked(column, from, end, depth, PANEL); span; ) {
      const material = materialOf(id, storey);
      if (
        showSurface(span, id, material, IS_MASKED, depth, f64x2(u, <f64>storey - ray.eyeZ), f64x2(0, -depth))
      )
        setAcross(span, material, depth * ray.sweepAlong(alongY), 0);
      span = claimMasked(column, load<i32>(span, SPAN_TO), end, depth, PANEL);
    }
    from = end;
  }
}

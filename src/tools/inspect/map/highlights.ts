// Cells, faces and points that a report wants to point out.

import type { Color } from '../../../base/bitmap.ts';
import type { Face } from '../../../render/model/scene.ts';
import { INKS, stroke } from './marks.ts';
import { type Plot, toSheet } from './plot.ts';

/** A whole cell, one side of it, or a point. */
export type Highlight = (
  | { readonly cell: readonly [i: number, j: number]; readonly face?: Face }
  | { readonly x: number; readonly y: number }
) & {
  readonly ink?: Color;
  /** The legend's text for this colour. The font has only lower case, digits and a few signs. */
  readonly meaning?: string;
};

/** The two ends of each side, relative to the cell's north-west corner. */
const SIDES = {
  north: [0, 0, 1, 0],
  east: [1, 0, 1, 1],
  south: [0, 1, 1, 1],
  west: [0, 0, 0, 1],
} as const;

/** Draws cells first, then sides and points. */
export function drawHighlights(plot: Plot, highlights: readonly Highlight[]): void {
  const { sheet, cellSize } = plot;
  for (const each of highlights) {
    if (!('cell' in each) || each.face) continue;
    sheet.fill(...toSheet(plot, ...each.cell), cellSize, cellSize, each.ink ?? INKS.highlight, 0.45);
  }
  for (const each of highlights) {
    const { ink = INKS.highlight } = each;
    if (!('cell' in each)) {
      const [at, radius] = [toSheet(plot, each.x, each.y), Math.max(cellSize * 0.42, 4)];
      sheet.ring(at, radius, 5, INKS.outline);
      sheet.ring(at, radius, 3, ink);
    } else if (each.face) {
      const [[i, j], [x0, y0, x1, y1]] = [each.cell, SIDES[each.face]];
      const ends = [toSheet(plot, i + x0, j + y0), toSheet(plot, i + x1, j + y1)];
      if (cellSize < 16) sheet.line(ends[0], ends[1], Math.max(cellSize / 6, 1), ink);
      else stroke(sheet, ends, cellSize / 12 + 1, ink);
    }
  }
}

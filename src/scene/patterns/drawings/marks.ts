// Small details that many patterns share.

import type { Canvas } from '../canvas.ts';
import { AREA, SIZE } from '../relief.ts';

/** A dark line that wanders downwards, with a lit lip. */
export function crack(canvas: Canvas, x: number, y: number, length: number): void {
  const lean = canvas.between(0, 1) * 2 - 1;
  let column = x;
  for (let step = 0; step < length; step++) {
    const depth = 16 + Math.floor((32 * (length - step)) / length);
    canvas.shade(column, y + step, 1, 1, -depth);
    canvas.shade(column + 1, y + step, 1, 1, depth >> 2);
    column += lean * [-1, 0, 1, 1][canvas.between(0, 3)];
  }
}

/** Scatters small hollows, or small bumps where `tone` is negative. */
export function pits(canvas: Canvas, count: number, tone: number): void {
  for (let pit = 0; pit < count; pit++) {
    const x = canvas.between(0, SIZE - 1);
    const y = canvas.between(0, SIZE - 1);
    const width = canvas.between(1, 2);
    canvas.shade(x, y, width, 1, -tone);
    canvas.shade(x, y + 1, width, 1, tone >> 1);
  }
}

/** A round head two texels across, and its shadow. */
export function rivet(canvas: Canvas, x: number, y: number, material: number): void {
  canvas.shade(x + 1, y + 1, 2, 2, -36);
  canvas.fill(x, y, 2, 2, material, 20);
  canvas.dot(x, y, material, 60);
  canvas.dot(x + 1, y + 1, material, -12);
}

/** A raised bar that throws a shadow on what is behind it. */
export function bar(
  canvas: Canvas,
  x: number,
  y: number,
  width: number,
  height: number,
  material: number,
): void {
  canvas.shade(x + 1, y + height, width, 1, -36);
  canvas.shade(x + width, y + 1, 1, height - 1, -28);
  canvas.fill(x, y, width, height, material, 0);
  canvas.bevel(x, y, width, height, 28);
}

/** Draws rows of characters: a digit is a tone, 0 darkest, 4 plain and 9 lightest; the rest is left as it was. */
export function figure(
  canvas: Canvas,
  x: number,
  y: number,
  material: number,
  rows: readonly string[],
): void {
  rows.forEach((row, down) => {
    for (let across = 0; across < row.length; across++) {
      if (row[across] !== ' ') canvas.dot(x + across, y + down, material, (Number(row[across]) - 4) * 12);
    }
  });
}

/** Spreads patches of a material, first along the dark joints. The higher `level` is, the fewer. */
export function overgrow(canvas: Canvas, material: number, level: number): void {
  const { materials, tones, relief } = canvas;
  for (let at = 0; at < AREA; at++) {
    // The relief is read half a tile away, or every patch would sit on a pale lump.
    const growth = relief[at ^ (AREA >> 1)] - tones[at] - level;
    if (growth < 0) continue;
    materials[at] = material;
    tones[at] = (tones[at] >> 1) + (growth < 16 ? -16 : 0);
  }
}

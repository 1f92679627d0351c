// Things that look the same from every side, as a sprite must.

import type { Canvas, Pattern } from '../canvas.ts';
import { IRON } from './decals.ts';
import { crack } from './marks.ts';
import { WOOD } from './woodwork.ts';

/** A length of the outline: its rows, its radius at the top and at the bottom, its material, and its number of grooves. */
type Section = readonly [rows: number, top: number, bottom: number, material?: number, grooves?: number];

/** Clears the canvas and stacks the sections down its middle, so that the last stands on the bottom row. */
function turn(canvas: Canvas, sections: readonly Section[]): void {
  canvas.clear();
  let y = canvas.height - sections.reduce((sum, [rows]) => sum + rows, 0);
  let above = 0;
  for (const [rows, top, bottom, material = 0, grooves = 0] of sections) {
    // What widens downwards faces the light, as does a ledge; what lies under an overhang is in shadow.
    const tilt = (14 * (bottom - top)) / rows;
    for (let row = 0; row < rows; row++, y++) {
      const radius = Math.round(top + ((bottom - top) * row) / Math.max(1, rows - 1));
      const edge = row > 0 || top === above ? 0 : top > above ? 22 : -32;
      for (let x = -radius; x < radius; x++) {
        const across = (x + 0.5) / radius;
        const round = 52 * Math.sqrt(1 - across * across) - 20 * across - 44;
        const groove = ((across + (across * across * across) / 3 + 2) * grooves * 0.375) % 1 > 0.7 ? -24 : 0;
        canvas.dot(canvas.width / 2 + x, y, material, Math.round(round + groove + tilt + edge));
      }
    }
    above = bottom;
  }
}

export const sconce: Pattern = {
  materials: [IRON, WOOD],
  size: [16, 32],
  draw: (canvas) =>
    turn(canvas, [
      [2, 7, 7],
      [6, 6, 3, 0, 4],
      [7, 2, 2, 1],
      [3, 3, 3],
      [9, 2, 2, 1],
      [2, 3, 3],
      [3, 2, 1],
    ]),
};

export const brazier: Pattern = {
  materials: [[[150, 108, 58], 12]],
  size: [32, 32],
  draw: (canvas) =>
    turn(canvas, [
      [2, 15, 15],
      [4, 14, 12, 0, 8],
      [4, 11, 4, 0, 8],
      [4, 2, 2],
      [3, 4, 4],
      [8, 2, 3],
      [5, 3, 9],
      [2, 10, 10],
    ]),
};

export const barrel: Pattern = {
  materials: [WOOD, IRON],
  size: [32, 32],
  draw: (canvas) =>
    turn(canvas, [
      [2, 11, 11, 0, 7],
      [2, 12, 12, 1],
      [5, 12, 13, 0, 7],
      [2, 14, 14, 1],
      [10, 14, 14, 0, 7],
      [2, 14, 14, 1],
      [5, 13, 12, 0, 7],
      [2, 12, 12, 1],
      [2, 11, 11, 0, 7],
    ]),
};

export const urn: Pattern = {
  materials: [
    [[176, 98, 58], 12],
    [[58, 44, 44], 8],
  ],
  size: [32, 32],
  draw: (canvas) =>
    turn(canvas, [
      [2, 7, 7],
      [4, 5, 4],
      [4, 5, 10],
      [2, 11, 11],
      [4, 11, 11, 1, 9],
      [5, 11, 9],
      [8, 9, 4],
      [3, 4, 7],
    ]),
};

export const column: Pattern = {
  materials: [[[176, 168, 154], 16]],
  size: [32, 128],
  draw(canvas) {
    turn(canvas, [
      [4, 16, 16],
      [2, 14, 14],
      [7, 14, 10, 0, 5],
      [2, 11, 11],
      [100, 9, 10, 0, 6],
      [3, 12, 12],
      [2, 11, 11],
      [3, 13, 14],
      [5, 16, 16],
    ]);
    for (const y of [20, 70]) crack(canvas, canvas.between(12, 20), y + canvas.between(0, 24), 14);
  },
};

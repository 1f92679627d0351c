// Flat things that stand across a cell.

import { atan2, length } from '../math/trig.ts';
import type { Canvas, Pattern } from './canvas.ts';
import { IRON, RING } from './fittings.ts';
import { bar, figure, rivet } from './marks.ts';
import { SIZE } from './relief.ts';
import { board, WOOD } from './woodwork.ts';

export const gate: Pattern = {
  materials: [WOOD, IRON],
  draw(canvas) {
    for (let x = 0; x < SIZE; x += 8) board(canvas, x, 0, 8, SIZE, 0);
    for (const y of [9, 49]) {
      bar(canvas, 0, y, SIZE, 6, 1);
      for (let x = 3; x < SIZE; x += 8) rivet(canvas, x, y + 2, 1);
    }
    canvas.shade(10, 30, 6, 6, -24);
    figure(canvas, 9, 29, 1, RING);
  },
};

export const grate: Pattern = {
  materials: [IRON],
  draw(canvas) {
    canvas.clear();
    for (let x = 3; x < SIZE; x += 8) {
      canvas.fill(x, 0, 1, SIZE, 0, 24);
      canvas.fill(x + 1, 0, 1, SIZE, 0, -24);
    }
    for (const y of [12, 48]) {
      bar(canvas, -1, y, SIZE, 3, 0);
      for (let x = 3; x < SIZE; x += 8) rivet(canvas, x, y, 0);
    }
  },
};

export const fence: Pattern = {
  materials: [WOOD],
  draw(canvas) {
    canvas.clear();
    for (const y of [44, 56]) canvas.fill(0, y, SIZE, 3, 0, -28);
    for (let x = 2; x < SIZE; x += 8) {
      const top = canvas.between(37, 39);
      board(canvas, x, top, 5, SIZE - top, 0);
      figure(canvas, x, top - 2, 0, ['  6', ' 653']);
    }
  },
};

const [LEAD, GROUND, PETAL, HEART] = [0, 1, 2, 3];
/** A rose window from its middle outwards: each ring's outer radius, its number of panes, and their two colours. */
const ROSE = [
  [6, 1, HEART, HEART],
  [15, 8, PETAL, HEART],
  [24, 16, GROUND, PETAL],
  [30, 24, GROUND, GROUND],
];

/** One texel of the window, `radius` from its middle and `turn` of the way round. */
function glaze(canvas: Canvas, x: number, y: number, radius: number, turn: number): void {
  const ring = ROSE.find(([outer]) => radius < outer) ?? ROSE[ROSE.length - 1];
  const [outer, panes, even, odd] = ring;
  const place = turn * panes + 0.5;
  const offCentre = panes > 1 ? Math.abs((place % 1) - 0.5) : 0;
  const toSide = ((0.5 - offCentre) * 2 * Math.PI * radius) / panes;
  // Panes end in a point, like petals.
  const toTip = outer - radius - offCentre * offCentre * 12;
  if (toTip < 1 || (panes > 1 && toSide < 0.6)) canvas.dot(x, y, LEAD, 0);
  else canvas.dot(x, y, Math.floor(place) % 2 ? odd : even, Math.round(Math.min(toSide, toTip) * 14) - 20);
}

export const window: Pattern = {
  materials: [
    [[34, 30, 42], 8],
    [[58, 124, 224], 30],
    [[214, 52, 84], 30],
    [[250, 196, 72], 20],
  ],
  draw(canvas) {
    canvas.clear();
    for (let y = 0; y < SIZE; y++) {
      for (let x = 0; x < SIZE; x++) {
        const [dx, dy] = [x - 31.5, y - 31.5];
        const radius = length(dx, dy);
        if (radius < 31.5) glaze(canvas, x, y, radius, 1 + atan2(dy, dx) / 360);
      }
    }
  },
};

// Flat things that stand across a cell.

import { atan2, length } from '../../../base/math/trig.ts';
import type { Canvas, Pattern } from '../canvas.ts';
import { SIZE } from '../relief.ts';
import { IRON, RING } from './decals.ts';
import { bar, figure, rivet } from './marks.ts';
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
  { outer: 6, panes: 1, even: HEART, odd: HEART },
  { outer: 15, panes: 8, even: PETAL, odd: HEART },
  { outer: 24, panes: 16, even: GROUND, odd: PETAL },
  { outer: 30, panes: 24, even: GROUND, odd: GROUND },
];

type Ring = (typeof ROSE)[number];

/** One texel of the window, `radius` from its middle and `turn` of the way round. */
function glaze(canvas: Canvas, x: number, y: number, ring: Ring, radius: number, turn: number): void {
  const { outer, panes, even, odd } = ring;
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
    const middle = SIZE / 2;
    // Angles are slow to find, so each serves all four quarters.
    for (let down = 0; down < middle; down++) {
      for (let across = 0; across < middle; across++) {
        const radius = length(across + 0.5, down + 0.5);
        if (radius >= middle - 0.5) break;
        const angle = atan2(down + 0.5, across + 0.5);
        const ring = ROSE.find(({ outer }) => radius < outer) ?? ROSE[ROSE.length - 1];
        glaze(canvas, middle + across, middle + down, ring, radius, 1 + angle / 360);
        glaze(canvas, middle + across, middle - 1 - down, ring, radius, 1 - angle / 360);
        glaze(canvas, middle - 1 - across, middle + down, ring, radius, 1 + (180 - angle) / 360);
        glaze(canvas, middle - 1 - across, middle - 1 - down, ring, radius, 1 - (180 - angle) / 360);
      }
    }
  },
};

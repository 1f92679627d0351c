// Things set in or hung on the `stone` pattern. With the same seed and colours they match the wall beside them.

import { type Canvas, CLEAR, type Finish, type Pattern } from '../canvas.ts';
import { SIZE } from '../relief.ts';
import { bar, figure, rivet } from './marks.ts';
import { drawStonework, STONE, STONEWORK } from './masonry.ts';
import { board, WOOD } from './woodwork.ts';

export const IRON: Finish = [[78, 80, 92], 14];
const MIDDLE = SIZE / 2;
const ARCH = { spring: 24, inner: 17, outer: 23 };

/** Half the width, on row `y`, of a round arch with upright sides. */
function halfSpan(radius: number, y: number): number {
  const rise = Math.max(0, ARCH.spring - y - 0.5);
  return rise < radius ? Math.round(Math.sqrt(radius * radius - rise * rise)) : 0;
}

/** A stone wall with an archway in it. What `drawInside` draws shows through the opening. */
function archway(canvas: Canvas, drawInside: () => void): void {
  drawStonework(canvas);
  for (let y = 1; y < SIZE; y++) {
    const half = halfSpan(ARCH.outer, y);
    canvas.fill(MIDDLE - half - 1, y, 2 * half + 2, 1, STONE, -56);
    canvas.fill(MIDDLE - half, y, 2 * half, 1, STONE, y >= ARCH.spring && y % 10 === 3 ? -48 : 12);
    canvas.shade(MIDDLE - half, y, 1, 1, 20);
    canvas.shade(MIDDLE + half - 1, y, 1, 1, -28);
  }
  for (const [dx, dy] of [
    [-0.87, 0.5],
    [-0.56, 0.83],
    [-0.17, 0.98],
  ]) {
    for (let radius = ARCH.inner; radius <= ARCH.outer; radius++) {
      const [x, y] = [Math.round(dx * radius), ARCH.spring - Math.round(dy * radius)];
      canvas.dot(MIDDLE + x, y, STONE, -44);
      canvas.dot(MIDDLE - 1 - x, y, STONE, -44);
    }
  }
  const wall = { materials: canvas.materials.slice(), tones: canvas.tones.slice() };
  drawInside();
  for (let y = 0; y < SIZE; y++) {
    const half = halfSpan(ARCH.inner, y);
    // The arch throws a shadow inwards, deepest at the top and on the left.
    const lit = halfSpan(ARCH.inner, y - 3);
    const [left, right] = [half - Math.max(0, lit - 3), half - Math.max(0, lit - 1)];
    canvas.shade(MIDDLE - half, y, left, 1, -32);
    canvas.shade(MIDDLE + half - right, y, right, 1, -32);
    for (const start of [y * SIZE, y * SIZE + MIDDLE + half]) {
      canvas.materials.set(wall.materials.subarray(start, start + MIDDLE - half), start);
      canvas.tones.set(wall.tones.subarray(start, start + MIDDLE - half), start);
    }
  }
}

export const arch: Pattern = {
  materials: STONEWORK,
  draw: (canvas) => archway(canvas, () => canvas.clear()),
};

export const battlement: Pattern = {
  materials: STONEWORK,
  draw(canvas) {
    drawStonework(canvas);
    canvas.fill(0, 0, SIZE, 33, CLEAR, 0);
    for (const x of [-6, 26]) {
      canvas.fill(x, 33, 12, 16, CLEAR, 0);
      canvas.bevel(x + 12, 33, 20, 16, 24);
    }
  },
};

export const RING = ['  88  ', ' 7447 ', '7 11 5', '7    4', '6    3', ' 5432 '];

export const door: Pattern = {
  materials: [...STONEWORK, WOOD, IRON],
  draw(canvas) {
    const [wood, iron] = [2, 3];
    archway(canvas, () => {
      for (let x = 15; x < 49; x += 7) board(canvas, x, 0, 7, SIZE, wood);
      for (const y of [21, 50]) {
        bar(canvas, 13, y, 38, 5, iron);
        for (let x = 18; x < 48; x += 7) rivet(canvas, x, y + 1, iron);
      }
      canvas.shade(40, 35, 6, 6, -24);
      figure(canvas, 39, 34, iron, RING);
    });
  },
};

export const bars: Pattern = {
  materials: [...STONEWORK, IRON, [[22, 20, 30], 30]],
  draw(canvas) {
    const [iron, gloom] = [2, 3];
    archway(canvas, () => {
      canvas.fill(0, 0, SIZE, SIZE, gloom, -24);
      for (let y = 54; y < SIZE; y++) canvas.fill(0, y, SIZE, 1, STONE, (y - 54) * 4 - 80);
      for (let x = 19; x < 48; x += 6) bar(canvas, x, 0, 2, SIZE, iron);
      for (const y of [22, 48]) {
        bar(canvas, 13, y, 38, 4, iron);
        for (let x = 19; x < 48; x += 6) rivet(canvas, x, y + 1, iron);
      }
    });
  },
};

const TOWER = [
  '65 665 64',
  '54 554 43',
  '555544443',
  ' 3333332 ',
  ' 6544443 ',
  ' 654 443 ',
  ' 654 443 ',
  ' 6544443 ',
  ' 6544443 ',
  ' 654 443 ',
  ' 65   43 ',
  '665   443',
  '544   332',
];
/** The tones of hanging cloth from left to right. */
const FOLDS = [12, 16, 8, 0, -12, -20, -8, 4, 12, 8, 4, 0, 0, 0, -4, -12, -20, -8, 8, 4, -4, -12, -24];

export const banner: Pattern = {
  materials: [...STONEWORK, [[156, 34, 44], 4], [[222, 174, 70], 6]],
  draw(canvas) {
    const [cloth, gold] = [2, 3];
    drawStonework(canvas);
    bar(canvas, 16, 6, 31, 2, gold);
    for (const x of [14, 46]) bar(canvas, x, 5, 3, 4, gold);
    FOLDS.forEach((tone, across) => {
      const x = 20 + across;
      const fromMiddle = Math.abs(across - 11);
      const hem = 56 - fromMiddle;
      canvas.shade(x + 2, 9, 1, hem - 7, -32);
      canvas.fill(x, 5, 1, hem - 5, cloth, tone);
      canvas.shade(x, 5, 1, 2, 16);
      canvas.shade(x, 9, 1, 1, -24);
      if (fromMiddle < 10) canvas.dot(x, 12, gold, tone - 8);
      if (fromMiddle < 10) canvas.fill(x, hem - 5, 1, 2, gold, tone - 8);
      if (fromMiddle === 9) canvas.fill(x, 12, 1, hem - 16, gold, tone - 12);
    });
    figure(canvas, 27, 22, gold, TOWER);
  },
};

const FLAME = [
  '    3   ',
  '   34   ',
  '   44  3',
  '  3453  ',
  '  45543 ',
  '3 456543',
  ' 3566654',
  '34666664',
  '45666664',
  '45666653',
  '34666643',
  ' 345543 ',
];
const FLAME_CORE = [' 4  ', ' 54 ', '4674', '5885', '5995', ' 77 '];
const SCONCE = ['7 7  5 3', '87665432', ' 654321 ', '  5321  '];

export const torch: Pattern = {
  materials: [...STONEWORK, [[244, 124, 32], 0], [[255, 220, 104], 0], IRON, WOOD],
  draw(canvas) {
    const [flame, core, iron, wood] = [2, 3, 4, 5];
    drawStonework(canvas);
    for (const radius of [24, 19, 14, 10]) {
      for (let dy = 1 - radius; dy < radius; dy++) {
        const half = Math.round(Math.sqrt(radius * radius - dy * dy));
        canvas.shade(MIDDLE - half, 24 + dy, 2 * half, 1, 11);
      }
    }
    canvas.shade(30, 30, 5, 20, -36);
    bar(canvas, 28, 35, 8, 7, iron);
    bar(canvas, 30, 29, 4, 17, wood);
    bar(canvas, 29, 37, 6, 3, iron);
    figure(canvas, 28, 15, flame, FLAME);
    figure(canvas, 30, 21, core, FLAME_CORE);
    figure(canvas, 28, 26, iron, SCONCE);
  },
};

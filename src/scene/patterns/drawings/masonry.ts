import type { Canvas, Finish, Pattern } from '../canvas.ts';
import { SIZE } from '../relief.ts';
import { crack, overgrow, pits } from './marks.ts';

export const STONE = 0;
const MORTAR = 1;
const MOSS = 2;

export const STONEWORK: readonly Finish[] = [
  [[132, 128, 124], 24],
  [[72, 66, 64], 24],
];

/** A block with chipped corners, and the joints to its right and below. */
function block(canvas: Canvas, x: number, y: number, width: number, height: number, joint: number): void {
  const wide = width - joint;
  const high = height - joint;
  canvas.fill(x, y, wide, high, STONE, canvas.between(-16, 10));
  canvas.bevel(x, y, wide, high, 24);
  if (high > 8) canvas.bevel(x + 1, y + 1, wide - 2, high - 2, 10);
  canvas.shade(x + 1, y + high, wide, 1, -24);
  for (let corner = 0; corner < 4; corner++) {
    const chip = canvas.between(0, high > 8 ? 3 : 1);
    const [right, low] = [corner & 1, corner >> 1];
    for (let row = 0; row < chip; row++) {
      const cut = chip - row;
      canvas.fill(right ? x + wide - cut : x, low ? y + high - 1 - row : y + row, cut, 1, MORTAR, -24);
    }
  }
}

/** Four courses of uneven blocks. */
export function drawStonework(canvas: Canvas): void {
  canvas.fill(0, 0, SIZE, SIZE, MORTAR, -12);
  for (let course = 0; course < 4; course++) {
    const start = (course % 2) * 11 + 4;
    const joints = [0, 21, 43].map((joint) => start + joint + canvas.between(-3, 3));
    if (canvas.between(0, 3) === 0) joints.splice(1, 2, joints[1] + 16);
    joints.forEach((x, index) => {
      block(canvas, x, course * 16 + 1, (joints[index + 1] ?? joints[0] + SIZE) - x, 16, 2);
    });
    if (canvas.between(0, 2) > 0) crack(canvas, joints[1] + 8, course * 16 + 1, canvas.between(6, 13));
  }
  pits(canvas, 28, 20);
}

export const stone: Pattern = { materials: STONEWORK, draw: drawStonework };

export const mossy: Pattern = {
  materials: [...STONEWORK, [[82, 106, 54], 36]],
  draw(canvas) {
    drawStonework(canvas);
    overgrow(canvas, MOSS, 28);
  },
};

export const bricks: Pattern = {
  materials: [
    [[160, 74, 54], 22],
    [[112, 98, 88], 24],
  ],
  draw(canvas) {
    canvas.fill(0, 0, SIZE, SIZE, MORTAR, -12);
    for (let course = 0; course < 8; course++) {
      for (let x = 4 + (course % 2) * 8; x < SIZE; x += 16) {
        block(canvas, x, course * 8, 16, 8, 1);
        if (canvas.between(0, 7) === 0) canvas.shade(x, course * 8, 15, 7, -16);
      }
    }
    crack(canvas, canvas.between(0, SIZE), canvas.between(0, SIZE), 14);
    pits(canvas, 36, 20);
  },
};

/** Slabs of several sizes that fill a square of 4 × 4: x, y, width and height. */
const PAVING = [
  [0, 0, 2, 2],
  [2, 0, 1, 1],
  [3, 3, 1, 2],
  [2, 1, 2, 2],
  [0, 2, 1, 2],
  [1, 2, 1, 1],
  [1, 3, 2, 1],
];

export const flagstones: Pattern = {
  materials: [
    [[134, 122, 106], 20],
    [[66, 58, 50], 24],
  ],
  draw(canvas) {
    canvas.fill(0, 0, SIZE, SIZE, MORTAR, 0);
    for (const [x, y, width, height] of PAVING) {
      block(canvas, x * 16, y * 16, width * 16, height * 16, 1);
      if (width + height > 3) crack(canvas, x * 16 + canvas.between(10, 22), y * 16, canvas.between(10, 22));
    }
    pits(canvas, 32, 16);
  },
};

export const marble: Pattern = {
  materials: [
    [[208, 202, 188], 6],
    [[52, 92, 86], 10],
  ],
  draw(canvas) {
    const half = SIZE / 2;
    for (let tile = 0; tile < 4; tile++) {
      const [column, row] = [tile & 1, tile >> 1];
      const dark = column ^ row;
      const lean = canvas.between(0, 1) * 2 - 1;
      const phase = canvas.between(0, 255);
      canvas.fill(column * half, row * half, half, half, dark, 0);
      for (let y = row * half; y < (row + 1) * half; y++) {
        for (let x = column * half, at = y * SIZE + x; x < (column + 1) * half; x++, at++) {
          // Veins are diagonal stripes that the relief pushes about.
          const stripe = (phase + 6 * lean * x + 9 * y + (canvas.relief[at] >> 1)) & 255;
          if (stripe < 56) canvas.tones[at] = (stripe > 16 && stripe < 34 ? 20 : 8) * (dark ? 1 : -1);
        }
      }
      canvas.bevel(column * half, row * half, half, half, 24);
    }
  },
};

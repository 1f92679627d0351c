import type { Canvas, Finish, Pattern } from '../canvas.ts';
import { SIZE } from '../relief.ts';
import { bar, crack, figure, rivet } from './marks.ts';

export const WOOD: Finish = [[134, 88, 50], 10];

const KNOT = [' 3 ', '323', '212', '202', '212', '325', ' 5 '];

/** An upright board with grain, and a dark gap on its right. */
export function board(
  canvas: Canvas,
  x: number,
  y: number,
  width: number,
  height: number,
  wood: number,
): void {
  canvas.fill(x, y, width, height, wood, canvas.between(-14, 8));
  for (let streak = 0; streak < (width * height) / 48; streak++) {
    const length = canvas.between(4, 18);
    const top = canvas.between(0, height - 1);
    const clipped = height === SIZE ? length : Math.min(length, height - top);
    canvas.shade(x + canvas.between(1, width - 2), y + top, 1, clipped, streak % 3 ? -12 : 10);
  }
  canvas.shade(x, y, 1, height, 18);
  canvas.shade(x + width - 2, y, 1, height, -14);
  canvas.fill(x + width - 1, y, 1, height, wood, -64);
}

export const planks: Pattern = {
  materials: [WOOD, [[66, 60, 60], 14]],
  draw(canvas) {
    const edges = [0, 13, 26, 38, 51, SIZE];
    for (let plank = 0; plank < 5; plank++) {
      const x = edges[plank];
      const width = edges[plank + 1] - x;
      const end = plank * 26 + canvas.between(4, 12);
      board(canvas, x, 0, width, SIZE, 0);
      canvas.fill(x, end, width, 1, 0, -60);
      canvas.shade(x, end + 1, width - 1, 1, 18);
      for (const y of [end - 4, end + 3]) {
        rivet(canvas, x + 2, y, 1);
        rivet(canvas, x + width - 5, y, 1);
      }
      if (canvas.between(0, 1))
        figure(canvas, x + canvas.between(3, 6), end + canvas.between(12, 44), 0, KNOT);
    }
  },
};

export const timber: Pattern = {
  materials: [
    [[212, 196, 160], 10],
    [[98, 64, 42], 12],
  ],
  draw(canvas) {
    crack(canvas, canvas.between(10, 20), 5, 16);
    crack(canvas, canvas.between(40, 50), 40, 14);
    for (let y = 5; y < 35; y++) {
      const inset = Math.floor((y - 5) * 0.8);
      for (const x of [2 + inset, 57 - inset]) {
        canvas.shade(x + 5, y, 2, 1, -24);
        canvas.fill(x, y, 5, 1, 1, -6);
        canvas.dot(x, y, 1, 14);
        canvas.dot(x + 4, y, 1, -32);
      }
    }
    canvas.shade(36, 38, 2, 24, -24);
    board(canvas, 29, 38, 7, 24, 1);
    for (const y of [-3, 33]) {
      canvas.shade(0, y + 7, SIZE, 1, -16);
      bar(canvas, 0, y, SIZE, 7, 1);
      for (let x = 0; x < SIZE; x += 6) canvas.shade(x, y + canvas.between(1, 5), 12, 1, -12);
    }
    canvas.shade(4, 0, 2, SIZE, -24);
    board(canvas, -4, 0, 8, SIZE, 1);
  },
};

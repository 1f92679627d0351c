import { type Pattern, SIZE } from './canvas.ts';

function coursed(color: readonly [number, number, number], width: number, height: number): Pattern {
  return {
    materials: [
      [color, 12],
      [[84, 76, 70], 12],
    ],
    draw(canvas) {
      canvas.fill(0, 0, SIZE, SIZE, 1, -20);
      for (let y = 0; y < SIZE; y += height) {
        for (let x = y % (2 * height) ? width / 2 : 0, n = 0; n < SIZE / width; n++, x += width) {
          canvas.fill(x, y, width - 1, height - 1, 0, canvas.between(-14, 10));
          canvas.bevel(x, y, width - 1, height - 1, 20);
        }
      }
    },
  };
}

export const bricks = coursed([156, 70, 50], 16, 8);
export const stone = coursed([126, 124, 120], 32, 16);
export const planks = coursed([134, 88, 48], 8, 64);
export const metal = coursed([92, 116, 132], 32, 32);

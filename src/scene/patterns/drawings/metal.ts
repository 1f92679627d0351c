import type { Pattern } from '../canvas.ts';
import { SIZE } from '../relief.ts';
import { pits, rivet } from './marks.ts';

const STEEL = 0;
const RUST = 1;

export const metal: Pattern = {
  materials: [
    [[98, 122, 136], 7],
    [[128, 88, 62], 24],
  ],
  draw(canvas) {
    const half = SIZE / 2;
    const vent = canvas.between(0, 3);
    for (let plate = 0; plate < 4; plate++) {
      const [x, y] = [(plate & 1) * half, (plate >> 1) * half];
      const tone = canvas.between(-8, 4);
      for (let band = 0; band < 4; band++) canvas.fill(x, y + band * 8, half, 8, STEEL, tone + 9 - band * 6);
      for (let scratch = 0; scratch < 10; scratch++) {
        canvas.shade(x + canvas.between(1, 18), y + canvas.between(2, 28), canvas.between(4, 12), 1, 6);
      }
      canvas.bevel(x, y, half - 1, half - 1, 32);
      canvas.fill(x, y + half - 1, half, 1, STEEL, -68);
      canvas.fill(x + half - 1, y, 1, half, STEEL, -68);
      for (let corner = 0; corner < 4; corner++) {
        const [left, top] = [x + 3 + (corner & 1) * 23, y + 3 + (corner >> 1) * 23];
        const stain = canvas.between(-6, corner < 2 ? 10 : 2);
        canvas.fill(left, top + 2, 1, stain, RUST, -8);
        canvas.fill(left + 1, top + 2, 1, stain >> 1, RUST, -20);
        rivet(canvas, left, top, STEEL);
      }
      if (plate !== vent) continue;
      for (let slot = y + 9; slot < y + 24; slot += 4) {
        canvas.fill(x + 8, slot, 15, 2, STEEL, -52);
        canvas.shade(x + 8, slot, 15, 1, -20);
        canvas.shade(x + 8, slot + 2, 15, 1, 24);
      }
    }
    pits(canvas, 14, 16);
  },
};

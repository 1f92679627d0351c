// Fire and water. Different seeds, shown in turn, make them move.

import { sin } from '../../../base/math/trig.ts';
import type { Canvas, Pattern } from '../canvas.ts';
import { AREA, SIZE } from '../relief.ts';
import { packStones } from './ground.ts';

/** A drop shape that stands on row `foot` and sways more towards its tip. */
function tongue(
  canvas: Canvas,
  x: number,
  foot: number,
  half: number,
  height: number,
  material: number,
): void {
  const phase = canvas.between(0, 359);
  for (let up = 0; up < height; up++) {
    const rise = (up + 1) / height;
    const reach = half * 3.4 * Math.sqrt(rise) * (1 - rise) * Math.sqrt(1 - rise * 0.8) + 0.5;
    const middle = x + sin(phase + up * 20) * rise * 2.4;
    const [left, right] = [Math.round(middle - reach), Math.round(middle + reach)];
    canvas.fill(left, foot - up, right - left, 1, material, Math.round(24 - 48 * rise));
  }
}

export const flame: Pattern = {
  materials: [
    [[232, 84, 24], 0],
    [[255, 164, 40], 0],
    [[255, 238, 164], 0],
  ],
  size: [32, 32],
  draw(canvas) {
    canvas.clear();
    const heights = [canvas.between(13, 20), canvas.between(24, 29), canvas.between(13, 20)];
    for (let spark = 0; spark < 3; spark++) canvas.dot(canvas.between(8, 23), canvas.between(0, 11), 1, 16);
    [1, 0.74, 0.44].forEach((scale, layer) => {
      heights.forEach((height, index) => {
        const [x, half] = [16 + (index - 1) * 6 * scale, index === 1 ? 6.5 : 3.5];
        tongue(canvas, x, 31, half * scale, Math.round(height * scale), layer);
      });
    });
  },
};

export const water: Pattern = {
  materials: [
    [[44, 108, 142], 8],
    [[150, 204, 214], 0],
  ],
  draw(canvas) {
    for (let ripple = 0; ripple < 70; ripple++) {
      const [x, y, length] = [canvas.between(0, SIZE), canvas.between(0, SIZE), canvas.between(6, 16)];
      canvas.shade(x, y, length, 2, 10);
      canvas.shade(x + 2, y + 2, length, 2, -9);
      if (ripple % 6 === 0) canvas.fill(x + 2, y, length - 4, 1, 1, canvas.between(-32, 0));
    }
  },
};

export const lava: Pattern = {
  materials: [
    [[74, 34, 30], 24],
    [[250, 112, 24], 30],
  ],
  draw(canvas) {
    packStones(canvas, 4);
    const { materials, tones, relief } = canvas;
    for (let at = 0; at < AREA; at++) {
      // The crust melts from its dark, low rims inwards.
      if (materials[at] === 1) tones[at] = 40;
      else if (tones[at] + (relief[at] >> 2) < -20) [materials[at], tones[at]] = [1, -24];
    }
  },
};

import type { Canvas, Pattern } from '../canvas.ts';
import { AREA, SIZE } from '../relief.ts';
import { pits } from './marks.ts';

/** Rounded stones, `across` to a side. A texel belongs to the nearest centre, and is joint where two are as near. */
export function packStones(canvas: Canvas, across: number): void {
  const spacing = SIZE / across;
  const reach = Math.ceil(spacing * 0.75);
  const { materials, tones } = canvas;
  const nearest = new Int16Array(AREA).fill(reach * reach);
  const second = nearest.slice();
  for (let stone = 0; stone < across * across; stone++) {
    const row = Math.floor(stone / across);
    const jitter = spacing >> 2;
    const x = Math.floor((stone + (row % 2) / 2) * spacing) + canvas.between(-jitter, jitter);
    const y = Math.floor(row * spacing) + canvas.between(-jitter, jitter);
    const tone = canvas.between(-10, 16);
    const curve = Math.round(2400 / (spacing * spacing));
    for (let dy = -reach; dy <= reach; dy++) {
      const start = ((y + dy) & (SIZE - 1)) * SIZE;
      const span = Math.floor(Math.sqrt(reach * reach - dy * dy));
      for (let dx = -span; dx <= span; dx++) {
        const at = start + ((x + dx) & (SIZE - 1));
        const squared = dx * dx + dy * dy;
        if (squared < nearest[at]) {
          second[at] = nearest[at];
          nearest[at] = squared;
          tones[at] = tone - ((squared * curve) >> 6) - (dx >> 1) - dy;
        } else if (squared < second[at]) second[at] = squared;
      }
    }
  }
  const joint = Math.round(spacing * 1.4);
  for (let at = 0; at < AREA; at++) {
    if (second[at] - nearest[at] >= joint) continue;
    materials[at] = 1;
    tones[at] = -16;
    // The stone below a joint catches the light, and the one above turns away from it.
    tones[(at + SIZE) & (AREA - 1)] += 20;
    tones[(at - SIZE) & (AREA - 1)] -= 12;
  }
}

export const cobbles: Pattern = {
  materials: [
    [[128, 126, 130], 16],
    [[66, 58, 50], 24],
  ],
  draw: (canvas) => packStones(canvas, 6),
};

export const rubble: Pattern = {
  materials: [
    [[160, 132, 96], 22],
    [[72, 58, 48], 24],
  ],
  draw(canvas) {
    packStones(canvas, 4);
    pits(canvas, 24, 16);
  },
};

export const dirt: Pattern = {
  materials: [
    [[112, 82, 56], 30],
    [[134, 122, 108], 12],
  ],
  draw(canvas) {
    pits(canvas, 90, -16);
    for (let pebble = 0; pebble < 18; pebble++) {
      const [x, y] = [canvas.between(0, SIZE), canvas.between(0, SIZE)];
      const width = canvas.between(2, 4);
      canvas.shade(x + 1, y + 1, width, 2, -32);
      canvas.fill(x, y, width, 2, 1, canvas.between(-24, 0));
      canvas.shade(x, y, width - 1, 1, 20);
    }
  },
};

export const grass: Pattern = {
  materials: [
    [[74, 122, 52], 20],
    [[232, 212, 112], 0],
  ],
  draw(canvas) {
    for (let blade = 0; blade < 320; blade++) {
      const x = canvas.between(0, SIZE - 1);
      const y = canvas.between(0, SIZE - 1);
      canvas.dot(x, y + 2, 0, -28);
      canvas.dot(x, y + 1, 0, 6);
      canvas.dot(x + (blade % 3) - 1, y, 0, 20);
    }
    for (let flower = 0; flower < 5; flower++) {
      canvas.dot(canvas.between(0, SIZE), canvas.between(0, SIZE), 1, 0);
    }
  },
};

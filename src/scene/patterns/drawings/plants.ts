import { cos, sin } from '../../../base/math/trig.ts';
import type { Canvas, Finish, Pattern } from '../canvas.ts';

const LEAF = 0;
const BARK: Finish = [[92, 66, 48], 30];

/** Rounds, but never to −0, which would turn the sums that follow into slow floating-point ones. */
function whole(value: number): number {
  return Math.round(value) | 0;
}

/** A ball of leaves, lit from the top left. */
function clump(canvas: Canvas, x: number, y: number, radius: number, tone: number): void {
  for (let leaf = 0; leaf < radius * radius * 2; leaf++) {
    const dx = canvas.between(-radius, radius);
    const dy = canvas.between(-radius, radius);
    if (dx * dx + dy * dy > radius * radius) continue;
    const lit = tone - whole((10 * dx + 32 * dy) / radius) + canvas.between(-6, 6);
    for (let across = -1; across <= 1; across++) {
      canvas.dot(x + dx + across, y + dy, LEAF, across < 1 ? lit + 6 : lit - 10);
      canvas.dot(x + dx + across, y + dy + 1, LEAF, lit - 10);
    }
  }
}

/** Fills an oval with clumps, from the rim inwards, so that the nearest are drawn last. */
function crown(canvas: Canvas, y: number, wide: number, high: number, radius: number, count: number): void {
  const start = canvas.between(0, 359);
  for (let index = count; index > 0; index--) {
    const [out, angle] = [Math.sqrt(index / count), start + index * 137.5];
    const [dx, dy] = [out * cos(angle), out * sin(angle)];
    const tone = whole(4 - 12 * dx - 22 * dy - 16 * out);
    const size = radius - canvas.between(0, radius >> 2);
    clump(canvas, canvas.width / 2 + whole(dx * wide), y + whole(dy * high), size, tone);
  }
}

/** A trunk or bough that tapers upwards from the bottom row, and bends `lean` texels aside. */
function limb(canvas: Canvas, width: number, height: number, lean: number): void {
  for (let up = 0; up < height; up++) {
    const rise = up / height;
    const thick = Math.round(width * (1 - 0.6 * rise + 0.8 / (1 + up / 2)));
    const left = Math.round((canvas.width - thick) / 2 + lean * rise * rise * rise);
    for (let x = 0; x < thick; x++) {
      canvas.dot(left + x, canvas.height - 1 - up, 1, Math.round(24 - (56 * x) / thick - 40 * rise));
    }
  }
}

export const tree: Pattern = {
  materials: [[[84, 134, 54], 12], BARK],
  size: [128, 128],
  draw(canvas) {
    canvas.clear();
    for (const lean of [-30, 30, 0]) limb(canvas, lean ? 7 : 10, 62, lean + canvas.between(-6, 6));
    crown(canvas, 46, 46, 32, 13, 46);
  },
};

export const cypress: Pattern = {
  materials: [[[52, 102, 62], 12], BARK],
  size: [32, 128],
  draw(canvas) {
    canvas.clear();
    limb(canvas, 4, 24, 0);
    for (let y = 112; y > 4; y--) {
      const down = y / 120;
      const half = Math.round(24 * down * Math.sqrt(1 - down));
      const dx = (y % 2 ? 1 : -1) * canvas.between(y % 3 ? half >> 1 : 0, half);
      clump(canvas, 16 + dx, y, 2 + (half >> 2), whole(6 - 2.5 * dx - 20 * down));
    }
  },
};

export const bush: Pattern = {
  materials: [
    [[66, 116, 56], 12],
    [[232, 108, 138], 0],
  ],
  size: [64, 32],
  draw(canvas) {
    canvas.clear();
    canvas.fill(20, 26, 24, 6, LEAF, -56);
    crown(canvas, 16, 16, 8, 6, 40);
    for (let x = 18; x < 48; x += 4) clump(canvas, x, 26, 4, -30);
    for (let flower = 0; flower < 18; flower++) {
      const [x, y] = [canvas.between(15, 48), canvas.between(9, 24)];
      canvas.fill(x, y, 2, 2, 1, -12);
      canvas.dot(x, y, 1, 32);
    }
  },
};

// Panoramas of a whole turn. At this shape they reach 38° up, and the plain top row does for the rest.

import type { Bitmap, Color } from '../image/bitmap.ts';
import { randomStream } from '../math/random.ts';
import { cos, length, sin } from '../math/trig.ts';

const WIDTH = 2048;
const HEIGHT = 256;
export const SKY_SIZE = [WIDTH, HEIGHT] as const;
/** The sun or moon stands at 135°, in the north-west. */
const SUN_X = (WIDTH * 5) / 8;
const LATTICE = 64;

interface Sky {
  readonly colors: readonly Color[];
  /** Its height above the horizon and its radius, in texels, and how much it brightens the sky round it. */
  readonly sun: readonly [height: number, radius: number, halo: number];
  readonly stars: number;
}

/** Colours: zenith, horizon, cloud, sun, hills. */
export const SKIES = {
  day: {
    colors: [
      [58, 120, 208],
      [190, 220, 238],
      [255, 252, 246],
      [255, 250, 224],
      [92, 128, 140],
    ],
    sun: [170, 9, 0.6],
    stars: 0,
  },
  dusk: {
    colors: [
      [40, 46, 110],
      [250, 142, 100],
      [255, 164, 128],
      [255, 232, 160],
      [72, 52, 96],
    ],
    sun: [58, 12, 0.9],
    stars: 0,
  },
  night: {
    colors: [
      [6, 8, 26],
      [40, 56, 102],
      [74, 88, 132],
      [226, 234, 250],
      [12, 16, 36],
    ],
    sun: [110, 11, 0.3],
    stars: 1600,
  },
} satisfies Record<string, Sky>;

export function isSky(name: string): name is keyof typeof SKIES {
  return Object.hasOwn(SKIES, name);
}

/** Smooth noise from 0 to 1, with features one unit across and three finer octaves. */
function noise(lattice: Float64Array, x: number, y: number): number {
  let sum = 0;
  for (let scale = 1; scale <= 8; scale *= 2) {
    const u = (x + LATTICE) * scale;
    const v = (y + LATTICE) * scale;
    const at = ((v | 0) & (LATTICE - 1)) * LATTICE;
    const below = (at + LATTICE) & (LATTICE * LATTICE - 1);
    const left = (u | 0) & (LATTICE - 1);
    const right = (left + 1) & (LATTICE - 1);
    const across = u - (u | 0);
    const upper = lattice[at + left] + (lattice[at + right] - lattice[at + left]) * across;
    const lower = lattice[below + left] + (lattice[below + right] - lattice[below + left]) * across;
    sum += (upper + (lower - upper) * (v - (v | 0))) / scale;
  }
  return sum / 1.875;
}

/** Held within 0 to 1 and rounded to one of a few levels, for a painted look. */
function stepped(share: number, levels: number): number {
  return Math.round(Math.min(1, Math.max(0, share)) * levels) / levels;
}

function blend(data: Uint8ClampedArray, x: number, y: number, color: Color, share: number): void {
  const at = (y * WIDTH + x) * 4;
  for (let channel = 0; channel < 3; channel++)
    data[at + channel] += (color[channel] - data[at + channel]) * share;
}

function drawAir(data: Uint8ClampedArray, zenith: Color, horizon: Color): void {
  data.fill(255);
  const texels = new Int32Array(data.buffer);
  for (let y = 0; y < HEIGHT; y++) {
    data.set(zenith, y * WIDTH * 4);
    blend(data, 0, y, horizon, (y * y) / (HEIGHT * HEIGHT));
    texels.fill(texels[y * WIDTH], y * WIDTH, (y + 1) * WIDTH);
  }
}

function drawSun(data: Uint8ClampedArray, color: Color, [height, radius, halo]: Sky['sun']): void {
  const reach = HEIGHT - height - 1;
  for (let y = 0; y < HEIGHT; y++) {
    for (let dx = -2 * reach; dx <= 2 * reach; dx++) {
      const dy = y - HEIGHT + height;
      const near = Math.max(0, 1 - length(dx / 2, dy) / reach);
      const glare = (0.6 * near * near + (0.4 * near * radius) / (length(dx, dy) + 1)) * halo;
      blend(data, SUN_X + dx, y, color, length(dx, dy) < radius ? 1 : glare);
    }
  }
}

/** Clouds lie on a plane overhead, so they flatten towards the horizon and meet without a seam. */
function drawClouds(data: Uint8ClampedArray, lattice: Float64Array, lit: Color, shadow: Color): void {
  for (let x = 0; x < WIDTH; x++) {
    const [east, north] = [cos((360 * x) / WIDTH), sin((360 * x) / WIDTH)];
    let above = 0;
    for (let y = 1; y < HEIGHT; y++) {
      const distance = 900 / (HEIGHT + 44 - y);
      const thinning = Math.max(0, 1 - y / 70, 1 - (HEIGHT - y) / 60) * 0.5;
      const density = noise(lattice, east * distance, north * distance) - 0.54 - thinning;
      if (density > 0) {
        const cover = stepped(density * 14, 4) * 0.85;
        blend(data, x, y, lit, cover);
        blend(data, x, y, shadow, cover * stepped(density * 1.5 + (density - above) * 10, 4) * 0.4);
      }
      above += (density - above) * 0.25;
    }
  }
}

/** Three ridges, the nearer lower and less hazy. */
function drawHills(data: Uint8ClampedArray, lattice: Float64Array, color: Color): void {
  for (let x = 0; x < WIDTH; x++) {
    for (let ridge = 0; ridge < 3; ridge++) {
      const height = Math.round(noise(lattice, (x * LATTICE) / WIDTH, ridge * 7.3) * (44 - ridge * 14));
      for (let y = HEIGHT - height; y < HEIGHT; y++) blend(data, x, y, color, 0.45);
    }
  }
}

export function drawSky({ colors, sun, stars }: Sky, seed: number): Bitmap {
  const [zenith, horizon, cloud, light, hills] = colors;
  const random = randomStream(seed);
  const lattice = new Float64Array(LATTICE * LATTICE).map(() => random());
  const data = new Uint8ClampedArray(WIDTH * HEIGHT * 4);
  drawAir(data, zenith, horizon);
  for (let star = 0; star < stars; star++) {
    const [x, y] = [Math.floor(random() * WIDTH), 1 + Math.floor(random() * (HEIGHT - 40))];
    blend(data, x, y, light, random() * random());
  }
  drawClouds(data, lattice, cloud, zenith);
  drawSun(data, light, sun);
  drawHills(data, lattice, hills);
  return { width: WIDTH, height: HEIGHT, data: new Uint8Array(data.buffer) };
}

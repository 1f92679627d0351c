// Panoramas of a whole turn. At this shape they reach 38° up, and the plain top row is stretched over the rest.

import { type Bitmap, type Color, onePixel } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import { randomStream } from '../../base/math/random.ts';
import { cos, length, sin } from '../../base/math/trig.ts';

const WIDTH = 2048;
const HEIGHT = 256;
export const SKY_SIZE = [WIDTH, HEIGHT] as const;
/** The sun or moon stands at 135°, in the north-west. */
const SUN_X = (WIDTH * 5) / 8;
const LATTICE = 64;
/** Clouds are wide and soft, so the noise is read only at every fourth texel of a row. */
const CLOUD_STEP = 4;
const CLOUD_SAMPLES = WIDTH / CLOUD_STEP + 1;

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

/** Clamped from 0 to 1 and rounded to quarters, for a painted look. */
function stepped(share: number): number {
  return ((clamp(share, 0, 1) * 4 + 0.5) | 0) / 4;
}

function texelOf(color: Color): number {
  return new Int32Array(onePixel(color).data.buffer)[0];
}

/** The texel that lies `share` of the way from one to another. Each product holds two channels. */
function mix(from: number, to: number, share: number): number {
  const part = (share * 256 + 0.5) | 0;
  const even = Math.imul(from & 0xff00ff, 256 - part) + Math.imul(to & 0xff00ff, part) + 0x800080;
  const odd =
    Math.imul((from >> 8) & 0xff00ff, 256 - part) + Math.imul((to >> 8) & 0xff00ff, part) + 0x800080;
  return ((even >> 8) & 0xff00ff) | (odd & ~0xff00ff);
}

/** How thick the cloud is at every few texels of a row, and how deep in its own shadow. */
class Clouds {
  private readonly east = new Float64Array(CLOUD_SAMPLES).map((_, at) =>
    cos((360 * CLOUD_STEP * at) / WIDTH),
  );
  private readonly north = new Float64Array(CLOUD_SAMPLES).map((_, at) =>
    sin((360 * CLOUD_STEP * at) / WIDTH),
  );
  private readonly density = new Float64Array(CLOUD_SAMPLES);
  private readonly gloom = new Float64Array(CLOUD_SAMPLES);
  /** The density in the last few rows. */
  private readonly above = new Float64Array(CLOUD_SAMPLES);

  /** Clouds lie on a plane overhead, so they flatten towards the horizon and meet without a seam. */
  descendTo(y: number, lattice: Float64Array): void {
    const { east, north, density, gloom, above } = this;
    const distance = 900 / (HEIGHT + 44 - y);
    const thinning = Math.max(0, 1 - y / 70, 1 - (HEIGHT - y) / 60) * 0.5;
    for (let at = 0; at < CLOUD_SAMPLES; at++) {
      const here = noise(lattice, east[at] * distance, north[at] * distance) - 0.54 - thinning;
      density[at] = here;
      gloom[at] = here * 1.5 + (here - above[at]) * 10;
      above[at] += (here - above[at]) * 0.25;
    }
  }

  draw(row: Int32Array, lit: number, shadow: number): void {
    const { density, gloom } = this;
    for (let at = 0; at + 1 < CLOUD_SAMPLES; at++) {
      if (density[at] <= 0 && density[at + 1] <= 0) continue;
      for (let x = at * CLOUD_STEP, across = 0; across < 1; x++, across += 1 / CLOUD_STEP) {
        const cover = stepped((density[at] + (density[at + 1] - density[at]) * across) * 14) * 0.85;
        const shade = stepped(gloom[at] + (gloom[at + 1] - gloom[at]) * across) * 0.4;
        row[x] = mix(mix(row[x], lit, cover), shadow, cover * shade);
      }
    }
  }
}

/** One row of the sun and of its halo, an oval twice as wide as it is high. */
function drawSun(row: Int32Array, y: number, color: number, [height, radius, halo]: Sky['sun']): void {
  const reach = HEIGHT - height - 1;
  const dy = y - HEIGHT + height;
  for (let dx = 0; dx * dx < 4 * (reach * reach - dy * dy); dx++) {
    const near = 1 - length(dx / 2, dy) / reach;
    const away = length(dx, dy);
    const glare = away < radius ? 1 : (0.6 * near + (0.4 * radius) / (away + 1)) * near * halo;
    row[SUN_X + dx] = mix(row[SUN_X + dx], color, glare);
    if (dx > 0) row[SUN_X - dx] = mix(row[SUN_X - dx], color, glare);
  }
}

/** Three ridges, the nearer lower and less hazy. */
function drawHills(texels: Int32Array, x: number, lattice: Float64Array, color: number): void {
  for (let ridge = 0; ridge < 3; ridge++) {
    const height = Math.round(noise(lattice, (x * LATTICE) / WIDTH, ridge * 7.3) * (44 - ridge * 14));
    for (let y = HEIGHT - height; y < HEIGHT; y++)
      texels[y * WIDTH + x] = mix(texels[y * WIDTH + x], color, 0.45);
  }
}

/** Each step draws one row or column, as the engine compiles a small function much sooner than a long loop. */
export function drawSky({ colors, sun, stars }: Sky, seed: number): Bitmap {
  const [zenith, horizon, cloud, light, hills] = colors.map(texelOf);
  const random = randomStream(seed);
  const lattice = new Float64Array(LATTICE * LATTICE).map(() => random());
  const texels = new Int32Array(WIDTH * HEIGHT);
  const rows = Array.from({ length: HEIGHT }, (_, y) =>
    texels.subarray(y * WIDTH, (y + 1) * WIDTH).fill(mix(zenith, horizon, (y * y) / (HEIGHT * HEIGHT))),
  );
  for (let star = 0; star < stars; star++) {
    const x = Math.floor(random() * WIDTH);
    const row = rows[1 + Math.floor(random() * (HEIGHT - 40))];
    row[x] = mix(row[x], light, random() * random());
  }
  const clouds = new Clouds();
  for (let y = 1; y < HEIGHT; y++) {
    clouds.descendTo(y, lattice);
    clouds.draw(rows[y], cloud, zenith);
    drawSun(rows[y], y, light, sun);
  }
  for (let x = 0; x < WIDTH; x++) drawHills(texels, x, lattice, hills);
  return { width: WIDTH, height: HEIGHT, data: new Uint8Array(texels.buffer) };
}

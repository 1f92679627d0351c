// Panoramas of a whole turn. At this shape they reach 38° up, and the plain top row is stretched over the rest.

import { type Bitmap, type Color, onePixel } from '../../base/bitmap.ts';
import { randomStream } from '../../base/math/random.ts';
import { cos, sin } from '../../base/math/trig.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import { type Memory, threadMemory } from '../../render/wasm/memory.ts';
import {
  CLOUD_SAMPLES,
  CLOUD_STEP,
  LATTICE,
  SAMPLE_ABOVE,
  SAMPLE_BYTES,
  SAMPLE_WAY,
  SKY_BYTES,
  SKY_HEIGHT,
  SKY_LATTICE,
  SKY_SAMPLES,
  SKY_TEXELS,
  SKY_WIDTH,
} from '../kernels/sky-layout.ts';

export const SKY_SIZE = [SKY_WIDTH, SKY_HEIGHT] as const;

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

function texelOf(color: Color): number {
  return new Int32Array(onePixel(color).data.buffer)[0];
}

/** Fills in the noise from which clouds and hills are made, and the way that each sample of the clouds looks. */
function prepareNoise({ doubles }: Memory, sky: Address, random: () => number): void {
  const count = LATTICE * LATTICE;
  const points = doubles.subarray((sky + SKY_LATTICE) / 8);
  for (let at = 0; at < count; at++)
    points[2 * at] = points[2 * ((at + count - LATTICE) % count) + 1] = random();
  for (let index = 0; index < CLOUD_SAMPLES; index++) {
    const sample = sky + SKY_SAMPLES + index * SAMPLE_BYTES;
    const angle = (360 * CLOUD_STEP * index) / SKY_WIDTH;
    doubles[(sample + SAMPLE_WAY) / 8] = cos(angle);
    doubles[(sample + SAMPLE_WAY) / 8 + 1] = sin(angle);
    doubles[(sample + SAMPLE_ABOVE) / 8] = 0;
  }
}

/** Each call draws one row or column, as the engine optimises a kernel only between its calls. */
export function drawSky({ colors, sun, stars }: Sky, seed: number): Bitmap {
  const [zenith, horizon, cloud, light, hills] = colors.map(texelOf);
  const random = randomStream(seed);
  const memory = threadMemory();
  const sky = memory.allocate(SKY_BYTES);
  const { kernels } = memory;
  prepareNoise(memory, sky, random);
  for (let y = 0; y < SKY_HEIGHT; y++) kernels.drawGradient(sky, y, zenith, horizon);
  for (let star = 0; star < stars; star++) {
    const x = Math.floor(random() * SKY_WIDTH);
    const y = 1 + Math.floor(random() * (SKY_HEIGHT - 40));
    kernels.tintSky(sky, x, y, light, random() * random());
  }
  for (let y = 1; y < SKY_HEIGHT; y++) {
    kernels.drawClouds(sky, y, cloud, zenith);
    kernels.drawSun(sky, y, light, ...sun);
  }
  for (let x = 0; x < SKY_WIDTH; x++) kernels.drawHills(sky, x, hills);
  const data = memory.bytesAt(sky + SKY_TEXELS, SKY_BYTES - SKY_TEXELS).slice();
  memory.free(sky, SKY_BYTES);
  return { width: SKY_WIDTH, height: SKY_HEIGHT, data };
}

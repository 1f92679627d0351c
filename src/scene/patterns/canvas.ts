import type { Bitmap, Color } from '../../base/bitmap.ts';
import { randomStream } from '../../base/math/random.ts';
import { PLAIN_SHADE, ramp, SHADE_BITS } from './ramp.ts';
import { AREA, reliefFrom, SIZE } from './relief.ts';

/** The material of a transparent texel. */
export const CLEAR = 255;

/** What a pattern is made of. Roughness is 0 for glass and about 24 for raw rock. */
export type Finish = readonly [color: Color, roughness: number];

export interface Pattern {
  /** In the order in which a scene's `colors` replace theirs. */
  readonly materials: readonly Finish[];
  /** Powers of two. Absent for 64×64. */
  readonly size?: readonly [width: number, height: number];
  draw(canvas: Canvas): void;
}

/**
 * A rectangle that wraps round at its edges, so whatever is drawn on it tiles. Light comes from the top left.
 * A texel holds a material's index and a tone: how many percent lighter or darker than that material it is.
 */
export class Canvas {
  readonly width: number;
  readonly height: number;
  readonly materials: Uint8Array;
  readonly tones: Int16Array;
  readonly relief: Int16Array;
  private readonly random: () => number;

  constructor(seed: number, width = SIZE, height = SIZE) {
    this.width = width;
    this.height = height;
    this.materials = new Uint8Array(width * height);
    this.tones = new Int16Array(width * height);
    this.random = randomStream(seed);
    this.relief = reliefFrom(this.between(0, AREA - 1), width, height);
  }

  /** A seeded whole number, both ends included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.random() * (high - low + 1));
  }

  /** Makes every texel transparent. */
  clear(): void {
    this.materials.fill(CLEAR);
  }

  dot(x: number, y: number, material: number, tone: number): void {
    const at = (y & (this.height - 1)) * this.width + (x & (this.width - 1));
    this.materials[at] = material;
    this.tones[at] = tone;
  }

  fill(x: number, y: number, width: number, height: number, material: number, tone: number): void {
    const left = x & (this.width - 1);
    const fits = Math.min(width, this.width - left);
    if (fits < width) this.fill(0, y, width - fits, height, material, tone);
    for (let row = y; row < y + height; row++) {
      const at = (row & (this.height - 1)) * this.width + left;
      this.materials.fill(material, at, at + fits);
      this.tones.fill(tone, at, at + fits);
    }
  }

  /** Lightens a rectangle, or darkens it where `tone` is negative. */
  shade(x: number, y: number, width: number, height: number, tone: number): void {
    const { tones } = this;
    const wrap = this.width - 1;
    for (let row = y; row < y + height; row++) {
      const start = (row & (this.height - 1)) * this.width;
      for (let column = x; column < x + width; column++) tones[start + (column & wrap)] += tone;
    }
  }

  /** Lights a rectangle's rim so that it stands out, or sinks in where `tone` is negative. */
  bevel(x: number, y: number, width: number, height: number, tone: number): void {
    const side = tone - (tone >> 2);
    this.shade(x, y, width - 1, 1, tone);
    this.shade(x, y + 1, 1, height - 2, side);
    this.shade(x + 1, y + height - 1, width - 1, 1, -tone);
    this.shade(x + width - 1, y + 1, 1, height - 2, -side);
  }

  toBitmap(materials: readonly Finish[]): Bitmap {
    const ramps = materials.map(([color]) => ramp(color));
    const roughness = Int32Array.from(materials, ([, rough]) => rough);
    const { width, height } = this;
    const texels = new Int32Array(width * height);
    for (let y = 0; y < height; y++) this.colorRow(y, texels, ramps, roughness);
    return { width, height, data: new Uint8Array(texels.buffer) };
  }

  /** A function of its own, so that the engine compiles it once for all patterns. */
  private colorRow(y: number, texels: Int32Array, ramps: readonly Int32Array[], roughness: Int32Array): void {
    const { width, height, tones, relief, materials } = this;
    const up = (((y - 1) & (height - 1)) - y) * width;
    // Locals, because the interpreter reads them faster than a module's constants.
    const clear = CLEAR;
    const bits = SHADE_BITS;
    const bias = (2 * PLAIN_SHADE + 1) << (bits - 1);
    for (let at = y * width, end = at + width; at < end; at++) {
      const material = materials[at];
      if (material === clear) continue;
      // Lumps are pale, and paler on the slopes that face the light.
      const grain = ((relief[at] * 3 - relief[at + up] * 2) * roughness[material]) >> 8;
      texels[at] = ramps[material][(tones[at] + grain + bias) >> bits];
    }
  }
}

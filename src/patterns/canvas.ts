import type { Bitmap, Color } from '../image/bitmap.ts';
import { randomStream } from '../math/random.ts';
import { PLAIN_SHADE, ramp, SHADE_BITS } from './ramp.ts';
import { AREA, reliefFrom, SIZE } from './relief.ts';

const WRAP = SIZE - 1;

/** What a pattern is made of. Roughness is 0 for glass and about 24 for raw rock. */
export type Material = readonly [color: Color, roughness: number];

export interface Pattern {
  /** In the order in which a scene's `colors` replace theirs. */
  readonly materials: readonly Material[];
  draw(canvas: Canvas): void;
}

/**
 * A square that wraps round at its edges, so whatever is drawn on it tiles. Light comes from the top left.
 * A texel holds a material's index and a tone: how many percent lighter or darker than that material it is.
 */
export class Canvas {
  readonly materials = new Uint8Array(AREA);
  readonly tones = new Int16Array(AREA);
  readonly relief: Int16Array;
  private readonly random: () => number;

  constructor(seed: number) {
    this.random = randomStream(seed);
    this.relief = reliefFrom(this.between(0, AREA - 1));
  }

  /** A seeded whole number, both ends included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.random() * (high - low + 1));
  }

  dot(x: number, y: number, material: number, tone: number): void {
    const at = (y & WRAP) * SIZE + (x & WRAP);
    this.materials[at] = material;
    this.tones[at] = tone;
  }

  fill(x: number, y: number, width: number, height: number, material: number, tone: number): void {
    const left = x & WRAP;
    const fits = Math.min(width, SIZE - left);
    if (fits < width) this.fill(0, y, width - fits, height, material, tone);
    for (let row = y; row < y + height; row++) {
      const at = (row & WRAP) * SIZE + left;
      this.materials.fill(material, at, at + fits);
      this.tones.fill(tone, at, at + fits);
    }
  }

  /** Lightens a rectangle, or darkens it where `tone` is negative. */
  shade(x: number, y: number, width: number, height: number, tone: number): void {
    const { tones } = this;
    for (let row = y; row < y + height; row++) {
      const start = (row & WRAP) * SIZE;
      for (let column = x; column < x + width; column++) tones[start + (column & WRAP)] += tone;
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

  toBitmap(materials: readonly Material[]): Bitmap {
    const ramps = materials.map(([color]) => ramp(color));
    const roughness = materials.map(([, rough]) => rough);
    const { tones, relief, materials: indices } = this;
    const texels = new Int32Array(AREA);
    const above = relief.slice().copyWithin(SIZE, 0);
    above.set(relief.subarray(-SIZE));
    // Locals, because the interpreter reads them faster than a module's constants.
    const [area, bits, bias] = [AREA, SHADE_BITS, (2 * PLAIN_SHADE + 1) << (SHADE_BITS - 1)];
    for (let at = 0; at < area; at++) {
      const material = indices[at];
      // Lumps are pale, and paler on the slopes that face the light.
      const grain = ((relief[at] * 3 - above[at] * 2) * roughness[material]) >> 8;
      texels[at] = ramps[material][(tones[at] + grain + bias) >> bits];
    }
    return { width: SIZE, height: SIZE, data: new Uint8Array(texels.buffer) };
  }
}

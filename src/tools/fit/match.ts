// A comparison that allows for the ways in which correct raycasters differ: rays through pixel edges, whole-pixel wall
// heights, rounded colours, lossy files, and shading.

import type { Size } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import { type FramePair, gainAt, gainsAround, type Shading } from './shading.ts';

export interface Tolerance {
  /** Levels of brightness. Hue has three times as many, since lossy files keep less of it. */
  readonly levels: number;
  /** Pixels across. Down it is twice that, since a wall's height and its top are both rounded. */
  readonly shift: number;
}

export const CASTER_TOLERANCE: Tolerance = { levels: 3, shift: 1 };

/**
 * Marks every `stride`th pixel of every `stride`th row that lies outside the range of our colours around it.
 * `slack` widens that range by a share of itself, for fine textures, whose texels between our rays may be any.
 */
export function markDifferences(
  pair: FramePair,
  shading: Shading,
  tolerance: Tolerance,
  stride = 1,
  slack = 0,
): Uint8Array {
  const { screenshot, layout } = pair;
  const { width, height, data: a } = screenshot;
  const b = pair.ours.data;
  const colors = new Uint32Array(b.buffer, b.byteOffset, width * height);
  const { levels, shift } = tolerance;
  const shadingError = shading.fadesWith ? 0.04 : 0;
  /** Shading may fall in steps, whose edges lie within a band of distance. So any gain of the bands nearby will do. */
  function isAtStep(pixel: number, room: number): boolean {
    if (!shading.fadesWith) return false;
    const [least, most] = gainsAround(shading, layout, pixel);
    const gain = clamp(lightOf(a, pixel) / (lightOf(b, pixel) + 0.01), least, most);
    return [0, 1, 2].every(
      (channel) => Math.abs(a[pixel * 4 + channel] - gain * b[pixel * 4 + channel]) <= room,
    );
  }
  const mask = new Uint8Array(width * height);
  for (let y = 0; y < height; y += stride) {
    for (let x = 0; x < width; x += stride) {
      const pixel = y * width + x;
      if (a[pixel * 4 + 3] === 0) continue;
      const light = lightOf(a, pixel);
      const red = a[pixel * 4] - light;
      const blue = a[pixel * 4 + 2] - light;
      const room = levels + shadingError * light;
      let gain = gainAt(shading, layout, pixel);
      let own = lightOf(b, pixel);
      const hueApart = Math.max(
        Math.abs(red - gain * (b[pixel * 4] - own)),
        Math.abs(blue - gain * (b[pixel * 4 + 2] - own)),
      );
      if (Math.abs(light - gain * own) <= room && hueApart <= 3 * room) continue;

      let darkest = 999;
      let lightest = -999;
      let leastRed = 999;
      let mostRed = -999;
      let leastBlue = 999;
      let mostBlue = -999;
      let last = -1;
      for (let row = Math.max(y - 2 * shift, 0); row <= Math.min(y + 2 * shift, height - 1); row++) {
        for (let column = Math.max(x - shift, 0); column <= Math.min(x + shift, width - 1); column++) {
          const near = row * width + column;
          // Most neighbours repeat the last one, and so cannot widen the range.
          if (
            last >= 0 &&
            colors[near] === colors[last] &&
            layout.parts[near] === layout.parts[last] &&
            !shading.fadesWith
          )
            continue;
          last = near;
          gain = gainAt(shading, layout, near);
          own = lightOf(b, near);
          const nearRed = gain * (b[near * 4] - own);
          const nearBlue = gain * (b[near * 4 + 2] - own);
          own *= gain;
          if (own < darkest) darkest = own;
          if (own > lightest) lightest = own;
          if (nearRed < leastRed) leastRed = nearRed;
          if (nearRed > mostRed) mostRed = nearRed;
          if (nearBlue < leastBlue) leastBlue = nearBlue;
          if (nearBlue > mostBlue) mostBlue = nearBlue;
        }
      }
      const isLightOff = Math.max(darkest - light, light - lightest) > room + slack * (lightest - darkest);
      const isHueOff =
        Math.max(leastRed - red, red - mostRed, leastBlue - blue, blue - mostBlue) >
        3 * room + slack * (mostRed - leastRed + mostBlue - leastBlue);
      if ((isLightOff || isHueOff) && !isAtStep(pixel, room)) mask[pixel] = 1;
    }
  }
  return mask;
}

/** As JPEG weighs the channels, so that its loss of hue does not show in brightness. */
function lightOf(data: Uint8Array, pixel: number): number {
  return 0.299 * data[pixel * 4] + 0.587 * data[pixel * 4 + 1] + 0.114 * data[pixel * 4 + 2];
}

/** The side of a block. It grows with the image, in which the same rounding of a texel covers more pixels. */
export function blockSide({ width }: Size): number {
  return 8 * Math.max(1, Math.round(width / 800));
}

/**
 * Marks differing pixels only in blocks where many differ. Sub-pixel detail leaves scattered pixels, but a bug leaves
 * blobs.
 */
export function markBlobs(
  { pair, shading }: { pair: FramePair; shading: Shading },
  tolerance: Tolerance,
): Uint8Array {
  const mask = markDifferences(pair, shading, tolerance, 1, 0.25);
  const { width, height } = pair.screenshot;
  const block = blockSide(pair.screenshot);
  const across = Math.ceil(width / block);
  const counts = new Uint32Array(across * Math.ceil(height / block));
  const blockOf = (pixel: number): number =>
    Math.floor(pixel / width / block) * across + Math.floor((pixel % width) / block);
  for (let pixel = 0; pixel < mask.length; pixel++) if (mask[pixel]) counts[blockOf(pixel)]++;
  for (let pixel = 0; pixel < mask.length; pixel++)
    if (mask[pixel] && counts[blockOf(pixel)] < (block * block) / 4) mask[pixel] = 0;
  return mask;
}

/** Counts the marks of `markDifferences`. */
export function countMarked(mask: Uint8Array, { width, height }: Size, stride: number): number {
  let count = 0;
  for (let y = 0; y < height; y += stride)
    for (let x = 0; x < width; x += stride) count += mask[y * width + x];
  return count;
}

import type { Raster, Rectangle, Size } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { dimensions } from '../base/words.ts';
import { bitDepthOf, DEEP_LEVELS } from '../formats/depth.ts';
import { copyBytes, withKernelBuffers } from '../formats/kernel-buffers.ts';
import type { Values } from '../options/option.ts';
import type { ALLOWANCE } from '../options/table.ts';
import type { Difference } from './results.ts';

/** Which differences a comparison ignores. By default, none. */
export interface Leeway extends Omit<Values<typeof ALLOWANCE>, 'maxPixels'> {
  /** @internal Which pixels to compare, when an earlier comparison has already chosen them. */
  readonly counts?: (x: number, y: number) => boolean;
}

export interface PixelComparison {
  readonly difference: Difference;
  /** A byte a pixel: 1 where it differs. */
  readonly mask: Uint8Array;
  /** Whether each of those pixels differs in alpha, which few viewers show. */
  readonly isAllInAlpha: boolean;
}

/** One image of a pair, with the factor that brings its samples to the pair's depth. */
interface ScaledRaster extends Raster {
  readonly scale: number;
}

/** How many pixels differ, and the largest difference among them. */
interface Totals {
  pixels: number;
  largest: number;
}

/** Marks a pixel that is not to be compared, while the mask is being made. */
const SKIPPED = 2;
/** How many pixels the kernel gets at a time: few enough to stay in the processor's cache. */
const BATCH_PIXELS = 16_384;
const NO_MARKS = new Uint8Array(BATCH_PIXELS);

/** Compares two images of the same size, channel by channel, alpha included. */
export function comparePixels(expected: Raster, actual: Raster, leeway: Leeway = {}): PixelComparison {
  const { tolerance = 0, shift = 0, ignore = [], counts } = leeway;
  const { width, height } = expected;
  if (actual.width !== width || actual.height !== height) throw new RangeError('the sizes are not equal');
  const bitDepth = bitDepthOf(expected) === 16 ? 16 : bitDepthOf(actual);
  const [a, b] = [expected, actual].map((raster): ScaledRaster => {
    return { width, height, data: raster.data, scale: bitDepthOf(raster) === bitDepth ? 1 : DEEP_LEVELS };
  });

  const mask = new Uint8Array(width * height);
  eachIgnoredRow(ignore, expected, (from, to) => mask.fill(SKIPPED, from, to));
  if (ignore.length > 0 && !mask.includes(0)) {
    throw new GridcastError({
      code: 'nothing-to-compare',
      cause: 'the regions to ignore cover the whole image, so nothing is left to compare',
      remedy: 'Make them smaller.',
    });
  }
  for (let y = 0; counts && y < height; y++)
    for (let x = 0; x < width; x++) if (!counts(x, y)) mask[y * width + x] = SKIPPED;
  const hasSkips = counts !== undefined || ignore.length > 0;
  const { pixels, largest } =
    bitDepth === 8 && shift === 0
      ? markInKernel(a, b, tolerance, mask, hasSkips)
      : markPixels(a, b, tolerance, shift, mask);
  if (hasSkips) for (let pixel = 0; pixel < mask.length; pixel++) mask[pixel] &= 1;
  const bounds = pixels > 0 && boundsOf(mask, width);
  const share = pixels / mask.length;
  const difference: Difference = {
    width,
    height,
    pixels,
    share,
    largest,
    bitDepth,
    ...(bounds && { bounds }),
  };
  return { difference, mask, isAllInAlpha: isAllInAlpha(a, b, mask) };
}

/** Calls `take` for each row of each region, with its range of pixel indices. */
export function eachIgnoredRow(
  regions: readonly Rectangle[],
  size: Size,
  take: (from: number, to: number) => void,
): void {
  for (const { x, y, width, height } of regions) {
    if (x >= size.width || y >= size.height) {
      throw new GridcastError({
        code: 'out-of-range',
        cause: `the region to ignore at (${x}, ${y}) is outside the ${dimensions(size)} image`,
        remedy: 'Give its left column, top row, width and height, in pixels from 0 at the top left.',
      });
    }
    for (let row = y; row < Math.min(y + height, size.height); row++)
      take(row * size.width + x, row * size.width + Math.min(x + width, size.width));
  }
}

function isAllInAlpha(a: ScaledRaster, b: ScaledRaster, mask: Uint8Array): boolean {
  for (let pixel = mask.indexOf(1); pixel >= 0; pixel = mask.indexOf(1, pixel + 1)) {
    if (a.data[pixel * 4 + 3] * a.scale === b.data[pixel * 4 + 3] * b.scale) return false;
  }
  return true;
}

export function bytesOf({ buffer, byteOffset, byteLength }: Raster['data']): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** The fast way to do what `markPixels` does, for 8-bit images with no shift. */
function markInKernel(a: Raster, b: Raster, tolerance: number, mask: Uint8Array, hasSkips: boolean): Totals {
  const maskBytes = bytesOf(mask);
  return withKernelBuffers(4, 4 * BATCH_PIXELS, (kernels, [copyOfA, copyOfB, marks, result]) => {
    const totals = { pixels: 0, largest: 0 };
    for (let first = 0; first < mask.length; first += BATCH_PIXELS) {
      const count = Math.min(BATCH_PIXELS, mask.length - first);
      const [partOfA, partOfB] = [a, b].map(({ data }) =>
        bytesOf(data.subarray(4 * first, 4 * (first + count))),
      );
      if (partOfA.equals(partOfB)) continue;
      copyBytes(partOfA, copyOfA.bytes);
      copyBytes(partOfB, copyOfB.bytes);
      // Reading new memory before writing it would make the system map each page twice.
      if (hasSkips) copyBytes(mask.subarray(first, first + count), marks.bytes);
      else copyBytes(NO_MARKS, marks.bytes);
      // The kernel takes sixteen pixels at a time, so it must skip any that follow the last.
      marks.bytes.fill(SKIPPED, count, count + 15);
      kernels.markDifferences(
        copyOfA.address,
        copyOfB.address,
        count,
        tolerance,
        marks.address,
        result.address,
      );
      copyBytes(marks.bytes.subarray(0, count), maskBytes, first);
      totals.pixels += result.bytes.readInt32LE(0);
      totals.largest = Math.max(totals.largest, result.bytes.readInt32LE(4));
    }
    return totals;
  });
}

/** Marks the differing pixels in `mask`. */
function markPixels(
  a: ScaledRaster,
  b: ScaledRaster,
  tolerance: number,
  shift: number,
  mask: Uint8Array,
): Totals {
  const totals = { pixels: 0, largest: 0 };
  const row = ({ data, width }: ScaledRaster, y: number): Buffer =>
    bytesOf(data.subarray(4 * width * y, 4 * width * (y + 1)));
  for (let y = 0; y < a.height; y++) {
    if (a.scale !== b.scale || !row(a, y).equals(row(b, y))) markRow(a, b, y, tolerance, shift, mask, totals);
  }
  return totals;
}

function markRow(
  a: ScaledRaster,
  b: ScaledRaster,
  y: number,
  tolerance: number,
  shift: number,
  mask: Uint8Array,
  totals: Totals,
): void {
  for (let x = 0, pixel = y * a.width; x < a.width; x++, pixel++) {
    const apart = distance(a, pixel, b, pixel);
    if (apart <= tolerance || mask[pixel] === SKIPPED) continue;
    // Both ways, or a new thin line would be missed: the background that it covers has a match next to it.
    if (shift > 0 && hasMatch(a, b, x, y, tolerance, shift) && hasMatch(b, a, x, y, tolerance, shift))
      continue;
    mask[pixel] = 1;
    totals.pixels++;
    if (apart > totals.largest) totals.largest = apart;
  }
}

/** Whether `other` has the colour of `own`'s pixel within `shift` of the same place. */
function hasMatch(
  own: ScaledRaster,
  other: ScaledRaster,
  x: number,
  y: number,
  tolerance: number,
  shift: number,
): boolean {
  const { width, height } = own;
  const left = Math.max(x - shift, 0);
  const right = Math.min(x + shift, width - 1);
  const bottom = Math.min(y + shift, height - 1);
  const pixel = y * width + x;
  const { data, scale } = other;
  // Green alone rules out most candidates, at a fraction of the cost.
  const green = own.data[pixel * 4 + 1] * own.scale;
  const greenTolerance = own.data[pixel * 4 + 3] === 0 ? 0xffff : tolerance;
  for (let row = Math.max(y - shift, 0); row <= bottom; row++) {
    for (let near = row * width + left, last = row * width + right; near <= last; near++) {
      if (Math.abs(data[near * 4 + 1] * scale - green) > greenTolerance) continue;
      if (distance(own, pixel, other, near) <= tolerance) return true;
    }
  }
  return false;
}

/** The largest difference in one channel. Encoders store any colour under zero alpha, so two transparent pixels are equal. */
function distance(a: ScaledRaster, pixelOfA: number, b: ScaledRaster, pixelOfB: number): number {
  const i = pixelOfA * 4;
  const j = pixelOfB * 4;
  if (a.data[i + 3] === 0 && b.data[j + 3] === 0) return 0;
  return Math.max(
    Math.abs(a.data[i] * a.scale - b.data[j] * b.scale),
    Math.abs(a.data[i + 1] * a.scale - b.data[j + 1] * b.scale),
    Math.abs(a.data[i + 2] * a.scale - b.data[j + 2] * b.scale),
    Math.abs(a.data[i + 3] * a.scale - b.data[j + 3] * b.scale),
  );
}

/** The smallest rectangle that holds every marked pixel. There must be one. */
function boundsOf(mask: Uint8Array, width: number): Rectangle {
  const marks = bytesOf(mask);
  const [top, bottom] = [marks.indexOf(1), marks.lastIndexOf(1)].map((pixel) => Math.floor(pixel / width));
  let [left, right] = [width, 0];
  for (let y = top; y <= bottom && right - left < width - 1; y++) {
    const row = marks.subarray(y * width, (y + 1) * width);
    const first = row.indexOf(1);
    if (first < 0) continue;
    left = Math.min(left, first);
    right = Math.max(right, row.lastIndexOf(1));
  }
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

import type { Raster, Size } from '../base/bitmap.ts';
import { GridcastError, listErrors } from '../base/errors.ts';
import { sameEncodedPixels } from '../formats/decode.ts';
import type { Values } from '../options/option.ts';
import type { ALLOWANCE } from '../options/table.ts';
import type { PngSource } from '../render/draw.ts';
import { compareBytes } from './bytes.ts';
import { groupBySurface, shortlist } from './changes.ts';
import { drawDiff } from './diff-image.ts';
import { comparePixels, type Leeway, type PixelComparison } from './pixels.ts';
import type { Difference, Verdict } from './results.ts';
import type { Side } from './side.ts';

export interface Allowance extends Leeway, Values<typeof ALLOWANCE> {}

/** A verdict, with what a report needs to show both sides and their difference. */
export interface Comparison {
  readonly verdict: Verdict;
  readonly expected?: Side;
  readonly actual?: Side;
  readonly drawDiff?: () => PngSource;
}

/** Tries the cheapest checks first: bytes, then sizes, then pixels. Last, it looks for what changed. */
export async function compareSides(
  expected: Side,
  actual: Side,
  allowance: Allowance = {},
): Promise<Comparison> {
  const allowed = allowedPixels(allowance, expected);
  if (expected.image && actual.image && sameEncodedPixels(expected.image, actual.image)) {
    return { verdict: { status: 'same' } };
  }
  if (expected.file && actual.file && [expected, actual].some(({ image }) => image?.isAnimated())) {
    return { verdict: compareBytes(expected.file, actual.file) };
  }
  if (expected.width !== actual.width || expected.height !== actual.height) {
    const [expectedSize, actualSize] = [expected, actual].map(({ width, height }) => ({ width, height }));
    return { verdict: { status: 'resized', expectedSize, actualSize }, expected, actual };
  }
  // Both decode at once. If both are damaged, the error is always that of the expected side.
  const decoding = [expected.pixels(), actual.pixels()];
  await Promise.allSettled(decoding);
  const images = [await decoding[0], await decoding[1]] as const;
  const compared = comparePixels(...images, allowance);
  const { difference: measured, mask } = compared;
  if (measured.pixels === 0) return { verdict: { status: 'same' } };

  const isAllInAlpha = compared.isAllInAlpha && !allowance.counts;
  const changes = changesOf({ ...compared, isAllInAlpha }, expected, actual, images[0]);
  const difference = changes ? { ...measured, changes } : measured;
  if (difference.pixels <= allowed) return { verdict: { status: 'same', difference } };
  return {
    verdict: { status: 'changed', difference },
    expected,
    actual,
    drawDiff: () => drawDiff(images[0], mask, allowance.ignore),
  };
}

function changesOf(
  compared: PixelComparison,
  expected: Side,
  actual: Side,
  expectedImage: Raster,
): Difference['changes'] {
  const { difference, mask, isAllInAlpha } = compared;
  if (isAllInAlpha) return [{ what: 'alpha, so one side is more transparent', pixels: difference.pixels }];
  const { counts = [], rest = mask } = actual.causes?.(mask, expectedImage) ?? {};
  const causes = Array.from(counts, ([{ kind, what }, pixels]) => ({ kind, what, pixels }));
  const surfaces = rest.includes(1) ? (actual.surfaces ?? expected.surfaces)?.() : undefined;
  // In a list of edits, a surface would read as one more.
  const label = causes.length > 0 ? 'not traced to an edit: ' : '';
  const places = surfaces ? groupBySurface(rest, surfaces) : [];
  const groups = [...causes, ...places.map(({ what, pixels }) => ({ what: label + what, pixels }))];
  return groups.length > 0 ? shortlist(groups) : undefined;
}

/** Turns an error in one image or scene into a verdict, so that the others are still compared. */
export function errorVerdict(error: unknown): Extract<Verdict, { status: 'error' }> {
  if (!(error instanceof GridcastError)) throw error;
  return { status: 'error', message: error.message, errors: listErrors(error) };
}

export function sameOnlyByBytes(name: string, damage: string): string {
  return `${name} is the same only by its bytes, since it cannot be decoded:\n${damage}`;
}

function allowedPixels({ maxPixels = 0 }: Allowance, { width, height }: Size): number {
  if (typeof maxPixels === 'number') return maxPixels;
  // 0.57% of 10,000 is 57, though the product of the floats falls just short.
  return Math.floor((Number.parseFloat(maxPixels) * width * height) / 100 + 1e-6);
}

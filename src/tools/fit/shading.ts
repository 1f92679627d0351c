// Measures how another raycaster shades: one brightness for each direction of face, and any darkening with distance.

import type { Bitmap } from '../../base/bitmap.ts';
import { indexOfGreatest, median } from '../../base/math/lists.ts';
import { isWall, type Layout, PARTS, SPRITES, WALL_PARTS } from './parts.ts';

/** Our frame and a screenshot of the same size. The screenshot's pixels with an alpha of 0 are ignored. */
export interface FramePair {
  readonly screenshot: Bitmap;
  readonly ours: Bitmap;
  readonly layout: Layout;
}

/** A gain is the screenshot's brightness divided by our frame's. */
export interface Shading {
  /** By part, and then by band of distance. */
  readonly gains: Float32Array;
  /** What the bands measure. Absent if each part has a single gain. */
  readonly fadesWith?: 'depth' | 'distance';
}

/** Below this gain a texture can hardly be seen, so a black wall is not taken for a shaded one. */
export const LEAST_GAIN = 0.15;
/** Gains that differ by less than this share are the same, apart from rounding. */
const SAME_GAIN = 0.025;
/** The fewest samples from which a gain is measured. */
const ENOUGH = 8;

/** Distances are sorted into bands, which are narrower near the camera. */
const BANDS = 96;

function bandAt({ depths, rayLengths }: Layout, pixel: number, fadesWith: Shading['fadesWith']): number {
  const distance = depths[pixel] * (fadesWith === 'distance' ? rayLengths[pixel % rayLengths.length] : 1);
  return distance > 0 ? ((BANDS * distance) / (distance + 4.001)) | 0 : BANDS - 1;
}

export function gainAt({ gains, fadesWith }: Shading, layout: Layout, pixel: number): number {
  return gains[layout.parts[pixel] * BANDS + (fadesWith ? bandAt(layout, pixel, fadesWith) : 0)];
}

/** The gains three bands nearer and farther than a pixel, the lesser first. */
export function gainsAround({ gains, fadesWith }: Shading, layout: Layout, pixel: number): [number, number] {
  const [first, band] = [layout.parts[pixel] * BANDS, bandAt(layout, pixel, fadesWith)];
  const [near, far] = [gains[first + Math.max(band - 3, 0)], gains[first + Math.min(band + 3, BANDS - 1)]];
  return near < far ? [near, far] : [far, near];
}

/** The gain of each direction of face, for a shading that does not fade. */
export function faceGains({ gains }: Shading): number[] {
  return WALL_PARTS.map((face) => gains[face * BANDS]);
}

/**
 * The shadings that may explain a screenshot, simplest first. A floor, a ceiling or a sprite that is evenly too dark has
 * the wrong colour, so those get a gain only when they fade.
 */
export function* guessShadings(pair: FramePair): Generator<Shading> {
  const byDepth = sampleGains(pair, 'depth');
  const even = new Float32Array(PARTS * BANDS).fill(1);
  for (const face of WALL_PARTS) even.fill(evenGain(byDepth[face].flat()), face * BANDS, (face + 1) * BANDS);
  yield { gains: even };

  for (const fadesWith of ['depth', 'distance'] as const) {
    const samples = fadesWith === 'depth' ? byDepth : sampleGains(pair, fadesWith);
    const trends = samples.map(findTrend);
    if (!trends.includes('fades')) return;
    const gains = even.slice();
    for (const [part, bands] of samples.entries())
      if (isWall(part) || part === SPRITES || trends[part] !== 'even')
        gains.set(fitCurve(bands), part * BANDS);
    // Walls fade to black only beyond the last one that is clearly lit.
    const lit = WALL_PARTS.flatMap((face) =>
      samples[face].flatMap((band, index) =>
        band.length >= ENOUGH && median(band) > 3 * LEAST_GAIN ? [index] : [],
      ),
    );
    for (const face of WALL_PARTS)
      for (let at = face * BANDS; at <= face * BANDS + Math.max(...lit); at++)
        gains[at] = Math.max(gains[at], LEAST_GAIN);
    yield { gains, fadesWith };
  }
}

/** The gains of evenly spread pixels, by part and then by band. */
function sampleGains({ screenshot, ours, layout }: FramePair, fadesWith: Shading['fadesWith']): number[][][] {
  const samples = Array.from({ length: PARTS }, () => Array.from({ length: BANDS }, (): number[] => []));
  const stride = 2 * Math.floor(layout.parts.length / 16_000) + 1;
  for (let pixel = 0; pixel < layout.parts.length; pixel += stride) {
    const gain = measureGain(screenshot, pixel, ours, pixel);
    if (gain !== undefined) samples[layout.parts[pixel]][bandAt(layout, pixel, fadesWith)].push(gain);
  }
  return samples;
}

/** Nothing if their pixel is ignored, or ours is too dark to divide by. */
export function measureGain(
  { data: a }: Bitmap,
  theirPixel: number,
  { data: b }: Bitmap,
  ourPixel: number,
): number | undefined {
  const ours = b[ourPixel * 4] + 2 * b[ourPixel * 4 + 1] + b[ourPixel * 4 + 2];
  if (ours < 40 || a[theirPixel * 4 + 3] === 0) return undefined;
  return (a[theirPixel * 4] + 2 * a[theirPixel * 4 + 1] + a[theirPixel * 4 + 2]) / ours;
}

/** The one gain that suits some samples. It is 1 unless they clearly show another. */
export function evenGain(samples: readonly number[]): number {
  const gain = samples.length < ENOUGH ? 1 : median(samples);
  return gain < LEAST_GAIN || gain > 1 / LEAST_GAIN || Math.abs(gain - 1) < SAME_GAIN / 2 ? 1 : gain;
}

/** Compares the nearest fifth of a part with the farthest. A part that lies at about one distance shows no trend. */
function findTrend(bands: readonly number[][]): 'fades' | 'even' | 'unknown' {
  const all = bands.flat();
  if (all.length < 10 * ENOUGH) return 'unknown';
  const fifth = Math.floor(all.length / 5);
  const near = median(all.slice(0, fifth));
  const far = Math.min(median(all.slice(-fifth)), median(all.slice(-5 * ENOUGH)) + 0.03);
  // What is black even nearby has not faded.
  if (near < LEAST_GAIN) return 'even';
  if (Math.abs(far / near - 1) > SAME_GAIN) return 'fades';
  return bands.filter((band) => band.length >= ENOUGH).length > 4 ? 'even' : 'unknown';
}

/** Each band's median, or that of the nearest band with enough pixels. */
function fitCurve(bands: readonly number[][]): number[] {
  const filled = bands.flatMap((band, index) => (band.length >= ENOUGH / 3 ? [index] : []));
  const medians = filled.map((index) => median(bands[index]));
  // A band of only a few columns can be an outlier. A running median removes it without flattening a falling curve.
  const gains = medians.map((_, at) => {
    const reach = Math.min(at, medians.length - 1 - at, 3);
    return median(medians.slice(at - reach, at + reach + 1));
  });
  return bands.map((_, band) => gains[indexOfGreatest(filled.map((index) => -Math.abs(index - band)))] ?? 1);
}

/** Shades our frame as the screenshot is shaded. The frame is `scale` times the size of the layout. */
export function applyShading(frame: Bitmap, layout: Layout, shading: Shading, scale: number): Bitmap {
  const { width, height } = frame;
  const data = new Uint8ClampedArray(frame.data);
  for (let y = 0, at = 0; y < height; y++) {
    const row = Math.floor(y / scale) * (width / scale);
    for (let x = 0; x < width; x++, at += 4) {
      const gain = gainAt(shading, layout, row + Math.floor(x / scale));
      if (gain !== 1) for (let channel = 0; channel < 3; channel++) data[at + channel] *= gain;
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

// Chooses the one palette of a GIF by sampling its frames.

import type { Color } from '../../../core/image/bitmap.ts';
import { drawColors } from '../../../core/render/layers.ts';
import { colorOf, PALETTE_SIZE, pixelsOf } from '../../image/gif/palette.ts';
import { Histogram } from '../../image/gif/quantize.ts';
import type { Job } from '../../threads/job.ts';
import { runJob } from '../../threads/pool.ts';
import type { JobOptions } from '../frame-files.ts';
import { type Frames, frameAt, layerMs } from '../frames.ts';
import { frameOf, type GifTiming } from './gif-timing.ts';

interface Search {
  readonly frames: Frames;
  readonly timing: GifTiming;
  /** How many images to sample, evenly spread. */
  readonly samples: number;
  /** The colours found so far. An image with no others is not reported. */
  readonly known: ReadonlySet<number>;
}

interface Finding {
  /** The image's new colours, up to one more than a palette holds. */
  readonly fresh: ReadonlySet<number>;
  readonly pixelSample: Int32Array;
}

const FIRST_SAMPLES = 64;
const SAMPLED_PIXELS = 16_384;
/** Its multiples spread evenly, and never line up with a frame's columns or a texture's pattern. */
const GOLDEN_RATIO = 0.6180339887498949;

export const paletteJob: Job<Search, Finding | undefined> = {
  name: 'palette',
  start({ frames, timing, samples, known }, checkpoint) {
    const { width, height } = frames.poses.start.camera;
    const options = { checkpoint, into: new Uint8Array(width * height * 4) };
    return (index) => {
      const frame = frameOf(timing, Math.floor(((index + 0.5) * timing.images) / samples));
      const { scene, state } = frameAt(frames, frames.part.first + frame);
      const pixels = pixelsOf(drawColors(scene, state, options));
      const fresh = freshColors(pixels, known);
      return fresh.size > 0 ? { fresh, pixelSample: samplePixels(pixels) } : undefined;
    };
  },
};

function freshColors(pixels: Int32Array, known: ReadonlySet<number>): Set<number> {
  const fresh = new Set<number>();
  for (let at = 0, previous = 0; at < pixels.length && fresh.size <= PALETTE_SIZE; previous = pixels[at++]) {
    if (pixels[at] !== previous && !known.has(pixels[at])) fresh.add(pixels[at]);
  }
  return fresh;
}

function samplePixels(pixels: Int32Array): Int32Array {
  if (pixels.length <= SAMPLED_PIXELS) return pixels.slice();
  return new Int32Array(SAMPLED_PIXELS).map(
    (_, index) => pixels[Math.floor(((index * GOLDEN_RATIO) % 1) * pixels.length)],
  );
}

/**
 * The film's exact colours if a palette can hold them all, and otherwise the best palette for a sample of its images.
 */
export async function choosePalette(
  frames: Frames,
  timing: GifTiming,
  { threads, signal, onProgress }: JobOptions,
): Promise<Color[]> {
  const histogram = new Histogram();
  const colors = new Set<number>();
  const fits = (): boolean => colors.size <= PALETTE_SIZE;

  function record(finding: Finding | undefined): void {
    if (!finding) return;
    histogram.add(finding.pixelSample);
    if (fits()) for (const pixel of finding.fresh) colors.add(pixel);
  }

  function search(samples: number): Promise<void> {
    let done = 0;
    const onResult = (finding: Finding | undefined): void => {
      record(finding);
      onProgress?.({ step: 'palette', done: ++done, total: samples });
    };
    const options = { count: samples, itemMs: layerMs(frames), threads, signal, onResult };
    return runJob(paletteJob, { frames, timing, samples, known: new Set(colors) }, options);
  }

  await search(Math.min(timing.images, FIRST_SAMPLES));
  // A colour may appear in only one image, so an exact palette needs a search of all of them.
  if (fits() && timing.images > FIRST_SAMPLES) await search(timing.images);
  return fits() ? [...colors].sort((a, b) => a - b).map(colorOf) : histogram.palette();
}

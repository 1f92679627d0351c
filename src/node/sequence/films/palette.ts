// Looks through a film for the colours that its one palette must serve.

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
  /** How many images to look at, evenly spread. */
  readonly looks: number;
  /** Pixels that are accounted for. A image with no others has nothing to report. */
  readonly known: ReadonlySet<number>;
}

interface Finding {
  /** The image's new colours, up to one more than a palette holds. */
  readonly fresh: ReadonlySet<number>;
  readonly picks: Int32Array;
}

const FIRST_LOOKS = 64;
const PICKS = 16_384;
/** Its multiples spread evenly, and never line up with a frame's columns or a texture's pattern. */
const GOLDEN_RATIO = 0.6180339887498949;

export const paletteJob: Job<Search, Finding | undefined> = {
  name: 'palette',
  start({ frames, timing, looks, known }, checkpoint) {
    const { width, height } = frames.poses.start.camera;
    const options = { checkpoint, into: new Uint8Array(width * height * 4) };
    return (index) => {
      const frame = frameOf(timing, Math.floor(((index + 0.5) * timing.images) / looks));
      const { scene, state } = frameAt(frames, frames.part.first + frame);
      const pixels = pixelsOf(drawColors(scene, state, options));
      const fresh = freshColors(pixels, known);
      return fresh.size > 0 ? { fresh, picks: pick(pixels) } : undefined;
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

function pick(pixels: Int32Array): Int32Array {
  if (pixels.length <= PICKS) return pixels.slice();
  return new Int32Array(PICKS).map(
    (_, index) => pixels[Math.floor(((index * GOLDEN_RATIO) % 1) * pixels.length)],
  );
}

/** The film's own colours if a palette can hold them all, or else the best for images from all through it. */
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
    histogram.add(finding.picks);
    if (fits()) for (const pixel of finding.fresh) colors.add(pixel);
  }

  function search(looks: number): Promise<void> {
    let done = 0;
    const onResult = (finding: Finding | undefined): void => {
      record(finding);
      onProgress?.({ step: 'palette', done: ++done, total: looks });
    };
    const options = { count: looks, itemMs: layerMs(frames), threads, signal, onResult };
    return runJob(paletteJob, { frames, timing, looks, known: new Set(colors) }, options);
  }

  await search(Math.min(timing.images, FIRST_LOOKS));
  // A colour may show in one image only, so only a look at all of them can promise an exact palette.
  if (fits() && timing.images > FIRST_LOOKS) await search(timing.images);
  return fits() ? [...colors].sort((a, b) => a - b).map(colorOf) : histogram.palette();
}

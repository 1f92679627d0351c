// Chooses the one palette of a GIF. Every pixel of every image is looked at, since a colour may appear in only one.

import type { Color, Size } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import { Gamut } from '../../formats/gif/gamut.ts';
import { Histogram } from '../../formats/gif/quantize.ts';
import type { Job } from '../../io/threads/job.ts';
import { runJob } from '../../io/threads/pool.ts';
import { pngSourceOf } from '../../render/draw.ts';
import type { RowSink } from '../../render/renderer.ts';
import { Arena, threadMemory } from '../../render/wasm/memory.ts';
import type { JobOptions } from '../frame-files.ts';
import { type Frames, frameAt, layerMs } from '../frames.ts';
import { frameOf, type GifTiming } from './gif-timing.ts';

interface Search {
  readonly frames: Frames;
  readonly timing: GifTiming;
  /** How many images to look at, evenly spread. */
  readonly count: number;
  /** Whether to draw them without anti-aliasing, which is quicker. */
  readonly isRough: boolean;
}

interface Finding {
  /** The pixels that were new to the gamut of the thread that drew the image. */
  readonly fresh: readonly number[];
  /** Some of its pixels, which tell how common each colour is. */
  readonly sample: Int32Array;
}

/** How many images of an anti-aliased video show what the blends along its edges are like. */
const ANTI_ALIASED_IMAGES = 64;
/** How many pixels are sampled: from a whole search, and at least and at most from one image. */
const SAMPLED_PIXELS = { total: 1 << 20, least: 64, most: 16_384 };
/** Its multiples spread evenly, and never line up with a frame's columns or a texture's pattern. */
const GOLDEN_RATIO = 0.6180339887498949;

export const paletteJob: Job<Search, Finding> = {
  name: 'palette',
  start({ frames, timing, count, isRough }, checkpoint, arena) {
    const { width, height } = frames.poses.start.camera;
    const { total, least, most } = SAMPLED_PIXELS;
    const sampleSize = Math.min(width * height, clamp(Math.floor(total / count), least, most));
    const gamut = new Gamut(arena);
    return (index) => {
      const frame = frameOf(timing, Math.floor(((index + 0.5) * timing.images) / count));
      const { scene, state } = frameAt(frames, frames.part.first + frame);
      const camera = isRough ? { ...state.camera, samples: undefined } : state.camera;
      const finding = { fresh: [], sample: new Int32Array(sampleSize) };
      const sampleRow = sampler(finding.sample, camera, index);
      pngSourceOf(scene, { ...state, camera }, { kind: 'color' }, { checkpoint }).rows((pixels) => {
        gamut.addRow(pixels, width, finding.fresh);
        sampleRow(pixels);
      });
      return finding;
    };
  },
};

/**
 * Fills `sample` with a pixel from each equal stretch of an image's rows. Each image goes on along the sequence of
 * places, so that a still picture is not sampled at the same few.
 */
function sampler(sample: Int32Array, { width, height }: Size, image: number): RowSink {
  const memory = threadMemory();
  const startOf = (stretch: number): number => Math.floor((stretch * width * height) / sample.length);
  const placeIn = (stretch: number): number => {
    const turns = (image * sample.length + stretch) * GOLDEN_RATIO;
    const start = startOf(stretch);
    return start + Math.floor((turns - Math.floor(turns)) * (startOf(stretch + 1) - start));
  };
  let [taken, place, rowStart] = [0, placeIn(0), 0];
  return (pixels) => {
    for (; place < rowStart + width; place = placeIn(++taken))
      sample[taken] = memory.words[pixels / 4 + place - rowStart];
    rowStart += width;
  };
}

/** The video's exact colours if a palette can hold them all, and otherwise the best palette for them. */
export async function choosePalette(
  frames: Frames,
  timing: GifTiming,
  { threads, signal, onProgress }: JobOptions,
): Promise<Color[]> {
  const arena = new Arena(threadMemory());
  const [gamut, histogram] = [new Gamut(arena), new Histogram()];

  function search(count: number, isRough: boolean): Promise<void> {
    let done = 0;
    const onResult = ({ fresh, sample }: Finding): void => {
      gamut.add(fresh);
      histogram.add(sample);
      onProgress?.({ step: 'palette', done: ++done, total: count });
    };
    const options = { count, itemMs: layerMs(frames), threads, signal, onResult };
    return runJob(paletteJob, { frames, timing, count, isRough }, options);
  }

  try {
    // Anti-aliasing takes many rays, and only blends colours that one ray finds. An exact palette needs every blend.
    const { samples = 1 } = frames.poses.start.camera;
    if (samples > 1 && timing.images > ANTI_ALIASED_IMAGES) await search(ANTI_ALIASED_IMAGES, false);
    await search(timing.images, !gamut.fitsPalette);
    return gamut.fitsPalette ? gamut.exactPalette() : histogram.palette(gamut.representatives());
  } finally {
    arena.clear();
  }
}

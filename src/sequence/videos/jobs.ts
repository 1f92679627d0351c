// The jobs that render a stream, a GIF or an APNG on several threads, and deliver the output in order.

import type { Color } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import type { AnimationEncoder } from '../../formats/changes.ts';
import { createGifEncoder } from '../../formats/gif/encoder.ts';
import { copyBytes } from '../../formats/kernel-buffers.ts';
import { createApngEncoder } from '../../formats/png/apng.ts';
import { type OrderedJob, orderedJob, runInOrder } from '../../io/threads/in-order.ts';
import { drawColors, type PngSource, pngSourceOf, scaledSize } from '../../render/draw.ts';
import type { Arena } from '../../render/wasm/memory.ts';
import { type FileWork, frameWriter, type JobOptions } from '../frame-files.ts';
import { type Frames, frameAt, layerMs } from '../frames.ts';
import { type LayerKinds, writeColors } from '../layers.ts';
import { delayOf, frameOf, type GifTiming, gifTiming } from './gif-timing.ts';
import { choosePalette } from './palette.ts';

/** Receives the next pieces of output. Their memory is reused once the promise settles. */
export type Sink = (pieces: readonly Uint8Array[]) => Promise<void>;

/** A frame's `layers` are written to disk before the frame is sent, since the reader may stop at any frame. */
interface Stream extends FileWork {
  readonly coding: 'png' | 'rgba';
}

export function streamJob(kinds: LayerKinds): OrderedJob<Stream> {
  return orderedJob<Stream>('stream', (stream, checkpoint) => {
    const { frames, layers, coding } = stream;
    const { scale, part } = frames;
    const writeLayers = frameWriter(stream, kinds, checkpoint);
    return (item, slot) => {
      if (layers.length > 0) writeLayers(item);
      const { scene, state } = frameAt(frames, part.first + item);
      if (coding === 'rgba') {
        const { width, height } = drawColors(scene, state, { scale, checkpoint, into: slot });
        return width * height * 4;
      }
      let length = 0;
      writeColors({ scene, state, stamp: { role: 'still' }, scale, checkpoint }, (bytes) => {
        slot.set(bytes, length);
        length += bytes.length;
      });
      return length;
    };
  });
}

type Format =
  | { readonly kind: 'gif'; readonly timing: GifTiming; readonly palette: readonly Color[] }
  | { readonly kind: 'apng'; readonly fps: number };

interface Animation {
  readonly frames: Frames;
  readonly format: Format;
  readonly images: number;
  readonly plays?: number;
  /** How many consecutive images one item of the job encodes. */
  readonly runLength: number;
}

/**
 * Each item encodes a run of consecutive images into a stretch of the file. An image is stored as its difference from
 * the previous one, so a thread must render that one too if it belonged to another thread.
 */
export const animationJob = orderedJob<Animation>('animation', (animation, checkpoint, arena) => {
  const { frames, format, images, runLength } = animation;
  // A GIF enlarges its indices, which is less work than dithering enlarged pixels.
  const options = { scale: format.kind === 'gif' ? 1 : frames.scale, checkpoint };
  const sourceOf = (image: number): PngSource => {
    const frame = format.kind === 'gif' ? frameOf(format.timing, image) : image;
    const { scene, state } = frameAt(frames, frames.part.first + frame);
    return pngSourceOf(scene, state, { kind: 'color' }, options);
  };
  const encoder = encoderFor(animation, arena);
  let next = 0;
  return (item, slot) => {
    const first = item * runLength;
    if (first !== next) encoder.follow(sourceOf(first - 1));
    const out = Buffer.from(slot.buffer, slot.byteOffset, slot.length);
    let length = 0;
    for (next = first; next < Math.min(first + runLength, images); next++) {
      const bytes = encoder.encode(sourceOf(next), next);
      copyBytes(bytes, out, length);
      length += bytes.length;
    }
    return length;
  };
});

function encoderFor({ frames, format, images, plays }: Animation, arena: Arena): AnimationEncoder {
  const { scale, poses } = frames;
  const { camera } = poses.start;
  if (format.kind === 'apng')
    return createApngEncoder({ ...scaledSize(camera, scale), frames: images, fps: format.fps, plays });
  const { palette, timing } = format;
  const { width, height } = camera;
  return createGifEncoder(
    { width, height, palette, scale, images, plays, delayOf: (image) => delayOf(timing, image) },
    arena,
  );
}

function frameBytes({ poses, scale }: Frames): number {
  const { width, height } = scaledSize(poses.start.camera, scale);
  return width * height * 4;
}

/** Hands each frame to `sink`, and counts the bytes. */
export function sendFrames(
  stream: Stream,
  kinds: LayerKinds,
  options: JobOptions,
  sink: Sink,
): Promise<number> {
  return send(
    streamJob(kinds),
    stream,
    { count: stream.frames.part.count, layers: 1 + stream.layers.length },
    options,
    sink,
  );
}

/** Longer runs render fewer images twice, but take more memory. */
const LONGEST_RUN = 8;
const RUN_BYTES = 32 << 20;

export async function sendAnimation(
  frames: Frames,
  { kind, fps, plays }: { kind: Format['kind']; fps: number; plays?: number },
  options: JobOptions,
  sink: Sink,
): Promise<number> {
  const timing = gifTiming(frames.part.count, fps);
  const format: Format =
    kind === 'gif' ? { kind, timing, palette: await choosePalette(frames, timing, options) } : { kind, fps };
  const images = kind === 'gif' ? timing.images : frames.part.count;
  const runLength = clamp(Math.floor(RUN_BYTES / frameBytes(frames)), 1, LONGEST_RUN);
  const animation = { frames, format, images, plays, runLength };
  return send(animationJob, animation, { count: images, runLength }, options, sink);
}

async function send<Input extends { frames: Frames }>(
  job: OrderedJob<Input>,
  input: Input,
  { count, layers = 1, runLength = 1 }: { count: number; layers?: number; runLength?: number },
  { onProgress, ...options }: JobOptions,
  sink: Sink,
): Promise<number> {
  let [bytes, done] = [0, 0];
  async function consume(pieces: Uint8Array[]): Promise<void> {
    await sink(pieces);
    for (const piece of pieces) bytes += piece.length;
    done = Math.min(count, done + pieces.length * runLength);
    onProgress?.({ step: 'film', done, total: count });
  }
  onProgress?.({ step: 'film', done, total: count });
  const { frames } = input;
  await runInOrder(job, input, {
    ...options,
    count: Math.ceil(count / runLength),
    itemMs: runLength * layers * layerMs(frames),
    itemBytes: runLength * frameBytes(frames),
    consume,
  });
  return bytes;
}

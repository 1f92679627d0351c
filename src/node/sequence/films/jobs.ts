// The jobs that make a film's frames, which leave in order.

import type { Color } from '../../../core/image/bitmap.ts';
import { clamp } from '../../../core/math/clamp.ts';
import { drawColors, scaledSize } from '../../../core/render/layers.ts';
import type { AnimationEncoder } from '../../image/changes.ts';
import { createGifEncoder } from '../../image/gif/encoder.ts';
import { createApngEncoder } from '../../image/png/apng.ts';
import { type OrderedJob, orderedJob, runInOrder } from '../../threads/in-order.ts';
import { type FileWork, frameWriter, type JobOptions } from '../frame-files.ts';
import { type Frames, frameAt, layerMs } from '../frames.ts';
import { writeLayer } from '../layers.ts';
import { delayOf, frameOf, type GifTiming, gifTiming } from './gif-timing.ts';
import { choosePalette } from './palette.ts';

/** Takes a film's next pieces, and settles once it has no more need of them. */
export type Sink = (pieces: readonly Uint8Array[]) => Promise<void>;

/** A frame's `layers` are written before it leaves, since a stream's reader may stop at any frame. */
interface Stream extends FileWork {
  readonly coding: 'png' | 'rgba';
}

export const streamJob = orderedJob<Stream>('stream', (stream, checkpoint) => {
  const { frames, layers, coding } = stream;
  const { scale, part } = frames;
  const writeLayers = frameWriter(stream, checkpoint);
  return (item, slot) => {
    if (layers.length > 0) writeLayers(item);
    const { scene, state } = frameAt(frames, part.first + item);
    if (coding === 'rgba') {
      const { width, height } = drawColors(scene, state, { scale, checkpoint, into: slot });
      return width * height * 4;
    }
    let length = 0;
    writeLayer(scene, state, { kind: 'color' }, { role: 'still' }, { scale, checkpoint }, (bytes) => {
      slot.set(bytes, length);
      length += bytes.length;
    });
    return length;
  };
});

type Format =
  | { readonly kind: 'gif'; readonly timing: GifTiming; readonly palette: readonly Color[] }
  | { readonly kind: 'apng'; readonly fps: number };

interface Animation {
  readonly frames: Frames;
  readonly format: Format;
  readonly pictures: number;
  /** Pictures to an item. */
  readonly runLength: number;
}

/**
 * An item is a run of pictures, as their stretch of the file. Each is encoded against the one before,
 * so a thread draws that one too if another thread had it.
 */
export const animationJob = orderedJob<Animation>('animation', (animation, checkpoint) => {
  const { frames, format, pictures, runLength } = animation;
  const options = { scale: frames.scale, checkpoint, into: new Uint8Array(frameBytes(frames)) };
  const draw = (picture: number): Uint8Array => {
    const frame = format.kind === 'gif' ? frameOf(format.timing, picture) : picture;
    const { scene, state } = frameAt(frames, frames.part.first + frame);
    return drawColors(scene, state, options).data;
  };
  let encoder: AnimationEncoder | undefined;
  let next = 0;
  return async (item, slot) => {
    encoder ??= await encoderFor(animation);
    const first = item * runLength;
    if (first !== next) encoder.follow(draw(first - 1));
    let length = 0;
    for (next = first; next < Math.min(first + runLength, pictures); next++) {
      const bytes = encoder.encode(draw(next), next);
      slot.set(bytes, length);
      length += bytes.length;
    }
    return length;
  };
});

async function encoderFor({ frames, format, pictures }: Animation): Promise<AnimationEncoder> {
  const { scale } = frames;
  const size = scaledSize(frames.poses.start.camera, scale);
  if (format.kind === 'apng') return createApngEncoder({ ...size, frames: pictures, fps: format.fps });
  const { palette, timing } = format;
  return createGifEncoder({
    ...size,
    palette,
    scale,
    pictures,
    delayOf: (picture) => delayOf(timing, picture),
  });
}

function frameBytes({ poses, scale }: Frames): number {
  const { width, height } = scaledSize(poses.start.camera, scale);
  return width * height * 4;
}

/** Hands each frame to `sink`, and counts the bytes. */
export function sendFrames(stream: Stream, options: JobOptions, sink: Sink): Promise<number> {
  return send(
    streamJob,
    stream,
    { count: stream.frames.part.count, cost: 1 + stream.layers.length },
    options,
    sink,
  );
}

/** How much longer a GIF's picture takes than a PNG. */
const GIF_COST = 4;
/** A longer run draws fewer pictures twice, and takes more memory. */
const LONGEST_RUN = 8;
const RUN_BYTES = 32 << 20;

export async function sendAnimation(
  frames: Frames,
  kind: Format['kind'],
  fps: number,
  options: JobOptions,
  sink: Sink,
): Promise<number> {
  const timing = gifTiming(frames.part.count, fps);
  const format: Format =
    kind === 'gif' ? { kind, timing, palette: await choosePalette(frames, timing, options) } : { kind, fps };
  const [pictures, cost] = kind === 'gif' ? [timing.pictures, GIF_COST] : [frames.part.count, 1];
  const runLength = clamp(Math.floor(RUN_BYTES / frameBytes(frames)), 1, LONGEST_RUN);
  const animation = { frames, format, pictures, runLength };
  return send(animationJob, animation, { count: pictures, cost, runLength }, options, sink);
}

async function send<Input extends { frames: Frames }>(
  job: OrderedJob<Input>,
  input: Input,
  { count, cost, runLength = 1 }: { count: number; cost: number; runLength?: number },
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
    itemMs: runLength * cost * layerMs(frames),
    itemBytes: runLength * frameBytes(frames),
    consume,
  });
  return bytes;
}

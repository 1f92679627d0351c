// The jobs that make a film's frames, which leave in order.

import type { Color } from '../../../core/image/bitmap.ts';
import { drawColors, scaledSize } from '../../../core/render/layers.ts';
import { createGifEncoder, type GifEncoder } from '../../image/gif/encoder.ts';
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

interface Gif {
  readonly frames: Frames;
  readonly timing: GifTiming;
  readonly palette: readonly Color[];
}

/** An item is one picture's stretch of the file. */
export const gifJob = orderedJob<Gif>('gif', ({ frames, timing, palette }, checkpoint) => {
  const options = { scale: frames.scale, checkpoint, into: new Uint8Array(frameBytes(frames)) };
  let encode: GifEncoder | undefined;
  return async (picture, slot) => {
    encode ??= await createGifEncoder(palette);
    const { scene, state } = frameAt(frames, frames.part.first + frameOf(timing, picture));
    const bytes = encode(drawColors(scene, state, options), {
      hundredths: delayOf(timing, picture),
      isFirst: picture === 0,
      isLast: picture === timing.pictures - 1,
    });
    slot.set(bytes);
    return bytes.length;
  };
});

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

export async function sendGif(frames: Frames, fps: number, options: JobOptions, sink: Sink): Promise<number> {
  const timing = gifTiming(frames.part.count, fps);
  const palette = await choosePalette(frames, timing, options);
  return send(gifJob, { frames, timing, palette }, { count: timing.pictures, cost: GIF_COST }, options, sink);
}

async function send<Input extends { frames: Frames }>(
  job: OrderedJob<Input>,
  input: Input,
  { count, cost }: { count: number; cost: number },
  { onProgress, ...options }: JobOptions,
  sink: Sink,
): Promise<number> {
  let [bytes, done] = [0, 0];
  async function consume(pieces: Uint8Array[]): Promise<void> {
    await sink(pieces);
    for (const piece of pieces) bytes += piece.length;
    done += pieces.length;
    onProgress?.({ step: 'film', done, total: count });
  }
  onProgress?.({ step: 'film', done, total: count });
  const { frames } = input;
  await runInOrder(job, input, {
    ...options,
    count,
    itemMs: cost * layerMs(frames),
    itemBytes: frameBytes(frames),
    consume,
  });
  return bytes;
}

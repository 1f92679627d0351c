import type { Color } from '../../../core/image/bitmap.ts';
import { stateAt } from '../../../core/poses/source.ts';
import { drawColors, scaledSize } from '../../../core/render/layers.ts';
import { createGifEncoder, type GifEncoder } from '../../image/gif/encoder.ts';
import { runInOrder } from '../../threads/in-order.ts';
import type { Job } from '../../threads/job.ts';
import { type FilmOptions, type Footage, frameCost, type Sink } from './footage.ts';
import { delayOf, frameOf, type GifTiming, gifTiming } from './gif-timing.ts';
import { choosePalette } from './survey.ts';

interface Gif extends Footage {
  readonly timing: GifTiming;
  readonly palette: readonly Color[];
}

/** An item's result is one picture's stretch of the file. */
export const gifJob: Job<Gif, Uint8Array> = {
  name: 'gif',
  start({ scene, poses, part, scale, timing, palette }, checkpoint) {
    const { width, height } = scaledSize(poses.start.camera, scale);
    const options = { scale, checkpoint, into: new Uint8Array(width * height * 4) };
    let encode: GifEncoder | undefined;
    return async (picture) => {
      encode ??= await createGifEncoder(palette);
      return encode(drawColors(scene, stateAt(poses, part.first + frameOf(timing, picture)), options), {
        hundredths: delayOf(timing, picture),
        isFirst: picture === 0,
        isLast: picture === timing.pictures - 1,
      });
    };
  },
};

/** How much longer a GIF's picture takes than a PNG. */
const SLOWNESS = 4;

export async function pourGif(footage: Footage, options: FilmOptions, sink: Sink): Promise<void> {
  const { threads, signal, onFrame } = options;
  const timing = gifTiming(footage.part.count, footage.fps);
  const palette = await choosePalette(footage, timing, options);
  let pictures = 0;
  let frames = 0;
  let bytes = 0;

  async function consume(pieces: Uint8Array[]): Promise<void> {
    await sink(pieces);
    for (const piece of pieces) bytes += piece.length;
    pictures += pieces.length;
    for (; frames < frameOf(timing, pictures); frames++) {
      onFrame(bytes);
      bytes = 0;
    }
  }

  const { itemMs, itemBytes } = frameCost(footage);
  const run = { count: timing.pictures, itemMs: itemMs * SLOWNESS, itemBytes, threads, signal, consume };
  await runInOrder(gifJob, { ...footage, timing, palette }, run);
}

// An APNG is a PNG with more chunks. Each frame is compressed as a still is, and its data moves into one of those.

import type { Rectangle, Size } from '../../base/bitmap.ts';
import { copyRows } from '../../render/renderer.ts';
import { type AnimationEncoder, changedRectangle, cropInPlace } from '../changes.ts';
import { encodeChunk, PNG_HEADER_BYTES, pixelChunks, words } from './chunks.ts';
import { pngBytes } from './write.ts';

export interface Apng extends Size {
  readonly frames: number;
  readonly fps: number;
  /** How many times it plays. 0 or absent for ever. */
  readonly plays?: number;
}

type Fraction = readonly [numerator: number, denominator: number];

const LARGEST_TERM = 0xffff;
const LOOP_FOR_EVER = 0;

/** How long a frame shows, in seconds: the nearest fraction with terms of 16 bits. */
export function frameDelay(fps: number): Fraction {
  let best: Fraction = [1, LARGEST_TERM];
  const errorOf = ([seconds, frames]: Fraction): number => Math.abs(frames / seconds - fps);
  for (let seconds = 1; seconds <= LARGEST_TERM && errorOf(best) > 0; seconds++) {
    const frames = Math.round(seconds * fps);
    if (frames > LARGEST_TERM) break;
    if (frames > 0 && errorOf([seconds, frames]) < errorOf(best)) best = [seconds, frames];
  }
  return best;
}

export function createApngEncoder({ frames, fps, plays = LOOP_FOR_EVER, ...size }: Apng): AnimationEncoder {
  const delay = frameDelay(fps);
  const previous = new Int32Array(size.width * size.height);
  const pixels = new Int32Array(previous.length);
  return {
    follow: (frame) => frame.rows(copyRows(previous, 4 * size.width)),
    encode(frame, index) {
      frame.rows(copyRows(pixels, 4 * size.width));
      const area = index === 0 ? { x: 0, y: 0, ...size } : changedRectangle(previous, pixels, size);
      previous.set(pixels);
      const { buffer, byteLength } = cropInPlace(pixels, size.width, area);
      const still = pngBytes({
        width: area.width,
        height: area.height,
        data: new Uint8Array(buffer, 0, byteLength),
      });
      const data = [...pixelChunks(still)].filter(({ type }) => type === 'IDAT').map((each) => each.data);
      // Chunks are numbered through the file. With one of data for each frame, a thread knows its numbers.
      const pieces =
        index === 0
          ? [
              still.subarray(0, PNG_HEADER_BYTES),
              ...encodeChunk('acTL', [words(frames, plays)]),
              ...frameControl(0, area, delay),
              ...encodeChunk('IDAT', data),
            ]
          : [
              ...frameControl(2 * index - 1, area, delay),
              ...encodeChunk('fdAT', [words(2 * index), ...data]),
            ];
      return Buffer.concat(index === frames - 1 ? [...pieces, ...encodeChunk('IEND', [])] : pieces);
    },
  };
}

/** Its last two bytes are 0: the frame replaces its rectangle, and stays when the next one comes. */
function frameControl(
  number: number,
  { x: left, y: top, width, height }: Rectangle,
  [seconds, frames]: Fraction,
): Buffer[] {
  return encodeChunk('fcTL', [
    words(number, width, height, left, top, seconds * 0x10000 + frames),
    Buffer.alloc(2),
  ]);
}

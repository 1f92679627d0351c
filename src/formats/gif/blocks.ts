// The small blocks of a GIF file, as the GIF89a specification defines them.

import type { Color, Rectangle, Size } from '../../base/bitmap.ts';
import { NO_INDEX, PALETTE_SIZE } from '../kernels/gif-layout.ts';

const EXTENSION = 0x21;
const APPLICATION = 0xff;
const GRAPHIC_CONTROL = 0xf9;
const IMAGE = 0x2c;
export const TRAILER = 0x3b;

/** There is a palette for the whole file, with 256 entries and 8 bits a channel. */
const SCREEN_FLAGS = 0xf7;
const LOOP_FOR_EVER = 0;
/** The disposal method that leaves an image under the next. */
const KEEP = 1 << 2;
const HAS_TRANSPARENCY = 1;
const INDEX_BITS = 8;

const short = (value: number): number[] => [value & 255, value >> 8];

/** All that comes before the first image. */
export function fileHeader(
  { width, height }: Size,
  palette: readonly Color[],
  plays = LOOP_FOR_EVER,
): number[] {
  // A GIF counts the repeats after its first play. As 0 means for ever, one that plays once has no count.
  const repeats = plays === LOOP_FOR_EVER ? LOOP_FOR_EVER : plays - 1;
  return [
    [...Buffer.from('GIF89a'), ...short(width), ...short(height), SCREEN_FLAGS, 0, 0],
    Array.from({ length: PALETTE_SIZE }, (_, index) => palette[index] ?? [0, 0, 0]).flat(),
    plays === 1
      ? []
      : [EXTENSION, APPLICATION, 11, ...Buffer.from('NETSCAPE2.0'), 3, 1, ...short(repeats), 0],
  ].flat();
}

/** All that comes before an image's compressed indices. `delay` is in hundredths of a second. */
export function imageHeader(
  { x, y, width, height }: Rectangle,
  delay: number,
  transparent: number,
): number[] {
  const [flags, index] = transparent === NO_INDEX ? [KEEP, 0] : [KEEP | HAS_TRANSPARENCY, transparent];
  const control = [EXTENSION, GRAPHIC_CONTROL, 4, flags, ...short(delay), index, 0];
  return control.concat(IMAGE, short(x), short(y), short(width), short(height), 0, INDEX_BITS);
}

import type { Color, Rectangle, Size } from '../../base/bitmap.ts';
import { type Arena, threadMemory } from '../../render/wasm/memory.ts';
import { type AnimationEncoder, changedRectangle } from '../changes.ts';
import { type KernelBuffer, takeZeros } from '../kernel-buffers.ts';
import { DICTIONARY_BYTES, NO_INDEX, PALETTE_SIZE } from '../kernels/gif-layout.ts';
import { fileHeader, imageHeader, TRAILER } from './blocks.ts';
import { createDither } from './dither.ts';

/** Its size is that of the frames, before they are enlarged. */
interface Gif extends Size {
  readonly palette: readonly Color[];
  /** Each pixel of a frame becomes a square of this many a side. */
  readonly scale: number;
  readonly images: number;
  /** How many times it plays. 0 or absent for ever. */
  readonly plays?: number;
  /** In hundredths of a second. */
  readonly delayOf: (image: number) => number;
}

/** A pixel takes at most one code of 12 bits. */
const MOST_BYTES_PER_PIXEL = 2;
const MOST_HEADER_BYTES = 1024;
/** `cropChanges` reads a little outside an image, and the file must not depend on what was left there. */
const BORDER = 16;

/** Each image but the first holds only what it changes. The encoder lasts until `arena` is cleared. */
export function createGifEncoder(gif: Gif, arena: Arena): AnimationEncoder {
  const { palette, scale, images, plays, delayOf } = gif;
  const size = { width: gif.width * scale, height: gif.height * scale };
  const pixels = size.width * size.height;
  const memory = threadMemory();
  const { kernels } = memory;
  const dither = createDither(palette, gif.width, arena);
  const dictionary = takeZeros(arena, DICTIONARY_BYTES).address;
  const cropped = arena.takeWithMargin(pixels);
  const out = arena.take(MOST_HEADER_BYTES + MOST_BYTES_PER_PIXEL * pixels);
  let [shown, next] = [takeImage(arena, pixels), takeImage(arena, pixels)];

  /** Writes the indices of an area of the next image at `start`, and returns their length. */
  function compress({ x, y, width, height }: Rectangle, transparent: number, start: number): number {
    const corner = y * size.width + x;
    const [before, after] = [shown.address + corner, next.address + corner];
    kernels.cropChanges(before, after, size.width, width, height, transparent, cropped);
    return kernels.cutIntoBlocks(start, kernels.compressLzw(dictionary, cropped, width * height, start));
  }

  return {
    follow: (frame) => dither(frame, scale, shown.address),
    encode(frame, image) {
      dither(frame, scale, next.address);
      const isFirst = image === 0;
      const area = isFirst ? { x: 0, y: 0, ...size } : changedRectangle(shown.bytes, next.bytes, size);
      const transparent = isFirst ? NO_INDEX : spareIndex(palette, shown.bytes, next.bytes);
      const header = (isFirst ? fileHeader(size, palette, plays) : []).concat(
        imageHeader(area, delayOf(image), transparent),
      );
      const length = header.length + compress(area, transparent, out + header.length);
      const bytes = memory.bytesAt(out, image === images - 1 ? length + 1 : length);
      bytes.set(header);
      bytes.fill(TRAILER, length);
      [shown, next] = [next, shown];
      return bytes;
    },
  };
}

function takeImage(arena: Arena, pixels: number): KernelBuffer {
  const { address, bytes } = takeZeros(arena, BORDER + pixels + BORDER);
  return { address: address + BORDER, bytes: bytes.subarray(BORDER, -BORDER) };
}

/**
 * An index to stand for transparent pixels, or `NO_INDEX`.
 * Any that no changed pixel needs will do, so a video of 256 colours stays exact.
 */
function spareIndex(palette: readonly Color[], before: Uint8Array, after: Uint8Array): number {
  if (palette.length < PALETTE_SIZE) return PALETTE_SIZE - 1;
  const isNeeded = new Uint8Array(PALETTE_SIZE);
  for (let at = 0; at < after.length; at++) if (before[at] !== after[at]) isNeeded[after[at]] = 1;
  return isNeeded.lastIndexOf(0);
}

// Finds what changed between two images of an animation, which is all that a GIF or an APNG needs to store.

import type { Rectangle, Size } from '../base/bitmap.ts';
import type { PngSource } from '../render/draw.ts';

/** One number for each pixel, row by row. */
type Pixels = Uint8Array | Int32Array;

/** Encodes each image as a piece of the file. The pieces, joined in order, are a looping animation. */
export interface AnimationEncoder {
  /** Supplies the previous image, when another encoder encoded it. */
  follow(frame: PngSource): void;
  /** `index` counts images from 0. The bytes are valid until the next call. */
  encode(frame: PngSource, index: number): Uint8Array;
}

/** The least rectangle that holds every change. Neither format has an empty image, so it has at least one pixel. */
export function changedRectangle(before: Pixels, after: Pixels, { width, height }: Size): Rectangle {
  let [left, right, top, bottom] = [width, 0, height, 0];
  for (let y = 0, row = 0; y < height; y++, row += width) {
    let first = 0;
    while (first < width && before[row + first] === after[row + first]) first++;
    if (first === width) continue;
    let end = width;
    while (before[row + end - 1] === after[row + end - 1]) end--;
    left = Math.min(left, first);
    right = Math.max(right, end);
    top = Math.min(top, y);
    bottom = y + 1;
  }
  if (bottom === 0) return { x: 0, y: 0, width: 1, height: 1 };
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Moves a rectangle's pixels to the start of `pixels`, whose rows are `stride` long, and gives that part. */
export function cropInPlace<Data extends Pixels>(pixels: Data, stride: number, area: Rectangle): Data {
  const { x: left, y: top, width, height } = area;
  for (let y = 0; y < height; y++) {
    const from = (top + y) * stride + left;
    pixels.copyWithin(y * width, from, from + width);
  }
  return pixels.subarray(0, width * height) as Data;
}

// The surface cache holds copies of textures with a patch's light already in them, so that drawing a lit surface costs
// what an unlit one does. It is a ring: a new surface writes over the oldest, which is lit again when it is next seen.

import { strips } from './frame';
import {
  CENTRES_STRIP,
  LANES,
  PATCH_CACHED_AT,
  PATCH_PICTURE,
  PICTURE_BYTES,
  PICTURE_HEIGHT,
  PICTURE_STRIDE,
  PICTURE_TEXELS,
  PICTURE_WIDTH,
} from './layout';
import { light } from './light';
import { layOverBlack } from './tint';

let ring: usize = 0;
let capacity: i64 = 0;
/** Positions count every byte that was ever taken, so an old one is never mistaken for a new one. */
let head: i64 = 0;

export function setSurfaceCache(start: usize, bytes: i32): void {
  ring = start;
  capacity = bytes;
  // Two turns on, no earlier position is in the cache, and neither is 0.
  head = (head / capacity + 2) * capacity;
}

export function isInCache(patch: usize): bool {
  return load<i64>(patch, PATCH_CACHED_AT) + capacity >= head;
}

function takeRoom(patch: usize, bytes: i64): usize {
  const left = capacity - (head % capacity);
  const position = bytes > left ? head + left : head;
  store<i64>(patch, position, PATCH_CACHED_AT);
  head = position + bytes;
  return ring + <usize>(position % capacity);
}

/** Makes the patch's own picture a copy of `picture`, with each texel lit at its centre. */
export function cacheSurface(patch: usize, picture: usize, isOverBlack: bool): void {
  const width = load<f64>(picture, PICTURE_WIDTH);
  const height = load<f64>(picture, PICTURE_HEIGHT);
  const stride = (<i32>width + LANES - 1) & -LANES;
  let from = load<usize>(picture, PICTURE_TEXELS);
  let to = takeRoom(patch, stride * 4 * <i32>height);
  const copy = patch + PATCH_PICTURE;
  memory.copy(copy, picture, PICTURE_BYTES);
  store<usize>(copy, to, PICTURE_TEXELS);
  store<i32>(copy, stride, PICTURE_STRIDE);

  const centres = strips + CENTRES_STRIP;
  for (let x = 0; x < stride; x++) store<f32>(centres + x * 4, <f32>x + 0.5);
  for (let y: f64 = 0.5; y < height; y++) {
    const end = to + stride * 4;
    if (isOverBlack) layOverBlack(from, to, end);
    light(patch, f64x2(0, y / height), f64x2(1 / width, 0), centres, isOverBlack ? to : from, to, end);
    from += load<i32>(picture, PICTURE_STRIDE) * 4;
    to = end;
  }
}

import { strips } from './frame';
import {
  COPY_IS_FILLED,
  PATCH_COPY,
  PATCH_COPY_STATE,
  PICTURE_HEIGHT,
  PICTURE_STRIDE,
  PICTURE_TEXELS,
  PICTURE_WIDTH,
  STRIP_BYTES,
  STRIPS,
} from './layout';
import { light } from './light';

/** Fills a patch's copy of `picture`. Threads may do so at once, since they only ever write the same finished texels. */
export function fillLitCopy(patch: usize, picture: usize): void {
  const copy = patch + PATCH_COPY;
  const height = load<f64>(picture, PICTURE_HEIGHT);
  const stride = load<i32>(copy, PICTURE_STRIDE);
  const centres = strips + (STRIPS - 1) * STRIP_BYTES;
  for (let x = 0; x < stride; x++) store<f32>(centres + x * 4, <f32>x + 0.5);

  const step = f64x2(1 / load<f64>(picture, PICTURE_WIDTH), 0);
  let from = load<usize>(picture, PICTURE_TEXELS);
  let to = load<usize>(copy, PICTURE_TEXELS);
  for (let y: f64 = 0.5; y < height; y++) {
    light(patch, f64x2(0, y / height), step, centres, from, to, to + stride * 4);
    from += load<i32>(picture, PICTURE_STRIDE) * 4;
    to += stride * 4;
  }
  atomic.store<i32>(patch + PATCH_COPY_STATE, COPY_IS_FILLED);
}

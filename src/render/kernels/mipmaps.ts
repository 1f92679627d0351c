// Makes the mipmaps that the smooth filter reads.

import { MIPMAP_BORDER, PICTURE_STRIDE, PICTURE_TEXELS } from './layout';
import { layOverBlack } from './tint';

/** The first texel of a row, inside the border. */
function rowOf(mipmap: usize, width: i32, y: i32): usize {
  return mipmap + ((y + MIPMAP_BORDER) * (width + 2 * MIPMAP_BORDER) + MIPMAP_BORDER) * 4;
}

/** From the inside out, so that a mipmap narrower than its border repeats again. */
function addBorder(mipmap: usize, width: i32, height: i32): void {
  for (let y = 0; y < height; y++) {
    const row = rowOf(mipmap, width, y);
    for (let out = 0; out < MIPMAP_BORDER; out++) {
      store<u32>(row - (out + 1) * 4, load<u32>(row + (width - out - 1) * 4));
      store<u32>(row + (width + out) * 4, load<u32>(row + out * 4));
    }
  }
  const rowBytes = (width + 2 * MIPMAP_BORDER) * 4;
  const top = rowOf(mipmap, width, 0) - MIPMAP_BORDER * 4;
  for (let out = 0; out < MIPMAP_BORDER; out++) {
    memory.copy(top - (out + 1) * rowBytes, top + (height - out - 1) * rowBytes, rowBytes);
    memory.copy(top + (height + out) * rowBytes, top + out * rowBytes, rowBytes);
  }
}

/** The first mipmap is the picture, with its colours times alpha. */
export function firstMipmap(picture: usize, mipmap: usize, width: i32, height: i32): void {
  let from = load<usize>(picture, PICTURE_TEXELS);
  for (let y = 0; y < height; y++, from += load<i32>(picture, PICTURE_STRIDE) * 4) {
    layOverBlack(from, rowOf(mipmap, width, y), rowOf(mipmap, width, y) + width * 4);
  }
  addBorder(mipmap, width, height);
}

/** How much of old texel `old` lies under new texel `at`, where the old are `count` units wide and the new `oldCount`. */
function overlap(at: i32, count: i32, old: i32, oldCount: i32): f32 {
  return <f32>(min((at + 1) * oldCount, (old + 1) * count) - max(at * oldCount, old * count));
}

/** Each texel is the mean of the area that it covers in the mipmap before. */
export function shrinkMipmap(before: usize, oldWidth: i32, oldHeight: i32, mipmap: usize): void {
  const width = (oldWidth + 1) >> 1;
  const height = (oldHeight + 1) >> 1;
  const area = f32x4.splat(<f32>oldWidth * <f32>oldHeight);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let sum = f32x4.splat(0);
      for (let j = (y * oldHeight) / height; j * height < (y + 1) * oldHeight; j++) {
        for (let i = (x * oldWidth) / width; i * width < (x + 1) * oldWidth; i++) {
          const bytes = i16x8.extend_low_i8x16_u(v128.load32_zero(rowOf(before, oldWidth, j) + i * 4));
          const weight = overlap(x, width, i, oldWidth) * overlap(y, height, j, oldHeight);
          sum = f32x4.add(
            sum,
            f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(bytes)), f32x4.splat(weight)),
          );
        }
      }
      // Halves go to the even side, so that rounding does not brighten each mipmap a little more.
      const mean = i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.div(sum, area)));
      const narrow = i16x8.narrow_i32x4_s(mean, mean);
      v128.store32_lane(rowOf(mipmap, width, y) + x * 4, i8x16.narrow_i16x8_u(narrow, narrow), 0);
    }
  }
  addBorder(mipmap, width, height);
}

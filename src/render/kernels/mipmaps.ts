// Makes the mipmaps that the smooth filter reads. They are stored column by column, which is how a wall is painted.
// The host calls these for one part after another, since V8 can swap in its optimised code only between calls.

import { takesQuickPaths } from './frame';
import { LANES, MIPMAP_BORDER, PICTURE_LAST, PICTURE_STRIDE, PICTURE_TEXELS } from './layout';
import { overBlack } from './tint';
import { evenBytes, evenLanes, oddBytes, oddLanes, storeTransposed } from './vectors';

function columnBytes(height: i32): i32 {
  return (height + 2 * MIPMAP_BORDER) * 4;
}

/** From one column of a picture's first mipmap to the next. */
export function firstColumnBytes(picture: usize): i32 {
  return columnBytes(<i32>load<u16>(picture, PICTURE_LAST + 2) + 1);
}

/** The first texel of a column, inside the border. */
function columnOf(mipmap: usize, height: i32, x: i32): usize {
  return mipmap + (x + MIPMAP_BORDER) * columnBytes(height) + MIPMAP_BORDER * 4;
}

/** From the inside out, so that a mipmap narrower than its border repeats again. It covers what ran over the edges. */
export function addMipmapBorder(mipmap: usize, width: i32, height: i32): void {
  for (let x = 0; x < width; x++) {
    const column = columnOf(mipmap, height, x);
    for (let out = 0; out < MIPMAP_BORDER; out++) {
      store<u32>(column - (out + 1) * 4, load<u32>(column + (height - out - 1) * 4));
      store<u32>(column + (height + out) * 4, load<u32>(column + out * 4));
    }
  }
  const bytes = columnBytes(height);
  const left = columnOf(mipmap, height, 0) - MIPMAP_BORDER * 4;
  for (let out = 0; out < MIPMAP_BORDER; out++) {
    memory.copy(left - (out + 1) * bytes, left + (width - out - 1) * bytes, bytes);
    memory.copy(left + (width + out) * bytes, left + out * bytes, bytes);
  }
}

/** Four texels side by side, with their colours times alpha. The last row stands in for any below it. */
function texelsAt(picture: usize, x: i32, y: i32): v128 {
  const row = min(y, <i32>load<u16>(picture, PICTURE_LAST + 2));
  const index = row * load<i32>(picture, PICTURE_STRIDE) + x;
  return inline.always(overBlack(v128.load(load<usize>(picture, PICTURE_TEXELS) + index * 4)));
}

/** The first mipmap is the picture, with its colours times alpha. This fills some of its rows. */
export function fillFirstMipmap(
  picture: usize,
  mipmap: usize,
  width: i32,
  height: i32,
  top: i32,
  bottom: i32,
): void {
  for (let x = 0; x < width; x += LANES) {
    for (let y = top; y < bottom; y += LANES) {
      const first = texelsAt(picture, x, y);
      const second = texelsAt(picture, x, y + 1);
      const third = texelsAt(picture, x, y + 2);
      const fourth = texelsAt(picture, x, y + 3);
      storeTransposed(columnOf(mipmap, height, x) + y * 4, columnBytes(height), first, second, third, fourth);
    }
  }
}

/** How much of old texel `old` lies under new texel `at`, where the old are `count` units wide and the new `oldCount`. */
function overlap(at: i32, count: i32, old: i32, oldCount: i32): f32 {
  return <f32>(min((at + 1) * oldCount, (old + 1) * count) - max(at * oldCount, old * count));
}

/** Whether each texel is exactly the mean of four: the sides are even, and a float holds the sum of their weighted channels. */
function halvesExactly(oldWidth: i32, oldHeight: i32): bool {
  const area = oldWidth * oldHeight;
  return ((oldWidth | oldHeight) & 1) === 0 && area >> ctz(area) <= (1 << 24) / (4 * 255);
}

/** Halves go to the even side, as in `shrinkMipmap`. */
function meanOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  const sum = i16x8.add(i16x8.add(a, b), i16x8.add(c, d));
  const one = i16x8.splat(1);
  return i16x8.shr_u(i16x8.add(i16x8.add(sum, one), v128.and(i16x8.shr_u(sum, 2), one)), 2);
}

function halveColumns(left: usize, right: usize, out: usize, end: usize): void {
  do {
    const a = evenLanes(v128.load(left), v128.load(left, 16));
    const b = oddLanes(v128.load(left), v128.load(left, 16));
    const c = evenLanes(v128.load(right), v128.load(right, 16));
    const d = oddLanes(v128.load(right), v128.load(right, 16));
    const even = meanOfFour(evenBytes(a), evenBytes(b), evenBytes(c), evenBytes(d));
    const odd = meanOfFour(oddBytes(a), oddBytes(b), oddBytes(c), oddBytes(d));
    v128.store(out, v128.or(even, i16x8.shl(odd, 8)));
    left += 2 * LANES * 4;
    right += 2 * LANES * 4;
    out += LANES * 4;
  } while (out < end);
}

/** Fills column `x`. Each texel is the mean of the area that it covers in the mipmap before. */
export function shrinkMipmap(before: usize, oldWidth: i32, oldHeight: i32, mipmap: usize, x: i32): void {
  const width = (oldWidth + 1) >> 1;
  const height = (oldHeight + 1) >> 1;
  const column = columnOf(mipmap, height, x);
  const left = (x * oldWidth) / width;
  if (takesQuickPaths && halvesExactly(oldWidth, oldHeight)) {
    halveColumns(
      columnOf(before, oldHeight, left),
      columnOf(before, oldHeight, left + 1),
      column,
      column + height * 4,
    );
    return;
  }
  const area = f32x4.splat(<f32>oldWidth * <f32>oldHeight);
  for (let y = 0; y < height; y++) {
    let sum = f32x4.splat(0);
    for (let j = (y * oldHeight) / height; j * height < (y + 1) * oldHeight; j++) {
      for (let i = left; i * width < (x + 1) * oldWidth; i++) {
        const bytes = i16x8.extend_low_i8x16_u(v128.load32_zero(columnOf(before, oldHeight, i) + j * 4));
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
    v128.store32_lane(column + y * 4, i8x16.narrow_i16x8_u(narrow, narrow), 0);
  }
}

// Converts rows of 32-bit pixels on their way out of the renderer.

/** Repeats each pixel `scale` times. */
export function stretchRow(pixels: usize, width: i32, scale: i32, out: usize): void {
  for (const end = pixels + width * 4; pixels < end; pixels += 4) {
    const pixel = load<u32>(pixels);
    for (const stop = out + scale * 4; out < stop; out += 4) store<u32>(out, pixel);
  }
}

/** Packs a row of 32-bit numbers into 16 bits each, in place. */
export function narrowRow(pixels: usize, width: i32): void {
  let out = pixels;
  for (const end = pixels + width * 4; pixels < end; pixels += 32, out += 16) {
    v128.store(out, i16x8.narrow_i32x4_u(v128.load(pixels), v128.load(pixels, 16)));
  }
}

/** Turns float depths into big-endian 16-bit levels, in place. False if one does not fit. */
export function codeDepths(pixels: usize, width: i32, levelsPerTile: f32): bool {
  const end = pixels + width * 4;
  const swapped = i8x16(1, 0, -1, -1, 5, 4, -1, -1, 9, 8, -1, -1, 13, 12, -1, -1);
  const scale = f32x4.splat(levelsPerTile);
  let all = i32x4.splat(0);
  v128.store(end, all);
  for (; pixels < end; pixels += 16) {
    const depths = v128.load(pixels);
    const rounded = i32x4.trunc_sat_f32x4_s(f32x4.add(f32x4.mul(depths, scale), f32x4.splat(0.5)));
    const levels = i32x4.max_s(rounded, i32x4.neg(f32x4.gt(depths, f32x4.splat(0))));
    all = v128.or(all, levels);
    v128.store(pixels, i8x16.swizzle(levels, swapped));
  }
  return !v128.any_true(i32x4.shr_u(all, 16));
}

/** Copies a row of RGBA pixels without their alpha. It may write up to 16 bytes past the end. */
export function packRgb(pixels: usize, width: i32, out: usize): void {
  const withoutAlpha = i8x16(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
  for (const end = pixels + width * 4; pixels < end; pixels += 16, out += 12) {
    v128.store(out, i8x16.swizzle(v128.load(pixels), withoutAlpha));
  }
}

/** Copies a row of RGBA pixels without their alpha. It may write up to 16 bytes past the end. */
export function packRgb(pixels: usize, width: i32, out: usize): void {
  const withoutAlpha = i8x16(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
  for (const end = pixels + width * 4; pixels < end; pixels += 16, out += 12) {
    v128.store(out, i8x16.swizzle(v128.load(pixels), withoutAlpha));
  }
}

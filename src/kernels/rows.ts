// Turns a row of 32-bit pixels into a PNG scanline.

/** Copies to a lower address. The engine's own copies of shared memory go a byte at a time. */
export function slideBytes(from: usize, to: usize, length: i32): void {
  for (let at = 0; at < length; at += 16) v128.store(to + at, v128.load(from + at));
}

/** Repeats each pixel `scale` times. */
export function stretchRow(pixels: usize, width: i32, scale: i32, out: usize): void {
  for (const end = pixels + width * 4; pixels < end; pixels += 4) {
    const pixel = load<u32>(pixels);
    for (const stop = out + scale * 4; out < stop; out += 4) store<u32>(out, pixel);
  }
}

/** One bit for each of 16 pixels, from four comparisons. */
function bitsOf(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}

/** Sets every bit from `width` on, so that no run passes the end of the row. */
function endRuns(bits: usize, width: i32): void {
  const last = bits + (width >> 3);
  store<u64>(last, load<u64>(last) | ((<u64>-1) << (width & 7)));
}

/**
 * Packs `pixels` into `scanline`, and notes with a bit each which ones differ from the pixel to the left and
 * from the pixel above. It then keeps them in `above`, for the next row. All run over by up to 15 pixels.
 */
export function packRow(
  pixels: usize,
  width: i32,
  pixelBytes: i32,
  above: usize,
  scanline: usize,
  leftBits: usize,
  aboveBits: usize,
): void {
  const rgb = i8x16(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
  const bigEndianGrey = i8x16(1, 0, 5, 4, 9, 8, 13, 12, 0, 0, 0, 0, 0, 0, 0, 0);
  const order = pixelBytes === 3 ? rgb : bigEndianGrey;
  const packedBytes = pixelBytes * 4;
  const end = scanline + width * pixelBytes;
  for (let x = 0; x < width; x += 16) {
    const a = v128.load(pixels);
    const b = v128.load(pixels, 16);
    const c = v128.load(pixels, 32);
    const d = v128.load(pixels, 48);
    const sameAsLeft = bitsOf(
      i32x4.eq(a, v128.load(pixels - 4)),
      i32x4.eq(b, v128.load(pixels, 12)),
      i32x4.eq(c, v128.load(pixels, 28)),
      i32x4.eq(d, v128.load(pixels, 44)),
    );
    const sameAsAbove = bitsOf(
      i32x4.eq(a, v128.load(above)),
      i32x4.eq(b, v128.load(above, 16)),
      i32x4.eq(c, v128.load(above, 32)),
      i32x4.eq(d, v128.load(above, 48)),
    );
    store<u16>(leftBits + (x >> 3), <u16>~sameAsLeft);
    store<u16>(aboveBits + (x >> 3), <u16>~sameAsAbove);
    v128.store(above, a);
    v128.store(above, b, 16);
    v128.store(above, c, 32);
    v128.store(above, d, 48);
    v128.store(scanline, i8x16.swizzle(a, order));
    v128.store(scanline + packedBytes, i8x16.swizzle(b, order));
    v128.store(scanline + packedBytes * 2, i8x16.swizzle(c, order));
    v128.store(scanline + packedBytes * 3, i8x16.swizzle(d, order));
    pixels += 64;
    above += 64;
    scanline += packedBytes * 4;
  }
  // The matcher hashes a pixel past the end, which must not depend on what was there before.
  store<u32>(end, 0);
  store<u8>(leftBits, load<u8>(leftBits) | 1);
  endRuns(leftBits, width);
  endRuns(aboveBits, width);
}

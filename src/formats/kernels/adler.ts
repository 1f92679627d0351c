const MODULUS: u64 = 65521;
const BLOCK_PIXELS = 16;
/** The most blocks in which one channel's sum fits a 16-bit lane. */
const BATCH = 64;

function sumOfLanes(lanes: v128): u64 {
  const pairs = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1);
}

/** Follows a row with a block of zeros, as `checksumRow` needs. */
export function padRow(end: usize): void {
  for (let at = end; at < end + BLOCK_PIXELS * 4; at += 16) v128.store(at, i32x4.splat(0));
}

/**
 * Continues an Adler-32 over a scanline: its `filter` byte, and the first `pixelBytes` bytes of each pixel.
 * Their other bytes must be 0, and so must the rest of the last block. A byte counts once in `low`, and in `high` once
 * for every byte from it to the end. So it is enough to sum the blocks, to sum those sums as they grow, and to know
 * where in its block each byte was.
 */
export function checksumRow(checksum: u32, pixels: usize, width: i32, pixelBytes: i32, filter: u32): u32 {
  const ones = i16x8.splat(1);
  let low = <u64>(checksum & 0xffff) + filter;
  let high = <u64>(checksum >> 16) + low;
  for (let left = (width + BLOCK_PIXELS - 1) / BLOCK_PIXELS; left > 0; left -= BATCH) {
    const blocks = min(left, BATCH);
    const end = pixels + blocks * BLOCK_PIXELS * 4;
    // In 16-bit lanes, which may overflow: each pixel as it is, and with its bytes added in pairs.
    let whole = i32x4.splat(0);
    let paired = i32x4.splat(0);
    // In 32-bit lanes: each pixel once, once for each later block, and once for each later vector in its block.
    let sum = i32x4.splat(0);
    let byBlock = i32x4.splat(0);
    let byVector = i32x4.splat(0);
    do {
      const a = v128.load(pixels);
      const b = v128.load(pixels, 16);
      const c = v128.load(pixels, 32);
      const d = v128.load(pixels, 48);
      const one = i16x8.extadd_pairwise_i8x16_u(a);
      const two = i16x8.add(one, i16x8.extadd_pairwise_i8x16_u(b));
      const three = i16x8.add(two, i16x8.extadd_pairwise_i8x16_u(c));
      const four = i16x8.add(three, i16x8.extadd_pairwise_i8x16_u(d));
      whole = i16x8.add(whole, i16x8.add(i16x8.add(a, b), i16x8.add(c, d)));
      paired = i16x8.add(paired, four);
      byBlock = i32x4.add(byBlock, sum);
      byVector = i32x4.add(byVector, i32x4.dot_i16x8_s(i16x8.add(i16x8.add(one, two), three), ones));
      sum = i32x4.add(sum, i32x4.dot_i16x8_s(four, ones));
      pixels += BLOCK_PIXELS * 4;
    } while (pixels < end);

    // The first lane holds red + 256 · green in one and red + green in the other, and 255 · 257 is -1 in 16 bits.
    const greens = sumOfLanes(i16x8.mul(i16x8.sub(paired, whole), i16x8.splat(257)));
    const blues = sumOfLanes(i32x4.shr_u(paired, 16));
    const byLane = i32x4.mul(sum, i32x4(4, 3, 2, 1));
    const byPixel =
      (low * blocks + sumOfLanes(byBlock)) * BLOCK_PIXELS + sumOfLanes(byVector) * 4 + sumOfLanes(byLane);
    high += byPixel * pixelBytes - greens - 2 * blues;
    low += sumOfLanes(sum);
  }
  // The zeros that filled the last block are not in the scanline.
  high -= low * ((-width & (BLOCK_PIXELS - 1)) * pixelBytes);
  return <u32>(((high % MODULUS) << 16) | (low % MODULUS));
}

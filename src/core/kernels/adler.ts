const MODULUS: u64 = 65521;
/** The most vectors whose sums fit signed 16-bit lanes. */
const BATCH = 128;

function sumOfLanes(lanes: v128): u64 {
  const pairs = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1);
}

/**
 * Continues an Adler-32 over a scanline: its filter byte, which is 0, and the first `pixelBytes` bytes of each pixel. Zeros
 * must follow the pixels. A byte counts once in `low`, and in `high` once for every byte from it to the end. So
 * it is enough to sum the bytes at each place in a vector, and to sum those sums as they grow.
 */
export function checksumRow(checksum: u32, pixels: usize, width: i32, pixelBytes: i32): u32 {
  const isRgb = pixelBytes === 3;
  const evenPlaces = isRgb ? i16x8(12, 10, 9, 7, 6, 4, 3, 1) : i16x8(8, 0, 6, 0, 4, 0, 2, 0);
  const oddPlaces = isRgb ? i16x8(11, 0, 8, 0, 5, 0, 2, 0) : i16x8(7, 0, 5, 0, 3, 0, 1, 0);
  const evenUsed = i16x8.min_u(evenPlaces, i16x8.splat(1));
  const oddUsed = i16x8.min_u(oddPlaces, i16x8.splat(1));
  const lowByte = i16x8.splat(0xff);
  const vectorBytes = <u64>(pixelBytes * 4);

  let low = <u64>(checksum & 0xffff);
  let high = <u64>(checksum >> 16) + low;
  for (let left = (width + 3) >> 2; left > 0; left -= BATCH) {
    const vectors = min(left, BATCH);
    let even = i32x4.splat(0);
    let odd = i32x4.splat(0);
    let earlier = i32x4.splat(0);
    let sum = i32x4.splat(0);
    for (const end = pixels + vectors * 16; pixels < end; pixels += 16) {
      const vector = v128.load(pixels);
      earlier = i32x4.add(earlier, sum);
      even = i16x8.add(even, v128.and(vector, lowByte));
      odd = i16x8.add(odd, i16x8.shr_u(vector, 8));
      sum = i32x4.add(i32x4.dot_i16x8_s(even, evenUsed), i32x4.dot_i16x8_s(odd, oddUsed));
    }
    const byPlace = i32x4.add(i32x4.dot_i16x8_s(even, evenPlaces), i32x4.dot_i16x8_s(odd, oddPlaces));
    high += (low * vectors + sumOfLanes(earlier)) * vectorBytes + sumOfLanes(byPlace);
    low += sumOfLanes(sum);
  }
  // The zeros that filled the last vector are not in the scanline.
  high -= low * ((-width & 3) * pixelBytes);
  return <u32>(((high % MODULUS) << 16) | (low % MODULUS));
}

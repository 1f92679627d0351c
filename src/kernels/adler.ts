const MODULUS: u64 = 65521;
/** The most vectors whose sums fit signed 16-bit lanes. */
const BATCH = 128;

function sumOfLanes(lanes: v128): u64 {
  const pairs = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1);
}

/**
 * Continues an Adler-32. Each byte counts once in `low`, and in `high` once for every byte from it to the
 * end. So it is enough to sum the bytes at each place in a vector, and to sum those sums as they grow.
 */
export function checksumBytes(checksum: u32, bytes: usize, length: i32): u32 {
  let low = <u64>(checksum & 0xffff);
  let high = <u64>(checksum >> 16);
  const lowByte = i16x8.splat(0xff);
  const ones = i16x8.splat(1);
  while (length >= 16) {
    const size = min(length & ~15, BATCH * 16);
    let even = i32x4.splat(0);
    let odd = i32x4.splat(0);
    let earlier = i32x4.splat(0);
    for (const end = bytes + size; bytes < end; bytes += 16) {
      earlier = i32x4.add(earlier, i32x4.add(i32x4.dot_i16x8_s(even, ones), i32x4.dot_i16x8_s(odd, ones)));
      const vector = v128.load(bytes);
      even = i16x8.add(even, v128.and(vector, lowByte));
      odd = i16x8.add(odd, i16x8.shr_u(vector, 8));
    }
    const byPlace = i32x4.add(
      i32x4.dot_i16x8_s(even, i16x8(16, 14, 12, 10, 8, 6, 4, 2)),
      i32x4.dot_i16x8_s(odd, i16x8(15, 13, 11, 9, 7, 5, 3, 1)),
    );
    high += low * size + sumOfLanes(earlier) * 16 + sumOfLanes(byPlace);
    low += sumOfLanes(i32x4.add(i32x4.dot_i16x8_s(even, ones), i32x4.dot_i16x8_s(odd, ones)));
    length -= size;
  }
  for (const end = bytes + length; bytes < end; bytes++) {
    low += load<u8>(bytes);
    high += low;
  }
  return <u32>(((high % MODULUS) << 16) | (low % MODULUS));
}

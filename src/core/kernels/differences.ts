/**
 * Compares two runs of 8-bit RGBA pixels, four at a time. `marks` has a byte for each pixel: one that is 0 becomes 1 if
 * a channel differs by more than `tolerance`. Writes two integers to `totals`: how many pixels it marked, and their
 * largest difference. It may go up to three pixels past the end, so their marks must not be 0.
 */
export function markDifferences(
  expected: usize,
  actual: usize,
  length: i32,
  tolerance: i32,
  marks: usize,
  totals: usize,
): void {
  const zero = i32x4.splat(0);
  const alpha = i32x4.splat(0xff000000);
  const excused = i8x16.splat(<i8>min(tolerance, 255));
  const firstBytes = i8x16(0, 4, 8, 12, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1);
  let count = 0;
  let largest = zero;
  for (const end = marks + length; marks < end; expected += 16, actual += 16, marks += 4) {
    const a = v128.load(expected);
    const b = v128.load(actual);
    const apart = v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a));
    const before = v128.load32_zero(marks);
    const isClose = i32x4.eq(i8x16.sub_sat_u(apart, excused), zero);
    const isInvisible = i32x4.eq(v128.and(v128.or(a, b), alpha), zero);
    const isUnmarked = i32x4.eq(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(before)), zero);
    const differs = v128.andnot(isUnmarked, v128.or(isClose, isInvisible));
    count += popcnt(i32x4.bitmask(differs));
    largest = i8x16.max_u(largest, v128.and(apart, differs));
    v128.store32_lane(marks, v128.or(before, i8x16.swizzle(i32x4.shr_u(differs, 31), firstBytes)), 0);
  }
  // The largest of the 16 lanes.
  v128.store(totals, largest);
  let most = 0;
  for (let lane = 0; lane < 16; lane++) most = max<i32>(most, load<u8>(totals + lane));
  store<i32>(totals, count);
  store<i32>(totals + 4, most);
}

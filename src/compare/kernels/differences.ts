/** The largest difference in one channel of each of four pixels. Two transparent pixels are equal. */
function distances(expected: usize, actual: usize): v128 {
  const a = v128.load(expected);
  const b = v128.load(actual);
  const apart = v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a));
  const halves = i8x16.max_u(apart, i32x4.shl(apart, 16));
  const largest = i32x4.shr_u(i8x16.max_u(halves, i32x4.shl(halves, 8)), 24);
  return v128.andnot(largest, i32x4.eq(i32x4.shr_u(v128.or(a, b), 24), i32x4.splat(0)));
}

/**
 * Compares two runs of 8-bit RGBA pixels, sixteen at a time. `marks` has a byte for each pixel: one that is 0 becomes 1 if
 * a channel differs by more than `tolerance`. Writes two integers to `totals`: how many pixels it marked, and their
 * largest difference. It may go up to fifteen pixels past the end, so their marks must not be 0.
 */
export function markDifferences(
  expected: usize,
  actual: usize,
  length: i32,
  tolerance: i32,
  marks: usize,
  totals: usize,
): void {
  const zero = i8x16.splat(0);
  const excused = i8x16.splat(<i8>min(tolerance, 255));
  const end = marks + length;
  let count = 0;
  let largest = zero;
  do {
    const apart = i8x16.narrow_i16x8_u(
      i16x8.narrow_i32x4_u(
        inline.always(distances(expected, actual)),
        inline.always(distances(expected + 16, actual + 16)),
      ),
      i16x8.narrow_i32x4_u(
        inline.always(distances(expected + 32, actual + 32)),
        inline.always(distances(expected + 48, actual + 48)),
      ),
    );
    const before = v128.load(marks);
    const differs = v128.andnot(i8x16.eq(before, zero), i8x16.le_u(apart, excused));
    count += popcnt(i8x16.bitmask(differs));
    largest = i8x16.max_u(largest, v128.and(apart, differs));
    // A lane of `differs` is -1 or 0.
    v128.store(marks, i8x16.sub(before, differs));
    expected += 64;
    actual += 64;
    marks += 16;
  } while (marks < end);
  // The largest of the 16 lanes.
  v128.store(totals, largest);
  let most = 0;
  for (let lane = 0; lane < 16; lane++) most = max<i32>(most, load<u8>(totals + lane));
  store<i32>(totals, count);
  store<i32>(totals + 4, most);
}

/** How much of an image's contrast its diff image keeps: just enough to recognise it. */
const CONTRAST = 0.35;

/** The greys of the two low lanes' darknesses, each in the low bits of a double: adding 2⁵² puts a whole number there. */
function greysOf(darknesses: v128, fade: v128): v128 {
  const greys = f64x2.sub(f64x2.splat(255), f64x2.mul(f64x2.convert_low_i32x4_u(darknesses), fade));
  return f64x2.add(f64x2.trunc(greys), f64x2.splat(4_503_599_627_370_496));
}

/** A grey is 255 - (white - luma) · alpha · fade. `Sample` is u8 or u16. */
function paint<Sample>(samples: usize, marks: usize, length: i32, changed: u32, out: usize): void {
  const isDeep = sizeof<Sample>() === 2;
  const white = isDeep ? 0xffff : 0xff;
  const fade = f64x2.splat((255 * CONTRAST) / (<f64>white * <f64>white));
  const low = i32x4.splat(0xffff);
  const end = marks + length;
  do {
    const front = isDeep ? v128.load(samples) : v128.load8x8_u(samples);
    const back = isDeep ? v128.load(samples, 16) : v128.load8x8_u(samples, 8);
    const redAndGreen = v128.shuffle<i32>(front, back, 0, 2, 4, 6);
    const blueAndAlpha = v128.shuffle<i32>(front, back, 1, 3, 5, 7);
    const red = i32x4.mul(v128.and(redAndGreen, low), i32x4.splat(77));
    const green = i32x4.mul(i32x4.shr_u(redAndGreen, 16), i32x4.splat(150));
    const blue = i32x4.mul(v128.and(blueAndAlpha, low), i32x4.splat(29));
    const luma = i32x4.shr_u(i32x4.add(i32x4.add(red, green), blue), 8);
    const darknesses = i32x4.mul(i32x4.sub(i32x4.splat(white), luma), i32x4.shr_u(blueAndAlpha, 16));
    const lastTwo = v128.shuffle<i64>(darknesses, darknesses, 1, 1);
    const greys = v128.shuffle<i32>(
      inline.always(greysOf(darknesses, fade)),
      inline.always(greysOf(lastTwo, fade)),
      0,
      2,
      4,
      6,
    );
    const isChanged = i32x4.gt_s(i32x4.extend_low_i16x8_u(v128.load8x8_u(marks)), i32x4.splat(0));
    v128.store(out, v128.bitselect(i32x4.splat(changed), i32x4.mul(greys, i32x4.splat(0x010101)), isChanged));
    samples += 16 * sizeof<Sample>();
    marks += 4;
    out += 16;
  } while (marks < end);
}

/**
 * Paints a run of a diff image: its marked pixels in the colour `changed`, and its other RGBA `samples` in pale grey.
 * It may go up to three pixels past the end.
 */
export function paintDifferences(
  samples: usize,
  bitDepth: i32,
  marks: usize,
  length: i32,
  changed: u32,
  out: usize,
): void {
  if (bitDepth === 8) paint<u8>(samples, marks, length, changed, out);
  else paint<u16>(samples, marks, length, changed, out);
}

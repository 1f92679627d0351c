// Averages squares of n × n rays into pixels, one row of rays at a time. `sums` holds four u16 a pixel.

export function addSamples(rays: usize, width: i32, samples: i32, sums: usize): void {
  for (const end = sums + width * 8; sums < end; sums += 8) {
    let sum = v128.load64_zero(sums);
    for (const next = rays + samples * 4; rays < next; rays += 4) sum = i16x8.add(sum, v128.load8x8_u(rays));
    v128.store64_lane(sums, sum, 0);
  }
}

function meanOf(sums: usize, share: v128): v128 {
  // The half rounds; the hair more keeps a mean that ends in exactly .5 from falling short of it.
  return i32x4.trunc_sat_f32x4_s(
    f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(v128.load16x4_u(sums)), share), f32x4.splat(0.501)),
  );
}

/** Also clears the sums. */
export function averageSamples(sums: usize, width: i32, samples: i32, pixels: usize): void {
  const share = f32x4.splat(<f32>1 / <f32>(samples * samples));
  for (const end = sums + width * 8; sums < end; sums += 16, pixels += 8) {
    const channels = i16x8.narrow_i32x4_s(meanOf(sums, share), meanOf(sums + 8, share));
    v128.store64_lane(pixels, i8x16.narrow_i16x8_u(channels, channels), 0);
    v128.store(sums, i32x4.splat(0));
  }
}

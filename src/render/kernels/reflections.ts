// Floors that reflect, as spans and as pixels. ../casters/mirrors.ts casts what they show.

import { LANES, REFLECT_SHIFT, SPAN_DEPTH, SPAN_FLAGS } from './layout';
import { scaled } from './tint';
import { evenBytes, oddBytes } from './vectors';

/** How much a span reflects, out of 256. */
export function reflectionOf(span: usize): i32 {
  return load<i32>(span, SPAN_FLAGS) >> REFLECT_SHIFT;
}

/** Whether a span reflects, and lies at the height of a floor. */
export function reflectsLike(span: usize, floor: usize): bool {
  return reflectionOf(span) !== 0 && load<f64>(span, SPAN_DEPTH) === load<f64>(floor, SPAN_DEPTH);
}

/** Moves each pixel of a strip `share` of the way to its reflection. Those come in reverse, and end at `reflections`. */
export function reflect(share: i32, reflections: usize, strip: usize, end: usize): void {
  const after = v128.load(end);
  const shares = i16x8.splat(<i16>share);
  const rest = i16x8.splat(<i16>(256 - share));
  const half = i16x8.splat(128);
  do {
    reflections -= LANES * 4;
    const backwards = v128.load(reflections);
    const pixels = v128.shuffle<i32>(backwards, backwards, 3, 2, 1, 0);
    const even = i16x8.add(i16x8.mul(evenBytes(pixels), shares), half);
    const odd = i16x8.add(i16x8.mul(oddBytes(pixels), shares), half);
    v128.store(strip, scaled(v128.load(strip), rest, rest, even, odd));
    strip += LANES * 4;
  } while (strip < end);
  v128.store(end, after);
}

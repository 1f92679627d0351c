// One number that changes with time, interpolated between knots: the times at which its value is given.

import { clamp } from './clamp.ts';
import { lastAtMost } from './lists.ts';
import { length } from './trig.ts';

export interface Track {
  /** In increasing order. Before the first and after the last, the value is constant. */
  readonly times: Float64Array;
  readonly values: Float64Array;
  /** The rate of change at each knot. Without them, the track runs straight from knot to knot. */
  readonly slopes?: Float64Array;
}

type Numbers = readonly number[];

export function straightTrack(times: Numbers, values: Numbers): Track {
  return { times: Float64Array.from(times), values: Float64Array.from(values) };
}

/**
 * At a knot the direction is the mean of those before and after, and the speed their harmonic mean. So a lone value
 * never overshoots, and a pause is a true stop. `across` is the other coordinate of a value that is half of a point.
 * The track starts and ends at rest, unless its last knot is its first again.
 */
export function smoothTrack(times: Numbers, values: Numbers, isLoop: boolean, across?: Numbers): Track {
  const last = times.length - 1;
  const leg = (from: number): { speed: number; share: number } => {
    const change = values[from + 1] - values[from];
    const distance = length(change, across ? across[from + 1] - across[from] : 0);
    return { speed: distance / (times[from + 1] - times[from]), share: change / distance };
  };
  const slopes = times.map((_, knot) => {
    if (last === 0 || (!isLoop && (knot === 0 || knot === last))) return 0;
    const [before, after] = [leg((knot + last - 1) % last), leg(knot % last)];
    if (before.speed === 0 || after.speed === 0) return 0;
    return (before.share + after.share) / (1 / before.speed + 1 / after.speed);
  });
  return { ...straightTrack(times, values), slopes: Float64Array.from(slopes) };
}

export function valueAt({ times, values, slopes }: Track, time: number): number {
  const knot = lastAtMost(times, time);
  if (time <= times[knot] || knot === times.length - 1) return values[knot];
  const span = times[knot + 1] - times[knot];
  const change = values[knot + 1] - values[knot];
  const share = (time - times[knot]) / span;
  const straight = values[knot] + change * share;
  if (!slopes) return straight;
  // A cubic Hermite curve, as a bulge on the straight line.
  const rest = 1 - share;
  const bulge = rest * (slopes[knot] * span - change) - share * (slopes[knot + 1] * span - change);
  return straight + share * rest * bulge;
}

/** The moments between a knot and the next at which the value stops rising and falls, or the other way round. */
export function reversalsAfter({ times, values, slopes }: Track, knot: number): number[] {
  if (!slopes) return [];
  const span = times[knot + 1] - times[knot];
  const change = values[knot + 1] - values[knot];
  const [first, last] = [slopes[knot] * span, slopes[knot + 1] * span];
  // The curve's slope is a·share² + b·share + first. This form of its roots holds where a is 0 too.
  const [a, b] = [3 * (first + last - 2 * change), 6 * change - 4 * first - 2 * last];
  const q = -(b + (b < 0 ? -1 : 1) * Math.sqrt(b * b - 4 * a * first)) / 2;
  return [q / a, first / q]
    .filter((share) => share > 0 && share < 1)
    .map((share) => times[knot] + share * span);
}

/** As `valueAt`, but not even rounding takes it past the knots on either side. */
export function boundedValueAt(track: Track, time: number): number {
  const knot = lastAtMost(track.times, time);
  const [from, to = from] = track.values.subarray(knot, knot + 2);
  return clamp(valueAt(track, time), Math.min(from, to), Math.max(from, to));
}

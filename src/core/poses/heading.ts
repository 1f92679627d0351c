import { atan2 } from '../math/trig.ts';
import { shortTurn, smoothTrack, type Track, valueAt } from './track.ts';

/** Half the time that a straight path takes to look round a corner. */
const CORNER_SECONDS = 0.4;
const CURVE_SHARES = [1, 3, 5, 7, 9, 11].map((twelfths) => twelfths / 12);
/** The share of a leg over which its direction is measured. */
const GLANCE = 1 / 64;

/**
 * The angle that looks along the way, or nothing for a path that never moves. It is sampled within the legs that move,
 * so corners and pauses, which have no direction, turn smoothly from one leg to the next.
 */
export function headingTrack(x: Track, y: Track, isLoop: boolean): Track | undefined {
  let samples: { time: number; angle: number }[] = [];
  for (let knot = 0; knot < x.times.length - 1; knot++) {
    if (x.values[knot] === x.values[knot + 1] && y.values[knot] === y.values[knot + 1]) continue;
    const span = x.times[knot + 1] - x.times[knot];
    const corner = Math.min(CORNER_SECONDS / span, 1 / 3);
    for (const share of x.slopes ? CURVE_SHARES : [corner, 1 - corner]) {
      const time = x.times[knot] + share * span;
      const glance = span * Math.min(GLANCE, corner);
      const change = (track: Track): number => valueAt(track, time + glance) - valueAt(track, time - glance);
      samples.push({ time, angle: atan2(-change(y), change(x)) });
    }
  }
  if (samples.length === 0) return undefined;
  if (isLoop) {
    const lap = x.times[x.times.length - 1];
    const shifted = (some: typeof samples, by: number): typeof samples =>
      some.map(({ time, angle }) => ({ time: time + by, angle }));
    samples = [...shifted(samples.slice(-2), -lap), ...samples, ...shifted(samples.slice(0, 2), lap)];
  }
  let unwound = 0;
  const angles = samples.map(({ angle }) => {
    unwound += shortTurn(unwound, angle);
    return unwound;
  });
  return smoothTrack(
    samples.map(({ time }) => time),
    angles,
    false,
  );
}

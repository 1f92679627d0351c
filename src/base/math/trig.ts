// Math.sin and similar functions differ between engines and CPUs. These use only + − × ÷ and √, which do not.

export const RADIANS_PER_DEGREE = Math.PI / 180;

/** 1 − x²/(n(n+1)) · (1 − x²/((n+2)(n+3)) · …): the cosine series for n = 1, and sin(x)/x for n = 2. */
function alternatingSeries(x: number, n: number): number {
  const square = x * x;
  let sum = 1;
  for (let k = n + 16; k >= n; k -= 2) sum = 1 - (square / (k * (k + 1))) * sum;
  return sum;
}

/** The sine of an angle from 0° to 90°. */
function quadrantSine(degrees: number): number {
  if (degrees < 45) return degrees * RADIANS_PER_DEGREE * alternatingSeries(degrees * RADIANS_PER_DEGREE, 2);
  return alternatingSeries((90 - degrees) * RADIANS_PER_DEGREE, 1);
}

/** Exact at multiples of 90°, and equal to `cos` at 45°, so that round poses line up with the grid. */
export function sin(degrees: number): number {
  if (degrees < 0) return -sin(-degrees);
  const turn = degrees % 360;
  const half = turn % 180;
  const size = quadrantSine(half <= 90 ? half : 180 - half);
  return turn <= 180 ? size : -size;
}

export function cos(degrees: number): number {
  return sin(90 - Math.abs(degrees % 360));
}

export function tan(degrees: number): number {
  return sin(degrees) / cos(degrees);
}

/** 1/23, 1/21, … 1/1. */
const ODD_INVERSES = Float64Array.from({ length: 12 }, (_, term) => 1 / (23 - 2 * term));

/** The arctangent in degrees of a ratio from 0 to 1. */
function octantAngle(ratio: number): number {
  if (ratio === 1) return 45;
  // Halving the angle twice brings it under 12°, where twelve terms of the series are exact.
  const half = ratio / (1 + Math.sqrt(1 + ratio * ratio));
  const quarter = half / (1 + Math.sqrt(1 + half * half));
  let sum = 0;
  for (let term = 0; term < ODD_INVERSES.length; term++) sum = ODD_INVERSES[term] - quarter * quarter * sum;
  return (4 * quarter * sum) / RADIANS_PER_DEGREE;
}

/** The angle from the x axis to (x, y), in degrees above −180 and up to 180. */
export function atan2(y: number, x: number): number {
  const across = Math.abs(x);
  const up = Math.abs(y);
  if (up === 0) return x < 0 ? 180 : 0;
  const acute = up <= across ? octantAngle(up / across) : 90 - octantAngle(across / up);
  const angle = x < 0 ? 180 - acute : acute;
  return y < 0 ? -angle : angle;
}

export function length(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

/** The turn of at most 180° between two angles. Exactly half a turn has the sign of `to − from`. */
export function shortTurn(from: number, to: number): number {
  // The difference of two huge angles can overflow.
  const turn = (to - from) % 360 || 0;
  return Math.abs(turn) > 180 ? turn - 360 * Math.sign(turn) : turn;
}

import type { Color } from '../image/bitmap.ts';

/** Without trailing zeros or a minus on zero. Four places hide the nudge that every ray is given. */
export function rounded(value: number, places = 4): string {
  return String(Number(value.toFixed(places)));
}

export function hexOf(color: Color): string {
  return `#${Buffer.from(color).toString('hex')}`;
}

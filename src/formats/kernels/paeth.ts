// Paeth's predictor, from section 9.4 of the PNG specification.

/** The filter byte of a row that uses it. */
export const PAETH = 4;

/**
 * Predicts each byte by whichever of its three neighbours is nearest to left + up - corner. That is the lower of left
 * and up if the corner lies in the top third between them or above it, the higher if it lies in the bottom third or
 * below, and else the corner. Put this way, nothing overflows a byte.
 */
export function predictPaeth(left: v128, up: v128, corner: v128): v128 {
  const toLower = i8x16.sub_sat_u(corner, i8x16.min_u(left, up));
  const toHigher = i8x16.sub_sat_u(i8x16.max_u(left, up), corner);
  const fall = v128.and(toLower, i8x16.le_u(toHigher, i8x16.sub_sat_u(toLower, toHigher)));
  const rise = v128.and(toHigher, i8x16.le_u(toLower, i8x16.sub_sat_u(toHigher, toLower)));
  return i8x16.add(i8x16.sub(corner, fall), rise);
}

// Taps are listed first and read afterwards. Short loops keep their values in registers, and the CPU can overlap their turns.

import { LANES, TAP_BYTES } from '../layout';
import { evenLanes, firsts, loadTwo, oddLanes, seconds } from '../vectors';
import { mixFour, pixelsAt } from './mix';

/** One tap for each of four rows: the offset of a vector for each of these. */
const LEFTS = 0; // addresses: the upper left texel, which the lower left one follows
const RIGHTS = 16;
const SHARES = 32; // pairs

export function storeTap(tap: usize, texels: v128, columnBytes: v128, shares: v128): void {
  v128.store(tap, texels, LEFTS);
  v128.store(tap, i32x4.add(texels, columnBytes), RIGHTS);
  v128.store(tap, shares, SHARES);
}

/** Writes a tap's sums over its record. */
export function readTap(tap: usize): void {
  const lefts = loadTwo(load<usize>(tap, LEFTS), load<usize>(tap, LEFTS + 4));
  const nextLefts = loadTwo(load<usize>(tap, LEFTS + 8), load<usize>(tap, LEFTS + 12));
  const rights = loadTwo(load<usize>(tap, RIGHTS), load<usize>(tap, RIGHTS + 4));
  const nextRights = loadTwo(load<usize>(tap, RIGHTS + 8), load<usize>(tap, RIGHTS + 12));
  const shares = v128.load(tap, SHARES);
  inline.always(
    mixFour(
      tap,
      evenLanes(lefts, nextLefts),
      evenLanes(rights, nextRights),
      oddLanes(lefts, nextLefts),
      oddLanes(rights, nextRights),
      firsts(shares),
      seconds(shares),
    ),
  );
}

/** For rows that have one tap each. */
export function paintSingleTaps(tap: usize, strip: usize, end: usize, keepsAlpha: bool): void {
  do {
    inline.always(readTap(tap));
    v128.store(strip, inline.always(pixelsAt(tap, keepsAlpha)));
    tap += TAP_BYTES;
    strip += LANES * 4;
  } while (strip < end);
}

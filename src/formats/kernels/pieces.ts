// Cuts a row of pixels into the pieces that become deflate tokens. A cast frame is runs of one texel, in rows much like
// the row above. So a piece is a stretch that repeats the pixel to its left, a stretch that repeats the row above, or
// a run of a new colour. Where one kind gives way to the next is too irregular for a CPU to predict, so the cuts are
// found with bit masks, 64 pixels at a time.

import { padRow } from './adler';
import {
  MATCHER_ABOVE_BITS,
  MATCHER_KINDS,
  MATCHER_LEFT_BITS,
  MATCHER_ROW,
  MATCHER_SET_BITS,
  MATCHER_STARTS,
} from './layout';

/** The kinds of piece, as signed bytes. */
const FROM_ABOVE = 0;
export const NEW_COLOR = -1;
export const FROM_LEFT = -2;

/** One byte for each of 16 pixels, from four comparisons. */
function bytesOf(a: v128, b: v128, c: v128, d: v128): v128 {
  return i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d));
}

/** The pixel to the left of each of four, given the four before them. */
export function shiftIn(before: v128, pixels: v128): v128 {
  return v128.shuffle<i32>(before, pixels, 3, 4, 5, 6);
}

function sameAsLast(before: v128, pixels: v128): v128 {
  return i32x4.eq(pixels, shiftIn(before, pixels));
}

/** Clears every bit from `width` on, so that no piece passes the end of the row. */
function endRuns(bits: usize, width: i32): void {
  const last = bits + (width >> 3);
  store<u64>(last, load<u8>(last) & ((1 << (width & 7)) - 1));
}

/**
 * Notes which pixels are the same as the one to the left, and which as the one above: none, unless `canLookUp`.
 * They then become the matcher's row, without their fourth byte, and followed by zeros.
 */
export function compareRow(matcher: usize, pixels: usize, width: i32, canLookUp: bool): void {
  const usable = i8x16.splat(canLookUp ? -1 : 0);
  const channels = i32x4.splat(0xffffff);
  let kept = matcher + MATCHER_ROW;
  let kinds = matcher;
  let bits = matcher;
  const end = kept + width * 4;
  // No pixel is the same as this, so the first has nothing to its left.
  let before = i32x4.splat(-1);
  do {
    const a = v128.and(v128.load(pixels), channels);
    const b = v128.and(v128.load(pixels, 16), channels);
    const c = v128.and(v128.load(pixels, 32), channels);
    const d = v128.and(v128.load(pixels, 48), channels);
    const sameAsLeft = bytesOf(sameAsLast(before, a), sameAsLast(a, b), sameAsLast(b, c), sameAsLast(c, d));
    before = d;
    const sameAsAbove = v128.and(
      usable,
      bytesOf(
        i32x4.eq(a, v128.load(kept)),
        i32x4.eq(b, v128.load(kept, 16)),
        i32x4.eq(c, v128.load(kept, 32)),
        i32x4.eq(d, v128.load(kept, 48)),
      ),
    );
    store<u16>(bits, <u16>i8x16.bitmask(sameAsLeft), MATCHER_LEFT_BITS);
    store<u16>(bits, <u16>i8x16.bitmask(sameAsAbove), MATCHER_ABOVE_BITS);
    // The kind of a piece that starts at each pixel.
    v128.store(kinds, i8x16.add(sameAsLeft, v128.or(sameAsLeft, v128.not(sameAsAbove))), MATCHER_KINDS);
    v128.store(kept, a);
    v128.store(kept, b, 16);
    v128.store(kept, c, 32);
    v128.store(kept, d, 48);
    pixels += 64;
    kept += 64;
    kinds += 16;
    bits += 2;
  } while (kept < end);
  padRow(end);
  endRuns(matcher + MATCHER_LEFT_BITS, width);
  endRuns(matcher + MATCHER_ABOVE_BITS, width);
}

/** Fills in the places of the set bits of each byte. */
export function listSetBits(matcher: usize): void {
  for (let byte = 0; byte < 256; byte++) {
    let out = matcher + byte * 16;
    for (let bits = byte; bits; bits &= bits - 1, out += 2) store<u16>(out, <u16>ctz(bits), MATCHER_SET_BITS);
  }
}

/** Sets a bit for each pixel that starts a piece, in place of the bits that say which are the same as the left. */
function markStarts(matcher: usize, words: u32, longest: u32): void {
  /** The next start may be this far into the word. */
  let limit = longest;
  let wasCopying: u64 = 0;
  for (let word = matcher, end = matcher + words * 8; word < end; word += 8) {
    const changes = ~load<u64>(word, MATCHER_LEFT_BITS);
    const sameAsAbove = load<u64>(word, MATCHER_ABOVE_BITS);
    // A copy from above begins where the colour changes, and goes on for as long as it can: adding a bit to a run
    // of ones carries to its end.
    const seeds = sameAsAbove & (changes | wasCopying);
    const copying = sameAsAbove & (((sameAsAbove + seeds) ^ sameAsAbove) | seeds);
    let starts = (changes & ~sameAsAbove) | (copying ^ ((copying << 1) | wasCopying));
    wasCopying = copying >> 63;
    if (limit < <u32>ctz(starts)) {
      // The piece is too long. It goes on as it was, unless a long stretch of one colour follows, which is cheaper from the left.
      const isFlat = load<i64>(word + (limit >> 3), MATCHER_LEFT_BITS) === -1;
      if (isFlat) starts = wasCopying = 0;
      else if ((copying >> limit) & 1)
        store<i8>(matcher + (word - matcher) * 8 + limit, FROM_ABOVE, MATCHER_KINDS);
      starts |= (<u64>1) << limit;
    }
    limit = select(longest - 1 - <u32>clz(starts), limit - 64, starts !== 0);
    store<u64>(word, starts, MATCHER_LEFT_BITS);
  }
}

/**
 * Lists where each piece of the row last compared starts, and then the row's width. No piece has more than `longest`
 * pixels, which is over 64. Returns how many there are.
 */
export function cutRow(matcher: usize, width: u32, longest: u32): u32 {
  const words = width / 64 + 1;
  markStarts(matcher, words, longest);
  const end = matcher + words * 8;
  let byte = matcher;
  let out = matcher;
  let x = i16x8.splat(0);
  do {
    const starts = <u32>load<u8>(byte, MATCHER_LEFT_BITS);
    v128.store(out, i16x8.add(x, v128.load(matcher + starts * 16, MATCHER_SET_BITS)), MATCHER_STARTS);
    out += popcnt(starts) * 2;
    x = i16x8.add(x, i16x8.splat(8));
  } while (++byte < end);
  // Every pixel past the end of the row has started a piece.
  return <u32>(out - matcher) / 2 - (words * 64 - width);
}

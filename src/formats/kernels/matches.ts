// Turns the pieces of a row into deflate tokens, one each. A run of a new colour is copied from the last run of that
// colour if there is one, and else begins with a literal pixel. Whatever is left of it repeats the pixel to its left.

import {
  LONGEST_MATCH,
  MATCHER_KINDS,
  MATCHER_LEFT_BITS,
  MATCHER_PIECE_KINDS,
  MATCHER_PIECE_LAST_PLACES,
  MATCHER_PIECE_LAST_RUNS,
  MATCHER_PIECE_RUNS,
  MATCHER_ROW,
  MATCHER_RUNS,
  MATCHER_STARTS,
  NO_SYMBOL,
  RUN_SLOT_BITS,
  SYMBOL_DISTANCE,
  SYMBOL_EXTRA,
  SYMBOL_LENGTH,
  SYMBOL_REPEAT,
  TOKEN_BYTES,
  WINDOW_BYTES,
} from './layout';
import { cutRow, FROM_LEFT, NEW_COLOR } from './pieces';

/** A match from farther back saves almost nothing over a literal. */
const FARTHEST_RUN = WINDOW_BYTES / 2;

/** Empties the table of runs. */
export function clearRuns(matcher: usize): void {
  memory.fill(matcher + MATCHER_RUNS, 0, MATCHER_LEFT_BITS - MATCHER_RUNS);
}

/** Swaps each piece with the last run of its colour, in a hash table. A run is its colour above its length. */
function findLastRuns(matcher: usize, count: u32, pixelBytes: u32, position: u32): void {
  let x = <u32>load<u16>(matcher, MATCHER_STARTS);
  let start = matcher;
  for (let piece = matcher, end = matcher + count * 4; piece < end; piece += 4) {
    start += 2;
    const next = <u32>load<u16>(start, MATCHER_STARTS);
    const kind = <i32>load<i8>(matcher + x, MATCHER_KINDS);
    const color = load<u32>(matcher + (x << 2), MATCHER_ROW) << 8;
    // A piece from above is no run. Its kind is 0, which sends it to a slot that no colour has.
    const slot = matcher + (((((color * 0x9e3779b1) >> (32 - RUN_SLOT_BITS)) << 3) + 8) & kind);
    const run = color + next - x;
    store<i32>(piece, kind, MATCHER_PIECE_KINDS);
    store<u32>(piece, run, MATCHER_PIECE_RUNS);
    store<u32>(piece, load<u32>(slot, MATCHER_RUNS), MATCHER_PIECE_LAST_RUNS);
    store<u32>(piece, load<u32>(slot, MATCHER_RUNS + 4), MATCHER_PIECE_LAST_PLACES);
    store<u32>(slot, run, MATCHER_RUNS);
    store<u32>(slot, position + x * pixelBytes, MATCHER_RUNS + 4);
    x = next;
  }
}

/** Deflate numbers a distance by the place of its highest bit and the bit after it, just as a float begins. */
function distanceSymbols(distances: v128): v128 {
  const floats = f32x4.sub(f32x4.convert_i32x4_s(distances), f32x4.splat(0.5));
  return i32x4.add(i32x4.shr_u(floats, 22), i32x4.splat(SYMBOL_DISTANCE - 2 * 127));
}

/** Two 16-bit symbols in each lane. */
function pairs(first: v128, second: v128): v128 {
  return v128.or(first, i32x4.shl(second, 16));
}

/** `Pixel` is u16 for grey and u32 for RGB. Each gets its own compiled copy, with its sizes as constants. */
function tokenize<Pixel>(matcher: usize, width: u32, position: u32, tokens: usize): usize {
  const isGrey = sizeof<Pixel>() === 2;
  const pixelBytes: u32 = isGrey ? 2 : 3;
  const count = cutRow(matcher, width, LONGEST_MATCH / pixelBytes);
  inline.always(findLastRuns(matcher, count, pixelBytes, position));

  // The row's filter byte, which is 0 for none.
  store<u64>(tokens, <u64>NO_SYMBOL * 0x0001_0001_0001_0000);
  tokens += TOKEN_BYTES;

  const one = i32x4.splat(1);
  const lowByte = i32x4.splat(0xff);
  const toLeft = i32x4.splat(pixelBytes);
  const toAbove = i32x4.splat(width * pixelBytes + 1);
  const rowPlace = i32x4.splat(position);
  const end = tokens + count * TOKEN_BYTES;
  let piece = matcher;
  let start = matcher;
  do {
    const kind = v128.load(piece, MATCHER_PIECE_KINDS);
    const run = v128.load(piece, MATCHER_PIECE_RUNS);
    const lastRun = v128.load(piece, MATCHER_PIECE_LAST_RUNS);
    const place = i32x4.add(rowPlace, i32x4.dot_i16x8_s(v128.load16x4_u(start, MATCHER_STARTS), toLeft));
    const toLastRun = i32x4.sub(place, v128.load(piece, MATCHER_PIECE_LAST_PLACES));

    const isNew = i32x4.eq(kind, i32x4.splat(NEW_COLOR));
    const toNeighbour = v128.bitselect(toLeft, toAbove, i32x4.eq(kind, i32x4.splat(FROM_LEFT)));
    const distance = v128.bitselect(toLastRun, toNeighbour, isNew);
    const length = v128.and(run, lowByte);
    const matched = i32x4.min_u(length, v128.or(v128.and(lastRun, lowByte), v128.andnot(lowByte, isNew)));
    const isOtherColor = i32x4.gt_s(i32x4.shr_u(v128.xor(run, lastRun), 8), i32x4.splat(0));
    const isTooFar = i32x4.gt_s(distance, i32x4.splat(FARTHEST_RUN));
    let isLiteral = v128.and(isNew, v128.or(isOtherColor, isTooFar));
    // A match is three bytes or more, so neither it nor the rest can be one grey pixel.
    if (isGrey)
      isLiteral = v128.or(
        isLiteral,
        v128.or(i32x4.eq(matched, one), i32x4.eq(i32x4.sub(length, matched), one)),
      );
    const rest = i32x4.sub(length, v128.bitselect(one, matched, isLiteral));

    const redAndGreen = i8x16.swizzle(run, i8x16(1, -1, 2, -1, 5, -1, 6, -1, 9, -1, 10, -1, 13, -1, 14, -1));
    const blue = isGrey ? i32x4.splat(NO_SYMBOL) : i32x4.shr_u(run, 24);
    const match = pairs(i32x4.add(matched, i32x4.splat(SYMBOL_LENGTH)), distanceSymbols(distance));
    const extra = i32x4.add(distance, i32x4.splat(SYMBOL_EXTRA));
    const front = v128.bitselect(redAndGreen, match, isLiteral);
    let back = pairs(v128.bitselect(blue, extra, isLiteral), i32x4.add(rest, i32x4.splat(SYMBOL_REPEAT)));
    if (isGrey) back = v128.bitselect(redAndGreen, back, i32x4.eq(rest, one));
    v128.store(tokens, v128.shuffle<i32>(front, back, 0, 4, 1, 5));
    v128.store(tokens, v128.shuffle<i32>(front, back, 2, 6, 3, 7), 16);
    piece += 16;
    start += 8;
    tokens += 4 * TOKEN_BYTES;
  } while (tokens < end);
  return end;
}

/** Appends the tokens of the row last compared, which starts at `position` in the stream, and returns their end. */
export function tokenizeRow(
  matcher: usize,
  width: u32,
  pixelBytes: u32,
  position: u32,
  tokens: usize,
): usize {
  return pixelBytes === 3
    ? tokenize<u32>(matcher, width, position, tokens)
    : tokenize<u16>(matcher, width, position, tokens);
}

// Turns a row of RGB pixels into deflate tokens with Paeth's filter, and looks for no matches. A residual is a pixel less
// its prediction. In a smooth frame most are small or zero, so a token is one residual and the zeros that follow it.

import { padRow } from './adler';
import {
  FILTERER_ABOVE,
  FILTERER_RESIDUALS,
  FILTERER_SHUFFLES,
  LONGEST_RESIDUAL_TOKEN,
  RESIDUAL_TOKEN_BYTES,
} from './layout';
import { predictPaeth } from './paeth';
import { shiftIn } from './pieces';

const ALL_LANES = 0b1111;

/** For each set of a vector's four lanes, fills in the shuffle that moves them to its front. */
export function listShuffles(filterer: usize): void {
  for (let set = 0; set <= ALL_LANES; set++) {
    let out = filterer + set * 16;
    for (let lanes = set; lanes; lanes &= lanes - 1, out += 4)
      store<u32>(out, 0x03020100 + ctz(lanes) * 0x04040404, FILTERER_SHUFFLES);
  }
}

/** Stores the residuals of four pixels and returns them. The pixels take the place of those above them. */
function filterPixels(at: usize, before: v128, pixels: v128, beforeAbove: v128, above: v128): v128 {
  const predicted = inline.always(predictPaeth(shiftIn(before, pixels), above, shiftIn(beforeAbove, above)));
  const residuals = v128.and(i8x16.sub(pixels, predicted), i32x4.splat(0xffffff));
  v128.store(at, pixels, FILTERER_ABOVE);
  v128.store(at, residuals, FILTERER_RESIDUALS);
  return residuals;
}

/** Appends the residuals that are not zero, and those in the lanes of `forced`, each with its column. Returns their end. */
function appendTokens(filterer: usize, residuals: v128, columns: v128, forced: i32, tokens: usize): usize {
  const lanes = i32x4.bitmask(i32x4.gt_s(residuals, i32x4.splat(0))) | forced;
  const shuffle = v128.load(filterer + lanes * 16, FILTERER_SHUFFLES);
  v128.store(tokens, i8x16.swizzle(v128.or(residuals, columns), shuffle));
  return tokens + popcnt(lanes) * RESIDUAL_TOKEN_BYTES;
}

/** Filters a row, 16 pixels at a time, and appends its tokens. For now, the last byte of each is that of its column. */
function filterRow(filterer: usize, pixels: usize, width: u32, tokens: usize): usize {
  const four = i32x4.splat(4 << 24);
  let columns = i32x4(0, 1 << 24, 2 << 24, 3 << 24);
  let last = i32x4.splat(0);
  let lastAbove = i32x4.splat(0);
  let x: u32 = 0;
  do {
    const at = filterer + x * 4;
    const a = v128.load(pixels);
    const aboveA = v128.load(at, FILTERER_ABOVE);
    let residuals = inline.always(filterPixels(at, last, a, lastAbove, aboveA));
    tokens = inline.always(
      appendTokens(filterer, residuals, columns, x % LONGEST_RESIDUAL_TOKEN === 0 ? 1 : 0, tokens),
    );
    columns = i32x4.add(columns, four);
    const b = v128.load(pixels, 16);
    const aboveB = v128.load(at, FILTERER_ABOVE + 16);
    residuals = inline.always(filterPixels(at + 16, a, b, aboveA, aboveB));
    tokens = inline.always(appendTokens(filterer, residuals, columns, 0, tokens));
    columns = i32x4.add(columns, four);
    const c = v128.load(pixels, 32);
    const aboveC = v128.load(at, FILTERER_ABOVE + 32);
    residuals = inline.always(filterPixels(at + 32, b, c, aboveB, aboveC));
    tokens = inline.always(appendTokens(filterer, residuals, columns, 0, tokens));
    columns = i32x4.add(columns, four);
    last = v128.load(pixels, 48);
    lastAbove = v128.load(at, FILTERER_ABOVE + 48);
    residuals = inline.always(filterPixels(at + 48, c, last, aboveC, lastAbove));
    tokens = inline.always(appendTokens(filterer, residuals, columns, 0, tokens));
    columns = i32x4.add(columns, four);
    pixels += 64;
    x += 16;
  } while (x < width);
  padRow(filterer + FILTERER_RESIDUALS + width * 4);
  // Drop the tokens of pixels past the end. The row's own last token is too near to have a byte like theirs.
  while (<u8>(load<u8>(tokens - 1) - width) < 16) tokens -= RESIDUAL_TOKEN_BYTES;
  return tokens;
}

/** Replaces each token's column with its length, which is how far it is to the next. */
function measureTokens(tokens: usize, end: usize, width: u32): void {
  const channels = i32x4.splat(0xffffff);
  store<u32>(end, width << 24);
  do {
    const four = v128.load(tokens);
    const lengths = i8x16.sub(v128.load(tokens, RESIDUAL_TOKEN_BYTES), four);
    v128.store(tokens, v128.bitselect(four, lengths, channels));
    tokens += 4 * RESIDUAL_TOKEN_BYTES;
  } while (tokens < end);
}

/** Appends a row's heading and tokens, and returns their end. They are right only if the row above came here too. */
export function tokenizeResiduals(filterer: usize, pixels: usize, width: u32, heading: usize): usize {
  const tokens = heading + RESIDUAL_TOKEN_BYTES;
  const end = filterRow(filterer, pixels, width, tokens);
  measureTokens(tokens, end, width);
  store<u32>(heading, end - tokens);
  return end;
}

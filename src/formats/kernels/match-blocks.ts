// Writes the tokens of matches.ts as a deflate block.

import { writeTokens } from './bits';
import {
  beginBlock,
  codeOfLength,
  countLiterals,
  DISTANCE_CODES,
  DISTANCES,
  endBlock,
  joined,
  lengthCode,
  makeAlphabets,
  resetCounts,
  weighAlphabets,
} from './deflate-block';
import { add, get, put } from './huffman';
import {
  CODER_ALPHABETS,
  CODER_SYMBOLS,
  LONGEST_MATCH,
  SYMBOL_DISTANCE,
  SYMBOL_EXTRA,
  SYMBOL_LENGTH,
  SYMBOL_REPEAT,
  TOKEN_BYTES,
  WINDOW_BYTES,
} from './layout';

/** A sample is every thirteenth token. */
const SAMPLE_STEP = 13;

/** Adds the symbols of every `step`th token to `counts`. All extra bits count as `SYMBOL_EXTRA`. */
export function countMatches(tokens: usize, end: usize, step: i32, counts: usize): void {
  for (; tokens < end; tokens += step * TOKEN_BYTES) {
    add(counts, load<u16>(tokens, 0), 1);
    add(counts, load<u16>(tokens, 2), 1);
    add(counts, min<u32>(load<u16>(tokens, 4), SYMBOL_EXTRA), 1);
    add(counts, load<u16>(tokens, 6), 1);
  }
}

/** Fills in the extra bits of each distance, which are the same in every block. */
export function listExtraBits(coder: usize): void {
  for (let distance: u32 = 1; distance <= <u32>WINDOW_BYTES; distance++) {
    const count = 30 - clz((distance - 1) | 2);
    const bits = (distance - 1) & ((1 << count) - 1);
    put(coder + CODER_SYMBOLS, SYMBOL_EXTRA + distance, (bits << 8) | count);
  }
}

/** A match is three bytes or more. */
function shortestMatch(pixelBytes: i32): i32 {
  return pixelBytes === 3 ? 1 : 2;
}

/** Turns the counts of the tokens' symbols into those of deflate's alphabets. */
function countAlphabets(coder: usize, symbols: usize, pixelBytes: i32): void {
  const literals = coder + CODER_ALPHABETS;
  const distances = literals + DISTANCES;
  countLiterals(coder, symbols);
  memory.copy(distances, symbols + SYMBOL_DISTANCE * 4, DISTANCE_CODES * 4);
  for (let pixels = shortestMatch(pixelBytes); pixels * pixelBytes <= LONGEST_MATCH; pixels++) {
    const repeats = get(symbols, SYMBOL_REPEAT + pixels);
    add(literals, lengthCode(pixels * pixelBytes), get(symbols, SYMBOL_LENGTH + pixels) + repeats);
    add(distances, pixelBytes - 1, repeats);
  }
}

/** Turns the counts of the tokens' symbols into their codes. */
function chooseCodes(coder: usize, pixelBytes: i32): void {
  const symbols = coder + CODER_SYMBOLS;
  const literals = coder + CODER_ALPHABETS;
  const distances = literals + DISTANCES;
  countAlphabets(coder, symbols, pixelBytes);
  makeAlphabets(coder);
  memory.copy(symbols + SYMBOL_DISTANCE * 4, distances, DISTANCE_CODES * 4);
  for (let pixels = shortestMatch(pixelBytes); pixels * pixelBytes <= LONGEST_MATCH; pixels++) {
    const code = codeOfLength(literals, pixels * pixelBytes);
    put(symbols, SYMBOL_LENGTH + pixels, code);
    put(symbols, SYMBOL_REPEAT + pixels, joined(code, get(distances, pixelBytes - 1)));
  }
}

/** About how many bits the symbols in `counts` take. */
export function weighMatches(coder: usize, counts: usize, pixelBytes: i32): f64 {
  countAlphabets(coder, counts, pixelBytes);
  return weighAlphabets(coder);
}

/**
 * Writes from bit `start` of `out` on, and returns the bit after the block. If its codes come from a sample, every
 * symbol gets one in case it was missed.
 */
export function writeMatchBlock(
  coder: usize,
  tokens: usize,
  end: usize,
  pixelBytes: i32,
  isSampled: bool,
  isLast: bool,
  out: usize,
  start: i32,
): i32 {
  const symbols = coder + CODER_SYMBOLS;
  resetCounts(symbols, isSampled ? 1 : 0);
  countMatches(tokens, end, isSampled ? SAMPLE_STEP : 1, symbols);
  chooseCodes(coder, pixelBytes);
  beginBlock(coder, isLast, out, start);
  writeTokens<u64>(tokens, end, symbols);
  return endBlock(coder);
}

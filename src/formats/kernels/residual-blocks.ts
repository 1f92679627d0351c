// Writes the tokens of residuals.ts as a deflate block. One pixel of zeros is three literals. More are one literal, and a
// match with the byte before.

import { writeCode, writeTokens } from './bits';
import {
  beginBlock,
  codeOfLength,
  countLiterals,
  DISTANCES,
  endBlock,
  joined,
  LITERAL_CODES,
  LONGEST_LITERAL_CODE,
  lengthCode,
  makeAlphabets,
  resetCounts,
  weighAlphabets,
} from './deflate-block';
import { add, get, put, sum } from './huffman';
import {
  CODER_ALPHABETS,
  CODER_HUFFMAN,
  CODER_PAIRS,
  CODER_SYMBOLS,
  LONGEST_RESIDUAL_TOKEN,
  PAIRS_BLUE_AND_ZEROS,
  RESIDUAL_TOKEN_BYTES,
  SYMBOL_REPEAT,
} from './layout';
import { PAETH } from './paeth';

/** A block's codes come from about this many of its tokens. */
const SAMPLE_TOKENS = 4096;

/** Adds the symbols of every `step`th token to `counts`. A token's zeros count as its `SYMBOL_REPEAT`. */
export function countResiduals(tokens: usize, end: usize, step: i32, counts: usize): void {
  for (; tokens < end; tokens += step * RESIDUAL_TOKEN_BYTES) {
    const length = <i32>load<u8>(tokens, 3);
    const isHeading = length === 0;
    if (isHeading) {
      add(counts, PAETH, 1);
      continue;
    }
    add(counts, load<u8>(tokens, 0), 1);
    add(counts, load<u8>(tokens, 1), 1);
    add(counts, load<u8>(tokens, 2), 1);
    add(counts, SYMBOL_REPEAT + length - 1, 1);
  }
}

/** Turns the counts of the tokens' symbols into those of deflate's alphabets. */
function countAlphabets(coder: usize, symbols: usize): void {
  const literals = coder + CODER_ALPHABETS;
  countLiterals(coder, symbols);
  add(literals, 0, 3 * get(symbols, SYMBOL_REPEAT + 1));
  for (let pixels = 2; pixels < LONGEST_RESIDUAL_TOKEN; pixels++) {
    const runs = get(symbols, SYMBOL_REPEAT + pixels);
    add(literals, 0, runs);
    add(literals, lengthCode(3 * pixels - 1), runs);
    add(literals + DISTANCES, 0, runs);
  }
}

/**
 * Raises the counts that are too low for the longest code, which makes better codes than shortening them afterwards.
 * Zero becomes the commonest, with a 17th or more of all. Its code then has six bits at most, which a token has room for.
 */
function raiseCounts(literals: usize): void {
  const total = sum(literals, LITERAL_CODES);
  const least = total >> LONGEST_LITERAL_CODE;
  let zeros = max(get(literals, 0), total / 14);
  for (let symbol = 1; symbol < LITERAL_CODES; symbol++) {
    const count = get(literals, symbol);
    if (count > 0) put(literals, symbol, max(count, least));
    zeros = max(zeros, count + 1);
  }
  put(literals, 0, zeros);
}

/** Turns the counts of the tokens' symbols into their codes. */
function chooseCodes(coder: usize): void {
  const symbols = coder + CODER_SYMBOLS;
  const literals = coder + CODER_ALPHABETS;
  countAlphabets(coder, symbols);
  raiseCounts(literals);
  makeAlphabets(coder);

  const zero = get(literals, 0);
  const toByteBefore = get(literals + DISTANCES, 0);
  put(symbols, SYMBOL_REPEAT + 1, joined(zero, joined(zero, zero)));
  for (let pixels = 2; pixels < LONGEST_RESIDUAL_TOKEN; pixels++) {
    const match = joined(codeOfLength(literals, 3 * pixels - 1), toByteBefore);
    put(symbols, SYMBOL_REPEAT + pixels, joined(zero, match));
  }
}

/** Lists each literal's code followed by `code`. Lanes cannot shift by different counts, so `shifts` has powers of two. */
function joinLiterals<Pair>(literals: usize, shifts: usize, code: i32, pairs: usize): void {
  const bits = i32x4.splat(code & ~0xff);
  const length = sizeof<Pair>() === 4 ? i32x4.splat(code & 0xff) : i64x2.splat(code & 0xff);
  const end = pairs + 256 * sizeof<Pair>();
  do {
    const first = sizeof<Pair>() === 4 ? v128.load(literals) : v128.load32x2_u(literals);
    const second =
      sizeof<Pair>() === 4
        ? i32x4.mul(bits, v128.load(shifts))
        : i64x2.extmul_low_i32x4_u(bits, v128.load(shifts));
    v128.store(pairs, v128.or(i32x4.add(first, length), second));
    literals += 64 / sizeof<Pair>();
    shifts += 64 / sizeof<Pair>();
    pairs += 16;
  } while (pairs < end);
}

/** Lists a code for each half that a token can have, so that writing it takes two look-ups and not four. */
function pairCodes(coder: usize): void {
  const codes = coder + CODER_SYMBOLS;
  const shifts = coder + CODER_HUFFMAN;
  const pairs = coder + CODER_PAIRS;
  for (let byte = 0; byte < 256; byte++) put(shifts, byte, 1 << (get(codes, byte) & 0xff));
  for (let green = 0; green < 256; green++)
    joinLiterals<u32>(codes, shifts, get(codes, green), pairs + green * 256 * 4);
  for (let length = 1; length <= LONGEST_RESIDUAL_TOKEN; length++) {
    const zeros = get(codes, SYMBOL_REPEAT + length - 1);
    joinLiterals<u64>(codes, shifts, zeros, pairs + PAIRS_BLUE_AND_ZEROS + length * 256 * 8);
  }
}

/** About how many bits the symbols in `counts` take. */
export function weighResiduals(coder: usize, counts: usize): f64 {
  countAlphabets(coder, counts);
  return weighAlphabets(coder);
}

/** Writes from bit `start` of `out` on, and returns the bit after the block. */
export function writeResidualBlock(
  coder: usize,
  tokens: usize,
  end: usize,
  isLast: bool,
  out: usize,
  start: i32,
): i32 {
  const symbols = coder + CODER_SYMBOLS;
  // Every symbol gets a code, in case the sample misses it. The step is odd, so as not to keep time with a pattern.
  resetCounts(symbols, 1);
  countResiduals(tokens, end, (<i32>(end - tokens) / (SAMPLE_TOKENS * RESIDUAL_TOKEN_BYTES)) | 1, symbols);
  chooseCodes(coder);
  pairCodes(coder);
  beginBlock(coder, isLast, out, start);
  while (tokens < end) {
    const first = tokens + RESIDUAL_TOKEN_BYTES;
    tokens = first + load<u32>(tokens);
    writeCode(get(symbols, PAETH));
    writeTokens<u32>(first, tokens, coder + CODER_PAIRS);
  }
  return endBlock(coder);
}

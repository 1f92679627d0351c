// Writes tokens as one dynamic deflate block (RFC 1951, 3.2.7).

import {
  CODER_ALPHABETS,
  CODER_HEADER,
  CODER_HUFFMAN,
  CODER_SYMBOLS,
  LONGEST_MATCH,
  NO_SYMBOL,
  SYMBOL_DISTANCE,
  SYMBOL_EXTRA,
  SYMBOL_LENGTH,
  SYMBOL_REPEAT,
} from '../../render/kernels/layout';
import { countSymbols, position, seekBit, writeBits, writeCode, writeTokens } from './bits';
import { add, get, makeCodes, put } from './huffman';

const END_OF_BLOCK = 256;
const LITERAL_CODES = 286;
const DISTANCE_CODES = 30;
const HEADER_CODES = 19;
const FEW_ZEROS = 17;
const MANY_ZEROS = 18;

/**
 * Shorter than deflate allows, so that a whole token fits the 56 bits that are written at once. The longest is two
 * lengths with 5 and 4 extra bits, since together they are one match at most, and two distances with 13 and none.
 */
const LONGEST_LITERAL_CODE = 11;
const LONGEST_DISTANCE_CODE = 6;
const LONGEST_HEADER_CODE = 7;

/** A sample is every thirteenth token. */
const SAMPLE_STEP = 13;

function lengthExtraBits(length: i32): i32 {
  return length === LONGEST_MATCH ? 0 : 29 - clz((length - 3) | 4);
}

function lengthCode(length: i32): i32 {
  const extraBits = lengthExtraBits(length);
  return length === LONGEST_MATCH ? 285 : 257 + extraBits * 4 + ((length - 3) >> extraBits);
}

/** One code followed by another. */
function joined(first: i32, second: i32): i32 {
  return first + (second & 0xff) + ((second & ~0xff) << (first & 0xff));
}

/** Turns the counts of the tokens' symbols into their codes, by way of deflate's two alphabets. */
function chooseCodes(coder: usize, pixelBytes: i32): void {
  const symbols = coder + CODER_SYMBOLS;
  const literals = coder + CODER_ALPHABETS;
  const distances = literals + LITERAL_CODES * 4;
  const fewest = pixelBytes === 3 ? 1 : 2;
  const toLeft = pixelBytes - 1;
  memory.copy(literals, symbols, 256 * 4);
  memory.fill(literals + 256 * 4, 0, (LITERAL_CODES - 256) * 4);
  memory.copy(distances, symbols + SYMBOL_DISTANCE * 4, DISTANCE_CODES * 4);
  put(literals, END_OF_BLOCK, 1);
  for (let pixels = fewest; pixels * pixelBytes <= LONGEST_MATCH; pixels++) {
    const repeats = get(symbols, SYMBOL_REPEAT + pixels);
    add(literals, lengthCode(pixels * pixelBytes), get(symbols, SYMBOL_LENGTH + pixels) + repeats);
    add(distances, toLeft, repeats);
  }

  makeCodes(literals, LITERAL_CODES, LONGEST_LITERAL_CODE, coder + CODER_HUFFMAN);
  makeCodes(distances, DISTANCE_CODES, LONGEST_DISTANCE_CODE, coder + CODER_HUFFMAN);

  memory.copy(symbols, literals, 256 * 4);
  memory.copy(symbols + SYMBOL_DISTANCE * 4, distances, DISTANCE_CODES * 4);
  put(symbols, NO_SYMBOL, 0);
  for (let pixels = fewest; pixels * pixelBytes <= LONGEST_MATCH; pixels++) {
    const length = pixels * pixelBytes;
    const extraBits = lengthExtraBits(length);
    const extra = (((length - 3) & ((1 << extraBits) - 1)) << 8) | extraBits;
    const code = joined(get(literals, lengthCode(length)), extra);
    put(symbols, SYMBOL_LENGTH + pixels, code);
    put(symbols, SYMBOL_REPEAT + pixels, joined(code, get(distances, toLeft)));
  }
}

/** Goes through the lengths of both alphabets' codes, with runs of unused symbols shortened, to count or to write them. */
function listLengths(alphabets: usize, header: usize, isWriting: bool): void {
  const size = LITERAL_CODES + DISTANCE_CODES;
  for (let at = 0; at < size; ) {
    let zeros = 0;
    while (zeros < 138 && at + zeros < size && get(alphabets, at + zeros) === 0) zeros++;
    const symbol = zeros < 3 ? get(alphabets, at) & 0xff : zeros < 11 ? FEW_ZEROS : MANY_ZEROS;
    at += zeros < 3 ? 1 : zeros;
    if (!isWriting) {
      add(header, symbol, 1);
      continue;
    }
    writeCode(get(header, symbol));
    if (symbol === FEW_ZEROS) writeBits(zeros - 3, 3);
    if (symbol === MANY_ZEROS) writeBits(zeros - 11, 7);
  }
}

/** The header's own codes are sent in the order 16, 17, 18, 0, 8, 7, 9, 6, 10 … 1, 15. */
function headerSymbol(place: i32): i32 {
  if (place < 4) return (16 + place) % HEADER_CODES;
  return place & 1 ? 8 - (place - 3) / 2 : 8 + (place - 4) / 2;
}

function writeHeader(coder: usize, isLast: bool): void {
  const header = coder + CODER_HEADER;
  memory.fill(header, 0, HEADER_CODES * 4);
  listLengths(coder + CODER_ALPHABETS, header, false);
  makeCodes(header, HEADER_CODES, LONGEST_HEADER_CODE, coder + CODER_HUFFMAN);
  writeBits(isLast ? 1 : 0, 1);
  writeBits(2, 2); // dynamic codes
  writeBits(LITERAL_CODES - 257, 5);
  writeBits(DISTANCE_CODES - 1, 5);
  writeBits(HEADER_CODES - 4, 4);
  for (let place = 0; place < HEADER_CODES; place++) writeBits(get(header, headerSymbol(place)) & 0xff, 3);
  listLengths(coder + CODER_ALPHABETS, header, true);
}

/**
 * Writes from bit `start` of `out` on, and returns the bit after the block. If its codes come from a sample, every
 * symbol gets one in case it was missed.
 */
export function writeBlock(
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
  for (let symbol = 0; symbol <= SYMBOL_EXTRA; symbol++) put(symbols, symbol, isSampled ? 1 : 0);
  countSymbols(tokens, end, isSampled ? SAMPLE_STEP : 1, symbols);
  chooseCodes(coder, pixelBytes);
  seekBit(out, start);
  writeHeader(coder, isLast);
  writeTokens(tokens, end, symbols);
  writeCode(get(coder + CODER_ALPHABETS, END_OF_BLOCK));
  return position;
}

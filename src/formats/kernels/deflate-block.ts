// What every dynamic deflate block has (RFC 1951, 3.2.7): the codes of its two alphabets, a header that lists them, and an end.

import { position, seekBit, writeBits, writeCode } from './bits';
import { add, get, makeCodes, put, sum } from './huffman';
import {
  CODER_ALPHABETS,
  CODER_HEADER,
  CODER_HUFFMAN,
  CODER_SYMBOLS,
  LONGEST_MATCH,
  NO_SYMBOL,
  SYMBOL_EXTRA,
} from './layout';

const END_OF_BLOCK = 256;
export const LITERAL_CODES = 286;
export const DISTANCE_CODES = 30;
/** The offset of the second alphabet from the first. */
export const DISTANCES = LITERAL_CODES * 4;
const HEADER_CODES = 19;
const FEW_ZEROS = 17;
const MANY_ZEROS = 18;

/**
 * Shorter than deflate allows, so that a whole token fits the 56 bits that are written at once. The longest is two
 * lengths with 5 and 4 extra bits, since together they are one match at most, and two distances with 13 and none.
 * Among residuals it is three literals, a zero of 6 bits, a length with 5 extra bits, and a distance of 1 bit.
 */
export const LONGEST_LITERAL_CODE = 11;
const LONGEST_DISTANCE_CODE = 6;
const LONGEST_HEADER_CODE = 7;

function lengthExtraBits(length: i32): i32 {
  return length === LONGEST_MATCH ? 0 : 29 - clz((length - 3) | 4);
}

export function lengthCode(length: i32): i32 {
  const extraBits = lengthExtraBits(length);
  return length === LONGEST_MATCH ? 285 : 257 + extraBits * 4 + ((length - 3) >> extraBits);
}

/** One code followed by another. */
export function joined(first: i32, second: i32): i32 {
  return first + (second & 0xff) + ((second & ~0xff) << (first & 0xff));
}

/** The code of a match's length, with its extra bits. */
export function codeOfLength(literals: usize, length: i32): i32 {
  const extraBits = lengthExtraBits(length);
  const extra = (((length - 3) & ((1 << extraBits) - 1)) << 8) | extraBits;
  return joined(get(literals, lengthCode(length)), extra);
}

export function resetCounts(symbols: usize, count: i32): void {
  for (let symbol = 0; symbol <= SYMBOL_EXTRA; symbol++) put(symbols, symbol, count);
}

/** Begins the alphabets' counts with those of the tokens' literals, and the end of the block. */
export function countLiterals(coder: usize, symbols: usize): void {
  const literals = coder + CODER_ALPHABETS;
  memory.fill(literals, 0, (LITERAL_CODES + DISTANCE_CODES) * 4);
  memory.copy(literals, symbols, 256 * 4);
  put(literals, END_OF_BLOCK, 1);
}

/** Turns the alphabets' counts into codes, and gives the tokens' literals theirs. */
export function makeAlphabets(coder: usize): void {
  const literals = coder + CODER_ALPHABETS;
  makeCodes(literals, LITERAL_CODES, LONGEST_LITERAL_CODE, coder + CODER_HUFFMAN);
  makeCodes(literals + DISTANCES, DISTANCE_CODES, LONGEST_DISTANCE_CODE, coder + CODER_HUFFMAN);
  memory.copy(coder + CODER_SYMBOLS, literals, 256 * 4);
  put(coder + CODER_SYMBOLS, NO_SYMBOL, 0);
}

/** Roughly, and offset by a constant: the bits of a float are its exponent, followed by a fraction. */
function log2(count: i32): f64 {
  return <f64>reinterpret<i32>(<f32>count) / 8_388_608.0;
}

/** About how many bits an alphabet's counted symbols take. Each takes log₂(total ÷ its count), but no less than one. */
function weighAlphabet(counts: usize, symbols: i32): f64 {
  const logOfTotal = log2(sum(counts, symbols));
  let bits = 0.0;
  for (let symbol = 0; symbol < symbols; symbol++) {
    const count = get(counts, symbol);
    bits += count * max(logOfTotal - log2(count), 1);
  }
  return bits;
}

/** About how many bits the alphabets' counted symbols take, with their extra bits. It is quicker than making codes. */
export function weighAlphabets(coder: usize): f64 {
  const literals = coder + CODER_ALPHABETS;
  const distances = literals + DISTANCES;
  let extraBits = 0;
  for (let code = 265; code < 285; code++) extraBits += get(literals, code) * ((code - 261) / 4);
  for (let code = 4; code < DISTANCE_CODES; code++) extraBits += get(distances, code) * ((code - 2) / 2);
  return weighAlphabet(literals, LITERAL_CODES) + weighAlphabet(distances, DISTANCE_CODES) + extraBits;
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

/** Writes the header, from bit `start` of `out` on. */
export function beginBlock(coder: usize, isLast: bool, out: usize, start: i32): void {
  const header = coder + CODER_HEADER;
  memory.fill(header, 0, HEADER_CODES * 4);
  listLengths(coder + CODER_ALPHABETS, header, false);
  makeCodes(header, HEADER_CODES, LONGEST_HEADER_CODE, coder + CODER_HUFFMAN);
  seekBit(out, start);
  writeBits(isLast ? 1 : 0, 1);
  writeBits(2, 2); // dynamic codes
  writeBits(LITERAL_CODES - 257, 5);
  writeBits(DISTANCE_CODES - 1, 5);
  writeBits(HEADER_CODES - 4, 4);
  for (let place = 0; place < HEADER_CODES; place++) writeBits(get(header, headerSymbol(place)) & 0xff, 3);
  listLengths(coder + CODER_ALPHABETS, header, true);
}

/** Returns the bit after the block. */
export function endBlock(coder: usize): i32 {
  writeCode(get(coder + CODER_ALPHABETS, END_OF_BLOCK));
  return position;
}

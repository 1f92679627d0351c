// The header and codes of one dynamic deflate block (RFC 1951, 3.2.7).

import {
  LONGEST_MATCH,
  NO_SYMBOL,
  SYMBOL_DISTANCE,
  SYMBOL_LENGTH,
  SYMBOL_REPEAT,
} from '../../kernels/layout.ts';
import { canonicalCodes, codeLengths } from './huffman.ts';

const END_OF_BLOCK = 256;
const LITERAL_CODES = 286;
const DISTANCE_CODES = 30;
/**
 * Shorter than deflate allows, so that a whole token fits the 56 bits that the kernels write at once. The longest is
 * two lengths with 5 and 4 extra bits, since together they are one match at most, and two distances with 13 and none.
 */
const LONGEST_LITERAL_CODE = 11;
const LONGEST_DISTANCE_CODE = 6;
const HEADER_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const FEW_ZEROS = 17;
const MANY_ZEROS = 18;

/** Appends bits to a buffer, lowest first. */
export class BitWriter {
  /** In bits. */
  position = 0;

  constructor(public bytes: Uint8Array) {}

  /** Up to 16 bits. */
  write(value: number, count: number): void {
    const at = this.position >>> 3;
    const used = this.position & 7;
    const bits = (this.bytes[at] & ((1 << used) - 1)) | (value << used);
    this.bytes[at] = bits;
    this.bytes[at + 1] = bits >> 8;
    this.bytes[at + 2] = bits >> 16;
    this.position += count;
  }
}

function lengthExtraBits(length: number): number {
  return length === LONGEST_MATCH ? 0 : 29 - Math.clz32((length - 3) | 4);
}

function lengthCode(length: number): number {
  const extraBits = lengthExtraBits(length);
  return length === LONGEST_MATCH ? 285 : 257 + extraBits * 4 + ((length - 3) >> extraBits);
}

/** Sends the lengths of both codes, with runs of unused symbols shortened. */
function writeCodeLengths(out: BitWriter, lengths: Uint8Array): void {
  const symbols: number[] = [];
  const zeroRuns: number[] = [];
  const counts = new Uint32Array(HEADER_ORDER.length);
  for (let at = 0; at < lengths.length; ) {
    let zeros = 0;
    while (zeros < 138 && at + zeros < lengths.length && lengths[at + zeros] === 0) zeros++;
    const symbol = zeros < 3 ? lengths[at] : zeros < 11 ? FEW_ZEROS : MANY_ZEROS;
    symbols.push(symbol);
    zeroRuns.push(zeros);
    counts[symbol]++;
    at += zeros < 3 ? 1 : zeros;
  }

  const sizes = codeLengths(counts, 7);
  const codes = canonicalCodes(sizes);
  out.write(HEADER_ORDER.length - 4, 4);
  for (const symbol of HEADER_ORDER) out.write(sizes[symbol], 3);
  symbols.forEach((symbol, index) => {
    out.write(codes[symbol], sizes[symbol]);
    if (symbol === FEW_ZEROS) out.write(zeroRuns[index] - 3, 3);
    if (symbol === MANY_ZEROS) out.write(zeroRuns[index] - 11, 7);
  });
}

/**
 * Writes a block whose tokens use each symbol `counts` times. `writeTokens` is called for its body, once
 * `table` holds every symbol's bits and their number.
 */
export function writeBlock(
  out: BitWriter,
  counts: Uint32Array,
  table: Uint32Array,
  pixelBytes: number,
  isLast: boolean,
  writeTokens: () => void,
): void {
  const [fewest, most] = [Math.ceil(3 / pixelBytes), LONGEST_MATCH / pixelBytes];
  const toLeft = pixelBytes - 1;
  const literalCounts = new Uint32Array(LITERAL_CODES);
  const distanceCounts = counts.slice(SYMBOL_DISTANCE, SYMBOL_DISTANCE + DISTANCE_CODES);
  literalCounts.set(counts.subarray(0, 256));
  literalCounts[END_OF_BLOCK] = 1;
  for (let pixels = fewest; pixels <= most; pixels++) {
    const repeats = counts[SYMBOL_REPEAT + pixels];
    literalCounts[lengthCode(pixels * pixelBytes)] += counts[SYMBOL_LENGTH + pixels] + repeats;
    distanceCounts[toLeft] += repeats;
  }
  const literalSizes = codeLengths(literalCounts, LONGEST_LITERAL_CODE);
  const distanceSizes = codeLengths(distanceCounts, LONGEST_DISTANCE_CODE);
  const literals = canonicalCodes(literalSizes);
  const distances = canonicalCodes(distanceSizes);

  for (let byte = 0; byte < 256; byte++) table[byte] = (literals[byte] << 8) | literalSizes[byte];
  for (let code = 0; code < DISTANCE_CODES; code++) {
    table[SYMBOL_DISTANCE + code] = (distances[code] << 8) | distanceSizes[code];
  }
  table[NO_SYMBOL] = 0;
  for (let pixels = fewest; pixels <= most; pixels++) {
    const length = pixels * pixelBytes;
    const code = lengthCode(length);
    const extraBits = lengthExtraBits(length);
    const bits = literals[code] | (((length - 3) & ((1 << extraBits) - 1)) << literalSizes[code]);
    const size = literalSizes[code] + extraBits;
    table[SYMBOL_LENGTH + pixels] = (bits << 8) | size;
    table[SYMBOL_REPEAT + pixels] =
      ((bits | (distances[toLeft] << size)) << 8) | (size + distanceSizes[toLeft]);
  }

  const allSizes = new Uint8Array(LITERAL_CODES + DISTANCE_CODES);
  allSizes.set(literalSizes);
  allSizes.set(distanceSizes, LITERAL_CODES);
  out.write(isLast ? 1 : 0, 1);
  out.write(2, 2); // dynamic codes
  out.write(LITERAL_CODES - 257, 5);
  out.write(DISTANCE_CODES - 1, 5);
  writeCodeLengths(out, allSizes);
  writeTokens();
  out.write(literals[END_OF_BLOCK], literalSizes[END_OF_BLOCK]);
}

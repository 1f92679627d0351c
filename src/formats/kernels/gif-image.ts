// From the indices of an image to its data in the file. Appendix F of the GIF89a specification defines the LZW.

import {
  DICTIONARY_ROW_BYTES,
  DICTIONARY_SLOTS,
  DICTIONARY_TABLE,
  LZW_CODES,
  NO_INDEX,
  PALETTE_SIZE,
} from './gif-layout';

/** A shorter run of transparent pixels breaks up more of LZW's patterns than it saves. It is a power of two. */
const SHORTEST_GAP = 8;

/** A bit for each of 16 pixels, set if it is unchanged. */
function unchangedBits(before: usize, after: usize): u32 {
  return i8x16.bitmask(i8x16.eq(v128.load(before), v128.load(after)));
}

/** Keeps only the bits that are in a run of at least `SHORTEST_GAP`. */
function longRuns(bits: u32): u32 {
  for (let step = 1; step < SHORTEST_GAP; step *= 2) bits &= bits >> step;
  for (let step = 1; step < SHORTEST_GAP; step *= 2) bits |= bits << step;
  return bits;
}

/** A byte of ones for each of the low 16 bits that is set. */
function maskOf(bits: u32): v128 {
  const bytes = i8x16.swizzle(i32x4.splat(bits), i8x16(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1));
  const places = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128);
  return i8x16.eq(v128.and(bytes, places), places);
}

/**
 * Copies a rectangle of `after` to `out`, with `transparent` for long runs of pixels that are the same in `before`.
 * A run may begin or end up to 8 bytes outside an image. It may write 15 bytes past the end.
 */
export function cropChanges(
  before: usize,
  after: usize,
  stride: i32,
  width: i32,
  height: i32,
  transparent: i32,
  out: usize,
): void {
  for (; height > 0; height--, before += stride, after += stride, out += width) {
    let x = 0;
    do {
      // These 16 pixels, and 8 on each side.
      const left = inline.always(unchangedBits(before + x - 8, after + x - 8));
      const right = inline.always(unchangedBits(before + x + 8, after + x + 8));
      const gaps = transparent === NO_INDEX ? 0 : longRuns(left | (right << 16)) >> 8;
      v128.store(out + x, v128.bitselect(i8x16.splat(<i8>transparent), v128.load(after + x), maskOf(gaps)));
      x += 16;
    } while (x < width);
  }
}

/** The codes below these stand for single indices. */
const CLEAR_CODE = PALETTE_SIZE;
const END_CODE = CLEAR_CODE + 1;
const FIRST_CODE = END_CODE + 1;
/** A full dictionary is kept for this many more codes. It compresses better than a new one, until the picture moves on. */
const CODES_WHEN_FULL = 1536;

let out: usize = 0;
let pending: u32 = 0;
let pendingBits: u32 = 0;

/** A code has as many bits as the highest that the dictionary holds, which is the one before `nextCode`. */
function writeCode(code: u32, nextCode: u32): void {
  const bits = pending | (code << pendingBits);
  const count = pendingBits + 32 - clz(nextCode - 1);
  store<u32>(out, bits);
  out += count >> 3;
  pending = bits >> (count & ~7);
  pendingBits = count & 7;
}

/** Emptying only the slots that were filled is far quicker than emptying the table. */
function forgetStrings(dictionary: usize, nextCode: u32): void {
  for (let code: u32 = FIRST_CODE; code < nextCode; code++)
    store<u16>(load<u32>(dictionary + 4 * code, DICTIONARY_SLOTS), 0);
}

/** Compresses `count` indices to `start`, and returns the number of bytes. The dictionary is empty before and after. */
export function compressLzw(dictionary: usize, indices: usize, count: i32, start: usize): i32 {
  out = start;
  pending = pendingBits = 0;
  let nextCode: u32 = FIRST_CODE;
  writeCode(CLEAR_CODE, nextCode);
  let codesLeft = CODES_WHEN_FULL;
  const end = indices + count;
  let string: u32 = load<u8>(indices);
  while (++indices < end) {
    const index: u32 = load<u8>(indices);
    const slot = dictionary + DICTIONARY_TABLE + index * DICTIONARY_ROW_BYTES + 2 * string;
    const longer: u32 = load<u16>(slot);
    if (longer) {
      string = longer;
      continue;
    }
    inline.always(writeCode(string, nextCode));
    string = index;
    if (nextCode < <u32>LZW_CODES) {
      store<u16>(slot, nextCode);
      store<u32>(dictionary + 4 * nextCode++, slot, DICTIONARY_SLOTS);
    } else if (--codesLeft === 0) {
      writeCode(CLEAR_CODE, nextCode);
      forgetStrings(dictionary, nextCode);
      nextCode = FIRST_CODE;
      codesLeft = CODES_WHEN_FULL;
    }
  }
  writeCode(string, nextCode);
  // A decoder counts one more string after that code, though no index follows it.
  writeCode(END_CODE, min<u32>(nextCode + 1, LZW_CODES));
  forgetStrings(dictionary, nextCode);
  return <i32>(out - start) + i32(pendingBits > 0);
}

const BLOCK_BYTES = 255;

/** Cuts bytes, in place, into blocks that each begin with their length, and adds an empty one. Returns the new length. */
export function cutIntoBlocks(bytes: usize, length: i32): i32 {
  const blocks = (length + BLOCK_BYTES - 1) / BLOCK_BYTES;
  for (let block = blocks - 1; block >= 0; block--) {
    const from = bytes + block * BLOCK_BYTES;
    const size = min(BLOCK_BYTES, length - block * BLOCK_BYTES);
    memory.copy(from + block + 1, from, size);
    store<u8>(from + block, size);
  }
  store<u8>(bytes + length + blocks, 0);
  return length + blocks + 1;
}

// From the indices of an image to its data in the file. Appendix F of the GIF89a specification defines the LZW.

import {
  DICTIONARY_ROW_BYTES,
  DICTIONARY_SLOTS,
  DICTIONARY_TABLE,
  LZW_CODES,
  NO_INDEX,
  PALETTE_SIZE,
} from './gif-layout';

function unchangedAt(before: usize, after: usize, at: i32): v128 {
  return i8x16.eq(v128.load(before + at), v128.load(after + at));
}

/**
 * Copies a rectangle of `after` to `out`, with `transparent` for each pixel in a run of four or more that are the same
 * in `before`. A shorter run breaks up more of LZW's patterns than it saves.
 * The three bytes before and after each image count as its pixels, and it may write 15 past the end.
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
  const mayClear = i8x16.splat(transparent === NO_INDEX ? 0 : -1);
  for (; height > 0; height--, before += stride, after += stride, out += width) {
    let x = 0;
    do {
      // A run of four that holds this pixel has n more on its left, and 3 − n on its right.
      const left1 = inline.always(unchangedAt(before, after, x - 1));
      const left2 = v128.and(left1, inline.always(unchangedAt(before, after, x - 2)));
      const left3 = v128.and(left2, inline.always(unchangedAt(before, after, x - 3)));
      const right1 = inline.always(unchangedAt(before, after, x + 1));
      const right2 = v128.and(right1, inline.always(unchangedAt(before, after, x + 2)));
      const right3 = v128.and(right2, inline.always(unchangedAt(before, after, x + 3)));
      const hasRun = v128.or(
        v128.or(left3, right3),
        v128.or(v128.and(left2, right1), v128.and(left1, right2)),
      );
      const isClear = v128.and(v128.and(mayClear, hasRun), inline.always(unchangedAt(before, after, x)));
      v128.store(out + x, v128.bitselect(i8x16.splat(<i8>transparent), v128.load(after + x), isClear));
      x += 16;
    } while (x < width);
  }
}

/** The codes below these stand for single indices. */
const CLEAR_CODE = PALETTE_SIZE;
const END_CODE = CLEAR_CODE + 1;
const FIRST_CODE = END_CODE + 1;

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
    } else {
      writeCode(CLEAR_CODE, nextCode);
      forgetStrings(dictionary, nextCode);
      nextCode = FIRST_CODE;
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

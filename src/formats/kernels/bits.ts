// Turns tokens into deflate's bits. `codes` has a u32 for each symbol: its bits above the low byte, and their number in it.

import { CODER_SYMBOLS, SYMBOL_EXTRA, TOKEN_BYTES, WINDOW_BYTES } from '../../render/kernels/layout';
import { add, put } from './huffman';

/** Adds the symbols of every `step`th token to `counts`. All extra bits count as `SYMBOL_EXTRA`. */
export function countSymbols(tokens: usize, end: usize, step: i32, counts: usize): void {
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

let out: usize = 0;
/** The next bit of `out` to write. */
export let position: i32 = 0;

export function seekBit(buffer: usize, bit: i32): void {
  out = buffer;
  position = bit;
}

/** Up to 24 bits. */
export function writeBits(bits: u32, count: u32): void {
  const at = out + (position >> 3);
  const used = position & 7;
  store<u32>(at, (<u32>load<u8>(at) & ((1 << used) - 1)) | (bits << used));
  position += count;
}

export function writeCode(code: u32): void {
  writeBits(code >> 8, code & 0xff);
}

function codeOf(codes: usize, symbol: usize): u64 {
  return <u64>load<u32>(codes + (symbol << 2));
}

/** Literals and matches take the same path, so there is no branch to mispredict. */
export function writeTokens(tokens: usize, end: usize, codes: usize): void {
  let cursor = out + (position >> 3);
  let pendingCount = <u64>(position & 7);
  let pending = <u64>load<u8>(cursor) & ((1 << pendingCount) - 1);
  do {
    const first = codeOf(codes, load<u16>(tokens, 0));
    const second = codeOf(codes, load<u16>(tokens, 2));
    const third = codeOf(codes, load<u16>(tokens, 4));
    const fourth = codeOf(codes, load<u16>(tokens, 6));
    // A shift reads only the low six bits of its count, which here are a code's length.
    let bits = (third >> 8) | ((fourth >> 8) << third);
    bits = (second >> 8) | (bits << second);
    bits = (first >> 8) | (bits << first);
    pending |= bits << pendingCount;
    pendingCount += (first + second + third + fourth) & 0xff;
    store<u64>(cursor, pending);
    cursor += <usize>(pendingCount >> 3);
    pending >>= pendingCount & 56;
    pendingCount &= 7;
    tokens += TOKEN_BYTES;
  } while (tokens < end);
  position = ((<i32>(cursor - out)) << 3) + <i32>pendingCount;
}

// Turns tokens into deflate's bits. `codes` has a u32 for each symbol: its bits above the low byte, and their number in it.

import { SYMBOL_EXTRA, TOKEN_BYTES, WINDOW_BYTES } from './layout';

function count(counts: usize, symbol: usize): void {
  const counter = counts + (symbol << 2);
  store<u32>(counter, load<u32>(counter) + 1);
}

/** Adds the symbols of every `step`th token to `counts`. All extra bits count as `SYMBOL_EXTRA`. */
export function countSymbols(tokens: usize, end: usize, step: i32, counts: usize): void {
  for (; tokens < end; tokens += step * TOKEN_BYTES) {
    count(counts, load<u16>(tokens, 0));
    count(counts, load<u16>(tokens, 2));
    count(counts, min<u32>(load<u16>(tokens, 4), SYMBOL_EXTRA));
    count(counts, load<u16>(tokens, 6));
  }
}

/** Fills in the extra bits of each distance, which are the same in every block. */
export function listExtraBits(codes: usize): void {
  for (let distance: u32 = 1; distance <= <u32>WINDOW_BYTES; distance++) {
    const count = 30 - clz((distance - 1) | 2);
    const bits = (distance - 1) & ((1 << count) - 1);
    store<u32>(codes + (distance << 2), (bits << 8) | count, SYMBOL_EXTRA * 4);
  }
}

function codeOf(codes: usize, symbol: usize): u64 {
  return <u64>load<u32>(codes + (symbol << 2));
}

/**
 * Writes tokens from bit `position` of `out` on, and returns the position after them. Literals and matches take
 * the same path, so there is no branch to mispredict.
 */
export function writeTokens(tokens: usize, end: usize, codes: usize, out: usize, position: i32): i32 {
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
  return ((<i32>(cursor - out)) << 3) + <i32>pendingCount;
}

import { TOKEN_BYTES } from './layout';

function count(counts: usize, symbol: usize): void {
  const counter = counts + (symbol << 2);
  store<u32>(counter, load<u32>(counter) + 1);
}

/** Adds the symbols of every `step`th token to `counts`. */
export function countSymbols(tokens: usize, end: usize, step: i32, counts: usize): void {
  for (; tokens < end; tokens += step * TOKEN_BYTES) {
    count(counts, load<u16>(tokens, 0));
    count(counts, load<u16>(tokens, 2));
    count(counts, load<u16>(tokens, 4));
  }
}

/**
 * Writes tokens from bit `position` of `out` on, and returns the position after them. `codes` has a u32 for
 * each symbol: its bits above the low byte, and their number in it. Literals and matches take the same path,
 * so there is no branch to mispredict.
 */
export function writeTokens(tokens: usize, end: usize, codes: usize, out: usize, position: i32): i32 {
  let cursor = out + (position >> 3);
  let pendingCount = <u64>(position & 7);
  let pending = <u64>load<u8>(cursor) & ((1 << pendingCount) - 1);
  for (; tokens < end; tokens += TOKEN_BYTES) {
    const first = <u64>load<u32>(codes + ((<usize>load<u16>(tokens, 0)) << 2));
    const second = <u64>load<u32>(codes + ((<usize>load<u16>(tokens, 2)) << 2));
    const third = <u64>load<u32>(codes + ((<usize>load<u16>(tokens, 4)) << 2));
    // A shift reads only the low six bits of its count, which here are a code's length.
    const tail = (second >> 8) | (((third >> 8) | load<u16>(tokens, 6)) << second);
    pending |= ((first >> 8) | (tail << first)) << pendingCount;
    pendingCount += (first + second + third) & 0xff;
    store<u64>(cursor, pending);
    cursor += <usize>(pendingCount >> 3);
    pending >>= pendingCount & 56;
    pendingCount &= 7;
  }
  return ((<i32>(cursor - out)) << 3) + <i32>pendingCount;
}

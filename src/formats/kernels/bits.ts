// Turns tokens into deflate's bits. A code is one number: its bits above the low byte, and how many they are in it.

import { PAIRS_BLUE_AND_ZEROS, TOKEN_BYTES } from './layout';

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

/**
 * `Token` is u64 for those of matches, and `codes` has one for each symbol. It is u32 for those of residuals, and `codes`
 * has one for each pair. Literals and matches take the same path, so there is no branch to mispredict.
 */
export function writeTokens<Token>(tokens: usize, end: usize, codes: usize): void {
  let cursor = out + (position >> 3);
  let pendingCount = <u64>(position & 7);
  let pending = <u64>load<u8>(cursor) & ((1 << pendingCount) - 1);
  do {
    if (sizeof<Token>() === TOKEN_BYTES) {
      // Only the last of the four can have more than 16 bits. Loading the parts of a code is quicker than shifting it.
      const first = codes + <usize>load<u16>(tokens, 0) * 4;
      const second = codes + <usize>load<u16>(tokens, 2) * 4;
      const third = codes + <usize>load<u16>(tokens, 4) * 4;
      const fourth = codes + <usize>load<u16>(tokens, 6) * 4;
      pending |= (<u64>load<u16>(first, 1)) << pendingCount;
      pendingCount += load<u8>(first);
      pending |= (<u64>load<u16>(second, 1)) << pendingCount;
      pendingCount += load<u8>(second);
      pending |= (<u64>load<u16>(third, 1)) << pendingCount;
      pendingCount += load<u8>(third);
      pending |= (<u64>(load<u32>(fourth) >> 8)) << pendingCount;
      pendingCount += load<u8>(fourth);
    } else {
      const first = codes + <usize>load<u16>(tokens, 0) * 4;
      const second = codes + <usize>load<u16>(tokens, 2) * 8;
      pending |= (<u64>(load<u32>(first) >> 8)) << pendingCount;
      pendingCount += load<u8>(first);
      pending |= (load<u64>(second, PAIRS_BLUE_AND_ZEROS) >> 8) << pendingCount;
      pendingCount += load<u8>(second, PAIRS_BLUE_AND_ZEROS);
    }
    store<u64>(cursor, pending);
    const written = pendingCount & 56;
    cursor += <usize>(written >> 3);
    pending >>= written;
    pendingCount &= 7;
    tokens += sizeof<Token>();
  } while (tokens < end);
  position = ((<i32>(cursor - out)) << 3) + <i32>pendingCount;
}

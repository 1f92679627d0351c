// Finds deflate matches a whole pixel at a time. A cast frame is runs of one texel and rows much like the
// row above, so three candidates do: the pixel to the left, the pixel above, and one from a hash.

import { HASH_BITS, SYMBOL_DISTANCE, SYMBOL_LENGTH, SYMBOL_RAW, TOKEN_BYTES, WINDOW_BYTES } from './layout';

const LONGEST_MATCH = 258;
/** A run of this many pixels is taken without looking for a better one. */
const GOOD_RUN = 2;
/** How many pixels ahead one load of a bit mask is sure to show. */
const SIGHT = 56;
const HASH_FACTOR: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;

let hashes: usize = 0;
let counts: usize = 0;
let leftBits: usize = 0;
let aboveBits: usize = 0;

export function setMatcher(hashTable: usize, symbolCounts: usize, left: usize, above: usize): void {
  hashes = hashTable;
  counts = symbolCounts;
  leftBits = left;
  aboveBits = above;
}

/** The last three fields of a match's token: the distance's code, how many raw bits follow, and those bits. */
function distanceFields(distance: u32): u64 {
  const rest = distance - 1;
  const rawCount = 30 - clz(rest | 2);
  const code = rawCount * 2 + (rest >> rawCount);
  const raw = rest & ((1 << rawCount) - 1);
  return (
    ((<u64>(SYMBOL_DISTANCE + code)) << 16) | ((<u64>(SYMBOL_RAW + rawCount)) << 32) | ((<u64>raw) << 48)
  );
}

/** How many bits from bit `x` on are clear, up to `SIGHT`. */
function runAt(bits: usize, x: i32): i32 {
  return <i32>ctz((load<u64>(bits + (x >> 3)) >> (x & 7)) | ((<u64>1) << SIGHT));
}

function commonBytes(a: usize, b: usize, most: i32): i32 {
  let length = 0;
  let same: i32;
  do {
    const first = i8x16.bitmask(i8x16.eq(v128.load(a + length), v128.load(b + length)));
    const second = i8x16.bitmask(i8x16.eq(v128.load(a + length, 16), v128.load(b + length, 16)));
    same = ctz(~(first | (second << 16)));
    length += same;
  } while (same === 32 && length < most);
  return min(length, most);
}

function count(table: usize, symbol: u32): void {
  const counter = table + (symbol << 2);
  store<u32>(counter, load<u32>(counter) + 1);
}

/**
 * Appends the tokens of one scanline, which starts with its filter byte at `position` in the stream, and
 * returns their end.
 */
export function tokenizeRow(
  scanline: usize,
  position: u32,
  width: i32,
  pixelBytes: i32,
  canLookUp: bool,
  tokens: usize,
): usize {
  const table = hashes;
  const tally = counts;
  const left = leftBits;
  const above = canLookUp ? aboveBits : leftBits;
  const origin = scanline - position;
  const leftFields = distanceFields(pixelBytes);
  const aboveFields = canLookUp ? distanceFields(width * pixelBytes + 1) : leftFields;
  const longest = LONGEST_MATCH / pixelBytes;
  const shortest = pixelBytes === 3 ? 1 : 2;
  const perPixel = 65536 / pixelBytes + 1;
  const keyShift = <u64>(64 - pixelBytes * 16);

  store<u64>(tokens, ((<u64>SYMBOL_RAW) << 16) | ((<u64>SYMBOL_RAW) << 32));
  count(tally, 0);
  tokens += TOKEN_BYTES;

  for (let x = 0; x < width; tokens += TOKEN_BYTES) {
    const here = scanline + 1 + x * pixelBytes;
    const leftRun = runAt(left, x);
    const aboveRun = runAt(above, x);
    const goesUp = aboveRun > leftRun;
    let run = select(aboveRun, leftRun, goesUp);
    let fields = select(aboveFields, leftFields, goesUp);
    if (run === SIGHT) {
      const leftMore = select(runAt(left, x + SIGHT), -1, leftRun === SIGHT);
      const aboveMore = select(runAt(above, x + SIGHT), -1, aboveRun === SIGHT);
      run = min(SIGHT + max(leftMore, aboveMore), longest);
      fields = select(leftFields, aboveFields, SIGHT + leftMore >= run);
    } else if (run < GOOD_RUN) {
      const key = (load<u64>(here) << keyShift) * HASH_FACTOR;
      const slot = table + ((<usize>(key >> (64 - HASH_BITS))) << 2);
      const distance = <u32>(here - origin) - load<u32>(slot);
      store<u32>(slot, here - origin);
      if (distance <= <u32>WINDOW_BYTES) {
        const most = min((width - x) * pixelBytes, LONGEST_MATCH);
        const found = (commonBytes(here, here - distance, most) * perPixel) >> 16;
        if (found > run) {
          run = found;
          fields = distanceFields(distance);
        }
      }
      if (run < shortest) {
        const first = <u32>load<u8>(here);
        const second = <u32>load<u8>(here, 1);
        const third = pixelBytes === 3 ? <u32>load<u8>(here, 2) : SYMBOL_RAW;
        store<u64>(tokens, <u64>(first | (second << 16)) | ((<u64>third) << 32));
        count(tally, first);
        count(tally, second);
        count(tally, third);
        x++;
        continue;
      }
    }
    const length = SYMBOL_LENGTH + run * pixelBytes;
    store<u64>(tokens, fields | length);
    count(tally, length);
    count(tally, <u32>fields >> 16);
    x += run;
  }
  return tokens;
}

// Finds deflate matches a whole pixel at a time. A cast frame is runs of one texel, in rows much like the row
// above. So a run is copied from the left or from above, or else from the last run of its colour.

import { HASH_BITS, SYMBOL_DISTANCE, SYMBOL_LENGTH, SYMBOL_RAW, TOKEN_BYTES, WINDOW_BYTES } from './layout';

const LONGEST_MATCH = 258;
/** How many pixels ahead one load of a bit mask is sure to show. */
const SIGHT = 56;

/** Each entry is a run: its colour and length in one u32, and its position in the stream in another. */
let runs: usize = 0;
let leftBits: usize = 0;
let aboveBits: usize = 0;

export function setMatcher(runTable: usize, left: usize, above: usize): void {
  runs = runTable;
  leftBits = left;
  aboveBits = above;
}

/** A match's token, to which its length in bytes is still to be added. */
function matchToken(distance: u32): u64 {
  const rest = distance - 1;
  const rawCount = 30 - clz(rest | 2);
  const top = rest >> rawCount;
  const raw = rest - (top << rawCount);
  const symbols = SYMBOL_DISTANCE + (SYMBOL_RAW << 16) + rawCount * 0x10002 + top;
  return SYMBOL_LENGTH | ((<u64>symbols) << 16) | ((<u64>raw) << 48);
}

function literalToken(color: u32, pixelBytes: i32): u64 {
  const third = pixelBytes === 3 ? color >> 16 : SYMBOL_RAW;
  return <u64>((color & 0xff) | ((color & 0xff00) << 8)) | ((<u64>third) << 32);
}

/** The bits from bit `x` on, with one set to stop any run at `SIGHT`. */
function bitsAt(bits: usize, x: i32): u64 {
  return (load<u64>(bits + (x >> 3)) >> (x & 7)) | ((<u64>1) << SIGHT);
}

/** Appends the tokens of a scanline that starts at `position` in the stream, and returns their end. */
export function tokenizeRow(
  pixels: usize,
  width: i32,
  pixelBytes: i32,
  position: u32,
  canLookUp: bool,
  tokens: usize,
): usize {
  const table = runs;
  const left = leftBits;
  const above = canLookUp ? aboveBits : leftBits;
  const fromLeft = matchToken(pixelBytes);
  const fromAbove = canLookUp ? matchToken(width * pixelBytes + 1) : fromLeft;
  // A match is three bytes or more.
  const shortest = pixelBytes === 3 ? 1 : 2;
  const shortestBits = <u64>((1 << shortest) - 1);

  // The filter byte: none.
  store<u64>(tokens, literalToken(0, 2) | ((<u64>SYMBOL_RAW) << 16));
  tokens += TOKEN_BYTES;

  for (let x = 0; x < width; ) {
    const leftAhead = bitsAt(left, x);
    const aboveAhead = bitsAt(above, x);
    if (min(leftAhead & shortestBits, aboveAhead & shortestBits) === 0) {
      const leftRun = <i32>ctz(leftAhead);
      const aboveRun = <i32>ctz(aboveAhead);
      let run = max(leftRun, aboveRun);
      // On a tie, the left: its distance takes eleven bits less.
      let source = select(fromAbove, fromLeft, aboveRun > leftRun);
      if (run === SIGHT) {
        const leftMore = select(<i32>ctz(bitsAt(left, x + SIGHT)), -1, leftRun === SIGHT);
        const aboveMore = select(<i32>ctz(bitsAt(above, x + SIGHT)), -1, aboveRun === SIGHT);
        run = min(SIGHT + max(leftMore, aboveMore), LONGEST_MATCH / pixelBytes);
        source = select(fromLeft, fromAbove, SIGHT + leftMore >= run);
      }
      store<u64>(tokens, source + run * pixelBytes);
      tokens += TOKEN_BYTES;
      x += run;
      continue;
    }

    // A new colour. The step ends with its run whatever the table holds, so the next need not wait for it.
    const run = <i32>ctz(leftAhead & ~1);
    const key = load<u32>(pixels + (x << 2)) << 8;
    const slot = table + (((key * 0x9e3779b1) >> (32 - HASH_BITS)) << 3);
    const here = position + 1 + x * pixelBytes;
    const distance = here - load<u32>(slot, 4);
    const lastRun = load<u32>(slot) ^ key;
    store<u32>(slot, key | run);
    store<u32>(slot, here, 4);
    let taken = min<i32>(run, lastRun);
    if (lastRun < 256 && distance <= <u32>WINDOW_BYTES && taken >= shortest) {
      store<u64>(tokens, matchToken(distance) + taken * pixelBytes);
    } else {
      store<u64>(tokens, literalToken(key >> 8, pixelBytes));
      taken = 1;
    }
    const rest = run - taken;
    store<u64>(tokens, fromLeft + rest * pixelBytes, TOKEN_BYTES);
    tokens += select(2 * TOKEN_BYTES, TOKEN_BYTES, rest >= shortest);
    x += run;
    if (shortest === 2 && rest === 1) x--;
  }
  return tokens;
}

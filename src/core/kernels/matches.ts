// Finds deflate matches a whole pixel at a time. A cast frame is runs of one texel, in rows much like the row
// above. So a run is copied from the left or from above, or else from the last run of its colour.

import {
  MATCHER_ABOVE_BITS,
  MATCHER_LEFT_BITS,
  MATCHER_ROW,
  MATCHER_RUNS,
  RUN_SLOT_BITS,
  SYMBOL_DISTANCE,
  SYMBOL_LENGTH,
  SYMBOL_RAW,
  TOKEN_BYTES,
  WINDOW_BYTES,
} from './layout';

const LONGEST_MATCH = 258;
/** How many pixels ahead one load of a bit mask is sure to show. */
const SIGHT: u32 = 56;

/** A match's token, to which its length in bytes is still to be added. */
function matchToken(distance: u32): u64 {
  const rest = distance - 1;
  const rawCount = 30 - clz(rest | 2);
  const top = rest >> rawCount;
  const raw = rest - (top << rawCount);
  const symbols = SYMBOL_DISTANCE + (SYMBOL_RAW << 16) + rawCount * 0x10002 + top;
  return SYMBOL_LENGTH | ((<u64>symbols) << 16) | ((<u64>raw) << 48);
}

function literalToken(color: u32, pixelBytes: u32): u64 {
  const third = pixelBytes === 3 ? color >> 16 : SYMBOL_RAW;
  return <u64>((color & 0xff) | ((color & 0xff00) << 8)) | ((<u64>third) << 32);
}

/** The bits from bit `x` on. */
function bitsAt(bits: usize, x: u32): u64 {
  return load<u64>(bits + (x >> 3)) >> (x & 7);
}

/** How many of the lowest bits are clear, up to `SIGHT`. */
function runIn(bits: u64): u32 {
  return <u32>ctz(bits | ((<u64>1) << SIGHT));
}

/** `Pixel` is u16 for grey and u32 for RGB. Each gets its own compiled copy, with its sizes as constants. */
function tokenize<Pixel>(matcher: usize, width: u32, position: u32, tokens: usize): usize {
  const pixelBytes: u32 = sizeof<Pixel>() === 4 ? 3 : 2;
  // A match is three bytes or more.
  const shortest: u32 = pixelBytes === 3 ? 1 : 2;
  const shortestBits = <u64>((1 << shortest) - 1);
  const fromLeft = matchToken(pixelBytes);
  const fromAbove = matchToken(width * pixelBytes + 1);

  // The filter byte: none.
  store<u64>(tokens, literalToken(0, 2) | ((<u64>SYMBOL_RAW) << 16));
  tokens += TOKEN_BYTES;

  for (let x: u32 = 0; x < width; ) {
    const masks = matcher + (x >> 3);
    const left = load<u64>(masks, MATCHER_LEFT_BITS) >> (x & 7);
    const above = load<u64>(masks, MATCHER_ABOVE_BITS) >> (x & 7);
    if (shortest === 1 ? (left & above & 1) === 0 : min(left & shortestBits, above & shortestBits) === 0) {
      const leftRun = runIn(left);
      const aboveRun = runIn(above);
      let run = max(leftRun, aboveRun);
      // On a tie, the left: its distance takes eleven bits less.
      let source = select(fromAbove, fromLeft, aboveRun > leftRun);
      if (run === SIGHT) {
        const wholeLeft = leftRun < SIGHT ? 0 : SIGHT + runIn(bitsAt(matcher + MATCHER_LEFT_BITS, x + SIGHT));
        const wholeAbove =
          aboveRun < SIGHT ? 0 : SIGHT + runIn(bitsAt(matcher + MATCHER_ABOVE_BITS, x + SIGHT));
        run = min<u32>(max(wholeLeft, wholeAbove), LONGEST_MATCH / pixelBytes);
        source = select(fromLeft, fromAbove, <u32>wholeLeft >= run);
      }
      store<u64>(tokens, source + run * pixelBytes);
      tokens += TOKEN_BYTES;
      x += run;
      continue;
    }

    // A new colour. The step ends with its run whatever the table holds, so the next need not wait for it.
    const run = runIn(left & ~1);
    const key = load<u32>(matcher + (x << 2), MATCHER_ROW) << 8;
    const slot = matcher + (((key * 0x9e3779b1) >> (32 - RUN_SLOT_BITS)) << 3);
    const here = position + x * pixelBytes;
    const distance = here - load<u32>(slot, MATCHER_RUNS + 4);
    const lastRun = load<u32>(slot, MATCHER_RUNS) ^ key;
    store<u32>(slot, key | run, MATCHER_RUNS);
    store<u32>(slot, here, MATCHER_RUNS + 4);
    let taken = min(run, lastRun);
    const isNoMatch =
      (lastRun >> 8) | ((distance - 1) / WINDOW_BYTES) | (shortest > 1 && taken < shortest ? 1 : 0);
    if (isNoMatch) {
      store<u64>(tokens, literalToken(key >> 8, pixelBytes));
      taken = 1;
    } else {
      store<u64>(tokens, matchToken(distance) + taken * pixelBytes);
    }
    const rest = run - taken;
    store<u64>(tokens, fromLeft + rest * pixelBytes, TOKEN_BYTES);
    tokens += select(2 * TOKEN_BYTES, TOKEN_BYTES, rest >= shortest);
    x += run;
    if (shortest === 2 && rest === 1) x--;
  }
  return tokens;
}

/** Appends the tokens of the row last compared, which starts at `position` in the stream, and returns their end. */
export function tokenizeRow(
  matcher: usize,
  width: u32,
  pixelBytes: u32,
  position: u32,
  tokens: usize,
): usize {
  return pixelBytes === 3
    ? tokenize<u32>(matcher, width, position, tokens)
    : tokenize<u16>(matcher, width, position, tokens);
}

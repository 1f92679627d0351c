// Searches of a GIF's palette. Each tries every entry, four at a time.

import {
  BLUE_WEIGHT,
  GREEN_WEIGHT,
  PALETTE_BLUES,
  PALETTE_GREENS,
  PALETTE_REDS,
  PALETTE_SIZE,
  RED_WEIGHT,
} from './gif-layout';

/** The cells of the dither pattern. */
const CELLS = 16;
/** How visible a pattern's grain is, relative to an error of the same size in its mean colour. */
const GRAIN_WEIGHT: f32 = 0.125;
/** Entries that are further apart are never mixed, since one would show as specks on the other. */
const WIDEST_SPAN = <f32>((RED_WEIGHT + GREEN_WEIGHT + BLUE_WEIGHT) * 32 * 32);
/** Costs are compared to this fraction of a unit. The largest then still fits in an f32's 23 bits. */
const COST_STEPS: f32 = 8;

/** One channel of four entries, less a level. */
function offsets(channel: usize, first: i32, level: v128): v128 {
  return f32x4.sub(v128.load(channel + 4 * first), level);
}

function levelOf(pixel: u32, channel: u32): v128 {
  return f32x4.splat(<f32>((pixel >> (8 * channel)) & 255));
}

function weightedSum(red: v128, green: v128, blue: v128): v128 {
  return f32x4.add(
    f32x4.add(f32x4.mul(red, f32x4.splat(<f32>RED_WEIGHT)), f32x4.mul(green, f32x4.splat(<f32>GREEN_WEIGHT))),
    f32x4.mul(blue, f32x4.splat(<f32>BLUE_WEIGHT)),
  );
}

/** Each cost as a whole number above its entry's index, so that the least of them names the best entry. */
function ranked(costs: v128, entries: v128): v128 {
  const whole = f32x4.add(f32x4.mul(costs, f32x4.splat(COST_STEPS)), f32x4.splat(<f32>(1 << 23)));
  return v128.or(i32x4.shl(whole, 8), entries);
}

function bestEntry(ranks: v128): i32 {
  const pairs = i32x4.min_u(ranks, i32x4.shuffle(ranks, ranks, 2, 3, 0, 1));
  return min<u32>(i32x4.extract_lane(pairs, 0), i32x4.extract_lane(pairs, 1)) & 255;
}

/** The first of the entries that look most like a pixel. */
export function nearestEntry(palette: usize, pixel: u32): i32 {
  const red = levelOf(pixel, 0);
  const green = levelOf(pixel, 1);
  const blue = levelOf(pixel, 2);
  let best = i32x4.splat(-1);
  let entries = i32x4(0, 1, 2, 3);
  let first = 0;
  do {
    const r = offsets(palette + PALETTE_REDS, first, red);
    const g = offsets(palette + PALETTE_GREENS, first, green);
    const b = offsets(palette + PALETTE_BLUES, first, blue);
    const distances = inline.always(weightedSum(f32x4.mul(r, r), f32x4.mul(g, g), f32x4.mul(b, b)));
    best = i32x4.min_u(best, inline.always(ranked(distances, entries)));
    entries = i32x4.add(entries, i32x4.splat(4));
    first += 4;
  } while (first < PALETTE_SIZE);
  return bestEntry(best);
}

/**
 * The best entry to mix with a pixel's nearest one, and in the byte above it, how many cells of the pattern it takes.
 *
 * Let e be the pixel less the nearest entry, and d another entry less the nearest. With a share s of the other entry,
 * the cost is the error of the mean plus the grain: |e − s d|² + GRAIN_WEIGHT s (1 − s) |d|². The share is e·d / |d|².
 */
export function bestMix(palette: usize, pixel: u32, nearest: i32): i32 {
  const red = v128.load32_splat(palette + PALETTE_REDS + 4 * nearest);
  const green = v128.load32_splat(palette + PALETTE_GREENS + 4 * nearest);
  const blue = v128.load32_splat(palette + PALETTE_BLUES + 4 * nearest);
  const er = f32x4.sub(levelOf(pixel, 0), red);
  const eg = f32x4.sub(levelOf(pixel, 1), green);
  const eb = f32x4.sub(levelOf(pixel, 2), blue);
  const error = weightedSum(f32x4.mul(er, er), f32x4.mul(eg, eg), f32x4.mul(eb, eb));
  const one = f32x4.splat(1);
  let best = i32x4.splat(-1);
  let bestCells = f32x4.splat(0);
  let entries = i32x4(0, 1, 2, 3);
  let first = 0;
  do {
    const r = offsets(palette + PALETTE_REDS, first, red);
    const g = offsets(palette + PALETTE_GREENS, first, green);
    const b = offsets(palette + PALETTE_BLUES, first, blue);
    const along = inline.always(weightedSum(f32x4.mul(r, er), f32x4.mul(g, eg), f32x4.mul(b, eb)));
    const span = inline.always(weightedSum(f32x4.mul(r, r), f32x4.mul(g, g), f32x4.mul(b, b)));
    const exact = f32x4.div(f32x4.pmax(along, f32x4.splat(0)), f32x4.pmax(span, one));
    const mayMix = f32x4.le(span, f32x4.splat(WIDEST_SPAN));
    const cells = v128.and(f32x4.nearest(f32x4.mul(exact, f32x4.splat(<f32>CELLS))), mayMix);
    const share = f32x4.mul(cells, f32x4.splat(1 / <f32>CELLS));
    const spread = f32x4.add(share, f32x4.mul(f32x4.sub(one, share), f32x4.splat(GRAIN_WEIGHT)));
    const gain = f32x4.mul(share, f32x4.sub(f32x4.add(along, along), f32x4.mul(spread, span)));
    const ranks = inline.always(ranked(f32x4.sub(error, gain), entries));
    best = i32x4.min_u(best, ranks);
    bestCells = v128.bitselect(cells, bestCells, i32x4.eq(best, ranks));
    entries = i32x4.add(entries, i32x4.splat(4));
    first += 4;
  } while (first < PALETTE_SIZE);
  const entry = bestEntry(best);
  const cellsOfLanes = i8x16.swizzle(i32x4.trunc_sat_f32x4_s(bestCells), i8x16.splat(<i8>(4 * (entry & 3))));
  return entry | (i32(i8x16.extract_lane_u(cellsOfLanes, 0)) << 8);
}

/**
 * Keeps the least pixel of each bin in `least`, where 0 marks an empty bin.
 * Lists at `out` the pixels that were a new least, or with `listsOthers`, all but those that were the least already.
 * Returns how many it listed.
 */
export function noteColors(pixels: usize, count: i32, least: usize, listsOthers: bool, out: usize): i32 {
  const end = pixels + 4 * count;
  let listed = 0;
  do {
    const pixel = load<i32>(pixels);
    const bin = least + ((pixel & 0xfc) | ((pixel >> 2) & 0x3f00) | ((pixel >> 4) & 0xfc000));
    const known = load<i32>(bin);
    if (pixel < known || (listsOthers && pixel !== known)) {
      store<i32>(bin, min(pixel, known));
      store<i32>(out + 4 * listed++, pixel);
    }
    pixels += 4;
  } while (pixels < end);
  return listed;
}

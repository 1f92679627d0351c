// Ordered dithering, which gif/dither.ts describes. These kernels may read and write three pixels past a row's end.

import {
  CACHE_DIRECTORY,
  CACHE_LAST_PAGE,
  CACHE_PAGES,
  MIX_CELLS,
  MIX_ENTRIES,
  MIX_KNOWN,
  MOST_PAGES,
  PAGE_BYTES,
} from './gif-layout';
import { bestMix, nearestEntry } from './gif-palette';

/** A pixel is in a smooth area if no channel differs by more from the pixel to its left, or the one above. */
const SMOOTH_STEP = 5;

/** A pixel's key has its colour's bin, its mix's offset in that bin's page, and how many entries it needs: 2 if smooth. */
const KEY_BIN_SHIFT = 8;
const KEY_OFFSET = 0xfc;
const KEY_NEEDS = 0x03;

/** A row of Bayer's 4×4 matrix, which is the order in which cells take the second entry. Read its digits from the right. */
function matrixRow(y: i32): u32 {
  if (y & 2) return y & 1 ? 0x5d7f : 0x91b3;
  return y & 1 ? 0x6e4c : 0xa280;
}

function differences(a: v128, b: v128): v128 {
  return v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a));
}

/** Joins the lowest `bits` of each pixel's three channels into one number. */
function joinChannels(pixels: v128, bits: i32): v128 {
  const mask = (1 << bits) - 1;
  const red = v128.and(pixels, i32x4.splat(mask));
  const green = v128.and(i32x4.shr_u(pixels, 8 - bits), i32x4.splat(mask << bits));
  const blue = v128.and(i32x4.shr_u(pixels, 16 - 2 * bits), i32x4.splat(mask << (2 * bits)));
  return v128.or(v128.or(red, green), blue);
}

/** Writes each pixel's key to `keys`, and replaces the row `above` with this one. */
function listKeys(pixels: usize, width: i32, above: usize, keys: usize): void {
  let previous = v128.load32_splat(pixels);
  let at = 0;
  do {
    const four = v128.load(pixels + at);
    const lefts = i32x4.shuffle(previous, four, 3, 4, 5, 6);
    const steps = i8x16.max_u(differences(four, lefts), differences(four, v128.load(above + at)));
    const isSmooth = i32x4.eq(i8x16.sub_sat_u(steps, i8x16.splat(<i8>SMOOTH_STEP)), i32x4.splat(0));
    const needs = i32x4.sub(i32x4.splat(1), isSmooth);
    const bins = inline.always(joinChannels(i32x4.shr_u(four, 2), 6));
    const offsets = i32x4.shl(inline.always(joinChannels(four, 2)), 2);
    v128.store(keys + at, v128.or(v128.or(i32x4.shl(bins, KEY_BIN_SHIFT), offsets), needs));
    v128.store(above + at, four);
    previous = four;
    at += 16;
  } while (at < 4 * width);
}

function listingOf(cache: usize, key: u32): usize {
  return cache + CACHE_DIRECTORY + 2 * (key >> KEY_BIN_SHIFT);
}

function mixOf(cache: usize, key: u32): usize {
  const page: usize = load<u16>(inline.always(listingOf(cache, key)));
  return cache + CACHE_PAGES + page * PAGE_BYTES + (key & KEY_OFFSET);
}

/** A full cache forgets all its pages. */
function addPage(cache: usize, key: u32): void {
  if (load<i32>(cache, CACHE_LAST_PAGE) === MOST_PAGES) memory.fill(cache, 0, CACHE_PAGES);
  const page = load<i32>(cache, CACHE_LAST_PAGE) + 1;
  store<i32>(cache, page, CACHE_LAST_PAGE);
  store<u16>(listingOf(cache, key), page);
  memory.fill(cache + CACHE_PAGES + page * PAGE_BYTES, 0, PAGE_BYTES);
}

/** Finds the entries that a pixel needs and the cache lacks. Returns its mix. */
function completeMix(palette: usize, cache: usize, key: u32, pixel: u32): usize {
  if (!load<u16>(listingOf(cache, key))) addPage(cache, key);
  const mix = mixOf(cache, key);
  const needs = key & KEY_NEEDS;
  if (!load<u8>(mix, MIX_KNOWN)) store<u8>(mix, nearestEntry(palette, pixel), MIX_ENTRIES);
  if (needs === 2) store<u16>(mix, bestMix(palette, pixel, load<u8>(mix, MIX_ENTRIES)), MIX_ENTRIES + 1);
  store<u8>(mix, needs, MIX_KNOWN);
  return mix;
}

/** Writes the entry of each pixel in row `y` to `out`. `above` keeps a row between calls, and `keys` has room for one. */
export function ditherRow(
  palette: usize,
  cache: usize,
  pixels: usize,
  width: i32,
  y: i32,
  above: usize,
  keys: usize,
  out: usize,
): void {
  if (y === 0) memory.copy(above, pixels, 4 * width);
  listKeys(pixels, width, above, keys);
  // The matrix's row, twice. It turns by a cell for each pixel.
  let ranks = matrixRow(y) * 0x10001;
  let x = 0;
  do {
    const key = load<u32>(keys + 4 * x);
    const needs = key & KEY_NEEDS;
    let mix = inline.always(mixOf(cache, key));
    if (<u32>load<u8>(mix, MIX_KNOWN) < needs)
      mix = completeMix(palette, cache, key, load<u32>(pixels + 4 * x));
    // 1 for the second entry, without a branch that would often be mispredicted.
    const choice = u32((ranks & 15) < <u32>load<u8>(mix, MIX_CELLS)) & (needs - 1);
    store<u8>(out + x, load<u8>(mix + choice, MIX_ENTRIES));
    ranks = rotr(ranks, 4);
  } while (++x < width);
}

/** Enlarges the row of `width` indices at `row`, in place, to `scale` rows that are `scale` times as long. */
export function enlargeIndices(row: usize, width: i32, scale: i32): void {
  const length = width * scale;
  for (let from = row + width, to = row + length; to > row; ) {
    const index = load<u8>(--from);
    for (let copy = 0; copy < scale; copy++) store<u8>(--to, index);
  }
  for (let copy = 1; copy < scale; copy++) memory.copy(row + copy * length, row, length);
}

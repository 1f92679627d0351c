// Huffman codes as deflate wants them: limited in length, canonical, and written low bit first.

import { HUFFMAN_LIST_BYTES } from './layout';

/** A leaf is a symbol's count, above the symbol. */
const SYMBOL_BITS = 9;
const SYMBOL_MASK = (1 << SYMBOL_BITS) - 1;
const DIGIT_BITS = 6;
const DIGITS = 1 << DIGIT_BITS;

/** The working lists, each of i32. */
const LEAVES = 0;
const WEIGHTS = HUFFMAN_LIST_BYTES;
const PARENTS = 2 * HUFFMAN_LIST_BYTES;
const TALLIES = 3 * HUFFMAN_LIST_BYTES;

export function get(list: usize, index: i32): i32 {
  return load<i32>(list + (index << 2));
}

export function put(list: usize, index: i32, value: i32): void {
  store<i32>(list + (index << 2), value);
}

/** Adds to an item of a list, and returns what it was. */
export function add(list: usize, index: i32, amount: i32): i32 {
  const before = get(list, index);
  put(list, index, before + amount);
  return before;
}

export function sum(list: usize, length: i32): i32 {
  let total = 0;
  for (let index = 0; index < length; index++) total += get(list, index);
  return total;
}

/** One pass of a radix sort. */
function sortByDigit(from: usize, to: usize, size: i32, shift: i32, tallies: usize): void {
  memory.fill(tallies, 0, DIGITS * 4);
  for (let at = 0; at < size; at++) add(tallies, (get(from, at) >> shift) & (DIGITS - 1), 1);
  for (let digit = 0, start = 0; digit < DIGITS; digit++) {
    const tally = get(tallies, digit);
    put(tallies, digit, start);
    start += tally;
  }
  for (let at = 0; at < size; at++)
    put(to, add(tallies, (get(from, at) >> shift) & (DIGITS - 1), 1), get(from, at));
}

/** Lists the symbols that are used, rarest first, and returns how many there are. */
function sortLeaves(counts: usize, symbols: i32, scratch: usize): i32 {
  const spare = scratch + WEIGHTS;
  let size = 0;
  for (let symbol = 0; symbol < symbols; symbol++) {
    put(spare, size, (get(counts, symbol) << SYMBOL_BITS) | symbol);
    size += get(counts, symbol) > 0 ? 1 : 0;
  }
  // Decoders want a complete code, which takes two symbols.
  for (let symbol = 0; size < 2; symbol++) if (get(counts, symbol) === 0) put(spare, size++, symbol);
  sortByDigit(spare, scratch + LEAVES, size, SYMBOL_BITS, scratch + TALLIES);
  sortByDigit(scratch + LEAVES, spare, size, SYMBOL_BITS + DIGIT_BITS, scratch + TALLIES);
  sortByDigit(spare, scratch + LEAVES, size, SYMBOL_BITS + 2 * DIGIT_BITS, scratch + TALLIES);
  return size;
}

/** Tallies how many leaves lie at each depth of their Huffman tree, with none below `limit`. */
function tallyDepths(leaves: i32, limit: i32, scratch: usize): void {
  const weights = scratch + WEIGHTS;
  const parents = scratch + PARENTS;
  const root = 2 * leaves - 2;
  for (let leaf = 0; leaf < leaves; leaf++) put(weights, leaf, get(scratch + LEAVES, leaf) >> SYMBOL_BITS);
  // Joined nodes come out in ascending order too, so two queues replace a heap.
  for (let node = leaves, nextLeaf = 0, nextJoined = leaves; node <= root; node++) {
    let weight = 0;
    for (let child = 0; child < 2; child++) {
      const takesLeaf =
        nextLeaf < leaves && (nextJoined === node || get(weights, nextLeaf) <= get(weights, nextJoined));
      const lightest = takesLeaf ? nextLeaf++ : nextJoined++;
      weight += get(weights, lightest);
      put(parents, lightest, node);
    }
    put(weights, node, weight);
  }

  const depths = weights;
  const atDepth = scratch + TALLIES;
  memory.fill(atDepth, 0, (limit + 1) * 4);
  put(depths, root, 0);
  let excess = -(1 << limit);
  for (let node = root; node-- > 0; ) {
    const depth = min(get(depths, get(parents, node)) + 1, limit);
    put(depths, node, depth);
    if (node >= leaves) continue;
    add(atDepth, depth, 1);
    excess += 1 << (limit - depth);
  }
  // Leaves lifted to the limit overfill the tree. Hang each one too many beside the deepest leaf above it.
  for (; excess > 0; excess--) {
    let level = limit - 1;
    while (get(atDepth, level) === 0) level--;
    add(atDepth, level, -1);
    add(atDepth, level + 1, 2);
    add(atDepth, limit, -1);
  }
}

function reverse16(value: i32): i32 {
  let bits = ((value & 0x5555) << 1) | ((value >> 1) & 0x5555);
  bits = ((bits & 0x3333) << 2) | ((bits >> 2) & 0x3333);
  bits = ((bits & 0x0f0f) << 4) | ((bits >> 4) & 0x0f0f);
  return ((bits & 0xff) << 8) | (bits >> 8);
}

/**
 * Replaces each symbol's count, which is below 2¹⁸, with its code: the bits above the low byte, and their number in it.
 * An unused symbol gets 0. `scratch` is four working lists.
 */
export function makeCodes(counts: usize, symbols: i32, limit: i32, scratch: usize): void {
  tallyDepths(sortLeaves(counts, symbols, scratch), limit, scratch);
  const codes = counts;
  const atDepth = scratch + TALLIES;
  for (let length = limit, leaf = 0; length > 0; length--) {
    for (let left = get(atDepth, length); left > 0; left--)
      put(codes, get(scratch + LEAVES, leaf++) & SYMBOL_MASK, length);
  }

  const nextCodes = scratch + WEIGHTS;
  for (let length = 1, code = 0; length <= limit; length++) {
    put(nextCodes, length, code);
    code = (code + get(atDepth, length)) << 1;
  }
  for (let symbol = 0; symbol < symbols; symbol++) {
    const length = get(codes, symbol);
    if (length > 0)
      put(codes, symbol, ((reverse16(add(nextCodes, length, 1)) >> (16 - length)) << 8) | length);
  }
}

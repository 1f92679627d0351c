// Huffman codes as deflate wants them: limited in length, canonical, and written low bit first.

const SYMBOL_BITS = 9;
const SYMBOL_MASK = (1 << SYMBOL_BITS) - 1;

/** How many leaves lie at each depth of the Huffman tree of these ascending weights, none below `limit`. */
function leavesByDepth(weights: Uint32Array, limit: number): Uint16Array {
  // Joined nodes come out in ascending order too, so two queues replace a heap.
  const leaves = weights.length;
  const weight = new Array<number>(2 * leaves - 1).fill(0);
  const parent = weight.slice();
  let nextLeaf = 0;
  let nextJoined = leaves;
  for (let leaf = 0; leaf < leaves; leaf++) weight[leaf] = weights[leaf] >>> SYMBOL_BITS;
  for (let node = leaves; node < weight.length; node++) {
    for (let child = 0; child < 2; child++) {
      const takesLeaf = nextLeaf < leaves && (nextJoined === node || weight[nextLeaf] <= weight[nextJoined]);
      const lightest = takesLeaf ? nextLeaf++ : nextJoined++;
      weight[node] += weight[lightest];
      parent[lightest] = node;
    }
  }

  const depth = weight.fill(0);
  const atDepth = new Uint16Array(limit + 1);
  let excess = -(1 << limit);
  for (let node = depth.length - 2; node >= 0; node--) {
    depth[node] = Math.min(depth[parent[node]] + 1, limit);
    if (node >= leaves) continue;
    atDepth[depth[node]]++;
    excess += 1 << (limit - depth[node]);
  }
  // Leaves lifted to the limit overfill the tree. Hang each one too many beside the deepest leaf above it.
  for (; excess > 0; excess--) {
    let level = limit - 1;
    while (atDepth[level] === 0) level--;
    atDepth[level]--;
    atDepth[level + 1] += 2;
    atDepth[limit]--;
  }
  return atDepth;
}

/** The length of each symbol's code, or 0 where it is unused. Counts are below 2²³. */
export function codeLengths(counts: Uint32Array, limit: number): Uint8Array {
  const used = new Uint32Array(counts.length);
  let size = 0;
  for (let symbol = 0; symbol < counts.length; symbol++) {
    if (counts[symbol] > 0) used[size++] = (counts[symbol] << SYMBOL_BITS) | symbol;
  }
  // Decoders want a complete code, which takes two symbols.
  for (let symbol = 0; size < 2; symbol++) if (counts[symbol] === 0) used[size++] = symbol;

  const rarestFirst = used.subarray(0, size).sort();
  const atDepth = leavesByDepth(rarestFirst, limit);
  const lengths = new Uint8Array(counts.length);
  let next = 0;
  for (let length = limit; length > 0; length--) {
    for (let left = atDepth[length]; left > 0; left--) lengths[rarestFirst[next++] & SYMBOL_MASK] = length;
  }
  return lengths;
}

function reverse16(value: number): number {
  let bits = ((value & 0x5555) << 1) | ((value >> 1) & 0x5555);
  bits = ((bits & 0x3333) << 2) | ((bits >> 2) & 0x3333);
  bits = ((bits & 0x0f0f) << 4) | ((bits >> 4) & 0x0f0f);
  return ((bits & 0xff) << 8) | (bits >> 8);
}

/** Each symbol's canonical code, with its first bit lowest. */
export function canonicalCodes(lengths: Uint8Array): Uint16Array {
  const ofLength = new Uint16Array(16);
  for (let symbol = 0; symbol < lengths.length; symbol++) ofLength[lengths[symbol]]++;
  const next = new Uint16Array(16);
  for (let length = 2; length < 16; length++) next[length] = (next[length - 1] + ofLength[length - 1]) << 1;

  const codes = new Uint16Array(lengths.length);
  for (let symbol = 0; symbol < lengths.length; symbol++) {
    const length = lengths[symbol];
    if (length > 0) codes[symbol] = reverse16(next[length]++) >> (16 - length);
  }
  return codes;
}

// Sums and searches over lists of numbers.

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

/** The middle number, or the greater of the middle two, in single precision. */
export function median(numbers: readonly number[]): number {
  return new Float32Array(numbers).sort()[numbers.length >> 1];
}

export function indexOfGreatest(numbers: readonly number[]): number {
  return numbers.reduce((best, number, index) => (number > numbers[best] ? index : best), 0);
}

/** Binary search in increasing numbers: the index of the last that is at most `value`, or else 0. */
export function lastAtMost(rising: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = rising.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (rising[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Like `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

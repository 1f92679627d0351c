import type { Size } from '../base/bitmap.ts';

/** Gives `label` to the unlabelled cells that are joined to `seed` by symbols that are `included`, and visits each. */
export function flood(
  { width, height, cells }: Size & { readonly cells: Uint8Array | Uint16Array },
  seed: number,
  included: readonly boolean[],
  labels: Uint8Array | Uint32Array,
  label: number,
  visit?: (cell: number, i: number, j: number) => void,
): void {
  let next = [seed];
  labels[seed] = label;
  const reach = (cell: number): void => {
    if (labels[cell] || !included[cells[cell]]) return;
    labels[cell] = label;
    next.push(cell);
  };
  // Only the frontier is kept, since a queue of every cell would be as large as the map.
  while (next.length > 0) {
    const frontier = next;
    next = [];
    for (const cell of frontier) {
      const j = Math.floor(cell / width);
      const i = cell - j * width;
      visit?.(cell, i, j);
      // This order breaks the ties of a guessed start.
      if (i < width - 1) reach(cell + 1);
      if (i > 0) reach(cell - 1);
      if (j < height - 1) reach(cell + width);
      if (j > 0) reach(cell - width);
    }
  }
}

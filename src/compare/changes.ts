// Says where the differing pixels are, by the surfaces that they show. That is all there is to say of a pixel that no
// edit is known to explain.

import { groupBy, sum } from '../base/math/lists.ts';
import { counted, grouped } from '../base/words.ts';
import { describeSurface, type Surface } from '../render/surface.ts';
import type { PixelGroup } from './results.ts';
import type { SurfaceMap } from './side.ts';

const MOST_LINES = 8;

/** One group for the surfaces of each kind and texture that have pixels in `mask`. Walls are told apart by their faces. */
export function groupBySurface(mask: Uint8Array, { ids, surfaceOf }: SurfaceMap): PixelGroup[] {
  const counts = new Map<number, number>();
  for (let pixel = 0; pixel < mask.length; ) {
    const id = ids[pixel];
    let count = 0;
    for (; pixel < mask.length && ids[pixel] === id; pixel++) count += mask[pixel];
    if (count > 0) counts.set(id, (counts.get(id) ?? 0) + count);
  }
  const touched = Array.from(counts, ([id, pixels]) => ({ surface: surfaceOf(id), pixels }));
  return Array.from(
    groupBy(touched, ({ surface }) => nameOfAll(surface)),
    ([name, some]) => ({
      what:
        some.length === 1
          ? describeSurface(some[0].surface)
          : `${name}, on ${counted(some.length, 'surface')}`,
      pixels: total(some),
    }),
  );
}

/** As in "floors with texture planks". */
function nameOfAll({ kind, face, texture }: Surface): string {
  return `${kind === 'wall' ? `${face} faces of walls` : `${kind}s`} with texture ${texture}`;
}

/** Causes come first, and then places, each largest first. If there are too many to print, one last line sums the rest. */
export function shortlist(groups: readonly PixelGroup[]): PixelGroup[] {
  const sorted = groups.toSorted((a, b) => Number(!a.kind) - Number(!b.kind) || b.pixels - a.pixels);
  if (sorted.length <= MOST_LINES) return sorted;
  const rest = sorted.splice(MOST_LINES - 1);
  return [...sorted, { what: `${grouped(rest.length)} more groups of pixels`, pixels: total(rest) }];
}

function total(groups: readonly { readonly pixels: number }[]): number {
  return sum(groups.map(({ pixels }) => pixels));
}

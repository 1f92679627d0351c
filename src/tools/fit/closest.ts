// Chooses the view from which to show a difference that nothing explains.

import { COARSE, FINE, type Freedom, WORST_FIT } from './align.ts';
import { gatherPool } from './pass.ts';
import { readingsOf } from './quirks.ts';
import type { Candidate, SearchSpace } from './space.ts';
import type { View } from './view.ts';

/**
 * A free camera would bend itself around the bug and hide it. So the view has the scene's lens, and its fields of view
 * too unless those cannot draw the walls' outline. `best` is the view that fits best with a free camera.
 */
export function findClosestView(space: SearchSpace, best: Candidate | undefined): Candidate | undefined {
  const fitting = best && best.cost < WORST_FIT ? best : undefined;
  if (!space.guess && !fitting) return undefined;
  return closestWith(space, best, 'neither') ?? closestWith(space, best, 'both') ?? fitting;
}

function closestWith(
  space: SearchSpace,
  best: Candidate | undefined,
  freedom: Freedom,
): Candidate | undefined {
  const { guess, context } = space;
  const aligners = readingsOf(context.scene).map((reading) =>
    space.aligner(context.state.camera.lens, reading),
  );
  const search = space.outlineSearch(aligners[0]);
  const triesSpreads = freedom === 'both';
  const starts = guess ? gatherPool(space, search, { effort: 1, triesSpreads }).favorites.slice(0, 6) : [];
  if (best) starts.push({ ...best.view, ...(!triesSpreads && space.expected) });

  const candidates = aligners.flatMap((aligner) =>
    starts
      .flatMap((view) => [
        view,
        aligner.align(aligner.align(view, COARSE, 6, freedom).view, FINE, 3, freedom).view,
      ])
      .flatMap((view) => (guess ? [view, inNearestCell(view, guess)] : [view]))
      .filter((view) => space.allows(view))
      .map((view) => ({ view, aligner, cost: aligner.costOf(view, FINE), outline: search.costOf(view) })),
  );
  // A bug in the textures leaves the outline as it is, so the outline counts for more than the pixels.
  const scoreOf = ({ view, cost, outline }: (typeof candidates)[number]): number =>
    cost + 2 * outline + (guess ? 0.2 * space.remoteness(view) : 0);
  return candidates
    .filter((candidate) => candidate.cost < WORST_FIT || space.hasOutline(candidate))
    .sort((one, other) => scoreOf(one) - scoreOf(other))[0];
}

/** Moves a view by whole tiles, to be as near as it can to a place. */
function inNearestCell(view: View, { x, y }: Pick<View, 'x' | 'y'>): View {
  return { ...view, x: view.x + Math.round(x - view.x), y: view.y + Math.round(y - view.y) };
}

// One pass of the search. Wall outlines give candidates, small frames rank them, and the best are aligned.

import type { Lens } from '../../render/model/scene.ts';
import { COARSE, FINE, SMALL, TINY } from './align.ts';
import { byCost, distinct, type OutlineSearch, type ScoredView } from './outline-search.ts';
import type { Quirks } from './quirks.ts';
import type { Candidate, OutlineSource, SearchSpace } from './space.ts';
import { cornerOf, type View } from './view.ts';

export interface Pass {
  /** The raycasters to try. */
  readonly quirks: readonly Quirks[];
  readonly lens: Lens;
  /** Where candidates come from: an outline, or close-ups, which have none. */
  readonly source: OutlineSource | 'close-ups';
  /** Whether it tries other fields of view. */
  readonly triesSpreads: boolean;
  /** How many candidates each stage keeps, as a multiple of the first pass's. */
  readonly effort: number;
  /** Whether it is needless once some view has the screenshot's outline. */
  readonly isFallback?: boolean;
}

/** Views to rank by their pixels, and the few with the best outlines. */
interface Pool {
  readonly views: readonly View[];
  readonly favorites: readonly View[];
}

/** The best view for each of the pass's raycasters, best first. */
export function findCandidates(space: SearchSpace, pass: Pass): Candidate[] {
  const { effort, triesSpreads, source, lens } = pass;
  const freedom = triesSpreads ? 'both' : 'neither';
  const closeUps = source === 'close-ups' ? space.closeUps(2000 * effort) : [];
  const pools = new Map<OutlineSearch, Pool>();
  const found = pass.quirks.flatMap((quirks) => {
    const aligner = space.aligner(lens, quirks);
    const rank = (views: readonly View[], level: number): ScoredView[] =>
      views.map((view) => ({ view, cost: aligner.costOf(view, level) })).sort(byCost);
    const align = (candidates: readonly ScoredView[], level: number, steps: number): ScoredView[] =>
      candidates.map(({ view }) => aligner.align(view, level, steps, freedom));
    let pool: Pool;
    if (source === 'close-ups') {
      const likely = rank(closeUps, TINY).slice(0, 50 * effort);
      pool = { views: likely.map(({ view }) => aligner.align(view, TINY, 4, 'up').view), favorites: [] };
    } else {
      const search = space.outlineSearch(aligner, source);
      pool = pools.get(search) ?? gatherPool(space, search, pass);
      pools.set(search, pool);
    }
    const rough = align(distinct(rank(pool.views, SMALL), 10 * effort, 0.06, 2), SMALL, 5);
    const near = align(distinct(rough, 3 * effort, 0.03, 1), COARSE, 6);
    // Far walls are too small to rank in a small frame, so the best outlines skip those.
    const shortlist = [...distinct(near, 2, 0.03, 1), ...rank(pool.favorites, FINE).slice(0, 2)];
    const likely = shortlist.filter(({ view, cost }) => cost < 0.85 && space.allows(view));
    const [best] = align(distinct(likely, 4, 0.01, 0.3), FINE, 4).sort(byCost);
    return best ? [{ ...best, aligner }] : [];
  });
  return found.sort(byCost);
}

/** The views whose outlines fit, and the scene's start and the guess as they are. */
export function gatherPool(
  space: SearchSpace,
  search: OutlineSearch,
  { effort, triesSpreads }: Pick<Pass, 'effort' | 'triesSpreads'>,
): Pool {
  const { guess, expected, context } = space;
  const spreads = triesSpreads ? space.usualSpreads() : [expected];
  const found = search.sweep(space.stations(effort), spreads, 1500 * effort);
  const improved = distinct(found, (guess ? 60 : 200) * effort, 0.2, 5).map(({ view }) =>
    search.improve(view, 50, triesSpreads),
  );
  const best = distinct(improved, 50 * effort, 0.05, 1.5).map(({ view }) =>
    search.improve(view, 120, triesSpreads),
  );
  // If the outline barely constrains the view, as in front of a near wall, it takes many views to line up the texture.
  const nearlyBest = found.filter(({ cost }) => cost < found[0].cost + 0.06);
  const { player } = context.scene;
  const starts = [guess, player, cornerOf(player), guess && cornerOf(guess)].flatMap((start) =>
    start && space.allows(start) ? [{ x: start.x, y: start.y, angle: start.angle, ...expected }] : [],
  );
  const views = [...best, ...distinct(nearlyBest, 300 * effort, 0.04, 3)].map(({ view }) => view);
  const favorites = distinct(best, 8, 0.05, 1).map(
    ({ view }) => search.improve(view, 300, triesSpreads).view,
  );
  return { views: [...starts, ...views], favorites: [...starts, ...favorites] };
}

// Pairs the views that have no golden with the goldens that have no view. A pair is then compared like any other, so a
// wrong guess cannot make different pixels pass.

import { stemKey } from '../loading/mirror.ts';
import { likenessOf, type Summary } from './likeness.ts';

/** A view of a scene, or a golden. */
export interface Shown {
  /** The shot or the level that it is named after. */
  readonly subname?: string;
  /** Absent if it cannot be drawn or decoded. */
  readonly summary?: Summary;
}

export interface SceneOf<Item extends Shown> {
  readonly file: string;
  readonly items: readonly Item[];
}

/** The new scene of each old one. It is mostly the same level, or it has the same file name in another folder. */
export function pairScenes<Old extends SceneOf<Shown>, New extends SceneOf<Shown>>(
  olds: readonly Old[],
  news: readonly New[],
): Map<Old, New> {
  return bestPairs(olds, news, (old, { file, items }) => {
    const table = old.items.map((golden) => items.map((view) => likenessOf(golden.summary, view.summary)));
    const isNamesake = stemKey(old.file) === stemKey(file);
    if (!isNamesake && !table.flat().some(({ isSameLevel }) => isSameLevel)) return undefined;
    const total = table.reduce((sum, row) => sum + Math.max(0, ...row.map(({ score }) => score)), 0);
    return total / table.length + Number(isNamesake) / 2;
  });
}

/**
 * The view of each of one scene's goldens. Names come before pixels, so that two shots that traded views are not taken
 * for two renames. A view that `isOptional` needs no golden, and takes only the one of its own name.
 */
export function pairViews<Golden extends Shown, View extends Shown & { readonly isOptional: boolean }>(
  goldens: readonly Golden[],
  views: readonly View[],
): Map<Golden, View> {
  const isLastShot = (items: readonly Shown[]): boolean =>
    items.filter(({ subname }) => subname !== undefined).length === 1;
  const byLooks = bestPairs(goldens, views, (golden, view) => {
    if (golden.subname === view.subname) return Number.MAX_VALUE;
    const { score, isSameView } = likenessOf(golden.summary, view.summary);
    return isSameView && !view.isOptional ? score : undefined;
  });
  const taken = new Set(byLooks.values());
  const [left, free] = [
    goldens.filter((each) => !byLooks.has(each)),
    views.filter((each) => !taken.has(each)),
  ];
  if (!isLastShot(left) || !isLastShot(free)) return byLooks;
  const lastShots = bestPairs(left, free, (a, b) => (a.subname && b.subname ? 0 : undefined));
  return new Map([...byLooks, ...lastShots]);
}

/** The golden that a view is most like, if it shows that view at all. Of equals, the first. */
export function mostAlike<Golden extends Shown>(view: Shown, goldens: readonly Golden[]): Golden | undefined {
  const [golden] = bestPairs(goldens, [view], ({ summary }) => {
    const { score, isSameView } = likenessOf(summary, view.summary);
    return isSameView ? score : undefined;
  }).keys();
  return golden;
}

/** Takes the pairs with the highest scores first, and each item once. Those without a score are no pair. */
function bestPairs<A, B>(
  firsts: readonly A[],
  seconds: readonly B[],
  scoreOf: (a: A, b: B) => number | undefined,
): Map<A, B> {
  const scored = firsts.flatMap((a) =>
    seconds.flatMap((b) => {
      const score = scoreOf(a, b);
      return score === undefined ? [] : { a, b, score };
    }),
  );
  const [pairs, taken] = [new Map<A, B>(), new Set<B>()];
  for (const { a, b } of scored.sort((x, y) => y.score - x.score)) {
    if (pairs.has(a) || taken.has(b)) continue;
    pairs.set(a, b);
    taken.add(b);
  }
  return pairs;
}

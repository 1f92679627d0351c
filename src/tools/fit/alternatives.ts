// Looks for other explanations of a screenshot that fit as well as the one that was found.

import { FINE } from './align.ts';
import type { ScoredView } from './outline-search.ts';
import { type Quirks, turnedFaces } from './quirks.ts';
import type { Candidate, SearchSpace } from './space.ts';
import { isNear, type View } from './view.ts';

/** A raycaster with some quirk that would draw the same screenshot from another view. */
export interface Alternative {
  readonly view: View;
  readonly quirk: 'swapped-textures' | 'mirrored';
}

/** The highest cost that is as good as `cost`. */
const asGoodAs = (cost: number): number => cost * 1.05 + 0.001;

/** The view that sees the mirror image of this one's walls, in a cell whose surroundings are symmetrical. */
export function reflect(view: View): View {
  return { ...view, x: 2 * Math.floor(view.x) + 1 - view.x, angle: 180 - view.angle };
}

/** The view and those of its lookalikes that show the same image, nearest first. */
export function findEqualViews(space: SearchSpace, candidate: Candidate): View[] {
  const own = candidate.aligner.costOf(candidate.view, FINE);
  return space
    .lookalikesOf(candidate)
    .filter(({ cost }) => Math.abs(cost - own) <= 0.02 * own + 0.0003)
    .map(({ view }) => view)
    .sort((one, other) => space.remoteness(one) - space.remoteness(other));
}

/**
 * With its textures on other faces, one corner of a room looks like another. With symmetrical textures, so does its
 * mirror image. A quirk that changes nothing in this view is no alternative, since the screenshot cannot show it at all.
 */
export function findAlternative(space: SearchSpace, { view, aligner }: Candidate): Alternative | undefined {
  const limit = asGoodAs(aligner.costOf(view, FINE));
  // A view exactly from the start is the first frame. Its only alternative is a player who starts facing another way.
  const isFirstFrame = isNear(view, space.context.scene.player, 0.02, 0.3);
  const isAlternative = (lookalike: ScoredView): boolean =>
    lookalike.cost <= limit &&
    space.allows(lookalike.view) &&
    !isNear(lookalike.view, view, 0.05, 1) &&
    (!isFirstFrame || isNear(lookalike.view, view, 0.05, 180));
  // No turned lookalike is within reach of a guess.
  const turns = space.guess ? [] : [2, 1, 3];
  const suspects: [Alternative['quirk'], Quirks, View][] = [
    ...turns.map((each): [Alternative['quirk'], Quirks, View] => [
      'swapped-textures',
      { faces: turnedFaces(each) },
      view,
    ]),
    ['mirrored', { isMirrored: true }, reflect(view)],
  ];
  for (const [quirk, change, from] of suspects) {
    const other = space.aligner(aligner.lens, { ...aligner.quirks, ...change });
    if (other.costOf(view, FINE) <= limit) continue;
    const lookalike = space.lookalikesOf({ view: from, cost: Infinity, aligner: other }).find(isAlternative);
    if (lookalike) return { view: lookalike.view, quirk };
  }
  return undefined;
}

/** Whether another field of view shows the same image, as it does of one flat wall. */
export function isFovAmbiguous(space: SearchSpace, { view, aligner, cost }: Candidate): boolean {
  const search = space.outlineSearch(aligner);
  return [0.85, 1.15]
    .map((zoom) => search.zoomed(view, view.across * zoom))
    .some((zoomed) => space.allows(zoomed) && aligner.costOf(zoomed, FINE) <= asGoodAs(cost));
}

// Settles a candidate's lens and fields of view, preferring those that raycasters usually have.

import type { FrameState, Lens } from '../../render/model/scene.ts';
import { COARSE, FINE, type Freedom, SMALL } from './align.ts';
import type { ScoredView } from './outline-search.ts';
import type { Candidate, SearchSpace } from './space.ts';
import { canStandAt, frameStateFor, isNear, type View } from './view.ts';

/** Many raycasters step by equal angles, which is not a bug. */
export const otherLens = (lens: Lens): Lens => (lens === 'angular' ? 'flat' : 'angular');

/** Takes the other lens if it fits clearly better. */
export function chooseLens(space: SearchSpace, candidate: Candidate): Candidate {
  if (candidate.cost < 0.03) return candidate;
  const { lens, quirks } = candidate.aligner;
  const [same, other] = [lens, otherLens(lens)].map((each): Candidate => {
    const aligner = space.aligner(each, quirks);
    const { view } = aligner.align(candidate.view, COARSE, 6, 'both');
    return { ...aligner.align(view, FINE, 6, 'both'), aligner };
  });
  const least = Math.min(same.cost, candidate.cost);
  // An overlay adds to both costs, so a fixed margin is enough too.
  if (other.cost < Math.max(0.85 * least, least - 0.015)) return other;
  return same.cost < 0.9 * candidate.cost ? same : candidate;
}

/** One flat wall looks the same from nearer with a wider lens, so a usual spread is kept wherever it fits as well. */
export function chooseSpread(space: SearchSpace, { view, aligner }: Candidate): Candidate {
  const free = aligner.align(view, FINE, 5, 'both');
  const search = space.outlineSearch(aligner);
  const starts = space.usualSpreads().flatMap((spread): [View, Freedom][] => {
    const zoomed = search.zoomed(free.view, spread.across);
    return Math.abs(zoomed.up / spread.up - 1) < 0.04 ? [[{ ...zoomed, ...spread }, 'neither']] : [];
  });
  starts.push([search.zoomed(free.view, space.expected.across), 'up']);
  let finest: ScoredView | undefined;
  for (const [zoomed, freedom] of starts) {
    // A long zoom may need a cell with more room behind it.
    const isFar = !isNear(zoomed, free.view, 0.1, 3);
    const start = isFar ? space.bestCell({ view: zoomed, cost: free.cost, aligner }).view : zoomed;
    if (!space.allows(start)) continue;
    const rough = isFar
      ? aligner.align(aligner.align(start, SMALL, 4, freedom).view, COARSE, 4, freedom).view
      : start;
    const near = aligner.costOf(rough, FINE) < aligner.costOf(start, FINE) ? rough : start;
    const held = aligner.align(near, FINE, 4, freedom);
    if (held.cost > free.cost * 1.3 + 0.01) continue;
    const exact = aligner.polish(held, freedom);
    // The scene's field of view with another height is less likely than a usual pair, so it must fit better.
    const room = freedom === 'up' ? 0.02 : 0.06;
    if (held.cost <= free.cost * (1 + room) + room / 60) return { ...exact, aligner };
    finest ??= aligner.polish(free, 'both');
    if (exact.cost <= finest.cost * (1 + 2 * room) + room / 30) return { ...exact, aligner };
  }
  return { ...(finest ?? aligner.polish(free, 'both')), aligner };
}

/** Rounded, so that the flags that are printed give this very frame. */
export function roundedState(
  space: SearchSpace,
  { view, aligner }: Pick<Candidate, 'view' | 'aligner'>,
): FrameState {
  const round = (value: number, unit: number): number => Math.round(value * unit) / unit;
  const place = { x: round(view.x, 10_000), y: round(view.y, 10_000) };
  const angle = round(((view.angle % 360) + 360) % 360, 100) % 360;
  const state = frameStateFor(
    space.context,
    { ...view, ...(canStandAt(space.context, place) && place), angle },
    aligner.lens,
  );
  const { fov, verticalFov = fov } = state.camera;
  return {
    ...state,
    camera: { ...state.camera, fov: round(fov, 100), verticalFov: round(verticalFov, 100) },
  };
}

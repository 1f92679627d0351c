// Finds the view that best explains a screenshot. The search widens to other lenses and to common bugs only while
// nothing explains the walls. Each bug is also tried from every new best view, since a wrong camera can hide one.

import type { Bitmap } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { sum } from '../../base/math/lists.ts';
import type { FrameState } from '../../render/model/scene.ts';
import { COARSE, FINE, WORST_FIT } from './align.ts';
import {
  type Alternative,
  findAlternative,
  findEqualViews,
  isFovAmbiguous,
  reflect,
} from './alternatives.ts';
import { findClosestView } from './closest.ts';
import { type BugFindings, findBugs } from './diagnose.ts';
import { byCost } from './outline-search.ts';
import { findCandidates, type Pass } from './pass.ts';
import { type Quirks, readingsOf, turnedFaces } from './quirks.ts';
import { chooseLens, chooseSpread, otherLens, roundedState } from './refine.ts';
import { type Candidate, SearchSpace } from './space.ts';
import { isNear, type MapPose, type SearchContext } from './view.ts';

export interface FoundCamera {
  readonly state: FrameState;
  readonly findings: BugFindings;
  /** False if no view near the guess resembles the screenshot. `state` is then the guess. */
  readonly fits: boolean;
  /** Other poses that show the same image. */
  readonly equalPoses?: readonly MapPose[];
  /** Whether another field of view shows it too. */
  readonly isFovAmbiguous?: boolean;
  /** Only if no bug was found. */
  readonly alternative?: Alternative;
  /** Other bugs that explain it equally well, from another pose. */
  readonly otherFindings?: BugFindings;
  /** If nothing explains the screenshot: a camera that comes much closer to it than the scene's does. */
  readonly closerCamera?: FrameState['camera'];
}

/** A candidate that costs more than this is not worth refining. */
const WORST_CANDIDATE = 0.7;
/** A view with a bug must cost less than this share of the best one without it. */
const CLEARLY_BETTER = 0.9;
/** A share of the frame that small frames may miss. */
const SLIVER = 0.02;

/** The bugs to search with. One that affects only some faces is found through the entry that changes them all. */
const MIRRORED_FACES: Quirks = { faces: turnedFaces(0, true) };
const BUGS: readonly Quirks[] = [
  MIRRORED_FACES,
  ...[2, 1, 3].map((turns) => ({ faces: turnedFaces(turns) })),
  { isUpsideDown: true },
  { isMirrored: true },
  { fisheye: 'all' },
  { flipsTextures: true },
  { transposesTextures: true },
];

/** No bug, but rare, so it is searched with them. It matters only close to a wall. */
const ROUNDED_ROWS: Quirks = { roundsTexelRows: true };

/** The likeliest raycasters and the cheapest passes come first. */
function planPasses({ context: { scene, state }, guess }: SearchSpace): Pass[] {
  const { lens } = state.camera;
  const right = readingsOf(scene);
  // With the other reading, turned faces would only repeat one another.
  const buggy = right.flatMap((reading, index) =>
    [ROUNDED_ROWS, ...BUGS]
      .filter(({ faces }) => index === 0 || !faces?.[0].source)
      .map((bug) => ({ ...reading, ...bug })),
  );
  const passes: Pass[] = [
    { quirks: right, lens, source: 'screenshot', triesSpreads: false, effort: 1 },
    { quirks: right, lens, source: 'screenshot', triesSpreads: true, effort: 1.5 },
    {
      quirks: right,
      lens,
      source: 'close-ups',
      triesSpreads: true,
      effort: guess ? 1.5 : 3,
      isFallback: true,
    },
    { quirks: right, lens: otherLens(lens), source: 'screenshot', triesSpreads: true, effort: 1 },
    { quirks: buggy, lens, source: 'screenshot', triesSpreads: false, effort: guess ? 0.5 : 1 },
    { quirks: right, lens, source: 'scene', triesSpreads: true, effort: guess ? 1 : 3, isFallback: true },
  ];
  // A close-up with a bug could be of almost any wall, so it is looked for only near a guess.
  if (guess)
    passes.push({
      quirks: buggy,
      lens,
      source: 'close-ups',
      triesSpreads: true,
      effort: 0.5,
      isFallback: true,
    });
  return passes;
}

interface ExaminedCandidate extends Candidate {
  readonly findings: BugFindings;
  /** Lower is better: its cost, plus what still differs, plus a small penalty for each bug that it needs. */
  readonly score: number;
  /** Whether the walls match once its bugs are allowed for. */
  readonly isExplained: boolean;
}

/**
 * With a guess, the result is always near it. Without one, there is none if no view fits. Pixels of `screenshot` with an
 * alpha of 0 are ignored.
 */
export function locate(context: SearchContext, screenshot: Bitmap, guess?: MapPose): FoundCamera | undefined {
  if (context.state.camera.fov > 150) {
    throw new GridcastError({
      file: context.scene.file,
      code: 'out-of-range',
      cause: `a camera cannot be fitted from a field of view of ${context.state.camera.fov}°`,
      remedy: "Give your raycaster's field of view, up to 150, with --fov.",
    });
  }
  return new Search(new SearchSpace(context, screenshot, guess)).run();
}

class Search {
  private readonly ranking: ExaminedCandidate[] = [];
  private readonly examined: Candidate[] = [];
  private readonly triedWithBugs = new Set<ExaminedCandidate>();
  private readonly findings = new Map<string, BugFindings>();

  constructor(private readonly space: SearchSpace) {}

  run(): FoundCamera | undefined {
    const { space } = this;
    const guess = space.guess && space.standingGuess(space.guess);
    const best = this.search();
    if (best && (best.isExplained || isMostlyExplained(best))) return this.settle(best);

    const held = findClosestView(space, best);
    if (held) {
      const findings = this.findingsOf(held);
      const isCloser = best && best.cost < WORST_FIT && best.findings.left < findings.left / 4;
      const closer = isCloser && !isSameCamera(best, held) && roundedState(space, best).camera;
      return {
        state: roundedState(space, held),
        findings,
        fits: true,
        ...(closer && { closerCamera: closer }),
      };
    }
    if (!guess) return undefined;
    const atGuess = { view: guess, aligner: space.aligner(space.context.state.camera.lens, {}) };
    return { state: roundedState(space, atGuess), findings: this.findingsOf(atGuess), fits: false };
  }

  private search(): ExaminedCandidate | undefined {
    const { space, ranking } = this;
    for (const pass of planPasses(space)) {
      if (pass.isFallback && ranking.length > 0 && space.hasOutline(ranking[0])) continue;
      for (const candidate of findCandidates(space, pass).slice(0, 3))
        if (this.isPromising(candidate)) {
          this.examined.push(candidate);
          this.admit([this.examine(candidate)]);
        }
      const [best] = ranking;
      if (best && !this.triedWithBugs.has(best)) {
        this.admit(this.withHiddenBug(best));
        this.triedWithBugs.add(best).add(ranking[0]);
      }
      if (ranking[0]?.isExplained) break;
    }
    if (ranking.length === 0) return undefined;
    this.admit(this.alternativesTo(ranking[0]).map((candidate) => this.examine(candidate)));
    return ranking[0];
  }

  /** Examining is slow. It is for a candidate that may beat the best so far, or equal it once that explains the screenshot. */
  private isPromising(candidate: Candidate): boolean {
    const [best] = this.ranking;
    const limit = !best ? WORST_CANDIDATE : best.isExplained ? best.cost + 0.1 : best.cost;
    const isOld = this.examined.some(
      ({ view, cost }) => isNear(view, candidate.view, 0.03, 0.5) && cost < candidate.cost + 0.03,
    );
    return !isOld && candidate.cost < Math.min(limit, WORST_CANDIDATE);
  }

  /** Keeps the ranking in order, best first. One that has drifted away from the guess is dropped. */
  private admit(ranking: readonly ExaminedCandidate[]): void {
    this.ranking.push(...ranking.filter(({ view }) => this.space.allows(view)));
    this.ranking.sort((one, other) => one.score - other.score);
  }

  /**
   * A wrong camera can hide a bug: in a small image, a taller field of view looks like a fisheye. So each bug is
   * aligned with a camera of its own, and one that then fits clearly better outranks `best`.
   */
  private withHiddenBug(best: ExaminedCandidate): ExaminedCandidate[] {
    const { view, aligner, findings } = best;
    const lenses = new Set([this.space.context.state.camera.lens, aligner.lens]);
    const roughLimit = aligner.costOf(view, COARSE) + 0.1;
    const [candidate] = [...BUGS, { fisheye: 'walls' } as const, { fisheye: 'reversed' } as const]
      .filter((bug) => Object.keys(bug).every((key) => !aligner.quirks[key as keyof Quirks]))
      .flatMap((bug) =>
        // The other lens may itself have been standing in for a fisheye.
        [...('fisheye' in bug ? lenses : [aligner.lens])].flatMap((lens): Candidate[] => {
          const buggy = this.space.aligner(lens, { ...aligner.quirks, ...bug });
          const rough = buggy.align(view, COARSE, 6, 'both');
          return rough.cost < roughLimit
            ? [{ ...buggy.align(rough.view, FINE, 6, 'both'), aligner: buggy }]
            : [];
        }),
      )
      .filter((each) => this.space.allows(each.view))
      .sort(byCost);
    if (!candidate) return [];
    // An examined candidate's cost includes the raycaster's rounding, which aligning hides, so both are compared as aligned.
    const { cost } = aligner.align(view, FINE, 6, 'both');
    if (candidate.cost >= CLEARLY_BETTER * cost) return [];
    const alternative = this.examine(candidate);
    const isBetter =
      alternative.findings.steps.length > findings.steps.length &&
      (alternative.isExplained || alternative.score < best.score);
    return isBetter
      ? [{ ...alternative, score: Math.min(alternative.score, best.score - (cost - candidate.cost)) }]
      : [];
  }

  /**
   * A view of only a few walls can have other explanations, which must be ruled out before a bug is named. Swapped
   * textures look like a different wall with no bug, and a mirrored image looks like mirrored textures seen from the
   * mirrored pose.
   */
  private alternativesTo({ view, aligner, cost, findings }: ExaminedCandidate): Candidate[] {
    const { space } = this;
    if (findings.steps.length === 0) return [];
    const { isMirrored, faces } = aligner.quirks;
    const mayBeMirrored = isMirrored || faces?.some((face) => face.isMirrored);
    const otherMirroring = isMirrored ? MIRRORED_FACES : { isMirrored: true };
    return readingsOf(space.context.scene)
      .flatMap((reading) => [
        { view, quirks: reading },
        ...(mayBeMirrored ? [reading, { ...reading, ...otherMirroring }] : []).map((quirks) => ({
          view: reflect(view),
          quirks,
        })),
      ])
      .map((from) =>
        space.bestCell({
          view: from.view,
          cost: Infinity,
          aligner: space.aligner(aligner.lens, from.quirks),
        }),
      )
      .filter((candidate) => candidate.cost < cost + 0.02 && !isNear(candidate.view, view, 0.01, 1));
  }

  /** Refines a candidate and finds its bugs. If they are not the quirks that it was aligned with, it is aligned again. */
  private examine(candidate: Candidate): ExaminedCandidate {
    const { space } = this;
    let best = chooseSpread(space, space.bestCell(chooseLens(space, candidate)));
    let findings = this.findingsOf(best);
    // Aligning is blind to these two.
    const { swapsRedAndBlue, swapsFloorAndCeiling, ...quirks } = findings.fixed.quirks;
    const keyOf = (each: Quirks): string => JSON.stringify(Object.entries(each).sort());
    if (keyOf(quirks) !== keyOf(best.aligner.quirks)) {
      const aligner = space.aligner(best.aligner.lens, quirks);
      const aligned = { ...aligner.align(best.view, FINE, 4, 'both'), aligner };
      best = chooseSpread(space, space.bestCell(chooseLens(space, aligned)));
      findings = this.findingsOf(best);
    }
    // Lookalikes that differ only by a sliver of wall cost about the same, so only the whole screenshot tells them apart.
    if (findings.left < SLIVER && findings.remainder.share > 0) {
      for (const lookalike of space.lookalikesOf(best).slice(0, 4)) {
        const other = space.allows(lookalike.view) ? this.findingsOf({ ...best, ...lookalike }) : findings;
        if (isCleaner(other, findings)) [best, findings] = [{ ...best, ...lookalike }, other];
      }
    }
    const { view, aligner } = best;
    const cost = aligner.costOf(view, FINE);
    const isExplained = cost < 0.05 || (findings.remainder.areWallsRight && cost < WORST_FIT);
    const away = space.guess ? Math.min(space.remoteness(view), 3) : 0;
    const isTurned = quirks.isMirrored || quirks.isUpsideDown;
    const penalty = 0.015 * findings.steps.length + (isTurned ? 0.002 : 0) + 0.005 * away;
    return { view, aligner, cost, findings, isExplained, score: cost + findings.left + penalty };
  }

  private findingsOf(candidate: Pick<Candidate, 'view' | 'aligner'>): BugFindings {
    const { space } = this;
    const state = roundedState(space, candidate);
    const key = JSON.stringify([state.pose, state.camera]);
    const findings = this.findings.get(key) ?? findBugs(space.context.scene, state, space.screenshot, false);
    this.findings.set(key, findings);
    return findings;
  }

  /** Of the views that fit equally, takes the nearest, and says what else would fit. */
  private settle(best: ExaminedCandidate): FoundCamera {
    const { space } = this;
    const { aligner } = best;
    const [nearest, ...others] = findEqualViews(space, best);
    const view = isCleaner(best.findings, this.findingsOf({ view: nearest, aligner })) ? best.view : nearest;
    const findings = this.findingsOf({ view, aligner });
    const bugsOf = ({ findings: { steps } }: ExaminedCandidate): string =>
      steps.map(({ change }) => Object.keys(change)).join();
    const other = this.ranking.find(
      (each) => each.isExplained && each.score < best.score + 0.01 && bugsOf(each) !== bugsOf(best),
    );
    return {
      state: roundedState(space, { view, aligner }),
      findings,
      fits: true,
      isFovAmbiguous: isFovAmbiguous(space, best),
      alternative: findings.steps.length === 0 ? findAlternative(space, { ...best, view }) : undefined,
      otherFindings: other?.findings,
      equalPoses: others
        .filter((each) => each !== view)
        .map((each) => {
          const { x, y, angle } = roundedState(space, { view: each, aligner }).pose;
          return { x, y, angle };
        }),
    };
  }
}

/** Whether its bugs explain most of the difference. A fisheye must explain all, since it bends to suit other bugs. */
function isMostlyExplained({ cost, findings: { steps, fixed } }: ExaminedCandidate): boolean {
  return cost < WORST_FIT && !fixed.quirks.fisheye && sum(steps.map(({ share }) => share)) >= 0.5;
}

/** Whether `one` needs no more bugs than `other`, and leaves clearly fewer pixels. */
function isCleaner(one: BugFindings, other: BugFindings): boolean {
  return one.steps.length <= other.steps.length && one.remainder.share < other.remainder.share - 0.0002;
}

function isSameCamera(one: Candidate, other: Candidate): boolean {
  const apart = Math.abs(one.view.across / other.view.across - 1) + Math.abs(one.view.up / other.view.up - 1);
  return one.aligner.lens === other.aligner.lens && apart < 0.02;
}

// Finds the view that best explains a screenshot. The search widens to other lenses and to common bugs only while
// nothing explains the walls. Each bug is still tried from the best view at the end, since a wrong camera can hide one.

import { GridcastError } from '../errors.ts';
import type { Bitmap } from '../image/bitmap.ts';
import { sum } from '../math/lists.ts';
import type { FrameState } from '../scene/scene.ts';
import { COARSE, FINE } from './align.ts';
import { byCost } from './candidates.ts';
import { type BugFindings, findBugs } from './diagnose.ts';
import { findLeads, gatherPool, type Round } from './leads.ts';
import { type Quirks, readingsOf, turnedFaces } from './quirks.ts';
import { chooseLens, chooseSpread, otherLens, roundedState } from './refine.ts';
import { findEqualViews, findRival, isFovAmbiguous, type Rival, reflect } from './rivals.ts';
import { type Lead, SearchSpace } from './space.ts';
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
  readonly rival?: Rival;
  /** Other bugs that explain it equally well, from another pose. */
  readonly otherFindings?: BugFindings;
  /** If nothing explains the screenshot: a camera that comes much closer to it than the scene's does. */
  readonly closerCamera?: FrameState['camera'];
}

/** A view that costs more than this is no fit. */
const WORST_FIT = 0.5;
/** Nor is one whose outline costs more than this, when its pixels do not fit either. */
const WORST_OUTLINE = 0.4;
/** A view with a bug must cost less than this share of the best one without it. */
const CLEARLY_BETTER = 0.9;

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

/** The likeliest raycasters and the cheapest rounds come first. */
function planRounds({ context: { scene, state }, guess }: SearchSpace): Round[] {
  const { lens } = state.camera;
  const right = readingsOf(scene);
  // With the other reading, turned faces would only repeat one another.
  const buggy = right.flatMap((reading, index) =>
    BUGS.filter(({ faces }) => index === 0 || !faces?.[0].source).map((bug) => ({ ...reading, ...bug })),
  );
  const rounds: Round[] = [
    { quirks: right, lens, source: 'screenshot', triesSpreads: false, effort: 1 },
    { quirks: right, lens, source: 'screenshot', triesSpreads: true, effort: 1.5 },
    { quirks: right, lens, source: 'close-ups', triesSpreads: true, effort: guess ? 1 : 3 },
    { quirks: right, lens: otherLens(lens), source: 'screenshot', triesSpreads: true, effort: 1 },
    { quirks: buggy, lens, source: 'screenshot', triesSpreads: false, effort: 1 },
    { quirks: right, lens, source: 'scene', triesSpreads: true, effort: guess ? 1 : 3 },
  ];
  // A close-up with a bug could be of almost any wall, so it is looked for only near a guess.
  if (guess) rounds.push({ quirks: buggy, lens, source: 'close-ups', triesSpreads: true, effort: 0.5 });
  return rounds;
}

interface Finalist extends Lead {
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
      cause: `a camera cannot be fitted from a field of view of ${context.state.camera.fov}°`,
      remedy: "Give your raycaster's field of view, up to 150, with --fov.",
    });
  }
  return new Search(new SearchSpace(context, screenshot, guess)).run();
}

class Search {
  private readonly finalists: Finalist[] = [];
  private readonly examined: Lead[] = [];
  private readonly findings = new Map<string, BugFindings>();

  constructor(private readonly space: SearchSpace) {}

  run(): FoundCamera | undefined {
    const { space } = this;
    const guess = space.guess && space.standingGuess(space.guess);
    const best = this.search();
    const explained = sum(best?.findings.steps.map(({ share }) => share) ?? []);
    if (best && (best.isExplained || (best.cost < WORST_FIT && explained >= 0.5))) return this.settle(best);

    const held = this.withSceneCamera(best);
    if (held) {
      const findings = this.findingsOf(held);
      const isCloser = best && best.cost < WORST_FIT && best.findings.left < findings.left / 2;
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

  private search(): Finalist | undefined {
    const { space, finalists } = this;
    for (const round of planRounds(space)) {
      for (const lead of findLeads(space, round).slice(0, 3)) {
        const [best] = finalists;
        const isOld = this.examined.some(
          ({ view, cost }) => isNear(view, lead.view, 0.03, 0.5) && cost < lead.cost + 0.03,
        );
        if (isOld || lead.cost > Math.min((best?.cost ?? 1) + (best?.isExplained ? 0.1 : 0.2), 0.7)) continue;
        this.examined.push(lead);
        this.admit([this.examine(lead)]);
      }
      if (finalists[0]?.isExplained) break;
    }
    if (finalists.length === 0) return undefined;
    this.admit(this.withHiddenBug(finalists[0]));
    this.admit(this.alternativeLeads(finalists[0]).map((lead) => this.examine(lead)));
    return finalists[0];
  }

  /** Keeps the finalists in order, best first. One that has drifted away from the guess is dropped. */
  private admit(finalists: readonly Finalist[]): void {
    this.finalists.push(...finalists.filter(({ view }) => this.space.allows(view)));
    this.finalists.sort((one, other) => one.score - other.score);
  }

  /**
   * A wrong camera can hide a bug: in a small image, a taller field of view looks like a fisheye. So each bug is
   * aligned with a camera of its own, and one that then fits clearly better outranks `best`.
   */
  private withHiddenBug(best: Finalist): Finalist[] {
    const { view, aligner, findings } = best;
    const lenses = new Set([this.space.context.state.camera.lens, aligner.lens]);
    const roughLimit = aligner.costOf(view, COARSE) + 0.1;
    const [lead] = [...BUGS, { fisheye: 'walls' } as const]
      .filter((bug) => Object.keys(bug).every((key) => !aligner.quirks[key as keyof Quirks]))
      .flatMap((bug) =>
        // The other lens may itself have been standing in for a fisheye.
        [...('fisheye' in bug ? lenses : [aligner.lens])].flatMap((lens): Lead[] => {
          const buggy = this.space.aligner(lens, { ...aligner.quirks, ...bug });
          const rough = buggy.align(view, COARSE, 6, 'both');
          return rough.cost < roughLimit
            ? [{ ...buggy.align(rough.view, FINE, 6, 'both'), aligner: buggy }]
            : [];
        }),
      )
      .filter((each) => this.space.allows(each.view))
      .sort(byCost);
    if (!lead) return [];
    // A finalist's cost includes the raycaster's rounding, which aligning hides, so both are compared as aligned.
    const { cost } = aligner.align(view, FINE, 6, 'both');
    if (lead.cost >= CLEARLY_BETTER * cost) return [];
    const rival = this.examine(lead);
    const isBetter =
      rival.findings.steps.length > findings.steps.length && (rival.isExplained || rival.score < best.score);
    return isBetter ? [{ ...rival, score: Math.min(rival.score, best.score - (cost - lead.cost)) }] : [];
  }

  /**
   * A view of only a few walls can have other explanations, which must be ruled out before a bug is named. Swapped
   * textures look like a different wall with no bug, and a mirrored image looks like mirrored textures seen from the
   * mirrored pose.
   */
  private alternativeLeads({ view, aligner, cost, findings }: Finalist): Lead[] {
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
      .filter((lead) => lead.cost < cost + 0.02 && !isNear(lead.view, view, 0.01, 1));
  }

  /** Refines a lead and finds its bugs. If they are not the quirks that it was aligned with, it is aligned again. */
  private examine(lead: Lead): Finalist {
    const { space } = this;
    let best = chooseSpread(space, space.bestCell(chooseLens(space, lead)));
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
    const { view, aligner } = best;
    const cost = aligner.costOf(view, FINE);
    const isExplained = cost < 0.05 || (findings.remainder.areWallsRight && cost < WORST_FIT);
    const away = space.guess ? Math.min(space.remoteness(view), 3) : 0;
    const isTurned = quirks.isMirrored || quirks.isUpsideDown;
    const penalty = 0.015 * findings.steps.length + (isTurned ? 0.002 : 0) + 0.005 * away;
    return { view, aligner, cost, findings, isExplained, score: cost + findings.left + penalty };
  }

  private findingsOf(lead: Pick<Lead, 'view' | 'aligner'>): BugFindings {
    const { space } = this;
    const state = roundedState(space, lead);
    const key = JSON.stringify([state.pose, state.camera]);
    const findings = this.findings.get(key) ?? findBugs(space.context.scene, state, space.screenshot, false);
    this.findings.set(key, findings);
    return findings;
  }

  /**
   * The view to show an unexplained difference from. A free camera would bend itself around the bug and hide it, so
   * this one has the scene's lens and fields of view, and keeps to the walls' outline and to the guess.
   */
  private withSceneCamera(best: Finalist | undefined): Lead | undefined {
    const { space } = this;
    const { scene, state } = space.context;
    if (!space.guess && !(best && best.cost < WORST_FIT)) return undefined;
    const aligners = readingsOf(scene).map((reading) => space.aligner(state.camera.lens, reading));
    const search = space.outlineSearch(aligners[0]);
    const starts = [
      ...(best ? [{ ...best.view, ...space.expected }] : []),
      ...(space.guess ? gatherPool(space, search, { effort: 1, triesSpreads: false }).favorites : []),
    ];
    const leads = aligners.flatMap((aligner) =>
      starts
        .flatMap((view) => [
          view,
          aligner.align(aligner.align(view, COARSE, 6, 'neither').view, FINE, 3, 'neither').view,
        ])
        .filter((view) => space.allows(view))
        .map((view) => ({ view, aligner, cost: aligner.costOf(view, FINE), outline: search.costOf(view) })),
    );
    const scoreOf = ({ view, cost, outline }: (typeof leads)[number]): number =>
      cost + 2 * outline + (space.guess ? 0.2 * space.remoteness(view) : 0);
    const [lead] = leads
      .filter(
        ({ cost, outline }) => cost < WORST_FIT || outline < WORST_OUTLINE || (best && best.cost < WORST_FIT),
      )
      .sort((one, other) => scoreOf(one) - scoreOf(other));
    return lead;
  }

  /** Of the views that fit equally, takes the nearest, and says what else would fit. */
  private settle(best: Finalist): FoundCamera {
    const { space } = this;
    const { aligner } = best;
    const [view, ...others] = findEqualViews(space, best);
    const findings = this.findingsOf({ view, aligner });
    const bugsOf = ({ findings: { steps } }: Finalist): string =>
      steps.map(({ change }) => Object.keys(change)).join();
    const other = this.finalists.find(
      (each) => each.isExplained && each.score < best.score + 0.01 && bugsOf(each) !== bugsOf(best),
    );
    return {
      state: roundedState(space, { view, aligner }),
      findings,
      fits: true,
      isFovAmbiguous: isFovAmbiguous(space, best),
      rival: findings.steps.length === 0 ? findRival(space, { ...best, view }) : undefined,
      otherFindings: other?.findings,
      equalPoses: others.map((each) => {
        const { x, y, angle } = roundedState(space, { view: each, aligner }).pose;
        return { x, y, angle };
      }),
    };
  }
}

function isSameCamera(one: Lead, other: Lead): boolean {
  const apart = Math.abs(one.view.across / other.view.across - 1) + Math.abs(one.view.up / other.view.up - 1);
  return one.aligner.lens === other.aligner.lens && apart < 0.02;
}

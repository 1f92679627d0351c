// Finds the view that best explains a screenshot. Wall outlines give candidates, small frames rank them, and the best
// are aligned. The search widens to other lenses and to common bugs only while nothing explains the screenshot. Each
// bug is still tried from the best view at the end, since a wrong camera can hide one.

import { verticalFocalLength } from '../cast/lens.ts';
import { GridcastError } from '../errors.ts';
import type { Bitmap } from '../image/bitmap.ts';
import { clamp } from '../math/clamp.ts';
import { randomStream } from '../math/random.ts';
import { length, shortTurn, tan } from '../math/trig.ts';
import { groundAt } from '../scene/layout.ts';
import type { FrameState, Lens } from '../scene/scene.ts';
import { grouped } from '../words.ts';
import { Aligner, COARSE, FINE, type Freedom, Pyramid, SMALL, TINY } from './align.ts';
import {
  byCost,
  type Candidate,
  distinct,
  FULL_CIRCLE,
  OutlineSearch,
  type Station,
  TURN,
} from './candidates.ts';
import { type BugFindings, findBugs } from './diagnose.ts';
import { countMarked, findOverlays } from './match.ts';
import { findOutline, OUTLINE_ROWS } from './outline.ts';
import { type Quirks, turnedFaces, undoImageQuirks } from './quirks.ts';
import {
  canStandAt,
  cornerOf,
  frameStateFor,
  isNear,
  type MapPose,
  type SearchContext,
  type Spread,
  type View,
} from './view.ts';

export interface FoundCamera {
  /** Rounded, so that the flags that are printed give this very frame. */
  readonly state: FrameState;
  readonly findings: BugFindings;
  /** Other poses that show the same image. */
  readonly rivals: readonly MapPose[];
  /** Whether another field of view shows it too. */
  readonly isFovAmbiguous: boolean;
  /** Whether a raycaster that swaps the textures of opposite faces would draw it too, from another pose. */
  readonly mayHideSwap: boolean;
  /** Other bugs that explain it equally well, from another pose. */
  readonly otherFindings?: BugFindings;
}

/** How far from a guess the search looks first. */
export const REACH = { tiles: 1.5, degrees: 26 };
const MOST_CELLS = 16_384;
/** A view that costs more than this is no fit. */
const WORST_FIT = 0.5;
/** A view with a bug must cost less than this share of the best one without it. */
const CLEARLY_BETTER = 0.9;

/** One pass of the search. */
interface Round {
  readonly quirks: readonly Quirks[];
  /**
   * Where candidates come from: an outline seeded with the screenshot's or the scene's colours, or close-ups, which
   * have no outline.
   */
  readonly source: OutlineSource | 'close-ups';
  /** Whether it tries other fields of view. `swapsLens` tries the angular lens in place of the flat one, or the reverse. */
  readonly triesSpreads: boolean;
  readonly swapsLens?: boolean;
  /** How many candidates each stage keeps, as a multiple of the first round's. */
  readonly effort: number;
}

type OutlineSource = 'screenshot' | 'scene';

/** The bugs to search with. One that affects only some faces is found through the entry that changes them all. */
const BUGS: readonly Quirks[] = [
  { faces: turnedFaces(0, true) },
  ...[2, 1, 3].map((turns) => ({ faces: turnedFaces(turns) })),
  { isUpsideDown: true },
  { isMirrored: true },
  { fisheye: 'all' },
  { flipsTextures: true },
  { transposesTextures: true },
];

const ROUNDS: readonly Round[] = [
  { quirks: [{}], source: 'screenshot', triesSpreads: false, effort: 1 },
  { quirks: [{}], source: 'screenshot', triesSpreads: true, effort: 1.5 },
  { quirks: [{}], source: 'close-ups', triesSpreads: true, effort: 3 },
  { quirks: [{}], source: 'screenshot', triesSpreads: true, swapsLens: true, effort: 1 },
  { quirks: BUGS, source: 'screenshot', triesSpreads: false, effort: 1 },
  { quirks: [{}], source: 'scene', triesSpreads: true, effort: 3 },
  { quirks: BUGS, source: 'close-ups', triesSpreads: true, effort: 1.5 },
  { quirks: BUGS, source: 'scene', triesSpreads: true, effort: 1 },
];

/** Views to rank by their pixels, and the few with the best outlines. */
interface Pool {
  readonly views: readonly View[];
  readonly favorites: readonly View[];
}

/** Many raycasters step by equal angles, which is not a bug. */
const otherLens = (lens: Lens): Lens => (lens === 'angular' ? 'flat' : 'angular');

interface Lead extends Candidate {
  readonly aligner: Aligner;
}

interface Finalist extends Lead {
  readonly findings: BugFindings;
  /** Lower is better: its cost, plus what still differs, plus a small penalty for each bug that it needs. */
  readonly score: number;
  /** Whether almost nothing differs, apart from overlays such as a minimap. */
  readonly isExplained: boolean;
}

/** Returns nothing if no view fits. Pixels of `screenshot` with an alpha of 0 are ignored. */
export function locate(context: SearchContext, screenshot: Bitmap, guess?: MapPose): FoundCamera | undefined {
  if (context.state.camera.fov > 150) {
    throw new GridcastError({
      file: context.scene.file,
      cause: `a camera cannot be fitted from a field of view of ${context.state.camera.fov}°`,
      remedy: "Give your raycaster's field of view, up to 150, with --fov.",
    });
  }
  return new Search(context, screenshot, guess).run();
}

class Search {
  private readonly pyramid: Pyramid;
  private readonly expected: Spread;
  private readonly cells: number[] = [];
  private readonly finalists: Finalist[] = [];
  private readonly examined: Lead[] = [];
  private readonly searches = new Map<string, OutlineSearch>();

  constructor(
    private readonly context: SearchContext,
    private readonly screenshot: Bitmap,
    /** Dropped if nothing fits near it. */
    private guess: MapPose | undefined,
  ) {
    const { camera } = context.state;
    const { width, cells } = context.scene.grid;
    this.pyramid = new Pyramid(screenshot);
    this.expected = { across: tan(camera.fov / 2), up: camera.height / 2 / verticalFocalLength(camera) };
    for (let cell = 0; cell < cells.length && this.cells.length <= MOST_CELLS; cell++)
      if (canStandAt(context, { x: (cell % width) + 0.5, y: Math.floor(cell / width) + 0.5 }))
        this.cells.push(cell);
  }

  run(): FoundCamera | undefined {
    const isSmall = this.cells.length <= MOST_CELLS;
    if (!isSmall && !this.guess) {
      throw new GridcastError({
        file: this.context.scene.file,
        cause: `the level has more than ${grouped(MOST_CELLS)} open cells, too many to search for the camera`,
        remedy: 'Give a first guess with --pose x,y,angle.',
      });
    }
    let best = this.search(ROUNDS);
    const isFair = best && (best.isExplained || (best.cost < WORST_FIT && best.findings.left < 0.2));
    if (this.guess && isSmall && !isFair) {
      this.guess = undefined;
      best = this.search(ROUNDS.filter(({ source }) => source === 'screenshot'));
    }
    return best && (best.isExplained || best.cost < WORST_FIT) ? this.settle(best) : undefined;
  }

  private search(rounds: readonly Round[]): Finalist | undefined {
    for (const round of rounds) {
      for (const lead of this.leadsOf(round).sort(byCost).slice(0, 3)) {
        const [best] = this.finalists;
        const isOld = this.examined.some(
          ({ view, cost }) => isNear(view, lead.view, 0.03, 0.5) && cost < lead.cost + 0.03,
        );
        if (isOld || lead.cost > Math.min((best?.cost ?? 1) + (best?.isExplained ? 0.1 : 0.3), 0.7)) continue;
        this.examined.push(lead);
        this.finalists.push(this.examine(lead));
        this.finalists.sort((one, other) => one.score - other.score);
      }
      if (this.finalists[0]?.isExplained) break;
    }
    if (this.finalists.length === 0) return undefined;
    this.finalists.unshift(...this.withHiddenBug(this.finalists[0]));
    for (const lead of this.alternativeLeads(this.finalists[0])) this.finalists.push(this.examine(lead));
    this.finalists.sort((one, other) => one.score - other.score);
    return this.finalists[0];
  }

  /**
   * A wrong camera can hide a bug: in a small image, a taller field of view looks like a fisheye. So each bug is
   * aligned with a camera of its own, and one that then fits clearly better outranks `best`.
   */
  private withHiddenBug(best: Finalist): Finalist[] {
    const { view, aligner, findings } = best;
    const lenses = new Set([this.context.state.camera.lens, aligner.lens]);
    const roughLimit = aligner.costOf(view, COARSE) + 0.1;
    const [lead] = [...BUGS, { fisheye: 'walls' } as const]
      .filter((bug) => Object.keys(bug).every((key) => !aligner.quirks[key as keyof Quirks]))
      .flatMap((bug) =>
        // The other lens may itself have been standing in for a fisheye.
        [...('fisheye' in bug ? lenses : [aligner.lens])].flatMap((lens): Lead[] => {
          const buggy = this.aligner(lens, { ...aligner.quirks, ...bug });
          const rough = buggy.align(view, COARSE, 6, 'both');
          return rough.cost < roughLimit
            ? [{ ...buggy.align(rough.view, FINE, 6, 'both'), aligner: buggy }]
            : [];
        }),
      )
      .filter((each) => this.isInReach(each.view))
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
    const { isMirrored, faces } = aligner.quirks;
    const reflected = { ...view, x: 2 * Math.floor(view.x) + 1 - view.x, angle: 180 - view.angle };
    const alternatives: [View, Quirks][] = findings.steps.length > 0 ? [[view, {}]] : [];
    if (isMirrored || faces?.some((face) => face.isMirrored))
      alternatives.push([reflected, isMirrored ? BUGS[0] : { isMirrored: true }]);
    return alternatives
      .map(([from, quirks]) =>
        this.bestCell({ view: from, cost: Infinity, aligner: this.aligner(aligner.lens, quirks) }),
      )
      .filter((lead) => lead.cost < cost + 0.02 && !isNear(lead.view, view, 0.01, 1));
  }

  /** The best view for each set of quirks. */
  private leadsOf(round: Round): Lead[] {
    const { effort, triesSpreads, source } = round;
    const freedom = triesSpreads ? 'both' : 'neither';
    const own = this.context.state.camera.lens;
    const lens = round.swapsLens ? otherLens(own) : own;
    const stations = source === 'close-ups' ? [] : this.stations(effort);
    const closeUps = source === 'close-ups' ? this.closeUps(2000 * effort) : [];
    const found = new Map<OutlineSearch, Pool>();
    return round.quirks.flatMap((quirks) => {
      const aligner = this.aligner(lens, quirks);
      const rank = (views: readonly View[], level: number): Candidate[] =>
        views.map((view) => ({ view, cost: aligner.costOf(view, level) })).sort(byCost);
      const align = (candidates: readonly Candidate[], level: number, steps: number): Candidate[] =>
        candidates.map(({ view }) => aligner.align(view, level, steps, freedom));
      let pool: Pool;
      if (source === 'close-ups') {
        const likely = rank(closeUps, TINY).slice(0, 50 * effort);
        pool = { views: likely.map(({ view }) => aligner.align(view, TINY, 4, 'up').view), favorites: [] };
      } else {
        const search = this.outlineSearch(aligner, source);
        pool = found.get(search) ?? this.poolOf(search, stations, round);
        found.set(search, pool);
      }
      const rough = align(distinct(rank(pool.views, SMALL), 10 * effort, 0.06, 2), SMALL, 5);
      const near = align(distinct(rough, 3 * effort, 0.03, 1), COARSE, 6);
      // Far walls are too small to rank in a small frame, so the best outlines skip those.
      const finalists = [...distinct(near, 2, 0.03, 1), ...rank(pool.favorites, FINE).slice(0, 2)];
      const [best] = align(
        finalists.filter(({ view, cost }) => cost < 0.85 && this.isInReach(view)),
        FINE,
        4,
      ).sort(byCost);
      return best ? [{ ...best, aligner }] : [];
    });
  }

  /** Random views that are almost filled by a wall. Only the texture can place these, so nearer walls get more samples. */
  private closeUps(count: number): View[] {
    const { guess, cells, context, expected } = this;
    const search = this.outlineSearch({ lens: 'flat', quirks: {} });
    const { width } = context.scene.grid;
    const random = randomStream(count);
    const either = (most: number): number => most * (2 * random() - 1);
    const views: View[] = [];
    for (let tries = 0; tries < 60 * count && views.length < count && cells.length > 0; tries++) {
      const cell = cells[Math.floor(random() * cells.length)];
      const x = guess ? guess.x + either(REACH.tiles - 0.4) : (cell % width) + random();
      const y = guess ? guess.y + either(REACH.tiles - 0.4) : Math.floor(cell / width) + random();
      const view = { x, y, angle: guess ? guess.angle + either(REACH.degrees) : 360 * random(), ...expected };
      const depth = search.depthAhead(view) * 2 * expected.up;
      if (depth > 0.08 && depth < 1.3 && random() * depth < 0.35 && canStandAt(context, view))
        views.push(view);
    }
    return views;
  }

  private poolOf(search: OutlineSearch, stations: Station[], { effort, triesSpreads }: Round): Pool {
    const found = search.sweep(stations, triesSpreads ? this.usualSpreads() : [this.expected], 1500 * effort);
    const improved = distinct(found, (this.guess ? 60 : 200) * effort, 0.2, 5).map(({ view }) =>
      search.improve(view, 50, triesSpreads),
    );
    const best = distinct(improved, 50 * effort, 0.05, 1.5).map(({ view }) =>
      search.improve(view, 120, triesSpreads),
    );
    // If the outline barely constrains the view, as in front of a near wall, it takes many views to line up the
    // texture.
    const nearlyBest = found.filter(({ cost }) => cost < found[0].cost + 0.06);
    const { player } = this.context.scene;
    const starts = [this.guess, player, cornerOf(player), this.guess && cornerOf(this.guess)].flatMap(
      (start) =>
        start && canStandAt(this.context, start) && this.isInReach(start)
          ? [{ x: start.x, y: start.y, angle: start.angle, ...this.expected }]
          : [],
    );
    const views = [...best, ...distinct(nearlyBest, 300 * effort, 0.04, 3)].map(({ view }) => view);
    const favorites = distinct(best, 8, 0.05, 1).map(
      ({ view }) => search.improve(view, 300, triesSpreads).view,
    );
    return { views: [...starts, ...views], favorites: [...starts, ...favorites] };
  }

  /** The scene's fields of view, and those that tutorials use: wall height = frame height ÷ distance, or square pixels. */
  private usualSpreads(): Spread[] {
    const shape = this.screenshot.height / this.screenshot.width;
    const usual = [0.45, tan(30), 0.66, 0.8, 1].flatMap((across) =>
      [0.5, across * shape].map((up) => ({ across, up })),
    );
    const isLike = (one: Spread, other: Spread): boolean =>
      Math.abs(one.across / other.across - 1) + Math.abs(one.up / other.up - 1) < 0.05;
    return [this.expected, ...usual].filter(
      (one, index, all) => all.findIndex((other) => isLike(one, other)) === index,
    );
  }

  /**
   * The places to look from. They are jittered, so that similar walls are each seen at a different point of their
   * texture.
   */
  private stations(effort: number): Station[] {
    const { guess, cells, context } = this;
    const random = randomStream(effort * 2);
    const stations: Station[] = [];
    const scatter = (
      left: number,
      top: number,
      size: number,
      side: number,
      angle: number,
      turns: number,
    ): void => {
      for (let index = 0; index < side * side; index++) {
        const x = left + (((index % side) + random()) * size) / side;
        const y = top + ((Math.floor(index / side) + random()) * size) / side;
        if (canStandAt(context, { x, y })) stations.push({ x, y, angle: angle + random() * TURN, turns });
      }
    };
    if (guess) {
      const half = REACH.tiles - 0.3;
      const side = Math.round(26 * Math.sqrt(effort));
      scatter(
        guess.x - half,
        guess.y - half,
        2 * half,
        side,
        guess.angle - REACH.degrees,
        (2 * REACH.degrees) / TURN,
      );
    } else {
      const { width } = context.scene.grid;
      const side = clamp(Math.round(Math.sqrt((5000 * effort) / cells.length)), 2, 16);
      for (const cell of cells) scatter(cell % width, Math.floor(cell / width), 1, side, 0, FULL_CIRCLE);
    }
    return stations;
  }

  private isInReach(pose: MapPose): boolean {
    return !this.guess || isNear(pose, this.guess, REACH.tiles, REACH.degrees);
  }

  private outlineSearch(
    { lens, quirks }: Pick<Aligner, 'lens' | 'quirks'>,
    colorsFrom: OutlineSource = 'screenshot',
  ): OutlineSearch {
    const { isMirrored, fisheye } = quirks;
    const key = `${lens} ${isMirrored} ${fisheye !== undefined} ${colorsFrom}`;
    const known = this.searches.get(key);
    if (known) return known;
    const { scene, state } = this.context;
    const { x, y, z, pitch } = state.pose;
    const row = (OUTLINE_ROWS / 2) * (1 + tan(pitch) / this.expected.up);
    const horizon = { row, above: scene.wallHeight - z, below: z - groundAt(scene, x, y) };
    const outline = findOutline(
      undoImageQuirks(this.screenshot, { isMirrored }),
      horizon,
      colorsFrom === 'scene' ? scene : undefined,
    );
    const search = new OutlineSearch(
      this.context,
      outline,
      lens !== 'flat',
      fisheye !== undefined || lens === 'panorama',
    );
    this.searches.set(key, search);
    return search;
  }

  private aligner(lens: Lens, quirks: Quirks): Aligner {
    return new Aligner(this.context, this.pyramid, lens, quirks);
  }

  /** Refines a lead and finds its bugs. If they are not the quirks that it was aligned with, it is aligned again. */
  private examine(lead: Lead): Finalist {
    let best = this.exact(this.bestCell(this.bestLens(lead)));
    let findings = this.findingsOf(best);
    // Aligning is blind to these two.
    const { swapsRedAndBlue, sideGains, ...quirks } = findings.fixed.quirks;
    const { isMirrored, isUpsideDown } = quirks;
    const keyOf = (each: Quirks): string => JSON.stringify(Object.entries(each).sort());
    if (keyOf(quirks) !== keyOf(best.aligner.quirks)) {
      const aligner = this.aligner(best.aligner.lens, quirks);
      best = this.exact(this.bestCell({ ...aligner.align(best.view, FINE, 4, 'both'), aligner }));
      findings = this.findingsOf(best);
    }
    const { view, aligner } = best;
    const cost = aligner.costOf(view, FINE);
    const marks = findings.rest;
    const isClean =
      countMarked(marks) < 0.003 * marks.length || findOverlays(marks, this.screenshot).length > 0;
    const isExplained = cost < 0.05 || (isClean && cost < WORST_FIT);
    const away = this.guess ? Math.min(this.remoteness(view), 3) : 0;
    return {
      view,
      aligner,
      cost,
      findings,
      isExplained,
      score:
        cost +
        findings.left +
        0.015 * findings.steps.length +
        (isMirrored || isUpsideDown ? 0.002 : 0) +
        0.005 * away,
    };
  }

  private findingsOf(lead: Lead): BugFindings {
    return findBugs(this.context.scene, this.roundedState(lead), this.screenshot, false);
  }

  private bestLens(lead: Lead): Lead {
    if (lead.cost < 0.03) return lead;
    const { lens, quirks } = lead.aligner;
    const [same, other] = [lens, otherLens(lens)].map((each): Lead => {
      const aligner = this.aligner(each, quirks);
      const { view } = aligner.align(lead.view, COARSE, 6, 'both');
      return { ...aligner.align(view, FINE, 6, 'both'), aligner };
    });
    return other.cost < 0.85 * Math.min(same.cost, lead.cost)
      ? other
      : same.cost < 0.9 * lead.cost
        ? same
        : lead;
  }

  /** A grid repeats itself, so the same pose in another cell, or turned by a multiple of 90°, may fit as well or better. */
  private twinsOf({ view, aligner }: Lead): Candidate[] {
    const { width } = this.context.scene.grid;
    const search = this.outlineSearch(aligner);
    const { guess } = this;
    const places = guess
      ? Array.from({ length: 25 }, (_, at) => [
          Math.floor(guess.x) + (at % 5) - 2,
          Math.floor(guess.y) + Math.floor(at / 5) - 2,
        ])
      : this.cells.map((cell) => [cell % width, Math.floor(cell / width)]);
    const twins: Candidate[] = [];
    let [u, v] = [view.x - Math.floor(view.x), view.y - Math.floor(view.y)];
    for (let quarter = 0; quarter < 4; quarter++, [u, v] = [v, 1 - u]) {
      for (const [i, j] of places) {
        const twin = { ...view, x: i + u, y: j + v, angle: view.angle + 90 * quarter };
        if (!isNear(twin, view, 0.01, 1) && this.isInReach(twin) && canStandAt(this.context, twin))
          twins.push({ view: twin, cost: search.costOf(twin) });
      }
    }
    // A close-up's outline says little, so every twin whose outline is about as good as this view's is drawn.
    const limit = search.costOf(view) + 0.08;
    const alike = twins.sort(byCost).filter(({ cost }, rank) => rank < 100 || (cost < limit && rank < 4000));
    const recost = (items: Candidate[], level: number, margin: number): Candidate[] => {
      const own = aligner.costOf(view, level);
      const costed = items.map((twin) => ({ view: twin.view, cost: aligner.costOf(twin.view, level) }));
      return costed.filter(({ cost }) => cost < own + margin).sort(byCost);
    };
    const close = recost(
      recost(recost(alike, TINY, 0.15).slice(0, 200), SMALL, 0.06).slice(0, 60),
      FINE,
      0.02,
    );
    return [{ view, cost: aligner.costOf(view, FINE) }, ...close].sort(byCost);
  }

  private bestCell(lead: Lead): Lead {
    return { ...lead, ...this.twinsOf(lead).find(({ view }) => canStandAt(this.context, view)) };
  }

  /** One flat wall looks the same from nearer with a wider lens, so a usual lens is kept wherever it fits as well. */
  private exact({ view, aligner }: Lead): Lead {
    const free = aligner.align(view, FINE, 5, 'both');
    const search = this.outlineSearch(aligner);
    const starts = this.usualSpreads().flatMap((spread): [View, Freedom][] => {
      const zoomed = search.zoomed(free.view, spread.across);
      return Math.abs(zoomed.up / spread.up - 1) < 0.04 ? [[{ ...zoomed, ...spread }, 'neither']] : [];
    });
    starts.push([search.zoomed(free.view, this.expected.across), 'up']);
    let finest: Candidate | undefined;
    for (const [zoomed, freedom] of starts) {
      // A long zoom may need a cell with more room behind it.
      const isFar = !isNear(zoomed, free.view, 0.1, 3);
      const start = isFar ? this.bestCell({ view: zoomed, cost: free.cost, aligner }).view : zoomed;
      if (!canStandAt(this.context, start)) continue;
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

  /** The distance from the guess, or else from the scene's start. A turn of 20° counts as one tile. */
  private remoteness({ x, y, angle }: MapPose): number {
    const from = this.guess ?? this.context.scene.player;
    return length(x - from.x, y - from.y) + Math.abs(shortTurn(from.angle, angle)) / 20;
  }

  /** Of the views that fit equally, takes the nearest. */
  private settle(best: Finalist): FoundCamera {
    const { aligner } = best;
    const twins = this.twinsOf(best);
    const equals = twins
      .filter(({ cost }) => cost <= twins[0].cost * 1.02 + 0.0003)
      .map(({ view }) => view)
      .sort((one, other) => this.remoteness(one) - this.remoteness(other));
    const [state, ...rivals] = equals.map((view) => this.roundedState({ view, aligner }));
    const findings = equals[0] === best.view ? best.findings : this.findingsOf({ ...best, view: equals[0] });
    const search = this.outlineSearch(aligner);
    const bugsOf = ({ findings: { steps } }: Finalist): string =>
      steps.map(({ change }) => Object.keys(change)).join();
    const other = this.finalists.find(
      (each) => each.isExplained && each.score < best.score + 0.01 && bugsOf(each) !== bugsOf(best),
    );
    const isFovAmbiguous = [0.85, 1.15]
      .map((zoom) => search.zoomed(best.view, best.view.across * zoom))
      .some(
        (view) => canStandAt(this.context, view) && aligner.costOf(view, FINE) <= best.cost * 1.05 + 0.001,
      );
    return {
      state,
      findings,
      isFovAmbiguous,
      mayHideSwap: findings.steps.length === 0 && this.mayHideSwap(best),
      otherFindings: other?.findings,
      rivals: rivals.map(({ pose: { x, y, angle } }) => ({ x, y, angle })),
    };
  }

  /** With opposite faces swapped, a corner looks just like the opposite corner. Only a guess can tell them apart. */
  private mayHideSwap({ view, aligner, cost }: Lead): boolean {
    if (this.guess) return false;
    const swapped = this.aligner(aligner.lens, { faces: turnedFaces(2) });
    const limit = cost * 1.05 + 0.001;
    return (
      swapped.costOf(view, FINE) > limit && this.bestCell({ view, cost, aligner: swapped }).cost <= limit
    );
  }

  private roundedState({ view, aligner }: Pick<Lead, 'view' | 'aligner'>): FrameState {
    const round = (value: number, unit: number): number => Math.round(value * unit) / unit;
    const place = { x: round(view.x, 10_000), y: round(view.y, 10_000) };
    const angle = round(((view.angle % 360) + 360) % 360, 100) % 360;
    const state = frameStateFor(
      this.context,
      { ...view, ...(canStandAt(this.context, place) && place), angle },
      aligner.lens,
    );
    const { fov, verticalFov = fov } = state.camera;
    return {
      ...state,
      camera: { ...state.camera, fov: round(fov, 100), verticalFov: round(verticalFov, 100) },
    };
  }
}

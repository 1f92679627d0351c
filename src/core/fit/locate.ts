// Finds the view that best explains a screenshot: outlines give candidates, small frames rank them, and the best are
// aligned. The search widens, to other lenses and to the usual faults, only while nothing explains the picture.
// Each fault is still tried from the best view, since a wrong camera can hide one.

import { verticalFocalLength } from '../cast/lens.ts';
import { GridcastError } from '../errors.ts';
import type { Bitmap } from '../image/bitmap.ts';
import { clamp } from '../math/clamp.ts';
import { randomStream } from '../math/random.ts';
import { length, shortTurn, tan } from '../math/trig.ts';
import { groundAt } from '../scene/layout.ts';
import type { FrameState, Lens } from '../scene/scene.ts';
import { grouped } from '../words.ts';
import { Aligner, COARSE, Copies, FINE, type Freedom, SMALL, TINY } from './align.ts';
import {
  byCost,
  type Candidate,
  distinct,
  FULL_CIRCLE,
  OutlineSearch,
  type Station,
  TURN,
} from './candidates.ts';
import { type Findings, tryFaults } from './diagnose.ts';
import { countMarked, findOverlays } from './match.ts';
import { findOutline, OUTLINE_ROWS } from './outline.ts';
import { mendScreenshot, type Quirks, turnedFaces } from './quirks.ts';
import {
  canStandAt,
  cornerOf,
  isNear,
  type Setting,
  type Spread,
  type Stand,
  stateOf,
  type View,
} from './view.ts';

export interface Location {
  /** Rounded, so that the flags that are printed give this very frame. */
  readonly state: FrameState;
  readonly findings: Findings;
  /** Other places that show the same picture. */
  readonly rivals: readonly Stand[];
  /** Whether another field of view shows it too. */
  readonly isLensOpen: boolean;
  /** Other faults that explain it as well, from another pose. */
  readonly otherFindings?: Findings;
}

/** How far from a guess the search looks first. */
export const REACH = { tiles: 1.5, degrees: 26 };
const MOST_CELLS = 16_384;
/** A view that costs more than this is no fit. */
const WORST_FIT = 0.5;
/** A view with a fault must cost less than this share of the best one without it. */
const CLEARLY_BETTER = 0.9;

/** One pass of the search. */
interface Round {
  readonly quirks: readonly Quirks[];
  /** Candidates come from an outline, whose first colours are the screenshot's or the scene's, or are close-ups, which have none. */
  readonly source: OutlineSource | 'close-ups';
  /** Whether it tries other fields of view, and whether the other of the flat and the angular lens. */
  readonly triesSpreads: boolean;
  readonly swapsLens?: boolean;
  /** How many candidates each stage keeps, against the first round. */
  readonly effort: number;
}

type OutlineSource = 'screenshot' | 'scene';

/** Faults that change only some faces leave the others to be found by one of these. */
const FAULTS: readonly Quirks[] = [
  { faces: turnedFaces(0, true) },
  ...[2, 1, 3].map((turns) => ({ faces: turnedFaces(turns) })),
  { isUpsideDown: true },
  { isMirrored: true },
  { fisheye: 'all' },
];

const ROUNDS: readonly Round[] = [
  { quirks: [{}], source: 'screenshot', triesSpreads: false, effort: 1 },
  { quirks: [{}], source: 'screenshot', triesSpreads: true, effort: 1.5 },
  { quirks: [{}], source: 'close-ups', triesSpreads: true, effort: 3 },
  { quirks: [{}], source: 'screenshot', triesSpreads: true, swapsLens: true, effort: 1 },
  { quirks: FAULTS, source: 'screenshot', triesSpreads: false, effort: 1 },
  { quirks: [{}], source: 'scene', triesSpreads: true, effort: 3 },
  { quirks: FAULTS, source: 'close-ups', triesSpreads: true, effort: 1.5 },
  { quirks: FAULTS, source: 'scene', triesSpreads: true, effort: 1 },
];

/** Views to rank by their pixels, and the few with the best outlines. */
interface Pool {
  readonly views: readonly View[];
  readonly favorites: readonly View[];
}

/** Many casters step by equal angles, which is no fault. */
const otherLens = (lens: Lens): Lens => (lens === 'angular' ? 'flat' : 'angular');

interface Lead extends Candidate {
  readonly aligner: Aligner;
}

interface Finalist extends Lead {
  readonly findings: Findings;
  /** Lower is better: its cost, what still differs, and a little for each fault that it needs. */
  readonly score: number;
  /** Whether next to nothing differs, but for overlays. */
  readonly isExplained: boolean;
}

/** Nothing, if no view fits. `shot` has an alpha of 0 where it is to be left out. */
export function locate(setting: Setting, shot: Bitmap, guess?: Stand): Location | undefined {
  if (setting.state.camera.fov > 150) {
    throw new GridcastError({
      file: setting.scene.file,
      cause: `a camera cannot be fitted from a field of view of ${setting.state.camera.fov}°`,
      remedy: "Give your caster's, up to 150, with --fov.",
    });
  }
  return new Search(setting, shot, guess).run();
}

class Search {
  private readonly copies: Copies;
  private readonly expected: Spread;
  private readonly cells: number[] = [];
  private readonly finalists: Finalist[] = [];
  private readonly examined: Lead[] = [];
  private readonly searches = new Map<string, OutlineSearch>();

  constructor(
    private readonly setting: Setting,
    private readonly shot: Bitmap,
    /** Dropped if nothing fits near it. */
    private guess: Stand | undefined,
  ) {
    const { camera } = setting.state;
    const { width, cells } = setting.scene.grid;
    this.copies = new Copies(shot);
    this.expected = { across: tan(camera.fov / 2), up: camera.height / 2 / verticalFocalLength(camera) };
    for (let cell = 0; cell < cells.length && this.cells.length <= MOST_CELLS; cell++)
      if (canStandAt(setting, { x: (cell % width) + 0.5, y: Math.floor(cell / width) + 0.5 }))
        this.cells.push(cell);
  }

  run(): Location | undefined {
    const isSmall = this.cells.length <= MOST_CELLS;
    if (!isSmall && !this.guess) {
      throw new GridcastError({
        file: this.setting.scene.file,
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
    this.finalists.unshift(...this.withHiddenFault(this.finalists[0]));
    for (const lead of this.otherReadings(this.finalists[0])) this.finalists.push(this.examine(lead));
    this.finalists.sort((one, other) => one.score - other.score);
    return this.finalists[0];
  }

  /**
   * A wrong camera can bring a fault within the tolerance, as a taller field of view does for a fisheye in a small picture.
   * So each fault is aligned with a camera of its own. One that then fits clearly better outranks `best`.
   */
  private withHiddenFault(best: Finalist): Finalist[] {
    const { view, aligner, findings } = best;
    const lenses = new Set([this.setting.state.camera.lens, aligner.lens]);
    const roughLimit = aligner.costOf(view, COARSE) + 0.1;
    const [lead] = [...FAULTS, { fisheye: 'walls' } as const]
      .filter((fault) => Object.keys(fault).every((key) => !aligner.quirks[key as keyof Quirks]))
      .flatMap((fault) =>
        // The other lens may itself have been standing in for a fisheye.
        [...('fisheye' in fault ? lenses : [aligner.lens])].flatMap((lens): Lead[] => {
          const faulty = this.aligner(lens, { ...aligner.quirks, ...fault });
          const rough = faulty.align(view, COARSE, 6, 'both');
          return rough.cost < roughLimit
            ? [{ ...faulty.align(rough.view, FINE, 6, 'both'), aligner: faulty }]
            : [];
        }),
      )
      .filter((each) => this.isInReach(each.view))
      .sort(byCost);
    if (!lead) return [];
    // A finalist's cost includes the caster's rounding, which aligning hides, so both are compared as aligned.
    const { cost } = aligner.align(view, FINE, 6, 'both');
    if (lead.cost >= CLEARLY_BETTER * cost) return [];
    const rival = this.examine(lead);
    const isBetter =
      rival.findings.steps.length > findings.steps.length && (rival.isExplained || rival.score < best.score);
    return isBetter ? [{ ...rival, score: Math.min(rival.score, best.score - (cost - lead.cost)) }] : [];
  }

  /**
   * A view of few walls has other readings, which must be ruled out before a fault is named. Swapped textures look like
   * another wall with no fault, and a mirrored picture looks like mirrored textures from the mirrored pose.
   */
  private otherReadings({ view, aligner, cost, findings }: Finalist): Lead[] {
    const { isMirrored, faces } = aligner.quirks;
    const reflected = { ...view, x: 2 * Math.floor(view.x) + 1 - view.x, angle: 180 - view.angle };
    const readings: [View, Quirks][] = findings.steps.length > 0 ? [[view, {}]] : [];
    if (isMirrored || faces?.some((face) => face.isMirrored))
      readings.push([reflected, isMirrored ? FAULTS[0] : { isMirrored: true }]);
    return readings
      .map(([from, quirks]) =>
        this.bestCell({ view: from, cost: Infinity, aligner: this.aligner(aligner.lens, quirks) }),
      )
      .filter((lead) => lead.cost < cost + 0.02 && !isNear(lead.view, view, 0.01, 1));
  }

  /** The best view for each set of quirks. */
  private leadsOf(round: Round): Lead[] {
    const { effort, triesSpreads, source } = round;
    const freedom = triesSpreads ? 'both' : 'neither';
    const own = this.setting.state.camera.lens;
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

  /** Views that walls all but fill. Only the texture can place them, and the nearer the wall, the more it takes. */
  private closeUps(count: number): View[] {
    const { guess, cells, setting, expected } = this;
    const search = this.outlineSearch({ lens: 'flat', quirks: {} });
    const { width } = setting.scene.grid;
    const random = randomStream(count);
    const either = (most: number): number => most * (2 * random() - 1);
    const views: View[] = [];
    for (let tries = 0; tries < 60 * count && views.length < count && cells.length > 0; tries++) {
      const cell = cells[Math.floor(random() * cells.length)];
      const x = guess ? guess.x + either(REACH.tiles - 0.4) : (cell % width) + random();
      const y = guess ? guess.y + either(REACH.tiles - 0.4) : Math.floor(cell / width) + random();
      const view = { x, y, angle: guess ? guess.angle + either(REACH.degrees) : 360 * random(), ...expected };
      const depth = search.depthAhead(view) * 2 * expected.up;
      if (depth > 0.08 && depth < 1.3 && random() * depth < 0.35 && canStandAt(setting, view))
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
    // Where the outline leaves the view open, as before a near wall, only many views will find the texture's place.
    const level = found.filter(({ cost }) => cost < found[0].cost + 0.06);
    const { player } = this.setting.scene;
    const starts = [this.guess, player, cornerOf(player), this.guess && cornerOf(this.guess)].flatMap(
      (start) =>
        start && canStandAt(this.setting, start) && this.isInReach(start)
          ? [{ x: start.x, y: start.y, angle: start.angle, ...this.expected }]
          : [],
    );
    const views = [...best, ...distinct(level, 300 * effort, 0.04, 3)].map(({ view }) => view);
    const favorites = distinct(best, 8, 0.05, 1).map(
      ({ view }) => search.improve(view, 300, triesSpreads).view,
    );
    return { views: [...starts, ...views], favorites: [...starts, ...favorites] };
  }

  /** The scene's, and those of the tutorials: walls of the frame's height ÷ distance, or square pixels. */
  private usualSpreads(): Spread[] {
    const shape = this.shot.height / this.shot.width;
    const usual = [0.45, tan(30), 0.66, 0.8, 1].flatMap((across) =>
      [0.5, across * shape].map((up) => ({ across, up })),
    );
    const isLike = (one: Spread, other: Spread): boolean =>
      Math.abs(one.across / other.across - 1) + Math.abs(one.up / other.up - 1) < 0.05;
    return [this.expected, ...usual].filter(
      (one, index, all) => all.findIndex((other) => isLike(one, other)) === index,
    );
  }

  /** Spread at random, so that walls that look alike are each met at another place along their texture. */
  private stations(effort: number): Station[] {
    const { guess, cells, setting } = this;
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
        if (canStandAt(setting, { x, y })) stations.push({ x, y, angle: angle + random() * TURN, turns });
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
      const { width } = setting.scene.grid;
      const side = clamp(Math.round(Math.sqrt((5000 * effort) / cells.length)), 2, 16);
      for (const cell of cells) scatter(cell % width, Math.floor(cell / width), 1, side, 0, FULL_CIRCLE);
    }
    return stations;
  }

  private isInReach(stand: Stand): boolean {
    return !this.guess || isNear(stand, this.guess, REACH.tiles, REACH.degrees);
  }

  private outlineSearch(
    { lens, quirks }: Pick<Aligner, 'lens' | 'quirks'>,
    colorsFrom: OutlineSource = 'screenshot',
  ): OutlineSearch {
    const { isMirrored, fisheye } = quirks;
    const key = `${lens} ${isMirrored} ${fisheye !== undefined} ${colorsFrom}`;
    const known = this.searches.get(key);
    if (known) return known;
    const { scene, state } = this.setting;
    const { x, y, z, pitch } = state.pose;
    const row = (OUTLINE_ROWS / 2) * (1 + tan(pitch) / this.expected.up);
    const horizon = { row, above: scene.wallHeight - z, below: z - groundAt(scene, x, y) };
    const outline = findOutline(
      mendScreenshot(this.shot, { isMirrored }),
      horizon,
      colorsFrom === 'scene' ? scene : undefined,
    );
    const search = new OutlineSearch(
      this.setting,
      outline,
      lens !== 'flat',
      fisheye !== undefined || lens === 'panorama',
    );
    this.searches.set(key, search);
    return search;
  }

  private aligner(lens: Lens, quirks: Quirks): Aligner {
    return new Aligner(this.setting, this.copies, lens, quirks);
  }

  /** Makes a lead exact, and finds its faults. They may be fewer than its quirks, or more, so it is aligned again. */
  private examine(lead: Lead): Finalist {
    let best = this.exact(this.bestCell(this.bestLens(lead)));
    let findings = this.findingsOf(best);
    const { faces, fisheye, isMirrored, isUpsideDown, flipsTextures } = findings.mended.quirks;
    const quirks = { faces, fisheye, isMirrored, isUpsideDown, flipsTextures };
    if (JSON.stringify(quirks) !== JSON.stringify(best.aligner.quirks)) {
      const aligner = this.aligner(best.aligner.lens, quirks);
      best = this.exact(this.bestCell({ ...aligner.align(best.view, FINE, 4, 'both'), aligner }));
      findings = this.findingsOf(best);
    }
    const { view, aligner } = best;
    const cost = aligner.costOf(view, FINE);
    const marks = findings.rest;
    const isClean = countMarked(marks) < 0.003 * marks.length || findOverlays(marks, this.shot).length > 0;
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

  private findingsOf(lead: Lead): Findings {
    return tryFaults(this.setting.scene, this.roundedState(lead), this.shot, false);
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

  /** A grid repeats itself, so the same stand in another cell, or turned by quarters, may fit as well or better. */
  private twinsOf({ view, aligner }: Lead): Candidate[] {
    const { width } = this.setting.scene.grid;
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
        if (!isNear(twin, view, 0.01, 1) && this.isInReach(twin) && canStandAt(this.setting, twin))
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
    return { ...lead, ...this.twinsOf(lead).find(({ view }) => canStandAt(this.setting, view)) };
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
      if (!canStandAt(this.setting, start)) continue;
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

  /** From the guess, or else from the scene's start, in tiles and twenties of degrees. */
  private remoteness({ x, y, angle }: Stand): number {
    const from = this.guess ?? this.setting.scene.player;
    return length(x - from.x, y - from.y) + Math.abs(shortTurn(from.angle, angle)) / 20;
  }

  /** Of the views that fit equally, takes the nearest. */
  private settle(best: Finalist): Location {
    const { aligner } = best;
    const twins = this.twinsOf(best);
    const equals = twins
      .filter(({ cost }) => cost <= twins[0].cost * 1.02 + 0.0003)
      .map(({ view }) => view)
      .sort((one, other) => this.remoteness(one) - this.remoteness(other));
    const [state, ...rivals] = equals.map((view) => this.roundedState({ view, aligner }));
    const findings = equals[0] === best.view ? best.findings : this.findingsOf({ ...best, view: equals[0] });
    const search = this.outlineSearch(aligner);
    const faultsOf = ({ findings: { steps } }: Finalist): string =>
      steps.map(({ change }) => Object.keys(change)).join();
    const other = this.finalists.find(
      (each) => each.isExplained && each.score < best.score + 0.01 && faultsOf(each) !== faultsOf(best),
    );
    const isLensOpen = [0.85, 1.15]
      .map((zoom) => search.zoomed(best.view, best.view.across * zoom))
      .some(
        (view) => canStandAt(this.setting, view) && aligner.costOf(view, FINE) <= best.cost * 1.05 + 0.001,
      );
    return {
      state,
      findings,
      isLensOpen,
      otherFindings: other?.findings,
      rivals: rivals.map(({ pose: { x, y, angle } }) => ({ x, y, angle })),
    };
  }

  private roundedState({ view, aligner }: Pick<Lead, 'view' | 'aligner'>): FrameState {
    const round = (value: number, unit: number): number => Math.round(value * unit) / unit;
    const place = { x: round(view.x, 10_000), y: round(view.y, 10_000) };
    const angle = round(((view.angle % 360) + 360) % 360, 100) % 360;
    const state = stateOf(
      this.setting,
      { ...view, ...(canStandAt(this.setting, place) && place), angle },
      aligner.lens,
    );
    const { fov, verticalFov = fov } = state.camera;
    return {
      ...state,
      camera: { ...state.camera, fov: round(fov, 100), verticalFov: round(verticalFov, 100) },
    };
  }
}

// The views that a search may consider: where the camera can stand, with which fields of view, and which views are alike.

import type { Bitmap } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { clamp } from '../../base/math/clamp.ts';
import { randomStream } from '../../base/math/random.ts';
import { length, shortTurn, tan } from '../../base/math/trig.ts';
import { grouped, rounded } from '../../base/words.ts';
import { verticalFocalLength } from '../../render/frame/lens.ts';
import { groundAt } from '../../render/model/layout.ts';
import type { Lens } from '../../render/model/scene.ts';
import { Aligner, FINE, Pyramid, SMALL, TINY } from './align.ts';
import { findOutline, OUTLINE_ROWS } from './outline.ts';
import {
  byCost,
  FULL_CIRCLE,
  OutlineSearch,
  type ScoredView,
  type Station,
  TURN,
  WORST_OUTLINE,
} from './outline-search.ts';
import { type Quirks, undoImageQuirks } from './quirks.ts';
import { canStandAt, isNear, type MapPose, type SearchContext, type Spread, type View } from './view.ts';

/** How far from a guess the search looks. */
const REACH = { tiles: 1.5, degrees: 26 };
/** The most cells that are searched without a guess. */
const MOST_CELLS = 16_384;

/** In a close-up, the frame is at most this many tiles tall at the wall ahead. */
const CLOSE_UP = 1.3;

/** Whose colours an outline is first guessed from. */
export type OutlineSource = 'screenshot' | 'scene';

/** A view, and the raycaster that it is drawn with. */
export interface Candidate extends ScoredView {
  readonly aligner: Aligner;
}

export class SearchSpace {
  /** The scene's own fields of view. */
  readonly expected: Spread;
  private readonly pyramid: Pyramid;
  /** The open cells, as columns and rows: those around the guess, or else all. */
  private readonly cells: (readonly [number, number])[] = [];
  private readonly searches = new Map<string, OutlineSearch>();

  constructor(
    readonly context: SearchContext,
    readonly screenshot: Bitmap,
    readonly guess: MapPose | undefined,
  ) {
    const { camera } = context.state;
    const { file, grid } = context.scene;
    this.pyramid = new Pyramid(screenshot);
    this.expected = { across: tan(camera.fov / 2), up: camera.height / 2 / verticalFocalLength(camera) };
    const [left, top] = guess ? [Math.floor(guess.x) - 2, Math.floor(guess.y) - 2] : [0, 0];
    const { width, height } = guess ? { width: 5, height: 5 } : grid;
    for (let j = top; j < top + height && this.cells.length <= MOST_CELLS; j++)
      for (let i = left; i < left + width; i++)
        if (canStandAt(context, { x: i + 0.5, y: j + 0.5 })) this.cells.push([i, j]);
    if (this.cells.length > MOST_CELLS) {
      throw new GridcastError({
        file,
        code: 'over-limit',
        cause: `the level has more than ${grouped(MOST_CELLS)} open cells, too many to search for the camera`,
        remedy: 'Give a first guess with --pose x,y,angle.',
      });
    }
  }

  /** The guess, moved out of any wall that it is in. */
  standingGuess(guess: MapPose): View {
    const inside = (at: number, cell: number): number => clamp(at, cell + 0.1, cell + 0.9);
    const places = [guess, ...this.cells.map(([i, j]) => ({ x: inside(guess.x, i), y: inside(guess.y, j) }))];
    const [view] = places
      .map(({ x, y }) => ({ x, y, angle: guess.angle, ...this.expected }))
      .filter((each) => this.allows(each))
      .sort((one, other) => this.remoteness(one) - this.remoteness(other));
    if (view) return view;
    throw new GridcastError({
      file: this.context.scene.file,
      code: 'no-open-cell',
      cause: `there is no open cell near the first guess, x ${rounded(guess.x)}, y ${rounded(guess.y)}`,
      remedy: 'Give --pose in tiles, where x counts columns and y rows from 0, or leave it out.',
    });
  }

  /** Whether a camera can stand there, within reach of any guess. */
  allows(pose: MapPose): boolean {
    const { guess, context } = this;
    return (!guess || isNear(pose, guess, REACH.tiles, REACH.degrees)) && canStandAt(context, pose);
  }

  /** The distance from the guess, or else from the scene's start. A turn of 20° counts as one tile. */
  remoteness({ x, y, angle }: MapPose): number {
    const from = this.guess ?? this.context.scene.player;
    return length(x - from.x, y - from.y) + Math.abs(shortTurn(from.angle, angle)) / 20;
  }

  /** The scene's fields of view, and those that tutorials use: wall height = frame height ÷ distance, or square pixels. */
  usualSpreads(): Spread[] {
    const shape = this.screenshot.height / this.screenshot.width;
    const usual = [0.45, tan(30), 0.66, 0.8, 1, tan(60)].flatMap((across) =>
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
  stations(effort: number): Station[] {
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
      const side = clamp(Math.round(Math.sqrt((5000 * effort) / cells.length)), 2, 16);
      for (const [i, j] of cells) scatter(i, j, 1, side, 0, FULL_CIRCLE);
    }
    return stations;
  }

  /** Whether a view has the screenshot's outline, with a floor or a ceiling in sight. */
  hasOutline({ view, aligner }: Candidate): boolean {
    const search = this.outlineSearch(aligner);
    return search.costOf(view) < WORST_OUTLINE && search.depthAhead(view) * 2 * view.up > CLOSE_UP;
  }

  /** Random views that are almost filled by a wall. Only the texture can place these, so nearer walls get more samples. */
  closeUps(count: number): View[] {
    const { guess, cells, context, expected } = this;
    const search = this.outlineSearch({ lens: 'flat', quirks: {} });
    const random = randomStream(count);
    const either = (most: number): number => most * (2 * random() - 1);
    const views: View[] = [];
    for (let tries = 0; tries < 60 * count && views.length < count && cells.length > 0; tries++) {
      const [i, j] = cells[Math.floor(random() * cells.length)];
      const x = guess ? guess.x + either(REACH.tiles - 0.4) : i + random();
      const y = guess ? guess.y + either(REACH.tiles - 0.4) : j + random();
      const view = { x, y, angle: guess ? guess.angle + either(REACH.degrees) : 360 * random(), ...expected };
      const depth = search.depthAhead(view) * 2 * expected.up;
      if (depth > 0.08 && depth < CLOSE_UP && random() * depth < 0.35 && canStandAt(context, view))
        views.push(view);
    }
    return views;
  }

  outlineSearch(
    { lens, quirks }: Pick<Aligner, 'lens' | 'quirks'>,
    colorsFrom: OutlineSource = 'screenshot',
  ): OutlineSearch {
    const { isMirrored } = quirks;
    const hasFisheye = quirks.fisheye === 'all' || quirks.fisheye === 'walls';
    const key = `${lens} ${isMirrored} ${hasFisheye} ${colorsFrom}`;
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
      hasFisheye || lens === 'panorama',
    );
    this.searches.set(key, search);
    return search;
  }

  aligner(lens: Lens, quirks: Quirks): Aligner {
    return new Aligner(this.context, this.pyramid, lens, quirks);
  }

  /** A grid repeats itself, so the same pose in another cell, or turned by a multiple of 90°, may fit as well or better. */
  lookalikesOf({ view, aligner }: Candidate): ScoredView[] {
    const search = this.outlineSearch(aligner);
    const lookalikes: ScoredView[] = [];
    let [u, v] = [view.x - Math.floor(view.x), view.y - Math.floor(view.y)];
    for (let quarter = 0; quarter < 4; quarter++, [u, v] = [v, 1 - u]) {
      for (const [i, j] of this.cells) {
        const lookalike = { ...view, x: i + u, y: j + v, angle: view.angle + 90 * quarter };
        if (!isNear(lookalike, view, 0.01, 1) && this.allows(lookalike))
          lookalikes.push({ view: lookalike, cost: search.costOf(lookalike) });
      }
    }
    // A close-up's outline says little, so every lookalike whose outline is about as good as this view's is drawn.
    const limit = search.costOf(view) + 0.08;
    const alike = lookalikes
      .sort(byCost)
      .filter(({ cost }, rank) => rank < 100 || (cost < limit && rank < 4000));
    const recost = (items: ScoredView[], level: number, margin: number): ScoredView[] => {
      const own = aligner.costOf(view, level);
      const costed = items.map((lookalike) => ({
        view: lookalike.view,
        cost: aligner.costOf(lookalike.view, level),
      }));
      return costed.filter(({ cost }) => cost < own + margin).sort(byCost);
    };
    const close = recost(
      recost(recost(alike, TINY, 0.15).slice(0, 200), SMALL, 0.06).slice(0, 60),
      FINE,
      0.02,
    );
    return [{ view, cost: aligner.costOf(view, FINE) }, ...close].sort(byCost);
  }

  /** The lookalike that fits best. */
  bestCell(candidate: Candidate): Candidate {
    return { ...candidate, ...this.lookalikesOf(candidate).find(({ view }) => this.allows(view)) };
  }
}

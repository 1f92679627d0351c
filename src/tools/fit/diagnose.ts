// Tries each common raycaster bug on one view. A bug is reported if simulating it fixes many pixels and breaks almost
// none.

import type { Bitmap } from '../../base/bitmap.ts';
import { sum } from '../../base/math/lists.ts';
import { FACES, type FrameState, type Scene } from '../../render/model/scene.ts';
import { CASTER_TOLERANCE, countMarked, markBlobs, markDifferences, type Tolerance } from './match.ts';
import { drawLayout, FLOORS, type Layout, PARTS } from './parts.ts';
import { drawWithQuirks, type Quirks, readingsOf, turnedFaces, undoImageQuirks } from './quirks.ts';
import { type Remainder, sortRemainder } from './remainder.ts';
import { type FramePair, guessShadings, type Shading } from './shading.ts';
import { cornerOf } from './view.ts';

/** One comparison of the screenshot with our frame, simulating some quirks. */
export interface Trial {
  readonly quirks: Quirks;
  readonly pair: FramePair;
  readonly shading: Shading;
  /** Which of the sampled pixels differ. */
  readonly mask: Uint8Array;
  readonly count: number;
}

export interface BugFindings {
  /** The trial with no bugs, and the trial with all those that were kept. Both read the level in the same way. */
  readonly plain: Trial;
  readonly fixed: Trial;
  /** Each bug that was kept, and the share of the difference that it took away. */
  readonly steps: readonly { readonly change: Quirks; readonly share: number }[];
  /** The tolerance that suits this screenshot's noise. */
  readonly tolerance: Tolerance;
  /** What the blobs that still differ are. */
  readonly remainder: Remainder;
  /** The share of the frame that is wall and still differs. */
  readonly left: number;
}

const SAMPLES = 20_000;
const MOST_BUGS = 3;
/** A bug must fix at least this share of the frame. */
const LEAST_FIXED = 0.0008;
/** If more than this share of the walls still differs, the view is wrong, and whatever a bug fixed was chance. */
const MOST_LEFT = 0.3;

/** With `mayMove`, the corner-start bug is tried too. Pixels of `screenshot` with an alpha of 0 are ignored. */
export function findBugs(scene: Scene, state: FrameState, screenshot: Bitmap, mayMove: boolean): BugFindings {
  const runner = new TrialRunner(scene, state, screenshot);
  const plains = readingsOf(scene).map((reading) => runner.run(reading));
  // The other reading must be clearly nearer to come first.
  if (plains.length > 1 && plains[1].count < plains[0].count - runner.leastFixed) plains.reverse();
  plains[0] = withRounding(runner, plains[0]);
  let best = explain(runner, plains[0], mayMove);
  // A bug can make the right reading look no better than the wrong one.
  if (plains.length > 1 && best.plain.count >= runner.leastFixed && !isSettled(best, runner)) {
    const other = explain(runner, plains[1], mayMove);
    if (penaltyOf(other, runner) < penaltyOf(best, runner)) best = other;
  }
  const { plain, fixed, kept } = best;
  const { area, left } = runner.walls(fixed);
  const { tolerance, samples } = runner;
  // Marking every pixel is slow, and tells nothing more if much of the walls differs.
  const remainder =
    left > MOST_LEFT * area
      ? { share: fixed.count / samples, overlays: [], wrongPlanes: [], areWallsRight: false }
      : sortRemainder(markBlobs(fixed, tolerance), fixed.pair.layout.parts, screenshot);
  // Scattered pixels come from rounding, so they do not count towards the difference to explain.
  const whole = plain.count - fixed.count + remainder.share * samples;
  const steps = kept.map(({ change, pixels }) => ({ change, share: pixels / whole }));
  return { plain, fixed, steps, remainder, tolerance, left: left / samples };
}

/** The same trial with texel rows rounded to the nearest, if that removes most of its difference. */
function withRounding(runner: TrialRunner, plain: Trial): Trial {
  if (plain.count < runner.leastFixed) return plain;
  const rounded = runner.run({ ...plain.quirks, roundsTexelRows: true });
  return 2 * rounded.count < plain.count && runner.isClear(runner.tally(plain, rounded)) ? rounded : plain;
}

interface Explanation {
  readonly plain: Trial;
  readonly fixed: Trial;
  /** Each bug, and how many samples it fixed. */
  readonly kept: readonly { readonly change: Quirks; readonly pixels: number }[];
}

const countSwapped = ({ fixed }: Explanation): number =>
  fixed.quirks.faces?.filter(({ source }, face) => source !== face).length ?? 0;

/** Whether nearly all the walls match, with each texture on its own face. */
function isSettled(explanation: Explanation, runner: TrialRunner): boolean {
  const { area, left } = runner.walls(explanation.fixed);
  return left < 0.02 * area && countSwapped(explanation) === 0;
}

/** The samples that still differ, and a few more for each bug and each swapped face. */
function penaltyOf(explanation: Explanation, runner: TrialRunner): number {
  const { fixed, kept } = explanation;
  const seen = runner.tally(fixed, fixed).slice(0, FLOORS);
  const isOtherReading = fixed.quirks.faces?.every(
    ({ source }, face) => source === (face + 2) % 4 || seen[face].area < runner.leastFixed,
  );
  // Swapping all opposite faces is no bug: it is the other reading.
  return isOtherReading
    ? Infinity
    : fixed.count + runner.leastFixed * (kept.length + countSwapped(explanation));
}

/** Adds the bug that fixes most, for as long as one clearly helps. */
function explain(runner: TrialRunner, plain: Trial, mayMove: boolean): Explanation {
  const kept: Explanation['kept'][number][] = [];
  let fixed = plain;
  while (kept.length < MOST_BUGS && fixed.count >= runner.leastFixed) {
    const before = fixed;
    let best: { change: Quirks; trial: Trial } | undefined;
    for (const change of runner.suspects(before, mayMove)) {
      const trial = runner.run({ ...before.quirks, ...change });
      // Of two that do about as well, the one listed first is the more usual.
      const isBest = !best || trial.count < best.trial.count * 0.95 - runner.leastFixed / 2;
      if (isBest && runner.isClear(runner.tally(before, trial))) best = { change, trial };
      if (best && best.trial.count < runner.leastFixed) break;
    }
    if (!best) break;
    kept.push({ change: best.change, pixels: before.count - best.trial.count });
    fixed = best.trial;
  }
  const { area, left } = runner.walls(fixed);
  return left <= MOST_LEFT * area ? { plain, fixed, kept } : { plain, fixed: plain, kept: [] };
}

/** Counts of sampled pixels: all of them, those that a quirk fixes, those that it breaks, and those that still differ. */
interface Tally {
  area: number;
  fixed: number;
  broken: number;
  left: number;
}

function total(tallies: readonly Tally[]): Tally {
  const of = (key: keyof Tally): number => sum(tallies.map((tally) => tally[key]));
  return { area: of('area'), fixed: of('fixed'), broken: of('broken'), left: of('left') };
}

class TrialRunner {
  readonly samples: number;
  readonly leastFixed: number;
  readonly tolerance: Tolerance;
  private readonly stride: number;
  private readonly layouts = new Map<string, Layout>();

  constructor(
    private readonly scene: Scene,
    private readonly state: FrameState,
    private readonly screenshot: Bitmap,
  ) {
    this.stride = Math.ceil(Math.sqrt((screenshot.width * screenshot.height) / SAMPLES));
    this.samples = Math.ceil(screenshot.width / this.stride) * Math.ceil(screenshot.height / this.stride);
    this.leastFixed = Math.max(LEAST_FIXED * this.samples, 16);
    this.tolerance = isLossy(screenshot) ? { ...CASTER_TOLERANCE, levels: 10 } : CASTER_TOLERANCE;
  }

  run(quirks: Quirks): Trial {
    const { scene } = this;
    const { pose } = this.state;
    const state = quirks.startsOnCorner ? { ...this.state, pose: cornerOf(pose) ?? pose } : this.state;
    const key = `${quirks.fisheye} ${quirks.startsOnCorner}`;
    const layout = this.layouts.get(key) ?? drawLayout(scene, state, quirks);
    this.layouts.set(key, layout);
    const ours = drawWithQuirks(scene, state, quirks);
    const pair = { screenshot: undoImageQuirks(this.screenshot, quirks), ours, layout };
    const trials: Trial[] = [];
    for (const shading of guessShadings(pair)) {
      const mask = markDifferences(pair, shading, this.tolerance, this.stride);
      const count = countMarked(mask, this.screenshot, this.stride);
      // Any shading curve fixes a few pixels by chance. The true one fixes most of them.
      if (trials.length > 0 && count >= Math.min(trials[trials.length - 1].count, 0.6 * trials[0].count))
        break;
      trials.push({ quirks, pair, shading, mask, count });
      if (count < this.leastFixed) break;
    }
    return trials[trials.length - 1];
  }

  walls(trial: Trial): Tally {
    return total(this.tally(trial, trial).slice(0, FLOORS));
  }

  /** The quirks to try next, most common first. It is a generator because some are costly to work out. */
  *suspects(before: Trial, mayMove: boolean): Generator<Quirks> {
    const { quirks } = before;
    if (!quirks.swapsRedAndBlue) yield { swapsRedAndBlue: true };
    if (!quirks.faces) yield* this.faceTextures(before);
    if (!quirks.isMirrored) yield { isMirrored: true };
    if (!quirks.isUpsideDown) yield { isUpsideDown: true };
    if (!quirks.fisheye && this.state.camera.lens !== 'panorama')
      yield* [{ fisheye: 'all' }, { fisheye: 'walls' }, { fisheye: 'reversed' }];
    if (!quirks.flipsTextures) yield { flipsTextures: true };
    if (!quirks.transposesTextures) yield { transposesTextures: true };
    if (!quirks.swapsFloorAndCeiling) yield { swapsFloorAndCeiling: true };
    if (mayMove && !quirks.startsOnCorner && cornerOf(this.state.pose)) yield { startsOnCorner: true };
  }

  /**
   * Finds mirrored or swapped textures. Faces do not overlap, so one frame tests a variant on all four, and each keeps
   * its best.
   */
  private *faceTextures(before: Trial): Generator<Quirks> {
    const differ = this.scene.tiles.some(({ wall }) => wall && new Set(Object.values(wall)).size > 1);
    const faces = turnedFaces(0);
    const least = this.tally(before, before).map(({ left }) => left);
    let isChanged = false;
    for (const turns of differ ? [0, 2, 1, 3] : [0]) {
      for (const isMirrored of turns === 0 ? [true] : [false, true]) {
        if (FACES.every((_, face) => least[face] < this.leastFixed)) break;
        const looks = turnedFaces(turns, isMirrored);
        const tallies = this.tally(before, this.run({ ...before.quirks, faces: looks }));
        for (const [face, look] of looks.entries()) {
          const { left, area } = tallies[face];
          // A texture with more contrast lets more pixels pass, so another face's must do far better.
          const most = (turns === 0 ? 0.9 : 0.4) * least[face];
          if (left > most - this.leastFixed / 2 || left > MOST_LEFT * area) continue;
          if (!this.isClear([tallies[face]])) continue;
          [faces[face], least[face], isChanged] = [look, left, true];
        }
      }
    }
    if (isChanged) yield { faces };
  }

  /** One tally for each part. The trials are lined up on the screenshot's original pixels, even if one has mirrored it. */
  tally(before: Trial, after: Trial): Tally[] {
    const { width, height } = this.screenshot;
    const { stride } = this;
    const tallies = Array.from({ length: PARTS }, () => ({ area: 0, fixed: 0, broken: 0, left: 0 }));
    const [lastX, lastY] = [width - 1 - ((width - 1) % stride), height - 1 - ((height - 1) % stride)];
    const turnsX = before.quirks.isMirrored !== after.quirks.isMirrored;
    const turnsY = before.quirks.isUpsideDown !== after.quirks.isUpsideDown;
    for (let y = 0; y < height; y += stride) {
      for (let x = 0; x < width; x += stride) {
        const was = before.mask[(turnsY ? lastY - y : y) * width + (turnsX ? lastX - x : x)];
        const is = after.mask[y * width + x];
        const tally = tallies[after.pair.layout.parts[y * width + x]];
        tally.area++;
        tally.left += is;
        if (was > is) tally.fixed++;
        if (is > was) tally.broken++;
      }
    }
    return tallies;
  }

  /** A real bug breaks only stray pixels. The more it leaves unexplained, the fewer it may break. */
  isClear(tallies: readonly Tally[]): boolean {
    const { fixed, broken, left } = total(tallies);
    return fixed >= this.leastFixed && broken <= fixed * (left > fixed ? 0.08 : 0.25);
  }
}

/** A raycaster repeats a texel exactly down a wall. In a lossy file, or one made from it, many neighbours differ slightly. */
function isLossy({ width, height, data }: Bitmap): boolean {
  let [slight, all] = [0, 0];
  for (let pixel = Math.floor(height * 0.4) * width; pixel < Math.floor(height * 0.6) * width; pixel += 3) {
    const stepOf = (at: number): number => Math.abs(data[at] - data[at + width * 4]);
    const step = Math.max(stepOf(pixel * 4), stepOf(pixel * 4 + 1), stepOf(pixel * 4 + 2));
    if (step > 0) all++;
    if (step === 1) slight++;
  }
  return slight > all / 20;
}

// Tries the usual faults on one view. A fault is kept if it mends many pixels and spoils almost none.

import type { Bitmap } from '../image/bitmap.ts';
import { sum } from '../math/lists.ts';
import { FACES, type FrameState, type Scene } from '../scene/scene.ts';
import {
  CASTER_TOLERANCE,
  countMarked,
  FLOORS,
  findShading,
  guessSideGains,
  type Layout,
  layoutOf,
  markDifferences,
  markPatches,
  PARTS,
  type Pair,
  type Shading,
  type Tolerance,
} from './match.ts';
import { drawWithQuirks, mendScreenshot, type Quirks, turnedFaces } from './quirks.ts';
import { cornerOf } from './view.ts';

/** The screenshot against our frame with some quirks. */
export interface Trial {
  readonly quirks: Quirks;
  readonly pair: Pair;
  readonly shading?: Shading;
  /** Of the pixels that are sampled. */
  readonly mask: Uint8Array;
  readonly count: number;
}

export interface Findings {
  /** With no quirk, and with all that were kept. */
  readonly plain: Trial;
  readonly mended: Trial;
  /** Each quirk that was kept, and the share of the difference that it took away. */
  readonly steps: readonly { readonly change: Quirks; readonly share: number }[];
  /** For this screenshot's noise. */
  readonly tolerance: Tolerance;
  /** The patches that still differ. */
  readonly rest: Uint8Array;
  /** The share of the pixels that still differ. */
  readonly left: number;
}

const SAMPLES = 40_000;
const MOST_FAULTS = 3;
/** A fault must mend at least this share of the frame. */
const LEAST_MENDED = 0.0008;
/** If more of the walls than this still differ, the view is wrong, and what a fault mends is chance. */
const MOST_LEFT = 0.3;

/** `mayMove` lets the start on the cell's corner be tried too. `shot` has an alpha of 0 where it is to be left out. */
export function tryFaults(scene: Scene, state: FrameState, shot: Bitmap, mayMove: boolean): Findings {
  const bench = new Bench(scene, state, shot);
  const plain = bench.run({});
  const kept: { change: Quirks; pixels: number }[] = [];
  let mended = plain;
  while (kept.length < MOST_FAULTS && mended.count >= bench.leastMended) {
    const before = mended;
    let best: { change: Quirks; trial: Trial } | undefined;
    for (const change of bench.suspects(before, mayMove)) {
      const trial = bench.run({ ...before.quirks, ...change });
      // Of two that do about as well, the one listed first is the more usual.
      const isBest = !best || trial.count < best.trial.count * 0.95 - bench.leastMended / 2;
      if (isBest && bench.isClear(bench.tally(before, trial))) best = { change, trial };
      if (best && best.trial.count < bench.leastMended) break;
    }
    if (!best) break;
    kept.push({ change: best.change, pixels: before.count - best.trial.count });
    mended = best.trial;
  }
  const { area, left } = total(bench.tally(mended, mended).slice(0, FLOORS));
  const isSound = left <= MOST_LEFT * area;
  const last = isSound ? mended : plain;
  const rest = markPatches(last, bench.tolerance);
  // Scatter is a caster's rounding, and no part of what there is to explain.
  const whole = plain.count - last.count + (countMarked(rest) / rest.length) * bench.samples;
  const steps = isSound ? kept.map(({ change, pixels }) => ({ change, share: pixels / whole })) : [];
  return {
    plain,
    mended: last,
    steps,
    rest,
    tolerance: bench.tolerance,
    left: last.count / bench.samples,
  };
}

/** Sampled pixels: all, those that a change mends, those that it spoils, and those that differ after it. */
interface Tally {
  area: number;
  mended: number;
  spoiled: number;
  left: number;
}

function total(tallies: readonly Tally[]): Tally {
  const of = (key: keyof Tally): number => sum(tallies.map((tally) => tally[key]));
  return { area: of('area'), mended: of('mended'), spoiled: of('spoiled'), left: of('left') };
}

class Bench {
  readonly samples: number;
  readonly leastMended: number;
  readonly tolerance: Tolerance;
  private readonly stride: number;
  private readonly layouts = new Map<string, Layout>();

  constructor(
    private readonly scene: Scene,
    private readonly state: FrameState,
    private readonly shot: Bitmap,
  ) {
    this.stride = Math.ceil(Math.sqrt((shot.width * shot.height) / SAMPLES));
    this.samples = Math.ceil(shot.width / this.stride) * Math.ceil(shot.height / this.stride);
    this.leastMended = Math.max(LEAST_MENDED * this.samples, 16);
    this.tolerance = isLossy(shot) ? { ...CASTER_TOLERANCE, levels: 10 } : CASTER_TOLERANCE;
  }

  run(quirks: Quirks): Trial {
    const { scene } = this;
    const { pose } = this.state;
    const state = quirks.startsOnCorner ? { ...this.state, pose: cornerOf(pose) ?? pose } : this.state;
    const key = `${quirks.fisheye} ${quirks.startsOnCorner}`;
    const layout = this.layouts.get(key) ?? layoutOf(scene, state, quirks);
    this.layouts.set(key, layout);
    const ours = drawWithQuirks(scene, state, quirks);
    const pair = { shot: mendScreenshot(this.shot, quirks), ours, layout, sideGains: quirks.sideGains };
    const judge = (shading?: Shading): Trial => {
      const mask = markDifferences(pair, shading, this.tolerance, this.stride);
      return { quirks, pair, shading, mask, count: countMarked(mask) };
    };
    const unshaded = judge();
    let best = unshaded;
    for (const isRadial of [false, true]) {
      const shading = best.count >= this.leastMended && findShading(pair, isRadial);
      if (!shading) break;
      const shaded = judge(shading);
      // Any curve mends a few pixels by chance. The true one mends most.
      if (shaded.count >= Math.min(best.count, 0.6 * unshaded.count)) break;
      best = shaded;
    }
    return best;
  }

  /** Each is worked out only when it is asked for. */
  *suspects(before: Trial, mayMove: boolean): Generator<Quirks> {
    const { quirks } = before;
    if (!quirks.swapsRedAndBlue) yield { swapsRedAndBlue: true };
    if (!quirks.sideGains) for (const sideGains of guessSideGains(before.pair)) yield { sideGains };
    if (!quirks.faces) yield* this.faceLooks(before);
    if (!quirks.isMirrored) yield { isMirrored: true };
    if (!quirks.isUpsideDown) yield { isUpsideDown: true };
    if (!quirks.fisheye && this.state.camera.lens !== 'panorama')
      yield* [{ fisheye: 'all' }, { fisheye: 'walls' }];
    if (!quirks.flipsTextures) yield { flipsTextures: true };
    if (mayMove && !quirks.startsOnCorner && cornerOf(this.state.pose)) yield { startsOnCorner: true };
  }

  /** Faces do not overlap, so one frame tries a look on all four, and each keeps its best. */
  private *faceLooks(before: Trial): Generator<Quirks> {
    const differ = this.scene.tiles.some(({ wall }) => wall && new Set(Object.values(wall)).size > 1);
    const faces = turnedFaces(0);
    const least = this.tally(before, before).map(({ left }) => left);
    let isChanged = false;
    for (const turns of differ ? [0, 2, 1, 3] : [0]) {
      for (const isMirrored of turns === 0 ? [true] : [false, true]) {
        if (FACES.every((_, face) => least[face] < this.leastMended)) break;
        const looks = turnedFaces(turns, isMirrored);
        const tallies = this.tally(before, this.run({ ...before.quirks, faces: looks }));
        for (const [face, look] of looks.entries()) {
          const { left, area } = tallies[face];
          if (left > 0.9 * least[face] - this.leastMended / 2 || left > MOST_LEFT * area) continue;
          if (!this.isClear([tallies[face]])) continue;
          [faces[face], least[face], isChanged] = [look, left, true];
        }
      }
    }
    if (isChanged) yield { faces };
  }

  /** By part. Two trials are held together at the screenshot's own pixels, whichever way each has turned it. */
  tally(before: Trial, after: Trial): Tally[] {
    const { width, height } = this.shot;
    const { stride } = this;
    const tallies = Array.from({ length: PARTS }, () => ({ area: 0, mended: 0, spoiled: 0, left: 0 }));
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
        if (was > is) tally.mended++;
        if (is > was) tally.spoiled++;
      }
    }
    return tallies;
  }

  /** A true fault spoils only stray pixels. The more that it leaves unexplained, the fewer it may spoil. */
  isClear(tallies: readonly Tally[]): boolean {
    const { mended, spoiled, left } = total(tallies);
    return mended >= this.leastMended && spoiled <= mended * (left > mended ? 0.08 : 0.25);
  }
}

/** A caster repeats a texel exactly down a wall. In a lossy file, or one made from it, many neighbours differ slightly. */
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

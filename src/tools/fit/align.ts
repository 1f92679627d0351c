// Refines a view that is nearly right, by Gauss-Newton steps on small copies of the frame and the screenshot
// (Lucas-Kanade alignment). It compares local contrast, which shading does not affect, and gives outliers less weight.

import type { Bitmap, Size } from '../../base/bitmap.ts';
import { RADIANS_PER_DEGREE } from '../../base/math/trig.ts';
import { drawDepths } from '../../render/draw.ts';
import type { FrameState, Lens, Scene } from '../../render/model/scene.ts';
import { wholePicture } from '../../scene/textures/plan.ts';
import type { ScoredView } from './outline-search.ts';
import { drawParts, isWall } from './parts.ts';
import { drawWithQuirks, type Quirks, undoImageQuirks, withFisheye } from './quirks.ts';
import { shrink, withSmallTextures } from './shrink.ts';
import { type Tinted, tintLike } from './tint.ts';
import { canStandAt, frameStateFor, moved, type SearchContext, type View } from './view.ts';

/** The width of each level of the image pyramid, for a 4:3 screenshot. */
const WIDTHS = [16, 32, 64, 128, 320];
export const [TINY, SMALL, COARSE, FINE] = [0, 1, 2, 3];
const FINEST = 4;

/** A view that costs more than this is no fit. */
export const WORST_FIT = 0.5;

/** Which fields of view a search may change. `up` is the vertical one. */
export type Freedom = 'neither' | 'up' | 'both';

interface Reduction extends Bitmap {
  /** Each pixel's brightness against its surroundings, between −1 and 1. */
  readonly contrast: Float32Array;
}

/** Our frame at the size of a reduction, tinted like it. */
interface Attempt extends Reduction, Tinted {
  /** 1 on walls and on the rows just above and below them. */
  readonly isAtWall: Uint8Array;
}

/** The screenshot reduced to each width, with any mirroring or flipping undone. */
export class Pyramid {
  private readonly made = new Map<string, Reduction>();

  constructor(readonly screenshot: Bitmap) {}

  at(level: number, { isMirrored = false, isUpsideDown = false }: Quirks): Reduction {
    const key = `${level} ${isMirrored} ${isUpsideDown}`;
    let copy = this.made.get(key);
    if (!copy) {
      const { width, height } = this.screenshot;
      const shrinkage = Math.sqrt((width * height * 4) / 3) / WIDTHS[level];
      // When the factor is a whole number, our samples fall exactly on the screenshot's pixels.
      const scale = 1 / (shrinkage > 3 ? shrinkage : Math.max(1, Math.round(shrinkage)));
      const size = {
        width: Math.max(1, Math.round(width * scale)),
        height: Math.max(1, Math.round(height * scale)),
      };
      const bitmap =
        isMirrored || isUpsideDown
          ? undoImageQuirks(this.at(level, {}), { isMirrored, isUpsideDown })
          : shrink(wholePicture(level < COARSE ? this.at(FINE, {}) : this.screenshot), size);
      copy = { ...size, data: bitmap.data, contrast: contrastOf(bitmap) };
      this.made.set(key, copy);
    }
    return copy;
  }
}

const SURROUNDINGS = 3;
/** Contrast beyond about this share counts little more, so an overlay's hard edges weigh no more than a texture. */
const STRONG = 0.12;
let sums = new Int32Array(0);

/** Red and blue weigh the same, so that swapping them changes nothing. */
function contrastOf({ width, height, data }: Bitmap): Float32Array {
  const pitch = width + 1;
  if (sums.length < pitch * (height + 1)) sums = new Int32Array(pitch * (height + 1));
  const table = sums.fill(0, 0, pitch);
  const contrast = new Float32Array(width * height);
  for (let y = 0, pixel = 0; y < height; y++) {
    table[(y + 1) * pitch] = 0;
    for (let x = 0, row = 0; x < width; x++, pixel++) {
      const light = data[pixel * 4] + 2 * data[pixel * 4 + 1] + data[pixel * 4 + 2];
      contrast[pixel] = light;
      row += light;
      table[(y + 1) * pitch + x + 1] = table[y * pitch + x + 1] + row;
    }
  }
  for (let y = 0, pixel = 0; y < height; y++) {
    const top = Math.max(y - SURROUNDINGS, 0);
    const bottom = Math.min(y + SURROUNDINGS + 1, height);
    for (let x = 0; x < width; x++, pixel++) {
      const left = Math.max(x - SURROUNDINGS, 0);
      const right = Math.min(x + SURROUNDINGS + 1, width);
      const total =
        table[bottom * pitch + right] -
        table[bottom * pitch + left] -
        table[top * pitch + right] +
        table[top * pitch + left];
      const area = (bottom - top) * (right - left);
      const excess = contrast[pixel] * area - total;
      contrast[pixel] = excess / (Math.abs(excess) + STRONG * (total + 24 * area));
    }
  }
  return contrast;
}

/** What it costs to leave the floor and the ceiling out of a mismatch. */
const WALLS_ALONE = 0.05;

/**
 * About 0 for identical images and 1 for unrelated ones. The walls' hue, and to a lesser degree their brightness,
 * separate similar patterns. The floor and the ceiling count only if they agree about as well as the walls.
 */
function mismatch(theirs: Reduction, ours: Attempt): number {
  const [a, b] = [theirs.data, ours.data];
  let [apart, energy, wallsApart, wallsEnergy, hue, swappedHue, count] = [0, 0, 0, 0, 0, 0, 1];
  for (let pixel = 0; pixel < theirs.contrast.length; pixel++) {
    const at = pixel * 4;
    if (a[at + 3] === 0) continue;
    const one = theirs.contrast[pixel];
    const other = ours.contrast[pixel];
    const gap = (one - other) * (one - other);
    const strength = one * one + other * other + 0.001;
    apart += gap;
    energy += strength;
    if (ours.isAtWall[pixel]) {
      wallsApart += gap;
      wallsEnergy += strength;
    }
    if (pixel % 3 > 0) continue;
    const perA = 1 / (a[at] + a[at + 1] + a[at + 2] + 12);
    const perB = 1 / (b[at] + b[at + 1] + b[at + 2] + 12);
    const green = Math.abs(a[at + 1] * perA - b[at + 1] * perB);
    const warmthA = (a[at] - a[at + 2]) * perA;
    const warmthB = (b[at] - b[at + 2]) * perB;
    hue += Math.min(green + Math.abs(warmthA - warmthB), 0.2);
    swappedHue += Math.min(green + Math.abs(warmthA + warmthB), 0.2);
    count++;
  }
  if (wallsEnergy === 0) return 1;
  const pattern = Math.min(apart / energy, wallsApart / wallsEnergy + WALLS_ALONE);
  return pattern + (2 * Math.min(hue, swappedHue + 0.005 * count)) / count + 0.03 * ours.change;
}

/** Marks the pixels of a frame of `size` that are at most two rows from a wall. `parts` is `factor` times as fine. */
function markWalls(parts: Uint8Array, { width, height }: Size, factor: number): Uint8Array {
  const marks = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const [top, bottom] = [Math.max(y - 2, 0), Math.min(y + 2, height - 1)];
    for (let x = 0; x < width; x++) {
      if (!isWall(parts[(y * factor * width + x) * factor])) continue;
      for (let row = top; row <= bottom; row++) marks[row * width + x] = 1;
    }
  }
  return marks;
}

/**
 * The unknowns: move ahead, move right, turn, heighten and widen. Three more absorb a raycaster's rounding and are
 * discarded.
 */
const UNKNOWNS = 8;
const [HEIGHTEN, WIDEN, FIRST_ROUNDING] = [3, 4, 5];

/** Compares views with the screenshot, for a raycaster with one lens and some quirks. */
export class Aligner {
  constructor(
    private readonly context: SearchContext,
    private readonly pyramid: Pyramid,
    readonly lens: Lens,
    readonly quirks: Quirks,
  ) {}

  costOf(view: View, level: number): number {
    return mismatch(this.pyramid.at(level, this.quirks), this.draw(view, level).ours);
  }

  align(start: View, level: number, steps: number, freedom: Freedom, allowsRounding = false): ScoredView {
    const { context, quirks } = this;
    const theirs = this.pyramid.at(level, quirks);
    let best = { view: start, cost: Infinity };
    for (let step = 0, view = start, stalls = 0; ; step++) {
      const { ours, scene, state } = this.draw(view, level);
      const cost = mismatch(theirs, ours);
      if (cost > best.cost * 0.985 && level < FINEST) stalls++;
      // With rounding, the true view is not the cheapest, because the cost does not model it.
      if (cost < best.cost * (allowsRounding ? 1.5 : 1)) best = { view, cost };
      if (step === steps || stalls > 1) return best;
      const depths = withFisheye(scene, state, quirks, (each) => drawDepths(scene, each));
      const equations = equationsOf(theirs, ours, depths, view, allowsRounding ? UNKNOWNS : FIRST_ROUNDING);
      const held = freedom === 'both' ? [] : freedom === 'up' ? [WIDEN] : [WIDEN, HEIGHTEN];
      const [ahead, right, turn, heighten, widen] = solve(equations, held);
      view = moved(view, ahead, right, turn / RADIANS_PER_DEGREE, widen, heighten);
      if (!canStandAt(context, view)) return best;
    }
  }

  /** The last steps, at the finest width. Walls too far away to show their texels can lead those astray. */
  polish(start: ScoredView, freedom: Freedom): ScoredView {
    const steps = freedom === 'both' ? 6 : 3;
    const rounded = this.align(start.view, FINEST, steps, freedom, true);
    // A raycaster that rounds nothing can be matched almost to the pixel.
    const plain = this.align(rounded.view, FINEST, steps, freedom);
    const polished = plain.cost < 0.5 * rounded.cost ? plain : rounded;
    if (this.costOf(polished.view, FINE) < 1.2 * start.cost + 0.03) return polished;
    return { view: start.view, cost: this.costOf(start.view, FINEST) };
  }

  /** Renders the view as the reduced screenshot would look: supersampled, and also filtered if it was reduced a lot. */
  private draw(view: View, level: number): { ours: Attempt; scene: Scene; state: FrameState } {
    const size = this.pyramid.at(level, this.quirks);
    const state = frameStateFor(this.context, view, this.lens, size);
    const shrinkage = this.pyramid.screenshot.width / size.width;
    const filter = shrinkage > 3.1 ? 'smooth' : state.camera.filter;
    const samples = level <= SMALL ? 1 : shrinkage > 3.1 ? 2 : Math.round(shrinkage);
    const scene = filter === 'smooth' ? withSmallTextures(this.context.scene) : this.context.scene;
    const [width, height] = [size.width * samples, size.height * samples];
    const fine = { ...state, camera: { ...state.camera, width, height, filter, samples: 1 } };
    const parts = drawParts(scene, fine, this.quirks);
    const tinted = tintLike(size, drawWithQuirks(scene, fine, this.quirks), parts);
    return {
      ours: { ...tinted, contrast: contrastOf(tinted), isAtWall: markWalls(parts, size, samples) },
      scene,
      state,
    };
  }
}

/** The normal equations, a row for each unknown. A pixel's depth says how each unknown would move it. */
function equationsOf(
  theirs: Reduction,
  ours: Reduction,
  depths: Float32Array,
  view: View,
  count: number,
): Float64Array[] {
  const { width, height, contrast: a } = theirs;
  const b = ours.contrast;
  const [focal, rowFocal, pitch] = [width / 2 / view.across, height / 2 / view.up, count + 1];
  const totals = new Float64Array(count * pitch);
  const slopes = new Float64Array(UNKNOWNS);
  const nearness = depths.map((depth) => (depth > 0 ? 1 / depth : 0));
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1, at = y * width + 1; x < width - 1; x++, at++) {
      const ourX = b[at + 1] - b[at - 1];
      const ourY = b[at + width] - b[at - width];
      if (Math.abs(ourX) + Math.abs(ourY) < 0.02 || theirs.data[at * 4 + 3] === 0) continue;
      const theirX = a[at + 1] - a[at - 1];
      const theirY = a[at + width] - a[at - width];
      const alongX = (ourX + theirX) / 4;
      const alongY = (ourY + theirY) / 4;
      const residual = b[at] - a[at];
      const discord = (ourX - theirX) * (ourX - theirX) + (ourY - theirY) * (ourY - theirY);
      const weight = 1 / (1 + 4 * residual * residual + 4 * discord);
      // An edge moves with the nearer of its two sides.
      const near = Math.max(nearness[at - 1], nearness[at], nearness[at + 1]);
      const right = x + 0.5 - width / 2;
      const outX = alongX * right;
      const outY = alongY * (y + 0.5 - height / 2);
      slopes[0] = (outX + outY) * near;
      slopes[1] = -alongX * focal * near;
      slopes[2] = alongX * focal + ((outX + outY) * right) / focal;
      slopes[HEIGHTEN] = -outY;
      slopes[WIDEN] = -outX;
      slopes[5] = alongX;
      slopes[6] = alongY;
      slopes[7] = outY / (rowFocal * near + 1);
      for (let row = 0; row < count; row++) {
        const weighted = weight * slopes[row];
        for (let column = 0; column <= row; column++)
          totals[row * pitch + column] += weighted * slopes[column];
        totals[row * pitch + count] += weighted * residual;
      }
    }
  }
  return Array.from({ length: count }, (_, row) =>
    Float64Array.from({ length: pitch }, (_, column) =>
      column > row && column < count ? totals[column * pitch + row] : totals[row * pitch + column],
    ),
  );
}

/** Gaussian elimination, with a little damping for unknowns that the image does not determine. The `held` ones stay 0. */
function solve(rows: Float64Array[], held: readonly number[]): number[] {
  for (const [index, row] of rows.entries()) {
    if (held.includes(index)) row.fill(0);
    row[index] = row[index] * (index >= FIRST_ROUNDING && held.length < 2 ? 1.002 : 1.00005) + 0.01;
  }
  for (const [index, pivot] of rows.entries()) {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[index] / pivot[index];
      for (let column = index; column < row.length; column++) row[column] -= factor * pivot[column];
    }
  }
  return rows.map((row, index) => row[rows.length] / row[index]);
}

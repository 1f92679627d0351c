// A comparison that allows for the ways in which correct raycasters differ: rays through pixel edges, whole-pixel wall
// heights, rounded colours, lossy files, and shading by distance.

import { opticsOf } from '../cast/lens.ts';
import type { Bitmap, Rectangle, Size } from '../image/bitmap.ts';
import { CEILING, GROUND, looksEastOrWest, readSurfaceId, TOP } from '../level/surface-id.ts';
import { indexOfGreatest, sum } from '../math/lists.ts';
import { length } from '../math/trig.ts';
import { drawDepths, drawSurfaceIds } from '../render/layers.ts';
import type { FrameState, Scene } from '../scene/scene.ts';
import { type Quirks, withFisheye } from './quirks.ts';

/** What a pixel shows. The first four parts are the faces of walls, in the order of `FACES`. */
export const [FLOORS, CEILINGS, OTHERS, PARTS] = [4, 5, 6, 7];

export interface Layout {
  readonly parts: Uint8Array;
  readonly depths: Float32Array;
  /** Each column's distance for one unit of depth. */
  readonly rayLengths: Float64Array;
}

export function layoutOf(scene: Scene, state: FrameState, quirks: Quirks): Layout {
  const ids = withFisheye(scene, state, quirks, (each) => drawSurfaceIds(scene, each));
  const parts = new Uint8Array(ids.length);
  for (let pixel = 0, part = OTHERS; pixel < ids.length; pixel++) {
    if (pixel === 0 || ids[pixel] !== ids[pixel - 1]) {
      const { kind, face } = readSurfaceId(ids[pixel]);
      part =
        kind !== GROUND && kind !== CEILING
          ? OTHERS
          : face < TOP
            ? face
            : kind === GROUND
              ? FLOORS
              : CEILINGS;
    }
    parts[pixel] = part;
  }
  const { ahead, right } = opticsOf(state.camera);
  const depths = withFisheye(scene, state, quirks, (each) => drawDepths(scene, each));
  return { parts, depths, rayLengths: ahead.map((part, x) => length(part, right[x])) };
}

/** Our frame and a screenshot of the same size. The screenshot's pixels with an alpha of 0 are ignored. */
export interface FramePair {
  readonly screenshot: Bitmap;
  readonly ours: Bitmap;
  readonly layout: Layout;
  readonly sideGains?: Quirks['sideGains'];
}

/** Distances are sorted into bands, which are narrower near the camera. */
const BANDS = 96;
const bandOf = (distance: number): number =>
  distance > 0 ? ((BANDS * distance) / (distance + 4.001)) | 0 : BANDS - 1;

/** How much brighter the screenshot is than our frame, by part and then by band. */
export interface Shading {
  readonly gains: Float32Array;
  /** Whether the bands are of true distance, and not of depth. */
  readonly isRadial: boolean;
}

/** Ratios of brightness, by band: for the two kinds of wall face, the floors, the ceilings and the rest. */
type Ratios = number[][][];
const groupOf = (part: number): number => (part < FLOORS ? Number(looksEastOrWest(part)) : part - 2);

function ratiosOf({ screenshot, ours, layout, sideGains }: FramePair, isRadial: boolean): Ratios {
  const ratios: Ratios = Array.from({ length: groupOf(PARTS) }, () =>
    Array.from({ length: BANDS }, () => []),
  );
  const [a, b] = [screenshot.data, ours.data];
  const stride = 2 * Math.floor(layout.parts.length / 24_000) + 1;
  for (let pixel = 0; pixel < layout.parts.length; pixel += stride) {
    const at = pixel * 4;
    const group = groupOf(layout.parts[pixel]);
    const light = (b[at] + 2 * b[at + 1] + b[at + 2]) * ((group < 2 && sideGains?.[group]) || 1);
    if (light < 40 || a[at + 3] === 0) continue;
    const band = bandOf(layout.depths[pixel] * (isRadial ? layout.rayLengths[pixel % screenshot.width] : 1));
    ratios[group][band].push((a[at] + 2 * a[at + 1] + a[at + 2]) / light);
  }
  return ratios;
}

const median = (values: readonly number[]): number => Float32Array.from(values).sort()[values.length >> 1];
const ENOUGH = 12;

/** The gain of the nearest fifth of a group's pixels and that of the farthest, and how many bands lie between. */
function trendOf(bands: number[][]): { near: number; far: number; width: number } | undefined {
  const all = bands.flat();
  if (all.length < 10 * ENOUGH) return undefined;
  const fifth = Math.floor(all.length / 5);
  const filled = bands.flatMap((band, index) => (band.length >= ENOUGH ? [index] : []));
  const far = Math.min(median(all.slice(-fifth)), median(all.slice(-5 * ENOUGH)) + 0.03);
  return { near: median(all.slice(0, fifth)), far, width: filled.length };
}

/**
 * Estimates shading by distance for each kind of surface. A surface that is uniformly too dark still counts as
 * different.
 */
export function findShading(pair: FramePair, isRadial: boolean): Shading | undefined {
  const ratios = ratiosOf(pair, isRadial);
  const trends = ratios.map(trendOf);
  const fades = trends.map((trend) => trend !== undefined && Math.abs(trend.far / trend.near - 1) > 0.025);
  // A wall seen head-on is all at one distance. Then only a gain of exactly a half or double is taken for side shading.
  const mayFade = trends.map(
    (trend) =>
      trend !== undefined &&
      trend.width <= 4 &&
      [0.5, 1, 2].every((usual) => Math.abs(trend.near / usual - 1) > 0.025),
  );
  const seen = [0, 1].filter((group) => trends[group]);
  const wallsFade = fades[0] || fades[1] || (seen.length > 0 && seen.every((group) => mayFade[group]));
  if (!wallsFade && !fades[2] && !fades[3]) return undefined;

  const walls = curveOf(ratios[0].map((band, index) => band.concat(ratios[1][index])));
  const gains = new Float32Array(PARTS * BANDS).fill(1);
  for (let part = 0; part < PARTS; part++) {
    const group = groupOf(part);
    const isFaded = part < FLOORS || fades[group] || part === OTHERS || !trends[group] || mayFade[group];
    if (isFaded) gains.set(part < FLOORS ? walls : curveOf(ratios[group]), part * BANDS);
  }
  return { gains, isRadial };
}

/** Each band's median, or that of the nearest band with enough pixels. */
function curveOf(bands: number[][]): number[] {
  const filled = bands.flatMap((band, index) => (band.length >= ENOUGH / 3 ? [index] : []));
  const medians = filled.map((index) => median(bands[index]));
  // A band of only a few columns can be an outlier. A running median removes it without flattening a falling curve.
  const gains = medians.map((_, at) => {
    const reach = Math.min(at, medians.length - 1 - at, 3);
    return median(medians.slice(at - reach, at + reach + 1));
  });
  return bands.map((_, band) => gains[indexOfGreatest(filled.map((index) => -Math.abs(index - band)))] ?? 1);
}

/**
 * Side shades to try: one that assumes no shading by distance, and one measured where both kinds of face are equally
 * far.
 */
export function guessSideGains(pair: FramePair): [number, number][] {
  const [northSouth, eastWest] = ratiosOf(pair, false);
  const [plainA, plainB] = [northSouth.flat(), eastWest.flat()].map((all) =>
    all.length >= ENOUGH ? median(all) : 1,
  );
  const shared = northSouth.flatMap((band, index) =>
    Math.min(band.length, eastWest[index].length) >= ENOUGH ? [median(eastWest[index]) / median(band)] : [],
  );
  const guesses: [number, number][] = [[plainA, plainB]];
  if (shared.length > 0) guesses.push(median(shared) < 1 ? [1, median(shared)] : [1 / median(shared), 1]);
  return guesses.filter(([a, b]) => Math.min(a, b) > 0.1 && Math.abs(a / b - 1) > 0.04);
}

export interface Tolerance {
  /** Levels of brightness. Hue has three times as many, since lossy files keep less of it. */
  readonly levels: number;
  /** Pixels across. Down it is twice that, since a wall's height and its top are both rounded. */
  readonly shift: number;
}

export const CASTER_TOLERANCE: Tolerance = { levels: 3, shift: 1 };

/**
 * Marks every `stride`th pixel of every `stride`th row that lies outside the range of our colours around it.
 * `slack` widens that range by a share of itself, for fine textures, whose texels between our rays may be any.
 */
export function markDifferences(
  pair: FramePair,
  shading: Shading | undefined,
  tolerance: Tolerance,
  stride = 1,
  slack = 0,
): Uint8Array {
  const { screenshot, layout, sideGains = [1, 1] } = pair;
  const { width, height, data: a } = screenshot;
  const { parts, depths, rayLengths } = layout;
  const b = pair.ours.data;
  const { levels, shift } = tolerance;
  const partGains = Float32Array.from({ length: PARTS }, (_, part) =>
    part < FLOORS ? sideGains[groupOf(part)] : 1,
  );
  const gainAt = (pixel: number, x: number): number =>
    partGains[parts[pixel]] *
    (shading
      ? shading.gains[parts[pixel] * BANDS + bandOf(depths[pixel] * (shading.isRadial ? rayLengths[x] : 1))]
      : 1);
  const shadingError = shading ? 0.04 : 0;
  const mask = new Uint8Array(width * height);
  for (let y = 0; y < height; y += stride) {
    for (let x = 0; x < width; x += stride) {
      const pixel = y * width + x;
      if (a[pixel * 4 + 3] === 0) continue;
      const light = lightOf(a, pixel);
      const red = a[pixel * 4] - light;
      const blue = a[pixel * 4 + 2] - light;
      const room = levels + shadingError * light;
      let gain = gainAt(pixel, x);
      let own = lightOf(b, pixel);
      const hueApart = Math.max(
        Math.abs(red - gain * (b[pixel * 4] - own)),
        Math.abs(blue - gain * (b[pixel * 4 + 2] - own)),
      );
      if (Math.abs(light - gain * own) <= room && hueApart <= 3 * room) continue;

      let darkest = 999;
      let lightest = -999;
      let leastRed = 999;
      let mostRed = -999;
      let leastBlue = 999;
      let mostBlue = -999;
      for (let row = Math.max(y - 2 * shift, 0); row <= Math.min(y + 2 * shift, height - 1); row++) {
        for (let column = Math.max(x - shift, 0); column <= Math.min(x + shift, width - 1); column++) {
          const near = row * width + column;
          gain = gainAt(near, column);
          own = lightOf(b, near);
          const nearRed = gain * (b[near * 4] - own);
          const nearBlue = gain * (b[near * 4 + 2] - own);
          own *= gain;
          if (own < darkest) darkest = own;
          if (own > lightest) lightest = own;
          if (nearRed < leastRed) leastRed = nearRed;
          if (nearRed > mostRed) mostRed = nearRed;
          if (nearBlue < leastBlue) leastBlue = nearBlue;
          if (nearBlue > mostBlue) mostBlue = nearBlue;
        }
      }
      const isLightOff = Math.max(darkest - light, light - lightest) > room + slack * (lightest - darkest);
      const isHueOff =
        Math.max(leastRed - red, red - mostRed, leastBlue - blue, blue - mostBlue) >
        3 * room + slack * (mostRed - leastRed + mostBlue - leastBlue);
      if (isLightOff || isHueOff) mask[pixel] = 1;
    }
  }
  return mask;
}

/** As JPEG weighs the channels, so that its loss of hue does not show in brightness. */
function lightOf(data: Uint8Array, pixel: number): number {
  return 0.299 * data[pixel * 4] + 0.587 * data[pixel * 4 + 1] + 0.114 * data[pixel * 4 + 2];
}

const BLOCK = 8;

/**
 * Marks differing pixels only in blocks where many differ. Sub-pixel detail leaves scattered pixels, but a bug leaves
 * patches.
 */
export function markPatches(
  { pair, shading }: { pair: FramePair; shading?: Shading },
  tolerance: Tolerance,
): Uint8Array {
  const mask = markDifferences(pair, shading, tolerance, 1, 0.25);
  const { width, height } = pair.screenshot;
  const across = Math.ceil(width / BLOCK);
  const counts = new Uint8Array(across * Math.ceil(height / BLOCK));
  const blockOf = (pixel: number): number =>
    Math.floor(pixel / width / BLOCK) * across + Math.floor((pixel % width) / BLOCK);
  for (let pixel = 0; pixel < mask.length; pixel++) if (mask[pixel]) counts[blockOf(pixel)]++;
  for (let pixel = 0; pixel < mask.length; pixel++)
    if (mask[pixel] && counts[blockOf(pixel)] < (BLOCK * BLOCK) / 4) mask[pixel] = 0;
  return mask;
}

const MOST_OVERLAYS = 4;

/**
 * Finds likely overlays, such as a minimap or a weapon: a few small boxes, at an edge or in the middle, that hold
 * nearly all the marks.
 */
export function findOverlays(mask: Uint8Array, { width, height }: Size): Rectangle[] {
  let boxes: { left: number; top: number; right: number; bottom: number; pixels: number }[] = [];
  for (let from = mask.indexOf(1); from >= 0 && boxes.length < 100; ) {
    const [left, top] = [from % width, Math.floor(from / width)];
    let pixels = 1;
    while (left + pixels < width && mask[from + pixels]) pixels++;
    const box = { left, top, right: left + pixels, bottom: top + 1, pixels };
    const gap = 3 * BLOCK;
    from = mask.indexOf(1, from + pixels);
    boxes = boxes.filter((other) => {
      if (other.left > box.right + gap || box.left > other.right + gap || top > other.bottom + gap)
        return true;
      box.left = Math.min(box.left, other.left);
      box.top = Math.min(box.top, other.top);
      box.right = Math.max(box.right, other.right);
      box.pixels += other.pixels;
      return false;
    });
    boxes.push(box);
  }
  const large = boxes.filter(({ pixels }) => pixels > mask.length / 4000);
  const isPlaced = large.every(({ left, top, right, bottom }) => {
    const isCentred = Math.abs(left + right - width) + Math.abs(top + bottom - height) < 2 * BLOCK;
    const isAtHorizon = top < 0.58 * height && bottom > 0.42 * height;
    return isCentred || (!isAtHorizon && Math.min(top, height - bottom) < height / 10);
  });
  const regions = large.map(({ left, top, right, bottom }) => {
    const [x, y] = [Math.max(left - BLOCK, 0), Math.max(top - BLOCK, 0)];
    return { x, y, width: Math.min(right + BLOCK, width) - x, height: Math.min(bottom + BLOCK, height) - y };
  });
  const area = sum(regions.map((region) => region.width * region.height));
  return isPlaced &&
    boxes.length <= 3 * MOST_OVERLAYS &&
    regions.length <= MOST_OVERLAYS &&
    area < 0.35 * mask.length
    ? regions
    : [];
}

export function countMarked(mask: Uint8Array): number {
  let count = 0;
  for (let pixel = 0; pixel < mask.length; pixel++) count += mask[pixel];
  return count;
}

// "The smooth filter" of docs/picture.md.

import type { FrameState, Picture } from '../../src/render/model/scene.ts';
import { clamp, modulo } from './numbers.ts';
import { cross, dot, type Ray, rayThrough, type Vector } from './rays.ts';
import { type Mapping, texelAt } from './textures.ts';

type Pair = readonly [number, number];

/** How `u` and `v` change from one ray to the next: in the next column, and in the next row. */
export type Footprint = readonly [Pair, Pair];

interface Mipmap {
  readonly width: number;
  readonly height: number;
  /** Row by row, with colours times alpha. */
  readonly texels: readonly number[][];
}

/** Of a pixel. */
const STEP = 1e-3;
/** Sides that agree to this share differ only by the error of a numeric derivative. */
const TIE = 1e-7;
/** A share of a side's length. */
const LENGTH_ERROR = 1e-6;
/** In texels: how far off the centre may be along an axis on which the footprint is less than `MAGNIFIED`. */
const PLACE_ERROR = 1 / 1024;
const MAGNIFIED = 1 / 32;
const SIGNS = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
];
const CHANNELS = [0, 1, 2, 3];

/** How a ray's direction changes towards the ray on its right and the one above it, by central differences. */
export function turnsAt(view: FrameState, x: number, y: number): Vector[] {
  const span = 2 * STEP * (view.camera.samples ?? 1);
  return [
    [STEP, 0],
    [0, -STEP],
  ].map(([dx, dy]) => {
    const [from, to] = [-1, 1].map((sign) => rayThrough(view, x + sign * dx, y + sign * dy).direction);
    return { x: (to.x - from.x) / span, y: (to.y - from.y) / span, z: (to.z - from.z) / span };
  });
}

/** Carries the turns of a ray onto the plane that it meets at `depth`. */
export function footprintOn(
  { across, down }: Mapping,
  { direction }: Ray,
  depth: number,
  turns: Vector[],
): Footprint {
  const normal = cross(across, down);
  const [column, row] = turns.map((turn): Pair => {
    const slide = dot(normal, turn) / dot(normal, direction);
    const along = (axis: Vector): number => depth * (dot(axis, turn) - slide * dot(axis, direction));
    return [along(across), along(down)];
  });
  if (normal.z === 0) return [[column[0], 0], row];
  return [column, direction.z > 0 ? [-row[0], -row[1]] : row];
}

/** The whole numbers whose unit lengths a stretch overlaps, and by how much. */
function overlaps(from: number, to: number, unit = 1): Pair[] {
  if (from === to) return [[Math.floor(from / unit), 1]];
  const parts: Pair[] = [];
  for (let at = Math.floor(from / unit); at * unit < to; at++) {
    parts.push([at, Math.min(to, (at + 1) * unit) - Math.max(from, at * unit)]);
  }
  return parts;
}

function meanOver({ width, height, texels }: Mipmap, columns: Pair[], rows: Pair[]): number[] {
  const sums = [0, 0, 0, 0];
  let area = 0;
  for (const [row, tall] of rows) {
    for (const [column, wide] of columns) {
      const texel = texels[modulo(row, height) * width + modulo(column, width)];
      for (const channel of CHANNELS) sums[channel] += texel[channel] * wide * tall;
      area += wide * tall;
    }
  }
  return sums.map((sum) => sum / area);
}

function mipmapOf(width: number, height: number, texel: (x: number, y: number) => number[]): Mipmap {
  const texels = Array.from({ length: width * height }, (_, at) => texel(at % width, Math.floor(at / width)));
  return { width, height, texels };
}

const roundToEven = (value: number): number =>
  value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);

/** Lengths are scaled to whole numbers, so that a half is exactly one. */
function halved(larger: Mipmap): Mipmap {
  const [width, height] = [larger.width, larger.height].map((side) => Math.ceil(side / 2));
  return mipmapOf(width, height, (x, y) =>
    meanOver(
      larger,
      overlaps(x * larger.width, (x + 1) * larger.width, width),
      overlaps(y * larger.height, (y + 1) * larger.height, height),
    ).map(roundToEven),
  );
}

const known = new WeakMap<Picture, Mipmap[]>();

function mipmapsOf(picture: Picture): Mipmap[] {
  if (!known.has(picture)) {
    const mipmaps = [
      mipmapOf(picture.width, picture.height, (x, y) =>
        texelAt(picture, x, y).map((value, channel, texel) =>
          channel === 3 ? value : Math.round((value * texel[3]) / 255),
        ),
      ),
    ];
    while (mipmaps.at(-1).texels.length > 1) mipmaps.push(halved(mipmaps.at(-1)));
    known.set(picture, mipmaps);
  }
  return known.get(picture);
}

/** Steps 1 to 3: which side is long, which mipmap, and how many taps. */
interface Plan {
  readonly longSide: number;
  readonly level: number;
  readonly taps: number;
  readonly isWide: boolean;
}

function planFor(column: number, row: number, lastLevel: number): Plan {
  const [long, short] = [Math.max(column, row), Math.min(column, row)];
  let level = 0;
  while (level < lastLevel && Math.max(short, long / 4) >= 1.95 * 2 ** level) level++;
  const isWide = short / 2 ** level > 1.2;
  const taps = isWide ? 4 : Math.min(4, Math.floor(long / 2 ** level / 1.95) + 1);
  return { longSide: column > row * (1 + TIE) ? 0 : 1, level, taps, isWide };
}

function meanOfTaps(
  mipmap: Mipmap,
  centre: number[],
  sides: number[][],
  plan: Plan,
  repeats: readonly boolean[],
): number[] {
  if (mipmap.texels.length === 1) return mipmap.texels[0];
  const { longSide, level, taps, isWide } = plan;
  const [long, short] = [sides[longSide], sides[1 - longSide]].map((side) =>
    side.map((part) => part / 2 ** level),
  );
  const mean = [0, 0, 0, 0];
  for (let tap = 0; tap < taps; tap++) {
    const [columns, rows] = [mipmap.width, mipmap.height].map((size, axis) => {
      const aside = isWide ? (tap % 2 === 0 ? 0.2 : -0.2) : 0;
      const place = centre[axis] * size + long[axis] * ((tap + 0.5) / taps - 0.5) + short[axis] * aside;
      const half =
        (level > 0 ? 1 : Math.min(1, Math.max(Math.abs(long[axis]) / taps, Math.abs(short[axis])))) / 2;
      const middle = repeats[axis] ? place : clamp(place, half, size - half);
      return overlaps(middle - half, middle + half);
    });
    const box = meanOver(mipmap, columns, rows);
    for (const channel of CHANNELS) mean[channel] += box[channel] / taps;
  }
  return mean;
}

/**
 * The mean of a picture over a footprint, with its colours times alpha, and then the other means that "How exact" allows.
 * `repeats` is for across and down.
 */
export function smoothTexels(
  picture: Picture,
  { u, v }: Pick<Mapping, 'u' | 'v'>,
  footprint: Footprint,
  repeats: readonly boolean[],
): number[][] {
  const { width, height } = picture;
  const mipmaps = mipmapsOf(picture);
  const sides = footprint.map(([du, dv]) => [du * width, dv * height]);
  const [column, row] = sides.map((side) => Math.hypot(...side));
  const meanAt = (centre: number[], plan: Plan): number[] =>
    meanOfTaps(mipmaps[plan.level], centre, sides, plan, repeats);
  const exact = planFor(column, row, mipmaps.length - 1);
  const means = [meanAt([u, v], exact)];

  const [freeU, freeV] = [0, 1].map((axis) =>
    Math.abs(sides[0][axis]) + Math.abs(sides[1][axis]) < MAGNIFIED ? PLACE_ERROR : 0,
  );
  for (const [a, b] of SIGNS) {
    const plan = planFor(column * (1 + a * LENGTH_ERROR), row * (1 + b * LENGTH_ERROR), mipmaps.length - 1);
    if (Object.entries(plan).some(([key, value]) => exact[key] !== value)) means.push(meanAt([u, v], plan));
    if (freeU || freeV) means.push(meanAt([u + (a * freeU) / width, v + (b * freeV) / height], exact));
  }
  return means;
}

import { type Bitmap, type Color, onePixel } from '../../base/bitmap.ts';
import { VAPOUR_SIDE } from '../kernels/vapour-layout.ts';
import { Canvas } from './canvas.ts';
import { arch, banner, bars, battlement, door, torch } from './drawings/decals.ts';
import { flame, lava, water } from './drawings/elements.ts';
import { cobbles, dirt, grass, rubble } from './drawings/ground.ts';
import { bricks, flagstones, marble, mossy, stone } from './drawings/masonry.ts';
import { metal } from './drawings/metal.ts';
import { fence, gate, grate, window } from './drawings/panels.ts';
import { bush, cypress, tree } from './drawings/plants.ts';
import { barrel, brazier, column, sconce, urn } from './drawings/turned.ts';
import { planks, timber } from './drawings/woodwork.ts';
import { SIZE } from './relief.ts';
import { drawSky, SKIES, SKY_SIZE } from './skies.ts';
import { drawVapour, VAPOURS } from './vapours.ts';

/** One colour for even cells and one for odd. */
const checker: { readonly cells: readonly Color[] } = {
  cells: [
    [222, 216, 200],
    [52, 54, 66],
  ],
};

/** Every pattern, in the order in which they are listed to users. */
const PATTERNS = {
  bricks,
  stone,
  mossy,
  rubble,
  planks,
  timber,
  metal,
  marble,
  flagstones,
  cobbles,
  dirt,
  grass,
  door,
  bars,
  banner,
  torch,
  checker,
  water,
  lava,
  gate,
  arch,
  battlement,
  grate,
  fence,
  window,
  flame,
  sconce,
  brazier,
  barrel,
  urn,
  column,
  tree,
  cypress,
  bush,
  ...VAPOURS,
  ...SKIES,
};

export type PatternName = keyof typeof PATTERNS;
export const PATTERN_NAMES = Object.keys(PATTERNS) as readonly PatternName[];

export interface PatternSpec {
  readonly pattern: PatternName;
  readonly seed?: number;
  /** These replace the pattern's own colours, in order. */
  readonly colors?: readonly Color[];
}

/** `oddBitmap`, where there is one, is shown instead in cells where i + j is odd. */
export function drawPattern({ pattern: name, seed = 0, colors = [] }: PatternSpec): {
  bitmap: Bitmap;
  oddBitmap?: Bitmap;
} {
  const pattern = PATTERNS[name];
  const chosen = (own: Color, index: number): Color => colors[index] ?? own;
  if ('cells' in pattern) {
    const [bitmap, oddBitmap] = pattern.cells.map(chosen).map(onePixel);
    return { bitmap, oddBitmap };
  }
  if ('sun' in pattern) return { bitmap: drawSky({ ...pattern, colors: pattern.colors.map(chosen) }, seed) };
  if ('kernel' in pattern)
    return { bitmap: drawVapour({ ...pattern, colors: pattern.colors.map(chosen) }, seed) };
  const { materials, size, draw } = pattern;
  const canvas = new Canvas(seed, size?.[0], size?.[1]);
  draw(canvas);
  return { bitmap: canvas.toBitmap(materials.map(([own, rough], index) => [chosen(own, index), rough])) };
}

/** What `drawPattern` will allocate for its pictures. */
export function patternBytes(name: PatternName): number {
  const pattern = PATTERNS[name];
  if ('cells' in pattern) return pattern.cells.length * 4;
  if ('kernel' in pattern) return VAPOUR_SIDE * VAPOUR_SIDE * 4;
  const [width, height] = 'sun' in pattern ? SKY_SIZE : (pattern.size ?? [SIZE, SIZE]);
  return width * height * 4;
}

/** The most colours that a pattern takes. */
export function patternColorCount(name: PatternName): number {
  const pattern = PATTERNS[name];
  if ('cells' in pattern) return pattern.cells.length;
  return ('colors' in pattern ? pattern.colors : pattern.materials).length;
}

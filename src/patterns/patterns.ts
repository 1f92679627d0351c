import type { Bitmap, Color } from '../image/bitmap.ts';
import { Canvas } from './canvas.ts';
import { flame, lava, water } from './elements.ts';
import { arch, banner, bars, battlement, door, torch } from './fittings.ts';
import { cobbles, dirt, grass, rubble } from './ground.ts';
import { bricks, flagstones, marble, mossy, stone } from './masonry.ts';
import { metal } from './metal.ts';
import { fence, gate, grate, window } from './panels.ts';
import { bush, cypress, tree } from './plants.ts';
import { SIZE } from './relief.ts';
import { drawSky, isSky, SKIES, SKY_SIZE } from './skies.ts';
import { barrel, brazier, column, sconce, urn } from './turned.ts';
import { planks, timber } from './woodwork.ts';

export const PATTERN_NAMES = [
  'bricks',
  'stone',
  'mossy',
  'rubble',
  'planks',
  'timber',
  'metal',
  'marble',
  'flagstones',
  'cobbles',
  'dirt',
  'grass',
  'door',
  'bars',
  'banner',
  'torch',
  'checker',
  'water',
  'lava',
  'gate',
  'arch',
  'battlement',
  'grate',
  'fence',
  'window',
  'flame',
  'sconce',
  'brazier',
  'barrel',
  'urn',
  'column',
  'tree',
  'cypress',
  'bush',
  'day',
  'dusk',
  'night',
] as const;
export type PatternName = (typeof PATTERN_NAMES)[number];

export interface PatternSpec {
  readonly pattern: PatternName;
  readonly seed?: number;
  /** These replace the pattern's own colours, in order. */
  readonly colors?: readonly Color[];
}

const DRAWN = {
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
};
const CHECKER: readonly Color[] = [
  [222, 216, 200],
  [52, 54, 66],
];

/** `oddBitmap`, where there is one, is shown instead in cells where i + j is odd. */
export function drawPattern({ pattern, seed = 0, colors = [] }: PatternSpec): {
  bitmap: Bitmap;
  oddBitmap?: Bitmap;
} {
  if (pattern === 'checker') {
    const [bitmap, oddBitmap] = CHECKER.map((color, index) => texel(colors[index] ?? color));
    return { bitmap, oddBitmap };
  }
  if (isSky(pattern)) {
    const sky = SKIES[pattern];
    return {
      bitmap: drawSky({ ...sky, colors: sky.colors.map((own, index) => colors[index] ?? own) }, seed),
    };
  }
  const { materials, size, draw } = DRAWN[pattern];
  const canvas = new Canvas(seed, size?.[0], size?.[1]);
  draw(canvas);
  return {
    bitmap: canvas.toBitmap(materials.map(([color, rough], index) => [colors[index] ?? color, rough])),
  };
}

function texel(color: Color): Bitmap {
  return { width: 1, height: 1, data: Uint8Array.of(...color, 255) };
}

/** What `drawPattern` will allocate for its pictures. */
export function patternBytes(name: PatternName): number {
  if (name === 'checker') return CHECKER.length * 4;
  const [width, height] = isSky(name) ? SKY_SIZE : (DRAWN[name].size ?? [SIZE, SIZE]);
  return width * height * 4;
}

/** The most colours that a pattern takes. */
export function patternColorCount(name: PatternName): number {
  if (isSky(name)) return SKIES[name].colors.length;
  return (name === 'checker' ? CHECKER : DRAWN[name].materials).length;
}

/** The looks of walls 1, 2, 3… */
const WALLS: readonly PatternSpec[] = [
  { pattern: 'bricks' },
  {
    pattern: 'stone',
    seed: 1,
    colors: [
      [76, 96, 168],
      [40, 44, 72],
    ],
  },
  { pattern: 'planks' },
  { pattern: 'mossy' },
  { pattern: 'metal' },
  { pattern: 'rubble' },
  { pattern: 'timber' },
  { pattern: 'marble' },
  {
    pattern: 'bricks',
    seed: 1,
    colors: [
      [122, 78, 142],
      [66, 56, 76],
    ],
  },
];

/** The look of `#` or of a wall's number, where the scene gives it none. */
export function builtInWall(symbol: string): PatternSpec {
  const number = Math.abs(Number(symbol));
  return Number.isSafeInteger(number) && number > 0
    ? WALLS[(number - 1) % WALLS.length]
    : { pattern: 'stone' };
}

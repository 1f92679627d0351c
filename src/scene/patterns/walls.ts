import type { PatternSpec } from './patterns.ts';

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

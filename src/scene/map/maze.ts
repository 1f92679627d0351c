// A maze as a map of the scene's symbols.

import { LIMITS } from '../../base/limits.ts';
import { indexOfGreatest, lastAtMost } from '../../base/math/lists.ts';
import { randomStream } from '../../base/math/random.ts';
import { quote } from '../../base/words.ts';
import type { Layout } from '../../render/model/layout.ts';
import type { MazeDesign } from '../../render/model/scene.ts';
import { type Problems, pathName } from '../problems.ts';
import { MAZE_DEFAULTS, type MazeInput } from '../schema/maze.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import { carveMaze, OPEN, PARTS, startAngle, WALL } from './carve.ts';
import { reportTooManySymbols, SPACE, type SymbolMap } from './map.ts';

interface Choice {
  /** Into the map's symbols. */
  readonly index: number;
  readonly weight: number;
  readonly path: Path;
}

export interface Maze extends SymbolMap {
  readonly start: { readonly x: number; readonly y: number; readonly angle: number };
  /** The symbols that make up its passages, rooms and doors. */
  readonly passages: readonly Choice[];
  /** With the defaults, and the seed that was used. */
  readonly design: MazeDesign;
  /** The symbols of each of `PARTS`. */
  readonly choices: readonly (readonly Choice[])[];
}

const PATH = ['map', 'maze'];

/** Returns undefined for an invalid maze. Every symbol that it names counts as used, whatever the seed. */
export function makeMaze(input: Sifted<MazeInput>, spaceIsVoid: boolean, report: Problems): Maze | undefined {
  if (!input || Object.values(input).includes(null)) return undefined;
  const maze = { ...MAZE_DEFAULTS, ...(input as MazeInput) };

  const symbols = [{ symbol: SPACE, firstUse: { path: PATH as Path } }];
  const indices = new Map<string, number>(spaceIsVoid ? [[SPACE, 0]] : []);
  const choices = PARTS.map((part) => {
    const key = maze[part] === undefined ? 'open' : part;
    return listSymbols(maze[part] ?? maze.open, [...PATH, key]).map(({ symbol, weight, path }): Choice => {
      const index = indices.get(symbol) ?? symbols.push({ symbol, firstUse: { path } }) - 1;
      indices.set(symbol, index);
      return { index, weight, path };
    });
  });
  if (symbols.length > LIMITS.tiles + 1) return reportTooManySymbols({ path: PATH }, report);

  const plan = carveMaze(maze);
  const { width, height, parts } = plan;
  const random = randomStream(maze.seed, 3);
  const pickers = choices.map((options) => picker(options, random));
  const cells = new Uint16Array(parts.length);
  for (let cell = 0; cell < cells.length; cell++) cells[cell] = pickers[parts[cell]]();
  // The player starts on the commonest symbol, rather than inside a rare symbol's sprite.
  cells[width + 1] = choices[OPEN][indexOfGreatest(choices[OPEN].map(({ weight }) => weight))].index;
  return {
    grid: { width, height, cells },
    symbols,
    start: { x: 1.5, y: 1.5, angle: startAngle(plan) },
    passages: choices.filter((_, part) => part !== WALL).flat(),
    design: maze,
    choices,
  };
}

/** Whether the passages are open: a wall among their symbols would cut the maze in two. */
export function checkPassages({ passages }: Maze, { tiles, wallHeight }: Layout, report: Problems): boolean {
  const blocked = passages.filter(
    ({ index }) => index === 0 || (tiles[index].wall && tiles[index].height >= wallHeight),
  );
  for (const { index, path } of blocked) {
    report.add({
      path,
      kind: 'maze passage',
      code: 'bad-value',
      cause: `${pathName(path)} cannot be ${quote(tiles[index].symbol)}, which is ${index > 0 ? 'a wall' : 'void'}`,
      remedy: 'Use a tile that can be walked through: "." or one with no wall.',
    });
  }
  return blocked.length === 0;
}

function listSymbols(
  given: NonNullable<MazeInput['open']>,
  path: Path,
): { symbol: string; weight: number; path: Path }[] {
  if (typeof given !== 'object') return [{ symbol: String(given), weight: 1, path }];
  if (Array.isArray(given)) {
    return given.map((symbol, index) => ({ symbol: String(symbol), weight: 1, path: [...path, index] }));
  }
  return Object.entries(given).map(([symbol, weight]) => ({ symbol, weight, path: [...path, symbol] }));
}

function picker(choices: readonly Choice[], random: () => number): () => number {
  let total = 0;
  const starts = new Float64Array(choices.length);
  for (const [at, { weight }] of choices.entries()) {
    starts[at] = total;
    total += weight;
  }
  // Drawn even where there is no choice, so that one part's symbols do not move another's.
  return () => choices[lastAtMost(starts, random() * total)].index;
}

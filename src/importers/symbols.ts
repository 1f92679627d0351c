// Guesses what a map symbol means from its name and from where its cells are.

import type { Treatment } from '../options/importing.ts';
import type { Grid } from '../render/model/scene.ts';
import { OUTWARD } from '../render/model/scene.ts';
import type { SymbolMap } from '../scene/map/map.ts';
import { flood } from './flood.ts';

export interface Suggestion {
  readonly kind: Treatment;
  /** Completes "since …", as in "it is part of the outer wall". */
  readonly reason: string;
}

/** Symbols that mark a start, most likely first, each with its angle if it implies one. */
export const START_ANGLES: ReadonlyMap<string, number | undefined> = new Map([
  ...[...'Pp@'].map((symbol): [string, undefined] => [symbol, undefined]),
  ...Object.entries({ N: 90, S: 270, E: 0, W: 180, '^': 90, v: 270, '>': 0, '<': 180, s: undefined }),
]);
const WIDEST_DOOR = 4;
const STEPS = Object.values(OUTWARD);

const WORDS: readonly (readonly [Treatment, RegExp])[] = [
  ['ignore', /\b(trigger|sensor|shadow|zone|region|area|wall top)s?\b/],
  ['player', /\b(player|hero)\b|^(spawn|start)( ?point| pos\w*)?$/],
  ['door', /\b(door|gate)s?\b/],
  ['wall', /\b(wall|collision|collider|collidable|solid|block|obstacle)s?\b/],
  ['ceiling', /\b(ceiling|roof)s?\b/],
  ['floor', /\b(floor|ground|grass|water|lava|path|road|empty|air|space|ladder|walkable|background|bg)s?\b/],
  ['sprite', /\b(sprite|object|item|prop|enem(y|ie)|decor|decoration)s?\b/],
];

/** What a name such as `Wall_2` or `doorValue` says. */
export function kindOfWords(name: string): Treatment | undefined {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])|[\d_]+/g, ' ')
    .trim()
    .toLowerCase();
  return WORDS.find(([, pattern]) => pattern.test(words))?.[0];
}

export function countSymbols({ grid, symbols }: SymbolMap): Uint32Array {
  const counts = new Uint32Array(symbols.length);
  for (const id of grid.cells) counts[id]++;
  return counts;
}

/** A flood fill from the map's edge through cells of one symbol. For the void, this finds the outside of the level. */
export function joinedToEdge(grid: Grid, id: number): Uint8Array {
  const { cells } = grid;
  const joined = new Uint8Array(cells.length);
  const included = Array.from({ length: id + 1 }, (_, other) => other === id);
  for (const cell of edgeOf(grid))
    if (cells[cell] === id && !joined[cell]) flood(grid, cell, included, joined, 1);
  return joined;
}

/** How many cells of this symbol are cut off from the map's edge. */
export function countEnclosed(grid: Grid, id: number, joined = joinedToEdge(grid, id)): number {
  return grid.cells.reduce((sum, other, cell) => sum + (other === id && !joined[cell] ? 1 : 0), 0);
}

export function edgeOf({ width, height }: Grid): number[] {
  const edge: number[] = [];
  for (let i = 0; i < width; i++) edge.push(i, (height - 1) * width + i);
  for (let j = 1; j < height - 1; j++) edge.push(j * width, (j + 1) * width - 1);
  return edge;
}

/** For each symbol, how many of its cells are on the map's edge. */
export function countOnEdge({ grid, symbols }: SymbolMap): Uint32Array {
  const counts = new Uint32Array(symbols.length);
  for (const cell of edgeOf(grid)) counts[grid.cells[cell]]++;
  return counts;
}

/** Guesses the floor symbol: usually the most common one other than the outer wall's. */
export function findFloor(map: SymbolMap): number {
  const counts = countSymbols(map);
  const edge = edgeOf(map.grid);
  const onEdge = countOnEdge(map);
  const commonest = (tally: Uint32Array, except = 0): number =>
    tally.reduce(
      (best, count, id) => (id > 0 && id !== except && (best === 0 || count > tally[best]) ? id : best),
      0,
    );
  const outer = commonest(onEdge);
  const inner = commonest(counts, outer);
  // The edge symbol is itself the floor if it is a margin around the walls, or an open field with few walls.
  const isMargin = countEnclosed(map.grid, outer) > counts[inner];
  const isField = counts[outer] > 2 * counts[inner] && onEdge[inner] > edge.length / 10;
  const isEmpty = counts[outer] - onEdge[outer] > 6 * counts[inner];
  return inner === 0 || isMargin || isField || isEmpty ? outer : inner;
}

/** Suggests a kind for each symbol that has none in `known`, keyed by symbol index. */
export function suggestSymbols(
  map: SymbolMap,
  known: readonly (Treatment | undefined)[],
): Map<number, Suggestion> {
  const { width, height, cells } = map.grid;
  const kinds = map.symbols.map((_, id) => (id === 0 ? 'floor' : known[id]));
  const counts = countSymbols(map);
  const suggestions = new Map<number, Suggestion>();
  const suggest = (id: number, kind: Treatment, reason: string): void => {
    kinds[id] = kind;
    suggestions.set(id, { kind, reason });
  };
  const outdoors = joinedToEdge(map.grid, 0);
  const OUTDOORS = -1;
  const at = (i: number, j: number): number =>
    i < 0 || j < 0 || i >= width || j >= height || outdoors[j * width + i] ? OUTDOORS : cells[j * width + i];
  const isBlocking = (id: number): boolean => id === OUTDOORS || kinds[id] === 'wall';
  /** For each symbol that has no kind yet, counts the cells that pass the test. */
  const tally = (test: (i: number, j: number, id: number) => boolean): Uint32Array => {
    const passes = new Uint32Array(kinds.length);
    for (let cell = 0; cell < cells.length; cell++) {
      const id = cells[cell];
      if (!kinds[id] && test(cell % width, Math.floor(cell / width), id)) passes[id]++;
    }
    return passes;
  };
  const suggestWhere = (test: (id: number) => boolean, kind: Treatment, reason: string): void => {
    for (const id of kinds.keys()) if (!kinds[id] && test(id)) suggest(id, kind, reason);
  };
  const around = (i: number, j: number, test: (id: number) => boolean): number =>
    STEPS.reduce((sum, [di, dj]) => sum + Number(test(at(i + di, j + dj))), 0);
  const isInGap = (i: number, j: number, id: number): boolean => {
    const endsInWall = (di: number, dj: number): boolean => {
      let steps = 1;
      while (steps < WIDEST_DOOR && at(i + steps * di, j + steps * dj) === id) steps++;
      return isBlocking(at(i + steps * di, j + steps * dj));
    };
    const isClear = (other: number): boolean => other !== id && !isBlocking(other);
    const spans = (di: number, dj: number): boolean =>
      endsInWall(di, dj) &&
      endsInWall(-di, -dj) &&
      isClear(at(i + dj, j + di)) &&
      isClear(at(i - dj, j - di));
    return spans(1, 0) || spans(0, 1);
  };

  for (const [id, { symbol }] of map.symbols.entries()) {
    const kind = kinds[id] ? undefined : kindOfWords(symbol);
    if (kind) suggest(id, kind, 'its name says so');
  }
  if (!kinds.some((kind, id) => id > 0 && kind === 'floor') && countEnclosed(map.grid, 0) === 0) {
    const floor = findFloor(map);
    if (!kinds[floor] && counts[floor] > 1) suggest(floor, 'floor', 'it fills the rooms');
  }
  const outer = tally((i, j) => around(i, j, (id) => id === OUTDOORS) > 0);
  if (!kinds.includes('player')) {
    const ids = [...START_ANGLES.keys()].map((start) =>
      map.symbols.findIndex(({ symbol }) => symbol === start),
    );
    const start = ids.find((id) => id > 0 && !kinds[id] && counts[id] === 1);
    if (start) suggest(start, 'player', 'it appears once and often marks the start');
  }
  const firstGaps = tally(isInGap);
  suggestWhere(
    (id) => outer[id] > firstGaps[id] && 8 * outer[id] >= counts[id],
    'wall',
    'it is part of the outer wall',
  );
  // Every corridor cell has walls on both sides, so a door needs at least one cell that opens onto a room.
  const isInCorridor = (i: number, j: number): boolean =>
    STEPS.every(([di, dj]) => isBlocking(at(i + di + dj, j + dj - di)));
  const suggestDoors = (): void => {
    const gaps = tally(isInGap);
    const doorways = tally(
      (i, j, id) => isInGap(i, j, id) && (!isInCorridor(i, j) || /^d$/i.test(map.symbols[id].symbol)),
    );
    suggestWhere(
      (id) => doorways[id] > 0 && 5 * gaps[id] >= 3 * counts[id],
      'door',
      'it is in a gap between two walls',
    );
  };
  suggestDoors();
  const alike = (i: number, j: number, id: number): number => around(i, j, (other) => other === id);
  const inPatch = tally((i, j, id) => alike(i, j, id) > 2);
  suggestWhere((id) => counts[id] > 16 && 2 * inPatch[id] > counts[id], 'floor', 'it covers large areas');
  const inLine = tally((i, j, id) => alike(i, j, id) === 2 || around(i, j, isBlocking) === 4);
  suggestWhere(
    (id) => 4 * inLine[id] > 3 * counts[id] || (inLine[id] > 4 && 2 * inLine[id] > counts[id]),
    'wall',
    'it forms lines like a wall',
  );
  // The walls that were just found have gaps of their own.
  suggestDoors();
  suggestWhere(() => true, 'sprite', 'it stands on its own');
  return suggestions;
}

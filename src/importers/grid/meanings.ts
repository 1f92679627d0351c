// What each symbol of a grid means: by a tile, by --treat, by custom, or else by a suggestion.

import { type Entries, hasKeys } from '../../base/entries.ts';
import { quoteSome } from '../../base/words.ts';
import type { Treatment } from '../../options/importing.ts';
import type { Grid } from '../../render/model/scene.ts';
import { SPACE, type SymbolMap } from '../../scene/map/map.ts';
import {
  countEnclosed,
  countSymbols,
  edgeOf,
  joinedToEdge,
  type Suggestion,
  suggestSymbols,
} from '../symbols.ts';

/** Each list has an item for each of the map's symbols. */
export interface Meanings {
  /** The symbols, with numbers in their plain form: `01` is `1`. */
  readonly names: readonly string[];
  readonly kinds: readonly Treatment[];
  /** Whether a tile or --treat gives the kind. */
  readonly settled: readonly boolean[];
  /** The symbols whose kind is only a suggestion, by index. */
  readonly unknowns: ReadonlyMap<number, Suggestion>;
  /** Whether spaces are floor, and not the void around the level. */
  readonly spaceIsFloor: boolean;
}

/** What people write for an open cell. */
export const EMPTY_SYMBOLS = ['0', '.', '_', '-1', SPACE];
export const NUMBER = /^-?\d+(\.\d+)?$/;
const BLOCK = /^[#█▓▒■]$/;

export function plainOf(symbol: string): string {
  return NUMBER.test(symbol) ? String(Number(symbol)) : symbol;
}

/** The kind of a tile, judged by its keys. */
export function kindOf(tile: unknown): Treatment {
  const { wall, panel, sprite } = hasKeys(tile) ? tile : ({} as Entries);
  return wall && wall !== 'none' ? 'wall' : panel ? 'door' : sprite ? 'sprite' : 'floor';
}

export function tileFor(tiles: Entries, symbol: string): unknown {
  const key = [symbol, plainOf(symbol)].find((name) => Object.hasOwn(tiles, name));
  return key === undefined ? undefined : (tiles[key] ?? undefined);
}

/** With `isOwn`, the map is written in a scene, where 0 is always floor and -1 is a wall. */
export function findMeanings(
  map: SymbolMap,
  tiles: Entries,
  treatments: ReadonlyMap<string, Treatment>,
  isOwn = false,
): Meanings {
  const counts = countSymbols(map);
  const names = map.symbols.map(({ symbol }) => plainOf(symbol));
  const outside = counts[0] > 0 ? joinedToEdge(map.grid, 0) : undefined;
  if (outside) counts[0] = countEnclosed(map.grid, 0, outside);
  const countOf = (symbol: string): number =>
    names.reduce((sum, other, id) => sum + (other === symbol ? counts[id] : 0), 0);
  const innerZeros =
    countOf('0') - edgeOf(map.grid).filter((cell) => names[map.grid.cells[cell]] === '0').length;
  // Where spaces or -1 are the empty cells, 0 is the first kind of wall.
  const isZeroWall = !isOwn && Math.max(counts[0], countOf('-1')) > Math.max(0, innerZeros);
  const customary = (symbol: string): Treatment | undefined => {
    if (symbol === '0') return isZeroWall ? 'wall' : 'floor';
    if (EMPTY_SYMBOLS.includes(symbol) && !(isOwn && symbol === '-1')) return 'floor';
    return NUMBER.test(symbol) || BLOCK.test(symbol) ? 'wall' : undefined;
  };
  const given = map.symbols.map(({ symbol }, id) => {
    const tile = tileFor(tiles, symbol);
    return tile === undefined ? treatments.get(names[id]) : kindOf(tile);
  });
  const known = given.map((kind, id) => kind ?? customary(names[id]));
  const unknowns = known.includes(undefined) ? suggestSymbols(map, known) : new Map<number, Suggestion>();
  const kinds = known.map((kind, id) => kind ?? (unknowns.get(id) as Suggestion).kind);
  const hasCommonerFloor = kinds.some((kind, id) => id > 0 && kind === 'floor' && counts[id] > counts[0]);
  const spaceIsFloor =
    !isOwn && (!hasCommonerFloor || (!!outside && counts[0] > 0 && hasSpaceInRoom(map.grid, kinds, outside)));
  return { names, kinds, settled: given.map(Boolean), unknowns, spaceIsFloor };
}

/** Whether the player could walk onto a space that is not part of the outside. */
function hasSpaceInRoom({ width, cells }: Grid, kinds: readonly Treatment[], outside: Uint8Array): boolean {
  const isOpen = (cell: number): boolean => cells[cell] > 0 && kinds[cells[cell]] === 'floor';
  return cells.some(
    (id, cell) => id === 0 && !outside[cell] && [1, -1, width, -width].some((step) => isOpen(cell + step)),
  );
}

/** As in `floor "0"; wall "1", "2"; player "P"`. The first symbol is the space, which is listed if `hasSpaces`. */
export function describeKinds(
  names: readonly string[],
  kinds: readonly Treatment[],
  hasSpaces = false,
): string {
  const groups = new Map<Treatment, string[]>([
    ['floor', []],
    ['wall', []],
  ]);
  for (const [id, kind] of kinds.entries()) {
    if (!groups.has(kind)) groups.set(kind, []);
    if (id > 0 || hasSpaces) groups.get(kind)?.push(names[id]);
  }
  return [...groups]
    .filter(([, symbols]) => symbols.length > 0)
    .map(([kind, symbols]) => `${kind} ${quoteSome(symbols)}`)
    .join('; ');
}

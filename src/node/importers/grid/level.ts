// Completes a plain grid as a scene, with a tile for each symbol and a start for the player.

import { GridcastError, type Place } from '../../../core/errors.ts';
import { type Entries, given, hasKeys } from '../../../core/scene/entries.ts';
import { readMap, SPACE, type TypedMap } from '../../../core/scene/map/map.ts';
import type { ImportOptions, Treatment } from '../../../core/scene/options.ts';
import { quote, Report } from '../../../core/scene/report.ts';
import type { SceneSource, Spot } from '../../../core/scene/source.ts';
import type { ViewOverrides } from '../../../core/scene/view/view.ts';
import type { ImportLog } from '../log.ts';
import { STAND_INS } from '../stand-ins.ts';
import { guessedStart, longestView } from '../start.ts';
import { countEnclosed, countSymbols, edgeOf, START_ANGLES, suggestSymbols } from '../symbols.ts';

/** What a reader found in a file. */
export interface GridLevel {
  readonly map: string | readonly (string | readonly unknown[])[];
  /** For the symbols that the format explains. */
  readonly tiles?: Record<string, Entries>;
  /** The start, or the symbol that marks it. */
  readonly start?: string | { x: number; y: number; angle?: number };
  readonly sprites?: readonly Entries[];
  /** Other keys of a scene. */
  readonly settings?: Entries;
  readonly leftOut?: readonly string[];
  /** Finds the lines and columns of map cells. */
  readonly locate?: (spots: readonly Spot[]) => (Place | undefined)[];
}

/** What people write for an open cell. */
export const EMPTY_SYMBOLS = ['0', '.', '_', '-1', SPACE];
/** The symbols that a scene reads as floor without a tile. */
const DEFAULT_FLOORS = ['0', '.', '_'];
const NUMBER = /^-?\d+(\.\d+)?$/;
const BLOCK = /^[#█▓▒■]$/;

export function tileOfKind(kind: Treatment): Entries {
  if (kind === 'wall') return { wall: STAND_INS.wall };
  if (kind === 'door') return { panel: { texture: STAND_INS.panel, door: true } };
  return kind === 'sprite' ? { sprite: { texture: STAND_INS.sprite, height: 0.5 } } : {};
}

/** `scene` refers to the level, and its keys override the level's. With `isOwn`, the level is the scene's inline map. */
export function completeLevel(
  level: GridLevel,
  scene: SceneSource,
  log: ImportLog,
  view: ImportOptions & ViewOverrides,
  isOwn = false,
): SceneSource {
  const own = scene.data as Entries;
  const ownTiles = hasKeys(own.tiles) ? own.tiles : {};
  const report = new Report();
  const map = readMap(level.map, true, report, Object.hasOwn(ownTiles, ','));
  if (!map && isOwn) return scene;
  if (!map) throw new GridcastError(report.faults(level));
  const tiles: Entries = Object.assign(Object.create(null), level.tiles, ownTiles);
  const marker = explainSymbols(map, tiles, level, log, isOwn) ?? level.start;
  const rows = evenRows(map, level, log, isOwn);
  if (log.faults.length > 0) throw new GridcastError(log.faults);

  const ownPose = hasKeys(own.player) ? own.player : {};
  const sprites = [...(Array.isArray(own.sprites) ? own.sprites : []), ...(level.sprites ?? [])];
  const needsStart = ownPose.x === undefined || ownPose.y === undefined;
  const start = needsStart ? findStart(map, tiles, marker, level.sprites) : undefined;
  const shot = view.shot !== undefined && hasKeys(own.shots) ? own.shots[view.shot] : undefined;
  const shownPose: Entries = {
    ...ownPose,
    ...(hasKeys(shot) && (shot.player as Entries)),
    ...given(view.pose),
  };
  const showsStart = shownPose.x === undefined || shownPose.y === undefined;
  if (showsStart && !start) {
    throw new GridcastError({
      cause: 'the map has no open cell for the player',
      remedy: 'Say which symbol is the floor, as in --treat 1=floor.',
    });
  }
  const isGuessed = showsStart && marker === undefined;
  if (isGuessed && start) log.guessedStart(start, "to choose the position, use --pose or a scene's player");

  const data: Entries = { map: rows, ...level.settings, ...own };
  data.map = rows;
  // A malformed key of the scene is left as it is, for validation to report.
  if (Object.keys(tiles).length > 0 && hasKeys(own.tiles ?? {})) data.tiles = { ...tiles };
  if (level.sprites?.length && Array.isArray(own.sprites ?? [])) data.sprites = sprites;
  if (hasKeys(own.player ?? {})) data.player = { ...start, ...ownPose };
  const locate = (spots: readonly Spot[]): (Place | undefined)[] => {
    const places = scene.locate?.(spots) ?? [];
    const inMap = isOwn
      ? []
      : (level.locate?.(spots.map((spot) => (spot.path[0] === 'map' ? spot : { path: [] }))) ?? []);
    return spots.map(({ path }, index) => (path[0] === 'map' && inMap[index]) || places[index]);
  };
  const { leftOut = [] } = level;
  const { notes, treated } = log;
  const warnings = [...leftOut, ...log.warnings];
  return { ...scene, data, locate, notes, treated, warnings, leftOut, guessedStart: isGuessed };
}

function plainOf(symbol: string): string {
  return NUMBER.test(symbol) ? String(Number(symbol)) : symbol;
}

/** The kind of a tile, judged by its keys. */
function kindOf(tile: unknown): Treatment {
  const { wall, panel, sprite } = hasKeys(tile) ? tile : ({} as Entries);
  return wall && wall !== 'none' ? 'wall' : panel ? 'door' : sprite ? 'sprite' : 'floor';
}

/** Adds a tile for each symbol whose meaning differs from a scene's default. Returns the symbol that marks the start. */
function explainSymbols(
  map: TypedMap,
  tiles: Entries,
  level: GridLevel,
  log: ImportLog,
  isOwn: boolean,
): string | undefined {
  const counts = countSymbols(map);
  const plain = map.symbols.map(({ symbol }) => plainOf(symbol));
  counts[0] = countEnclosed(map.grid, 0);
  const countOf = (symbol: string): number =>
    plain.reduce((sum, other, id) => sum + (other === symbol ? counts[id] : 0), 0);
  const innerZeros =
    countOf('0') - edgeOf(map.grid).filter((cell) => plain[map.grid.cells[cell]] === '0').length;
  // Where spaces or -1 are the empty cells, 0 is the first kind of wall.
  const isZeroWall = !isOwn && Math.max(counts[0], countOf('-1')) > Math.max(0, innerZeros);
  const customary = (symbol: string): Treatment | undefined => {
    if (symbol === '0') return isZeroWall ? 'wall' : 'floor';
    if (EMPTY_SYMBOLS.includes(symbol) && !(isOwn && symbol === '-1')) return 'floor';
    return NUMBER.test(symbol) || BLOCK.test(symbol) ? 'wall' : undefined;
  };
  const tileOf = (id: number): unknown => tiles[map.symbols[id].symbol] ?? tiles[plain[id]];
  const kinds = plain.map((symbol, id) =>
    tileOf(id) === undefined ? (log.treat(symbol) ?? customary(symbol)) : kindOf(tileOf(id)),
  );
  if (kinds.includes(undefined)) {
    const suggestions = [...suggestSymbols(map, kinds)].sort(([a], [b]) => a - b);
    const places = level.locate?.(suggestions.map(([id]) => map.symbols[id].firstUse)) ?? [];
    log.reportUnknowns(
      suggestions.map(([id, suggested], index) => {
        kinds[id] = suggested.kind;
        return {
          ...suggested,
          name: plain[id],
          place: places[index],
          cause: `unknown symbol ${quote(plain[id])}`,
        };
      }),
    );
  }
  if (isZeroWall && kinds[plain.indexOf('0')] === 'wall')
    log.notes.push('0 is a wall, since other cells are the empty ones');
  const hasOpenSymbol = kinds.some((kind, id) => id > 0 && kind === 'floor' && counts[id] > counts[0]);
  if (!isOwn && !hasOpenSymbol) tiles[SPACE] ??= {};
  for (const [id, symbol] of plain.entries()) {
    const usual = DEFAULT_FLOORS.includes(symbol)
      ? 'floor'
      : symbol === '#' || NUMBER.test(symbol)
        ? 'wall'
        : undefined;
    if (id > 0 && tileOf(id) === undefined && kinds[id] !== usual)
      tiles[symbol] = tileOfKind(kinds[id] as Treatment);
  }
  return map.symbols[kinds.indexOf('player')]?.symbol;
}

/** Pads the rows to one length, and writes them as strings if every symbol is one character. */
function evenRows(map: TypedMap, level: GridLevel, log: ImportLog, isOwn: boolean): GridLevel['map'] {
  if (isOwn) return level.map;
  const { width, height, cells } = map.grid;
  const short = map.rowLengths.findIndex((length, j) => length < width && typeof level.map[j] !== 'string');
  if (short >= 0) {
    const cause = `row ${short} of the map has ${map.rowLengths[short]} of ${width} cells`;
    const [place] = level.locate?.([map.spotOf(0, short)]) ?? [];
    log.guessOrReject({ place, cause, remedy: 'Make the rows equally long.' }, 'the rest are empty');
  }
  const areLetters = map.symbols.every(({ symbol }) => [...symbol].length === 1);
  const symbols = map.symbols.map(({ symbol }) =>
    String(Number(symbol)) === symbol && NUMBER.test(symbol) ? Number(symbol) : symbol,
  );
  return Array.from({ length: height }, (_, j) => {
    const row = Array.from(cells.subarray(j * width, (j + 1) * width), (id) => symbols[id]);
    return areLetters ? row.join('') : row;
  });
}

function findStart(
  { grid, symbols }: TypedMap,
  tiles: Entries,
  marker: GridLevel['start'],
  sprites: readonly Entries[] = [],
): ReturnType<typeof guessedStart> {
  const tileOf = symbols.map(({ symbol }, id) => {
    const tile = tiles[symbol] ?? tiles[plainOf(symbol)];
    if (tile === undefined) return id === 0 ? undefined : { wall: !DEFAULT_FLOORS.includes(plainOf(symbol)) };
    const kind = kindOf(tile);
    return kind === 'sprite' ? undefined : { wall: kind === 'wall', panel: kind === 'door' };
  });
  const cells = { ...grid, ids: grid.cells, tileOf };
  if (marker === undefined) return guessedStart(cells, sprites);
  if (typeof marker !== 'string') return { ...marker, angle: marker.angle ?? longestView(cells, marker) };
  const cell = grid.cells.indexOf(symbols.findIndex(({ symbol }) => symbol === marker));
  const place = { x: (cell % grid.width) + 0.5, y: Math.floor(cell / grid.width) + 0.5 };
  return { ...place, angle: START_ANGLES.get(marker) ?? longestView(cells, place) };
}

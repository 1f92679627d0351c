// Completes a plain grid as a scene, with a tile for each symbol and a start for the player.

import { type Entries, given, hasKeys } from '../../base/entries.ts';
import { GridcastError, type Place } from '../../base/errors.ts';
import { cellCentre } from '../../base/math/cells.ts';
import { quote } from '../../base/words.ts';
import type { ImportOptions, Treatment } from '../../options/importing.ts';
import { readMap, SPACE, type TypedMap } from '../../scene/map/map.ts';
import { Problems } from '../../scene/problems.ts';
import type { SceneSource, Spot } from '../../scene/source.ts';
import type { ViewOverrides } from '../../scene/view/view.ts';
import type { ImportLog } from '../log.ts';
import { STAND_INS } from '../stand-ins.ts';
import { guessedStart, longestView } from '../start.ts';
import { START_ANGLES } from '../symbols.ts';
import { describeDoubt, type Verdict } from './doubts.ts';
import { describeKinds, findMeanings, kindOf, type Meanings, NUMBER, plainOf, tileFor } from './meanings.ts';
import { isLevel } from './shape.ts';

/** A grid as it was put through the test of a level. */
export interface ParsedGrid {
  readonly map: TypedMap;
  readonly meanings: Meanings;
  readonly verdict: Verdict;
}

/** What a reader found in a file. */
export interface GridLevel {
  readonly map: string | readonly (string | readonly unknown[])[];
  /** Says which grid of the file this is. A level that has one gets a summary of how it was read. */
  readonly title?: string;
  /** What the reader has already worked out from `map`. */
  readonly parsed?: ParsedGrid;
  /** False if a scene names the file. Its author sees to the tiles, so a number is then a wall without question. */
  readonly isBare?: boolean;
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

/** The symbols that a scene reads as floor without a tile. */
const DEFAULT_FLOORS = ['0', '.', '_'];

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
  const report = new Problems();
  const map = level.parsed?.map ?? readMap(level.map, true, report, Object.hasOwn(ownTiles, ','));
  if (!map && isOwn) return scene;
  if (!map) throw new GridcastError(report.faults(level));
  const tiles: Entries = Object.assign(Object.create(null), level.tiles, ownTiles);
  const meanings = level.parsed?.meanings ?? findMeanings(map, tiles, log.treatments, isOwn);
  const kinds = reportUnknowns(map, meanings, level, log);
  if (meanings.spaceIsFloor) tiles[SPACE] ??= {};
  addTiles(map, tiles, kinds, log);
  const marker = map.symbols[kinds.indexOf('player')]?.symbol ?? level.start;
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
      code: 'no-open-cell',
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
  const summary = summarize(level, map, meanings, kinds);
  const notes = [summary ?? [], log.notes].flat();
  const { treated } = log;
  const warnings = [...leftOut, ...log.warnings];
  const remarks = { notes, summary: level.isBare ? summary : undefined, warnings, leftOut };
  return { ...scene, ...remarks, data, locate, treated, guessedStart: isGuessed };
}

/** Reports the symbols whose kind is unknown or in doubt. Returns every symbol's kind, with the suggestions taken. */
function reportUnknowns(
  map: TypedMap,
  { names, kinds, unknowns }: Meanings,
  { parsed, isBare, locate }: GridLevel,
  log: ImportLog,
): Treatment[] {
  const doubts = (isBare && parsed?.verdict.doubts) || [];
  const suggestions = new Map([...unknowns, ...doubts].sort(([a], [b]) => a - b));
  const places =
    suggestions.size > 0 ? locate?.([...suggestions.keys()].map((id) => map.symbols[id].firstUse)) : [];
  log.reportUnknowns(
    [...suggestions].map(([id, suggestion], index) => ({
      ...suggestion,
      name: names[id],
      place: places?.[index],
      code: 'unknown-symbol',
      cause: unknowns.has(id) ? `unknown symbol ${quote(names[id])}` : describeDoubt(names[id]),
    })),
  );
  return kinds.map((kind, id) => suggestions.get(id)?.kind ?? kind);
}

/** Adds a tile for each symbol that has none, if its meaning differs from a scene's default. */
function addTiles(map: TypedMap, tiles: Entries, kinds: readonly Treatment[], log: ImportLog): void {
  for (const [id, { symbol }] of [...map.symbols.entries()].filter(
    ([, each]) => !tileFor(tiles, each.symbol),
  )) {
    const name = plainOf(symbol);
    log.treat(name);
    const isWall = name === '#' || NUMBER.test(name);
    const usual = DEFAULT_FLOORS.includes(name) ? 'floor' : isWall ? 'wall' : undefined;
    if (id > 0 && kinds[id] !== usual) tiles[name] = tileOfKind(kinds[id]);
  }
}

function summarize(
  { title, parsed }: GridLevel,
  { grid }: TypedMap,
  { names, spaceIsFloor }: Meanings,
  kinds: readonly Treatment[],
): string | undefined {
  if (title === undefined) return undefined;
  const isOdd = parsed !== undefined && !isLevel(parsed.verdict.shape);
  const symbols = describeKinds(names, kinds, spaceIsFloor && grid.cells.includes(0));
  return `${title}; ${symbols}${isOdd ? '; it is not walled in, or its floor is in pieces' : ''}`;
}

/** Pads the rows to one length, and writes them as strings if every symbol is one character. */
function evenRows(map: TypedMap, level: GridLevel, log: ImportLog, isOwn: boolean): GridLevel['map'] {
  if (isOwn) return level.map;
  const { width, height, cells } = map.grid;
  const short = map.rowLengths.findIndex((length, j) => length < width && typeof level.map[j] !== 'string');
  if (short >= 0) {
    const cause = `row ${short} of the map has ${map.rowLengths[short]} of ${width} cells`;
    const [place] = level.locate?.([map.spotOf(0, short)]) ?? [];
    log.guessOrReject(
      { place, code: 'ragged-map', cause, remedy: 'Make the rows equally long.' },
      'the rest are empty',
    );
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
  const place = cellCentre(cell, grid.width);
  return { ...place, angle: START_ANGLES.get(marker) ?? longestView(cells, place) };
}

// Merges an LDtk level's layers into one grid. IntGrid values say what a cell is, and tiles what it looks like.

import { GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Treatment } from '../../../core/scene/options.ts';
import { quote } from '../../../core/scene/report.ts';
import type { ImportLog } from '../log.ts';
import { findFloor, kindOfWords } from '../symbols.ts';
import type { Layer, OpenLevel } from './project.ts';

/** A part of a tileset. `file` is as the project names it. */
export interface Cut {
  readonly file: string;
  readonly rect: readonly number[];
  readonly flips?: number;
  readonly opacity?: number;
}

export interface Value {
  readonly number: number;
  readonly name?: string;
  readonly kind: Treatment;
  readonly color?: string;
}

export interface LdtkGrid {
  readonly width: number;
  readonly height: number;
  /** A cell's side, in pixels. */
  readonly size: number;
  /** Each cell's index in `values`, where 0 is an empty cell. */
  readonly ids: Uint16Array;
  readonly values: Value[];
  /** The tiles in a cell, from the bottom up, each with its layer's kind if that has one. */
  readonly tiles: Map<number, { cut: Cut; kind?: Treatment }[]>;
}

/** The kind given with --treat, or else the one that the name suggests. */
export function kindOfName(name: string, log: ImportLog): Treatment | undefined {
  return log.treat(name) ?? kindOfWords(name);
}

export function layCells({ level, defs }: OpenLevel, log: ImportLog): LdtkGrid {
  const layers = (level.layerInstances ?? []).filter((layer) => layer.__type !== 'Entities').reverse();
  const kindOf = (layer: Layer): Treatment | undefined => kindOfName(layer.__identifier, log);
  const grids = layers.filter((layer) => layer.__type === 'IntGrid' && kindOf(layer) !== 'ignore');
  const main = grids.findLast((layer) => kindOf(layer) === 'wall') ?? grids.at(-1) ?? layers.at(-1);
  if (!main)
    throw new GridcastError({
      cause: `level ${quote(level.identifier)} has no cells`,
      remedy: 'Paint its walls on an IntGrid layer.',
    });
  const { __cWid: width, __cHei: height, __gridSize: size } = main;
  if (grids.length * width * height > LIMITS.tiledCells) {
    throw new GridcastError({
      cause: `the level's layers have more than ${LIMITS.tiledCells} cells in all`,
      remedy: 'Merge some of the layers.',
    });
  }
  const cells: LdtkGrid = {
    width,
    height,
    size,
    ids: new Uint16Array(width * height),
    values: [{ number: 0, kind: 'floor' }],
    tiles: new Map(),
  };
  for (const layer of layers) {
    const kind = kindOf(layer);
    const isDrawn = kind !== 'ignore' && layer.visible !== false;
    // Designers hide an IntGrid once tiles cover it.
    if (grids.includes(layer)) layValues(cells, layer, kind, defs, log);
    if (isDrawn) layTiles(cells, layer, kind);
    const fate =
      isDrawn || grids.includes(layer)
        ? (kind ?? (grids.includes(layer) ? 'by its values' : 'tiles for walls and floor'))
        : 'ignored';
    log.notes.push(`layer ${quote(layer.__identifier)}: ${fate}`);
  }
  return cells;
}

function layValues(
  cells: LdtkGrid,
  layer: Layer,
  layerKind: Treatment | undefined,
  defs: OpenLevel['defs'],
  log: ImportLog,
): void {
  const { __cWid: width, __cHei: height, __gridSize: size, __identifier: title } = layer;
  const old = new Map(layer.intGrid.map(({ coordId, v }) => [coordId, v + 1]));
  if (layer.intGridCsv && layer.intGridCsv.length !== width * height) {
    const cause = `layer ${quote(title)} has ${layer.intGridCsv.length} values for its ${width}×${height} cells`;
    throw new GridcastError({ cause, remedy: 'Open the project in LDtk and save it again.' });
  }
  const definitions = defs?.layers.find(({ uid }) => uid === layer.layerDefUid)?.intGridValues ?? [];
  const defined = new Map(definitions.map((each, index) => [each.value ?? index + 1, each]));
  const ids = new Map<number, number>();
  const idOf = (number: number): number => {
    const { identifier, color } = defined.get(number) ?? {};
    const name = identifier ?? undefined;
    const kind = log.treat(String(number)) ?? kindOfName(name ?? '', log) ?? layerKind ?? 'wall';
    if (cells.values.length > LIMITS.mapColors) {
      throw new GridcastError({
        cause: `the level has more than ${LIMITS.mapColors} IntGrid values`,
        remedy: 'Use fewer different values.',
      });
    }
    log.notes.push(`value ${number}${name ? `, ${quote(name)},` : ''} of ${quote(title)}: ${kind}`);
    return cells.values.push({ number, name, kind, color }) - 1;
  };
  for (let cell = 0; cell < cells.ids.length; cell++) {
    const i = Math.floor((((cell % cells.width) + 0.5) * cells.size - (layer.__pxTotalOffsetX ?? 0)) / size);
    const j = Math.floor(
      ((Math.floor(cell / cells.width) + 0.5) * cells.size - (layer.__pxTotalOffsetY ?? 0)) / size,
    );
    const number = i >= 0 && i < width && (layer.intGridCsv?.[j * width + i] ?? old.get(j * width + i));
    if (!number) continue;
    if (!ids.has(number)) ids.set(number, idOf(number));
    const id = ids.get(number) as number;
    const { kind } = cells.values[id];
    const isCovered =
      cells.values[cells.ids[cell]].kind === 'wall' && (kind === 'floor' || kind === 'ceiling');
    if (kind !== 'ignore' && !isCovered) cells.ids[cell] = id;
  }
}

function layTiles({ width, height, size, tiles }: LdtkGrid, layer: Layer, kind: Treatment | undefined): void {
  const { __gridSize: side, __tilesetRelPath: file, __opacity: opacity = 1 } = layer;
  if (!file) return;
  for (const { px, src, f, a = 1 } of [...layer.autoLayerTiles, ...layer.gridTiles]) {
    const i = Math.floor((px[0] + (layer.__pxTotalOffsetX ?? 0) + side / 2) / size);
    const j = Math.floor((px[1] + (layer.__pxTotalOffsetY ?? 0) + side / 2) / size);
    if (i < 0 || j < 0 || i >= width || j >= height || opacity * a === 0) continue;
    const pile = tiles.get(j * width + i) ?? [];
    // An IntGrid's own tiles draw all of its values, and often the empty cells too.
    pile.push({
      cut: { file, rect: [...src, side, side], flips: f, opacity: opacity * a },
      kind: layer.__type === 'IntGrid' && kind === 'wall' ? undefined : kind,
    });
    tiles.set(j * width + i, pile);
  }
}

/** With no value for a wall, the walls are a layer's tiles, or else the cells that have no floor. */
export function findWalls(
  { ids, values, tiles, width, height }: LdtkGrid,
  log: ImportLog,
  start?: { x: number; y: number },
): void {
  if (values.some(({ kind }) => kind === 'wall')) return;
  const wall = values.push({ number: 0, kind: 'wall' }) - 1;
  const build = (test: (cell: number) => unknown): void => {
    for (let cell = 0; cell < ids.length; cell++) if (test(cell)) ids[cell] = wall;
  };
  const piles = [...tiles.values()];
  const walled = piles.filter((pile) => pile.some(({ kind }) => kind === 'wall')).length;
  // A wall layer that fills every cell must contain the floor too.
  if (walled === ids.length) for (const tile of piles.flat()) if (tile.kind === 'wall') tile.kind = undefined;
  if (walled > 0 && walled < ids.length) {
    build((cell) => tiles.get(cell)?.some(({ kind }) => kind === 'wall'));
  } else if (values.slice(1).some(({ kind }) => kind === 'floor')) {
    log.notes.push('walls: every cell without a floor');
    build((cell) => ids[cell] === 0);
  } else if (piles.length > 0) {
    const keys = new Map<string, number>();
    const cells = ids.map((_, cell) => {
      const key = String(tiles.get(cell)?.at(-1)?.cut.rect);
      if (!keys.has(key) && keys.size < LIMITS.tiles) keys.set(key, keys.size + 1);
      return keys.get(key) ?? 1;
    });
    const symbols = ['', ...keys.keys()].map((symbol) => ({ symbol, firstUse: { path: [] } }));
    const floor = findFloor({ grid: { width, height, cells }, symbols });
    const isOtherTile = (cell: number): boolean => cells[cell] !== floor && tiles.has(cell);
    const areAllFloor = start !== undefined && isOtherTile(Math.floor(start.y) * width + Math.floor(start.x));
    log.guessOrReject(
      walled > 0
        ? { cause: 'the walls fill every cell', remedy: 'Paint the floor on a layer of its own.' }
        : {
            cause: 'no layer or IntGrid value is named as walls',
            remedy: 'Say which is, as in --treat Tiles=wall.',
          },
      areAllFloor
        ? 'the tiles are floor, since the player stands on one, and the other cells are walls'
        : 'the most common tile inside the border is floor and the rest are walls',
    );
    build(areAllFloor ? (cell) => !tiles.has(cell) : isOtherTile);
  }
}

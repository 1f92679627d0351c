import { LIMITS } from '../../base/limits.ts';
import { describe } from '../../base/words.ts';
import type { Grid } from '../../render/model/scene.ts';
import type { Problems } from '../problems.ts';
import type { Spot } from '../source.ts';
import { cellOffset } from './arrays.ts';
import { readPasted, splitAtCommas } from './pasted.ts';

/** A map whose symbols have been numbered, but not yet given a meaning. */
export interface SymbolMap {
  /** Each cell is an index into `symbols`. */
  readonly grid: Grid;
  /** In order of first use, after the void at index 0. */
  readonly symbols: readonly { readonly symbol: string; readonly firstUse: Spot }[];
}

export interface TypedMap extends SymbolMap {
  /** As typed, without padding. */
  readonly rowLengths: readonly number[];
  spotOf(column: number, row: number): Spot;
}

type Row = string | readonly unknown[];

export const SPACE = ' ';

/** Returns undefined for an invalid map. Commas separate the cells, unless the comma has a tile. */
export function readMap(
  map: string | readonly unknown[],
  spaceIsVoid: boolean,
  report: Problems,
  commaIsSymbol = false,
): TypedMap | undefined {
  const pasted = typeof map === 'string' && !commaIsSymbol ? readPasted(map) : undefined;
  const split = (row: unknown): unknown =>
    (typeof row === 'string' && !commaIsSymbol && row.includes(',') && splitAtCommas(row)) || row;
  const rows: readonly unknown[] =
    typeof map === 'string' ? (pasted?.rows ?? splitRows(map)) : map.map(split);
  if (rows.length > LIMITS.mapSide) return reportTooLarge(['map'], 'the map has', 'rows', report);
  if (!areRows(rows, report)) return undefined;

  const spotOf = (column: number, j: number): Spot => {
    if (pasted) return { path: ['map'], at: cellOffset(String(map), pasted, column, j) };
    const row = rows[j];
    if (typeof row !== 'string') return { path: column < row.length ? ['map', j, column] : ['map', j] };
    let at = 0;
    for (let i = 0; i < column && at < row.length; i++) at += (row.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    return typeof map === 'string' ? { path: ['map'], at: rowStarts[j] + at } : { path: ['map', j], at };
  };
  const rowStarts = typeof map === 'string' ? lineStarts(map, rows.length) : [];

  const rowLengths = rows.map(rowLength);
  const tooLong = rowLengths.findIndex((length) => length > LIMITS.mapSide);
  if (tooLong >= 0)
    return reportTooLarge(spotOf(0, tooLong).path, `row ${tooLong} of the map has`, 'cells', report);
  // Spaces after a row cannot be seen, so they do not make the other rows short.
  const width = Math.max(0, ...rows.map((row, j) => rowLengths[j] - (spaceIsVoid ? trailingSpaces(row) : 0)));
  if (width === 0) {
    report.add({
      path: ['map'],
      code: 'empty-map',
      cause: 'the map has no cells',
      remedy: 'Give it at least one row of symbols.',
    });
    return undefined;
  }
  const cells = new Uint16Array(width * rows.length);
  const grid = { width, height: rows.length, cells };
  const symbols = fillCells(grid, rows, spaceIsVoid, spotOf, report);
  return symbols && { grid, symbols, rowLengths, spotOf };
}

function fillCells(
  { width, cells }: Grid,
  rows: readonly Row[],
  spaceIsVoid: boolean,
  spotOf: TypedMap['spotOf'],
  report: Problems,
): SymbolMap['symbols'] | undefined {
  const symbols = [{ symbol: SPACE, firstUse: spotOf(0, 0) }];
  // Keyed by the cell as typed as well as by its symbol, so that a number is turned into text only once.
  const indices = new Map<unknown, number>(spaceIsVoid ? [[SPACE, 0]] : []);
  let isValid = true;
  for (const [j, row] of rows.entries()) {
    const typed = typeof row === 'string' ? Array.from(row) : row;
    for (let i = 0; i < width; i++) {
      const cell = i < typed.length ? typed[i] : SPACE;
      let index = indices.get(cell);
      if (index === undefined) {
        if (typeof cell !== 'string' && !Number.isFinite(cell)) {
          const cause = `a cell of the map cannot be ${describe(cell)}`;
          report.add({
            path: ['map', j, i],
            kind: 'cell',
            code: 'bad-value',
            cause,
            remedy: 'It must be a finite number or a string.',
          });
          isValid = false;
          continue;
        }
        const symbol = String(cell);
        index = indices.get(symbol) ?? symbols.push({ symbol, firstUse: spotOf(i, j) }) - 1;
        if (index > LIMITS.tiles) return reportTooManySymbols(spotOf(i, j), report);
        indices.set(symbol, index).set(cell, index);
      }
      cells[j * width + i] = index;
    }
  }
  return isValid ? symbols : undefined;
}

const LINE_END = /\r\n?|\n/g;

function splitRows(map: string): string[] {
  // One row past the limit is enough to reject the map.
  let end = map.length;
  while (map[end - 1] === '\n' || map[end - 1] === '\r') end--;
  return map.slice(0, end).split(LINE_END, LIMITS.mapSide + 1);
}

function lineStarts(text: string, count: number): number[] {
  const starts = [0];
  for (const match of text.matchAll(LINE_END)) {
    if (starts.push(match.index + match[0].length) > count) break;
  }
  return starts;
}

function areRows(rows: readonly unknown[], report: Problems): rows is readonly Row[] {
  const invalid = [...rows.keys()].filter((j) => typeof rows[j] !== 'string' && !Array.isArray(rows[j]));
  const isFlat = invalid.length > 1 && rows.every((row) => typeof row === 'number');
  for (const j of isFlat ? [0] : invalid) {
    report.add({
      path: ['map', j],
      kind: 'row',
      code: 'bad-value',
      cause: isFlat
        ? 'the map is one flat list of numbers'
        : `a row of the map cannot be ${describe(rows[j])}`,
      remedy: 'Write each row as a string, "1001", or as a list of its own, [1, 0, 0, 1].',
    });
  }
  return invalid.length === 0;
}

function rowLength(row: Row): number {
  const mayFit = typeof row === 'string' && row.length <= 2 * LIMITS.mapSide;
  return mayFit ? row.length - (row.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0) : row.length;
}

function trailingSpaces(row: Row): number {
  let count = 0;
  while (typeof row === 'string' && row[row.length - 1 - count] === SPACE) count++;
  return count;
}

function reportTooLarge(path: Spot['path'], subject: string, unit: string, report: Problems): undefined {
  const side = LIMITS.mapSide;
  report.add({
    path,
    code: 'over-limit',
    cause: `${subject} more than ${side} ${unit}`,
    remedy: `Keep the map within ${side}×${side}.`,
  });
}

export function reportTooManySymbols(spot: Spot, report: Problems): undefined {
  const cause = `the map has more than ${LIMITS.tiles} different symbols`;
  report.add({ ...spot, code: 'over-limit', cause, remedy: 'Let cells that look alike share a symbol.' });
}

// Grids in a program's source: arrays, strings on consecutive lines, and strings of several lines.

import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { type Row, readArrays, type WrittenArray } from '../../scene/map/arrays.ts';
import { type FoundGrid, isPlausible } from './readings.ts';
import { isProse, readTextGrids } from './text.ts';

const LEAST_ROWS = 3;
const COMMENTS = /\/\/.*|\/\*.*?\*\/|#.*/g;
/** What stands before a string that is one of a record's fields, as in `{ x: 1, type: `. */
const AFTER_OTHER_FIELD = /[:=][^,]{0,80},[^,]{0,80}[:=]\s*["'`]$/;

/** In the order of the text. */
export function readSourceGrids(text: string): FoundGrid[] {
  const found: FoundGrid[] = [];
  // Collects strings on consecutive lines, however the program joins them.
  let run: { rows: string[]; starts: number[] } = { rows: [], starts: [] };
  const onString = (value: string, start: number): void => {
    const row = value.replace(/\n$/, '');
    if (row.includes('\n')) {
      for (const grid of gridsInString(row, start)) found.push(grid);
      return;
    }
    if (!continuesRun(text, run, row, start)) run = { rows: [], starts: [] };
    run.rows.push(row);
    if (run.starts.push(start) === LEAST_ROWS) found.push(run);
  };
  let arrays = 0;
  for (const written of readArrays(text, 0, onString)) {
    const array = withWordsAsCells(text, written);
    if (!isPlausible(array) || array.rows.some((row) => typeof row === 'string' && row.includes('\n')))
      continue;
    const inner = found.slice(found.findLastIndex(({ starts }) => starts[0] < array.start) + 1);
    // Rows that look like small grids are still rows, but a list of whole grids is a list of levels.
    const holdsGrids = inner.some(({ start, starts }) => start !== undefined && new Set(starts).size > 1);
    if (holdsGrids && !areWords(array.rows)) continue;
    found.splice(found.length - inner.length, inner.length, array);
    arrays += 1 - inner.filter(({ start }) => start !== undefined).length;
    // The limit allows for rows, which count as grids until their enclosing array ends.
    if (arrays > LIMITS.grids + LIMITS.mapSide) break;
  }
  const grids = found.filter((grid) => grid.rows.length >= LEAST_ROWS && isPlausible(grid));
  if (grids.length <= LIMITS.grids) return grids.map(withTrailingSpaces);
  const cause = `the file has more than ${LIMITS.grids} arrays that could be maps`;
  throw new GridcastError({
    code: 'over-limit',
    cause,
    remedy: 'Copy the one that you want into a file of its own.',
  });
}

/** Spaces at the end of a line of text are no cells. If they fill up strings to one length, they are. */
function withTrailingSpaces(grid: FoundGrid): FoundGrid {
  const { rows } = grid;
  const arePadded = rows.every(
    (row) => typeof row === 'string' && row.endsWith(' ') && row.length === rows[0].length,
  );
  return arePadded && rows.some((row) => /\S/.test(String(row)))
    ? { ...grid, rows: rows.map((row) => [...row]) }
    : grid;
}

function gridsInString(value: string, start: number): FoundGrid[] {
  const indent = (/^\n+( *)/.exec(value)?.[1] ?? '').length;
  const isIndented = indent > 0 && value.split('\n').every((line) => line.slice(0, indent).trim() === '');
  const unindent = (rows: Row[]): Row[] =>
    rows.map((row) => (isIndented && typeof row === 'string' ? row.slice(indent) : row));
  return readTextGrids(value, start).grids.map(({ rows, taller, ...grid }) => ({
    ...grid,
    rows: unindent(rows),
    taller: taller && { ...taller, rows: unindent(taller.rows) },
  }));
}

/** A string is the next row if it is on the next line of code, and is as long as the last or follows the same code. */
function continuesRun(
  text: string,
  run: { rows: string[]; starts: number[] },
  row: string,
  start: number,
): boolean {
  const last = run.starts.at(-1);
  if (last === undefined) return false;
  const [, ...lines] = text.slice(last, start).split('\n', 100);
  const lead = lines.pop();
  if (lead === undefined || lines.some((line) => line.replace(COMMENTS, '').trim() !== '')) return false;
  if (AFTER_OTHER_FIELD.test(lead)) return false;
  if (row.length === run.rows[0].length) return true;
  const isSameCode = text.slice(Math.max(0, last - lead.length - 1), last) === `\n${lead}`;
  return isSameCode && !isProse(row) && !isProse(run.rows[0]);
}

/** Whether lists of strings are rows of words. As a level, each list would have a wall of three like characters. */
function areWords(rows: readonly Row[]): boolean {
  const [first] = rows;
  if (rows.some((row) => typeof row === 'string')) return false;
  return new Set(first).size === 1 || ![...first].some((word) => /(.)\1\1/.test(word));
}

/** A flat list of words with several on each line has those lines as its rows. */
function withWordsAsCells(text: string, array: WrittenArray): WrittenArray {
  if (typeof array.rows[0] !== 'string' || array.isFlat) return array;
  const rows: string[][] = [];
  const starts: number[] = [];
  for (const [index, word] of array.rows.entries()) {
    const start = array.starts[index];
    if (index === 0 || text.slice(array.starts[index - 1], start).includes('\n')) {
      rows.push([]);
      starts.push(start);
    }
    rows[rows.length - 1].push(String(word));
  }
  const isGrid = rows.length >= LEAST_ROWS && rows.every((row) => row.length >= LEAST_ROWS);
  return isGrid && areWords(rows) ? { ...array, rows, starts, isFlat: true } : array;
}

/** The name of the variable or key that the array at `start` is assigned to. */
export function nameBefore(text: string, start: number): string | undefined {
  const before = text
    .slice(Math.max(0, start - 200), start)
    .replace(COMMENTS, '')
    // A scope, a label or an attribute such as PROGMEM is no name.
    .replace(/::|\b(?:public|private|protected):|(?<=\] +)[A-Z_]+(?= *=)/g, ' ');
  const assigned = /(\w+)["']?[ \t]*(?:\[[^=\n]*\]\s*)?(?::[^=\n]*=|\+?=|:)(?! *\d)[^=;:"']*["'`]*\s*$/;
  // C++ needs no equals sign.
  return (assigned.exec(before) ?? /[\w>] +([a-z_]\w*)(?:\[[^=\n]*\])? *\{?[ \t]*$/i.exec(before))?.[1];
}

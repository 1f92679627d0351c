// Finds the grid in a text file or in a program's source.

import { GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { cellOffset, readArrays, type WrittenGrid } from '../../../core/scene/map/arrays.ts';
import { quote } from '../../../core/scene/report.ts';
import type { Spot } from '../../../core/scene/source.ts';
import { placesAt } from '../../../core/text/locate.ts';
import { counted } from '../../../core/words.ts';
import type { ImportLog } from '../log.ts';
import { EMPTY_SYMBOLS, type GridLevel } from './level.ts';
import { MOST_LINES, readTextGrids } from './text.ts';

/** `start` is where its array opens. */
type Found = WrittenGrid & { readonly start?: number };

const MOST_LISTED = 20;

/** `wanted` is a grid's name or line. Returns undefined if the text has no grid. */
export function findGrid(
  text: string,
  isSource: boolean,
  log: ImportLog,
  wanted?: string,
): GridLevel | undefined {
  const { grids, unread } = listGrids(text, isSource);
  if (unread.length > 0) {
    const [{ line }] = placesAt(text, [unread.reduce((a, b) => Math.min(a, b))]);
    const more = unread.length > 1 ? ` and ${counted(unread.length - 1, 'other')} are` : ' is';
    log.warnings.push(`line ${line}${more} not part of a grid, and ignored`);
  }
  if (grids.length === 0) return undefined;
  const grid = choose(text, grids, log, wanted);
  const offsetOf = ({ path: [, j = 0, i], at }: Spot): number =>
    cellOffset(text, grid, Number(i ?? (typeof at === 'number' ? at : 0)), Number(j));
  return { map: grid.rows, locate: (spots) => placesAt(text, spots.map(offsetOf)) };
}

/** Every grid in the text. `unread` has the offsets of a text file's lines that are part of none. */
export function listGrids(text: string, isSource: boolean): { grids: Found[]; unread: number[] } {
  if (isSource) return { grids: gridsInSource(text), unread: [] };
  // A spreadsheet's quoted cells look like string literals, so a text file's array must start with a bracket.
  const arrays = (/[[{(]|^\s*["'].{3,}["'],?$/m.test(text) ? gridsInSource(text) : []).filter(
    ({ start }) => start !== undefined && /[[{(]/.test(text[start]),
  );
  if (arrays.length > 0) return { grids: arrays, unread: [] };
  if (text.split('\n', MOST_LINES + 1).length > MOST_LINES) {
    const remedy = `Keep the map within ${LIMITS.mapSide}×${LIMITS.mapSide}.`;
    throw new GridcastError({ cause: `the file has more than ${MOST_LINES} lines`, remedy });
  }
  const { grids: blocks, others } = readTextGrids(text);
  const grids = blocks.filter(isPlausible);
  const rejected = blocks.filter((block) => !grids.includes(block));
  return { grids, unread: [...others, ...rejected.flatMap(({ starts }) => starts)] };
}

function gridsInSource(text: string): Found[] {
  const found = new Map<number, Found>();
  // Collects strings of equal length on consecutive lines, however the program joins them.
  let run: { rows: string[]; starts: number[] } = { rows: [], starts: [] };
  const onString = (value: string, start: number): void => {
    const row = value.replace(/\n$/, '');
    if (row.includes('\n')) {
      const indent = (/^\n+( *)/.exec(row)?.[1] ?? '').length;
      const isIndented = indent > 0 && row.split('\n').every((line) => line.slice(0, indent).trim() === '');
      for (const { rows, starts } of readTextGrids(row, start).grids) {
        const cut = rows.map((each) => (isIndented && typeof each === 'string' ? each.slice(indent) : each));
        found.set(starts[0], { rows: cut, starts });
      }
      return;
    }
    const last = run.starts.at(-1) ?? 0;
    const follows = row.length === run.rows[0]?.length && /^.*\n\s*.*$/.test(text.slice(last, start));
    if (!follows) run = { rows: [], starts: [] };
    run.rows.push(row);
    if (run.starts.push(start) === 3) found.set(run.starts[0], run);
  };
  const order: number[] = [];
  for (const array of readArrays(text, 0, onString)) {
    if (!isPlausible(array)) continue;
    // Rows that look like small grids are still rows, but a list of whole grids is a list of levels.
    const inner = order.filter((start) => start >= array.start).map((start) => found.get(start));
    if (inner.some((grid) => grid && new Set(grid.starts).size > 1)) continue;
    for (const start of [...order.splice(order.length - inner.length), ...array.starts]) found.delete(start);
    found.set(array.starts[0], array);
    order.push(array.starts[0]);
    // The limit allows for rows, which count as grids until their enclosing array ends.
    if (found.size > LIMITS.grids + LIMITS.mapSide) break;
  }
  if (found.size > LIMITS.grids) {
    const cause = `the file has more than ${LIMITS.grids} arrays that could be maps`;
    throw new GridcastError({ cause, remedy: 'Copy the one that you want into a file of its own.' });
  }
  return [...found.values()]
    .filter((grid) => grid.rows.length > 2 && isPlausible(grid))
    .sort((a, b) => a.starts[0] - b.starts[0]);
}

/** A map repeats a few symbols many times, unlike a table of colours, positions or words. */
function isPlausible({ rows }: WrittenGrid): boolean {
  const sample = rows
    .filter((_, j) => j % Math.ceil(rows.length / 64) === 0)
    .flatMap((row) => [...row.slice(0, 256)]);
  const symbols = new Set(sample);
  const repeats = sample.filter((cell, at) => cell === sample[at - 1]).length;
  const hasFractions = [...symbols].some((symbol) => /^-?\d*\.\d*[1-9]/.test(symbol));
  return (
    rows.some((row) => row.length > 2) &&
    2 * symbols.size <= sample.length &&
    6 * repeats >= sample.length &&
    !hasFractions
  );
}

function choose(text: string, grids: readonly Found[], log: ImportLog, wanted?: string): Found {
  const firsts = placesAt(
    text,
    grids.map(({ start, starts }) => start ?? starts[0]),
  );
  const lasts = placesAt(
    text,
    grids.map(({ starts }) => starts[starts.length - 1]),
  );
  const names = grids.map(({ start, starts }) => nameBefore(text, start ?? starts[0]));
  const titles = grids.map(({ rows }, index) => {
    const size = `${rows.reduce((most, row) => Math.max(most, row.length), 0)}×${rows.length}`;
    return `line ${firsts[index].line}: ${names[index] ? `${names[index]}, ` : ''}${size}`;
  });
  const more = titles.length > MOST_LISTED ? [`and ${titles.length - MOST_LISTED} more`] : [];
  const list = ['', ...titles.slice(0, MOST_LISTED), ...more].join('\n    ');
  const example = (index: number): string =>
    `Choose one by its line or name, as in --level ${firsts[index].line}:${list}`;
  let index = 0;
  if (wanted !== undefined) {
    const line = Number(wanted);
    index = grids.findIndex(
      (_, at) => names[at] === wanted || (firsts[at].line <= line && line <= lasts[at].line),
    );
    if (index < 0)
      throw new GridcastError({ cause: `the file has no grid ${quote(wanted)}`, remedy: example(0) });
  } else if (grids.length > 1) {
    const scores = grids.map((grid, at) => levelScore(grid, names[at]));
    index = scores.indexOf(Math.max(...scores));
    const fault = { cause: `the file has ${grids.length} grids`, remedy: example(index) };
    if (!log.mayGuess) throw new GridcastError(fault);
    log.guessOrReject(fault, `the most likely one is used, on ${titles[index]}; choose another with --level`);
  }
  log.notes.push(`the grid on ${titles[index]}`);
  return grids[index];
}

/** The name of the variable or key that the array is assigned to. */
function nameBefore(text: string, start: number): string | undefined {
  const before = text.slice(Math.max(0, start - 200), start).replace(/\/\/.*|\/\*.*?\*\/|#.*/g, '');
  return /(\w+)["']?\s*(?:\[[^=\n]*\]\s*)?(?::[^=\n]*=|\+?=|:)[^=;:"']*["'`]*\s*$/.exec(before)?.[1];
}

/** Scores how much a grid looks like a level: walls all round, open cells inside, and a name like "map". */
function levelScore({ rows }: WrittenGrid, name = ''): number {
  const isOpen = (cell: string): boolean => EMPTY_SYMBOLS.includes(cell);
  const edge = [
    ...rows[0],
    ...rows[rows.length - 1],
    ...rows.flatMap((row) => [row[0], row[row.length - 1]]),
  ];
  const isClosed = edge.filter(isOpen).length < edge.length / 10;
  const hasRoom = rows.some((row) => [...row].some(isOpen));
  const isNamed = /map|wall|level|world|maze/i.test(name) && !/floor|ceil|tex|sprite/i.test(name);
  return (isClosed && hasRoom ? 4 : 0) + (isNamed ? 2 : 0) + (hasRoom ? 1 : 0);
}

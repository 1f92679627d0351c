// Grids in plain text: one character per cell, or cells separated by commas, semicolons, tabs or spaces.

import { LIMITS } from '../../base/limits.ts';
import { DECIMAL } from '../../base/words.ts';
import type { Row, WrittenGrid } from '../../scene/map/arrays.ts';
import type { FoundGrid } from './readings.ts';

interface Line {
  readonly text: string;
  readonly start: number;
}

const SEPARATORS = [',', ';', '\t', / +/];
const BLANK = /^[\s,;]*$/;
/** A block of fewer lines than this is joined to its neighbour. */
const LEAST_ROWS = 3;
/** Room for several of the largest grids. */
export const MOST_LINES = 8 * LIMITS.mapSide;

/** Returns the grids, which blank lines separate, and the offsets of all other lines. `from` is the text's own offset. */
export function readTextGrids(text: string, from = 0): { grids: FoundGrid[]; others: number[] } {
  const blocks: Line[][] = [[]];
  const others: number[] = [];
  let start = from;
  for (const line of text.split('\n', MOST_LINES)) {
    if (/^\s*\/\/ *\p{L}/u.test(line)) others.push(start);
    else if (!BLANK.test(line)) blocks[blocks.length - 1].push({ text: line.trimEnd(), start });
    else if (blocks[blocks.length - 1].length >= LEAST_ROWS) blocks.push([]);
    start += line.length + 1;
  }
  if (blocks.length > 1 && blocks[blocks.length - 1].length < LEAST_ROWS) {
    const last = blocks.pop() ?? [];
    blocks[blocks.length - 1].push(...last);
  }
  const grids: FoundGrid[] = [];
  for (const block of blocks) {
    const column = columnOf(block);
    const grid = column ?? gridOf(block);
    const taken = new Set(column?.lines ?? grid?.starts);
    if (grid) grids.push(grid);
    for (const line of block) if (!taken.has(line.start)) others.push(line.start);
  }
  return { grids, others: others.sort((a, b) => a - b) };
}

/** Reads a width and a height followed by one cell per line. `lines` are the offsets of the cells. */
function columnOf(block: readonly Line[]): (WrittenGrid & { lines: number[] }) | undefined {
  const [width, height] = (/^(\d+)[ ,x\t]+(\d+)\b/.exec(block[0]?.text ?? '') ?? []).slice(1).map(Number);
  const cells = block.filter(({ text }) => /^-?\d{1,3}$/.test(text));
  if (!(width > 2 && height > 2 && cells.length === width * height)) return undefined;
  const rows = Array.from({ length: height }, (_, j) => cells.slice(j * width, (j + 1) * width));
  return {
    rows: rows.map((row) => row.map(({ text }) => text)),
    starts: rows.map(([{ start }]) => start),
    lines: cells.map(({ start }) => start),
  };
}

/** Titles, sizes and settings may stand above and below the rows. */
function gridOf(block: readonly Line[]): FoundGrid | undefined {
  const isRow = ({ text }: Line): boolean => !isProse(text);
  const top = countHeaderLines(block);
  const lines = block.slice(top, block.length - countHeaderLines(block.toReversed()));
  if (lines.length < 2) return undefined;
  const separator = separatorOf(lines);
  const cut = ({ text }: Line): Row => (separator ? cellsOf(text, separator) : text);
  let rows = lines.map(cut);
  const width = rows[rows.length >> 1].length;
  const isBody = (row: Row, j: number): boolean =>
    isRow(lines[j]) &&
    (separator ? !isHeading(row, rows[rows.length >> 1]) : !isSize(lines[j].text, width, lines.length));
  const [first, end] = [Math.max(0, rows.findIndex(isBody)), rows.findLastIndex(isBody) + 1];
  // A table that was saved with its row numbers has an empty corner.
  const hasIndex = first > 0 && separator && rows[first - 1][0] === ' ' && rows[first - 1].length === width;
  rows = rows.slice(first, end).map((row) => (hasIndex ? row.slice(1) : row));
  if (rows.length < 2) return undefined;
  const starts = lines.slice(first, end).map(({ start }) => start);
  const mayBeRow = (line: Line | undefined): line is Line =>
    line !== undefined &&
    !hasIndex &&
    (cut(line).length === width || [...new Set(cut(line))].every((cell) => rows[0].includes(cell)));
  const [above, below] = [block[top + first - 1], block[top + end]].map((line) => [line].filter(mayBeRow));
  if (above.length + below.length === 0) return { rows, starts };
  const taller = {
    rows: [...above.map(cut), ...rows, ...below.map(cut)],
    starts: [...above.map(({ start }) => start), ...starts, ...below.map(({ start }) => start)],
  };
  return { rows, starts, taller, isTitled: ![...above, ...below].some(isRow) };
}

/** How many lines come before the rows: titles and settings, and whatever stands among them, such as a size. */
function countHeaderLines(block: readonly Line[]): number {
  const areProse = block.map(({ text }) => isProse(text));
  const lengths = block.map(({ text }, j) => (areProse[j] ? 0 : text.length));
  // The length whose repeats hold the most text is that of the rows.
  const totals = new Map<number, number>();
  for (const length of lengths) totals.set(length, (totals.get(length) ?? -length) + length);
  const [[usual] = [0]] = [...totals].sort((a, b) => b[1] - a[1]);
  const [firstLong, firstUsual] = [lengths.findIndex((length) => 4 * length > usual), lengths.indexOf(usual)];
  // A row of letters can look like a title, so only a setting ends the header after a long line.
  const isHeader = ({ text }: Line, j: number): boolean =>
    areProse[j] &&
    (j < firstLong || (j < firstUsual && /\p{L}{3}.*[:=]|[:=].*\p{L}{3}/u.test(text.slice(0, 200))));
  return block.findLastIndex(isHeader) + 1;
}

/** Whether a line is a title or remark. A row of cell names also has words, but it repeats them. */
export function isProse(text: string): boolean {
  // A spreadsheet pads a title with empty cells.
  const start = text.slice(0, 1000).replace(/[,;\t]+$/, '');
  if (/^\s*\[(?=.*[a-z])[\w ]+\]$|^```/i.test(start)) return true;
  const words = start.match(/\p{L}{3,}/gu) ?? [];
  if (start.split(/[,;\t]/).length > 2 * words.length + 1) return false;
  const isWord = (word: string): boolean =>
    new Set(word.toLowerCase()).size > 2 && /[aeiouy]|[^ -~]/i.test(word);
  return words.some(isWord) && new Set(words).size > words.length / 2;
}

/** A separator counts only if every long line has it, so that spaces can still be floor cells. */
function separatorOf(lines: readonly Line[]): string | RegExp | undefined {
  const middle = lines[lines.length >> 1].text.trim();
  const long = lines
    .map(({ text }) => text.trim())
    .filter((text) => 2 * text.length > middle.length && !isProse(text));
  return SEPARATORS.find((separator) => {
    if (typeof separator === 'string')
      return long.length > 0 && long.every((text) => text.includes(separator));
    const count = middle.split(separator).length;
    const isCells = (text: string): boolean =>
      !/\S\S/.test(text.replace(/-?\d+(\.\d+)?(e[-+]\d+)?|\p{L}+/gu, '0'));
    const even = long.filter((text) => text.split(separator).length === count);
    // Cells with one space after each, where a wider gap stands for empty cells, are read as pairs of characters.
    const hasEmptyCells = even.length < long.length && long.some((text) => /\S \S/.test(text));
    if (
      hasEmptyCells &&
      long.some((text) => text.includes('   ')) &&
      long.every((text) => /^(?:. )*.$/u.test(text))
    )
      return false;
    const isSpaced = long.every((text) => text.includes(' ') && isCells(text));
    return (
      count > 2 && isSpaced && (even.length >= long.length - 2 || !long.some((text) => /\S\S/.test(text)))
    );
  });
}

/** An empty cell is a space. NumPy writes 1 as 1.000e+00. */
function symbolOf(cell: string): string {
  if (cell.length === 1) return cell;
  const symbol = cell.trim().replace(/^"(.*)"$/, '$1');
  return symbol.length < 40 && DECIMAL.test(symbol) ? String(Number(symbol)) : symbol || ' ';
}

function cellsOf(text: string, separator: string | RegExp): string[] {
  const line = typeof separator === 'string' ? text : text.trim();
  const cells = line.split(separator, LIMITS.mapSide + 2).map(symbolOf);
  if (cells.at(-1) === ' ') cells.pop();
  return cells;
}

/** A size or a position, or the names of a table's columns. `middle` is the middle row of the grid. */
function isHeading(row: Row, middle: Row): boolean {
  const filled = [...row].slice(0, [...row].findLastIndex((cell) => cell !== ' ') + 1);
  // Empty cells after a few that the map uses are more likely the void beside a short row.
  const length = filled.every((cell) => middle.includes(cell)) ? row.length : filled.length;
  const isBrief = length <= 4 && length < middle.length - 1;
  return isBrief || (row.length >= 4 && new Set(row).size === row.length);
}

/** Whether a line gives the grid's size: it is shorter than a row, and has the width or roughly the height. */
function isSize(text: string, width: number, lines: number): boolean {
  if (text.length >= width || !/^[\d.]+(?:[ ,x\t]+[\d.]+){0,3}$/.test(text)) return false;
  const numbers = text.split(/[ ,x\t]+/).map(Number);
  return /[,x]|\d\.\d/.test(text) || numbers.some((n) => n === width || (n < lines && n >= lines - 3));
}

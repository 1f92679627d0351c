// Grids as programs write them: nested or flat arrays, and lists of strings, in C, Python and similar languages.
//
// This knows no language. It follows brackets and commas, and skips comments, so any code may stand around a grid.

import { LIMITS } from '../../base/limits.ts';

export type Row = string | string[];

/** A grid within a longer text. */
export interface WrittenGrid {
  readonly rows: Row[];
  /** The offset of each row in the text. */
  readonly starts: number[];
}

/** From its opening bracket to past its closing one. */
export interface WrittenArray extends WrittenGrid {
  readonly start: number;
  readonly end: number;
  /** One list of cells, whose rows are its lines. */
  readonly isFlat?: boolean;
}

/** What has been read within one pair of brackets. */
interface List {
  readonly start: number;
  readonly items: Row[];
  /** The offset of each item that is a row, or the first cell of a line. */
  readonly starts: number[];
  /** The index of the first cell of each line. */
  readonly breaks: number[];
  kind?: 'cells' | 'rows' | 'other';
  /** Since the last comma. Of `new int[] { 1, 0 }` or `L"#.#"`, only the row counts. */
  item?: { value: Row; start: number; isRow: boolean; startsLine: boolean };
  words: number;
  /** Whether any item is a list. */
  isNested?: boolean;
}

const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|#.*|--\s.*/;
const STRING =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|`[^`]*`|(?<!\\)"(?:\\.|[^"\\\n]){0,16384}"|(?<!\\)'(?:\\.|[^'\\\n]){0,16384}'/;
const WORD = /-?[\w.][\w.]*(?:::\w+)?/;
const TOKEN = `(${COMMENT.source})|(${STRING.source})|(${WORD.source})|[^ \\t\\r]`;
const TRUTH = new Map(Object.entries({ true: '1', false: '0', none: '0', null: '0', nil: '0' }));
/** The shortest side of a grid, so that a list of a few names or numbers is not taken for one. */
const MIN_SIDE = 3;

/** Every array that has rows, inner ones first. `onString` is called for every string, in an array or not. */
export function* readArrays(
  text: string,
  from = 0,
  onString?: (value: string, start: number) => void,
): Generator<WrittenArray> {
  const tokens = new RegExp(TOKEN, 'g');
  tokens.lastIndex = from;
  const lists = [newList(from)];
  let startsLine = true;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    const { 0: mark, 1: comment, 2: string, 3: word, index } = token;
    const list = lists[lists.length - 1];
    if (comment || mark === '\n') {
      startsLine ||= mark === '\n';
      continue;
    }
    if (string) {
      const quotes = /^("""|''')./s.test(string) ? 3 : 1;
      const value = unescaped(string.slice(quotes, -quotes));
      onString?.(value, index + quotes);
      if (list.item?.isRow) list.kind = 'other';
      list.item = { value, start: index + quotes, isRow: [...value.slice(0, 3)].length > 1, startsLine };
      list.words = 1;
    } else if (word) {
      if (list.words++ === 0) list.item = { value: cellOf(word), start: index, isRow: false, startsLine };
    } else if (mark === ',') endItem(list);
    else if ('[{('.includes(mark)) {
      // Brackets that are never closed must not pile up.
      if (lists.push(newList(index)) > LIMITS.nesting) lists.shift();
    } else if (']})'.includes(mark) && lists.length > 1) {
      lists.pop();
      endItem(list);
      const array = arrayOf(list, index + 1);
      if (array) yield array;
      addList(lists[lists.length - 1], list);
    } else if (!'<>!&@'.includes(mark)) list.kind = 'other';
    startsLine = false;
  }
  // Rows may have been copied without the brackets around them all.
  endItem(lists[0]);
  const bare = lists.length === 1 && lists[0].kind === 'rows' && arrayOf(lists[0], text.length);
  if (bare) yield bare;
}

function newList(start: number): List {
  return { start, items: [], starts: [], breaks: [], words: 0 };
}

function unescaped(text: string): string {
  return text.replace(/\\([\\"'n\n])/g, (_, mark) => (mark === 'n' ? '\n' : mark === '\n' ? '' : mark));
}

function cellOf(word: string): string {
  if (word.length === 1) return word;
  const number = /^(0x[\da-f]+)[ul]*$|^(-?\d+)(?:\.0*f?|[ulf]+)$/i.exec(word);
  return number ? String(Number(number[1] ?? number[2])) : (TRUTH.get(word.toLowerCase()) ?? word);
}

function endItem(list: List): void {
  const { item, items, words } = list;
  [list.item, list.words] = [undefined, 0];
  if (!item || list.kind === 'other') return;
  const own = item.isRow ? 'rows' : 'cells';
  // A string that stands among single cells is a cell too: `['1', '0', '10']`.
  const isMixed = (list.kind ?? own) !== own;
  const kind = isMixed ? 'cells' : own;
  if ((isMixed && list.isNested) || (words > 1 && !item.isRow)) {
    list.kind = 'other';
    return;
  }
  list.kind = kind;
  if (kind === 'rows' || item.startsLine || items.length === 0) {
    list.starts.push(item.start);
    list.breaks.push(items.length);
  }
  // One past the largest map is enough to reject it.
  if (items.length <= (item.isRow ? LIMITS.mapSide : LIMITS.mapSide * LIMITS.mapSide)) items.push(item.value);
}

/** A list of cells is a row of the list around it, and so is one row in brackets of its own. */
function addList(outer: List, { kind, items, starts }: List): void {
  if (kind === undefined) return;
  const isWords = kind === 'rows' && items.every((item) => typeof item === 'string');
  if (kind === 'other' || (kind === 'rows' && items.length > 1 && !isWords)) outer.kind = 'other';
  // A row that has no comma after it is still a row. A size, as in `new int[5] { … }`, is not.
  const before = outer.item?.value;
  if (Array.isArray(before) && before.length >= MIN_SIDE) endItem(outer);
  const value = kind === 'rows' && items.length === 1 ? items[0] : (items as string[]);
  outer.item = { value, start: starts[0], isRow: true, startsLine: false };
  outer.words = 1;
  outer.isNested = true;
}

function arrayOf({ kind, items, starts, breaks, start }: List, end: number): WrittenArray | undefined {
  if (kind === 'rows') return items.length > 1 ? { rows: items, starts, start, end } : undefined;
  if (kind !== 'cells') return undefined;
  const cells = items as string[];
  const rows = breaks.map((first, line) => cells.slice(first, breaks[line + 1]));
  const isEven = rows.every((row) => row.length === rows[0].length);
  if (isEven && Math.min(rows.length, rows[0].length) >= MIN_SIDE)
    return { rows, starts, start, end, isFlat: true };
  const width = widthOf(cells);
  if (!width) return undefined;
  const cut = cutFlat(cells, width);
  return { rows: cut, starts: cut.map(() => starts[0]), start, end, isFlat: true };
}

export function cutFlat(cells: readonly string[], width: number): string[][] {
  return Array.from({ length: cells.length / width }, (_, j) => cells.slice(j * width, (j + 1) * width));
}

/** For cells whose lines are not rows: the one width at which walls close the map, or else a square's. */
function widthOf(cells: readonly string[]): number | undefined {
  if (!cells.includes('0')) return undefined;
  const closed = closedWidths(cells);
  const side = Math.sqrt(cells.length);
  return closed.length === 1 ? closed[0] : Number.isInteger(side) && side > MIN_SIDE ? side : undefined;
}

/** The widths at which a flat list has no 0 on the map's edge. */
export function closedWidths(cells: readonly string[]): number[] {
  const firstOpen = cells.indexOf('0');
  const closed: number[] = [];
  for (let width = MIN_SIDE; width < firstOpen && width * MIN_SIDE <= cells.length; width++) {
    const isEnclosed = (cell: string, at: number): boolean =>
      cell !== '0' || (at % width > 0 && at % width < width - 1 && at < cells.length - width);
    if (cells.length % width === 0 && cells.every(isEnclosed)) closed.push(width);
  }
  return closed;
}

/** Where a row's cell was written, near enough to show it: the first like it in its row. */
export function cellOffset(text: string, { rows, starts }: WrittenGrid, column: number, j: number): number {
  const row = rows[j] ?? '';
  if (typeof row === 'string') return (starts[j] ?? 0) + Math.min(column, row.length);
  const found = text.indexOf(row[column] ?? '', starts[j]);
  return found >= 0 && found < (starts[j + 1] ?? text.length) ? found : starts[j];
}

/** The array that begins at `from`, after nothing but its declaration. */
export function arrayAt(text: string, from: number): WrittenArray | undefined {
  const lead = /(?:\s|\/\/.*|#.*){0,200}(?:[\w \t*<>,.:[\]]{1,200}=[ \t]*(?:\/\*.{0,200}?\*\/)?)?/y;
  lead.lastIndex = from;
  lead.exec(text);
  const opening = /(?:\s|\/\/.*|#.*){0,200}(?:new [\w<>]+(?:\[[\d, ]*\])* *|[\w.]+(?=\())?\s*[[{(]/y;
  opening.lastIndex = lead.lastIndex;
  if (!opening.test(text)) return undefined;
  const inner = text.slice(opening.lastIndex - 1, opening.lastIndex + 1);
  const start = opening.lastIndex - (inner === '([' ? 0 : 1);
  for (const array of readArrays(text, start)) {
    if (array.start === start && array.end <= text.length && /[\]})]/.test(text[array.end - 1])) return array;
  }
  return undefined;
}

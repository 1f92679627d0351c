// The map's lines as a grid of letters. Cell (0, 0) is the first column of the first row, indented or not.

import { GridcastError, type Place } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { SPACE, type SymbolMap } from '../../scene/map/map.ts';
import { type Line, tooLarge } from './lines.ts';

export interface Cell {
  readonly i: number;
  readonly j: number;
}

const TAB_WIDTH = 4;
const BLANK = /\s/;

export class LetterGrid {
  /** A code point for each cell, and 0 where there is none. Rows are ragged. */
  private readonly rows: Uint32Array[] = [];
  private readonly lines = new Map<number, Line>();
  /** Text columns per cell. */
  private readonly spacing: number;

  constructor(lines: readonly Line[]) {
    this.spacing = spacingOf(lines);
    const row = new Uint32Array(LIMITS.mapSide);
    for (const line of lines) {
      const j = line.line - lines[0].line;
      if (j >= LIMITS.mapSide) throw new GridcastError(tooLarge(line, 'the map has too many rows'));
      let length = 0;
      forEachLetter(line, (code, column) => {
        length = Math.floor(column / this.spacing) + 1;
        row[length - 1] = code;
      });
      if (length > LIMITS.mapSide) throw new GridcastError(tooLarge(line, 'the row has too many cells'));
      while (this.rows.length < j) this.rows.push(new Uint32Array());
      this.rows.push(row.slice(0, length));
      this.lines.set(j, line);
      row.fill(0, 0, length);
    }
  }

  get isSpacedOut(): boolean {
    return this.spacing > 1;
  }

  /** A space where there is no cell. */
  at(i: number, j: number): string {
    const isInside = j >= 0 && j < this.rows.length && i >= 0 && i < this.rows[j].length;
    return letterOf(isInside ? this.rows[j][i] : 0);
  }

  set({ i, j }: Cell, letter: string): void {
    this.rows[j][i] = letter.codePointAt(0) as number;
  }

  toSymbolMap(): SymbolMap {
    const [width, height] = [Math.max(...this.rows.map((row) => row.length)), this.rows.length];
    const cells = new Uint16Array(width * height);
    const ids = new Map([[0, 0]]);
    for (const [j, row] of this.rows.entries()) {
      for (let i = 0; i < row.length; i++) {
        if (!ids.has(row[i])) ids.set(row[i], ids.size);
        cells[j * width + i] = ids.get(row[i]) as number;
      }
      if (ids.size > LIMITS.cubLetters) {
        const cause = `the map has more than ${LIMITS.cubLetters} different letters`;
        throw new GridcastError({
          place: this.lines.get(j),
          code: 'over-limit',
          cause,
          remedy: 'Check that this is a cub3D scene.',
        });
      }
    }
    const symbols = [...ids.keys()].map((code) => ({ symbol: letterOf(code), firstUse: { path: ['map'] } }));
    return { grid: { width, height, cells }, symbols };
  }

  /** In reading order. */
  forEach(visit: (letter: string, i: number, j: number) => void): void {
    for (const [j, row] of this.rows.entries()) {
      for (let i = 0; i < row.length; i++) if (row[i] !== 0) visit(letterOf(row[i]), i, j);
    }
  }

  placeInFile({ i, j }: Cell): Place {
    const line = this.lines.get(j) as Line;
    let place = line;
    forEachLetter(line, (_, column, index) => {
      if (Math.floor(column / this.spacing) === i) place = { ...line, column: index + 1 };
    });
    return place;
  }

  toRows(): string[] {
    return this.rows.map((row) => String.fromCodePoint(...row).replaceAll('\0', SPACE));
  }
}

function letterOf(code: number): string {
  return code === 0 ? SPACE : String.fromCodePoint(code);
}

/** `column` is the letter's position with tabs expanded, and `index` is its position in the text. */
function forEachLetter(line: Line, visit: (code: number, column: number, index: number) => void): void {
  const { text } = line;
  for (let index = 0, column = 0; index < text.length; index++, column++) {
    const code = text.codePointAt(index) as number;
    if ((code > 0x20 && code < 0x7f) || !BLANK.test(text[index])) {
      if (code === 0) {
        const place = { ...line, column: index + 1 };
        throw new GridcastError({
          place,
          code: 'syntax-error',
          cause: 'the map holds a NUL character',
          remedy: 'Delete it.',
        });
      }
      visit(code, column, index);
    } else if (text[index] === '\t') column += TAB_WIDTH - 1 - (column % TAB_WIDTH);
    if (code > 0xffff) index++;
  }
}

/** Text columns per cell: 1 if any two letters touch, and otherwise the smallest step between letters. */
function spacingOf(lines: readonly Line[]): number {
  if (lines.some(({ text }) => /\S\S/u.test(text))) return 1;
  let spacing = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    let before = Number.NEGATIVE_INFINITY;
    forEachLetter(line, (_, column) => {
      spacing = Math.min(spacing, column - before);
      before = column;
    });
  }
  if (!Number.isFinite(spacing)) return 1;
  let phase: number | undefined;
  for (const line of lines) {
    forEachLetter(line, (_, column, index) => {
      phase ??= column % spacing;
      if (column % spacing === phase) return;
      throw new GridcastError({
        place: { ...line, column: index + 1 },
        code: 'ragged-map',
        cause: 'the map has gaps between its cells, and this cell lies between two columns',
        remedy: 'Line it up with the cells of the first row.',
      });
    });
  }
  return spacing;
}

const SIDES = [
  ['north', 0, -1],
  ['west', -1, 0],
  ['east', 1, 0],
  ['south', 0, 1],
] as const;

/** Describes the first gap in the outer wall, if there is one. */
export function describeOpening(cells: LetterGrid, walls: ReadonlySet<string>): string | undefined {
  let first: string | undefined;
  let others = 0;
  cells.forEach((letter, i, j) => {
    if (walls.has(letter)) return;
    const side = SIDES.find((step) => cells.at(i + step[1], j + step[2]) === SPACE);
    if (!side) return;
    if (first) {
      others++;
      return;
    }
    const { line, column } = cells.placeInFile({ i, j });
    first = `the map is open to the ${side[0]} of cell (${i}, ${j}), on line ${line}, column ${column}`;
  });
  return others === 0 ? first : `${first}, and at ${others} more ${others === 1 ? 'cell' : 'cells'}`;
}

/** Whether a cell is part of a wide door that runs north to south. A scene detects the direction of single doors only. */
export function isWideDoorAlongY(
  cells: LetterGrid,
  { i, j }: Cell,
  walls: ReadonlySet<string>,
  doors: ReadonlySet<string>,
): boolean {
  const isBlocking = (letter: string): boolean => walls.has(letter) || doors.has(letter);
  const ends = [cells.at(i, j - 1), cells.at(i, j + 1)];
  return (
    ends.some((letter) => doors.has(letter)) &&
    ends.every(isBlocking) &&
    ![cells.at(i - 1, j), cells.at(i + 1, j)].every(isBlocking)
  );
}

// A .cub file is settings, one to a line, and then the map. Nothing marks where the map begins.

import { type Fault, GridcastError, type Place } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import type { Treatment } from '../../options/importing.ts';
import type { ImportLog } from '../log.ts';

type Treatments = ReadonlyMap<string, Treatment>;

/** A line that is not blank. Its column is that of its first word. */
export type Line = Place;

export interface Setting {
  readonly name: string;
  readonly value: string;
  readonly line: Line;
  readonly valuePlace: Place;
}

export const IDENTIFIERS = ['NO', 'SO', 'WE', 'EA', 'F', 'C', 'R', 'S', 'D', 'DO'];

/** A standard identifier may touch its value: `F220,100,0`. */
const NAME = /^(?:NO|SO|WE|EA|DO)(?=[./])|^[FC](?=\d+\s*,)|^\S+/;
/** No row of a map holds a path or a colour. */
const PATH_OR_COLOR = /\w[/\\]\w|\w\.[a-z]{3}|\d\s*,\s*\d/i;
/** A line with a lower-case word and no run of walls. */
const PROSE = /^(?!.*11).*\p{Ll}{3}/u;
export const COMMENT = /^(#|\/\/|;)/;
const STANDARD_CELL = /[012NSEWD\s]/;
/** A row may have a gap after each cell, and a cell two UTF-16 units. */
const LONGEST_LINE = 4 * LIMITS.mapSide;

export function splitFile(text: string, log: ImportLog): { settings: Setting[]; rows: Line[] } {
  const { treatments } = log;
  const lines = readLines(text).map(asSetting);
  const lastSetting = lines.findLastIndex(isSurelySetting);
  const firstRow = lines.findIndex(
    (line, index) => isRow(line, treatments) && (index > lastSetting || /[01]/.test(line.line.text)),
  );
  if (firstRow < 0) {
    throw new GridcastError({
      code: 'no-map',
      cause: 'the file has no map',
      remedy: 'End it with rows of 1 for walls and 0 for floor, and N, S, E or W for the player.',
    });
  }
  const { start, remarks } = findRows(lines, firstRow, treatments);
  const late = new Set(
    lines.slice(start + 1).filter((line) => isSurelySetting(line) || (log.mayGuess && remarks.has(line))),
  );
  if (late.size > 0) {
    const [{ name, line }] = late;
    const cause = `${quote(name)} comes after the map, which begins on line ${lines[start].line.line}`;
    log.guessOrReject(
      { place: line, code: 'syntax-error', cause, remedy: 'Move it up: the map is last in a .cub file.' },
      'it is read as if it came before',
    );
    if (!log.mayGuess) throw new GridcastError(log.faults);
  }
  const settings = [...lines.slice(0, start), ...late];
  if (settings.length > LIMITS.cubSettings)
    throw new GridcastError(tooManySettings(settings[LIMITS.cubSettings].line));
  return {
    settings,
    rows: lines
      .slice(start)
      .filter((line) => !late.has(line))
      .map(({ line }) => line),
  };
}

/**
 * A row of custom cells can look like an identifier or a remark. This gives the line where the map starts, which may be
 * above `firstRow`, and the lines after it that are remarks.
 */
function findRows(
  lines: readonly Setting[],
  firstRow: number,
  treatments: Treatments,
): { start: number; remarks: Set<Setting> } {
  const plain = lines.slice(firstRow).filter((line) => !isSurelySetting(line) && !PROSE.test(line.line.text));
  const letters = new Set(plain.flatMap(({ line }) => [...new Set(line.text)]));
  const widths = new Set(plain.map(({ line }) => line.text.length));
  const isCells = ({ name, value, line: { text } }: Setting): boolean =>
    /^(\w)\1\1/.test(name) ||
    (value === '' && widths.has(text.length)) ||
    (letters.has(name[0]) && letters.has(text[text.length - 1]));
  const isTopRow = (above: Setting, below: Setting): boolean =>
    above.line.line + 1 === below.line.line &&
    isCells(above) &&
    !(isSurelySetting(above) || /^[\d.]+$/.test(above.value) || COMMENT.test(above.name)) &&
    !(IDENTIFIERS.includes(above.name) || treatments.get(above.name) === 'ignore');
  let start = firstRow;
  while (start > 0 && isTopRow(lines[start - 1], lines[start])) start--;
  const lastPlain = plain.at(-1)?.line.line ?? 0;
  const isRemark = (each: Setting): boolean =>
    PROSE.test(each.line.text) &&
    ((COMMENT.test(each.name) && !letters.has(each.name[0])) ||
      (each.line.line > lastPlain && !isCells(each)));
  return { start, remarks: new Set(lines.filter(isRemark)) };
}

function readLines(text: string): Line[] {
  const lines: Line[] = [];
  let [number, start] = [1, 0];
  for (const { 0: words, index } of text.matchAll(/\S[^\n]*/g)) {
    for (let at = start; at < index; at++) {
      if (text[at] !== '\n') continue;
      number++;
      start = at + 1;
    }
    const line = {
      line: number,
      column: index - start + 1,
      text: text.slice(start, index) + words.trimEnd(),
    };
    if (line.text.length > LONGEST_LINE) throw new GridcastError(tooLarge(line, 'the line is too long'));
    if (lines.push(line) > LIMITS.cubSettings + LIMITS.mapSide) {
      throw new GridcastError(tooLarge(line, 'the file has too many lines'));
    }
  }
  return lines;
}

function asSetting(line: Line): Setting {
  const words = line.text.trimStart();
  const [name] = NAME.exec(words) as RegExpExecArray;
  const value = words.slice(name.length).trimStart();
  return { name, value, line, valuePlace: { ...line, column: line.text.length - value.length + 1 } };
}

function isSurelySetting({ name, value }: Setting): boolean {
  // A row may have a gap, and then cells such as `/` or `,`.
  if (name.startsWith('1') && value.endsWith('1')) return false;
  return PATH_OR_COLOR.test(value) || (name === 'R' && /^\d\d+\s+\d\d+$/.test(value));
}

/** Whether the map can begin on this line. Custom identifiers and custom cells can look alike. */
function isRow(line: Setting, treatments: Treatments): boolean {
  const { name, value } = line;
  const isNamed = IDENTIFIERS.includes(name) || treatments.has(name);
  if (isSurelySetting(line) || (isNamed && name.length > 1)) return false;
  if (value === '') return !IDENTIFIERS.includes(name);
  const isCell = (letter: string): boolean =>
    STANDARD_CELL.test(letter) || (treatments.get(letter) ?? 'ignore') !== 'ignore';
  return /^\d/.test(name) || [...name, ...value].every(isCell);
}

export function tooLarge(place: Place, cause: string): Fault {
  return {
    place,
    code: 'over-limit',
    cause,
    remedy: `Keep the map within ${LIMITS.mapSide}×${LIMITS.mapSide} cells.`,
  };
}

function tooManySettings(place: Place): Fault {
  return {
    place,
    code: 'over-limit',
    cause: `more than ${LIMITS.cubSettings} lines come before the map`,
    remedy: 'Check that this is a cub3D scene.',
  };
}

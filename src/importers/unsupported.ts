// Recognises levels that gridcast does not read, so that the error can say what they are.

import { type Fault, GridcastError } from '../base/errors.ts';
import { quote } from '../base/words.ts';
import { ASEPRITE } from '../formats/decoders/non-images.ts';
import { placesAt } from '../scene/text/locate.ts';

const AS_TEXT = 'Export the walls of one level as text, with a number for each cell.';
const BINARY_FILES: readonly (readonly [start: RegExp, cause: string, remedy: string])[] = [
  [/^TED5v1\.0/, "this is Wolfenstein 3D's GAMEMAPS, which holds compressed levels", AS_TEXT],
  [
    /^\xcd\xab.{3}\0/s,
    "this is Wolfenstein 3D's MAPHEAD, the index of the compressed levels in GAMEMAPS",
    AS_TEXT,
  ],
  ASEPRITE,
];

export function refuseBinaryLevel(bytes: Buffer): void {
  const start = bytes.toString('latin1', 0, 16);
  const known = BINARY_FILES.find(([signature]) => signature.test(start));
  if (known) throw new GridcastError({ code: 'unsupported-level', cause: known[1], remedy: known[2] });
}

/** Where a level is written in cells that are not plain symbols. */
export interface OddCells {
  readonly kind: 'records' | 'bits';
  /** Offsets into the text. */
  readonly start: number;
  readonly end: number;
  readonly example: string;
}

/** A few values in brackets, or an object with keys, or a call: `[1, 0]`, `{ wall: 1 }`, `Tile(1, 0)`. */
const RECORD =
  /(?:new )?(?:\b[\w.]{1,40} ?)?[[{(](?:[^[\]{}(),:=]{0,40}(?:,[^[\]{}(),:=]{0,40}){0,3}|[^[\]{}():=]{1,40}[:=][^[\]{}()]{1,300})[\]})]/g;
/** Values joined into one word: `1:0`, `4|0|2`. */
const JOINED = /^-?\w+(?:[:|/,;]-?\w+)+$/;
const INTEGER = /(?<![\w.])(?:0x[\da-f]{1,16}|0?b[01][01_]{0,80}|\d{1,20})(?:u\d*|l)*(?![\w.])/gi;
/** A list of records that has no rows is taken for a level from this length. */
const LEAST_LISTED = 25;
const LEAST_SIDE = 3;

export function findOddCells(text: string): OddCells[] {
  return [findRecordArray(text), findRecordLines(text), findBits(text)].filter(
    (found) => found !== undefined,
  );
}

export function describeOddCells(text: string, { kind, start, example }: OddCells): Fault {
  const [place] = placesAt(text, [start]);
  return kind === 'records'
    ? {
        place,
        code: 'unsupported-level',
        cause: `the cells here are records of several values, such as ${quote(example)}`,
        remedy: 'Write one number or letter for each cell, such as the value that gives its wall.',
      }
    : {
        place,
        code: 'unsupported-level',
        cause: `the cells here are bits, packed into numbers such as ${quote(example)}`,
        remedy: 'Unpack them, so that each cell has a number or letter of its own.',
      };
}

/** Rows of records in brackets, or one long list of records with keys that repeat, unlike a list of monsters. */
function findRecordArray(text: string): OddCells | undefined {
  let run = { start: 0, end: 0, example: '', inRow: 0, rows: 0, repeats: 0 };
  let last = '';
  const isLevel = (): boolean =>
    run.rows + Number(run.inRow >= LEAST_SIDE) >= LEAST_SIDE ||
    (run.inRow >= LEAST_LISTED && /[:=]/.test(run.example) && 4 * run.repeats > run.inRow);
  for (const { 0: record, index } of text.matchAll(RECORD)) {
    const gap = text.slice(run.end, index).replace(/\/\/.*/g, '');
    const isNextRow = /^[\s,]*[\]})]\s*,\s*[[{(]\s*$/.test(gap);
    if (run.example && isNextRow && run.inRow >= LEAST_SIDE) [run.rows, run.inRow] = [run.rows + 1, 0];
    else if (!run.example || gap.trim() !== ',') {
      if (isLevel()) break;
      run = { start: index, end: 0, example: record.replace(/\s+/g, ' '), inRow: 0, rows: 0, repeats: 0 };
    }
    if (record === last) run.repeats++;
    last = record;
    run.inRow++;
    run.end = index + record.length;
  }
  return isLevel() ? { kind: 'records', ...run } : undefined;
}

/** Lines of text on which most cells are joined values. */
function findRecordLines(text: string): OddCells | undefined {
  let run: OddCells | undefined;
  let rows = 0;
  for (const { 0: line, index } of text.matchAll(/\S.*/g)) {
    const cuts = [/\s+/, ',', ';'].map((separator) => line.slice(0, 200).split(separator));
    const [example] = cuts.flatMap((cells) => {
      const joined = cells.filter((cell) => JOINED.test(cell.trim()));
      return joined.length >= LEAST_SIDE && 2 * joined.length > cells.length ? joined : [];
    });
    if (example === undefined && rows >= LEAST_SIDE) break;
    rows = example === undefined ? 0 : rows + 1;
    const end = index + line.length;
    run = run && rows > 1 ? { ...run, end } : { kind: 'records', start: index, end, example };
  }
  return rows >= LEAST_SIDE ? run : undefined;
}

/** A list that starts and ends with a number of all ones, as the outer wall does, and has others that share its top bit. */
function findBits(text: string): OddCells | undefined {
  let run = { start: 0, end: 0, example: '', ones: 0n, count: 0, isMixed: false };
  let last = 0n;
  const isLevel = (): boolean => run.count > LEAST_SIDE && run.isMixed && last === run.ones;
  for (const { 0: literal, index } of text.matchAll(INTEGER)) {
    const value = BigInt(literal.replace(/_|u.*|l+$/gi, '').replace(/^b/i, '0b'));
    const isNext = run.count > 0 && /^[\s,[\]{}]*$/.test(text.slice(run.end, index).replace(/\/\/.*/g, ''));
    if (isNext && value <= run.ones) {
      run.count++;
      run.isMixed ||= value < run.ones && 2n * value > run.ones;
    } else if (isLevel()) break;
    else {
      const count = value >= 0xff && /^1+$/.test(value.toString(2)) ? 1 : 0;
      run = { start: index, end: 0, example: literal, ones: value, count, isMixed: false };
    }
    run.end = index + literal.length;
    last = value;
  }
  return isLevel() ? { kind: 'bits', ...run } : undefined;
}

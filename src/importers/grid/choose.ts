// Chooses the reading of a file's grids that looks like a level. Where none does, or two do, the user must choose.

import type { Size } from '../../base/bitmap.ts';
import type { Entries } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { dimensions, quote } from '../../base/words.ts';
import { readMap } from '../../scene/map/map.ts';
import { Problems } from '../../scene/problems.ts';
import { placesAt } from '../../scene/text/locate.ts';
import type { ImportLog } from '../log.ts';
import { describeOddCells, findOddCells } from '../unsupported.ts';
import { judgeGrid } from './doubts.ts';
import type { ParsedGrid } from './level.ts';
import { findMeanings } from './meanings.ts';
import { type FoundGrid, listReadings, type Reading } from './readings.ts';
import { isLevel, LOOKS_LIKE_LEVEL, type Shape } from './shape.ts';
import { nameBefore } from './source.ts';

export interface ChoiceOptions {
  readonly log: ImportLog;
  /** The tiles of the scene that names the file. Absent for a grid on its own. */
  readonly ownTiles?: Entries;
  /** A grid's name or line, a size, or both: `walls`, `12`, `6x5`, `12:6x5`. */
  readonly wanted?: string;
}

export interface Choice {
  readonly reading: Reading;
  /** Says which grid it is, and how it was cut. */
  readonly title: string;
  /** Absent if the rows are no valid map, which is reported when the level is completed. */
  readonly parsed?: ParsedGrid;
}

interface Located {
  readonly grid: FoundGrid;
  readonly name?: string;
  readonly line: number;
  readonly lastLine: number;
  /** What --level takes for it: its line, or `1.2` for the second grid that starts on line 1. */
  readonly key: string;
}

interface Candidate extends Located {
  readonly reading: Reading;
  readonly parsed?: ParsedGrid;
  readonly shape: Shape;
}

const MOST_LISTED = 20;
/** A record has at most this many values, so a row of records is like a grid of this width. */
const WIDEST_RECORD = 4;

export function chooseReading(text: string, grids: readonly FoundGrid[], options: ChoiceOptions): Choice {
  const all = locateGrids(text, grids);
  const { where, size } = parseWanted(options.wanted);
  const named = where === undefined ? all : selectGrids(all, where);
  // A scene's positions and goldens belong to one grid, so a namesake that is added below must not change it.
  if (where !== undefined && options.ownTiles && named.length > 1) {
    options.log.warnings.push(
      `${named.length} grids match ${quote(where)}, and the first is used; write #${named[0].key} to say so`,
    );
    named.length = 1;
  }
  const byGrid = named
    .map((located) => testReadings(located, size, options))
    .filter((candidates) => candidates.length > 0);
  if (byGrid.length === 0) {
    const listed = all.map((located) => ({ ...located, reading: listReadings(located.grid)[0] }));
    throw new GridcastError({
      code: 'unknown-level',
      cause: `the file has no grid ${quote(options.wanted ?? '')}`,
      remedy: offer(listed),
    });
  }
  const candidates = byGrid.flat();
  // Whoever chose a grid, wrote a scene around it or said what its floor is knows that it is a level.
  const isVouchedFor =
    byGrid.length === 1 &&
    (options.wanted !== undefined ||
      options.ownTiles !== undefined ||
      [...options.log.treatments.values()].includes('floor'));
  const levels = candidates.filter(({ shape }) => isLevel(shape));
  const isField = byGrid.length === 1 && candidates[0].shape === 'field';
  if (!isVouchedFor) refuseOddCells(text, candidates, isField ? candidates : levels);
  if (!isVouchedFor && !isField && levels.length === 0) {
    const cause = `nothing in the file looks like a level, which ${LOOKS_LIKE_LEVEL}`;
    throw new GridcastError({
      code: 'doubtful-grid',
      cause,
      remedy: offer(candidates, 'To draw a grid anyway, choose it'),
    });
  }

  const [chosen = candidates[0]] = levels;
  const rivals = candidates.filter((other) => other === chosen || isRival(other, chosen));
  if (rivals.length > 1) {
    const count = new Set(rivals.map(({ grid }) => grid)).size;
    const cause =
      count > 1
        ? `the file has ${count} grids that could be the level`
        : `the grid on line ${chosen.line} could be ${rivals.map(({ reading }) => dimensions(reading)).join(' or ')}`;
    throw new GridcastError({ code: 'ambiguous-level', cause, remedy: offer(rivals) });
  }
  const among = byGrid.length > 1 ? `, the only one of ${byGrid.length} that looks like a level` : '';
  return { reading: chosen.reading, parsed: chosen.parsed, title: `the grid on ${describe(chosen)}${among}` };
}

function locateGrids(text: string, grids: readonly FoundGrid[]): Located[] {
  const offsets = grids.map(({ start, starts }) => start ?? starts[0]);
  const firsts = placesAt(text, offsets);
  const lasts = placesAt(
    text,
    grids.map(({ starts }) => starts[starts.length - 1]),
  );
  let nth = 0;
  return grids.map((grid, index) => {
    const { line } = firsts[index];
    nth = firsts[index - 1]?.line === line ? nth + 1 : 1;
    const key = nth > 1 || firsts[index + 1]?.line === line ? `${line}.${nth}` : `${line}`;
    return { grid, name: nameBefore(text, offsets[index]), line, lastLine: lasts[index].line, key };
  });
}

function parseWanted(wanted: string | undefined): { where?: string; size?: Size } {
  const match = /^(?:(.+):)?([1-9]\d*)[x×](\d+)$/.exec(wanted ?? '');
  return match
    ? { where: match[1], size: { width: Number(match[2]), height: Number(match[3]) } }
    : { where: wanted };
}

/** Several grids may have one name, or share a line. */
function selectGrids(all: readonly Located[], where: string): Located[] {
  const exact = all.filter(({ name, key }) => name === where || key === where);
  const within = Number.isInteger(Number(where)) ? Number(where) : 0;
  return exact.length > 0 ? exact : all.filter(({ line, lastLine }) => line <= within && within <= lastLine);
}

/** The readings of one grid that are left after the test. There is more than one if the test cannot decide. */
function testReadings(
  located: Located,
  size: Size | undefined,
  { log, ownTiles }: ChoiceOptions,
): Candidate[] {
  const readings = listReadings(located.grid, size).filter(
    ({ width, height }) => !size || (width === size.width && height === size.height),
  );
  const tiles = ownTiles ?? {};
  const candidates = readings.map((reading): Candidate => {
    const map = readMap(reading.rows, true, new Problems(), Object.hasOwn(tiles, ','));
    // A grid that is too large may well be the level, so no other is taken in its place.
    if (!map) return { ...located, reading, shape: 'walled' };
    const meanings = findMeanings(map, tiles, log.treatments);
    const verdict = judgeGrid(map, meanings.kinds, meanings.settled);
    return { ...located, reading, parsed: { map, meanings, verdict }, shape: verdict.shape };
  });
  const [usual] = candidates;
  // A scene's positions count in the cells of the usual reading.
  if (!usual?.parsed || size || (ownTiles && usual.shape !== 'none')) return candidates.slice(0, 1);
  // Only a reading with no gap in its outer wall is good enough to rule out the usual one.
  const closed = candidates.filter(({ shape }) => shape === 'closed');
  if (closed.length > 0) return closed;
  // Only rows that look like pairs are read in pairs, so such a reading stands unless the usual one is a level.
  const mayBePairs = ({ reading }: Candidate): boolean =>
    reading.cellWidth !== undefined && !isLevel(usual.shape) && usual.parsed?.meanings.unknowns.size !== 0;
  return candidates.filter((each) => each === usual || isLevel(each.shape) || mayBePairs(each));
}

/** Whether there is cause to think that `other` is the level, and not the `chosen` one. */
function isRival(other: Candidate, chosen: Candidate): boolean {
  if (other.grid === chosen.grid || isLevel(other.shape)) return true;
  // It may be the rest of the chosen one's rows.
  if (chosen.shape !== 'closed' && other.reading.width === chosen.reading.width) return true;
  // An open field fails the test, and a texture with a border passes it.
  const isNamedLikeLevel = ({ name = '' }: Candidate): boolean =>
    /map|wall|level|world|maze/i.test(name) && !/floor|ceil|tex|sprite|bit/i.test(name);
  return isNamedLikeLevel(other) && !isNamedLikeLevel(chosen);
}

/** Records and packed bits can pass for a grid of another size. They also explain why no grid `passed`. */
function refuseOddCells(text: string, candidates: readonly Candidate[], passed: readonly Candidate[]): void {
  const mayBeOdd = ({ reading, parsed }: Candidate): boolean =>
    reading.width <= WIDEST_RECORD ||
    (parsed?.meanings.names ?? []).some((name) => /[:|/,;]|\S \S|\d{3}/.test(name));
  if (!passed.every(mayBeOdd)) return;
  const holds = (start: number, end: number, { reading }: Candidate): boolean =>
    start <= reading.starts[reading.height >> 1] && reading.starts[reading.height >> 1] <= end;
  const odd = findOddCells(text).find(({ start, end }) => passed.every((each) => holds(start, end, each)));
  if (!odd) return;
  const fault = describeOddCells(text, odd);
  const remedy = `${fault.remedy} ${offer(candidates, 'To draw a grid of the file as it is, choose it')}`;
  const lead = passed.length === 0 ? 'nothing in the file looks like a level, and ' : '';
  throw new GridcastError({ ...fault, cause: lead + fault.cause, remedy });
}

type Listed = Pick<Candidate, 'key' | 'name' | 'reading'>;

function describe({ key, name, reading }: Listed): string {
  return `line ${key}: ${[name, dimensions(reading), reading.how].filter(Boolean).join(', ')}`;
}

/** Lists the readings, with the flag that chooses the first. */
function offer(listed: readonly Listed[], lead = 'Choose one'): string {
  const flagOf = ({ key, reading }: Listed): string => `--level ${key}:${reading.width}x${reading.height}`;
  const needsSize = (each: Listed): boolean =>
    listed.some((other) => other !== each && other.key === each.key);
  const lines = listed
    .slice(0, MOST_LISTED)
    .map((each) => (needsSize(each) ? `${describe(each)} (${flagOf(each)})` : describe(each)));
  if (listed.length > MOST_LISTED) lines.push(`and ${listed.length - MOST_LISTED} more`);
  const [first] = listed;
  const example = needsSize(first)
    ? `by its size, as in ${flagOf(first)}`
    : `by its line or name, as in --level ${first.key}`;
  return [`${lead} ${example}:`, ...lines].join('\n    ');
}

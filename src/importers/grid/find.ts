// Finds the level in a text file or in a program's source.

import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { counted, quote } from '../../base/words.ts';
import { cellOffset } from '../../scene/map/arrays.ts';
import type { Spot } from '../../scene/source.ts';
import { placesAt } from '../../scene/text/locate.ts';
import { describeOddCells, findOddCells } from '../unsupported.ts';
import { type Choice, type ChoiceOptions, chooseReading } from './choose.ts';
import type { GridLevel } from './level.ts';
import { type FoundGrid, isPlausible } from './readings.ts';
import { readSourceGrids } from './source.ts';
import { MOST_LINES, readTextGrids } from './text.ts';

/** Returns undefined if the text has no grid. */
export function findGrid(text: string, isSource: boolean, options: ChoiceOptions): GridLevel | undefined {
  const { grids, unread } = listGrids(text, isSource);
  if (grids.length === 0) {
    const [odd] = findOddCells(text);
    if (odd) throw new GridcastError(describeOddCells(text, odd));
    return undefined;
  }
  const choice = chooseReading(text, grids, options);
  const { reading, title, parsed } = choice;
  const rowStarts = new Set(reading.starts);
  const ignored = unread.filter((start) => !rowStarts.has(start));
  if (ignored.length > 0) {
    const [{ line }] = placesAt(text, [ignored.reduce((a, b) => Math.min(a, b))]);
    const more = ignored.length > 1 ? ` and ${counted(ignored.length - 1, 'other')} are` : ' is';
    options.log.warnings.push(`line ${line}${more} not part of a grid, and ignored`);
  }
  const offsetOf = ({ path: [, row = 0, column], at }: Spot): number => {
    const [i, j] = [Number(column ?? (typeof at === 'number' ? at : 0)), Number(row)];
    return reading.cellWidth ? reading.starts[j] + reading.cellWidth * i : cellOffset(text, reading, i, j);
  };
  const locate = (spots: readonly Spot[]): ReturnType<typeof placesAt> => placesAt(text, spots.map(offsetOf));
  refuseJoinedCells(choice, locate);
  return { map: reading.rows, title, parsed, locate };
}

/** Every grid in the text. `unread` has the offsets of a text file's lines that are part of none. */
export function listGrids(text: string, isSource: boolean): { grids: FoundGrid[]; unread: number[] } {
  if (isSource) return { grids: readSourceGrids(text), unread: [] };
  // A spreadsheet's quoted cells look like string literals, so a text file's array must start with a bracket.
  const arrays = (/[[{(]|^\s*["'].{3,}["'],?$/m.test(text) ? readSourceGrids(text) : []).filter(
    ({ start }) => start !== undefined && /[[{(]/.test(text[start]),
  );
  if (arrays.length > 0) return { grids: arrays, unread: [] };
  if (text.split('\n', MOST_LINES + 1).length > MOST_LINES) {
    const remedy = `Keep the map within ${LIMITS.mapSide}×${LIMITS.mapSide}.`;
    throw new GridcastError({
      code: 'over-limit',
      cause: `the file has more than ${MOST_LINES} lines`,
      remedy,
    });
  }
  const { grids: blocks, others } = readTextGrids(text);
  const rejected = blocks.filter((block) => !isPlausible(block));
  const unread = [...others, ...rejected.flatMap(({ starts }) => starts)];
  return { grids: blocks.filter(isPlausible), unread };
}

/** Cells with no separator between them would shift the rest of their row, so this is not left to --guess. */
function refuseJoinedCells({ parsed }: Choice, locate: NonNullable<GridLevel['locate']>): void {
  if (!parsed) return;
  const { names, unknowns } = parsed.meanings;
  const known = new Set(names);
  const isJoined = (name: string): boolean =>
    /\S\s+\S/.test(name) && name.split(/\s+/).every((part) => known.has(part) || /^\d+$/.test(part));
  const id = [...unknowns.keys()].find((each) => isJoined(names[each]));
  if (id === undefined) return;
  throw new GridcastError({
    place: locate([parsed.map.symbols[id].firstUse])[0],
    code: 'ragged-map',
    cause: `${quote(names[id])} is several cells with no separator between them`,
    remedy: 'Separate them like the other cells of the row.',
  });
}

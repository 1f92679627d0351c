// The ways in which one written grid can be cut into cells.

import type { Size } from '../../base/bitmap.ts';
import { LIMITS } from '../../base/limits.ts';
import { closedWidths, cutFlat, type Row, type WrittenGrid } from '../../scene/map/arrays.ts';
import { SPACE } from '../../scene/map/map.ts';
import { EMPTY_SYMBOLS, plainOf } from './meanings.ts';

/** A grid in a file, cut in the usual way. */
export interface FoundGrid extends WrittenGrid {
  /** Where its array opens. */
  readonly start?: number;
  /** One list of cells, which could have any width. */
  readonly isFlat?: boolean;
  /** The grid with the lines above and below it that were taken for headings, but may be rows. */
  readonly taller?: WrittenGrid;
  /** Whether those lines read as words. */
  readonly isTitled?: boolean;
}

export interface Reading extends WrittenGrid, Size {
  /** What sets it apart from the usual reading. */
  readonly how?: string;
  /** Characters of text for each cell, if it is not 1. */
  readonly cellWidth?: number;
}

const MOST_SAMPLED_ROWS = 64;
const MOST_SAMPLED_CELLS = 256;
/** Fewer could all end at even columns by chance. */
const LEAST_GAPS = 24;

/** Enough of a grid to tell what its cells are like. */
export function sampleRows(rows: readonly Row[]): Row[] {
  // An odd step does not keep landing on the walls of a regular plan.
  const step = Math.ceil(rows.length / MOST_SAMPLED_ROWS) | 1;
  return rows.filter((_, j) => j % step === 0).map((row) => row.slice(0, MOST_SAMPLED_CELLS));
}

/** A map repeats a few symbols many times, unlike a table of colours, positions or words. */
export function isPlausible({ rows }: WrittenGrid): boolean {
  const sample = sampleRows(rows).flatMap((row) => [...row]);
  const symbols = new Set(sample);
  const repeatsAt = (gap: number): number => sample.filter((cell, at) => cell === sample[at - gap]).length;
  const hasFractions = [...symbols].some((symbol) => /^-?\d*\.\d*[1-9]/.test(symbol));
  return (
    rows.some((row) => row.length > 2) &&
    2 * symbols.size <= sample.length &&
    // Cells of two characters repeat two columns on.
    (6 * repeatsAt(1) >= sample.length || 2 * repeatsAt(2) >= sample.length) &&
    !hasFractions
  );
}

/** The usual reading, and then any others that the grid gives cause to try, or that have the `wanted` size. */
export function listReadings(grid: FoundGrid, wanted?: Size): Reading[] {
  const { rows, starts, taller, isTitled, isFlat } = grid;
  const usual = measured({ rows, starts });
  const readings = [usual];
  const openness = Math.max(openShare(rows[0]), openShare(rows[rows.length - 1]));
  const hasOpenEnd = openness > 0;
  // A title over a wall with a gap in it is still a title.
  if (taller && (openness > (isTitled ? 0.5 : 0) || wanted))
    readings.push({ ...measured(taller), how: 'with its first and last lines as rows' });
  const hasOpenSide = rows.some((row) => row[0] === '0' || row.at(-1) === '0');
  if (isFlat && (hasOpenEnd || hasOpenSide || wanted)) {
    const cells = rows.flat();
    const widths = wanted ? [wanted.width] : closedWidths(cells);
    for (const width of widths.filter((each) => each !== usual.width && cells.length % each === 0)) {
      const cut = cutFlat(cells, width);
      readings.push({
        ...measured({ rows: cut, starts: cut.map(() => starts[0]) }),
        how: 'whatever its lines',
      });
    }
  }
  for (const { rows: lines, starts: lineStarts, width, how } of readings.slice()) {
    const isText = lines.every((line) => typeof line === 'string') && width <= 2 * LIMITS.mapSide;
    if (!isText || !(wanted || hasPairs(lines, width))) continue;
    const pairs = measured({ rows: inPairs(lines), starts: lineStarts });
    readings.push({
      ...pairs,
      cellWidth: 2,
      how: `${how ? `${how}, and ` : ''}with two characters for each cell`,
    });
  }
  return readings;
}

function openShare(row: Row): number {
  const cells = [...row];
  return cells.filter((cell) => EMPTY_SYMBOLS.includes(cell)).length / Math.max(cells.length, 1);
}

function measured({ rows, starts }: WrittenGrid): Reading {
  const lengthOf = (row: Row): number => (typeof row === 'string' ? [...row.trimEnd()].length : row.length);
  return {
    rows,
    starts,
    width: rows.reduce((most, row) => Math.max(most, lengthOf(row)), 0),
    height: rows.length,
  };
}

/**
 * Where cells are two characters wide, far fewer different pairs start at even columns than chance would give, and gaps
 * between cells end only at even columns.
 */
function hasPairs(rows: readonly string[], width: number): boolean {
  const sample = sampleRows(rows) as string[];
  // The width is odd only if a space follows every cell but the last.
  if (width % 2 === 1) return sample.every((row) => /^(?:. )*.?$/u.test(row));
  const countPairs = (from: number): number =>
    new Set(sample.flatMap((row) => row.slice(from).match(/../gu) ?? [])).size;
  const [even, odd] = [countPairs(0), countPairs(1)];
  const gapEnds = sample.flatMap((row) =>
    [...row.matchAll(/(?<=\S) +(?=\S)/g)].map(({ 0: gap, index }) => index + gap.length),
  );
  const areGapsEven = gapEnds.length >= LEAST_GAPS && gapEnds.every((column) => column % 2 === 0);
  return even <= new Set(sample.join('')).size || 3 * even <= 2 * odd || areGapsEven;
}

/** `01` is the number 1, and `##` and `# ` are both `#`. */
function inPairs(rows: readonly string[]): string[][] {
  const symbols = new Map<string, string>();
  const symbolOf = (pair: string): string => {
    if (!symbols.has(pair)) symbols.set(pair, plainOf(pair.trim().replace(/^(\D)\1$/u, '$1')) || SPACE);
    return symbols.get(pair) as string;
  };
  const cut = rows.map((row) => (row.trimEnd().match(/..?/gu) ?? []).map(symbolOf));
  const width = cut.reduce((most, row) => Math.max(most, row.length), 0);
  return cut.map((row) => row.concat(Array(width - row.length).fill(SPACE)));
}

// A map that was pasted into a scene as text: an array, or rows of 1,1,1.

import { arrayAt, readArrays, type WrittenGrid } from './arrays.ts';

/** Returns undefined for a map in any other form. Offsets are into `map`. */
export function readPasted(map: string): WrittenGrid | undefined {
  if (!map.includes(',')) return undefined;
  if (/[[{(]/.test(map)) {
    const array = arrayAt(map, 0);
    if (array)
      return /^[\s);]*(?:(?:\/\/|#).*\s*)?$/.test(map.slice(array.end, array.end + 1000)) ? array : undefined;
    const bare = [...readArrays(map)].at(-1);
    if (bare?.start === 0 && bare.end === map.length) return bare;
  }
  const lines = [...map.matchAll(/^[ \t]*(?!\/\/)(\S.*)/gm)];
  const rows = lines.map((line) => splitAtCommas(line[1].replace(/\/\/.*/, '')));
  return rows.every((row) => row !== undefined)
    ? { rows, starts: lines.map(({ index }) => index) }
    : undefined;
}

/** Returns undefined unless the row is single symbols separated by commas. */
export function splitAtCommas(row: string): string[] | undefined {
  const cells = row.split(',').map((cell) => cell.trim());
  if (cells.length < 2) return undefined;
  if (cells.at(-1) === '') cells.pop();
  return cells.every((cell) => /^(?:-?[\w.]+|\S)$/u.test(cell)) ? cells : undefined;
}

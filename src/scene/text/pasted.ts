// A scene whose `map` is an array from a program, which neither YAML nor JSON could read.

import { hasKeys } from '../../base/entries.ts';
import { arrayAt, cellOffset, type WrittenArray } from '../map/arrays.ts';
import type { ParsedText } from './locate.ts';

const MAP_KEY = /^map[ \t]*:|"map"[ \t]*:/m;
const QUOTED = /"[^"\n]*"|'[^'\n]*'/g;
/** What YAML rejects or misreads between square brackets. */
const FOREIGN = /^[^[]|[{(;\t]|\/[/*]|\n\S|\b(?:true|false)\b|\bnew\b/i;

/** Reads the array, and gives the rest of the text to `parse`. Returns undefined where the map is not such an array. */
export function parseAroundArray(text: string, parse: (text: string) => ParsedText): ParsedText | undefined {
  const key = MAP_KEY.exec(text);
  const from = key ? key.index + key[0].length : 0;
  const array = key && arrayAt(text, from);
  if (!array) return undefined;
  const end =
    array.end +
    (/^\)?[ \t]*;?(?:[ \t]*\/\/.*)?/.exec(text.slice(array.end, array.end + 200))?.[0].length ?? 0);
  const written = text.slice(from, end);
  if (!isForeign(written, array)) return undefined;
  // The placeholder has the array's length and line count, so that errors elsewhere keep their positions.
  const lineEnds = written.replace(/[^\n]/g, '');
  const { data, walk } = parse(
    text.slice(0, from) + ' 0'.padEnd(written.length - lineEnds.length) + lineEnds + text.slice(end),
  );
  if (!hasKeys(data) || String(data.map) !== '0') return undefined;
  data.map = array.rows;
  return {
    data,
    walk(visit) {
      walk(visit);
      for (const [j, row] of array.rows.entries()) {
        visit(['map', j], { start: array.starts[j], offsetOf: (index) => array.starts[j] + index });
        if (typeof row === 'string') continue;
        for (const cell of new Set(row)) {
          const i = row.indexOf(cell);
          visit(['map', j, i], { start: cellOffset(text, array, i, j) });
        }
      }
    },
  };
}

/** YAML would read each item of a flat list as a row. Items of one character are almost certainly cells instead. */
function isForeign(written: string, { rows, isFlat }: WrittenArray): boolean {
  if (isFlat) return rows.some((row) => [...row].some((cell) => cell.length === 1));
  return FOREIGN.test(written.replace(QUOTED, '').replace(/#.*/g, '').trimStart());
}

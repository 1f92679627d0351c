import type { Place } from '../../base/errors.ts';
import type { Path, Spot } from '../source.ts';

/** Where a value was written, as offsets into the text. */
export interface Written {
  readonly start: number;
  readonly keyStart?: number;
  /** For a string: where its character at this index was written. */
  readonly offsetOf?: (index: number) => number;
}

/** Visits every value of a text in order, parents first. The path is only valid during the call. */
export type Walk = (visit: (path: Path, written: Written) => void) => void;

export interface ParsedText {
  readonly data: unknown;
  readonly walk: Walk;
}

/** The spots at and under one path, by their index. */
interface SpotTree {
  readonly spots: number[];
  readonly children: Map<string | number, SpotTree>;
}

/** Finds all the spots in one walk. One that was never written gets the place of its nearest parent. */
export function locateSpots(text: string, walk: Walk, spots: readonly Spot[]): Place[] {
  const root = treeOf(spots);
  const offsets = spots.map(() => 0);
  walk((path, written) => {
    let tree: SpotTree | undefined = root;
    for (let depth = 0; tree && depth < path.length; depth++) tree = tree.children.get(path[depth]);
    if (!tree) return;
    for (const index of tree.spots) {
      const at = spots[index].path.length === path.length ? spots[index].at : 'key';
      if (at === 'key') offsets[index] = written.keyStart ?? written.start;
      else offsets[index] = (at === undefined ? undefined : written.offsetOf?.(at)) ?? written.start;
    }
  });
  return placesAt(text, offsets);
}

function treeOf(spots: readonly Spot[]): SpotTree {
  const root: SpotTree = { spots: [...spots.keys()], children: new Map() };
  for (const [index, { path }] of spots.entries()) {
    let node = root;
    for (const step of path) {
      const child: SpotTree = node.children.get(step) ?? { spots: [], children: new Map() };
      node.children.set(step, child);
      child.spots.push(index);
      node = child;
    }
  }
  return root;
}

/** Counts lines once, however many offsets there are. */
export function placesAt(text: string, offsets: readonly number[]): Place[] {
  const places: Place[] = [];
  const endOfLine = (start: number): number => {
    const end = text.indexOf('\n', start);
    return end < 0 ? text.length : end;
  };
  let [line, start, end] = [1, 0, endOfLine(0)];
  for (const index of [...offsets.keys()].sort((a, b) => offsets[a] - offsets[b])) {
    const offset = Math.min(offsets[index], text.length);
    for (; end < offset; line++) {
      start = end + 1;
      end = endOfLine(start);
    }
    places[index] = { line, column: offset - start + 1, text: text.slice(start, end) };
  }
  return places;
}

const ESCAPE_LENGTHS: Readonly<Record<string, number>> = { x: 4, u: 6, U: 10 };

/** Where a character of a double-quoted string was written, given where its first one was. */
export function offsetPastEscapes(text: string, first: number, index: number): number {
  let offset = first;
  for (let count = 0; count < index; count++) {
    const escaped = text[offset] === '\\' ? text[offset + 1] : undefined;
    if (escaped === 'U' && !text.startsWith('0000', offset + 2)) count++;
    offset += escaped === undefined ? 1 : (ESCAPE_LENGTHS[escaped] ?? 2);
  }
  return offset;
}

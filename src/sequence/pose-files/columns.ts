// What the names in a pose file mean, whatever its format.

import type { Fault } from '../../base/errors.ts';
import { quote } from '../../base/words.ts';
import type { Field } from '../poses/list.ts';

/** What a column holds. Roll is read only to see that it is 0. */
export interface Column {
  readonly field: Field | 'roll' | 'door';
  /** How many of the file's units make one tile, degree or second. */
  readonly perUnit: number;
  /** A door's column and row, as in "4,2". */
  readonly cell?: string;
}

type Units = readonly (readonly [names: RegExp, perUnit: number])[];
const LENGTHS: Units = [[/^(tiles?|cells?|)$/, 1]];
const ANGLES: Units = [
  [/^(degs?|degrees?|°|)$/, 1],
  [/^(rads?|radians?)$/, Math.PI / 180],
];
const TIMES: Units = [
  [/^(s|secs?|seconds?)$/, 1],
  [/^(ms|msecs?|millis|milliseconds?)$/, 1e3],
  [/^([uµμ]s|usecs?|micros|microseconds?)$/, 1e6],
  [/^(ns|nsecs?|nanos|nanoseconds?)$/, 1e9],
  [/^(mins?|minutes?)$/, 1 / 60],
];

/** Each pattern captures what follows the name, which must be a unit. A bare `timestamp` is not read: its unit could be any. */
const NAMES: readonly (readonly [Column['field'], RegExp, Units])[] = [
  ['x', /^x\b(.*)/, LENGTHS],
  ['y', /^y\b(.*)/, LENGTHS],
  ['z', /^z\b(.*)/, LENGTHS],
  ['angle', /^angle\b(.*)/, ANGLES],
  ['pitch', /^pitch\b(.*)/, ANGLES],
  ['roll', /^(?:roll|bank)\b(.*)/, ANGLES],
  ['fov', /^(?:fov|hfov|horizontal fov|field of view)\b(.*)/, ANGLES],
  ['time', /^(?:time|t)\b(.*)/, [...TIMES, [/^$/, 1]]],
  ['time', /^(?:time ?stamp|elapsed time|elapsed)\b(.*)/, TIMES],
  ['time', /^(secs?|seconds|ms|millis|milliseconds)$/, TIMES],
];
const DOOR = /^doors? (\d+)(?: ?, ?| )(\d+)$/;

/** Names that may mean a field. If the field itself is absent they are refused, since ignoring them may give wrong frames. */
const LOOKALIKES: readonly (readonly [Column['field'], RegExp, remedy: string])[] = [
  [
    'angle',
    /^(a|ang.*|anlge|agnle|.*\bangle|.*\byaw.*|(heading|bearing|facing|azimuth|compass|orientation|direction|rotation|theta|quat|euler).*|(dir|rot|look|forward|target)( ?[xy])?|look at.*|az|q ?[wxyz]|transform matrix)$/,
    'If it counts from east towards north, name it angle or angle (rad).',
  ],
  [
    'pitch',
    /pitch|^(ptich|pich|picth|tilt.*|elevation.*)$/,
    'If it is how far the camera looks up, name it pitch or pitch (rad).',
  ],
  ['fov', /fov|field of view|^(zoom|focal.*)$/, 'If it is the horizontal one, name it fov or fov (rad).'],
  ['z', /\bz\b|^(eye|altitude|height)/, 'If it is the eye height in tiles, name it z.'],
  [
    'time',
    /^(time|t\b|elapsed|(game|sim|simulation|frame|date) ?time|(ts|tics?|ticks?|clock)$)/,
    'If it is the moment to show, name it with its unit: time (s) or time (ms).',
  ],
  [
    'door',
    /^doors?( open| state)?$/,
    'Give each door a column such as "door 4,2", or "doors": { "4,2": 0.5 } in JSON.',
  ],
];

/** Lower-case words, so that `Time (ms)`, `time_ms`, `timeMs` and `pose.time in ms` are alike. */
function normalizeName(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[\s_.()[\]/-]+/g, ' ')
    .trim()
    .replace(' in ', ' ')
    .replace(/^(pose|camera) /, '');
}

export function columnNamed(name: string): Column | undefined {
  const words = normalizeName(name);
  const door = DOOR.exec(words);
  if (door) return { field: 'door', perUnit: 1, cell: `${Number(door[1])},${Number(door[2])}` };
  for (const [field, pattern, units] of NAMES) {
    const unit = pattern.exec(words)?.[1].trim();
    const known = unit === undefined ? undefined : units.find(([names]) => names.test(unit));
    if (known) return { field, perUnit: known[1] };
  }
  return undefined;
}

/** 0 for a field's own name, 1 with a unit, and 2 for another name. The lowest is read where several name one field. */
function nameRank(field: string, name: string): number {
  const words = normalizeName(name);
  if (words.split(' ')[0] !== field) return 2;
  return words === field ? 0 : 1;
}

/** The column for each name, or `undefined` for an unused one. Ambiguous names are refused. */
export function columnsNamed(
  names: readonly string[],
  refusal: (fault: Fault) => Error,
): (Column | undefined)[] {
  const columns = names.map(columnNamed);
  const taken = new Map<string, number>();
  for (const [at, column] of columns.entries()) {
    if (!column) continue;
    const what = column.cell ? `door ${column.cell}` : column.field;
    const rival = taken.get(what);
    const gain = rival === undefined ? 1 : nameRank(what, names[rival]) - nameRank(what, names[at]);
    if (gain === 0)
      throw refusal({
        code: 'duplicate-key',
        cause: `${what} is given twice`,
        remedy: 'Keep one of the two.',
      });
    if (rival !== undefined) columns[gain > 0 ? rival : at] = undefined;
    if (gain > 0) taken.set(what, at);
  }

  const unused = names.filter((_, at) => !columns[at]);
  // If there is also a width column, a height column is probably an image's.
  const hasWidth = unused.some((name) => normalizeName(name).startsWith('width'));
  const doubtful = unused.filter((name) => !(hasWidth && normalizeName(name).startsWith('height')));
  for (const [field, pattern, remedy] of LOOKALIKES) {
    const name = taken.has(field) ? undefined : doubtful.find((other) => pattern.test(normalizeName(other)));
    if (name === undefined) continue;
    throw refusal({
      code: 'ambiguous-column',
      cause: `${quote(name)} may or may not be the ${field === 'door' ? 'doors' : field}`,
      remedy: `${remedy} If not, rename it or take it out.`,
    });
  }
  return columns;
}

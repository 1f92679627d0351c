// The columns of a pose file, whatever its format, and the rules for their names and values.

import { GridcastError } from '../../../errors.ts';
import { LIMITS } from '../../../limits.ts';
import { quote } from '../../../scene/report.ts';
import { DECIMAL } from '../../../words.ts';

const FIELDS = ['x', 'y', 'z', 'angle', 'pitch', 'fov', 'time'] as const;
export type Field = (typeof FIELDS)[number];
export type Row = Partial<Record<Field, number>>;

type Rule = readonly [words: string, holds: (value: number) => boolean];
const within = (most: number): Rule => [
  `a number from -${most} to ${most}`,
  (value) => Math.abs(value) <= most,
];
const RULES: Readonly<Record<Field, Rule>> = {
  x: within(LIMITS.coordinate),
  y: within(LIMITS.coordinate),
  z: within(LIMITS.coordinate),
  angle: ['a number of degrees', Number.isFinite],
  pitch: ['a number above -90 and under 90', (value) => Math.abs(value) < 90],
  fov: [
    `a number from ${LIMITS.narrowestFov} to 360`,
    (value) => value >= LIMITS.narrowestFov && value <= 360,
  ],
  time: within(LIMITS.seconds),
};

/** Other names are ignored, but to ignore these, where the field itself is absent, would give wrong pictures. */
const LOOKALIKES: readonly (readonly [Field, RegExp])[] = [
  [
    'angle',
    /^(a|ang.*|anlge|agnle|.*\bangle|yaw.*|heading.*|bearing.*|dir|direction.*|rot|rotation.*|theta.*)$/,
  ],
  ['pitch', /pitch|^(ptich|pich|picth|tilt.*)$/],
  ['fov', /fov|field of view/],
  ['z', /\bz\b|^eye/],
];
const OWN_UNITS = / ?[([](deg|degrees|°|tiles|s|seconds)[)\]]$/;

function plainName(name: string): string {
  return name.trim().toLowerCase().replaceAll('_', ' ').replace(OWN_UNITS, '');
}

export function fieldNamed(name: string): Field | undefined {
  const plain = plainName(name);
  return FIELDS.find((field) => field === plain);
}

export class PoseTable {
  /** Only those that the file uses, with NaN where a pose gives none. A column may stop short. */
  readonly columns: Partial<Record<Field, number[]>> = {};
  /** The line of each pose. */
  readonly lines: number[] = [];
  private readonly file: string;
  private checkedNames: readonly string[] = [];

  constructor(file: string) {
    this.file = file;
  }

  fault(line: number, cause: string, remedy: string): GridcastError {
    return new GridcastError({ file: this.file, cause: `line ${line}: ${cause}`, remedy });
  }

  tooMany(line: number): GridcastError {
    return this.fault(line, `there are more than ${LIMITS.poses} poses`, 'Split the file.');
  }

  /** The field that each name stands for, if any. */
  fieldsOf(names: readonly string[], line: number): (Field | undefined)[] {
    const fields = names.map(fieldNamed);
    const twice = FIELDS.find((field) => fields.indexOf(field) !== fields.lastIndexOf(field));
    if (twice) throw this.fault(line, `${twice} is given twice`, 'Keep one of the two.');
    for (const [field, pattern] of LOOKALIKES) {
      const name = fields.includes(field) ? undefined : names.find((other) => pattern.test(plainName(other)));
      if (name === undefined) continue;
      const remedy = `If that is what it holds, in tiles or degrees, name it ${field}. If not, rename it or take it out.`;
      throw this.fault(line, `${quote(name)} may or may not be the ${field}`, remedy);
    }
    return fields;
  }

  /** Refuses what `fieldsOf` does. Most poses have the names of the one before. */
  checkNames(names: readonly string[], line: number): void {
    const known = this.checkedNames;
    if (names.length === known.length && names.every((name, at) => name === known[at])) return;
    this.fieldsOf(names, line);
    this.checkedNames = names;
  }

  /** `text` has a decimal point, if any; `typed` is how the file has it. */
  number(field: Field, text: string, line: number, typed = text): number {
    const [words, holds] = RULES[field];
    const plain = text.replace('−', '-');
    if (DECIMAL.test(plain) && holds(Number(plain))) return Number(plain);
    throw this.fault(line, `${field} cannot be ${quote(typed)}`, `It must be ${words}.`);
  }

  add(row: Row, line: number): void {
    if (row.x === undefined || row.y === undefined) {
      throw this.fault(
        line,
        `the pose has no ${row.x === undefined ? 'x' : 'y'}`,
        'Give each pose an x and a y.',
      );
    }
    const index = this.lines.push(line) - 1;
    if (index === LIMITS.poses) throw this.tooMany(line);
    for (const field of FIELDS) {
      const value = row[field];
      if (value === undefined) continue;
      this.columns[field] ??= [];
      const column = this.columns[field];
      while (column.length < index) column.push(Number.NaN);
      column.push(value);
    }
  }
}

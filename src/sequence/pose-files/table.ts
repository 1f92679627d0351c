// The poses of a file, whatever its format, and the rules for their values.

import type { ErrorCode } from '../../base/error-codes.ts';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { DECIMAL, quote } from '../../base/words.ts';
import { FIELDS, type Field } from '../poses/list.ts';
import { type Column, columnsNamed } from './columns.ts';

type Rule = readonly [words: string, holds: (value: number) => boolean];
const within = (most: number): Rule => [
  `a number from -${most} to ${most}`,
  (value) => Math.abs(value) <= most,
];
const RULES: Readonly<Record<Column['field'], Rule>> = {
  x: within(LIMITS.coordinate),
  y: within(LIMITS.coordinate),
  z: within(LIMITS.coordinate),
  angle: ['a number of degrees', Number.isFinite],
  pitch: ['a number above -90 and under 90', (value) => Math.abs(value) < 90],
  roll: ['0, since the camera is always level', (value) => value === 0],
  fov: [
    `a number from ${LIMITS.narrowestFov} to 360`,
    (value) => value >= LIMITS.narrowestFov && value <= 360,
  ],
  time: within(LIMITS.seconds),
  door: ['a number from 0 (closed) to 1 (open)', (value) => value >= 0 && value <= 1],
};

export class PoseTable {
  /**
   * Only the columns that the file uses, with NaN where a pose gives no value. A column may be shorter than the list.
   */
  readonly columns: Partial<Record<Field, number[]>> = {};
  /** Each door that a pose sets, in order of the poses. */
  readonly doors = { poses: [] as number[], cells: [] as string[], openings: [] as number[] };
  /** The poses that follow a cut, by index. Only a transforms file has any. */
  readonly cuts = new Set<number>();
  /** The line of each pose. */
  readonly lines: number[] = [];
  /** The names of the columns that were ignored. */
  readonly unused = new Set<string>();
  private row: Partial<Record<Field, number>> = {};
  private names: readonly string[] = [];
  private named: readonly (Column | undefined)[] = [];

  /** `locate` says how an error refers to a line. */
  constructor(
    readonly file: string,
    private readonly locate = (line: number): { file?: string; where: string } => ({
      file,
      where: `line ${line}`,
    }),
  ) {}

  fault(code: ErrorCode, line: number, cause: string, remedy: string): GridcastError {
    const { file, where } = this.locate(line);
    return new GridcastError({ file, code, cause: `${where}: ${cause}`, remedy });
  }

  tooMany(line: number): GridcastError {
    return this.fault('over-limit', line, `there are more than ${LIMITS.poses} poses`, 'Split the file.');
  }

  /** The column for each name. The last answer is kept, since in JSON most poses repeat the names of the one before. */
  columnsOf(names: readonly string[], line: number): readonly (Column | undefined)[] {
    if (names.length === this.names.length && names.every((name, at) => name === this.names[at]))
      return this.named;
    this.named = columnsNamed(names, ({ code, cause, remedy }) => this.fault(code, line, cause, remedy));
    this.names = names;
    for (const [at, name] of names.entries()) if (name !== '' && !this.named[at]) this.unused.add(name);
    return this.named;
  }

  /** Gives the next pose a value. `text` has a decimal point, if any; `typed` is how the file has it. */
  set({ field, perUnit, cell }: Column, text: string, line: number, typed = text): void {
    const [words, holds] = RULES[field];
    const plain = text.replace('−', '-');
    const value = Number(plain) / perUnit;
    if (!DECIMAL.test(plain) || !holds(value)) {
      const units = perUnit === 1 ? '' : `, once it is in ${field === 'time' ? 'seconds' : 'degrees'}`;
      const what = cell ? `door ${cell}` : field;
      throw this.fault(
        'bad-value',
        line,
        `${what} cannot be ${quote(typed)}`,
        `It must be ${words}${units}.`,
      );
    }
    if (field === 'door') {
      this.doors.poses.push(this.lines.length);
      this.doors.cells.push(cell as string);
      this.doors.openings.push(value);
    } else if (field !== 'roll') this.row[field] = value;
  }

  /** Ends the pose whose values were set. */
  endPose(line: number): void {
    const { row } = this;
    if (row.x === undefined || row.y === undefined) {
      throw this.fault(
        'missing-key',
        line,
        `the pose has no ${row.x === undefined ? 'x' : 'y'}`,
        'Give each pose an x and a y, in tiles.',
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
    this.row = {};
  }

  /** Adds a pose from its keys and their values as text. An empty value counts as absent. */
  addPose(names: readonly string[], values: readonly string[], line: number): void {
    for (const [at, column] of this.columnsOf(names, line).entries()) {
      if (column && values[at] !== '') this.set(column, values[at], line);
    }
    this.endPose(line);
  }

  /** Adds a pose that is already parsed. `doors` are keyed by "column,row". */
  addNumbers(
    pose: Partial<Record<Field, number>>,
    doors: Readonly<Record<string, number>>,
    line: number,
  ): void {
    const names = [...Object.keys(pose), ...Object.keys(doors).map((cell) => `door ${cell}`)];
    const values = [...Object.values(pose), ...Object.values(doors)].map((value) => String(value ?? ''));
    this.addPose(names, values, line);
  }
}

// What a row of the table of options says, and the types that follow from it.

import type { Rectangle } from '../base/bitmap.ts';
import type { Camera, Player } from '../render/model/scene.ts';
import type { Treatment } from './importing.ts';

export interface Option {
  /** As the help shows it. The option's key is the same name in camel case, without any `no-`. */
  readonly flag: string;
  /** Absent for a switch, which is true or false in the API. */
  readonly value?: Value;
  readonly help: string;
  /** For a switch that also has a `--no-` form: that form's help. */
  readonly helpOfNo?: string;
  /** A value, or words for what happens instead. The work applies it, so it can tell whether the option was given. */
  readonly default?: string | number;
  /** The flag collects its values. Any other flag is refused when it is given two different ones. */
  readonly repeatable?: true;
  readonly required?: true;
  /** The keys of the flags that cannot be given with this one. */
  readonly conflicts?: readonly string[];
  /** Left out of the help. */
  readonly hidden?: true;
  /** What the API's messages call it, where that is not its key. */
  readonly inApi?: string;
}

/** Options by key. */
export type Options = Readonly<Record<string, Option>>;

/** The range of a number. `least` and `most` are allowed themselves, and `above` and `under` are not. */
export interface Bounds {
  readonly least?: number;
  readonly above?: number;
  readonly most?: number;
  readonly under?: number;
}

/** What an option takes. The command has a parser for each kind, and the API a schema. */
export type Value =
  | { readonly kind: 'whole'; readonly least: number; readonly most: number }
  | ({ readonly kind: 'number' | 'interval'; readonly unit: string; readonly example: string } & Bounds)
  | { readonly kind: 'choice' | 'choices'; readonly of: readonly string[] }
  | { readonly kind: 'range'; readonly noun: string }
  | { readonly kind: Exclude<keyof TypeOfKind, 'whole' | 'number' | 'interval' | 'range'> };

export type Interval = readonly [number, number];

/** Both ends are included. */
export interface Range {
  readonly first: number;
  readonly last: number;
}

/** `number` counts from 1. */
export interface Shard {
  readonly number: number;
  readonly of: number;
}

interface TypeOfKind<Path = string> {
  text: string;
  path: Path;
  whole: number;
  number: number;
  interval: Interval;
  range: Range;
  shard: Shard;
  size: Pick<Camera, 'width' | 'height'>;
  pose: Partial<Player>;
  point: Pick<Player, 'x' | 'y'>;
  target: Pick<Player, 'x' | 'y' | 'z'>;
  /** Of pixels. */
  rectangle: Rectangle;
  /** A rectangle of a map's cells. */
  cells: Rectangle;
  countOrShare: number | `${number}%`;
  switchOrPercent: boolean | number;
  /** How far each door is open, keyed by its cell: "4,2". */
  doors: Readonly<Record<string, number>>;
  treatments: Readonly<Record<string, Treatment>>;
}

/** One value of these kinds already holds several. A repeatable option of any other kind is a list. */
const COLLECTIONS = ['choices', 'doors', 'treatments'] as const;

export function isList({ repeatable, value }: Option): boolean {
  return repeatable === true && !COLLECTIONS.some((kind) => kind === value?.kind);
}

type ItemOf<Row, Path> = Row extends { value: { kind: infer Kind; of: readonly (infer Word)[] } }
  ? Kind extends 'choice'
    ? Word
    : readonly Word[]
  : Row extends { value: { kind: infer Kind extends keyof TypeOfKind } }
    ? TypeOfKind<Path>[Kind]
    : boolean;

type ValueOf<Row, Path> = Row extends {
  repeatable: true;
  value: { kind: Exclude<Value['kind'], (typeof COLLECTIONS)[number]> };
}
  ? readonly ItemOf<Row, Path>[]
  : ItemOf<Row, Path>;

type RequiredRow = { required: true };

/** An object with a value for any of these options. An editor shows each row's comment for its key. */
export type Values<Rows, Path = string> = {
  readonly [Key in keyof Rows as Rows[Key] extends RequiredRow ? never : Key]?: ValueOf<Rows[Key], Path>;
} & {
  readonly [Key in keyof Rows as Rows[Key] extends RequiredRow ? Key : never]: ValueOf<Rows[Key], Path>;
};

/** Picks the values of these options out of a larger object. */
export function pickValues<Rows extends Options>(rows: Rows, given: Values<Rows>): Values<Rows> {
  return Object.fromEntries(
    Object.entries(given).filter(([key]) => Object.hasOwn(rows, key)),
  ) as Values<Rows>;
}

export function isInBounds(number: number, bounds: Bounds): boolean {
  const { least = -Infinity, above = -Infinity, most = Infinity, under = Infinity } = bounds;
  return number >= least && number > above && number <= most && number < under;
}

/** As in "from 1 to 8" and "above 0 and up to 100". Empty where there are no bounds. */
export function describeBounds({ least, above, most, under }: Bounds): string {
  if (least !== undefined && most !== undefined) return `from ${least} to ${most}`;
  return Object.entries({ 'at least': least, above, 'up to': most, under })
    .flatMap(([words, bound]) => (bound === undefined ? [] : `${words} ${bound}`))
    .join(' and ');
}

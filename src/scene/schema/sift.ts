// Validates data against the schema one value at a time. A single parse would give all or nothing.
// Sifting keeps the valid values, so that later checks can find their errors in the same run.

import * as z from 'zod/mini';
import { type Entries, hasKeys } from '../../base/entries.ts';
import { indexOfGreatest } from '../../base/math/lists.ts';
import { didYouMean, nearest } from '../../base/nearest.ts';
import { describe, quote } from '../../base/words.ts';
import { type Problems, pathName } from '../problems.ts';
import type { Path } from '../source.ts';
import { mapSchema, type SceneInput } from './scene.ts';
import { imageSchema, PLACING_KEYS } from './textures.ts';
import { expectations } from './values.ts';

/** Data in which `null` stands for each value that was reported as invalid. Checks that need such a value are skipped. */
export type Sifted<T> =
  | null
  | (T extends readonly unknown[]
      ? { [Index in keyof T]: NonNullable<Sifted<T[Index]>> }
      : T extends object
        ? { readonly [Key in keyof T]: Sifted<T[Key]> }
        : T);

export type SceneData = NonNullable<Sifted<SceneInput>>;

type Schema = z.core.$ZodType;

export function sift<S extends Schema>(
  schema: S,
  value: unknown,
  path: Path,
  report: Problems,
): Sifted<z.input<S>> {
  return siftValue(schema, value, path, report) as Sifted<z.input<S>>;
}

function siftValue(schema: Schema, value: unknown, path: Path, report: Problems): unknown {
  if (report.isFull) return null;
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'optional')
    return value === undefined ? value : siftValue(def.innerType, value, path, report);
  // A map may have millions of cells, which are checked as they are read.
  if (schema === mapSchema && (typeof value === 'string' || Array.isArray(value))) return value;
  if (def.type === 'object' && hasKeys(value)) return siftKeys(def.shape, value, path, report);
  if (def.type === 'record' && hasKeys(value)) {
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([key, item]) => [key, siftValue(def.valueType, item, [...path, key], report)]),
    );
  }
  if (def.type === 'array' && Array.isArray(value) && value.length > 0) {
    return siftItems(schema as z.core.$ZodArray, value, path, report);
  }
  if (def.type === 'union' && Array.isArray(value)) {
    const list = def.options.find((option) => option instanceof z.ZodMiniArray);
    if (list) return siftValue(list, value, path, report);
  }
  if (def.type === 'union' && hasKeys(value)) {
    const shape = intendedShape(def.options, Object.keys(value));
    if (shape) return siftKeys(shape, value, path, report);
  }
  // To zod, a promise or a Map is an object with no keys, and so would pass for one that changes nothing.
  if (def.type !== 'object' && z.safeParse(schema, value).success) return value;
  reportValue(schema, value, path, report);
  return null;
}

function siftItems(
  schema: z.core.$ZodArray,
  value: unknown[],
  path: Path,
  report: Problems,
): unknown[] | null {
  const { element, checks = [] } = schema._zod.def;
  const { error } = z.safeParse(
    z.array(z.unknown()).check(...(checks as z.core.$ZodCheck<unknown[]>[])),
    value,
  );
  if (error) {
    const code = error.issues[0].code === 'too_big' ? 'over-limit' : 'bad-value';
    const cause = `${pathName(path)} cannot be a list of ${value.length}`;
    report.add({ path, code, cause, remedy: `It must be ${expectation(schema)}.` });
    return null;
  }
  const items: unknown[] = [];
  for (const [index, item] of value.entries()) {
    if (report.isFull) return null;
    // Lists can be long, and one parse of a valid item costs far less than sifting it.
    items.push(
      z.safeParse(element, item).success ? item : siftValue(element, item, [...path, index], report),
    );
  }
  return items.includes(null) ? null : items;
}

function siftKeys(shape: z.core.$ZodShape, value: Entries, path: Path, report: Problems): Entries {
  const known = Object.keys(shape);
  const sifted: Entries = {};
  for (const key of Object.keys(value)) {
    if (report.isFull) break;
    if (Object.hasOwn(shape, key) || value[key] === undefined) continue;
    const meant = nearest(key, known);
    report.add({
      path: [...path, key],
      at: 'key',
      kind: 'unknown key',
      code: 'unknown-key',
      cause: `unknown key ${quote(key)} in ${pathName(path)}`,
      remedy:
        didYouMean(key, known) ??
        `${tileKeyHint(key, known, path) || textureKeyHint(key, known)}The keys here are ${known.join(', ')}.`,
    });
    if (meant) sifted[meant] = null;
  }
  const missing = known.filter(
    (key) => value[key] === undefined && !(key in sifted) && isRequired(shape[key]),
  );
  if (missing.length > 0) {
    report.add({
      path,
      kind: 'missing key',
      code: 'missing-key',
      cause: `${pathName(path)} has no ${missing.map(quote).join(' or ')}`,
      remedy: missingRemedy(shape, missing),
    });
  }
  for (const key of known) {
    if (missing.includes(key)) sifted[key] = null;
    else if (value[key] !== undefined)
      sifted[key] = siftValue(shape[key], value[key], [...path, key], report);
  }
  return sifted;
}

function isRequired(schema: Schema): boolean {
  return schema._zod.def.type !== 'optional';
}

/** Keys that take the same kind of value share one sentence. */
function missingRemedy(shape: z.core.$ZodShape, missing: readonly string[]): string {
  const sentences = missing.map((key) => {
    const wanted = expectation(shape[key]);
    const alike = missing.filter((other) => expectation(shape[other]) === wanted);
    return `Add ${alike.join(' and ')}, ${alike.length > 1 ? 'each ' : ''}${wanted}.`;
  });
  return [...new Set(sentences)].join(' ');
}

/** For a door or window written as a tile's key, or a sprite's key put on its texture or its tile. */
function tileKeyHint(key: string, known: readonly string[], path: Path): string {
  if (known.includes('panel') && ['door', 'window', 'open'].includes(key))
    return 'A door or window is a panel, as in panel: { texture: gate, open: 0.5 }. ';
  const isSpriteTexture =
    known.includes('fit') && path.some((step) => step === 'sprite' || step === 'sprites');
  return (isSpriteTexture || known.includes('panel')) && ['height', 'width', 'z', 'shadow'].includes(key)
    ? `A sprite's ${key} goes beside its texture, as in sprite: { texture: …, ${key}: … }. `
    : '';
}

/** For a key of a texture that was put on a tile, a sprite, a panel or the wrong form of texture. */
function textureKeyHint(key: string, known: readonly string[]): string {
  const holder = ['texture', 'lintel', 'fit'].find((name) => known.includes(name));
  if (!holder || key === 'file' || key === 'glow' || !Object.hasOwn(imageSchema.shape, key)) return '';
  if (!PLACING_KEYS.some((placing) => placing === key))
    return `Only an image takes ${key}, as in { file: …, ${key}: … }. `;
  return known.includes('views')
    ? 'A sprite always shows one whole copy of its texture. '
    : `To place its texture, write ${holder === 'texture' ? holder : 'wall'}: { texture: …, ${key}: … }. `;
}

/**
 * Which of a union's objects was meant: the one that has most of these keys, allowing for typos. A key that several have
 * counts less. An object none of whose required keys is given is chosen only if it is the one best match.
 */
function intendedShape(options: readonly Schema[], keys: readonly string[]): z.core.$ZodShape | undefined {
  const shapes = options.flatMap((option) => (option instanceof z.ZodMiniObject ? [option.shape] : []));
  if (shapes.length <= 1) return shapes[0];
  // Looking for typos is slow, and a valid scene has none.
  const exact = shapes.filter((shape) => keys.every((key) => Object.hasOwn(shape, key)));
  if (exact.length === 1) return exact[0];
  const names = shapes.map((shape) => Object.keys(shape));
  const scores = shapes.map(() => 0);
  for (const key of keys) {
    const takers = [...names.keys()].filter((at) => names[at].includes(key) || nearest(key, names[at]));
    for (const at of takers) scores[at] += 1 / takers.length;
  }
  const likely = shapes.map((shape, at) => {
    const required = names[at].filter((name) => isRequired(shape[name]));
    return required.length === 0 || keys.some((key) => nearest(key, required)) ? scores[at] : 0;
  });
  if (likely.some((score) => score > 0)) return shapes[indexOfGreatest(likely)];
  const best = indexOfGreatest(scores);
  return scores.lastIndexOf(scores[best]) === best ? shapes[best] : undefined;
}

function expectation(schema: Schema): string {
  const keys = schema instanceof z.ZodMiniObject ? Object.keys(schema.shape) : [];
  return expectations.get(schema) ?? `an object with the keys { ${keys.join(', ')} }`;
}

function reportValue(schema: Schema, value: unknown, path: Path, report: Problems): void {
  const isOrdinary = typeof value !== 'number' || Number.isFinite(value);
  const keys = hasKeys(value) ? Object.keys(value).slice(0, 4).map(quote) : undefined;
  const found = keys ? `{${keys.map((key) => ` ${key}: …`).join()} }` : describe(value);
  report.add({
    path,
    code: 'bad-value',
    cause: `${pathName(path)} ${isOrdinary ? 'cannot be' : 'must be a finite number, not'} ${found}`,
    remedy: `${hint(schema, value)}It must be ${expectation(schema)}.`,
  });
}

function hint(schema: Schema, value: unknown): string {
  if (value instanceof Promise) return 'Put await before the call that made it. ';
  const accepts = (other: unknown): boolean => z.safeParse(schema, other).success;
  if (typeof value === 'number' && Number.isFinite(value) && schema !== mapSchema && accepts(String(value))) {
    return 'If that is a name, put it in quotes. ';
  }
  if (typeof value !== 'string' || value.trim() === '') return '';
  if (accepts(Number(value))) return 'Remove the quotes. ';
  if (accepts(Number(value.replace(',', '.')))) return 'Write decimals with a point. ';
  const choices = schema instanceof z.ZodMiniEnum ? schema.options.map(String) : [];
  const meant = accepts(`#${value}`) ? `#${value}` : nearest(value, choices);
  return meant ? `Did you mean ${quote(meant)}? ` : '';
}

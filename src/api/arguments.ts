// Checks the API's arguments at run time, since JavaScript callers get no help from the types.

import { type Bitmap, type BitmapInput, bitmapProblem } from '../base/bitmap.ts';
import { hasKeys } from '../base/entries.ts';
import { GridcastError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { didYouMean } from '../base/nearest.ts';
import { describe, dimensions, quote } from '../base/words.ts';
import { importOptionsOf } from '../options/importing.ts';
import { WORLD } from '../options/table.ts';
import type { Scene } from '../render/model/scene.ts';
import type { LoadOptions } from '../scene/options.ts';
import { Problems } from '../scene/problems.ts';
import { cameraSchema, playerSchema } from '../scene/schema/scene.ts';
import { sift } from '../scene/schema/sift.ts';
import { schemasFor } from './schemas.ts';

export type Schema = Parameters<typeof sift>[0];

/** A function's options, each with its schema, or with `null` where its value is checked as it is used. */
export type OptionRules = Readonly<Record<string, Schema | null>>;

export const VIEW_OPTIONS = { shot: null, pose: null, lookAt: null, camera: null, time: null } as const;
export const MAP_OPTIONS = schemasFor(WORLD);

const AT_LOADING = 'It cannot change a scene that is already loaded. Give it to';
const AT_RENDERING = 'It lasts for one frame. Give it to render, renderDepth or renderLabels.';
/** For keys that belong elsewhere. */
const HINTS: Readonly<Record<string, string>> = {
  seed: `${AT_LOADING} loadScene or createScene.`,
  ceiling: `${AT_LOADING} loadScene or createScene.`,
  treat: 'It says how to read a level. Give it to loadScene.',
  guess: 'It says how to read a level. Give it to loadScene.',
  level: 'It says which level of a file to read. Give it to loadScene.',
  folder:
    "Only gridcast's own createScene takes it. A scene file's images are relative to that file, and gridcast/core reads no files.",
  sprites: AT_RENDERING,
  doors: AT_RENDERING,
};

export function wrongArgument(caller: string, wanted: string, value: unknown, remedy: string): GridcastError {
  return new GridcastError({
    code: 'wrong-argument',
    cause: `${caller} needs ${wanted}, and was given ${value === undefined ? 'nothing' : describe(value)}`,
    remedy: value instanceof Promise ? 'Put await before the call that made it.' : remedy,
  });
}

/** `option` is given if the value is an option's, and not an argument. */
export function checkValue(schema: Schema, value: unknown, name: string, option?: string): void {
  const report = new Problems();
  sift(schema, value, [name], report);
  if (!report.isEmpty) throw new GridcastError(report.faults().map((fault) => ({ ...fault, option })));
}

/** Rejects a key that the rules do not have, unless its value is `undefined`. */
export function checkOptions(caller: string, options: unknown, rules: OptionRules): void {
  if (!hasKeys(options))
    throw wrongArgument(
      caller,
      'its options in an object',
      options,
      `They are ${Object.keys(rules).join(', ')}.`,
    );
  for (const key of Object.keys(options)) {
    if (options[key] === undefined) continue;
    if (!Object.hasOwn(rules, key))
      throw new GridcastError({
        code: 'unknown-option',
        option: key,
        cause: `${caller} has no option ${quote(key)}`,
        remedy: hintFor(key, Object.keys(rules)),
      });
    if (rules[key]) checkValue(rules[key], options[key], key, key);
  }
}

function hintFor(key: string, known: readonly string[]): string {
  const inner = Object.hasOwn(playerSchema.shape, key)
    ? `pose: { ${key} }`
    : Object.hasOwn(cameraSchema.shape, key)
      ? `camera: { ${key} }`
      : key === 'size'
        ? 'camera: { width, height }'
        : key === 'player'
          ? 'pose'
          : undefined;
  if (inner && known.includes(inner.split(':')[0])) return `Write it as ${inner}.`;
  if (
    known.includes('view') &&
    (inner || Object.hasOwn(VIEW_OPTIONS, key) || ['seed', 'ceiling', 'treat'].includes(key))
  )
    return `Write it as view: { ${inner ?? key} }.`;
  if (known.includes('poses') && (inner || Object.hasOwn(VIEW_OPTIONS, key)))
    return `A sequence starts from the scene's own view. Give ${inner ?? key} to loadScene, or set the camera's moves in poses.`;
  if (Object.hasOwn(HINTS, key)) return HINTS[key];
  return didYouMean(key, known) ?? `Its options are ${known.join(', ')}.`;
}

/** By its shape, so that a scene still counts when it has been posted to a worker. */
export function isScene(value: unknown): value is Scene {
  return (
    hasKeys(value) &&
    hasKeys(value.grid) &&
    ArrayBuffer.isView(value.grid.cells) &&
    Array.isArray(value.tiles)
  );
}

export function checkScene(caller: string, value: unknown): void {
  if (isScene(value)) {
    frozen(value);
    return;
  }
  const remedy =
    hasKeys(value) && 'map' in value
      ? "That is a scene's data. Make a scene of it with await createScene(data)."
      : 'Get one with await loadScene(file), or await createScene(data).';
  throw wrongArgument(caller, 'a scene', value, remedy);
}

/** The schema finds any other error in it. */
export function checkSceneData(value: unknown): void {
  if (isScene(value))
    throw new GridcastError({
      code: 'wrong-argument',
      cause: 'createScene was given a scene that is already made',
      remedy: 'Draw it as it is, or give the data that it was made from.',
    });
  if (!hasKeys(value))
    throw wrongArgument(
      'createScene',
      "a scene's data",
      value,
      'Give an object with map and player. For a file, use loadScene.',
    );
}

/** Returns the same pixels as a plain `Bitmap`, without copying them. */
export function checkBitmap(caller: string, value: unknown): Bitmap {
  if (typeof value !== 'object' || !value || !('data' in value))
    throw wrongArgument(caller, 'a bitmap', value, 'Give { width, height, data }, as render returns.');
  const { width, height, data } = value as BitmapInput;
  const problem = bitmapProblem({ width, height, data });
  if (problem)
    throw new GridcastError({ ...problem, cause: `${caller} cannot use this bitmap: ${problem.cause}` });
  return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}

export function checkEncodable(value: unknown): Bitmap {
  const bitmap = checkBitmap('encodePng', value);
  if (Math.max(bitmap.width, bitmap.height) <= LIMITS.frameSide) return bitmap;
  throw new GridcastError({
    code: 'over-limit',
    cause: `cannot encode a ${dimensions(bitmap)} picture`,
    remedy: `Keep its sides within ${LIMITS.frameSide}.`,
  });
}

const loadOptions = new WeakMap<Scene, LoadOptions>();

/** Hands a new scene to a program. Its options are remembered, since a dataset's transforms must record them. */
export function publish(scene: Scene, options: LoadOptions): Scene {
  loadOptions.set(scene, { seed: options.seed, ceiling: options.ceiling, ...importOptionsOf(options) });
  return frozen(scene);
}

export function loadOptionsOf(scene: Scene): LoadOptions | undefined {
  return loadOptions.get(scene);
}

/** Freezes deeply. Much is cached for each scene, so an edit to one would only partly take effect. Typed arrays cannot be frozen. */
export function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || Object.isFrozen(value) || ArrayBuffer.isView(value)) return value;
  for (const item of value instanceof Map ? value.values() : Object.values(Object.freeze(value) as object))
    frozen(item);
  return value;
}

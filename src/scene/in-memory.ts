// Scene data that a program hands over. It is copied, so that nothing the program does later reaches the scene.

import { type Bitmap, type BitmapInput, bitmapProblem } from '../base/bitmap.ts';
import { hasKeys } from '../base/entries.ts';
import { GridcastError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import type { Face } from '../render/model/scene.ts';
import type { MERGED_KEYS, REMOVED, SceneInput } from './schema/scene.ts';
import type { ImageSource, OpenImage } from './source.ts';

type TextureKey =
  | Face
  | 'textures'
  | 'texture'
  | 'file'
  | 'frames'
  | 'layers'
  | 'oneOf'
  | 'views'
  | 'sprite'
  | 'wall'
  | 'floor'
  | 'ceiling'
  | 'lintel'
  | 'sky';

/** The same data, with a bitmap allowed for each string that is a texture. A maze's `wall` is a symbol. */
type WithBitmaps<Data, IsTexture = false> = Data extends string
  ? Data | (IsTexture extends true ? BitmapInput | URL : never)
  : Data extends readonly unknown[]
    ? { [Index in keyof Data]: WithBitmaps<Data[Index], IsTexture> }
    : {
        [Key in keyof Data]: Key extends 'maze'
          ? Data[Key]
          : WithBitmaps<Data[Key], string extends Key ? IsTexture : Key extends TextureKey ? true : false>;
      };

/** What a scene file would hold, except that a bitmap is allowed wherever an image's path is. */
export type SceneInMemory = WithBitmaps<SceneInput>;

type Removable<Data> = { [Key in keyof Data]?: Data[Key] | typeof REMOVED };

/** A scene that extends a file, and so may leave out any key or remove it. */
export type SceneExtension = { extends: string | URL } & Removable<{
  [Key in Exclude<keyof SceneInMemory, 'extends'>]: Key extends (typeof MERGED_KEYS)[number]
    ? Removable<NonNullable<SceneInMemory[Key]>>
    : SceneInMemory[Key];
}>;

export interface CopiedData {
  /** Each bitmap has become a name, which the schema takes for an image's path. */
  readonly data: unknown;
  /** Serves those names, and leaves any other to `files`. */
  imagesWith(files: ImageSource): ImageSource;
}

/** `pathOf` turns a URL into the path of an image. */
export function copyData(original: unknown, pathOf: (url: URL) => string = String): CopiedData {
  const names = new Map<object, string>();
  const openers = new Map<string, () => OpenImage>();
  const trail: object[] = [];

  function copy(value: unknown): unknown {
    // No valid scene contains itself or is nested this deeply, so the schema will reject what is left uncopied.
    if (typeof value !== 'object' || !value || trail.includes(value) || trail.length > LIMITS.nesting)
      return value;
    if (value instanceof URL) return pathOf(value);
    if (
      'data' in value &&
      (ArrayBuffer.isView(value.data) || typeof Reflect.get(value, 'width') === 'number')
    )
      return nameOf(value as BitmapInput);
    trail.push(value);
    const copied = Array.isArray(value)
      ? value.map(copy)
      : hasKeys(value)
        ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item)]))
        : value;
    trail.pop();
    return copied;
  }

  function nameOf(bitmap: BitmapInput): string {
    const name = names.get(bitmap) ?? `<bitmap ${names.size + 1}>`;
    if (!names.has(bitmap)) openers.set(name, openerOf(bitmap));
    names.set(bitmap, name);
    return name;
  }

  return {
    data: copy(original),
    imagesWith: (files) => ({
      resolve: (typed, path) => (openers.has(typed) ? typed : files.resolve(typed, path)),
      exists: (word, path) => openers.has(word) || files.exists(word, path),
      open: (file, typed) => openers.get(file)?.() ?? files.open(file, typed),
      isFile: (file) => !openers.has(file) && files.isFile(file),
    }),
  };
}

/** The pixels are copied now. An error is thrown later, when its place in the scene is known. */
function openerOf(input: BitmapInput): () => OpenImage {
  const problem = bitmapProblem(input);
  if (problem) {
    return () => {
      throw new GridcastError(problem);
    };
  }
  const bitmap = snapshotOf(input);
  return () => ({ width: bitmap.width, height: bitmap.height, decode: async () => bitmap });
}

const snapshots = new WeakMap<object, Bitmap>();

/** The same copy for as long as the pixels are unchanged, so that scenes share it. */
function snapshotOf({ width, height, data }: BitmapInput): Bitmap {
  const last = snapshots.get(data);
  if (last?.width === width && last.height === height && haveSamePixels(last.data, data)) return last;
  const snapshot = { width, height, data: new Uint8Array(data) };
  snapshots.set(data, snapshot);
  return snapshot;
}

function haveSamePixels(one: ArrayBufferView, other: ArrayBufferView): boolean {
  const [a, b] = [one, other].map((bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  for (let at = 0, end = a.byteLength; at < end; at += 4) {
    if (a.getInt32(at, true) !== b.getInt32(at, true)) return false;
  }
  return true;
}

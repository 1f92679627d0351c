// Turns the page's contents into blobs. Each is named by its hash, so a page fetches only what an edit changed.

import { hash } from 'node:crypto';
import type { Bitmap } from '../../base/bitmap.ts';
import type { ARRAY_TYPES, Contents, Packed } from './contents.ts';

export interface Pack {
  /** The name of the blob that holds the `Manifest`. */
  readonly manifest: string;
  readonly blobs: ReadonlyMap<string, Uint8Array>;
}

/** Decoded images outlive an edit, so each is hashed once. */
const names = new WeakMap<ArrayBufferView, string>();

export function pack(contents: Contents): Pack {
  const blobs = new Map<string, Uint8Array>();
  function add(array: ArrayBufferView): string {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    const name = names.get(array) ?? hash('sha256', bytes).slice(0, 32);
    names.set(array, name);
    blobs.set(name, bytes);
    return name;
  }
  function packed(key: string, value: unknown): Packed | undefined {
    if (value instanceof Map) return { $: 'map', entries: [...value] };
    if (typeof value === 'number' && !Number.isFinite(value)) return { $: 'number', text: String(value) };
    if (ArrayBuffer.isView(value))
      return { $: 'array', blob: add(value), type: value.constructor.name as keyof typeof ARRAY_TYPES };
    if (key !== 'bitmap') return undefined;
    const { width, height, data } = value as Bitmap;
    // A level may have thousands of plain colours, which are not worth a request each.
    return width * height === 1
      ? { $: 'color', bytes: [...data] }
      : { $: 'bitmap', blob: add(data), width, height };
  }
  const json = JSON.stringify(contents, (key, value) => packed(key, value) ?? value);
  const manifest = add(Buffer.from(`{"blobs":${JSON.stringify([...blobs.keys()])},"contents":${json}}`));
  return { manifest, blobs };
}

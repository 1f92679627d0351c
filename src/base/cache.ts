// Decoded images, drawn patterns and retouched copies, kept from one scene to the next. Scenes that share a texture
// then share one Bitmap, which the renderer stores once.

import type { Bitmap } from './bitmap.ts';
import { MIB } from './limits.ts';

/** How much is kept of what the latest scene did not use. */
const SPARE_BYTES = 96 * MIB;
/** An entry's own cost, so that tiny pictures cannot pile up. */
const ENTRY_BYTES = 1024;

/** From the least recently used to the most. */
const entries = new Map<string, { readonly value: unknown; readonly bytes: number; usedBy: number }>();
let heldBytes = 0;
/** The number of the scene that is being made, and the bytes that it has used. */
let scene = 0;
let sceneBytes = 0;

/** The key must hold all that decides the value. A promise is kept too, so that scenes that load at once share it. */
export function cached<Value>(key: string, bytes: number, make: () => Value): Value {
  const entry = entries.get(key) ?? { value: make(), bytes: bytes + key.length + ENTRY_BYTES, usedBy: -1 };
  if (entry.usedBy < 0 && entry.value instanceof Promise) entry.value.catch(() => drop(key));
  drop(key);
  entries.set(key, entry);
  heldBytes += entry.bytes;
  if (entry.usedBy !== scene) sceneBytes += entry.bytes;
  entry.usedBy = scene;
  return entry.value as Value;
}

/** Call once a scene has its textures. Those stay, however large they are. */
export function trimCache(): void {
  for (const key of entries.keys()) {
    if (heldBytes - sceneBytes <= SPARE_BYTES) break;
    drop(key);
  }
  scene++;
  sceneBytes = 0;
}

/** For entries that will not be asked for again. */
export function dropFromCache(keyStart: string): void {
  for (const key of entries.keys()) if (key.startsWith(keyStart)) drop(key);
}

function drop(key: string): void {
  heldBytes -= entries.get(key)?.bytes ?? 0;
  entries.delete(key);
}

const serials = new WeakMap<Bitmap, number>();
let lastSerial = 0;

/** Stands for a bitmap in the key of something that is made from it. */
export function serialOf(bitmap: Bitmap): number {
  if (!serials.has(bitmap)) serials.set(bitmap, ++lastSerial);
  return serials.get(bitmap) as number;
}

// Gets the level: from within an exported page, or from the server, again after each save.

import type { Bitmap } from '../../../base/bitmap.ts';
import type { Fault } from '../../../base/errors.ts';
import {
  ARRAY_TYPES,
  type Contents,
  type Manifest,
  type Packed,
  TEXEL_BYTES,
  type Update,
} from '../contents.ts';
import { Connection } from './connection.ts';
import { element } from './dom.ts';

export interface Receiver {
  /** `contents` are absent where they have not changed. */
  take(contents: Contents | undefined, faults: readonly Fault[]): void;
  setLink(link: 'live' | 'lost' | 'refused' | 'file'): void;
}

type ReadBlob = (name: string) => Promise<ArrayBuffer>;

/** As many as a browser makes to one server at once. */
const REQUESTS = 6;

/** The latest level's data. The renderer caches texels by bitmap, so an unchanged bitmap must stay the same object. */
let blobs = new Map<string, ArrayBuffer>();
let bitmaps = new Map<string, Bitmap>();

export async function receive(receiver: Receiver): Promise<void> {
  const { manifest, challenge = '' } = element('#level').dataset;
  if (manifest === undefined) return follow(receiver, challenge);
  receiver.setLink('file');
  receiver.take(await unpack(manifest, readEmbedded), []);
}

function follow(receiver: Receiver, challenge: string): Promise<void> {
  let shown: string | undefined;
  let latest: Update;
  let queue = Promise.resolve();
  async function apply(update: Update): Promise<void> {
    if (update !== latest) return;
    const contents =
      update.manifest === shown
        ? undefined
        : await unpack(update.manifest, (name) => connection.readBlob(name));
    shown = update.manifest;
    receiver.take(contents, update.faults);
    receiver.setLink('live');
  }
  const connection = new Connection(
    challenge,
    (update) => {
      latest = update;
      // A blob goes missing when the next save overtakes this one, whose update then follows.
      queue = queue.then(() => apply(update)).catch(() => receiver.setLink('lost'));
    },
    (isRefused) => receiver.setLink(isRefused ? 'refused' : 'lost'),
  );
  // A hidden tab gives up its connection, or a few of them would leave none for the tab in use.
  document.addEventListener('visibilitychange', () =>
    document.hidden && shown ? connection.close() : connection.open(),
  );
  return connection.open();
}

async function readEmbedded(name: string): Promise<ArrayBuffer> {
  const text = atob(document.getElementById(`blob-${name}`)?.textContent ?? '');
  const deflated = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) deflated[at] = text.charCodeAt(at);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  for (let at = TEXEL_BYTES; at < bytes.length; at++) bytes[at] += bytes[at - TEXEL_BYTES];
  return bytes.buffer;
}

async function unpack(name: string, read: ReadBlob): Promise<Contents> {
  const manifest: Manifest = JSON.parse(new TextDecoder().decode(await read(name)));
  const fresh = new Map<string, ArrayBuffer>();
  const wanted = manifest.blobs.values();
  await Promise.all(
    Array.from({ length: REQUESTS }, async () => {
      for (const blob of wanted) fresh.set(blob, blobs.get(blob) ?? (await read(blob)));
    }),
  );
  const earlier = bitmaps;
  [blobs, bitmaps] = [fresh, new Map()];
  return revive(manifest.contents, earlier) as Contents;
}

/** Puts back, in place, what JSON could not hold. */
function revive(value: unknown, earlier: ReadonlyMap<string, Bitmap>): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const parts = value as Record<string, unknown>;
  for (const key in parts) if (typeof parts[key] === 'object') parts[key] = revive(parts[key], earlier);
  const packed = value as Packed;
  switch (packed.$) {
    case 'map':
      return new Map(packed.entries);
    case 'number':
      return Number(packed.text);
    case 'array':
      return new ARRAY_TYPES[packed.type](blobs.get(packed.blob) as ArrayBuffer);
    case 'color':
    case 'bitmap': {
      const key = JSON.stringify(packed);
      const bitmap = bitmaps.get(key) ?? earlier.get(key) ?? bitmapOf(packed);
      bitmaps.set(key, bitmap);
      return bitmap;
    }
    default:
      return value;
  }
}

function bitmapOf(packed: Extract<Packed, { $: 'color' | 'bitmap' }>): Bitmap {
  if (packed.$ === 'color') return { width: 1, height: 1, data: Uint8Array.from(packed.bytes) };
  const { width, height, blob } = packed;
  return { width, height, data: new Uint8Array(blobs.get(blob) as ArrayBuffer) };
}

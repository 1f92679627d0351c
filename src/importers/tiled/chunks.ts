// The cells of a tile layer. A layer of a finite map is one chunk.

import { gunzipSync, inflateSync } from 'node:zlib';
import type { Rectangle } from '../../base/bitmap.ts';
import { hasKeys } from '../../base/entries.ts';
import { quote } from '../../base/words.ts';
import type { TiledNode } from './tiled-node.ts';

export interface Chunk extends Rectangle {
  readonly data: TiledNode;
  /** Global tile ids with their flip bits, row by row. Nothing is allocated until this is called. */
  decode(): Uint32Array;
}

const FARTHEST = 2_147_483_648;
const REFORMAT = "In Tiled's Map Properties, set Tile Layer Format to CSV, or to Base64.";

/** Throws unless the bytes unpack to `size` or fewer. */
type Unpacker = (packed: Buffer, size: number) => Buffer;

export async function chunksOf(node: TiledNode, title: string): Promise<Chunk[]> {
  // XML keeps in a <data> element what JSON keeps in the layer.
  const store = hasKeys(node.at('data').value) ? node.at('data') : node;
  const unpacker = await unpackerOf(store.at('compression').value ?? '');
  const chunk = (holder: TiledNode, frame: TiledNode): Chunk => {
    const [x, y] = ['x', 'y'].map((key) => frame.at(key).whole(-FARTHEST, 0));
    const [width, height] = ['width', 'height'].map((key) => frame.at(key).whole(0));
    const data = holder.at('data');
    return { x, y, width, height, data, decode: () => decode(store, data, width * height, title, unpacker) };
  };
  return store.at('chunks').exists
    ? store
        .at('chunks')
        .list()
        .map((holder) => chunk(holder, holder))
    : [chunk(store, node)];
}

export function isBlank({ data }: Chunk): boolean {
  return typeof data.value === 'string' && !/\S/.test(data.value);
}

function decode(
  store: TiledNode,
  data: TiledNode,
  count: number,
  title: string,
  unpacker?: Unpacker,
): Uint32Array {
  const encoding = store.at('encoding').text('') || 'csv';
  if (encoding !== 'csv' && encoding !== 'base64') {
    throw store
      .at('encoding')
      .error('unsupported-level', `layer ${title} has the unknown encoding ${quote(encoding)}`, REFORMAT);
  }
  const gids = new Uint32Array(count);
  let found = 0;
  const add = (gid: unknown, typed = gid): void => {
    if (typeof gid !== 'number' || gid >>> 0 !== gid) {
      const shown = typeof typed === 'object' ? 'a value' : quote(String(typed));
      throw data.error(
        'bad-level',
        `cell ${found + 1} of layer ${title} holds ${shown}, which is not a tile's number`,
      );
    }
    gids[found++] = gid;
  };
  if (Array.isArray(data.value)) {
    for (const gid of data.value) add(gid);
  } else if (encoding === 'csv') {
    const text = data.text();
    for (let start = 0; start < text.length; ) {
      const comma = text.indexOf(',', start);
      const end = comma < 0 ? text.length : comma;
      const typed = text.slice(start, end).trim();
      if (typed !== '' || comma >= 0) add(/^\d+$/.test(typed) ? Number(typed) : undefined, typed);
      start = end + 1;
    }
  } else {
    const bytes = unpack(store.at('compression'), data, 4 * count, title, unpacker);
    found = bytes.length / 4;
    if (found === count)
      for (let index = 0; index < count; index++) gids[index] = bytes.readUInt32LE(4 * index);
  }
  if (found !== count)
    throw data.error(
      'bad-level',
      `layer ${title} has data for ${found} cells, where its size needs ${count}`,
    );
  return gids;
}

function unpack(
  compression: TiledNode,
  data: TiledNode,
  size: number,
  title: string,
  unpacker?: Unpacker,
): Buffer {
  const method = compression.text('');
  if (!unpacker) {
    const cause = `layer ${title} is compressed with ${quote(method)}, which gridcast does not read`;
    throw compression.error('unsupported-level', cause, REFORMAT);
  }
  // Buffer.from would skip what it cannot read.
  if (/[^\sA-Za-z\d+/=]/.test(data.text()))
    throw data.error('bad-level', `the data of layer ${title} is not base64`);
  const packed = Buffer.from(data.text(), 'base64');
  try {
    return unpacker(packed, size);
  } catch {
    throw data.error(
      'bad-level',
      `the ${method} data of layer ${title} is damaged, or holds more than its ${size / 4} cells`,
    );
  }
}

async function unpackerOf(method: unknown): Promise<Unpacker | undefined> {
  if (method === '') return (packed) => packed;
  if (method === 'zlib' || method === 'gzip') {
    const inflate = method === 'gzip' ? gunzipSync : inflateSync;
    return (packed, size) => inflate(packed, { maxOutputLength: Math.max(size, 1) });
  }
  if (method !== 'zstd') return undefined;
  const { ZSTDDecoder } = await import('#zstd-codec');
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return (packed, size) => {
    const bytes = decoder.decode(packed, Math.max(size, 1));
    // The decoder returns no bytes for damaged or oversized data.
    if (bytes.length === 0 && size > 0) throw new RangeError();
    return Buffer.from(bytes.buffer);
  };
}

// The chunk that holds a golden's record of its scene. It comes after the pixels, since only a failure needs it. The
// stamp comes before them, and stays short and readable by every release.

import { chunkAt, encodeChunk, FRAMING_BYTES, PNG_HEADER_BYTES } from './chunks.ts';

/** Like the stamp's, its letters say ancillary, private and unsafe to copy. */
const RECORD_CHUNK = 'grSC';

/** Adds a record to a PNG that gridcast has just encoded, before its empty last chunk. */
export function withRecord(png: Buffer, record: Uint8Array): Buffer {
  const chunk = encodeChunk(RECORD_CHUNK, [Buffer.from(record)]);
  return Buffer.concat([png.subarray(0, -FRAMING_BYTES), ...chunk, png.subarray(-FRAMING_BYTES)]);
}

/** A PNG's record, if it has an intact one, and the file as it would be without that. */
export function splitRecord(png: Buffer): { record?: Buffer; bare: Buffer } {
  for (let start = PNG_HEADER_BYTES; ; ) {
    const chunk = chunkAt(png, start);
    if (!chunk?.intact) return { bare: png };
    if (chunk.type === RECORD_CHUNK)
      return { record: chunk.data, bare: Buffer.concat([png.subarray(0, start), png.subarray(chunk.end)]) };
    start = chunk.end;
  }
}

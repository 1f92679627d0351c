// NumPy's .npy format, version 1.0. Some readers allow nothing in a header but its three keys, so it holds no stamp.

import { crc32 } from 'node:zlib';
import type { ByteSink } from './png/encoder.ts';
import { decodeStamp, type Stamp } from './png/stamp.ts';

const MAGIC = '\x93NUMPY\x01\x00';
/** The magic, and the header's length in two bytes. */
const PREAMBLE_BYTES = MAGIC.length + 2;
const ALIGNMENT = 64;

export const LONGEST_NPY_HEADER = 512;

/** What goes before the values of any array. */
export function npyHeader(type: string, shape: readonly number[], comment = ''): Buffer {
  const sides = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const line = `{'descr': '${type}', 'fortran_order': False, 'shape': (${sides}), }${comment}`;
  const length = Math.ceil((PREAMBLE_BYTES + line.length + 1) / ALIGNMENT) * ALIGNMENT;
  const header = Buffer.from(`${`${MAGIC}\0\0${line}`.padEnd(length - 1)}\n`, 'latin1');
  header.writeUInt16LE(length - PREAMBLE_BYTES, MAGIC.length);
  return header;
}

export function writeNpy(floats: Float32Array, shape: readonly number[], write: ByteSink): void {
  write(npyHeader('<f4', shape));
  write(new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength));
}

/** Versions 0.1.0 and 0.2.0 ended the header with a comment, which holds a stamp and the floats' checksum. */
const COMMENTED_HEADER = /^\{.*'shape': \(([\d, ]+)\), \}( # (.+), crc32 (\d+)) *\n/;

interface CommentedHeader {
  readonly stamp: Stamp;
  readonly checksum: number;
  readonly headerBytes: number;
  readonly floatBytes: number;
}

/** The header that these bytes start with, if it has such a comment and is intact. */
export function readCommentedHeader(bytes: Buffer): CommentedHeader | undefined {
  const line = bytes.toString('latin1', PREAMBLE_BYTES, LONGEST_NPY_HEADER);
  const [, sides = '', comment, text = '', checksum] = COMMENTED_HEADER.exec(line) ?? [];
  const stamp = decodeStamp(text);
  const shape = sides.split(', ').map(Number);
  const header = npyHeader('<f4', shape, comment);
  if (!stamp || !header.equals(bytes.subarray(0, header.length))) return undefined;
  const floatBytes = shape.reduce((product, side) => product * side, 4);
  return { stamp, checksum: Number(checksum), headerBytes: header.length, floatBytes };
}

export function isWholeCommentedNpy(bytes: Buffer): boolean {
  const header = readCommentedHeader(bytes);
  if (!header) return false;
  const floats = bytes.subarray(header.headerBytes);
  return floats.length === header.floatBytes && crc32(floats) === header.checksum;
}

// NumPy's .npy format, version 1.0, for rows of floats. Its header is a line of Python, and no keys may be added
// to it, so a comment at the end of that line carries the stamp and the floats' checksum.

import { crc32 } from 'node:zlib';
import type { ByteSink } from '../../core/image/png-encoder.ts';
import { decodeStamp, encodeStamp, type Stamp } from './png/stamp.ts';

const MAGIC = '\x93NUMPY\x01\x00';
/** The magic, and the header's length in two bytes. */
const PREAMBLE_BYTES = MAGIC.length + 2;
const ALIGNMENT = 64;
const HEADER = /^\{.*'shape': \((\d+), (\d+)(?:, (\d))?\), \} # (.+), crc32 (\d+) *\n$/;

export const LONGEST_NPY_HEADER = 512;

interface Header {
  readonly width: number;
  readonly height: number;
  /** Floats to a pixel. */
  readonly channels: number;
  readonly stamp: Stamp;
  readonly checksum: number;
}

function encodeHeader({ width, height, channels, stamp, checksum }: Header): Buffer {
  const comment = ` # ${Buffer.from(encodeStamp(stamp)).toString('latin1')}, crc32 ${checksum}`;
  return npyHeader('<f4', channels > 1 ? [height, width, channels] : [height, width], comment);
}

/** What goes before the values of any array. */
export function npyHeader(type: string, shape: readonly number[], comment = ''): Buffer {
  const sides = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const line = `{'descr': '${type}', 'fortran_order': False, 'shape': (${sides}), }${comment}`;
  const length = Math.ceil((PREAMBLE_BYTES + line.length + 1) / ALIGNMENT) * ALIGNMENT;
  const header = Buffer.from(`${`${MAGIC}\0\0${line}`.padEnd(length - 1)}\n`, 'latin1');
  header.writeUInt16LE(length - PREAMBLE_BYTES, MAGIC.length);
  return header;
}

export function writeNpy(
  floats: Float32Array,
  width: number,
  stamp: Stamp,
  write: ByteSink,
  channels = 1,
): void {
  const bytes = new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength);
  write(
    encodeHeader({
      width,
      height: floats.length / width / channels,
      channels,
      stamp,
      checksum: crc32(bytes),
    }),
  );
  write(bytes);
}

/** The header that these bytes start with, if it is one that `writeNpy` writes. */
export function readNpyHeader(bytes: Buffer): Header | undefined {
  if (bytes.length < PREAMBLE_BYTES) return undefined;
  const start = bytes.subarray(0, PREAMBLE_BYTES + bytes.readUInt16LE(MAGIC.length));
  const line = start.toString('latin1', PREAMBLE_BYTES, LONGEST_NPY_HEADER);
  const [, height, width, channels = 1, text = '', checksum] = HEADER.exec(line) ?? [];
  const stamp = decodeStamp(text);
  const header = stamp && {
    width: Number(width),
    height: Number(height),
    channels: Number(channels),
    stamp,
    checksum: Number(checksum),
  };
  return header && encodeHeader(header).equals(start) ? header : undefined;
}

export function isWholeNpy(bytes: Buffer): boolean {
  const header = readNpyHeader(bytes);
  if (!header) return false;
  const floats = bytes.subarray(encodeHeader(header).length);
  return (
    floats.length === header.width * header.height * header.channels * 4 && crc32(floats) === header.checksum
  );
}

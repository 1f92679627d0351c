// Middlebury's .flo format for optical flow. Its readers allow no byte besides the size and the floats, so the stamp
// and the checksum of a .flo file are kept in the PNG of its mask.

import { crc32 } from 'node:zlib';
import type { ByteSink } from './png/encoder.ts';

const MAGIC = 'PIEH';
const HEADER_BYTES = 12;

export function isFlo(file: string): boolean {
  return /\.flo$/i.test(file);
}

/** For the name of a flow's file, or the end of one. */
export function maskName(flow: string): string {
  return flow.replace(/\.(flo|npy)$/i, '_mask.png');
}

export function writeFlo(flow: Float32Array, width: number, write: ByteSink): void {
  const header = Buffer.alloc(HEADER_BYTES, MAGIC);
  header.writeUInt32LE(width, 4);
  header.writeUInt32LE(flow.length / 2 / width, 8);
  write(header);
  write(new Uint8Array(flow.buffer, flow.byteOffset, flow.byteLength));
}

/** `checksum` is that of the floats. */
export function isWholeFlo(bytes: Buffer, checksum: number | undefined): boolean {
  return (
    bytes.length > HEADER_BYTES &&
    bytes.toString('latin1', 0, MAGIC.length) === MAGIC &&
    bytes.length === HEADER_BYTES + bytes.readUInt32LE(4) * bytes.readUInt32LE(8) * 8 &&
    crc32(bytes.subarray(HEADER_BYTES)) === checksum
  );
}

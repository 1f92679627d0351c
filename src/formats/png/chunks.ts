import { crc32 } from 'node:zlib';
import { LIMITS } from '../../base/limits.ts';
import { CUT_SHORT, UnsupportedFeature } from '../decoders/format.ts';
import { PNG_SIGNATURE } from './encoder.ts';

/** A chunk's length, type and checksum. */
export const FRAMING_BYTES = 12;
/** The signature and the IHDR chunk, which always comes first. */
export const PNG_HEADER_BYTES = PNG_SIGNATURE.length + FRAMING_BYTES + 13;

export interface Chunk {
  readonly type: string;
  readonly data: Buffer;
  /** Where the next chunk starts. */
  readonly end: number;
  /** Whether its checksum is right. */
  readonly intact: boolean;
}

/** The chunk that starts at `offset`, unless the bytes end before it does. */
export function chunkAt(bytes: Buffer, offset: number): Chunk | undefined {
  if (offset + FRAMING_BYTES > bytes.length) return undefined;
  const end = offset + FRAMING_BYTES + bytes.readUInt32BE(offset);
  if (end > bytes.length) return undefined;
  return {
    type: bytes.toString('latin1', offset + 4, offset + 8),
    data: bytes.subarray(offset + 8, end - 4),
    end,
    intact: crc32(bytes.subarray(offset + 4, end - 4)) === bytes.readUInt32BE(end - 4),
  };
}

/** Whether every chunk is there with the right checksum, and nothing follows the last. */
export function isWholePng(bytes: Buffer): boolean {
  if (bytes.toString('latin1', 0, PNG_SIGNATURE.length) !== PNG_SIGNATURE) return false;
  let chunk = chunkAt(bytes, PNG_SIGNATURE.length);
  while (chunk?.intact && chunk.type !== 'IEND') chunk = chunkAt(bytes, chunk.end);
  return chunk?.intact === true && chunk.end === bytes.length;
}

/** The chunks that pixels depend on, each checked. Whatever follows IEND is ignored, as viewers do. */
export function* pixelChunks(bytes: Buffer): Generator<Chunk, undefined> {
  for (let offset = PNG_SIGNATURE.length, count = 1; ; count++) {
    if (count > LIMITS.pngChunks) throw new UnsupportedFeature(`more than ${LIMITS.pngChunks} chunks`);
    const chunk = chunkAt(bytes, offset);
    if (!chunk) throw new Error(CUT_SHORT);
    if (!/^[a-z]{4}$/i.test(chunk.type)) throw new Error(`there is no chunk at byte ${offset}`);
    if (chunk.type === 'IEND') return;
    if (/^[A-Z]|tRNS/.test(chunk.type)) {
      if (!chunk.intact) throw new Error(`its ${chunk.type} chunk has the wrong checksum`);
      if (offset > PNG_SIGNATURE.length && !['IDAT', 'PLTE', 'tRNS'].includes(chunk.type))
        throw new Error(`it has an unexpected ${chunk.type} chunk`);
      yield chunk;
    }
    offset = chunk.end;
  }
}

/** The same chunks, up to the first fault. As in browsers, a fault after the last pixel need not count. */
export function readableChunks(bytes: Buffer): { chunks: Chunk[]; fault?: unknown } {
  const chunks: Chunk[] = [];
  try {
    for (const chunk of pixelChunks(bytes)) chunks.push(chunk);
    return { chunks };
  } catch (fault) {
    return { chunks, fault };
  }
}

/** The pieces of a chunk that holds `data`. */
export function encodeChunk(type: string, data: readonly Buffer[]): Buffer[] {
  const checked = [Buffer.from(type, 'latin1'), ...data];
  const length = data.reduce((sum, piece) => sum + piece.length, 0);
  return [words(length), ...checked, words(checked.reduce((sum, piece) => crc32(piece, sum), 0))];
}

/** 32-bit numbers, as PNG stores them. */
export function words(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [index, value] of values.entries()) bytes.writeUInt32BE(value, 4 * index);
  return bytes;
}

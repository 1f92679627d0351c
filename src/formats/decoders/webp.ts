import type { Bitmap, Size } from '../../base/bitmap.ts';
import { CUT_SHORT, type ImageFormat, UNDECODABLE } from './format.ts';

/** The RIFF header, and as much of the first chunk as gives the size. */
const HEADER_BYTES = 30;
const CHUNK_DATA = 20;
const ANIMATION_FLAG = 2;

export const WEBP: ImageFormat = {
  name: 'WebP',
  signature: /^RIFF.{4}WEBP/s,
  headerBytes: HEADER_BYTES,
  measure,
  isAnimated: (bytes) => firstChunk(bytes) === 'VP8X' && (bytes[CHUNK_DATA] & ANIMATION_FLAG) > 0,
  decode,
};

function firstChunk(bytes: Buffer): string {
  return bytes.toString('latin1', 12, 16);
}

/** The first chunk is a lossy picture, a lossless one, or the header of a file that has more parts. */
function measure(bytes: Buffer): Size {
  if (bytes.length < HEADER_BYTES) throw new Error(CUT_SHORT);
  const data = bytes.subarray(CHUNK_DATA);
  switch (firstChunk(bytes)) {
    case 'VP8 ':
      return { width: data.readUInt16LE(6) & 0x3fff, height: data.readUInt16LE(8) & 0x3fff };
    case 'VP8L':
      return {
        width: (data.readUInt32LE(1) & 0x3fff) + 1,
        height: ((data.readUInt32LE(1) >> 14) & 0x3fff) + 1,
      };
    case 'VP8X':
      return { width: data.readUIntLE(4, 3) + 1, height: data.readUIntLE(7, 3) + 1 };
    default:
      throw new Error('it has no header');
  }
}

/** libwebp rejects an image whose size is not the header's, before it makes room for it. */
async function decode(bytes: Buffer): Promise<Bitmap> {
  if (bytes.length < 8 + bytes.readUInt32LE(4)) throw new Error(CUT_SHORT);
  const { decodeWebp } = await import('#webp-codec');
  const image = await decodeWebp(bytes);
  if (!image) throw new Error(UNDECODABLE);
  return { width: image.width, height: image.height, data: new Uint8Array(image.data.buffer) };
}

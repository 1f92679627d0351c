// pngjs turns rows into pixels, through its inner stages, which is why package.json pins its version. Its public reader
// refuses bytes after IEND, makes up missing rows and inflates without a cap. That reader and fast-png also take about
// twice as long over gridcast's own files.

import { constants, inflateSync } from 'node:zlib';
import bitmapper from 'pngjs/lib/bitmapper.js';
import filters from 'pngjs/lib/filter-parse-sync.js';
import normalise from 'pngjs/lib/format-normaliser.js';
import interlacing from 'pngjs/lib/interlace.js';
import type { Raster, Size } from '../../../core/image/bitmap.ts';
import { PNG_SIGNATURE } from '../../../core/image/png/encoder.ts';
import { errorCode } from '../../files/system-error.ts';
import { chunkAt, FRAMING_BYTES, PNG_HEADER_BYTES, pixelChunks } from '../png/chunks.ts';
import { type ImageFormat, sizeMismatch, UnsupportedFeature } from './format.ts';

export const PNG: ImageFormat = {
  name: 'PNG',
  signature: new RegExp(`^${PNG_SIGNATURE}`),
  headerBytes: PNG_HEADER_BYTES,
  measure: readHeader,
  encodedPixels,
  isAnimated,
  decode,
};

/** The IHDR chunk, under the names that pngjs uses. */
interface Header extends Size {
  readonly depth: number;
  readonly colorType: number;
  /** Samples a pixel. */
  readonly bpp: number;
  readonly interlace: boolean;
}

/** Unfiltered rows: the first starts at `start`, and each next one `stride` bytes on. */
interface Rows extends Size {
  readonly bytes: Buffer;
  readonly start: number;
  readonly stride: number;
}

const GREY = 0;
const RGB = 2;
const INDEXED = 3;
const GREY_ALPHA = 4;
const RGB_ALPHA = 6;
const COLOR_TYPES: Record<number, { samples: number; depths: number[] } | undefined> = {
  [GREY]: { samples: 1, depths: [1, 2, 4, 8, 16] },
  [RGB]: { samples: 3, depths: [8, 16] },
  [INDEXED]: { samples: 1, depths: [1, 2, 4, 8] },
  [GREY_ALPHA]: { samples: 2, depths: [8, 16] },
  [RGB_ALPHA]: { samples: 4, depths: [8, 16] },
};
const LARGEST_PALETTE = 256;
/** Deflate cannot shrink anything by more than this. */
const BEST_COMPRESSION = 1032;

function readHeader(bytes: Buffer): Header {
  if (chunkAt(bytes, PNG_SIGNATURE.length)?.type === 'CgBI') {
    throw new UnsupportedFeature("Apple's encoding for iOS apps");
  }
  const chunk = pixelChunks(bytes).next().value;
  if (chunk?.type !== 'IHDR' || chunk.end !== PNG_HEADER_BYTES) throw new Error('it has no header');
  const [depth, colorType, compression, filtering, interlace] = chunk.data.subarray(8);
  const layout = COLOR_TYPES[colorType];
  if (!layout?.depths.includes(depth)) {
    throw new Error(`there is no colour type ${colorType} with ${depth} bits a sample`);
  }
  if (compression !== 0 || filtering !== 0 || interlace > 1) {
    throw new Error('its header names an unknown encoding');
  }
  const [width, height] = [chunk.data.readUInt32BE(0), chunk.data.readUInt32BE(4)];
  return { width, height, depth, colorType, bpp: layout.samples, interlace: interlace === 1 };
}

/** An animation is announced before the pixel data, and its later frames lie in fdAT chunks. */
function isAnimated(bytes: Buffer): boolean {
  for (
    let at = PNG_HEADER_BYTES;
    at + FRAMING_BYTES <= bytes.length;
    at += FRAMING_BYTES + bytes.readUInt32BE(at)
  ) {
    const type = bytes.toString('latin1', at + 4, at + 8);
    if (type === 'IDAT') break;
    if (type === 'acTL') return bytes.includes('fdAT', at);
  }
  return false;
}

function encodedPixels(bytes: Buffer): Buffer[] {
  const chunks = [...pixelChunks(bytes)];
  if (!chunks.some(({ type }) => type === 'IDAT')) throw new Error('it has no pixel data');
  if (isAnimated(bytes)) return [bytes];
  return chunks.flatMap(({ type, data }) => [Buffer.from(type), data]);
}

async function decode(bytes: Buffer): Promise<Raster> {
  const header = readHeader(bytes);
  const compressed: Buffer[] = [];
  let colors: Buffer | undefined;
  let transparency: Buffer | undefined;
  for (const { type, data, end } of pixelChunks(bytes)) {
    if (type === 'IDAT') compressed.push(data);
    else if (type === 'PLTE') colors = data;
    else if (type === 'tRNS') transparency = data;
    else if (end !== PNG_HEADER_BYTES) throw new Error(`it has an unexpected ${type} chunk`);
  }
  const palette = header.colorType === INDEXED ? readPalette(colors, transparency) : undefined;
  const transColor = transparency && readTransparentColor(transparency, header);
  const scanlines = inflateRows(Buffer.concat(compressed), header);
  const { width, height } = header;
  const expand = transColor ? undefined : fastPath(header);
  if (expand) return { width, height, data: expand(unfilter(scanlines, header)) };
  const samples = bitmapper.dataToBitMap(filters.process(scanlines, header), header);
  return { width, height, data: normalise(samples, { ...header, palette, transColor }, header.depth === 16) };
}

/** For the kinds of PNG that gridcast writes. */
function fastPath({ colorType, depth, interlace }: Header): ((rows: Rows) => Raster['data']) | undefined {
  if (interlace) return undefined;
  if (colorType === RGB && depth === 8) return expandRgb8;
  return colorType === GREY && depth === 16 ? expandGrey16 : undefined;
}

function unfilter(scanlines: Buffer, header: Header): Rows {
  const { width, height } = header;
  const stride = scanlines.length / height;
  for (let at = 0; at < scanlines.length; at += stride) {
    // A row's first byte names its filter.
    if (scanlines[at] === 0) continue;
    return { bytes: filters.process(scanlines, header), start: 0, stride: stride - 1, width, height };
  }
  return { bytes: scanlines, start: 1, stride, width, height };
}

function expandRgb8({ bytes, start, stride, width, height }: Rows): Uint8Array {
  const data = new Uint8Array(width * height * 4);
  const source = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const target = new DataView(data.buffer);
  for (let y = 0; y < height; y++) {
    expandRgb8Row(source, start + y * stride, target, y * width * 4, width);
  }
  return data;
}

function expandRgb8Row(source: DataView, from: number, target: DataView, to: number, width: number): void {
  const last = from + 3 * (width - 1);
  // Each pixel is read as one word, whose spare byte becomes alpha. The last may have no byte to spare.
  for (; from < last; from += 3, to += 4) target.setInt32(to, source.getInt32(from, true) | 0xff000000, true);
  target.setInt32(to, source.getUint16(last, true) | (source.getUint8(last + 2) << 16) | 0xff000000, true);
}

function expandGrey16({ bytes, start, stride, width, height }: Rows): Uint16Array {
  const data = new Uint16Array(width * height * 4);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = start + y * stride; x < width; x++, from += 2, to += 4) {
      data[to] = data[to + 1] = data[to + 2] = (bytes[from] << 8) | bytes[from + 1];
      data[to + 3] = 0xffff;
    }
  }
  return data;
}

function readPalette(colors: Buffer | undefined, alphas: Buffer | undefined): number[][] {
  if (!colors) throw new Error('its palette is missing');
  return Array.from({ length: Math.min(colors.length / 3, LARGEST_PALETTE) }, (_, index) => [
    ...colors.subarray(3 * index, 3 * index + 3),
    alphas?.[index] ?? 255,
  ]);
}

function readTransparentColor(data: Buffer, { colorType, bpp, depth }: Header): number[] | undefined {
  if (colorType !== GREY && colorType !== RGB) return undefined;
  if (data.length !== 2 * bpp) throw new Error('its tRNS chunk has the wrong length');
  return Array.from({ length: bpp }, (_, sample) => data.readUInt16BE(2 * sample) & ((1 << depth) - 1));
}

/** Exactly the filtered rows that the header promises. */
function inflateRows(compressed: Buffer, { width, height, depth, bpp, interlace }: Header): Buffer {
  const passes = interlace ? interlacing.getImagePasses(width, height) : [{ width, height }];
  const length = passes.reduce(
    (sum, pass) => sum + pass.height * (1 + Math.ceil((pass.width * bpp * depth) / 8)),
    0,
  );
  if (compressed.length * BEST_COMPRESSION < length) throw sizeMismatch('little', { width, height });
  try {
    // One output buffer with room to spare saves joining many.
    const rows = inflateSync(compressed, {
      maxOutputLength: length,
      chunkSize: length + constants.Z_MIN_CHUNK,
    });
    if (rows.length < length) throw sizeMismatch('little', { width, height });
    return rows;
  } catch (error) {
    throw errorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? sizeMismatch('much', { width, height }) : error;
  }
}

// pngjs turns rows into pixels. Reading the chunks and inflating are done here, because its own reader
// refuses bytes after IEND, makes up rows that are missing, and inflates without a cap.

import { constants, inflateSync } from 'node:zlib';
import bitmapper from 'pngjs/lib/bitmapper.js';
import filters from 'pngjs/lib/filter-parse-sync.js';
import normalise from 'pngjs/lib/format-normaliser.js';
import interlacing from 'pngjs/lib/interlace.js';
import type { Raster, Size } from '../../../core/image/bitmap.ts';
import { PNG_SIGNATURE } from '../../../core/image/png/encoder.ts';
import { errorCode } from '../../files/system-error.ts';
import { chunkAt, PNG_HEADER_BYTES, pixelChunks } from '../png/chunks.ts';
import { type ImageFormat, sizeMismatch, UnsupportedFeature } from './format.ts';
import { expandGrey16, expandRgb8, plainRows, type Rows } from './png-rows.ts';

export const PNG: ImageFormat = {
  name: 'PNG',
  signature: new RegExp(`^${PNG_SIGNATURE}`),
  headerBytes: PNG_HEADER_BYTES,
  measure: readHeader,
  encodedPixels,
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

function encodedPixels(bytes: Buffer): Buffer[] {
  const chunks = [...pixelChunks(bytes)];
  if (!chunks.some(({ type }) => type === 'IDAT')) throw new Error('it has no pixel data');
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
  const expand = transColor ? undefined : shortCut(header);
  if (expand) return { width, height, data: expand(unfilter(scanlines, header)) };
  const samples = bitmapper.dataToBitMap(filters.process(scanlines, header), header);
  return { width, height, data: normalise(samples, { ...header, palette, transColor }, header.depth === 16) };
}

function shortCut({ colorType, depth, interlace }: Header): ((rows: Rows) => Raster['data']) | undefined {
  if (interlace) return undefined;
  if (colorType === RGB && depth === 8) return expandRgb8;
  return colorType === GREY && depth === 16 ? expandGrey16 : undefined;
}

function unfilter(scanlines: Buffer, header: Header): Rows {
  const plain = plainRows(scanlines, header);
  if (plain) return plain;
  const { width, height } = header;
  const bytes = filters.process(scanlines, header);
  return { bytes, start: 0, stride: bytes.length / height, width, height };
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

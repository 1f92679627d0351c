// A PNG decoder: zlib inflates, and the kernels reverse the filters. pngjs and fast-png take several times as long, and
// pngjs also rejects bytes after IEND, makes up missing rows and inflates without a limit.

import { promisify } from 'node:util';
import { constants, inflateRaw, inflateRawSync } from 'node:zlib';
import type { Raster, Size } from '../../base/bitmap.ts';
import { MIB } from '../../base/limits.ts';
import { errorCode } from '../../io/system-error.ts';
import { copyBytes, withKernelBuffers } from '../kernel-buffers.ts';
import {
  type Chunk,
  chunkAt,
  FRAMING_BYTES,
  PNG_HEADER_BYTES,
  pixelChunks,
  readableChunks,
} from '../png/chunks.ts';
import { PNG_SIGNATURE } from '../png/encoder.ts';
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

/** The IHDR chunk. */
interface Header extends Size {
  /** Bits a sample. */
  readonly depth: number;
  readonly colorType: number;
  readonly channels: number;
  readonly isInterlaced: boolean;
}

/** A grid of the image's pixels that is stored as one run of scanlines. An image that is not interlaced has one. */
interface Pass extends Size {
  readonly left: number;
  readonly top: number;
  readonly stepX: number;
  readonly stepY: number;
  /** Without the byte that names the row's filter. */
  readonly rowBytes: number;
}

/** Writes unfiltered bytes of a pass into the RGBA image. `first` is the index there of their first pixel. */
type RowWriter = (bytes: Buffer, first: number, pass: Pass) => void;

const GREY = 0;
const RGB = 2;
const INDEXED = 3;
const GREY_ALPHA = 4;
const RGB_ALPHA = 6;
const COLOR_TYPES: Record<number, { channels: number; depths: number[] } | undefined> = {
  [GREY]: { channels: 1, depths: [1, 2, 4, 8, 16] },
  [RGB]: { channels: 3, depths: [8, 16] },
  [INDEXED]: { channels: 1, depths: [1, 2, 4, 8] },
  [GREY_ALPHA]: { channels: 2, depths: [8, 16] },
  [RGB_ALPHA]: { channels: 4, depths: [8, 16] },
};
const LARGEST_PALETTE = 256;
/** Roughly how much of an image passes through the kernels at a time. */
const BAND_BYTES = 65_536;
/** The seven passes of an interlaced image: each one's first column and row, and its steps across and down. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
/** Deflate cannot shrink anything by more than this. */
const BEST_COMPRESSION = 1032;
const ZLIB_HEADER_BYTES = 2;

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
  return { width, height, depth, colorType, channels: layout.channels, isInterlaced: interlace === 1 };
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
  const { chunks, fault } = readableChunks(bytes);
  if (fault instanceof UnsupportedFeature) throw fault;
  return decodeChunks(header, chunks).catch((error) => Promise.reject(fault ?? error));
}

async function decodeChunks(header: Header, chunks: Chunk[]): Promise<Raster> {
  const dataOf = (wanted: string): Buffer[] =>
    chunks.filter(({ type }) => type === wanted).map(({ data }) => data);
  const [compressed, colors, transparency] = [dataOf('IDAT'), dataOf('PLTE').at(-1), dataOf('tRNS').at(-1)];
  // Joining would copy even a single chunk.
  const deflated = compressed.length === 1 ? compressed[0] : Buffer.concat(compressed);
  const palette = readPalette(header, colors, transparency);
  const transparent = readTransparentColor(header, transparency);
  const { width, height, depth, colorType, isInterlaced } = header;
  if (depth === 8 && !isInterlaced && (colorType === RGB_ALPHA || (colorType === RGB && !transparent)))
    return { width, height, data: await decodeTrueColor(deflated, header) };

  const scanlines = await inflateRows(deflated, header);
  const data = depth === 16 ? new Uint16Array(width * height * 4) : new Uint8Array(width * height * 4);
  const write = palette ? paletteWriter(data, depth, palette) : sampleWriter(data, header, transparent);
  unfilter(scanlines, header, false, (rows, first, pass) => {
    for (let at = 0; at < rows.length; at += pass.rowBytes, first += pass.stepY * width)
      write(rows.subarray(at), first, pass);
  });
  return { width, height, data };
}

/** The fast way for the commonest images: plain RGB or RGBA with 8 bits a sample. */
async function decodeTrueColor(compressed: Buffer, header: Header): Promise<Uint8Array> {
  const length = header.width * header.height * 4;
  let scanlines = await inflateRows(compressed, header, length);
  // Touching new memory is most of the cost, so a large image reuses zlib's buffer. Its scanlines move to the end,
  // where each is read before the pixels reach it.
  const isReused = scanlines.length >= MIB && scanlines.buffer.byteLength >= length;
  const pixels = Buffer.from(isReused ? scanlines.buffer : new ArrayBuffer(length), 0, length);
  if (isReused && scanlines.length < length) {
    const start = length - scanlines.length;
    pixels.set(scanlines, start);
    scanlines = pixels.subarray(start);
  }
  unfilter(scanlines, header, header.colorType === RGB, (rows, first) => copyBytes(rows, pixels, first * 4));
  return new Uint8Array(pixels.buffer, 0, length);
}

function passesOf({ width, height, depth, channels, isInterlaced }: Header): Pass[] {
  return (isInterlaced ? ADAM7 : [[0, 0, 1, 1]])
    .map(([left, top, stepX, stepY]) => {
      const size = { width: Math.ceil((width - left) / stepX), height: Math.ceil((height - top) / stepY) };
      return { ...size, left, top, stepX, stepY, rowBytes: Math.ceil((size.width * channels * depth) / 8) };
    })
    .filter((pass) => pass.width > 0 && pass.height > 0);
}

/**
 * Exactly the scanlines that the header promises, in a buffer with room for at least `room` bytes. Some programs write
 * spare rows after them, or end zlib's stream wrongly. Browsers overlook both, and the chunks have their own checksums.
 */
async function inflateRows(compressed: Buffer, header: Header, room = 0): Promise<Buffer> {
  const length = passesOf(header).reduce((sum, pass) => sum + pass.height * (1 + pass.rowBytes), 0);
  if (compressed.length * BEST_COMPRESSION < length) throw sizeMismatch('little', header);
  const options = {
    finishFlush: constants.Z_SYNC_FLUSH,
    maxOutputLength: 2 * length,
    // One output buffer with room to spare saves joining many.
    chunkSize: Math.max(room, length + constants.Z_MIN_CHUNK),
  };
  try {
    // A large image is inflated on one of Node's own threads, so that two can be inflated at once.
    const inflate = length < MIB ? inflateRawSync : promisify(inflateRaw);
    const rows = await inflate(compressed.subarray(ZLIB_HEADER_BYTES), options);
    if (rows.length < length) throw sizeMismatch('little', header);
    return rows.subarray(0, length);
  } catch (error) {
    throw errorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? sizeMismatch('much', header) : error;
  }
}

/**
 * Reverses the filters, and gives `write` a band of rows at a time, end to end. If `addsAlpha`, the rows are 8-bit RGB,
 * and it gets them as RGBA.
 */
function unfilter(scanlines: Buffer, header: Header, addsAlpha: boolean, write: RowWriter): void {
  const pixelBytes = Math.ceil((header.channels * header.depth) / 8);
  const longestRow = 1 + header.width * Math.max(pixelBytes, 4);
  // The kernels are quickest with rows in fours.
  const bandHeight = Math.min(header.height, 4 * Math.ceil(BAND_BYTES / longestRow / 4));
  withKernelBuffers(2, (1 + bandHeight) * longestRow, (kernels, [band, rows]) => {
    let at = 0;
    for (const pass of passesOf(header)) {
      const { rowBytes } = pass;
      // `rows` starts with the row above the band, which at first is all zeros.
      rows.bytes.fill(0, 0, rowBytes);
      for (let y = 0; y < pass.height; y += bandHeight) {
        const count = Math.min(bandHeight, pass.height - y);
        copyBytes(scanlines.subarray(at, at + count * (1 + rowBytes)), band.bytes);
        at += count * (1 + rowBytes);
        const unknown = kernels.unfilterRows(band.address, count, rowBytes, pixelBytes, rows.address);
        if (unknown) throw new Error(`a row has the unknown filter type ${unknown}`);
        if (addsAlpha) kernels.unpackRgb(rows.address + rowBytes, count * pass.width, band.address);
        const result = addsAlpha
          ? band.bytes.subarray(0, count * pass.width * 4)
          : rows.bytes.subarray(rowBytes, (1 + count) * rowBytes);
        write(result, (pass.top + y * pass.stepY) * header.width + pass.left, pass);
      }
    }
  });
}

/** Writes one row of palette indices. */
function paletteWriter({ buffer }: Raster['data'], depth: number, palette: Int32Array): RowWriter {
  const pixels = new Int32Array(buffer);
  const mask = (1 << depth) - 1;
  return (row, to, { width, stepX }) => {
    for (let bit = 0; bit < width * depth; bit += depth, to += stepX) {
      const index = (row[bit >> 3] >> (8 - depth - (bit & 7))) & mask;
      if (index >= palette.length) throw new Error(`index ${index} not in palette`);
      pixels[to] = palette[index];
    }
  };
}

/** Writes one row of 8- or 16-bit samples. Pixels of the `transparent` colour stay 0 in every channel. */
function sampleWriter(data: Raster['data'], { channels, depth }: Header, transparent?: number[]): RowWriter {
  const sample = (row: Buffer, index: number): number =>
    depth === 8 ? row[index] : (row[2 * index] << 8) | row[2 * index + 1];
  const [isGrey, hasAlpha, opaque] = [channels < 3, channels % 2 === 0, (1 << depth) - 1];
  const [clearRed, clearGreen = clearRed, clearBlue = clearRed] = transparent ?? [-1];
  return (row, first, { width, stepX }) => {
    for (let from = 0, to = first * 4; from < width * channels; from += channels, to += stepX * 4) {
      const red = sample(row, from);
      const green = isGrey ? red : sample(row, from + 1);
      const blue = isGrey ? red : sample(row, from + 2);
      if (red === clearRed && green === clearGreen && blue === clearBlue) continue;
      data[to] = red;
      data[to + 1] = green;
      data[to + 2] = blue;
      data[to + 3] = hasAlpha ? sample(row, from + channels - 1) : opaque;
    }
  };
}

/** One RGBA word for each index. Greys of up to 8 bits get a palette too, and other kinds of image get none. */
function readPalette(header: Header, colors?: Buffer, transparency?: Buffer): Int32Array | undefined {
  const toWords = (count: number, entry: (index: number) => number[]): Int32Array =>
    new Int32Array(Uint8Array.from(Array.from({ length: count }, (_, index) => entry(index)).flat()).buffer);
  if (header.colorType === INDEXED) {
    if (!colors) throw new Error('its palette is missing');
    return toWords(Math.min(Math.floor(colors.length / 3), LARGEST_PALETTE), (index) => [
      ...colors.subarray(3 * index, 3 * index + 3),
      transparency?.[index] ?? 255,
    ]);
  }
  if (header.colorType !== GREY || header.depth === 16) return undefined;
  const white = (1 << header.depth) - 1;
  const clear = readTransparentColor(header, transparency)?.[0];
  return toWords(white + 1, (index) => {
    const grey = (255 * index) / white;
    return index === clear ? [0, 0, 0, 0] : [grey, grey, grey, 255];
  });
}

function readTransparentColor({ colorType, channels, depth }: Header, chunk?: Buffer): number[] | undefined {
  if (!chunk || (colorType !== GREY && colorType !== RGB)) return undefined;
  if (chunk.length !== 2 * channels) throw new Error('its tRNS chunk has the wrong length');
  return Array.from({ length: channels }, (_, index) => chunk.readUInt16BE(2 * index) & ((1 << depth) - 1));
}

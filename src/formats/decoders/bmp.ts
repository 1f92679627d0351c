// bmp-ts is no substitute: it rejects OS/2 headers, widens 16-bit pixels to other values, and takes runs that are cut short.

import type { Raster, Size } from '../../base/bitmap.ts';
import { CUT_SHORT, type ImageFormat, UnsupportedFeature } from './format.ts';

interface Header extends Size {
  readonly topDown: boolean;
  readonly pixelBits: number;
  readonly runLengths: boolean;
  /** The bits of red, green, blue and alpha in a pixel. Empty where pixels are indices into the palette. */
  readonly masks: readonly number[];
  /** Each colour's blue, green and red. */
  readonly palette: readonly Buffer[];
  readonly pixelsStart: number;
}

/** The longest header, and the longest palette. */
const HEADER_BYTES = 2048;

const FILE_HEADER_BYTES = 14;
const OS2_HEADER = 12;
const WINDOWS_HEADERS = [40, 52, 56, 108, 124];
/** Masks lie here, whether the header includes them or they follow it. */
const MASKS_START = 54;

const PLAIN = 0;
const RUNS_OF_8 = 1;
const RUNS_OF_4 = 2;
const BIT_FIELDS = 3;
const ALPHA_BIT_FIELDS = 6;
const PIXEL_BITS: Record<number, number[] | undefined> = {
  [PLAIN]: [1, 2, 4, 8, 16, 24, 32],
  [RUNS_OF_8]: [8],
  [RUNS_OF_4]: [4],
  [BIT_FIELDS]: [16, 24, 32],
  [ALPHA_BIT_FIELDS]: [16, 32],
};

export const BMP: ImageFormat = {
  name: 'BMP',
  signature: /^BM.{13}\0{3}/s,
  headerBytes: HEADER_BYTES,
  measure: readHeader,
  encodedPixels,
  decode,
};

/** Fills `values` with the pixels of row `y`, counted from the top. */
type RowReader = (y: number, values: Uint32Array) => void;

const ALPHA = 3;
const END_OF_ROW = 0;
const END_OF_PICTURE = 1;
const JUMP = 2;

/** The fields that give the size of the file and of its pixels are often wrong, and nothing needs them. */
function readHeader(bytes: Buffer): Header {
  const word = (at: number): number => {
    if (at + 4 > bytes.length) throw new Error(CUT_SHORT);
    return bytes.readUInt32LE(at);
  };
  const infoBytes = word(FILE_HEADER_BYTES);
  const isOs2 = infoBytes === OS2_HEADER;
  if (!isOs2 && !WINDOWS_HEADERS.includes(infoBytes)) {
    throw new UnsupportedFeature(`a header of ${infoBytes} bytes`);
  }
  const [width, height, pixelBits, compression, colorsUsed] = isOs2
    ? [word(18) & 0xffff, word(18) >>> 16, word(22) >>> 16, PLAIN, 0]
    : [word(18) | 0, word(22) | 0, word(26) >>> 16, word(30), word(46)];
  if (width < 0) throw new Error(`its header gives a width of ${width}`);
  if (!PIXEL_BITS[compression]?.includes(pixelBits)) {
    throw new UnsupportedFeature(`${pixelBits} bits a pixel with compression method ${compression}`);
  }

  const hasAlphaMask = compression === ALPHA_BIT_FIELDS || infoBytes >= 56;
  const maskCount = compression < BIT_FIELDS ? 0 : hasAlphaMask ? 4 : 3;
  const masks = Array.from({ length: maskCount }, (_, channel) => word(MASKS_START + 4 * channel));
  const paletteStart = Math.max(FILE_HEADER_BYTES + infoBytes, maskCount && MASKS_START + 4 * maskCount);
  const colorBytes = isOs2 ? 3 : 4;
  const colors = pixelBits > 8 ? 0 : Math.min(colorsUsed || 256, 1 << pixelBits);
  // Some programs leave the offset of the pixels at zero.
  const pixelsStart = word(10) || paletteStart + colors * colorBytes;
  if (pixelsStart < paletteStart) throw new Error('its pixels start inside its header');
  const palette = Array.from(
    { length: Math.min(colors, (pixelsStart - paletteStart) / colorBytes) },
    (_, index) => bytes.subarray(paletteStart + index * colorBytes).subarray(0, 3),
  );
  return {
    width,
    height: Math.abs(height),
    topDown: height < 0,
    pixelBits,
    runLengths: compression === RUNS_OF_8 || compression === RUNS_OF_4,
    masks: masks.some(Boolean) ? masks : defaultMasks(pixelBits),
    palette,
    pixelsStart,
  };
}

/** Without a mask for it, a fourth byte is not alpha: programs leave zero or anything else in it. */
function defaultMasks(pixelBits: number): number[] {
  if (pixelBits <= 8) return [];
  return pixelBits === 16 ? [0x7c00, 0x3e0, 0x1f] : [0xff0000, 0xff00, 0xff];
}

function encodedPixels(bytes: Buffer): Buffer[] {
  openRows(bytes, readHeader(bytes));
  return [bytes];
}

async function decode(bytes: Buffer): Promise<Raster> {
  const header = readHeader(bytes);
  const { width, height, masks } = header;
  const readRow = openRows(bytes, header);
  return { width, height, data: (masks.length > 0 ? applyMasks : applyPalette)(readRow, header) };
}

/** Checks that every row is there. */
function openRows(bytes: Buffer, header: Header): RowReader {
  const { width, height, topDown, runLengths, pixelsStart } = header;
  const body = runLengths ? expandRuns(bytes.subarray(pixelsStart), header) : bytes.subarray(pixelsStart);
  const bits = runLengths ? 8 : header.pixelBits;
  const rowBytes = Math.ceil((width * bits) / 8);
  const stride = runLengths ? rowBytes : Math.ceil(rowBytes / 4) * 4;
  if (body.length < stride * (height - 1) + rowBytes) {
    const unpadded = body.length === rowBytes * height;
    throw new Error(unpadded ? 'its rows are not padded to a multiple of 4 bytes' : CUT_SHORT);
  }
  const size = bits >> 3;
  return (y, values) => {
    const start = (topDown ? y : height - 1 - y) * stride;
    for (let x = 0; x < width; x++) {
      values[x] = size > 0 ? body.readUIntLE(start + x * size, size) : packedValue(body, start, x, bits);
    }
  };
}

/** One of the values of `bits` each that lie from `start` on, high bits first. */
function packedValue(bytes: Buffer, start: number, index: number, bits: number): number {
  const bit = index * bits;
  return (bytes[start + (bit >> 3)] >> (8 - bits - (bit & 7))) & ((1 << bits) - 1);
}

/** A byte a pixel. Pixels that the runs skip get the palette's first colour. */
function expandRuns(runs: Buffer, { width, height, pixelBits }: Header): Buffer {
  const values = Buffer.alloc(width * height);
  let [at, x, y] = [0, 0, 0];
  const take = (length: number): number => {
    at += length;
    if (at > runs.length) throw new Error(CUT_SHORT);
    return at - length;
  };
  // Some programs encode the padding of each row too.
  const put = (value: number): void => {
    if (x < width) values[y * width + x++] = value;
  };
  while (y < height) {
    const [count, code] = [runs[take(1)], runs[take(1)]];
    if (count > 0) {
      for (let i = 0; i < count; i++) put(packedValue(runs, at - 1, i % (8 / pixelBits), pixelBits));
    } else if (code === END_OF_PICTURE) break;
    else if (code === END_OF_ROW) [x, y] = [0, y + 1];
    else if (code === JUMP) [x, y] = [x + runs[take(1)], y + runs[take(1)]];
    else {
      const start = take(2 * Math.ceil((code * pixelBits) / 16));
      for (let i = 0; i < code; i++) put(packedValue(runs, start, i, pixelBits));
    }
  }
  return values;
}

function applyPalette(readRow: RowReader, { width, height, palette }: Header): Uint8Array {
  const data = new Uint8Array(width * height * 4).fill(0xff);
  const values = new Uint32Array(width);
  for (let y = 0, to = 0; y < height; y++) {
    readRow(y, values);
    for (let x = 0; x < width; x++, to += 4) {
      const color = palette[values[x]];
      if (!color) throw new Error(`it uses colour ${values[x]} of a palette of ${palette.length}`);
      data[to] = color[2];
      data[to + 1] = color[1];
      data[to + 2] = color[0];
    }
  }
  return data;
}

function applyMasks(readRow: RowReader, { width, height, masks }: Header): Raster['data'] {
  const fields = masks.map((mask) => {
    const shift = 31 - Math.clz32(mask & -mask);
    return { shift, most: mask >>> shift };
  });
  const isDeep = fields.some(({ most }) => most > 0xff);
  const full = isDeep ? 0xffff : 0xff;
  const data = new (isDeep ? Uint16Array : Uint8Array)(width * height * 4);
  const values = new Uint32Array(width);
  let usesAlpha = false;
  for (let y = 0; y < height; y++) {
    readRow(y, values);
    for (const [channel, { shift, most }] of fields.entries()) {
      const scale = most && full / most;
      for (let x = 0, to = y * width * 4 + channel; x < width; x++, to += 4) {
        data[to] = (((values[x] >>> shift) & most) >>> 0) * scale + 0.5;
      }
    }
    usesAlpha ||= values.some((value) => value & (masks[ALPHA] ?? 0));
  }
  // A program that draws 0x00RRGGBB on a surface with alpha does not mean its picture to be invisible.
  if (!usesAlpha) for (let at = ALPHA; at < data.length; at += 4) data[at] = full;
  return data;
}

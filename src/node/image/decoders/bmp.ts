import type { Raster } from '../../../core/image/bitmap.ts';
import { BMP_HEADER_BYTES, type BmpHeader, readBmpHeader } from './bmp-header.ts';
import { CUT_SHORT, type ImageFormat } from './format.ts';

export const BMP: ImageFormat = {
  name: 'BMP',
  signature: /^BM.{13}\0{3}/s,
  headerBytes: BMP_HEADER_BYTES,
  measure: readBmpHeader,
  encodedPixels,
  decode,
};

/** Fills `values` with the pixels of row `y`, counted from the top. */
type RowReader = (y: number, values: Uint32Array) => void;

const ALPHA = 3;
const END_OF_ROW = 0;
const END_OF_PICTURE = 1;
const JUMP = 2;

function encodedPixels(bytes: Buffer): Buffer[] {
  openRows(bytes, readBmpHeader(bytes));
  return [bytes];
}

async function decode(bytes: Buffer): Promise<Raster> {
  const header = readBmpHeader(bytes);
  const { width, height, masks } = header;
  const readRow = openRows(bytes, header);
  return { width, height, data: (masks.length > 0 ? applyMasks : applyPalette)(readRow, header) };
}

/** Checks that every row is there. */
function openRows(bytes: Buffer, header: BmpHeader): RowReader {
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
function expandRuns(runs: Buffer, { width, height, pixelBits }: BmpHeader): Buffer {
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

function applyPalette(readRow: RowReader, { width, height, palette }: BmpHeader): Uint8Array {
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

function applyMasks(readRow: RowReader, { width, height, masks }: BmpHeader): Raster['data'] {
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

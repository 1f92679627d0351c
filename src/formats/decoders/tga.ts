// @lunapaint/tga-codec is no substitute: it takes a spare byte of zero for alpha, and fails on a palette that starts above 0.
// tga-js makes up the pixels that a damaged file lacks.

import type { Bitmap, Size } from '../../base/bitmap.ts';
import { orient } from '../../base/orientation.ts';
import { CUT_SHORT, type ImageFormat, sizeMismatch, UnsupportedFeature } from './format.ts';

const HEADER_BYTES = 18;

export const TGA: ImageFormat = {
  name: 'TGA',
  // It has no magic number. This is a kind of palette, a kind of image that goes with it, and a pixel's bits.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the header is binary.
  signature: /^.(\0[\x02\x03\n\x0b]|\x01[\x01-\x03\t-\x0b]).{13}[\x08\x0f\x10\x18\x20]/s,
  headerBytes: HEADER_BYTES,
  measure: readHeader,
  decode,
};

interface Header extends Size {
  readonly kind: number;
  readonly runLengths: boolean;
  readonly pixelBits: number;
  readonly declaresAlpha: boolean;
  readonly rightToLeft: boolean;
  readonly topDown: boolean;
  readonly palette: {
    readonly start: number;
    readonly first: number;
    readonly count: number;
    readonly bits: number;
  };
  readonly pixelsStart: number;
}

const INDEXED = 1;
const TRUE_COLOR = 2;
const GREY = 3;
const COLOR_BITS = [15, 16, 24, 32];
/** A packet holds up to this many pixels. With this bit set, it repeats one. */
const RUN = 128;

/** Writes the red, green, blue and alpha of the pixel that is stored at `from`. */
type PixelReader = (from: number, data: Uint8Array, to: number) => void;

const bytesOf = (bits: number): number => Math.ceil(bits / 8);

function readHeader(bytes: Buffer): Header {
  if (bytes.length < HEADER_BYTES) throw new Error(CUT_SHORT);
  const [idBytes, hasPalette, type] = bytes;
  const [pixelBits, descriptor] = bytes.subarray(16, 18);
  const kind = type & 3;
  const palette = {
    start: HEADER_BYTES + idBytes,
    first: bytes.readUInt16LE(3),
    count: hasPalette ? bytes.readUInt16LE(5) : 0,
    bits: bytes[7],
  };
  if (!(kind === TRUE_COLOR ? COLOR_BITS : [8, 16]).includes(pixelBits)) {
    throw new UnsupportedFeature(`${pixelBits} bits a pixel with image type ${type}`);
  }
  if (kind === INDEXED && !COLOR_BITS.includes(palette.bits)) {
    throw new UnsupportedFeature(`a palette of ${palette.bits} bits a colour`);
  }
  if (descriptor >> 6) throw new UnsupportedFeature('interleaved rows');
  return {
    width: bytes.readUInt16LE(12),
    height: bytes.readUInt16LE(14),
    kind,
    runLengths: type > GREY,
    pixelBits,
    declaresAlpha: (descriptor & 0x0f) > 0,
    rightToLeft: (descriptor & 0x10) > 0,
    topDown: (descriptor & 0x20) > 0,
    palette,
    pixelsStart: palette.start + palette.count * bytesOf(palette.bits),
  };
}

async function decode(bytes: Buffer): Promise<Bitmap> {
  const header = readHeader(bytes);
  const { width, height, runLengths, pixelsStart } = header;
  const size = bytesOf(header.pixelBits);
  if (bytes.length - pixelsStart < (width * height * size) / (runLengths ? RUN : 1))
    throw new Error(CUT_SHORT);
  const read = pixelReader(bytes, header);
  const data = new Uint8Array(width * height * 4);
  for (let from = pixelsStart, to = 0; to < data.length; ) {
    if (from >= bytes.length) throw new Error(CUT_SHORT);
    // Without run lengths, the whole image is one packet of plain pixels.
    const packet = runLengths ? bytes[from++] : 0;
    const count = runLengths ? (packet % RUN) + 1 : width * height;
    const step = packet & RUN ? 0 : size;
    const end = from + (step * count || size);
    if (end > bytes.length) throw new Error(CUT_SHORT);
    if (to + 4 * count > data.length) throw sizeMismatch('much', header);
    for (let index = 0; index < count; index++, to += 4) read(from + index * step, data, to);
    from = end;
  }
  if (hasUnusedAlpha(data, header)) for (let at = 3; at < data.length; at += 4) data[at] = 0xff;
  const { rightToLeft, topDown } = header;
  if (topDown && !rightToLeft) return { width, height, data };
  return orient({ width, height, data }, { swap: false, mirrorX: rightToLeft, mirrorY: !topDown });
}

/** Programs leave zero in spare bits, and others store real alpha there without saying so. Only the values tell which. */
function hasUnusedAlpha(data: Uint8Array, { declaresAlpha, pixelBits }: Header): boolean {
  if (declaresAlpha && pixelBits === 32) return false;
  for (let at = 3; at < data.length; at += 4) if (data[at] > 0) return false;
  return true;
}

function pixelReader(bytes: Buffer, { kind, pixelBits, palette, declaresAlpha }: Header): PixelReader {
  if (kind === TRUE_COLOR) return colorReader(bytes, pixelBits, declaresAlpha);
  if (kind === GREY) {
    return (from, data, to) => {
      data[to] = data[to + 1] = data[to + 2] = bytes[from];
      data[to + 3] = pixelBits === 16 ? bytes[from + 1] : 0xff;
    };
  }
  const readColor = colorReader(bytes, palette.bits, declaresAlpha);
  return (from, data, to) => {
    const value = pixelBits === 16 ? bytes.readUInt16LE(from) : bytes[from];
    const index = value - palette.first;
    if (index < 0 || index >= palette.count)
      throw new Error(`it uses colour ${value}, which its palette lacks`);
    readColor(palette.start + index * bytesOf(palette.bits), data, to);
  };
}

function colorReader(bytes: Buffer, bits: number, declaresAlpha: boolean): PixelReader {
  if (bits > 16) {
    return (from, data, to) => {
      data[to] = bytes[from + 2];
      data[to + 1] = bytes[from + 1];
      data[to + 2] = bytes[from];
      data[to + 3] = bits === 32 ? bytes[from + 3] : 0xff;
    };
  }
  return (from, data, to) => {
    const word = bytes.readUInt16LE(from);
    for (let channel = 0; channel < 3; channel++) {
      data[to + channel] = Math.round((((word >> (10 - 5 * channel)) & 31) * 0xff) / 31);
    }
    data[to + 3] = bits === 16 && declaresAlpha && word < 0x8000 ? 0 : 0xff;
  };
}

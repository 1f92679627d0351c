import type { Raster, Size } from '../../../base/bitmap.ts';
import { LIMITS } from '../../../base/limits.ts';
import { DEEP_LEVELS } from '../../depth.ts';
import type { ImageFormat } from '../format.ts';
import { XpmLines, XpmStrings } from './text.ts';

export const XPM: ImageFormat = {
  name: 'XPM',
  signature: /^(\xef\xbb\xbf)?\s*(\/\*\s*XPM\s*\*\/|static\s+(const\s+)?char\s*\*)/,
  headerBytes: 65_536,
  maxBytes: LIMITS.xpmFileBytes,
  measure: (bytes) => readHeader(new XpmStrings(bytes)),
  decode,
};

export interface XpmHeader extends Size {
  readonly colors: number;
  /** How many characters stand for one pixel. */
  readonly keyLength: number;
}

/** A hot spot and the word XPMEXT may follow. Neither changes the picture. */
const HEADER = /^\s*(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})(\s|$)/;

interface KeyIndex {
  get(key: number): number | undefined;
  set(key: number, offset: number): void;
}

/** A table with a place for every possible key is several times quicker than a map. */
const LONGEST_TABLED_KEY = 3;

/** The colour that the current string defines, at 16 bits a sample. */
type ColorReader = () => ArrayLike<number>;

interface Palette {
  /** Each key's place in `samples`. */
  readonly offsets: KeyIndex;
  /** Red, green, blue and alpha: at 16 bits only if some colour needs them. */
  readonly samples: Uint8Array | Uint16Array;
}

function readHeader(strings: XpmStrings): XpmHeader {
  if (!strings.next()) throw new Error('it has no header, such as "64 64 16 1"');
  return checkedHeader(strings, HEADER.exec(strings.text())?.slice(1, 5) ?? []);
}

export function checkedHeader(strings: XpmStrings, fields: readonly string[]): XpmHeader {
  const [width, height, colors, keyLength] = fields.map(Number);
  if (!(width && height && colors && keyLength)) {
    throw strings.error(
      'the header is not four whole numbers above 0: width, height, colours and key length',
    );
  }
  if (keyLength > LIMITS.xpmKeyLength) {
    const cause = `a pixel takes ${keyLength} characters, and the limit is ${LIMITS.xpmKeyLength}`;
    throw strings.error(cause, 0, 'Save the image again from an image editor.');
  }
  return { width, height, colors, keyLength };
}

async function decode(file: Buffer): Promise<Raster> {
  const strings = new XpmStrings(file);
  const header = readHeader(strings);
  const { readColor } = await import('./colors.ts');
  return readPixels(strings, header, () => readColor(strings, header.keyLength));
}

/** After the header comes a string for each colour, and then one for each row. */
export function readPixels(strings: XpmStrings, header: XpmHeader, readColor: ColorReader): Raster {
  const { width, height, keyLength } = header;
  const { offsets, samples } = readPalette(strings, header, readColor);
  // A file that is too short for its size fails at some row, and needs no room for those after it.
  const mostPixels = Math.min(width * height, Math.floor(strings.bytes.length / keyLength));
  const data = new (samples instanceof Uint8Array ? Uint8Array : Uint16Array)(mostPixels * 4);
  for (let row = 0, to = 0; row < height; row++) {
    nextRow(strings, header, row);
    const { bytes, start } = strings;
    const end = start + width * keyLength;
    for (let at = start; at < end; at += keyLength) {
      const from = offsets.get(keyAt(bytes, at, keyLength));
      if (from === undefined) {
        const key = JSON.stringify(strings.text(at - start, keyLength));
        throw strings.error(`the pixel ${key} is not among the image's colours`, at - start);
      }
      for (let channel = 0; channel < 4; channel++) data[to++] = samples[from + channel];
    }
  }
  while (strings.next() && !/^\s*XPM(END)?EXT/.test(strings.text())) {
    if (strings instanceof XpmLines && strings.text().trim() === '') continue;
    throw strings.error(`the header gives a height of ${height}, and there are more rows`);
  }
  return { width, height, data };
}

function readPalette(strings: XpmStrings, { colors, keyLength }: XpmHeader, readColor: ColorReader): Palette {
  if (colors > LIMITS.xpmColors) {
    const cause = `the image has more than ${LIMITS.xpmColors} colours, which is the limit for an XPM`;
    throw strings.error(cause, 0, 'Save it as a PNG.');
  }
  const offsets = keyIndex(keyLength);
  const deep = new Uint16Array(colors * 4);
  for (let index = 0; index < colors; index++) {
    if (!strings.next()) throw strings.error(`the file ends after ${index} of its ${colors} colours`);
    deep.set(readColor(), index * 4);
    // Real files define a key twice, and their readers take the later colour.
    offsets.set(keyAt(strings.bytes, strings.start, keyLength), index * 4);
  }
  // Such a sample is one byte twice over, so keeping its low byte loses nothing.
  const fitsBytes = deep.every((sample) => sample % DEEP_LEVELS === 0);
  return { offsets, samples: fitsBytes ? new Uint8Array(deep) : deep };
}

function nextRow(strings: XpmStrings, { width, height, keyLength }: XpmHeader, row: number): void {
  if (!strings.next()) throw strings.error(`the file ends after ${row} of its ${height} rows`);
  const length = strings.end - strings.start;
  const wanted = width * keyLength;
  // A bare line may end in spaces that are not pixels.
  if (length > wanted && strings instanceof XpmLines && strings.text(wanted).trim() === '') return;
  if (length === wanted) return;
  throw strings.error(
    `this row's length is ${length}, and the header asks for ${wanted} (width ${width} × key length ${keyLength})`,
    Math.min(length, wanted),
  );
}

function keyIndex(keyLength: number): KeyIndex {
  if (keyLength > LONGEST_TABLED_KEY) return new Map();
  // Offsets are stored plus one, so that the table needs no filling and its unused pages take no memory.
  const table = new Int32Array(1 << (8 * keyLength));
  return {
    get: (key) => (table[key] === 0 ? undefined : table[key] - 1),
    set: (key, offset) => {
      table[key] = offset + 1;
    },
  };
}

/** A key's characters as one number. */
function keyAt(bytes: Buffer, at: number, length: number): number {
  let key = 0;
  for (let index = at; index < at + length; index++) key = key * 256 + bytes[index];
  return key;
}

import type { Raster } from '../../../../core/image/bitmap.ts';
import { LIMITS } from '../../../../core/limits.ts';
import { DEEP_LEVELS } from '../../depth.ts';
import { readColor } from './colors.ts';
import type { XpmStrings } from './text.ts';
import type { XpmHeader } from './xpm.ts';

interface KeyIndex {
  get(key: number): number | undefined;
  set(key: number, offset: number): void;
}

/** A table with a place for every possible key is several times quicker than a map. */
const LONGEST_TABLED_KEY = 3;

interface Palette {
  /** Each key's place in `samples`. */
  readonly offsets: KeyIndex;
  /** Red, green, blue and alpha: at 16 bits only if some colour needs them. */
  readonly samples: Uint8Array | Uint16Array;
}

/** Reads what follows the header: a string for each colour, then one for each row. */
export function readPixels(strings: XpmStrings, header: XpmHeader): Raster {
  const { width, height, keyLength } = header;
  const { offsets, samples } = readPalette(strings, header);
  // A file that is too short for its size fails at some row, and needs no room for those after it.
  const mostPixels = Math.min(width * height, Math.floor(strings.bytes.length / keyLength));
  const data = new (samples instanceof Uint8Array ? Uint8Array : Uint16Array)(mostPixels * 4);
  for (let row = 0, to = 0; row < height; row++) {
    nextRow(strings, header, row);
    const { bytes, start, end } = strings;
    for (let at = start; at < end; at += keyLength) {
      const from = offsets.get(keyAt(bytes, at, keyLength));
      if (from === undefined) {
        const key = JSON.stringify(strings.text(at - start, keyLength));
        throw strings.fault(`the pixel ${key} is not among the image's colours`, at - start);
      }
      for (let channel = 0; channel < 4; channel++) data[to++] = samples[from + channel];
    }
  }
  if (strings.next() && !/^\s*XPM(END)?EXT/.test(strings.text())) {
    throw strings.fault(`the header gives a height of ${height}, and there are more rows`);
  }
  return { width, height, data };
}

function readPalette(strings: XpmStrings, { colors, keyLength }: XpmHeader): Palette {
  if (colors > LIMITS.xpmColors) {
    const cause = `the image has more than ${LIMITS.xpmColors} colours, which is the limit for an XPM`;
    throw strings.fault(cause, 0, 'Save it as a PNG.');
  }
  const offsets = keyIndex(keyLength);
  const deep = new Uint16Array(colors * 4);
  for (let index = 0; index < colors; index++) {
    if (!strings.next()) throw strings.fault(`the file ends after ${index} of its ${colors} colours`);
    deep.set(readColor(strings, keyLength), index * 4);
    // Real files define a key twice, and their readers take the later colour.
    offsets.set(keyAt(strings.bytes, strings.start, keyLength), index * 4);
  }
  // Such a sample is one byte twice over, so keeping its low byte loses nothing.
  const fitsBytes = deep.every((sample) => sample % DEEP_LEVELS === 0);
  return { offsets, samples: fitsBytes ? new Uint8Array(deep) : deep };
}

function nextRow(strings: XpmStrings, { width, height, keyLength }: XpmHeader, row: number): void {
  if (!strings.next()) throw strings.fault(`the file ends after ${row} of its ${height} rows`);
  const length = strings.end - strings.start;
  const wanted = width * keyLength;
  if (length === wanted) return;
  throw strings.fault(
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

import type { Raster, Size } from '../../../../core/image/bitmap.ts';
import { LIMITS } from '../../../../core/limits.ts';
import type { ImageFormat } from '../format.ts';
import { XpmStrings } from './text.ts';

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
/** As many bytes as a number holds exactly. */
const LONGEST_KEY = 6;

function readHeader(strings: XpmStrings): XpmHeader {
  if (!strings.next()) throw new Error('it has no header, such as "64 64 16 1"');
  const [width, height, colors, keyLength] = HEADER.exec(strings.text())?.slice(1, 5).map(Number) ?? [];
  if (!(width && height && colors && keyLength)) {
    throw strings.fault(
      'the header is not four whole numbers above 0: width, height, colours and key length',
    );
  }
  if (keyLength > LONGEST_KEY) {
    const cause = `a pixel takes ${keyLength} characters, and the limit is ${LONGEST_KEY}`;
    throw strings.fault(cause, 0, 'Save the image afresh from an image editor.');
  }
  return { width, height, colors, keyLength };
}

async function decode(bytes: Buffer): Promise<Raster> {
  const { readPixels } = await import('./pixels.ts');
  const strings = new XpmStrings(bytes);
  return readPixels(strings, readHeader(strings));
}

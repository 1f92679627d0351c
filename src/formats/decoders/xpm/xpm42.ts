// MLX42's own form of XPM: bare lines in place of C strings, and colours as #RRGGBBAA.

import { LIMITS } from '../../../base/limits.ts';
import { DEEP_LEVELS } from '../../depth.ts';
import type { ImageFormat } from '../format.ts';
import { XpmLines } from './text.ts';
import { checkedHeader, readPixels, type XpmHeader } from './xpm.ts';

export const XPM42: ImageFormat = {
  name: 'XPM42',
  signature: /^(\xef\xbb\xbf)?\s*!XPM42/,
  headerBytes: 65_536,
  maxBytes: LIMITS.xpmFileBytes,
  measure: (bytes) => readHeader(new XpmLines(bytes)),
  async decode(bytes) {
    const lines = new XpmLines(bytes);
    const header = readHeader(lines);
    return readPixels(lines, header, () => readColor(lines, header));
  },
};

interface Header extends XpmHeader {
  readonly isGrey: boolean;
}

/** Early versions of MLX42 have no key length. The mode is `c` for colour or `m` for grey. */
const HEADER = /^\s*(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})(?:\s+(\d{1,9}))?\s+([cm])\s*$/;
const COLOR = /^\s+#([\da-f]{6}|[\da-f]{8})\s*$/i;
const GREY_WEIGHTS = [0.299, 0.587, 0.114];

function readHeader(lines: XpmLines): Header {
  while (lines.next() && !lines.text().includes('!XPM42'));
  const fields = lines.next() ? HEADER.exec(lines.text()) : null;
  if (!fields)
    throw lines.error(
      'the header is not width, height, colours, key length and c or m, as in "64 64 16 1 c"',
    );
  const [, width, height, colors, keyLength = '1', mode] = fields;
  return { ...checkedHeader(lines, [width, height, colors, keyLength]), isGrey: mode === 'm' };
}

/** At 16 bits a sample. */
function readColor(lines: XpmLines, { keyLength, isGrey }: Header): number[] {
  const digits = COLOR.exec(lines.text(keyLength))?.[1];
  if (!digits) throw lines.error('this is not a key and a colour, as in "a #FF8000FF"');
  const samples = [...Buffer.from(digits.padEnd(8, 'f'), 'hex')];
  if (isGrey) {
    // MLX42 rounds each share down, in single precision.
    const shares = GREY_WEIGHTS.map((weight, at) =>
      Math.floor(Math.fround(Math.fround(weight) * samples[at])),
    );
    samples.fill(shares[0] + shares[1] + shares[2], 0, 3);
  }
  return samples.map((sample) => sample * DEEP_LEVELS);
}

import type { Raster, Size } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { CUT_SHORT, type ImageFormat, sizeMismatch, UnsupportedFeature } from './format.ts';

export const PPM: ImageFormat = {
  name: 'PPM',
  signature: /^(\xef\xbb\xbf)?\s*P[36][\s#]/,
  headerBytes: 65_536,
  measure: readHeader,
  encodedPixels,
  decode,
};

interface Header extends Size {
  readonly isText: boolean;
  /** The value of a full channel: the format's "maxval". */
  readonly white: number;
  /** Just past the last digit of `white`. */
  readonly end: number;
}

const FIELD = String.raw`(?:\s|#[^\r\n]*[\r\n])+(\d+)`;
const HEADER = new RegExp(String.raw`^[^P]*P([36])${FIELD}${FIELD}${FIELD}(?=[\s#])`);
/** Enough of the bytes before or after the pixels to tell what they are. */
const PEEK_BYTES = 256;

const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const COMMENT = 35;
const ZERO = 48;
const LONGEST_QUOTE = 20;

function readHeader(bytes: Buffer): Header {
  const fields = HEADER.exec(bytes.toString('latin1', 0, PPM.headerBytes));
  if (!fields) throw new Error('its header is not three whole numbers: width, height and largest value');
  const [kind, width, height, white] = fields.slice(1).map(Number);
  if (white < 1 || white > 0xffff) throw new Error(`its largest value is ${white}, not from 1 to 65535`);
  return { width, height, isText: kind === 3, white, end: fields[0].length };
}

function encodedPixels(bytes: Buffer): Buffer[] {
  const header = readHeader(bytes);
  return [Buffer.from(`${header.white}`), readSamples(bytes, header)];
}

async function decode(bytes: Buffer): Promise<Raster> {
  const header = readHeader(bytes);
  const { width, height, white } = header;
  const samples = readSamples(bytes, header);
  const isDeep = white > 0xff;
  const full = isDeep ? 0xffff : 0xff;
  const data = new (isDeep ? Uint16Array : Uint8Array)(width * height * 4).fill(full);
  const levels = Uint16Array.from({ length: white + 1 }, (_, value) => Math.round((value * full) / white));
  for (let from = 0, to = 0; to < data.length; to++) {
    if ((to & 3) === 3) continue;
    const value = isDeep ? (samples[from++] << 8) | samples[from++] : samples[from++];
    if (value > white) throw new Error(`it holds the value ${value}, and its header allows up to ${white}`);
    data[to] = levels[value];
  }
  return { width, height, data };
}

/** Red, green and blue as a binary PPM holds them: one byte each, or two with the high one first. */
function readSamples(bytes: Buffer, header: Header): Buffer {
  const { width, height, white, isText, end } = header;
  const count = width * height * 3;
  if (isText) return readTextSamples(bytes, end, count, white);

  const length = white > 0xff ? 2 * count : count;
  const readings = possibleBodies(bytes, end, length).filter((body) => body.length >= length);
  if (readings.length === 0) throw new Error(CUT_SHORT);
  const exact = readings.find((body) => body.length === length);
  if (exact) return exact;
  const rest = (body: Buffer): string => body.toString('latin1', length, length + PEEK_BYTES);
  const [first, ...others] = readings
    .filter((body) => /^(\r?\n)+$/.test(rest(body)))
    .map((body) => body.subarray(0, length));
  if (first && others.every((other) => other.equals(first))) return first;
  if (first) throw new Error('its line ends cannot be told from its pixels');
  if (PPM.signature.test(rest(readings[0]))) throw new UnsupportedFeature('several pictures in one file');
  throw sizeMismatch('much', header);
}

/** By the format, one byte separates the header from the pixels. Programs also put a longer line end there. */
function possibleBodies(bytes: Buffer, end: number, length: number): Buffer[] {
  const lineEnd = /^[ \t]*(#[^\r\n]*)?\r?\n/.exec(bytes.toString('latin1', end, end + PEEK_BYTES))?.[0];
  if (!lineEnd) return [bytes.subarray(end + 1)];
  const body = bytes.subarray(end + lineEnd.length);
  if (!lineEnd.endsWith('\r\n')) return [bytes.subarray(end + 1), body];
  if (body.length > length) refuseTextMode(body, length);
  return bytes.subarray(0, end).includes('\r\n') ? [body] : [bytes.subarray(end + 1), body];
}

/** A file opened in text mode on Windows gets a return before every line feed, among its pixels too. */
function refuseTextMode(body: Buffer, length: number): void {
  if (!body.subarray(0, length + 1).includes(LINE_FEED)) return;
  if (body.some((byte, at) => byte === LINE_FEED && body[at - 1] !== RETURN)) return;
  throw new GridcastError({
    code: 'damaged-image',
    cause: 'this PPM was written in text mode, which added bytes to its pixels',
    remedy: 'Write it again in binary mode, as with fopen(path, "wb") or std::ios::binary.',
  });
}

const isBlank = (byte: number): boolean => byte === SPACE || (byte >= TAB && byte <= RETURN);

/** The numbers of a text PPM, laid out as in a binary one. It reads bytes, since a large frame is too long for a string. */
function readTextSamples(bytes: Buffer, start: number, count: number, white: number): Buffer {
  if (bytes.length - start < 2 * count) throw new Error(CUT_SHORT);
  const samples = Buffer.alloc(white > 0xff ? 2 * count : count);
  let filled = 0;
  for (let at = skipBlanks(bytes, start); at < bytes.length; at = skipBlanks(bytes, at)) {
    const word = at;
    let value = 0;
    for (; at < bytes.length && !isBlank(bytes[at]) && bytes[at] !== COMMENT; at++) {
      const digit = bytes[at] - ZERO;
      value = digit >= 0 && digit <= 9 ? value * 10 + digit : Number.POSITIVE_INFINITY;
    }
    if (value > white) throw badWord(bytes, word, at, `which is not a whole number from 0 to ${white}`);
    if (filled === samples.length) throw badWord(bytes, word, at, 'after the last pixel');
    if (white > 0xff) samples[filled++] = value >> 8;
    samples[filled++] = value;
  }
  if (filled < samples.length) throw new Error(CUT_SHORT);
  return samples;
}

/** Steps over white space and comments. */
function skipBlanks(bytes: Buffer, at: number): number {
  for (let inComment = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === COMMENT) inComment = true;
    else if (byte === LINE_FEED || byte === RETURN) inComment = false;
    else if (!inComment && !isBlank(byte)) break;
  }
  return at;
}

function badWord(bytes: Buffer, start: number, end: number, problem: string): Error {
  let line = 1;
  for (let at = 0; at < start; at++) if (bytes[at] === LINE_FEED) line++;
  const word = bytes.toString('utf8', start, Math.min(end, start + LONGEST_QUOTE));
  return new Error(`line ${line} has ${JSON.stringify(word)}, ${problem}`);
}

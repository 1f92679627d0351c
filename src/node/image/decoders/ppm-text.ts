// The numbers of a text PPM, read from its bytes: a large frame is longer than a string can be.

import { CUT_SHORT } from './format.ts';

const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const COMMENT = 35;
const ZERO = 48;
const LONGEST_QUOTE = 20;

const isBlank = (byte: number): boolean => byte === SPACE || (byte >= TAB && byte <= RETURN);

/** Exactly `count` numbers up to `white`, from `start` on, laid out as in a binary PPM. */
export function readTextSamples(bytes: Buffer, start: number, count: number, white: number): Buffer {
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

function badWord(bytes: Buffer, start: number, end: number, fault: string): Error {
  let line = 1;
  for (let at = 0; at < start; at++) if (bytes[at] === LINE_FEED) line++;
  const word = bytes.toString('utf8', start, Math.min(end, start + LONGEST_QUOTE));
  return new Error(`line ${line} has ${JSON.stringify(word)}, ${fault}`);
}

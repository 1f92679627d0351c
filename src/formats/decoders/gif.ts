// omggif and gifuct-js are no substitutes: both make up the pixels that a damaged file lacks, and omggif prints to stdout.

import type { Bitmap, Size } from '../../base/bitmap.ts';
import { CUT_SHORT, type ImageFormat, sizeMismatch, UNDECODABLE } from './format.ts';

export const GIF: ImageFormat = {
  name: 'GIF',
  signature: /^GIF8[79]a/,
  measure,
  isAnimated(bytes) {
    const [, second] = readFrames(bytes);
    return second !== undefined;
  },
  decode,
};

interface GifFrame extends Size {
  readonly left: number;
  readonly top: number;
  readonly interlaced: boolean;
  /** Each colour's red, green and blue. */
  readonly palette: Buffer;
  readonly transparentIndex: number | undefined;
  /** The bits of an index in the palette. */
  readonly indexBits: number;
  /** Where the blocks of its LZW codes start. */
  readonly codesStart: number;
}

const SCREEN_END = 13;
const EXTENSION = 0x21;
const GRAPHIC_CONTROL = 0xf9;
const IMAGE = 0x2c;
const TRAILER = 0x3b;
/** Some programs put one between blocks. */
const SPARE_ZERO = 0;
const MOST_CODE_BITS = 12;
const MOST_CODES = 1 << MOST_CODE_BITS;
/** The first row and the step of each pass. */
const INTERLACED_PASSES = [
  [0, 8],
  [4, 8],
  [2, 4],
  [1, 2],
];

/** As in browsers, a first frame that overhangs the logical screen enlarges it. */
function measure(bytes: Buffer): Size {
  const [{ left, top, width, height }] = readFrames(bytes);
  return {
    width: Math.max(bytes.readUInt16LE(6), left + width),
    height: Math.max(bytes.readUInt16LE(8), top + height),
  };
}

/** Gives one frame or more. As in browsers, after the first the file may end with anything in place of its trailer. */
function* readFrames(bytes: Buffer): Generator<GifFrame> {
  let at = 0;
  const take = (length: number): Buffer => {
    at += length;
    if (at > bytes.length) throw new Error(CUT_SHORT);
    return bytes.subarray(at - length, at);
  };
  const takePalette = (flags: number): Buffer | undefined =>
    flags & 0x80 ? take(6 << (flags & 7)) : undefined;
  const skipBlocks = (): void => {
    while (bytes[at] > 0) at += bytes[at] + 1;
    at++;
  };

  const sharedPalette = takePalette(take(SCREEN_END)[10]);
  let transparentIndex: number | undefined;
  let hasFrame = false;
  while (!hasFrame || [EXTENSION, IMAGE, SPARE_ZERO].includes(bytes[at])) {
    const [kind] = take(1);
    if (kind === EXTENSION) {
      if (take(1)[0] === GRAPHIC_CONTROL) transparentIndex = bytes[at + 1] & 1 ? bytes[at + 4] : undefined;
      skipBlocks();
    } else if (kind === IMAGE) {
      const descriptor = take(9);
      const [left, top, width, height] = [0, 2, 4, 6].map((offset) => descriptor.readUInt16LE(offset));
      const palette = takePalette(descriptor[8]) ?? sharedPalette;
      if (!palette) throw new Error('its palette is missing');
      const [indexBits] = take(1);
      const codesStart = at;
      skipBlocks();
      const interlaced = (descriptor[8] & 0x40) > 0;
      yield { left, top, width, height, interlaced, palette, transparentIndex, indexBits, codesStart };
      hasFrame = true;
    } else if (kind !== SPARE_ZERO) {
      throw new Error(kind === TRAILER ? 'it has no pixel data' : `there is no block at byte ${at - 1}`);
    }
  }
}

/** What the frame does not cover is transparent. */
async function decode(bytes: Buffer): Promise<Bitmap> {
  const [frame] = [...readFrames(bytes)];
  const { palette, transparentIndex } = frame;
  const indices = expandCodes(bytes, frame);
  const { width, height } = measure(bytes);
  const data = new Uint8Array(width * height * 4);
  let from = 0;
  for (const [first, step] of frame.interlaced ? INTERLACED_PASSES : [[0, 1]]) {
    for (let y = first; y < frame.height; y += step) {
      for (let x = 0, to = 4 * ((frame.top + y) * width + frame.left); x < frame.width; x++, to += 4) {
        const index = indices[from++];
        if (index === transparentIndex) continue;
        if (3 * index >= palette.length)
          throw new Error(`it uses colour ${index} of a palette of ${palette.length / 3}`);
        for (let channel = 0; channel < 3; channel++) data[to + channel] = palette[3 * index + channel];
        data[to + 3] = 0xff;
      }
    }
  }
  return { width, height, data };
}

/** Undoes LZW. Each code above the first few stands for a stretch of what has been written already. */
function expandCodes(bytes: Buffer, frame: GifFrame): Uint16Array {
  const { indexBits } = frame;
  if (indexBits < 1 || indexBits >= MOST_CODE_BITS) throw new Error(UNDECODABLE);
  const [clear, end] = [1 << indexBits, (1 << indexBits) + 1];
  const indices = new Uint16Array(frame.width * frame.height);
  const [starts, lengths] = [new Int32Array(MOST_CODES), new Int32Array(MOST_CODES)];
  const readCode = codeReader(bytes, frame.codesStart);
  let nextCode = end + 1;
  let codeBits = indexBits + 1;
  for (let to = 0; to < indices.length; ) {
    const code = readCode(codeBits);
    if (code === undefined || code === end) throw sizeMismatch('little', frame);
    if (code === clear) {
      [nextCode, codeBits] = [end + 1, indexBits + 1];
      continue;
    }
    if (code >= nextCode) throw new Error(UNDECODABLE);
    const length = code < clear ? 1 : lengths[code];
    if (code < clear) indices[to] = code;
    else for (let index = 0; index < length; index++) indices[to + index] = indices[starts[code] + index];
    if (nextCode < MOST_CODES) {
      // The new code is this stretch and the index that will follow it.
      starts[nextCode] = to;
      lengths[nextCode] = length + 1;
      if (nextCode++ >= 1 << codeBits) codeBits++;
    }
    to += length;
  }
  return indices;
}

/** Reads codes, low bits first, from blocks that each start with their length. Gives nothing after the last. */
function codeReader(bytes: Buffer, at: number): (bits: number) => number | undefined {
  let [held, heldBits, leftInBlock] = [0, 0, 0];
  return (bits) => {
    for (; heldBits < bits; heldBits += 8, leftInBlock--) {
      leftInBlock ||= bytes[at++];
      if (leftInBlock === 0) return undefined;
      if (at >= bytes.length) throw new Error(CUT_SHORT);
      held |= bytes[at++] << heldBits;
    }
    const code = held & ((1 << bits) - 1);
    held >>= bits;
    heldBits -= bits;
    return code;
  };
}

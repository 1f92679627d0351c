// Animations, and files that gridcast cannot decode, are compared by their bytes.

import { closeSync, openSync, readSync } from 'node:fs';
import { extname } from 'node:path';
import { MIB } from '../base/limits.ts';
import { pixelChunks } from '../formats/png/chunks.ts';
import { attempt, statOf } from '../io/identity.ts';
import { peekFile, readFileStart } from '../io/read.ts';
import { explainingFailure } from '../io/system-error.ts';
import { isNpy, isNpz } from '../outputs/ownership.ts';
import type { Verdict } from './results.ts';

const IMAGES =
  'apng avif dds exr hdr heic heif ico jp2 jxl ktx ktx2 pam pbm pcx pfm pgm pnm psd qoi svg tif tiff xbm';
const VIDEOS = 'avi flv m4v mkv mov mp4 mpeg mpg ogv webm wmv y4m';
const ARRAYS = 'bin h5 hdf5 mat npy npz raw rgb rgba yuv';
/** A dataset's legends, transforms and poses, and scenes that are too broken to be recognised. */
const TABLES = 'csv json jsonc jsonl tsv yaml yml';
const EXTENSIONS = new Set([IMAGES, VIDEOS, ARRAYS, TABLES].join(' ').split(' '));

const LARGEST_PEEKED_BYTES = 8 * MIB;

export function isComparedByBytes(file: string): boolean {
  return EXTENSIONS.has(extname(file).slice(1).toLowerCase());
}

/** Compares NumPy arrays by type, shape and values, and any other files by their bytes. */
export async function compareData(expected: string, actual: string): Promise<Verdict> {
  const verdict = compareBytes(expected, actual);
  if (verdict.status !== 'unequal' || ![isNpy, isNpz].some((is) => is(expected) && is(actual)))
    return verdict;
  const reason = await (await import('./arrays/compare.ts')).arrayDifference(expected, actual);
  return reason === undefined ? { status: 'same' } : { ...verdict, reason };
}

export function compareBytes(expected: string, actual: string): Verdict {
  const [expectedBytes, actualBytes] = [expected, actual].map((file) => {
    // This throws if the file is missing or is not a regular file.
    readFileStart(file, 0);
    return Number(statOf(file)?.size);
  });
  const shared = Math.min(expectedBytes, actualBytes);
  let offset = 0;
  while (offset < shared) {
    const length = Math.min(MIB, shared - offset);
    const [ours, theirs] = [expected, actual].map((file, side) => readPiece(file, offset, length, side));
    if (!ours.equals(theirs)) {
      offset += ours.findIndex((byte, index) => byte !== theirs[index]);
      break;
    }
    offset += length;
  }
  const isSame = offset === shared && expectedBytes === actualBytes;
  return isSame ? { status: 'same' } : { status: 'unequal', offset, expectedBytes, actualBytes };
}

/** Whether two files are the same valid PNG, byte for byte. Most pairs in two folders are, and this allocates little. */
export function isSamePng(expected: string, actual: string): boolean {
  if (statOf(expected)?.size !== statOf(actual)?.size || compareBytes(expected, actual).status !== 'same')
    return false;
  const bytes = peekFile(expected, LARGEST_PEEKED_BYTES);
  return !!bytes && !!attempt(() => [...pixelChunks(bytes)].some(({ type }) => type === 'IDAT'));
}

/** A buffer for each side. Files are read in pieces, since a video can be larger than memory. */
const pieces: Buffer[] = [];

function readPiece(file: string, offset: number, length: number, side: number): Buffer {
  return explainingFailure(file, 'read', () => {
    const descriptor = openSync(file, 'r');
    try {
      pieces[side] ??= Buffer.alloc(MIB);
      return pieces[side].subarray(0, readSync(descriptor, pieces[side], 0, length, offset));
    } finally {
      closeSync(descriptor);
    }
  });
}

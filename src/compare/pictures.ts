// The files that show a failure: its diff image, and its pictures for a report.

import { dirname, join } from 'node:path';
import { GridcastError } from '../errors.ts';
import { makeFolder } from '../files/folder.ts';
import { readFileStart } from '../files/read.ts';
import { writeAtomically } from '../files/write.ts';
import type { Bitmap } from '../image/bitmap.ts';
import { toBitmap } from '../image/depth.ts';
import { PNG_SIGNATURE } from '../image/png/chunks.ts';
import { encodePng } from '../image/png/encoder.ts';
import type { Stamp } from '../image/png/stamp.ts';
import type { Comparison } from './pair.ts';
import type { Outcome } from './results.ts';
import type { Side } from './side.ts';

export interface Destinations {
  readonly diffImage?: { readonly file: string; readonly stamp: Stamp };
  /** A temporary folder for a report's pictures, and a number that no other outcome of the run has. */
  readonly gallery?: { readonly folder: string; readonly index: number };
}

export async function toOutcome(
  name: string,
  { verdict, expected, actual, drawDiff }: Comparison,
  { diffImage, gallery }: Destinations,
): Promise<Outcome> {
  if (verdict.status === 'same') return { name, ...verdict };
  let diff = drawDiff && diffImage && save(diffImage.file, drawDiff(), diffImage.stamp);
  if (!gallery) return { name, ...verdict };
  const temporary = (side: string): string => join(gallery.folder, `${gallery.index}-${side}.png`);
  diff ??= drawDiff && save(temporary('diff'), drawDiff());
  const pictures = {
    expected: expected && (await pngOf(expected, temporary('expected'))),
    actual: actual && (await pngOf(actual, temporary('actual'))),
    diff,
  };
  return { name, ...verdict, pictures };
}

/** A verdict that needed no pixels stands, report or not, even if there are none to show. */
export async function ifReadable<Value>(read: () => Value | Promise<Value>): Promise<Value | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof GridcastError) return undefined;
    throw error;
  }
}

async function pngOf({ file, pixels }: Side, temporary: string): Promise<string | undefined> {
  if (file && readFileStart(file, PNG_SIGNATURE.length).toString('latin1') === PNG_SIGNATURE) return file;
  const raster = await ifReadable(pixels);
  return raster && save(temporary, toBitmap(raster));
}

function save(file: string, bitmap: Bitmap, stamp?: Stamp): string {
  makeFolder(dirname(file));
  writeAtomically(file, (write) => write(encodePng(bitmap, stamp)));
  return file;
}

// The files that show a failure: its diff image, and its pictures for a report.

import { dirname } from 'node:path';
import { GridcastError } from '../../core/errors.ts';
import { PNG_SIGNATURE } from '../../core/image/png/encoder.ts';
import { makeFolder } from '../files/folder.ts';
import { readFileStart } from '../files/read.ts';
import { writeAtomically } from '../files/write.ts';
import { toBitmap } from '../image/depth.ts';
import type { Stamp } from '../image/png/stamp.ts';
import { pngBytes } from '../image/png/write.ts';
import type { Gallery } from './gallery.ts';
import type { Comparison } from './pair.ts';
import type { Outcome, RunContext } from './results.ts';
import type { Side } from './side.ts';

export interface Destinations extends Pick<RunContext, 'gallery' | 'whileWriting'> {
  readonly diffImage?: { readonly file: string; readonly stamp: Stamp };
}

export async function toOutcome(
  name: string,
  { verdict, expected, actual, drawDiff }: Comparison,
  destinations: Destinations,
): Promise<Outcome> {
  if (verdict.status === 'same') return { name, ...verdict };
  const { diffImage, gallery } = destinations;
  if (drawDiff && diffImage)
    await savePng(diffImage.file, pngBytes(drawDiff(), diffImage.stamp), destinations);
  if (!gallery) return { name, ...verdict };
  const pictures = {
    expected: expected && (await pngOf(expected, gallery)),
    actual: actual && (await pngOf(actual, gallery)),
    diff: drawDiff && (diffImage?.file ?? gallery.add(pngBytes(drawDiff()))),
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

async function pngOf({ file, pixels }: Side, gallery: Gallery): Promise<string | undefined> {
  if (file && readFileStart(file, PNG_SIGNATURE.length).toString('latin1') === PNG_SIGNATURE) return file;
  const raster = await ifReadable(pixels);
  return raster && gallery.add(pngBytes(toBitmap(raster)));
}

/** Takes finished bytes, so that its temporary file exists only for a moment. */
export async function savePng(
  file: string,
  png: Uint8Array,
  { whileWriting = (work) => work() }: Destinations,
): Promise<void> {
  makeFolder(dirname(file));
  await whileWriting(async () => writeAtomically(file, (write) => write(png)));
}

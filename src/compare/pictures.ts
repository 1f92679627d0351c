// The files that show a failure: its diff image, and its images for a report.

import { extname, join } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { toBitmap } from '../formats/depth.ts';
import { PNG_SIGNATURE } from '../formats/png/encoder.ts';
import { pngBytes } from '../formats/png/write.ts';
import { readFileStart } from '../io/read.ts';
import type { Output, ProducedOutput } from '../outputs/plan.ts';
import type { PngSource } from '../render/draw.ts';
import type { Gallery } from './gallery.ts';
import type { Comparison } from './pair.ts';
import type { Outcome } from './results.ts';
import type { Side } from './side.ts';

export type DiffImage = Output & { readonly role: 'diff' | 'folder diff' };

/** The diff image of a pair in two folders. Other extensions are kept, so that wall.bmp and wall.png get one each. */
export function diffImageIn(folder: string, name: string): DiffImage {
  const file = join(folder, extname(name).toLowerCase() === '.png' ? name : `${name}.png`);
  return { file, role: 'folder diff', namedBy: 'gridcast' };
}

/** The PNG is encoded in advance, so that its temporary file exists only for a moment. */
export function withPixels(output: DiffImage, diff: PngSource): ProducedOutput {
  const png = pngBytes(diff, { role: output.role });
  return { ...output, produce: (write) => write(png) };
}

/** `diffImage` is where the pair's diff image has been written, if anywhere. */
export async function toOutcome(
  name: string,
  { verdict, expected, actual, drawDiff }: Comparison,
  gallery?: Gallery,
  diffImage?: string,
): Promise<Outcome> {
  if (verdict.status === 'same' || !gallery) return { name, ...verdict };
  const drawn = actual?.drawn ?? expected?.drawn;
  const pictures = {
    expected: expected && (await pngOf(expected, gallery)),
    actual: actual && (await pngOf(actual, gallery)),
    diff: drawDiff && (diffImage ?? gallery.add(pngBytes(drawDiff()))),
    camera: drawn && JSON.stringify([drawn.scene.file, drawn.state.pose, drawn.state.camera]),
  };
  return { name, ...verdict, pictures };
}

/** Returns undefined for an image that cannot be read. Only a report needs it, and that must not change a verdict. */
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

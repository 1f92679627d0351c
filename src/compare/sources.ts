// How each of two things that were named is compared: as a level to render, as an image, or by its bytes.

import type { Bitmap } from '../base/bitmap.ts';
import { given } from '../base/entries.ts';
import { openImage } from '../formats/decode.ts';
import { FORMATS, formatByName } from '../importers/formats.ts';
import { attempt } from '../io/identity.ts';
import { classify } from '../loading/classify.ts';
import type { Scene } from '../render/model/scene.ts';
import type { LoadOptions } from '../scene/options.ts';
import { isComparedByBytes } from './bytes.ts';

/** The path of an image or a scene file, a loaded scene, or pixels. */
export type Source = string | Scene | Bitmap;

/** Which sides are level files to render. An image is never read as a grid here, and neither are two CSV files. */
export function drawnSides(sources: readonly Source[]): Promise<boolean[]> {
  const mayBeDrawn = !sources.every(hasNoPixels);
  return Promise.all(sources.map((source) => mayBeDrawn && typeof source === 'string' && isDrawn(source)));
}

async function isDrawn(file: string): Promise<boolean> {
  const format = formatByName(file);
  if (format) return format !== FORMATS.image;
  return !attempt(() => openImage(file)) && (await classify(file)) !== undefined;
}

export function hasNoPixels(source: Source): source is string {
  return typeof source === 'string' && isComparedByBytes(source) && !formatByName(source)?.isSearched;
}

/** Whether one view alone decides the result, instead of the whole level. */
export function isOneView({ shot, lookAt, pose }: LoadOptions): boolean {
  return shot !== undefined || lookAt !== undefined || Object.keys(given(pose)).length > 0;
}

// One side of a comparison: an image file, pixels in memory, or a view of a scene.

import { GridcastError } from '../errors.ts';
import type { Bitmap, Raster, Size } from '../image/bitmap.ts';
import { type ImageFile, openImage } from '../image/decode.ts';
import { type Renderer, scaledSize } from '../render/renderer.ts';
import { type Surface, surfaceOf } from '../render/surface.ts';
import type { Scene, View } from '../scene/scene.ts';

/** What each pixel of a frame shows. */
export interface Labels {
  readonly labels: Uint32Array;
  surfaceOf(label: number): Surface;
}

export interface Side extends Size {
  readonly file?: string;
  readonly image?: ImageFile;
  /** Decoded or drawn at the first call. */
  pixels(): Promise<Raster>;
  labels?(): Labels;
}

export function fileSide(file: string): Side {
  const image = openImage(file);
  return { width: image.width, height: image.height, file, image, pixels: once(() => image.decodeExact()) };
}

export function bitmapSide(bitmap: Bitmap): Side {
  const { width, height, data } = bitmap;
  if (
    ![width, height].every((side) => Number.isInteger(side) && side > 0) ||
    data.length !== width * height * 4
  ) {
    throw new GridcastError({
      cause: `cannot compare ${data.length} bytes as a ${width}×${height} picture`,
      remedy: 'Give four bytes a pixel.',
    });
  }
  return { width, height, pixels: async () => bitmap };
}

export function sceneSide(scene: Scene, renderer: Renderer, view: View, scale = 1): Side {
  return {
    ...scaledSize(view.camera, scale),
    pixels: once(async () => renderer.render(view, scale)),
    labels: () => ({
      labels: renderer.renderLabels(view, scale),
      surfaceOf: (label) => surfaceOf(scene, label),
    }),
  };
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

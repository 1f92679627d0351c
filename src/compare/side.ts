// One side of a comparison: an image file, pixels in memory, or a view of a scene.

import { GridcastError } from '../errors.ts';
import type { Bitmap, Raster } from '../image/bitmap.ts';
import { type ImageFile, openImage } from '../image/decode.ts';
import { type Renderer, scaledSize } from '../render/renderer.ts';
import { type Surface, surfaceOf } from '../render/surface.ts';
import type { Scene, View } from '../scene/scene.ts';
import type { Size } from './results.ts';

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
  const size = scaledSize(view.camera, scale);
  const enlarged = (frame: Uint32Array): Uint32Array => enlarge(frame, view.camera, scale);
  return {
    ...size,
    pixels: once(async () => {
      const frame = enlarged(new Uint32Array(renderer.render(view).data.buffer));
      return { ...size, data: new Uint8Array(frame.buffer) };
    }),
    labels: () => ({
      labels: enlarged(renderer.renderLabels(view)),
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

function enlarge(frame: Uint32Array, { width, height }: Size, scale: number): Uint32Array {
  if (scale === 1) return frame;
  const large = new Uint32Array(frame.length * scale * scale);
  for (let y = 0, at = 0; y < height * scale; y++) {
    const row = Math.floor(y / scale) * width;
    for (let x = 0; x < width; x++, at += scale) large.fill(frame[row + x], at, at + scale);
  }
  return large;
}

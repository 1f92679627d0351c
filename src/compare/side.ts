// One side of a comparison: an image file, pixels in memory, or a view of a scene.

import type { Bitmap, Raster, Size } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { type ImageFile, openImage } from '../formats/decode.ts';
import { drawColors, drawSurfaceIds, scaledSize } from '../render/draw.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import { type Surface, surfaceOf } from '../render/surface.ts';
import type { ChangeKind } from './results.ts';

/** What each pixel of a frame shows. */
export interface SurfaceMap {
  readonly ids: Uint32Array;
  surfaceOf(id: number): Surface;
}

/** Differing pixels, shared out among the edits that explain them. */
export interface Causes {
  readonly counts: ReadonlyMap<{ readonly kind: ChangeKind; readonly what: string }, number>;
  /** 1 for each pixel that no edit explains. */
  readonly rest: Uint8Array;
}

export interface Side extends Size {
  readonly file?: string;
  readonly image?: ImageFile;
  /** For a view of a scene. */
  readonly drawn?: { readonly scene: Scene; readonly state: FrameState; readonly scale: number };
  /** Decoded or drawn at the first call. */
  pixels(): Promise<Raster>;
  surfaces?(): SurfaceMap;
  /** If the other side's scene is known: the edits that made the pixels of `mask` differ from its image. */
  causes?(mask: Uint8Array, expected: Raster): Causes | undefined;
  /** Frees a file's decoded pixels, which must not be used afterwards. */
  release?(): void;
}

export function fileSide(file: string): Side {
  const image = openImage(file);
  let raster: Raster | undefined;
  const pixels = once(async () => {
    raster = await image.decodeExact();
    return raster;
  });
  return {
    width: image.width,
    height: image.height,
    file,
    image,
    pixels,
    release: () => raster && free(raster.data),
  };
}

/** Smaller arrays are not worth it, and may lie in Node's pool. */
const LEAST_FREED_BYTES = 65_536;

/**
 * Each decoded image has a new buffer, and these would pile up before the garbage collector ran. Transferring a buffer
 * to a closed port frees it at once, like `ArrayBuffer.transfer(0)`, which Node 20 lacks.
 */
function free({ buffer, byteOffset, byteLength }: Raster['data']): void {
  if (byteLength < LEAST_FREED_BYTES || byteOffset > 0) return;
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, [buffer as ArrayBuffer]);
}

export function bitmapSide(bitmap: Bitmap): Side {
  const { width, height, data } = bitmap;
  if (
    ![width, height].every((side) => Number.isInteger(side) && side > 0) ||
    data.length !== width * height * 4
  ) {
    throw new GridcastError({
      code: 'bad-bitmap',
      cause: `cannot compare ${data.length} bytes as a ${width}×${height} image`,
      remedy: 'Give four bytes a pixel.',
    });
  }
  return { width, height, pixels: async () => bitmap };
}

export function sceneSide(scene: Scene, state: FrameState, scale = 1): Side {
  return {
    ...scaledSize(state.camera, scale),
    drawn: { scene, state, scale },
    pixels: once(async () => drawColors(scene, state, { scale })),
    surfaces: () => ({
      ids: drawSurfaceIds(scene, state, { scale }),
      surfaceOf: (id) => surfaceOf(scene, id, state),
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

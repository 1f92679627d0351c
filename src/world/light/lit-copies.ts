// A patch whose texture is fine enough to hide it gets a copy of that texture with the light already in it, a texel at
// a time. Drawing it then costs what an unlit surface does. The kernels fill each copy when it is first seen.

import {
  COPY_IS_EMPTY,
  LANES,
  LARGEST_LIT_COPY,
  PATCH_COPY,
  PATCH_COPY_STATE,
} from '../../kernels/layout.ts';
import type { Picture, Texture } from '../../scene/scene.ts';
import { type Address, allocate } from '../../wasm/memory.ts';
import { writePictureRecord } from '../atlas.ts';

/** Coarser texels would show as steps in the light. */
const FEWEST_TEXELS = 32;
/** A world that needs more has no copies at all. */
const MOST_TEXELS = 1 << 26;

export interface LitCopy {
  readonly patch: Address;
  readonly picture: Picture;
}

/** A sprite's light is the same all across it, so only its rows need to be fine. */
export function takesLitCopy({ picture, animation, oddPicture }: Texture, isSprite: boolean): boolean {
  const { width, height } = picture;
  const isFine = (isSprite ? height : Math.min(width, height)) >= FEWEST_TEXELS;
  return isFine && Math.max(width, height) <= LARGEST_LIT_COPY && !animation && !oddPicture;
}

/** Memory is only reserved here: a copy that is never seen is never touched. */
export function reserveLitCopies(memory: WebAssembly.Memory, copies: readonly LitCopy[]): void {
  if (copies.reduce((sum, { picture }) => sum + picture.width * picture.height, 0) > MOST_TEXELS) return;
  const strideOf = ({ width }: Picture): number => Math.ceil(width / LANES) * LANES;
  const bytesOf = (picture: Picture): number => strideOf(picture) * picture.height * 4;
  let texels = allocate(
    memory,
    copies.reduce((sum, { picture }) => sum + bytesOf(picture), 0),
  );
  const view = new DataView(memory.buffer);
  for (const { patch, picture } of copies) {
    writePictureRecord(view, patch + PATCH_COPY, picture, texels, strideOf(picture));
    view.setInt32(patch + PATCH_COPY_STATE, COPY_IS_EMPTY, true);
    texels += bytesOf(picture);
  }
}

// Removes the texels that no frame can show: the unused parts of an atlas, and the colour of transparent texels.

import type { Bitmap } from '../../base/bitmap.ts';
import type { Picture, Texture } from '../../render/model/scene.ts';

/** Pictures that shared a bitmap still share one, so overlapping rectangles take no more room than before. */
export function trimTextures(textures: readonly Texture[]): Texture[] {
  const byBitmap = new Map<Bitmap, Set<Picture>>();
  for (const { picture, oddPicture = picture, animation } of textures) {
    for (const each of [picture, oddPicture, ...(animation?.frames ?? [])])
      byBitmap.set(each.bitmap, (byBitmap.get(each.bitmap) ?? new Set<Picture>()).add(each));
  }
  const trimmed = new Map([...byBitmap].flatMap(([bitmap, pictures]) => trimBitmap(bitmap, [...pictures])));
  const replace = (picture: Picture): Picture => trimmed.get(picture) as Picture;
  return textures.map(({ picture, oddPicture, animation, ...texture }) => ({
    ...texture,
    picture: replace(picture),
    oddPicture: oddPicture && replace(oddPicture),
    animation: animation && { ...animation, frames: animation.frames.map(replace) },
  }));
}

/** Copies the pictures into a blank bitmap the size of their bounding box, and pairs each with its copy. */
function trimBitmap(source: Bitmap, pictures: readonly Picture[]): [Picture, Picture][] {
  let [left, top, right, bottom] = [source.width, source.height, 0, 0];
  for (const { x, y, width, height } of pictures) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  const data = new Uint8Array(4 * (right - left) * (bottom - top));
  const bitmap = { width: right - left, height: bottom - top, data };
  for (const { x, y, width, height } of pictures) {
    for (let row = y; row < y + height; row++) {
      const from = 4 * (row * source.width + x);
      data.set(source.data.subarray(from, from + 4 * width), 4 * ((row - top) * bitmap.width + x - left));
    }
  }
  for (let at = 0; at < data.length; at += 4)
    if (data[at + 3] === 0) data[at] = data[at + 1] = data[at + 2] = 0;
  return pictures.map((picture) => [
    picture,
    { ...picture, bitmap, x: picture.x - left, y: picture.y - top },
  ]);
}

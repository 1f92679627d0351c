// Smaller copies of a screenshot and of a scene's textures, for the small frames of a search.

import type { Bitmap, Size } from '../../base/bitmap.ts';
import type { Picture, Scene } from '../../render/model/scene.ts';
import { wholePicture } from '../../scene/textures/plan.ts';

/** The small frames show no more of a texture than this many texels a side. */
const MOST_TEXELS = 256;

/** A box filter. A pixel is ignored (alpha 0) if any pixel that it covers is. */
export function shrink(source: Picture, { width, height }: Size): Bitmap {
  const { data: texels, width: pitch } = source.bitmap;
  const data = new Uint8Array(width * height * 4);
  const [wide, tall] = [source.width / width, source.height / height];
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += 4) {
      const [left, right] = [x * wide, Math.min((x + 1) * wide, source.width)];
      const [top, bottom] = [y * tall, Math.min((y + 1) * tall, source.height)];
      let [red, green, blue, alpha] = [0, 0, 0, 255];
      for (let row = Math.floor(top); row < bottom; row++) {
        const share = (Math.min(row + 1, bottom) - Math.max(row, top)) / (wide * tall);
        for (let column = Math.floor(left); column < right; column++) {
          const weight = share * (Math.min(column + 1, right) - Math.max(column, left));
          const at = ((source.y + row) * pitch + source.x + column) * 4;
          red += weight * texels[at];
          green += weight * texels[at + 1];
          blue += weight * texels[at + 2];
          alpha &= texels[at + 3];
        }
      }
      data[to] = red + 0.5;
      data[to + 1] = green + 0.5;
      data[to + 2] = blue + 0.5;
      data[to + 3] = alpha;
    }
  }
  return { width, height, data };
}

const shrunken = new WeakMap<Scene, Scene>();

/** The mipmaps of large textures would take longer to make, for every bug that is tried, than the whole search. */
export function withSmallTextures(scene: Scene): Scene {
  const known = shrunken.get(scene);
  if (known) return known;
  const textures = scene.textures.map((texture) => {
    const { picture } = texture;
    if (Math.max(picture.width, picture.height) <= MOST_TEXELS) return texture;
    const size = {
      width: Math.min(picture.width, MOST_TEXELS),
      height: Math.min(picture.height, MOST_TEXELS),
    };
    return { ...texture, picture: wholePicture(shrink(picture, size)) };
  });
  const small = textures.some((texture, id) => texture !== scene.textures[id])
    ? { ...scene, textures }
    : scene;
  shrunken.set(scene, small);
  return small;
}

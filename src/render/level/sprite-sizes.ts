// A sprite's width and height are those of its first picture. Its other frames and views have texels of the same size.

import type { Picture, Scene, Sprite, Texture } from '../model/scene.ts';

/** A picture of one texel, such as a colour, has no size of its own. */
function hasSize({ width, height }: Picture): boolean {
  return width * height > 1;
}

/** The sprite while it shows one of its pictures. It is the same object if that has the size of its first. */
export function sizedFor(textures: readonly Texture[], sprite: Sprite, picture: Picture): Sprite {
  const first = textures[sprite.views[0]].picture;
  const isSame = picture.width === first.width && picture.height === first.height;
  if (isSame || !hasSize(picture) || !hasSize(first)) return sprite;
  return {
    ...sprite,
    width: sprite.width * (picture.width / first.width),
    height: sprite.height * (picture.height / first.height),
  };
}

const differentSizes = new WeakMap<Texture, readonly Picture[]>();

/** One of a texture's pictures for each size that they have. */
function sizesOf(texture: Texture): readonly Picture[] {
  let sizes = differentSizes.get(texture);
  if (!sizes) {
    const pictures = texture.animation?.frames ?? [texture.picture];
    sizes = [...new Map(pictures.map((each) => [`${each.width} ${each.height}`, each])).values()];
    differentSizes.set(texture, sizes);
  }
  return sizes;
}

export function greatestWidthOf(textures: readonly Texture[], sprite: Sprite): number {
  let { width } = sprite;
  for (const view of sprite.views)
    for (const picture of sizesOf(textures[view]))
      width = Math.max(width, sizedFor(textures, sprite, picture).width);
  return width;
}

export function hasResizedSprites({ textures, sprites = [] }: Scene): boolean {
  return sprites.some((sprite) =>
    sprite.views.some((view) =>
      sizesOf(textures[view]).some((picture) => sizedFor(textures, sprite, picture) !== sprite),
    ),
  );
}

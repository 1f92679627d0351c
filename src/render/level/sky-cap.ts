// A sky that repeats is low enough for its top edge to be seen. Its cap continues it upwards and fades it to one colour,
// where the top row alone would show as streaks.

import type { Picture, Scene, Texture } from '../model/scene.ts';

/** Of the sky's height. */
const CAP_SHARE = 1 / 4;

/** Each is made once, however many scenes have the picture. */
const caps = new WeakMap<Picture, Picture>();

export function skyCapOf({ sky, skyPlacing, textures }: Scene): Texture | undefined {
  if (sky === undefined || (skyPlacing?.repeat ?? 1) === 1) return undefined;
  const { name, picture, animation } = textures[sky];
  return {
    name,
    picture: capOf(picture),
    animation: animation && { ...animation, frames: animation.frames.map(capOf) },
  };
}

function capOf(picture: Picture): Picture {
  const cap = caps.get(picture) ?? mirrorAndFade(picture);
  caps.set(picture, cap);
  return cap;
}

function mirrorAndFade({ bitmap, x: left, y: top, width, height: skyHeight }: Picture): Picture {
  const levelAt = (x: number, y: number, channel: number): number => {
    const at = 4 * ((top + y) * bitmap.width + left + x);
    return (bitmap.data[at + channel] * bitmap.data[at + 3]) / 255;
  };
  const height = Math.ceil(skyHeight * CAP_SHARE);
  const data = new Uint8Array(4 * width * height).fill(255);
  for (let channel = 0; channel < 3; channel++) {
    let mean = 0;
    for (let x = 0; x < width; x++) mean += levelAt(x, 0, channel) / width;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const level = mean + ((levelAt(x, height - 1 - y, channel) - mean) * y) / height;
        data[4 * (y * width + x) + channel] = Math.round(level);
      }
    }
  }
  return { bitmap: { width, height, data }, x: 0, y: 0, width, height };
}

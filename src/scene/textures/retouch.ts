// Flipping, turning, padding, keying out a colour, tinting and fading, for textures that are cut from an image.

import type { Bitmap, Color, Size } from '../../base/bitmap.ts';
import { orient } from '../../base/orientation.ts';
import { parseColor } from '../../render/model/color.ts';
import type { Picture } from '../../render/model/scene.ts';
import type { Sifted } from '../schema/sift.ts';

export interface Retouching {
  readonly flip?: 'x' | 'y';
  /** Degrees clockwise, after the flip. */
  readonly rotate?: number;
  /** Transparent pixels to add after that: left, top, right and bottom. */
  readonly pad?: readonly [number, number, number, number];
  readonly transparent?: Color;
  readonly tint?: Color;
  /** From 0 to 1. */
  readonly opacity?: number;
}

type Written = NonNullable<
  Sifted<Omit<Retouching, 'transparent' | 'tint'> & { transparent?: string; tint?: string }>
>;

/** Returns undefined for an image that is used as it is. */
export function retouchingOf({
  flip,
  rotate,
  pad,
  transparent,
  tint,
  opacity,
}: Written): Retouching | undefined {
  if (!flip && !rotate && !pad && !transparent && !tint && (opacity ?? 1) === 1) return undefined;
  return {
    flip: flip ?? undefined,
    rotate: rotate ?? 0,
    pad: pad ?? undefined,
    transparent: parseColor(transparent ?? ''),
    tint: parseColor(tint ?? ''),
    opacity: opacity ?? 1,
  };
}

/** The size of a picture once it is turned and padded. */
export function retouchedSize({ width, height }: Size, { rotate = 0, pad = [0, 0, 0, 0] }: Retouching): Size {
  const [across, down] = rotate % 180 === 0 ? [width, height] : [height, width];
  return { width: pad[0] + across + pad[2], height: pad[1] + down + pad[3] };
}

/** A copy of the picture's own pixels. */
export function retouch(
  picture: Picture,
  { flip, rotate = 0, pad, transparent, tint, opacity = 1 }: Retouching,
): Bitmap {
  const { bitmap, x, y, width, height } = picture;
  const data = new Uint8Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const start = 4 * ((y + row) * bitmap.width + x);
    data.set(bitmap.data.subarray(start, start + 4 * width), 4 * row * width);
  }
  if (transparent) {
    const [red, green, blue] = transparent;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) data.fill(0, at, at + 4);
    }
  }
  if (tint) applyTint(data, tint);
  if (opacity < 1) for (let at = 3; at < data.length; at += 4) data[at] = Math.round(data[at] * opacity);
  const turned = orient(
    { width, height, data },
    {
      swap: rotate === 90 || rotate === 270,
      mirrorX: (rotate === 180 || rotate === 270) !== (flip === 'x'),
      mirrorY: (rotate === 90 || rotate === 180) !== (flip === 'y'),
    },
  );
  return pad ? padded(turned, pad) : turned;
}

function padded(bitmap: Bitmap, pad: NonNullable<Retouching['pad']>): Bitmap {
  const { width, height } = retouchedSize(bitmap, { pad });
  const data = new Uint8Array(4 * width * height);
  const rowBytes = 4 * bitmap.width;
  for (let row = 0; row < bitmap.height; row++) {
    data.set(
      bitmap.data.subarray(row * rowBytes, (row + 1) * rowBytes),
      4 * ((pad[1] + row) * width + pad[0]),
    );
  }
  return { width, height, data };
}

/** As in Tiled, the tint multiplies what a pixel would show over white. */
function applyTint(data: Uint8Array, tint: Color): void {
  for (let at = 0; at < data.length; at += 4) {
    const alpha = data[at + 3];
    for (let channel = 0; channel < 3; channel++) {
      const overWhite = data[at + channel] * alpha + 255 * (255 - alpha);
      data[at + channel] = Math.round((overWhite * tint[channel]) / (255 * 255));
    }
  }
}

// Tells pictures apart by their texels.

import type { Picture } from '../../render/model/scene.ts';

/** Gives pictures with the same pixels the same number, whatever files or rectangles they come from. */
export class PictureNumbers {
  private readonly byPlace = new Map<Picture['bitmap'], Map<string, number>>();
  private readonly byHash = new Map<string, { picture: Picture; number: number }[]>();
  private count = 0;

  numberOf(picture: Picture): number {
    const { bitmap, x, y, width, height } = picture;
    const places = this.byPlace.get(bitmap) ?? new Map<string, number>();
    const place = [x, y, width, height].join();
    const number = places.get(place) ?? this.byPixels(picture);
    this.byPlace.set(bitmap, places.set(place, number));
    return number;
  }

  private byPixels(picture: Picture): number {
    const hash = hashOf(picture);
    const known = this.byHash.get(hash) ?? [];
    const twin = known.find((other) => haveSameTexels(other.picture, picture));
    if (twin) return twin.number;
    this.byHash.set(hash, [...known, { picture, number: this.count }]);
    return this.count++;
  }
}

function rowOf({ bitmap: { data, width: stride }, x, y, width }: Picture, row: number): DataView {
  return new DataView(data.buffer, data.byteOffset + ((y + row) * stride + x) * 4, width * 4);
}

/** A fully transparent texel is 0 whatever its colour, which editors change freely and no frame shows. */
function texelAt(row: DataView, x: number): number {
  const texel = row.getInt32(x * 4, true);
  return texel >>> 24 === 0 ? 0 : texel;
}

const hashes = new WeakMap<Picture, string>();

/** Its size and a hash of its texels, as in "64x64 9f3a61c2". Goldens store these, so the formula must not change. */
export function hashOf(picture: Picture): string {
  const known = hashes.get(picture);
  if (known) return known;
  let hash = 0;
  for (let y = 0; y < picture.height; y++) {
    const row = rowOf(picture, y);
    for (let x = 0; x < picture.width; x++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ texelAt(row, x), 0x9e3779b1);
  }
  const text = `${picture.width}x${picture.height} ${(hash >>> 0).toString(16)}`;
  hashes.set(picture, text);
  return text;
}

function haveSameTexels(one: Picture, other: Picture): boolean {
  for (let y = 0; y < one.height; y++) {
    const [a, b] = [rowOf(one, y), rowOf(other, y)];
    for (let x = 0; x < one.width; x++) if (texelAt(a, x) !== texelAt(b, x)) return false;
  }
  return true;
}

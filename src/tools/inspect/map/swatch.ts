import type { Bitmap } from '../../../base/bitmap.ts';
import type { Picture } from '../../../render/model/scene.ts';

/** A pixel averages at most this many texels each way. */
const MOST_SAMPLES = 8;

/** A picture at another size, averaged where it shrinks. */
export function swatchOf(picture: Picture, width: number, height: number): Bitmap {
  const { bitmap } = picture;
  const samples = Math.min(Math.ceil(Math.max(picture.width / width, picture.height / height)), MOST_SAMPLES);
  const data = new Uint8Array(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const sums = [0, 0, 0];
    let alpha = 0;
    for (let sample = 0; sample < samples * samples; sample++) {
      const u = ((pixel % width) + ((sample % samples) + 0.5) / samples) / width;
      const v = (Math.floor(pixel / width) + (Math.floor(sample / samples) + 0.5) / samples) / height;
      const row = picture.y + Math.floor(v * picture.height);
      const at = (row * bitmap.width + picture.x + Math.floor(u * picture.width)) * 4;
      alpha += bitmap.data[at + 3];
      for (let channel = 0; channel < 3; channel++) {
        sums[channel] += bitmap.data[at + channel] * bitmap.data[at + 3];
      }
    }
    for (let channel = 0; channel < 3; channel++) {
      data[pixel * 4 + channel] = Math.round(sums[channel] / (alpha || 1));
    }
    data[pixel * 4 + 3] = Math.round(alpha / (samples * samples));
  }
  return { width, height, data };
}

export function enlarged(bitmap: Bitmap, scale: number): Bitmap {
  if (scale === 1) return bitmap;
  const [width, height] = [bitmap.width * scale, bitmap.height * scale];
  const large = new Uint32Array(width * height);
  const small = new Uint32Array(bitmap.data.buffer, bitmap.data.byteOffset, bitmap.width * bitmap.height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / scale) * bitmap.width;
    for (let x = 0; x < width; x++) large[y * width + x] = small[row + Math.floor(x / scale)];
  }
  return { width, height, data: new Uint8Array(large.buffer) };
}

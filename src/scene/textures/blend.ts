// Pictures laid over one another, as a paint program lays its layers.

import type { Bitmap, Size } from '../../base/bitmap.ts';
import type { Picture } from '../../render/model/scene.ts';

/** As wide as the widest and as high as the highest. */
export function blendedSize(layers: readonly Size[]): Size {
  return {
    width: Math.max(...layers.map(({ width }) => width)),
    height: Math.max(...layers.map(({ height }) => height)),
  };
}

/** The first is at the bottom. Each is stretched over the whole result. */
export function blend(layers: readonly Picture[]): Bitmap {
  const { width, height } = blendedSize(layers);
  const data = new Uint8Array(4 * width * height);
  for (const layer of layers) {
    const { bitmap } = layer;
    for (let y = 0, to = 0; y < height; y++) {
      const rowStart = (layer.y + Math.floor(((y + 0.5) * layer.height) / height)) * bitmap.width + layer.x;
      for (let x = 0; x < width; x++, to += 4) {
        layOver(bitmap.data, 4 * (rowStart + Math.floor(((x + 0.5) * layer.width) / width)), data, to);
      }
    }
  }
  return { width, height, data };
}

/** Porter and Duff's "over", for colours that are not multiplied by their alpha. */
function layOver(top: Bitmap['data'], from: number, under: Uint8Array, to: number): void {
  const topShare = top[from + 3] * 255;
  if (topShare === 0) return;
  const underShare = under[to + 3] * (255 - top[from + 3]);
  const total = topShare + underShare;
  for (let channel = 0; channel < 3; channel++) {
    under[to + channel] = Math.round(
      (top[from + channel] * topShare + under[to + channel] * underShare) / total,
    );
  }
  under[to + 3] = Math.round(total / 255);
}

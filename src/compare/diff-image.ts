import type { Bitmap, Color, Raster, Rectangle } from '../base/bitmap.ts';
import { bitDepthOf } from '../formats/depth.ts';
import { eachIgnoredRow } from './pixels.ts';

const CHANGED: Color = [230, 0, 60];
const IGNORED: Color = [190, 215, 245];
/** How much of the image's contrast is kept: just enough to recognise it. */
const CONTRAST = 0.35;

/** The expected image in pale grey, with the pixels of `mask` in red and the ignored ones in pale blue. */
export function drawDiff(expected: Raster, mask: Uint8Array, ignore: readonly Rectangle[] = []): Bitmap {
  const { width, height, data: samples } = expected;
  const white = (1 << bitDepthOf(expected)) - 1;
  const fade = (255 * CONTRAST) / (white * white);
  const [red, green, blue] = CHANGED;
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let pixel = 0, at = 0; pixel < mask.length; pixel++, at += 4) {
    if (mask[pixel]) {
      data[at] = red;
      data[at + 1] = green;
      data[at + 2] = blue;
    } else {
      const luma = (77 * samples[at] + 150 * samples[at + 1] + 29 * samples[at + 2]) >> 8;
      data[at] = data[at + 1] = data[at + 2] = 255 - (white - luma) * samples[at + 3] * fade;
    }
  }
  eachIgnoredRow(ignore, expected, (from, to) => {
    for (let pixel = from; pixel < to; pixel++) data.set(IGNORED, pixel * 4);
  });
  return { width, height, data };
}

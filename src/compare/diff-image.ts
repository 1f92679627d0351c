import type { Color, Raster, Rectangle } from '../base/bitmap.ts';
import { bitDepthOf } from '../formats/depth.ts';
import { copyBytes, withKernelBuffers } from '../formats/kernel-buffers.ts';
import type { PngSource } from '../render/draw.ts';
import { bytesOf } from './pixels.ts';

const CHANGED = pixelOf([230, 0, 60]);
const IGNORED = pixelOf([190, 215, 245]);
/** Roughly how much of the image passes through the kernel at a time. */
const BAND_PIXELS = 16_384;

/**
 * The expected image in pale grey, with the pixels of `mask` in red and the ignored ones in pale blue. It is painted a
 * band at a time, as the encoder asks for its rows.
 */
export function drawDiff(expected: Raster, mask: Uint8Array, ignore: readonly Rectangle[] = []): PngSource {
  const { width, height, data } = expected;
  const bandHeight = Math.min(height, Math.ceil(BAND_PIXELS / width));
  const bandBytes = bandHeight * width * 4 * data.BYTES_PER_ELEMENT;
  const rows: PngSource['rows'] = (addRow) =>
    withKernelBuffers(3, bandBytes, (kernels, [samples, marks, band]) => {
      for (let top = 0; top < height; top += bandHeight) {
        const bottom = Math.min(top + bandHeight, height);
        const [from, to] = [top * width, bottom * width];
        if (bytesOf(mask.subarray(from, to)).includes(0)) {
          copyBytes(bytesOf(data.subarray(4 * from, 4 * to)), samples.bytes);
          copyBytes(mask.subarray(from, to), marks.bytes);
          kernels.paintDifferences(
            samples.address,
            bitDepthOf(expected),
            marks.address,
            to - from,
            CHANGED.readInt32LE(),
            band.address,
          );
        } else band.bytes.fill(CHANGED);
        for (let y = top, at = 0; y < bottom; y++, at += 4 * width) {
          if (ignore.length > 0) paintIgnored(band.bytes.subarray(at, at + 4 * width), y, ignore);
          addRow(band.address + at);
        }
      }
    });
  return { width, height, isGrey: false, rows };
}

function paintIgnored(row: Buffer, y: number, regions: readonly Rectangle[]): void {
  for (const region of regions) {
    if (y >= region.y && y < region.y + region.height)
      row.subarray(4 * region.x, 4 * (region.x + region.width)).fill(IGNORED);
  }
}

function pixelOf(color: Color): Buffer {
  return Buffer.of(...color, 255);
}

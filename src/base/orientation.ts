// A camera stores pixels as its sensor saw them, and notes in Exif how a viewer must turn them.

import type { Bitmap, Size } from './bitmap.ts';

/** How to find a shown pixel among the stored ones: swap x and y, then mirror either. */
export interface Orientation {
  readonly swap?: boolean;
  readonly mirrorX?: boolean;
  readonly mirrorY?: boolean;
}

const ORIENTATION_TAG = 0x0112;
const ENTRY_BYTES = 12;
const TURNS: Record<number, Orientation | undefined> = {
  2: { mirrorX: true },
  3: { mirrorX: true, mirrorY: true },
  4: { mirrorY: true },
  5: { swap: true },
  6: { swap: true, mirrorY: true },
  7: { swap: true, mirrorX: true, mirrorY: true },
  8: { swap: true, mirrorX: true },
};

/** The turn that Exif data asks for, if any. Like viewers, it takes broken data to ask for none. */
export function readOrientation(exif: Uint8Array): Orientation | undefined {
  if (exif.length < 8) return undefined;
  const view = new DataView(exif.buffer, exif.byteOffset, exif.length);
  const littleEndian = String.fromCharCode(exif[0], exif[1]) === 'II';
  const directory = view.getUint32(4, littleEndian);
  if (directory + 2 > exif.length) return undefined;
  const end = Math.min(directory + 2 + ENTRY_BYTES * view.getUint16(directory, littleEndian), exif.length);
  for (let entry = directory + 2; entry + ENTRY_BYTES <= end; entry += ENTRY_BYTES) {
    if (view.getUint16(entry, littleEndian) === ORIENTATION_TAG) {
      return TURNS[view.getUint16(entry + 8, littleEndian)];
    }
  }
  return undefined;
}

export function shownSize({ width, height }: Size, orientation: Orientation | undefined): Size {
  return orientation?.swap ? { width: height, height: width } : { width, height };
}

/** The picture as a viewer shows it. */
export function orient(stored: Bitmap, orientation: Orientation | undefined): Bitmap {
  const { swap, mirrorX, mirrorY } = orientation ?? {};
  if (!swap && !mirrorX && !mirrorY) return stored;
  const { width, height } = shownSize(stored, orientation);
  const source = new Uint32Array(stored.data.buffer, stored.data.byteOffset, width * height);
  const shown = new Uint32Array(width * height);
  const origin = (mirrorX ? stored.width - 1 : 0) + (mirrorY ? (stored.height - 1) * stored.width : 0);
  const alongRow = mirrorX ? -1 : 1;
  const alongColumn = mirrorY ? -stored.width : stored.width;
  const [stepX, stepY] = swap ? [alongColumn, alongRow] : [alongRow, alongColumn];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) shown[y * width + x] = source[origin + x * stepX + y * stepY];
  }
  return { width, height, data: new Uint8Array(shown.buffer) };
}

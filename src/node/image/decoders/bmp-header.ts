import type { Size } from '../../../core/image/bitmap.ts';
import { CUT_SHORT, UnsupportedFeature } from './format.ts';

export interface BmpHeader extends Size {
  readonly topDown: boolean;
  readonly pixelBits: number;
  readonly runLengths: boolean;
  /** The bits of red, green, blue and alpha in a pixel. Empty where pixels are places in the palette. */
  readonly masks: readonly number[];
  /** Each colour's blue, green and red. */
  readonly palette: readonly Buffer[];
  readonly pixelsStart: number;
}

/** The longest header, and the longest palette. */
export const BMP_HEADER_BYTES = 2048;

const FILE_HEADER_BYTES = 14;
const OS2_HEADER = 12;
const WINDOWS_HEADERS = [40, 52, 56, 108, 124];
/** Masks lie here, whether the header includes them or they follow it. */
const MASKS_START = 54;

const PLAIN = 0;
const RUNS_OF_8 = 1;
const RUNS_OF_4 = 2;
const BIT_FIELDS = 3;
const ALPHA_BIT_FIELDS = 6;
const PIXEL_BITS: Record<number, number[] | undefined> = {
  [PLAIN]: [1, 2, 4, 8, 16, 24, 32],
  [RUNS_OF_8]: [8],
  [RUNS_OF_4]: [4],
  [BIT_FIELDS]: [16, 24, 32],
  [ALPHA_BIT_FIELDS]: [16, 32],
};

/** The fields that give the size of the file and of its pixels are often wrong, and nothing needs them. */
export function readBmpHeader(bytes: Buffer): BmpHeader {
  const word = (at: number): number => {
    if (at + 4 > bytes.length) throw new Error(CUT_SHORT);
    return bytes.readUInt32LE(at);
  };
  const infoBytes = word(FILE_HEADER_BYTES);
  const isOs2 = infoBytes === OS2_HEADER;
  if (!isOs2 && !WINDOWS_HEADERS.includes(infoBytes)) {
    throw new UnsupportedFeature(`a header of ${infoBytes} bytes`);
  }
  const [width, height, pixelBits, compression, colorsUsed] = isOs2
    ? [word(18) & 0xffff, word(18) >>> 16, word(22) >>> 16, PLAIN, 0]
    : [word(18) | 0, word(22) | 0, word(26) >>> 16, word(30), word(46)];
  if (width < 0) throw new Error(`its header gives a width of ${width}`);
  if (!PIXEL_BITS[compression]?.includes(pixelBits)) {
    throw new UnsupportedFeature(`${pixelBits} bits a pixel with compression method ${compression}`);
  }

  const hasAlphaMask = compression === ALPHA_BIT_FIELDS || infoBytes >= 56;
  const maskCount = compression < BIT_FIELDS ? 0 : hasAlphaMask ? 4 : 3;
  const masks = Array.from({ length: maskCount }, (_, channel) => word(MASKS_START + 4 * channel));
  const paletteStart = Math.max(FILE_HEADER_BYTES + infoBytes, maskCount && MASKS_START + 4 * maskCount);
  const colorBytes = isOs2 ? 3 : 4;
  const colors = pixelBits > 8 ? 0 : Math.min(colorsUsed || 256, 1 << pixelBits);
  // Some programs leave the offset of the pixels at zero.
  const pixelsStart = word(10) || paletteStart + colors * colorBytes;
  if (pixelsStart < paletteStart) throw new Error('its pixels start inside its header');
  const palette = Array.from(
    { length: Math.min(colors, (pixelsStart - paletteStart) / colorBytes) },
    (_, index) => bytes.subarray(paletteStart + index * colorBytes).subarray(0, 3),
  );
  return {
    width,
    height: Math.abs(height),
    topDown: height < 0,
    pixelBits,
    runLengths: compression === RUNS_OF_8 || compression === RUNS_OF_4,
    masks: masks.some(Boolean) ? masks : usualMasks(pixelBits),
    palette,
    pixelsStart,
  };
}

/** Without a mask for it, a fourth byte is not alpha: programs leave zero or anything else in it. */
function usualMasks(pixelBits: number): number[] {
  if (pixelBits <= 8) return [];
  return pixelBits === 16 ? [0x7c00, 0x3e0, 0x1f] : [0xff0000, 0xff00, 0xff];
}

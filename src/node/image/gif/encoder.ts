import type { Bitmap, Color } from '../../../core/image/bitmap.ts';
import { PALETTE_SIZE, PaletteMapper } from './palette.ts';

export interface GifFrame {
  readonly hundredths: number;
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

/** The bytes are valid until the next call. */
export type GifEncoder = (bitmap: Bitmap, frame: GifFrame) => Uint8Array;

/** Encodes each frame without regard to any other. Joined in order, the pieces are a GIF that loops. */
export async function createGifEncoder(palette: readonly Color[]): Promise<GifEncoder> {
  // Only its container and its LZW: the index that it gives a colour depends on the pixels that came before.
  const gif = (await import('gifenc')).GIFEncoder({ auto: false });
  const mapper = new PaletteMapper(palette);
  const table = Array.from({ length: PALETTE_SIZE }, (_, index) => palette[index] ?? [0, 0, 0]);
  return (bitmap, { hundredths, isFirst, isLast }) => {
    gif.reset();
    if (isFirst) gif.writeHeader();
    gif.writeFrame(mapper.indicesOf(bitmap), bitmap.width, bitmap.height, {
      first: isFirst,
      palette: isFirst ? table : undefined,
      delay: hundredths * 10,
      repeat: 0,
    });
    if (isLast) gif.finish();
    return gif.bytesView();
  };
}

// A GIF counts time in hundredths of a second, in 16 bits.

/** Browsers show a frame with a shorter delay for a tenth of a second. */
const SHORTEST_DELAY = 2;
const LONGEST_DELAY = 0xffff;

export interface GifTiming {
  /** Frames in the sequence. */
  readonly frames: number;
  /** Images in the GIF. It has fewer than `frames` above 50 frames a second, and more if a delay would overflow. */
  readonly images: number;
  readonly hundredths: number;
}

export function gifTiming(frames: number, fps: number): GifTiming {
  const hundredths = Math.max(SHORTEST_DELAY, Math.round((100 * frames) / fps));
  const repeats = Math.ceil(hundredths / frames / LONGEST_DELAY);
  return {
    frames,
    hundredths,
    images: Math.min(frames * repeats, Math.floor(hundredths / SHORTEST_DELAY)),
  };
}

/** The frame that an image shows. */
export function frameOf({ frames, images }: GifTiming, image: number): number {
  return Math.floor((image * frames) / images);
}

/** Start times are rounded rather than delays, so rounding errors never accumulate. */
export function delayOf({ hundredths, images }: GifTiming, image: number): number {
  const startOf = (index: number): number => Math.round((index * hundredths) / images);
  return startOf(image + 1) - startOf(image);
}

// A GIF counts time in hundredths of a second, in 16 bits.

/** Browsers show a frame with a shorter delay for a tenth of a second. */
const SHORTEST_DELAY = 2;
const LONGEST_DELAY = 0xffff;

export interface GifTiming {
  /** Frames in the sequence. */
  readonly frames: number;
  /** Images in the GIF: fewer where frames come too fast for it, more where one must stay too long. */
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

/** The frame that is current when a image comes up. */
export function frameOf({ frames, images }: GifTiming, image: number): number {
  return Math.floor((image * frames) / images);
}

/** Moments are rounded, not delays, so errors never add up. */
export function delayOf({ hundredths, images }: GifTiming, image: number): number {
  const startOf = (index: number): number => Math.round((index * hundredths) / images);
  return startOf(image + 1) - startOf(image);
}

import type { Color, Size } from '../../base/bitmap.ts';
import { type AnimationEncoder, changedRectangle, cropInPlace } from '../changes.ts';
import { Ditherer } from './dither.ts';
import { PALETTE_SIZE } from './palette.ts';

interface Gif extends Size {
  readonly palette: readonly Color[];
  /** The side of the squares that the frames' pixels were enlarged to. */
  readonly scale: number;
  readonly images: number;
  /** In hundredths of a second. */
  readonly delayOf: (image: number) => number;
}

/** The disposal method that leaves a image under the next. */
const KEEP = 1;
const NO_INDEX = -1;
/** Where a image's left and top are in its bytes, after the graphic control extension. */
const POSITION_OFFSET = 9;
/** A shorter run of transparent pixels breaks up more of LZW's patterns than it saves. */
const SHORTEST_GAP = 4;

/** Each image but the first holds only what it changes. */
export async function createGifEncoder(gif: Gif): Promise<AnimationEncoder> {
  const { width, height, palette, scale, images, delayOf } = gif;
  // Only gifenc's container and LZW are used. Its own mapping of colours depends on the pixels that came before.
  const file = (await import('gifenc')).GIFEncoder({ auto: false });
  const ditherer = new Ditherer(palette, scale);
  const table = Array.from({ length: PALETTE_SIZE }, (_, index) => palette[index] ?? [0, 0, 0]);
  const [shown, next, spare] = [0, 1, 2].map(() => new Uint8Array(width * height));

  function writeFirst(delay: number): void {
    file.writeHeader();
    file.writeFrame(next, width, height, { first: true, palette: table, repeat: 0, delay, dispose: KEEP });
  }

  function writeChanges(delay: number): void {
    const area = changedRectangle(shown, next, gif);
    spare.set(next);
    const indices = cropInPlace(spare, width, area);
    const transparentIndex = clearUnchanged(cropInPlace(shown, width, area), indices);
    const options = { first: false, delay, dispose: KEEP, transparent: true, transparentIndex };
    file.writeFrame(indices, area.width, area.height, options);
    // gifenc puts every image at the top left.
    const { buffer, byteOffset } = file.bytesView();
    const place = new DataView(buffer, byteOffset + POSITION_OFFSET);
    place.setUint16(0, area.x, true);
    place.setUint16(2, area.y, true);
  }

  return {
    follow: (data) => ditherer.dither({ width, height, data }, shown),
    encode(data, image) {
      ditherer.dither({ width, height, data }, next);
      file.reset();
      (image === 0 ? writeFirst : writeChanges)(10 * delayOf(image));
      if (image === images - 1) file.finish();
      shown.set(next);
      return file.bytesView();
    },
  };
}

/**
 * Makes runs of unchanged pixels transparent, and gives the index that stands for that.
 * Any index that no changed pixel needs will do, so a video of 256 colours stays exact.
 */
function clearUnchanged(before: Uint8Array, after: Uint8Array): number {
  const isNeeded = new Uint8Array(PALETTE_SIZE);
  for (let at = 0; at < after.length; at++) if (before[at] !== after[at]) isNeeded[after[at]] = 1;
  const transparent = isNeeded.lastIndexOf(0);
  if (transparent === NO_INDEX) return NO_INDEX;
  for (let at = 0; at < after.length; at++) {
    const start = at;
    while (at < after.length && before[at] === after[at]) at++;
    if (at - start >= SHORTEST_GAP) after.fill(transparent, start, at);
  }
  return transparent;
}

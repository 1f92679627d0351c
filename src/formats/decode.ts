import type { Bitmap, Raster, Size } from '../base/bitmap.ts';
import { cached } from '../base/cache.ts';
import { GridcastError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { attempt } from '../io/identity.ts';
import { readFileStart, readRegularFile } from '../io/read.ts';
import { errorCode } from '../io/system-error.ts';
import { BMP } from './decoders/bmp.ts';
import { type ImageFormat, UNDECODABLE, UnsupportedFeature } from './decoders/format.ts';
import { GIF } from './decoders/gif.ts';
import { JPEG } from './decoders/jpeg.ts';
import { explainNonImage } from './decoders/non-images.ts';
import { PNG } from './decoders/png.ts';
import { PPM } from './decoders/ppm.ts';
import { TGA } from './decoders/tga.ts';
import { WEBP } from './decoders/webp.ts';
import { XPM } from './decoders/xpm/xpm.ts';
import { XPM42 } from './decoders/xpm/xpm42.ts';
import { toBitmap } from './depth.ts';

/** An image whose size is known, and whose pixels have not been read. */
export interface ImageFile extends Size {
  /**
   * Decodes to eight bits a sample. Files with the same content share one bitmap, which must not be changed.
   * `warn` is called if the file has more frames than the one that is returned.
   */
  decode(warn?: (cause: string) => void): Promise<Bitmap>;
  /** Keeps the file's bit depth. An animation is an error, and so is an image that is larger than a frame can be. */
  decodeExact(): Promise<Raster>;
  /** The parts of the file that determine its pixels, or undefined if the file has to be decoded to compare it. */
  encodedPixels(): Uint8Array[] | undefined;
  isAnimated(): boolean;
}

/** These pick out the images in a folder. A file's format is always detected from its content. */
export const IMAGE_EXTENSIONS: readonly string[] =
  '.png .jpg .jpeg .gif .webp .bmp .tga .ppm .xpm .xpm42'.split(' ');

const FORMATS: readonly ImageFormat[] = [PNG, JPEG, GIF, WEBP, BMP, TGA, PPM, XPM, XPM42];
const SIGNATURE_BYTES = 256;
const LARGEST_UNHASHED_BYTES = 256 * 1024;
/** Room for the largest frame at eight bytes a pixel, uncompressed. */
const MAX_FILE_BYTES = 2304 * 1024 * 1024;

/** Detects the format and reads the size. Check the size against your limits before you decode. */
export function openImage(file: string): ImageFile {
  const format = identify(file);
  const header = format.headerBytes ? readFileStart(file, format.headerBytes) : readWhole(file, format);
  const size = measure(file, format, header);
  const fitsFrame = Math.max(size.width, size.height) <= LIMITS.frameSide;
  // A comparison looks at the file several times, so its bytes are kept from the first look until it is decoded.
  let kept: Buffer | undefined;
  const look = (): Buffer => {
    kept ??= readWhole(file, format);
    return kept;
  };
  const take = (): Buffer => {
    const bytes = look();
    kept = undefined;
    checkUnchanged(file, measure(file, format, bytes), size);
    return bytes;
  };
  return {
    ...size,
    async decode(warn) {
      const bytes = take();
      if (isAnimated(format, bytes)) {
        const remedy =
          'Save each frame as an image. A texture can list them: { frames: [1.png, 2.png], rate: 10 }.';
        // An animated PNG also holds a still image, for programs that show only one.
        if (format !== PNG) throw animationError(file, format, remedy);
        warn?.('this PNG is an animation, and only its still image is used');
      }
      return cached(contentKey(bytes), size.width * size.height * 4, () =>
        decode(file, format, bytes).then(toBitmap),
      );
    },
    async decodeExact() {
      if (!fitsFrame) throw tooLarge(file, size);
      const bytes = take();
      if (isAnimated(format, bytes))
        throw animationError(file, format, 'Save the frame that you mean as a still image.');
      return decode(file, format, bytes);
    },
    encodedPixels: () => {
      if (!fitsFrame || !format.encodedPixels) return undefined;
      const bytes = look();
      // A damaged file is reported later, when it is decoded.
      return attempt(() => format.encodedPixels?.(bytes));
    },
    isAnimated: () => format.isAnimated !== undefined && isAnimated(format, look()),
  };
}

/** Whether two files have identical pixel data. If not, they may still decode to the same pixels. */
export function sameEncodedPixels(a: ImageFile, b: ImageFile): boolean {
  if (a.width !== b.width || a.height !== b.height) return false;
  const [ours, theirs] = [a.encodedPixels(), b.encodedPixels()];
  if (!ours || ours.length !== theirs?.length) return false;
  return ours.every((part, index) => Buffer.compare(part, theirs[index]) === 0);
}

function readWhole(file: string, { maxBytes = MAX_FILE_BYTES }: ImageFormat): Buffer {
  return readRegularFile(file, maxBytes);
}

function isAnimated(format: ImageFormat, bytes: Buffer): boolean {
  // A damaged file is reported later, when it is decoded.
  return attempt(() => format.isAnimated?.(bytes)) ?? false;
}

function animationError(file: string, { name }: ImageFormat, remedy: string): GridcastError {
  return new GridcastError({
    file,
    code: 'animated-image',
    cause: `this ${name} is an animation, but a still image is needed here`,
    remedy,
  });
}

function tooLarge(file: string, { width, height }: Size): GridcastError {
  return new GridcastError({
    file,
    code: 'over-limit',
    cause: `the image is ${width}×${height}, and the limit is ${LIMITS.frameSide} a side`,
    remedy: 'Check that this is the file you meant, or crop it.',
  });
}

function identify(file: string): ImageFormat {
  const start = readFileStart(file, SIGNATURE_BYTES).toString('latin1');
  const format = FORMATS.find(({ signature }) => signature.test(start));
  if (format) return format;
  const names = FORMATS.map(({ name }) => name);
  throw new GridcastError({
    file,
    ...explainNonImage(start, `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`),
  });
}

function measure(file: string, format: ImageFormat, bytes: Buffer): Size {
  try {
    const { width, height } = format.measure(bytes);
    if (width === 0 || height === 0) throw new Error(`its header gives a size of ${width}×${height}`);
    return { width, height };
  } catch (error) {
    throw undecodable(file, format, error);
  }
}

/** The file is read again to decode it, so that opening many images holds none of them in memory. */
function checkUnchanged(file: string, now: Size, opened: Size): void {
  if (now.width === opened.width && now.height === opened.height) return;
  throw new GridcastError({
    file,
    code: 'changed-during-run',
    cause: 'the image changed while it was being read',
    remedy: 'Try again.',
  });
}

/** A small file is its own key, since loading node:crypto would take longer than decoding it. */
function contentKey(bytes: Buffer): string {
  return bytes.length <= LARGEST_UNHASHED_BYTES
    ? `image ${bytes.toString('latin1')}`
    : `hashed ${process.getBuiltinModule('node:crypto').hash('sha256', bytes)}`;
}

async function decode(file: string, format: ImageFormat, bytes: Buffer): Promise<Raster> {
  try {
    return await format.decode(bytes);
  } catch (error) {
    // A library that is missing from the installation does not mean that the file is damaged.
    if (errorCode(error)?.endsWith('MODULE_NOT_FOUND')) throw error;
    throw undecodable(file, format, error);
  }
}

function undecodable(file: string, { name }: ImageFormat, error: unknown): GridcastError {
  if (error instanceof GridcastError) return new GridcastError({ ...error.faults[0], file });
  const { message } = error as Error;
  if (error instanceof UnsupportedFeature) {
    return new GridcastError({
      file,
      code: 'unsupported-image',
      cause: `this ${name} uses ${message}, which gridcast does not read`,
      remedy: 'Save it as a PNG from an image editor.',
    });
  }
  if (error instanceof RangeError && /allocat|memory/i.test(message)) {
    return new GridcastError({
      file,
      code: 'out-of-memory',
      cause: 'there is not enough memory to decode this image',
      remedy: 'Use a smaller image, or allow the program more memory.',
    });
  }
  // Any other kind of error comes from JavaScript or zlib, and its message would not help a user.
  const hasOwnMessage = (error as Error).name === 'Error' && errorCode(error) === undefined;
  return new GridcastError({
    file,
    code: 'damaged-image',
    cause: `this ${name} is damaged: ${hasOwnMessage ? message : UNDECODABLE}`,
    remedy: 'Download the file again, or save it again from an image editor.',
  });
}

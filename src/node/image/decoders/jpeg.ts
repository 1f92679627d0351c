import type { Bitmap, Size } from '../../../core/image/bitmap.ts';
import { type Orientation, orient, readOrientation, shownSize } from '../../../core/image/orientation.ts';
import { LIMITS } from '../../../core/limits.ts';
import { CUT_SHORT, type ImageFormat, sizeMismatch, UNDECODABLE, UnsupportedFeature } from './format.ts';

export const JPEG: ImageFormat = {
  name: 'JPEG',
  signature: /^\xff\xd8\xff/,
  measure,
  encodedPixels: (bytes) => [bytes],
  decode,
};

interface Segment {
  readonly marker: number;
  readonly data: Buffer;
}

interface Header extends Size {
  readonly orientation: Orientation | undefined;
  /** Whether its three channels are red, green and blue, not the usual luma and chroma. */
  readonly isRgb: boolean;
  /** Each channel's name, sampling factors and quantisation table: a view of the file's bytes. */
  readonly channels: Buffer;
  readonly restartsInProgressiveScans: boolean;
}

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
const RESTART_INTERVAL = 0xdd;
const JFIF = 0xe0;
const EXIF = 0xe1;
const ADOBE = 0xee;
/** Each way of coding has its own marker for the frame header. */
const PROGRESSIVE_FRAME = 0xc2;
const HUFFMAN_FRAMES = [0xc0, 0xc1, PROGRESSIVE_FRAME];
const LOSSLESS_FRAMES = [0xc3, 0xc7, 0xcb, 0xcf];
const ARITHMETIC_FRAMES = [0xc9, 0xca, 0xcd, 0xce];
const CHANNEL_BYTES = 3;
const NO_SUBSAMPLING = 0x11;
/** jpeg-js holds each sample as a 32-bit coefficient and as two bytes; there are up to four, and the result. */
const WORKING_BYTES_A_PIXEL = 4 * 6 + 4;
/** Blocks are padded to a multiple of at most this many pixels. */
const LARGEST_BLOCK = 32;
/** A block of 64 samples takes a bit at the least, and subsampling can halve their number. */
const MOST_PIXELS_A_BYTE = 64 * 8 * 2;

function measure(bytes: Buffer): Size {
  const header = readHeader(bytes);
  return shownSize(header, header.orientation);
}

async function decode(bytes: Buffer): Promise<Bitmap> {
  const { width, height, orientation, isRgb, channels, restartsInProgressiveScans } = readHeader(bytes);
  if (width * height > bytes.length * MOST_PIXELS_A_BYTE) {
    throw sizeMismatch('little', { width, height });
  }
  // jpeg-js reads past the end of a one-channel scan that has restart markers, if the channel is padded for
  // subsampling. A lone channel's sampling factors mean nothing, so grey images can do without them.
  if (channels.length === CHANNEL_BYTES) channels[1] = NO_SUBSAMPLING;
  const { decodeJpeg } = await import('#jpeg-codec');
  // Its default caps reject large textures. These allow the size that the caller has seen, and no more.
  const paddedPixels = (width + LARGEST_BLOCK) * (height + LARGEST_BLOCK);
  try {
    const { data } = decodeJpeg(bytes, {
      useTArray: true,
      colorTransform: isRgb ? false : undefined,
      maxResolutionInMP: paddedPixels / 1e6,
      maxMemoryUsageInMB: 1 + (paddedPixels * WORKING_BYTES_A_PIXEL) / 1e6,
    });
    return orient({ width, height, data }, orientation);
  } catch (error) {
    // Memory may have run out. The library's other messages would mean nothing to a user.
    if (error instanceof RangeError) throw error;
    if (restartsInProgressiveScans)
      throw new UnsupportedFeature('a layout of restart markers in progressive scans');
    throw new Error(UNDECODABLE);
  }
}

function readHeader(bytes: Buffer): Header {
  const segments = readSegments(bytes);
  const find = (markers: number[], label = ''): Buffer | undefined =>
    segments
      .find(
        ({ marker, data }) => markers.includes(marker) && data.toString('latin1', 0, label.length) === label,
      )
      ?.data.subarray(label.length);

  if (find(LOSSLESS_FRAMES)) throw new UnsupportedFeature('lossless coding');
  if (find(ARITHMETIC_FRAMES)) throw new UnsupportedFeature('arithmetic coding');
  const frame = find(HUFFMAN_FRAMES);
  if (!frame || frame.length < 9) throw new Error('it has no header');
  if (frame[0] !== 8) throw new UnsupportedFeature(`${frame[0]} bits a sample`);
  if (!find([START_OF_SCAN])) throw new Error('it has no pixel data');
  if (segments.filter(({ marker }) => marker === START_OF_SCAN).length > LIMITS.jpegScans) {
    throw new UnsupportedFeature(`more than ${LIMITS.jpegScans} scans`);
  }

  const exif = find([EXIF], 'Exif\0\0');
  const adobeTransform = find([ADOBE], 'Adobe')?.[6];
  const channels = frame.subarray(6);
  const channelNames = String.fromCharCode(...channels.filter((_, index) => index % CHANNEL_BYTES === 0));
  const saysRgb = adobeTransform === undefined ? channelNames === 'RGB' : adobeTransform === 0;
  return {
    width: frame.readUInt16BE(3),
    height: frame.readUInt16BE(1),
    orientation: exif && readOrientation(exif),
    isRgb: saysRgb && !find([JFIF], 'JFIF\0'),
    channels,
    restartsInProgressiveScans: Boolean(find([PROGRESSIVE_FRAME]) && find([RESTART_INTERVAL])),
  };
}

/** Every segment up to the end of the image, stepping over the coded pixels between them. */
function readSegments(bytes: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let at = bytes.indexOf(0xff, 2); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1];
    if (marker === END_OF_IMAGE) return segments;
    const standsAlone = marker < 0xc0 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8);
    if (standsAlone) continue;
    if (at + 4 > bytes.length) break;
    const end = at + 2 + bytes.readUInt16BE(at + 2);
    if (segments.push({ marker, data: bytes.subarray(at + 4, end) }) > LIMITS.jpegSegments) {
      throw new UnsupportedFeature(`more than ${LIMITS.jpegSegments} segments`);
    }
    at = end - 1;
  }
  throw new Error(CUT_SHORT);
}

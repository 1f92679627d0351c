import type { Bitmap, Size } from '../../base/bitmap.ts';
import { LIMITS } from '../../base/limits.ts';
import { type Orientation, orient, readOrientation, shownSize } from '../../base/orientation.ts';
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
  readonly isCmyk: boolean;
  /** Whether the scans that the picture needs are there. Only decoding shows if each is whole. */
  readonly hasEveryScan: boolean;
}

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
const EXIF = 0xe1;
/** Each way of coding has its own marker for the frame header. */
const PROGRESSIVE_FRAME = 0xc2;
const HUFFMAN_FRAMES = [0xc0, 0xc1, PROGRESSIVE_FRAME];
const LOSSLESS_FRAMES = [0xc3, 0xc7, 0xcb, 0xcf];
const ARITHMETIC_FRAMES = [0xc9, 0xca, 0xcd, 0xce];
const BLOCK_COEFFICIENTS = 64;
/** A block takes a bit at the least, and subsampling can halve their number. */
const MOST_PIXELS_A_BYTE = BLOCK_COEFFICIENTS * 8 * 2;

/** libjpeg's warnings after which every pixel still comes from the file. After its others, it makes pixels up. */
const HARMLESS =
  /extraneous bytes|end of JPEG file|JFIF revision|Adobe color transform|Invalid SOS parameters/;

function measure(bytes: Buffer): Size {
  const header = readHeader(bytes);
  return shownSize(header, header.orientation);
}

async function decode(bytes: Buffer): Promise<Bitmap> {
  const header = readHeader(bytes);
  const { width, height, orientation, isCmyk } = header;
  if (!header.hasEveryScan || width * height > bytes.length * MOST_PIXELS_A_BYTE) {
    throw sizeMismatch('little', header);
  }
  const { decodeJpeg } = await import('#jpeg-codec');
  const image = await decodeJpeg(bytes, isCmyk, (message) => {
    if (HARMLESS.test(message)) return;
    if (/memory|abort/i.test(message)) throw new RangeError('out of memory');
    throw /end of data segment|instead of RST/.test(message)
      ? sizeMismatch('little', header)
      : new Error(UNDECODABLE);
  });
  const data = new Uint8Array(image.data.buffer);
  if (isCmyk) mixInks(data);
  return orient({ width, height, data }, orientation);
}

/** Turns CMYK into RGBA, as browsers do without a colour profile. A JPEG stores 255 for no ink. */
function mixInks(data: Uint8Array): void {
  for (let at = 0; at < data.length; at += 4) {
    const light = data[at + 3];
    for (let channel = at; channel < at + 3; channel++) data[channel] = (data[channel] * light) / 255;
    data[at + 3] = 255;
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
  const scans = segments.filter(({ marker }) => marker === START_OF_SCAN).map(({ data }) => data);
  const isEnded = find([END_OF_IMAGE]) !== undefined;
  if (scans.length === 0) throw new Error(isEnded ? 'it has no pixel data' : CUT_SHORT);
  if (!frame || frame.length < 9) throw new Error('it has no header');
  if (frame[0] !== 8) throw new UnsupportedFeature(`${frame[0]} bits a sample`);
  if (scans.length > LIMITS.jpegScans) throw new UnsupportedFeature(`more than ${LIMITS.jpegScans} scans`);

  const exif = find([EXIF], 'Exif\0\0');
  const channels = frame[5];
  return {
    width: frame.readUInt16BE(3),
    height: frame.readUInt16BE(1),
    orientation: exif && readOrientation(exif),
    isCmyk: channels === 4,
    hasEveryScan: find([PROGRESSIVE_FRAME])
      ? hasEveryProgressiveScan(scans, channels, isEnded)
      : scans.reduce((sum, [channelsInScan]) => sum + channelsInScan, 0) >= channels,
  };
}

/**
 * Each scan gives some bits of a range of coefficients. An encoder may leave out detail, so a file that it ended needs
 * only a first scan of each channel. Any other file needs the last bit of every coefficient.
 */
function hasEveryProgressiveScan(scans: Buffer[], channels: number, isEnded: boolean): boolean {
  let [begun, finished] = [0, 0];
  for (const scan of scans) {
    const [first, last, bits] = scan.subarray(-3);
    const [bitsGivenBefore, bitsLeft] = [bits >> 4, bits & 15];
    if (first === 0 && bitsGivenBefore === 0) begun += scan[0];
    if (bitsLeft === 0) finished += scan[0] * (last - first + 1);
  }
  return isEnded ? begun >= channels : finished >= channels * BLOCK_COEFFICIENTS;
}

/** Every segment up to the end of the image, or of the file, stepping over the coded pixels between them. */
function readSegments(bytes: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let at = bytes.indexOf(0xff, 2); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1];
    if (marker === END_OF_IMAGE) return [...segments, { marker, data: Buffer.alloc(0) }];
    const standsAlone = marker < 0xc0 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8);
    if (standsAlone) continue;
    if (at + 4 > bytes.length) break;
    const end = at + 2 + bytes.readUInt16BE(at + 2);
    if (segments.push({ marker, data: bytes.subarray(at + 4, end) }) > LIMITS.jpegSegments) {
      throw new UnsupportedFeature(`more than ${LIMITS.jpegSegments} segments`);
    }
    at = end - 1;
  }
  return segments;
}

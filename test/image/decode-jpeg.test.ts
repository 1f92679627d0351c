import jpeg from 'jpeg-js';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { openImage } from '../../src/node/image/decode.ts';
import { write } from '../scene/helpers.ts';

const [width, height] = [53, 37];
const ramps = Buffer.from(
  Array.from({ length: width * height }, (_, pixel) => [
    40 + 3 * (pixel % width),
    200 - 3 * Math.floor(pixel / width),
    90,
  ]).flat(),
);
const source = () => sharp(ramps, { raw: { width, height, channels: 3 } });
const plain = await source().jpeg().toBuffer();

const open = (bytes) => openImage(write({ 'really a JPEG.png': bytes }));

/** Decoders may round and enlarge chroma differently, so a few levels are allowed. */
async function expectAsLibjpegShows(bytes) {
  const { data, info } = await sharp(bytes)
    .autoOrient()
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const image = open(bytes);
  const bitmap = await image.decode();
  for (const size of [image, bitmap]) expect(size).toMatchObject({ width: info.width, height: info.height });
  expect(Math.max(...bitmap.data.map((value, index) => Math.abs(value - data[index])))).toBeLessThanOrEqual(
    6,
  );
}

const segment = (marker, text) =>
  Buffer.from([0xff, marker, 0, text.length + 2, ...Buffer.from(text, 'latin1')]);
const inserted = (extra, bytes = plain) => Buffer.concat([bytes.subarray(0, 2), extra, bytes.subarray(2)]);

test.each([
  ['baseline', () => source().jpeg()],
  ['full chroma', () => source().jpeg({ chromaSubsampling: '4:4:4' })],
  ['progressive', () => source().jpeg({ progressive: true })],
  ['grey', () => source().toColourspace('b-w').jpeg()],
])('%s', async (_, encode) => {
  await expectAsLibjpegShows(await encode().toBuffer());
});

test('the pixels are exactly those of jpeg-js as it is published, which goldens hold', async () => {
  for (let index = 0; index < 120; index++) {
    const size = { width: 1 + ((index * 37) % 150), height: 1 + ((index * 53) % 90) };
    const noise = Buffer.from(
      Array.from({ length: size.width * size.height * 3 }, (_, at) => (at * at * index) % 251),
    );
    const bytes = await sharp(noise, { raw: { ...size, channels: 3 } })
      .toColourspace(['srgb', 'srgb', 'srgb', 'b-w', 'cmyk'][index % 5])
      .jpeg({
        quality: 1 + ((index * 7) % 100),
        progressive: index % 3 === 0,
        chromaSubsampling: index % 2 ? '4:2:0' : '4:4:4',
      })
      .toBuffer();
    expect(Buffer.compare((await open(bytes).decode()).data, jpeg.decode(bytes).data)).toBe(0);
  }
});

test('channels that Adobe marks as RGB are not converted', async () => {
  await expectAsLibjpegShows(inserted(segment(0xee, 'Adobe\0\x64\0\0\0\0\0')));
});

test('CMYK is taken as plain inks', async () => {
  const bytes = await source()
    .toColourspace('cmyk')
    .jpeg({ quality: 100, chromaSubsampling: '4:4:4' })
    .toBuffer();
  const inks = await source().toColourspace('cmyk').raw().toBuffer();
  const { data } = await open(bytes).decode();
  const expected = (index) => (index % 4 === 3 ? 255 : ((255 - inks[index]) * (255 - inks[index | 3])) / 255);
  expect(Math.max(...data.map((value, index) => Math.abs(value - expected(index))))).toBeLessThanOrEqual(6);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])('Exif orientation %i', async (orientation) => {
  await expectAsLibjpegShows(await source().withMetadata({ orientation }).jpeg().toBuffer());
});

test('big-endian Exif turns the picture, and broken Exif does not', () => {
  const exif = 'Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0';
  expect(open(inserted(segment(0xe1, exif))).width).toBe(height);
  for (let length = 0; length < exif.length; length++) {
    expect(open(inserted(segment(0xe1, exif.slice(0, length)))).width).toBe(width);
  }
});

test("a thumbnail's markers and bytes after the end are ignored", async () => {
  await expectAsLibjpegShows(inserted(segment(0xe5, '\xff\xd8\xff\xc0\0\x0b\x08\0\x01\0\x01\xff\xd9')));
  await expectAsLibjpegShows(Buffer.concat([plain, Buffer.from('more')]));
});

test('a file cut anywhere is refused', () => {
  for (let length = 3; length < plain.length; length += 7) {
    expect(() => open(plain.subarray(0, length))).toThrow('this JPEG is damaged: the file ends too soon');
  }
});

test('a header that promises more than the file holds is refused', async () => {
  const bytes = Buffer.from(plain);
  bytes.writeUInt16BE(500, bytes.indexOf('ffc0', 0, 'hex') + 5);
  await expect(open(bytes).decode()).rejects.toThrow(
    /this JPEG is damaged: its pixel data cannot be decoded/,
  );
});

test.each([
  [1, 0xc9, 'arithmetic coding'],
  [1, 0xc3, 'lossless coding'],
  [4, 12, '12 bits a sample'],
])('a rare coding is named, not called damage (%#)', (offset, value, feature) => {
  const bytes = Buffer.from(plain);
  bytes[bytes.indexOf('ffc0', 0, 'hex') + offset] = value;
  expect(() => open(bytes)).toThrow(`this JPEG uses ${feature}`);
});

const LONG_RESTART_INTERVAL = segment(0xdd, '\x01\0');

test('a grey image may claim subsampling and end within a restart interval', async () => {
  const grey = await source().toColourspace('b-w').jpeg().toBuffer();
  grey[grey.indexOf('ffc0', 0, 'hex') + 11] = 0x22;
  await expectAsLibjpegShows(inserted(LONG_RESTART_INTERVAL, grey));
});

test('a progressive image that jpeg-js overruns is not called damaged', async () => {
  const bytes = inserted(LONG_RESTART_INTERVAL, await source().jpeg({ progressive: true }).toBuffer());
  await expect(open(bytes).decode()).rejects.toThrow('this JPEG uses a layout of restart markers');
});

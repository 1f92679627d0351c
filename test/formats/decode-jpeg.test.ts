import sharp from 'sharp';
import { expect, test } from 'vitest';
import { openImage } from '../../src/formats/decode.ts';
import { expectFaults, expectRefusal, fault, thrownBy, worded } from '../faults.ts';
import { expectPictureOrClearError, mutateBytes } from '../mutate.ts';
import { write } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';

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

async function expectAsLibjpegShows(bytes) {
  const { data, info } = await sharp(bytes)
    .autoOrient()
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const image = open(bytes);
  const bitmap = await image.decode();
  for (const size of [image, bitmap]) expect(size).toMatchObject({ width: info.width, height: info.height });
  expect(Buffer.compare(bitmap.data, data)).toBe(0);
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

test('the pixels are exactly those of libjpeg, at any size and quality', async () => {
  for (let index = 0; index < 120; index++) {
    const size = { width: 1 + ((index * 37) % 150), height: 1 + ((index * 53) % 90) };
    const noise = Buffer.from(
      Array.from({ length: size.width * size.height * 3 }, (_, at) => (at * at * index) % 251),
    );
    const bytes = await sharp(noise, { raw: { ...size, channels: 3 } })
      .toColourspace(index % 5 ? 'srgb' : 'b-w')
      .jpeg({
        quality: 1 + ((index * 7) % 100),
        progressive: index % 3 === 0,
        chromaSubsampling: index % 2 ? '4:2:0' : '4:4:4',
      })
      .toBuffer();
    await expectAsLibjpegShows(bytes);
  }
});

test('channels that Adobe marks as RGB are not converted', async () => {
  await expectAsLibjpegShows(inserted(segment(0xee, 'Adobe\0\x64\0\0\0\0\0')));
});

test.each([false, true])('CMYK is taken as plain inks (progressive: %s)', async (progressive) => {
  const bytes = await source().toColourspace('cmyk').jpeg({ progressive }).toBuffer();
  const inks = await sharp(bytes, { ignoreIcc: true })
    .pipelineColourspace('cmyk')
    .toColourspace('cmyk')
    .raw()
    .toBuffer();
  const expected = inks.map((ink, index) =>
    index % 4 === 3 ? 255 : ((255 - ink) * (255 - inks[index | 3])) / 255,
  );
  expect(Buffer.compare((await open(bytes).decode()).data, expected)).toBe(0);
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

const END = Buffer.from('ffd9', 'hex');
const pixelsOf = async (bytes) => (await open(bytes).decode()).data;
const offsetOf = (marker, bytes = plain) => bytes.indexOf(marker, 0, 'hex');
const edited = (at, value, bytes = plain) => Buffer.from(bytes).fill(value, at, at + 1);
const before = (at, extra, bytes = plain) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(extra), bytes.subarray(at)]);
const progressive = await source().jpeg({ progressive: true }).toBuffer();

/** Each makes libjpeg warn. */
const IRREGULARITIES = {
  'spare bytes between segments': (bytes) => before(offsetOf('ffc0', bytes), [1, 2, 3], bytes),
  'an unknown JFIF version': (bytes) => inserted(segment(0xe0, 'JFIF\0\x02\x01\0\0\x01\0\x01\0\0'), bytes),
  'an unknown Adobe transform': (bytes) => inserted(segment(0xee, 'Adobe\0\x64\0\0\0\0\x07'), bytes),
  'zeros for the range of its scan': (bytes) => edited(offsetOf('ffda', bytes) + 12, 0, bytes),
};

test.each(Object.entries(IRREGULARITIES))(
  'a file with %s is read, unless data is missing too',
  async (_, spoil) => {
    expect(await pixelsOf(spoil(plain))).toEqual(await pixelsOf(plain));
    await expectRefusal(
      pixelsOf(spoil(Buffer.concat([plain.subarray(0, -40), END]))),
      fault('damaged-image', 'too little'),
    );
  },
);

test('a file may have spare bytes before its end marker, or no end marker', async () => {
  for (const bytes of [plain, progressive]) {
    for (const irregular of [
      before(-2, Buffer.alloc(40), bytes),
      bytes.subarray(0, -1),
      bytes.subarray(0, -2),
    ])
      expect(await pixelsOf(irregular)).toEqual(await pixelsOf(bytes));
  }
});

test("a video's frame, which leaves out the standard Huffman tables, is read", async () => {
  const bytes = await source().jpeg({ optimiseCoding: false }).toBuffer();
  const bare = Buffer.concat([
    bytes.subarray(0, offsetOf('ffc4', bytes)),
    bytes.subarray(offsetOf('ffda', bytes)),
  ]);
  expect(offsetOf('ffc4', bare)).toBe(-1);
  expect(await pixelsOf(bare)).toEqual(await pixelsOf(bytes));
});

test('a file cut anywhere before its last pixel is refused', async () => {
  for (const bytes of [plain, progressive]) {
    for (let length = 3; length < bytes.length - END.length; length += sweep(11, 1)) {
      await expectRefusal(pixelsOf(bytes.subarray(0, length)), fault('damaged-image', 'JPEG'));
    }
  }
});

test('a file with data missing is refused, though it has an end marker', async () => {
  for (let length = offsetOf('ffda') + 14; length < plain.length - END.length; length += 7) {
    await expectRefusal(
      pixelsOf(Buffer.concat([plain.subarray(0, length), END])),
      fault('damaged-image', 'too little'),
    );
  }
});

test('a channel that has no scan is refused', async () => {
  const grey = await source().toColourspace('b-w').jpeg().toBuffer();
  const frame = offsetOf('ffc0', grey);
  const bytes = before(
    frame + 13,
    [2, 0x11, 0, 3, 0x11, 0],
    edited(frame + 3, 17, edited(frame + 9, 3, grey)),
  );
  await expectRefusal(pixelsOf(bytes), fault('damaged-image', 'too little'));
});

test('a damaged file gives a picture or a clear error, and leaves nothing behind for the next', async () => {
  const expected = await open(plain).decodeExact();
  const outcomes = { picture: 0, error: 0 };
  for (let seed = 0; seed < sweep(60, 300); seed++) {
    const bytes = mutateBytes(seed % 2 ? plain : progressive, seed);
    outcomes[await expectPictureOrClearError(async () => open(bytes).decodeExact())]++;
    expect(Buffer.compare((await open(plain).decodeExact()).data, expected.data)).toBe(0);
  }
  expect(Math.min(outcomes.picture, outcomes.error)).toBeGreaterThan(sweep(2, 10));
});

test('images that are decoded at once each get their own pixels and errors', async () => {
  const files = [plain, Buffer.concat([plain.subarray(0, -40), END]), progressive, plain].map(open);
  const results = await Promise.allSettled(files.map((file) => file.decodeExact()));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled', 'fulfilled']);
  expect(results[0].value).toEqual(results[3].value);
  expect(globalThis.ImageData).toBeUndefined();
});

test('a header that promises more than the file holds is refused', async () => {
  const bytes = Buffer.from(plain);
  bytes.writeUInt16BE(500, bytes.indexOf('ffc0', 0, 'hex') + 5);
  await expectRefusal(open(bytes).decode(), fault('damaged-image', 'JPEG', 'too little', '53×500'));
});

test.each([
  [1, 0xc9, 'arithmetic'],
  [1, 0xc3, 'lossless'],
  [4, 12, '12 bits'],
])('a rare coding is named, not called damage (%#)', (offset, value, feature) => {
  const bytes = Buffer.from(plain);
  bytes[bytes.indexOf('ffc0', 0, 'hex') + offset] = value;
  expectFaults(
    thrownBy(() => open(bytes)),
    worded('unsupported-image', 'JPEG', feature),
  );
});

const LONG_RESTART_INTERVAL = segment(0xdd, '\x01\0');

test('a grey image may claim subsampling and end within a restart interval', async () => {
  const grey = await source().toColourspace('b-w').jpeg().toBuffer();
  grey[grey.indexOf('ffc0', 0, 'hex') + 11] = 0x22;
  await expectAsLibjpegShows(inserted(LONG_RESTART_INTERVAL, grey));
});

test('so may a progressive image', async () => {
  await expectAsLibjpegShows(inserted(LONG_RESTART_INTERVAL, progressive));
});

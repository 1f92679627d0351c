import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, crc32, deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { openImage, sameEncodedPixels } from '../../src/formats/decode.ts';
import { STAMP_CHUNK } from '../../src/formats/png/encoder.ts';
import { encodeStamp, readStamp } from '../../src/formats/png/stamp.ts';
import { expectFaults, expectRefusal, fault, refusalOf, thrownBy, worded } from '../faults.ts';
import { scratchFolder } from '../io/scratch.ts';

const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');

function chunk(type, data = []) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

/** `rows` includes each row's filter byte. */
function png({
  width = 2,
  height = 1,
  depth = 8,
  colorType = 0,
  interlace = 0,
  chunks = [],
  rows = [0, 10, 20],
}) {
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', [...word(width), ...word(height), depth, colorType, 0, 0, interlace]),
    ...chunks,
    chunk('IDAT', deflateSync(Buffer.from(rows))),
    chunk('IEND'),
  ]);
}

function saved(bytes, file = join(scratchFolder(), 'wall.png')) {
  writeFileSync(file, bytes);
  return file;
}

const pixels = async (bytes) => [...(await openImage(saved(bytes)).decode()).data];
const TWO_GREYS = [10, 10, 10, 255, 20, 20, 20, 255];

describe('sound files', () => {
  test('bytes after the end, gamma and a broken comment change nothing', async () => {
    expect(await pixels(Buffer.concat([png({}), Buffer.from('\r\nIEND')]))).toEqual(TWO_GREYS);
    expect(await pixels(png({ chunks: [chunk('gAMA', word(100_000))] }))).toEqual(TWO_GREYS);
    expect(await pixels(png({ chunks: [chunk('tEXt', 'a\0b').fill(0, 11)] }))).toEqual(TWO_GREYS);
  });

  test('every 16-bit sample goes to the nearest 8-bit one', async () => {
    const samples = Array.from({ length: 65_536 }, (_, sample) => sample);
    const rows = [0, ...samples.flatMap((sample) => [sample >> 8, sample & 255])];
    const reds = (await pixels(png({ width: 65_536, depth: 16, rows }))).filter(
      (_, index) => index % 4 === 0,
    );
    expect(reds).toEqual(samples.map((sample) => Math.round(sample / 257)));
  });

  test.each([
    ['grey', { chunks: [chunk('tRNS', [0, 20])] }, [255, 0]],
    ['2-bit grey', { depth: 2, rows: [0, 0b1101_0000], chunks: [chunk('tRNS', [255, 255])] }, [0, 255]],
    ['16-bit grey', { depth: 16, rows: [0, 1, 2, 1, 3], chunks: [chunk('tRNS', [1, 2])] }, [0, 255]],
    [
      'RGB',
      { colorType: 2, rows: [0, 1, 2, 3, 1, 2, 4], chunks: [chunk('tRNS', [0, 1, 0, 2, 0, 4])] },
      [255, 0],
    ],
    [
      'a palette',
      { colorType: 3, rows: [0, 1, 0], chunks: [chunk('PLTE', 'abcdef'), chunk('tRNS', [77])] },
      [255, 77],
    ],
  ])('transparency in %s', async (_, layout, alphas) => {
    expect((await pixels(png(layout))).filter((_, index) => index % 4 === 3)).toEqual(alphas);
  });

  test.each([false, true])('odd sizes (interlaced: %s)', async (progressive) => {
    for (const [width, height] of [
      [1, 1],
      [1, 9],
      [9, 1],
      [13, 7],
    ]) {
      const data = Buffer.from(Array.from({ length: width * height * 4 }, (_, index) => index * 37 + 1));
      const bytes = await sharp(data, { raw: { width, height, channels: 4 } })
        .png({ progressive })
        .toBuffer();
      expect(await pixels(bytes)).toEqual([...data]);
    }
  });
});

describe('random scanlines with every filter give the pixels that pngjs reads', () => {
  const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
  const random = randomStream(1);
  const noise = (length) => Buffer.alloc(length).map(() => random() * 256);

  /** Rows with Paeth's filter are decoded four at a time. */
  const mostlyPaeth = (y) => (y % 11 === 9 ? 2 : 4);

  async function check(colorType, depth, width, height, filterOf = (y) => (y + width) % 5) {
    const stride = 1 + Math.ceil((width * CHANNELS[colorType] * depth) / 8);
    const rows = noise(stride * height);
    for (let y = 0; y < height; y++) rows[y * stride] = filterOf(y);
    const chunks = colorType === 3 ? [chunk('PLTE', noise(3 << depth)), chunk('tRNS', [7])] : [];
    const bytes = png({ width, height, depth, colorType, chunks, rows });
    const { data } = await openImage(saved(bytes)).decodeExact();
    const expected = PNG.sync.read(bytes, { skipRescale: depth === 16 }).data;
    expect(data.length).toBe(expected.length);
    expect(data.findIndex((sample, at) => sample !== expected[at])).toBe(-1);
  }

  test.each([
    [0, [1, 2, 4, 8, 16]],
    [2, [8, 16]],
    [3, [1, 2, 4, 8]],
    [4, [8, 16]],
    [6, [8, 16]],
  ])('colour type %i', async (colorType, depths) => {
    for (const depth of depths)
      for (const width of [1, 2, 7, 8, 9, 13, 64, 75]) {
        await check(colorType, depth, width, 11);
        await check(colorType, depth, width, 17, mostlyPaeth);
      }
  });

  test.each([2, 6])('colour type %i, large enough to be decoded in place', async (colorType) => {
    await check(colorType, 8, 701, 503);
    await check(colorType, 8, 701, 503, mostlyPaeth);
  });
});

describe.each([
  ['a small grey', { width: 3, height: 2, colorType: 0 }, 4],
  ['a large RGB', { width: 1000, height: 400, colorType: 2 }, 3001],
])('%s file that holds every pixel is read, as in browsers', (_, layout, stride) => {
  const rows = Buffer.alloc(stride * layout.height).map((_, at) => (at % stride) * 7);
  const whole = png({ ...layout, rows });
  const deflated = deflateSync(rows);
  const holding = (data) => Buffer.concat([whole.subarray(0, 33), chunk('IDAT', data), chunk('IEND')]);
  const ending = (tail) => Buffer.concat([whole.subarray(0, -12), tail]);

  test.each([
    ['no IEND', whole.subarray(0, -12)],
    ['half an IEND', whole.subarray(0, -5)],
    ['zeros for an IEND', ending(Buffer.alloc(30))],
    ['an unknown chunk at the end', ending(chunk('ABCD'))],
    ['a spare row', holding(deflateSync(Buffer.concat([rows, Buffer.alloc(stride)])))],
    ["zlib's checksum left at 0", holding(Buffer.from(deflated).fill(0, deflated.length - 4))],
    ['no checksum from zlib', holding(deflated.subarray(0, -4))],
    ['no last block', holding(deflateSync(rows, { finishFlush: constants.Z_SYNC_FLUSH }))],
  ])('with %s', async (_, bytes) => {
    const [ours, expected] = await Promise.all(
      [bytes, whole].map((each) => openImage(saved(each)).decodeExact()),
    );
    expect(Buffer.compare(ours.data, expected.data)).toBe(0);
  });
});

describe('damaged files', () => {
  test('a large image, which is inflated on another thread, is checked as a small one is', async () => {
    const size = { width: 1000, height: 400, colorType: 2 };
    const rows = Buffer.alloc(3001 * 400);
    const deflated = deflateSync(rows, { level: 0 });
    const holding = (data) => Buffer.concat([png(size).subarray(0, 33), chunk('IDAT', data), chunk('IEND')]);
    for (const [expected, data] of [
      [worded('damaged-image', 'too little'), deflateSync(rows.subarray(1), { level: 0 })],
      [fault('damaged-image', 'too much'), deflateSync(Buffer.alloc(2 * rows.length + 1))],
      [fault('damaged-image', 'too little'), deflated.subarray(0, -5)],
      [worded('damaged-image', 'decoded'), Buffer.from(deflated).fill(1, 3, 7)],
    ])
      await expectRefusal(pixels(holding(data)), expected);
    expect(await pixels(holding(Buffer.concat([deflated, Buffer.from('spare')])))).toHaveLength(1_600_000);
  });

  test.each([
    [{ height: 2 }, fault('damaged-image', 'too little', '2×2')],
    [{ height: 2, interlace: 1 }, fault('damaged-image', 'too little')],
    [{ width: 100_000, height: 100_000 }, fault('damaged-image', 'too little')],
    [{ rows: Buffer.alloc(1e6) }, fault('damaged-image', 'too much')],
    [{ rows: Buffer.alloc(1e6), interlace: 1 }, fault('damaged-image', 'too much')],
    [{ width: 0 }, fault('damaged-image', '0×1')],
    [{ colorType: 2, depth: 4 }, fault('damaged-image', 'colour type 2', '4 bits')],
    [{ interlace: 2 }, fault('damaged-image', 'encoding')],
    [{ colorType: 3 }, fault('damaged-image', 'palette', 'missing')],
    [{ colorType: 3, chunks: [chunk('PLTE', 'abc')] }, fault('damaged-image', 'palette', 10)],
    [{ chunks: [png({ width: 9999 }).subarray(8, 33)] }, fault('damaged-image', 'IHDR')],
    [{ chunks: [chunk('tRNS', [0, 20]).fill(0, 10)] }, fault('damaged-image', 'tRNS', 'checksum')],
    [{ rows: [9, 1, 2] }, fault('damaged-image', 'filter', 9)],
  ])('damage %# is named, with its file', async (layout, expected) => {
    const error = await refusalOf(pixels(png(layout)));
    expectFaults(error, expected);
    expectFaults(error, fault('damaged-image', 'wall.png:', 'PNG'));
  });

  test('a file cut anywhere before the end of its pixel data is refused', async () => {
    const whole = png({});
    for (let length = 0; length < whole.length - chunk('IEND').length; length++) {
      await refusalOf(pixels(whole.subarray(0, length)));
    }
  });

  test('the size is known without decoding, and must still hold when decoding', async () => {
    const file = saved(png({ width: 100_000, height: 7 }));
    const image = openImage(file);
    expect(image).toMatchObject({ width: 100_000, height: 7 });
    saved(png({}), file);
    await expectRefusal(image.decode(), worded('changed-during-run'));
  });

  test.each([
    ['', worded('not-an-image', 'empty')],
    ['version https://git-lfs.github.com/spec/v1\n', worded('not-an-image', 'Git LFS')],
    ['\n<!DOCTYPE html><svg>', worded('not-an-image', 'web page')],
    ['<?xml version="1.0"?>\n<svg>', worded('not-an-image', 'SVG')],
    [png({}).toString(), worded('not-an-image', 'as text')],
    ['hello', fault('not-an-image', 'PNG, JPEG, GIF, WebP, BMP, TGA, PPM, XPM or XPM42')],
  ])('says what a file really is (%#)', (content, expected) => {
    expectFaults(
      thrownBy(() => openImage(saved(content))),
      expected,
    );
  });
});

describe('decodeExact', () => {
  const exact = async (layout) => (await openImage(saved(png(layout))).decodeExact()).data;

  test.each([[[0, 1, 2, 1, 3]], [[1, 1, 2, 0, 1]]])(
    'keeps 16-bit grey, filtered or not (%#)',
    async (rows) => {
      expect(await exact({ depth: 16, rows })).toEqual(
        Uint16Array.of(258, 258, 258, 65_535, 259, 259, 259, 65_535),
      );
    },
  );

  test.each([[[0, 1, 2, 3, 4, 5, 6]], [[1, 1, 2, 3, 3, 3, 3]]])(
    'reads RGB, filtered or not (%#)',
    async (rows) => {
      expect(await exact({ colorType: 2, rows })).toEqual(Uint8Array.of(1, 2, 3, 255, 4, 5, 6, 255));
    },
  );

  test('reads the widest frame, and refuses a wider image', async () => {
    expect(await exact({ width: 16_384, rows: Array(16_385).fill(0) })).toHaveLength(4 * 16_384);
    await expectRefusal(exact({ width: 16_385 }), worded('over-limit', 16384));
  });
});

describe('sameEncodedPixels', () => {
  const same = (a, b) => sameEncodedPixels(openImage(saved(a)), openImage(saved(b)));

  test('overlooks the stamp, but nothing that bears on pixels', () => {
    expect(same(png({}), png({ chunks: [chunk(STAMP_CHUNK, encodeStamp({ role: 'golden' }))] }))).toBe(true);
    expect(same(png({}), png({ rows: [0, 10, 21] }))).toBe(false);
    expect(same(png({}), png({ chunks: [chunk('tRNS', [0, 10])] }))).toBe(false);
  });

  test('does not vouch for equal damaged files', () => {
    const sound = png({});
    const empty = Buffer.concat([sound.subarray(0, 33), chunk('IEND')]);
    for (const damaged of [sound.subarray(0, -13), png({}).fill(0, 43, 46), empty]) {
      expect(same(damaged, damaged)).toBe(false);
    }
  });
});

describe('readStamp', () => {
  const stamp = (role) => chunk(STAMP_CHUNK, encodeStamp({ role }));

  test.each(['still', 'frame', 'golden'])('finds a %s', (role) => {
    expect(readStamp(saved(png({ chunks: [stamp(role)] })))).toEqual({ role });
  });

  test('finds none in anything else', () => {
    const others = [[], [stamp('poster')], [chunk('tEXt', 'gridcast still')], [stamp('still').fill(0, 22)]];
    for (const chunks of others) expect(readStamp(saved(png({ chunks })))).toBeUndefined();
    expect(readStamp(saved(png({ chunks: [stamp('still')] }).fill(0, 0, 8)))).toBeUndefined();
    expect(readStamp(scratchFolder())).toBeUndefined();
    expect(readStamp(join(scratchFolder(), 'gone.png'))).toBeUndefined();
  });
});

import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { encodePng, loadScene, render } from '../../src/api/index.ts';
import { randomStream } from '../../src/base/math/random.ts';
import { encodeChunk, PNG_HEADER_BYTES, pixelChunks } from '../../src/formats/png/chunks.ts';
import { pngBytes, pngSourceOfPixels } from '../../src/formats/png/write.ts';
import { expectFaults, thrownBy, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';

/** Pixels that repeat the one to the left or above as often as asked, and are otherwise one of `colors`. */
function picture(width, height, { seed = 1, left = 0, above = 0, colors = 1 << 24 } = {}) {
  const random = randomStream(seed);
  const pixels = new Uint32Array(width * height);
  for (let at = 0; at < pixels.length; at++) {
    if (at >= width && random() < above) pixels[at] = pixels[at - width];
    else if (at > 0 && random() < left) pixels[at] = pixels[at - 1];
    else pixels[at] = Math.imul(random() * colors, 0x9e3779b1) | 0xff000000;
  }
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

/** Returns the filter of each row. */
function expectRoundTrip(bitmap) {
  const file = Buffer.from(encodePng(bitmap));
  const read = PNG.sync.read(file);
  expect([read.width, read.height]).toEqual([bitmap.width, bitmap.height]);
  expect(read.data.equals(bitmap.data)).toBe(true);
  // pngjs stops short of the Adler-32, which zlib checks.
  const scanlines = scanlinesOf(file);
  const stride = bitmap.width * 3 + 1;
  expect(scanlines.length).toBe(bitmap.height * stride);
  return Array.from({ length: bitmap.height }, (_, y) => scanlines[y * stride]);
}

const PAETH = 4;
const shareOfPaeth = (filters) => filters.filter((filter) => filter === PAETH).length / filters.length;

/** The picture that Paeth's filter turns into these bytes, by pngjs. */
function fromResiduals(width, height, residualAt) {
  const stride = width * 3 + 1;
  const rows = Buffer.alloc(height * stride, PAETH);
  for (let y = 0; y < height; y++)
    for (let at = 0; at < width * 3; at++) rows[y * stride + 1 + at] = residualAt(Math.floor(at / 3), y);
  const header = pngBytes({ width, height, data: new Uint8Array(width * height * 4) }).subarray(
    0,
    PNG_HEADER_BYTES,
  );
  const data = encodeChunk('IDAT', [deflateSync(rows, { level: 0 })]);
  return PNG.sync.read(Buffer.concat([header, ...data, ...encodeChunk('IEND', [])]));
}

/** Small residuals, in runs between runs of zeros. A run of zeros goes on with the chance `flat`. */
function smooth(width, height, { seed = 1, flat = 0.5 } = {}) {
  const random = randomStream(seed);
  let [last, isZero] = [0, false];
  return fromResiduals(width, height, (x) => {
    if (x !== last) [last, isZero] = [x, random() < (isZero ? flat : (1 - flat) / 2)];
    return isZero ? 0 : Math.floor(random() * 5) - 2;
  });
}

function scanlinesOf(file) {
  const stream = [...pixelChunks(file)].filter(({ type }) => type === 'IDAT').map(({ data }) => data);
  return inflateSync(Buffer.concat(stream));
}

const chance = fc.constantFrom(0, 0.5, 0.9, 0.99, 0.999);
const pictures = fc
  .tuple(
    fc.integer({ min: 1, max: 400 }),
    fc.integer({ min: 1, max: 150 }),
    fc.record({ seed: fc.nat(), left: chance, above: chance, colors: fc.constantFrom(2, 40, 1 << 24) }),
  )
  .map(([width, height, style]) => picture(width, height, style));

describe('a PNG reads back as the same pixels', () => {
  test.each([
    ['one pixel', 1, 1, {}],
    ['one column', 1, 16_384, { above: 0.5 }],
    ['the widest row of noise', 16_384, 3, {}],
    ['wide rows that repeat beyond the window', 16_384, 6, { above: 0.999, left: 0.9 }],
    ['rows that just fit the window', 10_922, 8, { above: 0.999 }],
    ['rows that just do not', 10_923, 8, { above: 0.999 }],
    ['noise in several chunks', 900, 800, {}],
    ['one colour', 700, 500, { colors: 1 }],
    ['two colours', 333, 333, { colors: 2 }],
  ])('%s', (_, width, height, style) => expectRoundTrip(picture(width, height, style)));

  test('white, which strains the checksum most', () => {
    expectRoundTrip({ width: 5000, height: 20, data: new Uint8Array(400_000).fill(255) });
  });

  test('rare long runs in noise, whose tokens are long', () => {
    const noise = picture(2600, 120);
    const pixels = new Uint32Array(noise.data.buffer);
    // Each run is matched by a shorter one two rows above it, which is nearly as far as a match reaches.
    for (let row = 0; row < 118; row += 4) {
      const [first, second] = [23 + (row % 40), 86 - (row % 3)];
      pixels.fill(pixels[row * 2600], row * 2600, row * 2600 + first);
      pixels.fill(pixels[row * 2600], (row + 2) * 2600, (row + 2) * 2600 + second);
    }
    expectRoundTrip(noise);
  });

  test('seeded pictures', () => {
    fc.assert(
      fc.property(pictures, (bitmap) => void expectRoundTrip(bitmap)),
      { seed: 1, numRuns: sweep(50, 150) },
    );
  });

  test('seeded pictures in 16-bit grey, where one pixel is too short for a match', () => {
    const expectGrey = ({ width, height, data }) => {
      const grey = data.map((byte, at) => (at % 4 < 2 ? byte : 0));
      const file = pngBytes(pngSourceOfPixels({ width, height, data: grey }, true));
      const rows = scanlinesOf(file).filter((_, at) => at % (width * 2 + 1) > 0);
      expect(rows.equals(grey.filter((_, at) => at % 4 < 2))).toBe(true);
    };
    fc.assert(fc.property(pictures, expectGrey), { seed: 2, numRuns: sweep(50, 150) });
  });
});

describe('a smooth picture is filtered, and reads back as the same pixels', () => {
  test.each([
    [7, 16_384],
    [8, 16_384],
    [9, 16_384],
    [63, 2000],
    [64, 2000],
    [65, 2000],
    [257, 500],
    [16_383, 24],
    [16_384, 24],
  ])('%i×%i', async (width, height) => {
    const bitmap = smooth(width, height, { flat: width > 9 ? 0.97 : 0.5 });
    expect(shareOfPaeth(expectRoundTrip(bitmap))).toBeGreaterThan(0.5);
    const read = await sharp(encodePng(bitmap)).ensureAlpha().raw().toBuffer();
    expect(read.equals(bitmap.data)).toBe(true);
  });

  test('with noise after each trial, which fills the largest block', () => {
    const random = randomStream(1);
    const bitmap = fromResiduals(16_384, 192, (_, y) => random() * (y % 12 < 3 ? 3 : 256));
    expect(shareOfPaeth(expectRoundTrip(bitmap))).toBeGreaterThan(0.95);
  });

  test.each([
    ['zeros are rare', 1],
    ['they are common', 0],
  ])('with rare large residuals before the longest runs of zeros, where %s', (_, least) => {
    const random = randomStream(1);
    const bitmap = fromResiduals(512, 400, (x, y) => {
      // Each residual is half as likely as the one below it, which leaves the rare ones no room for short codes.
      if (y % 10 !== 9 || x < 64 || x >= 128) return least + Math.clz32(random() * 2 ** 32);
      return x === 64 ? 100 + random() * 50 : 0;
    });
    expect(shareOfPaeth(expectRoundTrip(bitmap))).toBeGreaterThan(0.9);
  });

  test('in strips, between strips of few colours', () => {
    const widths = fc.integer({ min: 200, max: 300 });
    const expectStrips = (width, stripRows, seed) => {
      const bitmap = smooth(width, 1200, { seed });
      const plain = picture(width, 1200, { seed, left: 0.5, above: 0.5, colors: 40 }).data;
      for (let at = 0, bytes = stripRows * width * 4; at < plain.length; at += 2 * bytes)
        bitmap.data.set(plain.subarray(at, at + bytes), at);
      expect(expectRoundTrip(bitmap).join('')).toMatch(/04+0/);
    };
    fc.assert(fc.property(widths, fc.integer({ min: 260, max: 340 }), fc.nat(), expectStrips), {
      seed: 3,
      numRuns: 6,
    });
  });
});

test('a smooth, lit frame is filtered, and one of flat texels is not', async () => {
  const scene = await loadScene('scenes/crypt.yaml');
  const frame = (filter) =>
    render(scene, { pose: { angle: 270 }, camera: { width: 640, height: 360, filter } });
  expect(shareOfPaeth(expectRoundTrip(frame('smooth')))).toBeGreaterThan(0.8);
  expect(shareOfPaeth(expectRoundTrip(frame('nearest')))).toBe(0);
});

test.each([
  ['matches', () => picture(301, 40, { left: 0.8, above: 0.5, colors: 40 })],
  ['residuals', () => smooth(301, 400)],
])('alpha is left out, and changes no byte of a file of %s', (_, make) => {
  const opaque = make();
  const data = opaque.data.map((byte, at) => (at % 4 === 3 ? at >> 3 : byte));
  expect(pngBytes({ ...opaque, data }).equals(pngBytes(opaque))).toBe(true);
});

test('flat areas take under a four-hundredth of their bytes', () => {
  const pixels = Uint32Array.from({ length: 1920 * 1080 }, (_, at) =>
    at % 1920 < 700 ? 0xff102030 : 0xff405060,
  );
  expect(pngBytes({ width: 1920, height: 1080, data: new Uint8Array(pixels.buffer) }).length).toBeLessThan(
    (pixels.length * 3) / 400,
  );
});

test.each([
  ['matches', () => picture(37, 300, { left: 0.3, colors: 5 })],
  ['residuals', () => smooth(301, 400)],
])('the bytes of %s do not depend on what was encoded before', (_, make) => {
  const bitmap = make();
  const files = [1, 2, 3].map((seed) => {
    encodePng(smooth(250 + 50 * seed, 400, { seed }));
    encodePng(picture(100 * seed, 200, { seed, colors: 5 }));
    return Buffer.from(encodePng(bitmap)).toString('base64');
  });
  expect(new Set(files).size).toBe(1);
});

test('pixels that do not fit their size are refused', () => {
  expectFaults(
    thrownBy(() => encodePng({ width: 2, height: 2, data: new Uint8Array(12) })),
    worded('bad-bitmap', 'four bytes'),
  );
});

// Fibonacci counts make the deepest Huffman tree. zlib rejects a code that is not complete.
test('codes for very uneven counts are shortened to the limit, and stay complete', () => {
  const counts = [1, 1];
  while (counts.length < 19) counts.push(counts.at(-1) + counts.at(-2));
  const reds = counts.flatMap((count, red) => Array(count).fill(red));
  // Green and blue keep each pixel from being a match.
  const pixels = Uint32Array.from(
    reds,
    (red, at) => 0xff000000 | red | ((128 + (at % 128)) << 8) | ((128 + (at >> 7)) << 16),
  );
  expectRoundTrip({ width: pixels.length, height: 1, data: new Uint8Array(pixels.buffer) });
});

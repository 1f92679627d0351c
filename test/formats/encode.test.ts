import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { encodePng } from '../../src/api/index.ts';
import { randomStream } from '../../src/base/math/random.ts';
import { pixelChunks } from '../../src/formats/png/chunks.ts';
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

function expectRoundTrip(bitmap) {
  const file = Buffer.from(encodePng(bitmap));
  const read = PNG.sync.read(file);
  expect([read.width, read.height]).toEqual([bitmap.width, bitmap.height]);
  expect(read.data.equals(bitmap.data)).toBe(true);
  // pngjs stops short of the Adler-32, which zlib checks.
  expect(scanlinesOf(file).length).toBe(bitmap.height * (bitmap.width * 3 + 1));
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
    fc.assert(fc.property(pictures, expectRoundTrip), { seed: 1, numRuns: sweep(50, 150) });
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

test('alpha is left out, and changes no byte of the file', () => {
  const opaque = picture(301, 40, { left: 0.8, above: 0.5, colors: 40 });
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

test('the bytes do not depend on what was encoded before', () => {
  const bitmap = picture(37, 300, { left: 0.3, colors: 5 });
  const files = [1, 2, 3].map((seed) => {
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

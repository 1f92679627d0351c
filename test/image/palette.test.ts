import { expect, test } from 'vitest';
import { colorOf, PaletteMapper } from '../../src/node/image/gif/palette.ts';
import { Histogram } from '../../src/node/image/gif/quantize.ts';

const opaque = (red, green, blue) => 0xff000000 | (blue << 16) | (green << 8) | red;
const bitmapOf = (pixels) => ({ width: pixels.length, height: 1, data: new Uint8Array(pixels.buffer) });

/** Every fifth level of each channel. */
const CUBE = Int32Array.from({ length: 52 * 52 * 52 }, (_, at) =>
  opaque(5 * (at % 52), 5 * (Math.floor(at / 52) % 52), 5 * Math.floor(at / 52 / 52)),
);

function paletteOf(...batches) {
  const histogram = new Histogram();
  for (const pixels of batches) histogram.add(pixels);
  return histogram.palette();
}

test("a colour's index does not depend on the pixels before it", () => {
  const palette = [0, 3, 6, 128, 131, 255].map((level) => [level, level, level]);
  const forwards = new PaletteMapper(palette).indicesOf(bitmapOf(CUBE));
  const backwards = new PaletteMapper(palette).indicesOf(bitmapOf(CUBE.toReversed()));
  expect(Buffer.from(forwards).equals(backwards.toReversed())).toBe(true);
});

test('colours one level apart keep their own entries', () => {
  const pixels = Int32Array.from({ length: 256 }, (_, at) => opaque(at & 7, (at >> 3) & 7, at >> 6));
  const indices = new PaletteMapper([...pixels].map(colorOf)).indicesOf(bitmapOf(pixels));
  expect([...indices]).toEqual([...Array(256).keys()]);
});

test('a palette has 256 different colours, whatever the order of the pixels', () => {
  const dark = CUBE.subarray(0, 6000);
  const palette = paletteOf(dark);
  expect(new Set(palette.map(String)).size).toBe(256);
  expect(paletteOf(dark.subarray(999).toReversed(), dark.subarray(0, 999))).toEqual(palette);
});

test('a small flame keeps its colour beside a great deal of wall', () => {
  const wall = Int32Array.from({ length: 200_000 }, (_, at) => opaque(at % 61, at % 59, at % 53));
  expect(paletteOf(wall, new Int32Array(20).fill(opaque(255, 200, 40)))).toContainEqual([255, 200, 40]);
});

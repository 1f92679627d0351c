import { expect, test } from 'vitest';
import { Ditherer } from '../../src/formats/gif/dither.ts';
import { Gamut } from '../../src/formats/gif/gamut.ts';
import { nearestEntryIn } from '../../src/formats/gif/nearest.ts';
import { colorOf, distanceBetween } from '../../src/formats/gif/palette.ts';
import { Histogram } from '../../src/formats/gif/quantize.ts';

const opaque = (red, green, blue) => 0xff000000 | (blue << 16) | (green << 8) | red;

/** Every fifth level of each channel. */
const CUBE = Int32Array.from({ length: 52 * 52 * 52 }, (_, at) =>
  opaque(5 * (at % 52), 5 * (Math.floor(at / 52) % 52), 5 * Math.floor(at / 52 / 52)),
);

function paletteOf(...batches) {
  const [histogram, gamut] = [new Histogram(), new Gamut()];
  for (const pixels of batches) for (const record of [histogram, gamut]) record.add(pixels);
  return histogram.palette(gamut.representatives());
}

function dithered(palette, width, height, pixelAt, scale = 1, ditherer = new Ditherer(palette, scale)) {
  const pixels = new Int32Array(width * height).map((_, at) =>
    pixelAt(Math.floor((at % width) / scale), Math.floor(at / width / scale)),
  );
  const indices = new Uint8Array(pixels.length);
  ditherer.dither({ width, height, data: new Uint8Array(pixels.buffer) }, indices);
  return [...indices];
}

const grey = (level) => opaque(level, level, level);
const GREYS = [0, 16, 32, 255].map(grey).map(colorOf);

test('a picture is dithered the same whatever came before it', () => {
  const used = new Ditherer(GREYS);
  dithered(GREYS, 52, 52 * 52, (x, y) => CUBE[52 * y + x], 1, used);
  const ramp = (x) => grey(x >> 1);
  expect(dithered(GREYS, 64, 4, ramp, 1, used)).toEqual(dithered(GREYS, 64, 4, ramp));
});

test('colours one level apart keep their own entries', () => {
  const pixelAt = (x, y) => opaque(x & 7, y & 7, (x >> 3) + 2 * (y >> 3));
  const palette = Array.from({ length: 256 }, (_, at) => colorOf(pixelAt(at & 15, at >> 4)));
  expect(dithered(palette, 16, 16, pixelAt)).toEqual([...Array(256).keys()]);
});

test('a shade between two entries is within one level on average', () => {
  for (let level = 0; level <= 32; level++) {
    const sum = dithered(GREYS, 4, 4, () => grey(level)).reduce((total, index) => total + GREYS[index][0], 0);
    expect(Math.abs(sum / 16 - level)).toBeLessThanOrEqual(1);
  }
});

test('fine detail is not dithered', () => {
  const indices = dithered(GREYS, 8, 8, (x, y) => grey((x + y) % 2 ? 6 : 0));
  expect(new Set(indices)).toEqual(new Set([0]));
});

test('an enlarged pixel stays one colour', () => {
  const ramp = (x, y) => grey(x + y);
  const small = dithered(GREYS, 8, 8, ramp);
  const enlarged = Array.from(
    { length: 24 * 24 },
    (_, at) => small[8 * Math.floor(at / 72) + Math.floor((at % 24) / 3)],
  );
  expect(dithered(GREYS, 24, 24, ramp, 3)).toEqual(enlarged);
});

test('a palette has 255 different colours, whatever the order of the pixels', () => {
  const dark = CUBE.subarray(0, 6000);
  const palette = paletteOf(dark);
  expect(new Set(palette.map(String)).size).toBe(255);
  expect(paletteOf(dark.subarray(999).toReversed(), dark.subarray(0, 999))).toEqual(palette);
});

test('a small flame keeps its colour beside a great deal of wall', () => {
  const wall = Int32Array.from({ length: 200_000 }, (_, at) => opaque(at % 61, at % 59, at % 53));
  expect(paletteOf(wall, new Int32Array(20).fill(opaque(255, 200, 40)))).toContainEqual([255, 200, 40]);
});

test.each([1, 2, 255])(
  'the search for the nearest of %i entries finds what trying them all does',
  (count) => {
    const palette = Array.from({ length: count }, (_, at) =>
      colorOf(CUBE[((at + 1) * 48_271) % CUBE.length]),
    );
    const nearestEntry = nearestEntryIn(palette);
    const misses = Array.from(CUBE, colorOf).filter((color) => {
      const found = distanceBetween(color, palette[nearestEntry(color)]);
      return palette.some((entry) => distanceBetween(color, entry) < found);
    });
    expect(misses).toEqual([]);
  },
);

test.each([256, 257, 50_000])(
  'a gamut of %i colours is the same however threads share the images',
  (count) => {
    const pixels = Int32Array.from({ length: count }, (_, at) => opaque(at & 31, (at >> 5) & 63, at >> 11));
    const [whole, merged] = [new Gamut(), new Gamut()];
    whole.add(pixels);
    for (const part of [pixels.subarray(100).toReversed(), pixels.subarray(0, 200)])
      merged.add(Int32Array.from(new Gamut().add(part)));
    expect([whole.fitsPalette, merged.fitsPalette]).toEqual([count <= 256, count <= 256]);
    expect(merged.representatives()).toEqual(whole.representatives());
    if (whole.fitsPalette) expect(merged.exactPalette()).toEqual(Array.from(pixels, colorOf));
  },
);

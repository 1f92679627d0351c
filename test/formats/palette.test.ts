import { afterEach, expect, test } from 'vitest';
import { createDither } from '../../src/formats/gif/dither.ts';
import { Gamut } from '../../src/formats/gif/gamut.ts';
import { colorOf, distanceBetween, nearestEntries } from '../../src/formats/gif/palette.ts';
import { Histogram } from '../../src/formats/gif/quantize.ts';
import { pngSourceOfPixels } from '../../src/formats/png/write.ts';
import { Arena, threadMemory } from '../../src/render/wasm/memory.ts';

const arena = new Arena(threadMemory());
afterEach(() => arena.clear());

const opaque = (red, green, blue) => 0xff000000 | (blue << 16) | (green << 8) | red;

/** Every fifth level of each channel. */
const CUBE = Int32Array.from({ length: 52 * 52 * 52 }, (_, at) =>
  opaque(5 * (at % 52), 5 * (Math.floor(at / 52) % 52), 5 * Math.floor(at / 52 / 52)),
);

function paletteOf(...batches) {
  const [histogram, gamut] = [new Histogram(), new Gamut(arena)];
  for (const pixels of batches) for (const record of [histogram, gamut]) record.add(pixels);
  return histogram.palette(gamut.representatives());
}

function rowsOf(pixels, width) {
  const data = new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.byteLength);
  return pngSourceOfPixels({ width, height: pixels.length / width, data }, false);
}

function dithered(palette, width, height, pixelAt, scale = 1, dither = createDither(palette, width, arena)) {
  const pixels = new Int32Array(width * height).map((_, at) => pixelAt(at % width, Math.floor(at / width)));
  const length = pixels.length * scale * scale;
  const indices = arena.take(length);
  dither(rowsOf(pixels, width), scale, indices);
  return [...threadMemory().bytesAt(indices, length)];
}

const grey = (level) => opaque(level, level, level);
const GREYS = [0, 16, 32, 255].map(grey).map(colorOf);

test('a picture is dithered the same whatever came before it, even more colours than the cache holds', () => {
  const used = createDither(GREYS, 52, arena);
  const ramp = (x, y) => grey((x >> 1) + (y === 2 ? 6 : 0));
  const fresh = dithered(GREYS, 52, 8, ramp);
  dithered(GREYS, 52, 8, (x) => grey(x >> 1), 1, used);
  expect(dithered(GREYS, 52, 8, ramp, 1, used)).toEqual(fresh);
  const entries = dithered(GREYS, 52, 52 * 52, (x, y) => CUBE[((52 * y + x) * 11) % CUBE.length], 1, used);
  const colors = Array.from(CUBE, (_, at) => colorOf(CUBE[(at * 11) % CUBE.length]));
  // The first pixel has no neighbours to differ from, and the others are all detail.
  expect(entries.slice(1)).toEqual(nearestEntries(GREYS, colors).slice(1));
  expect(dithered(GREYS, 52, 8, ramp, 1, used)).toEqual(fresh);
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

test('entries that are far apart are not mixed', () => {
  expect(new Set(dithered(GREYS, 4, 4, () => grey(120)))).toEqual(new Set([2]));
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
  expect(dithered(GREYS, 8, 8, ramp, 3)).toEqual(enlarged);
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
    const colors = Array.from(CUBE, colorOf);
    const entries = nearestEntries(palette, colors);
    const misses = colors.filter((color, at) => {
      const found = distanceBetween(color, palette[entries[at]]);
      return palette.some((entry) => distanceBetween(color, entry) < found);
    });
    expect(misses).toEqual([]);
  },
);

test.each([256, 257, 50_000])(
  'a gamut of %i colours is the same however threads share the images',
  (count) => {
    const pixels = Int32Array.from({ length: count }, (_, at) => opaque(at & 31, (at >> 5) & 63, at >> 11));
    const [whole, merged] = [new Gamut(arena), new Gamut(arena)];
    whole.add(pixels);
    for (const part of [pixels.subarray(100).toReversed(), pixels.subarray(0, 200)]) {
      const [gamut, fresh] = [new Gamut(arena), []];
      rowsOf(part, 1).rows((row) => gamut.addRow(row, 1, fresh));
      merged.add(fresh);
    }
    expect([whole.fitsPalette, merged.fitsPalette]).toEqual([count <= 256, count <= 256]);
    expect(merged.representatives()).toEqual(whole.representatives());
    if (whole.fitsPalette) expect(merged.exactPalette()).toEqual(Array.from(pixels, colorOf));
  },
);

import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { drawDiff } from '../../src/compare/diff-image.ts';
import { comparePixels } from '../../src/compare/pixels.ts';
import { pngBytes } from '../../src/formats/png/write.ts';

function greys(rows, Samples: Uint8ArrayConstructor | Uint16ArrayConstructor = Uint8Array) {
  const data = Samples.from(rows.flat().flatMap((grey) => [grey, grey, grey, -1]));
  return { width: rows[0].length, height: rows.length, data };
}

const pixel = (...data) => ({ width: 1, height: 1, data: Uint8Array.from(data) });
const count = (a, b, leeway = {}) => comparePixels(a, b, leeway).difference.pixels;

test('gives the count, share, largest difference, bounds and mask', () => {
  const { difference, mask } = comparePixels(
    greys([
      [0, 0, 0, 0],
      [9, 9, 9, 9],
    ]),
    greys([
      [0, 0, 1, 0],
      [9, 2, 9, 9],
    ]),
  );
  const bounds = { x: 1, y: 0, width: 2, height: 2 };
  expect(difference).toEqual({
    width: 4,
    height: 2,
    pixels: 2,
    share: 0.25,
    largest: 7,
    bitDepth: 8,
    bounds,
  });
  expect([...mask]).toEqual([0, 0, 1, 0, 0, 1, 0, 0]);
});

test.each([0, 1, 2, 3])('one level of channel %i counts', (channel) => {
  const [a, b] = [pixel(9, 9, 9, 9), pixel(...[9, 9, 9, 9].with(channel, 10))];
  expect([count(a, b), count(a, b, { tolerance: 1 })]).toEqual([1, 0]);
});

test('colour under zero alpha does not count', () => {
  expect(count(pixel(1, 2, 3, 0), pixel(0, 0, 0, 0))).toBe(0);
});

test('8 bits meet 16 at 257 levels to one', () => {
  const { difference, mask } = comparePixels(greys([[2, 2]]), greys([[514, 515]], Uint16Array));
  expect([...mask]).toEqual([0, 1]);
  expect(difference).toMatchObject({ largest: 1, bitDepth: 16 });
});

test('a shift excuses a line that moves, but not one that appears or vanishes', () => {
  const [line, moved, none] = [
    [0, 9, 0, 0, 0],
    [0, 0, 0, 9, 0],
    [0, 0, 0, 0, 0],
  ].map((row) => greys([row]));
  expect([1, 2].map((shift) => count(line, moved, { shift }))).toEqual([2, 0]);
  expect([count(line, none, { shift: 2 }), count(none, line, { shift: 2 })]).toEqual([1, 1]);
});

test('a shift finds a transparent pixel, whatever colour it hides', () => {
  const row = (...data) => ({ width: 2, height: 1, data: Uint8Array.from(data) });
  expect(count(row(1, 1, 1, 0, 5, 5, 5, 255), row(5, 5, 5, 255, 9, 9, 9, 0), { shift: 1 })).toBe(0);
});

test('the mask follows the definition on random pictures', () => {
  const row = fc.array(fc.nat(6), { minLength: 5, maxLength: 5 });
  const picture = fc.array(row, { minLength: 4, maxLength: 4 });
  const property = fc.property(picture, picture, fc.nat(2), fc.nat(2), (a, b, tolerance, shift) => {
    const near = (values, at) => values.slice(Math.max(at - shift, 0), at + shift + 1);
    const found = (grey, other, x, y) =>
      near(other, y).some((values) => near(values, x).some((value) => Math.abs(value - grey) <= tolerance));
    const expected = a.flatMap((values, y) =>
      values.map((grey, x) => (found(grey, b, x, y) && found(b[y][x], a, x, y) ? 0 : 1)),
    );
    expect([...comparePixels(greys(a), greys(b), { tolerance, shift }).mask]).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

test.each([0, 2, 300])(
  'large 8-bit images compare as their 16-bit copies do, at tolerance %i',
  (tolerance) => {
    const [width, height] = [201, 183];
    const random = randomStream(1);
    const a = new Uint8Array(width * height * 4).map(() => (random() < 0.2 ? 0 : random() * 256));
    const b = a.map((sample, at) => (at > 70_000 && random() < 0.1 ? sample + random() * 9 - 4 : sample));
    const ignore = [{ x: 0, y: 90, width: 7, height: 200 }];
    const [shallow, deep] = [1, 257].map((scale) => {
      const [expected, actual] = [a, b].map((bytes) => {
        return {
          width,
          height,
          data: scale === 1 ? bytes : Uint16Array.from(bytes, (sample) => sample * scale),
        };
      });
      return comparePixels(expected, actual, { tolerance: Math.min(tolerance * scale, 0xffff), ignore });
    });
    expect(shallow.difference.pixels > 0).toBe(tolerance < 255);
    expect(shallow.difference).toEqual({
      ...deep.difference,
      bitDepth: 8,
      largest: deep.difference.largest / 257,
    });
    expect(Buffer.compare(shallow.mask, deep.mask)).toBe(0);
  },
);

test('the diff image is pale grey with red changes, at either depth', () => {
  for (const picture of [greys([[0, 255, 0]]), greys([[0, 65_535, 0]], Uint16Array)]) {
    const { data } = PNG.sync.read(pngBytes(drawDiff(picture, Uint8Array.of(0, 0, 1))));
    expect([...data]).toEqual([165, 165, 165, 255, 255, 255, 255, 255, 230, 0, 60, 255]);
  }
});

test.each([
  [255, Uint8Array],
  [65_535, Uint16Array],
])(
  'the diff image of samples up to %i fades by alpha, and shows ignored regions in pale blue',
  (white, Samples) => {
    // Several bands of rows, which are no multiple of a vector. The first has changed wholly.
    const [width, height] = [301, 120];
    const random = randomStream(1);
    const data = new Samples(width * height * 4).map(() => (random() < 0.3 ? white : random() ** 2 * white));
    const mask = new Uint8Array(width * height).map(() => random() * 1.2).fill(1, 0, 57 * width);
    const ignore = [{ x: 290, y: 50, width: 40, height: 10 }];
    const expected = Array.from(mask, (isChanged, at) => {
      if (at % width >= 290 && at >= 50 * width && at < 60 * width) return [190, 215, 245, 255];
      const [red, green, blue, alpha] = data.subarray(4 * at);
      const luma = (77 * red + 150 * green + 29 * blue) >> 8;
      const grey = 255 - (white - luma) * alpha * ((255 * 0.35) / white ** 2);
      return isChanged ? [230, 0, 60, 255] : [grey, grey, grey, 255];
    });
    const drawn = PNG.sync.read(pngBytes(drawDiff({ width, height, data }, mask, ignore)));
    expect(drawn.data.equals(Buffer.from(expected.flat()))).toBe(true);
  },
);

import sharp from 'sharp';
import { afterEach, expect, test } from 'vitest';
import { changedRectangle } from '../../src/formats/changes.ts';
import { openImage } from '../../src/formats/decode.ts';
import { createGifEncoder } from '../../src/formats/gif/encoder.ts';
import { frameDelay } from '../../src/formats/png/apng.ts';
import { pngSourceOfPixels } from '../../src/formats/png/write.ts';
import { Arena, threadMemory } from '../../src/render/wasm/memory.ts';
import { write } from '../scene/helpers.ts';

const arena = new Arena(threadMemory());
afterEach(() => arena.clear());

test.each([
  [30, [1, 30]],
  [29.97, [100, 2997]],
  [23.976, [125, 2997]],
  [30_000 / 1001, [1001, 30_000]],
  [0.001, [1000, 1]],
  [1e9, [1, 65_535]],
])("at %d frames a second, an APNG's delay is %j", (fps, delay) => {
  expect(frameDelay(fps)).toEqual(delay);
});

test.each([
  [[], { x: 0, y: 0, width: 1, height: 1 }],
  [[19], { x: 4, y: 3, width: 1, height: 1 }],
  [[8, 11], { x: 1, y: 1, width: 3, height: 2 }],
])('changes at %j lie in %j', (places, rectangle) => {
  const after = new Uint8Array(20).map((_, at) => Number(places.includes(at)));
  expect(changedRectangle(new Uint8Array(20), after, { width: 5, height: 4 })).toEqual(rectangle);
});

const PALETTE = Array.from({ length: 256 }, (_, level) => [level, 255 - level, 7]);

/** Each image is a function from a pixel's number to its entry. */
function encoded(width, height, images, palette = PALETTE) {
  const frames = images.map((entryAt) =>
    Buffer.from(
      Array.from({ length: width * height }, (_, at) => [
        ...palette[entryAt(at) % palette.length],
        255,
      ]).flat(),
    ),
  );
  const gif = { width, height, palette, scale: 1, images: images.length, delayOf: () => 4 };
  const { encode } = createGifEncoder(gif, arena);
  const pieces = frames.map((data, index) =>
    encode(pngSourceOfPixels({ width, height, data }, false), index).slice(),
  );
  return { file: Buffer.concat(pieces), pixels: Buffer.concat(frames) };
}

async function isExact({ file, pixels }) {
  return (await sharp(file, { animated: true }).ensureAlpha().raw().toBuffer()).equals(pixels);
}

/** The same for the same number, and with no pattern for LZW to find. */
const noise = (at) => Math.imul(Math.imul(at, at + 7919) ^ (at >> 3), 0x9e3779b1) >>> 24;

test('a GIF of 256 colours is exact, whether all of them change, a few or none', async () => {
  const images = [
    (at) => at,
    (at) => at + 1,
    (at) => at + 1,
    (at) => (at === 570 || at === 860 ? 255 : at + 1),
    (at) => (at < 256 || at === 1199 ? at + 9 : at + 1),
  ];
  expect(await isExact(encoded(300, 4, images))).toBe(true);
});

test.each([1, 2, 3, 16, 255])(
  'a GIF of %i colours is exact, with runs of every length unchanged',
  async (count) => {
    const images = [0, 1, 2, 3].map((image) => (at) => noise(at + (noise(at + image) < 64 ? image : 0)));
    expect(await isExact(encoded(151, 97, images, PALETTE.slice(0, count)))).toBe(true);
  },
);

test("a GIF's image may end anywhere: as its codes widen, as the dictionary fills or is emptied, or with a full block", async () => {
  // No pair of entries comes twice, so each pixel is one code.
  const entryAt = (at) => at * (2 * (at >> 8) + 1);
  const widths = [1, 224, 254, 766, 1790, 3838, 5373].flatMap((width) => [width, width + 1, width + 2]);
  for (const width of widths) {
    const gif = encoded(width, 1, [entryAt]);
    expect(await isExact(gif), `${width} pixels`).toBe(true);
    expect(gif.pixels.equals((await openImage(write({ picture: gif.file })).decodeExact()).data)).toBe(true);
    arena.clear();
  }
});

test('a GIF does not depend on what was left in memory', () => {
  const images = [(at) => at, (at) => (at === 2 || at === 61 ? 0 : at), (at) => at & 31];
  const [one, other] = [() => 0, noise].map((byteAt) => {
    arena.clear();
    const words = new Int32Array(1 << 23).map((_, at) => byteAt(at) * 0x01030507);
    const address = arena.take(words.byteLength);
    threadMemory().words.set(words, address / 4);
    arena.clear();
    return encoded(8, 8, images).file;
  });
  expect(other.equals(one)).toBe(true);
});

import sharp from 'sharp';
import { expect, test } from 'vitest';
import { changedRectangle } from '../../src/formats/changes.ts';
import { createGifEncoder } from '../../src/formats/gif/encoder.ts';
import { frameDelay } from '../../src/formats/png/apng.ts';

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

test('a GIF of 256 colours is exact, whether all of them change, a few or none', async () => {
  const [width, height] = [300, 4];
  const palette = Array.from({ length: 256 }, (_, level) => [level, 255 - level, 7]);
  const images = [
    (at) => at,
    (at) => at + 1,
    (at) => at + 1,
    (at) => (at === 570 || at === 860 ? 255 : at + 1),
    (at) => (at < 256 || at === 1199 ? at + 9 : at + 1),
  ].map((indexAt) =>
    Buffer.from(
      Array.from({ length: width * height }, (_, at) => [...palette[indexAt(at) & 255], 255]).flat(),
    ),
  );
  const gif = { width, height, palette, scale: 1, images: images.length, delayOf: () => 4 };
  const { encode } = await createGifEncoder(gif);
  const file = Buffer.concat(images.map((rgba, index) => encode(new Uint8Array(rgba), index).slice()));
  const decoded = await sharp(file, { animated: true }).ensureAlpha().raw().toBuffer();
  expect(decoded.equals(Buffer.concat(images))).toBe(true);
});

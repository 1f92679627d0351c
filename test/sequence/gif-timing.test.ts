import fc from 'fast-check';
import { expect, test } from 'vitest';
import { delayOf, frameOf, gifTiming } from '../../src/sequence/videos/gif-timing.ts';

function imagesOf(frames, fps) {
  const timing = gifTiming(frames, fps);
  return Array.from({ length: timing.images }, (_, at) => [frameOf(timing, at), delayOf(timing, at)]);
}

test.each([
  [3, 30, '0:3 1:4 2:3'],
  [3, 50, '0:2 1:2 2:2'],
  [6, 60, '0:2 1:2 2:2 3:2 4:2'],
  [6, 100, '0:2 2:2 4:2'],
  [1, 1000, '0:2'],
  [1, 0.001, '0:50000 0:50000'],
])('%i frames at %d a second', (frames, fps, expected) => {
  expect(
    imagesOf(frames, fps)
      .map((picture) => picture.join(':'))
      .join(' '),
  ).toBe(expected);
});

test('delays suit browsers and add up to the length, and up to 50 a second no frame is lost', () => {
  const rates = fc.oneof(fc.double({ min: 0.001, max: 500, noNaN: true }), fc.integer({ min: 1, max: 120 }));
  const property = fc.property(fc.integer({ min: 10, max: 300 }), rates, (frames, fps) => {
    const images = imagesOf(frames, fps);
    const delays = images.map(([, delay]) => delay);
    expect(Math.min(...delays)).toBeGreaterThanOrEqual(2);
    expect(Math.max(...delays)).toBeLessThanOrEqual(0xffff);
    expect(Math.abs(delays.reduce((a, b) => a + b) - (100 * frames) / fps)).toBeLessThanOrEqual(0.5);
    if (fps <= 50) expect([...new Set(images.map(([frame]) => frame))]).toEqual([...Array(frames).keys()]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

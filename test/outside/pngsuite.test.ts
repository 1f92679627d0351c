import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { openImage } from '../../src/formats/decode.ts';

const folder = fileURLToPath(new URL('../../../shared/inputs/pngsuite', import.meta.url));
const names = readdirSync(folder).filter((name) => name.endsWith('.png'));

/** libpng's samples, with no colour management. Sixteen bits are rounded here, because sharp truncates. */
async function expectedImage(file) {
  const image = sharp(file, { ignoreIcc: true });
  const { depth, width, height } = await image.metadata();
  const deep = depth === 'ushort';
  const { data, info } = await image
    .toColourspace(deep ? 'rgb16' : 'srgb')
    .raw({ depth })
    .toBuffer({ resolveWithObject: true });
  const sample = (index) => (deep ? Math.round(data.readUInt16LE(2 * index) / 257) : data[index]);
  const pixels = Array.from({ length: width * height }, (_, pixel) => {
    const samples = Array.from({ length: info.channels }, (_, channel) =>
      sample(pixel * info.channels + channel),
    );
    const [red, green, blue, alpha = 255] = samples;
    return [red, green, blue, alpha];
  });
  return { width, height, data: Uint8Array.from(pixels.flat()) };
}

/** A wholly transparent pixel has no colour to compare. */
const visible = ({ width, height, data }) => ({
  width,
  height,
  data: Array.from(data, (value, index) => (data[index | 3] === 0 ? 0 : value)).join(),
});

test('the suite is all there', () => {
  expect(names.length).toBeGreaterThanOrEqual(160);
});

test.each(names)('%s has the pixels that libpng finds', async (name) => {
  const file = join(folder, name);
  expect(visible(await openImage(file).decode())).toEqual(visible(await expectedImage(file)));
});

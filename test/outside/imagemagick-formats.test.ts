import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { comparePixels } from '../../src/compare/pixels.ts';
import { openImage } from '../../src/formats/decode.ts';
import { scratchFolder } from '../io/scratch.ts';

const NOISE = '-seed 1 -size 37x11 xc:gray +noise Random';

/** Where a channel's levels do not divide evenly, programs round in their own ways: `tolerance` is for that. */
test.each([
  ['BMP2', '', 0],
  ['BMP3', '', 0],
  ['BMP', '', 0],
  ['BMP', '-alpha set -channel A -fx r +channel', 0],
  ['BMP', '-define bmp:subtype=RGB565', 1],
  ['BMP', '-define bmp:subtype=RGB555', 1],
  ['BMP3', '-monochrome', 0],
  ['BMP2', '-colors 16', 0],
  ['BMP3', '-colors 16 -compress none', 0],
  ['BMP3', '-colors 200 -compress none', 0],
  ['BMP3', '-colors 200 -compress RLE', 0],
  ['PPM', '-depth 4', 0],
  ['PPM', '-depth 8 -set comment raycaster', 0],
  ['PPM', '-depth 10', 0],
  ['PPM', '-depth 16', 0],
  ['PPM', '-depth 8 -compress none', 0],
  ['PPM', '-depth 16 -compress none', 0],
  ['PNG', '-depth 16 -colorspace gray', 0],
  ['PNG48', '', 0],
  ['TGA', '-depth 8', 0],
  ['TGA', '-depth 8 -orient TopLeft', 0],
  ['TGA', '-depth 8 -orient BottomRight', 0],
  ['TGA', '-depth 8 -alpha set -channel A -fx r +channel', 0],
  ['TGA', '-depth 8 -posterize 2 -type TrueColor -compress RLE', 0],
  ['TGA', '-depth 8 -colorspace gray', 0],
  ['TGA', '-depth 8 -colors 16 -type Palette', 0],
  ['TGA', '-depth 8 -colors 3 -type Palette -compress RLE', 0],
  ['TGA', '-depth 5', 1],
  ['GIF', '', 0],
  ['GIF87', '-monochrome', 0],
  ['GIF', '-interlace GIF -colors 16', 0],
  ['GIF', '-posterize 2 -transparent black', 0],
  ['WEBP', '', 0],
  ['WEBP', '-define webp:lossless=true', 0],
  ['WEBP', '-alpha set -channel A -fx r +channel', 0],
  ['WEBP', '-alpha set -channel A -fx r +channel -define webp:lossless=true', 0],
])('%s %s has the pixels that ImageMagick finds', async (format, options, tolerance) => {
  const file = join(scratchFolder(), 'picture');
  execFileSync('convert', [...`${NOISE} ${options}`.trim().split(' '), `${format}:${file}`]);
  const ours = await openImage(file).decodeExact();
  const depth = /-depth 1[06]|48/.test(format + options) ? 16 : 8;
  const raw = Uint8Array.from(
    execFileSync('convert', [
      `${format}:${file}`,
      '-auto-orient',
      '-depth',
      `${depth}`,
      '-endian',
      'LSB',
      'RGBA:-',
    ]),
  );
  const theirs = { width: 37, height: 11, data: depth === 16 ? new Uint16Array(raw.buffer) : raw };
  expect(comparePixels(theirs, ours, { tolerance }).difference).toMatchObject({ pixels: 0, bitDepth: depth });
});

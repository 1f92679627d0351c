import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { openImage } from '../../src/formats/decode.ts';
import { FORMS, xpm } from '../formats/xpm-forms.ts';
import { scratchFolder } from '../io/scratch.ts';

const CUB = fileURLToPath(new URL('../../../shared/inputs/cub', import.meta.url));
const REAL = readdirSync(CUB, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.xpm'));

function written(text) {
  const file = join(scratchFolder(), 'art.xpm');
  writeFileSync(file, text, 'latin1');
  return file;
}

const magick = (depth, ...inputs) =>
  execFileSync('convert', [...inputs, '-depth', `${depth}`, '-endian', 'LSB', 'RGBA:-'], {
    maxBuffer: 1 << 26,
  });
const hexPixels = (bytes) => Buffer.from(bytes).toString('hex').match(/.{8}/g);
const ours = async (file) => hexPixels((await openImage(file).decode()).data);

/** ImageMagick takes the last two of eight digits for alpha, and then drops it. Solid colours lose theirs here. */
const withoutSolidAlpha = (file) =>
  written(readFileSync(file, 'latin1').replace(/#FF([\dA-F]{6})"/g, '#$1"'));

test('there are real files to read', () => expect(REAL.length).toBeGreaterThanOrEqual(12));

test.each(REAL)('%s has the pixels that ImageMagick finds', async (name) => {
  const file = join(CUB, name);
  expect(await ours(file)).toEqual(hexPixels(magick(8, withoutSolidAlpha(file))));
});

/** Each is checked against known pixels in test/formats. */
const BEYOND_IMAGEMAGICK = {
  'six characters a pixel': 'refuses more than three',
  tabs: 'finds no colour after c and a tab',
  'eight digits': 'reads alpha last',
  names: 'has no Blue1 in an XPM',
  'quotes in comments': 'knows no // comments',
};

test.each(Object.keys(FORMS).filter((name) => !(name in BEYOND_IMAGEMAGICK)))('%s', async (name) => {
  const file = written(Buffer.from(FORMS[name]).toString('latin1'));
  expect(await ours(file)).toEqual(hexPixels(magick(8, file)));
});

test.each([
  ['-size 1x1 xc:gray37', 8],
  ['-size 37x11 xc:gray +noise Random -colors 40 -depth 8', 8],
  ['-size 37x11 xc:gray +noise Random -depth 8', 8],
  ['-size 37x11 xc:gray +noise Random', 16],
  ['-size 3x256 gradient: -depth 8', 8],
  ['-size 700x301 plasma: -depth 8', 8],
  ['-size 20x20 xc:none +antialias -fill lime -draw @circle -depth 8', 8],
])('what ImageMagick writes for %s', async (options, depth) => {
  const file = written('');
  const words = options.split(' ').map((word) => (word === '@circle' ? 'circle 9,9 9,2' : word));
  execFileSync('convert', ['-seed', '1', ...words, file]);
  const { data } = await openImage(file).decodeExact();
  expect(Buffer.from(data.buffer).equals(magick(depth, file))).toBe(true);
});

describe('colour names', () => {
  const X11 = new Map(
    [...readFileSync('/usr/share/X11/rgb.txt', 'utf8').matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+(.+)$/gm)]
      .map(([, red, green, blue, name]) => [name, hexPixels([red, green, blue, 255].map(Number))[0]] as const)
      // Debian's own addition.
      .filter(([name]) => name !== 'DebianRed'),
  );
  const NAMES = [...X11.keys()];

  function swatches(names) {
    const keys = names.map((_, index) => index.toString(36).padStart(2, '0'));
    const colors = names.map((name, index) => `${keys[index]} c ${name}`);
    return written(xpm(`${names.length} 1 ${names.length} 2`, ...colors, keys.join('')));
  }

  test("are all X11's", async () => {
    expect(NAMES.length).toBeGreaterThanOrEqual(752);
    expect(await ours(swatches(NAMES))).toEqual([...X11.values()]);
  });

  test('are those that ImageMagick reads in an XPM', async () => {
    // There it lacks the numbered shades, some spellings with "grey", and X11's latest names.
    const lacks =
      /^(?!gr[ae]y\d+$).*\d$|^(dim|light|.*slate) ?grey$|^dark ?(gr[ae]y|blue|cyan|magenta|red)$|^light ?green$/i;
    const file = swatches(NAMES.filter((name) => !lacks.test(name)));
    expect(await ours(file)).toEqual(hexPixels(magick(8, file)));
  });

  test("are ImageMagick's own, but for those that it takes from CSS outside an XPM", async () => {
    const theirs = hexPixels(magick(8, ...NAMES.map((name) => `xc:${name}`), '+append'));
    const mine = await ours(swatches(NAMES));
    expect(NAMES.filter((_, at) => mine[at] !== theirs[at]).sort()).toEqual([
      'gray',
      'green',
      'maroon',
      'purple',
    ]);
  });
});

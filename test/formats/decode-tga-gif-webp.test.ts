import { writeFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { openImage } from '../../src/formats/decode.ts';
import { roomWith, sandbox } from '../cli/sandbox.ts';
import { expectFaults, expectRefusal, fault, worded } from '../faults.ts';
import { expectPictureOrClearError, mutateBytes } from '../mutate.ts';
import { write } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';

const written = (bytes) => write({ picture: bytes });
const pixelsOf = async (bytes) => [...(await openImage(written(bytes)).decodeExact()).data];

const [RED, GREEN, BLUE, WHITE] = ['ff0000', '00ff00', '0000ff', 'ffffff'].map((hex) => [
  ...Buffer.from(`${hex}ff`, 'hex'),
]);
const FOUR = [RED, GREEN, BLUE, WHITE].flat();

/** Of 2×2 pixels. `palette` is its first index, its length and its bits. */
function tga(type, bits, descriptor, body, palette) {
  const [first, count, paletteBits] = palette ?? [0, 0, 0];
  const header = [
    2,
    palette ? 1 : 0,
    type,
    first,
    0,
    count,
    0,
    paletteBits,
    0,
    0,
    0,
    0,
    2,
    0,
    2,
    0,
    bits,
    descriptor,
  ];
  return Buffer.concat([
    Buffer.from(header),
    Buffer.from('id'),
    Buffer.from(body.replaceAll(' ', ''), 'hex'),
  ]);
}

const TGAS = {
  'from the bottom': tga(2, 24, 0, 'ff0000 ffffff 0000ff 00ff00'),
  'from the top right': tga(2, 24, 0x30, '00ff00 0000ff ffffff ff0000'),
  'with a spare byte': tga(2, 32, 0x20, '0000ff00 00ff0000 ff000000 ffffff00'),
  'of 16 bits, with alpha that is never set': tga(2, 16, 0x21, '007c e003 1f00 ff7f'),
  'with a packet across rows': tga(10, 24, 0x20, '80 0000ff 02 00ff00 ff0000 ffffff'),
  'with a palette that starts at 5': tga(1, 8, 0x20, 'ffffff ff0000 00ff00 0000ff 08070605', [5, 4, 24]),
};

describe('TGA', () => {
  test.each(Object.entries(TGAS))('%s', async (_, bytes) => expect(await pixelsOf(bytes)).toEqual(FOUR));

  test.each([
    ['undeclared alpha', tga(10, 32, 0, '83 03020180'), [1, 2, 3, 128]],
    ['declared alpha of zero', tga(10, 32, 8, '83 03020100'), [1, 2, 3, 0]],
    ['grey with alpha', tga(11, 16, 8, '83 0740'), [7, 7, 7, 64]],
  ])('%s', async (_, bytes, pixel) => expect(await pixelsOf(bytes)).toEqual(Array(4).fill(pixel).flat()));

  test.each([
    [tga(10, 24, 0, '84 000000'), fault('damaged-image', 'too much')],
    [tga(1, 8, 0, '000000 00000001', [0, 1, 24]), worded('damaged-image', 'colour 1', 'palette')],
    [tga(2, 24, 0x40, ''), worded('unsupported-image', 'interleaved')],
  ])('a fault is named (%#)', (bytes, expected) => expectRefusal(pixelsOf(bytes), expected));
});

/** Noise in 64 colours, with some pixels clear. */
function noise(width, height, frames = 1, last = 0) {
  const data = Buffer.alloc(width * height * frames * 4);
  for (let at = 0, state = 1; at < data.length; at += 4) {
    state = (state * 48271) % 2147483647;
    if (state % 11) data.set([85 * (state & 3), 85 * ((state >> 2) & 3), 85 * ((state >> 4) & 3), 255], at);
  }
  data.set([last, 0, 0, 255], data.length - 4);
  return sharp(data, { raw: { width, height: height * frames, channels: 4, pageHeight: height } });
}

test.each([
  ['a GIF whose table of codes fills up', () => noise(300, 200).gif()],
  ...[1, 2, 3, 5, 9].map((rows) => [
    `an interlaced GIF of ${rows} rows`,
    () => noise(7, rows).gif({ progressive: true }),
  ]),
  ['a lossless WebP', () => noise(37, 11).webp({ lossless: true })],
  ['a lossy WebP', () => noise(37, 11).removeAlpha().webp()],
  ['a lossy WebP with alpha', () => noise(37, 11).webp()],
])('%s has the pixels that sharp finds', async (_, encode) => {
  const bytes = await encode().toBuffer();
  const shown = (data) => Buffer.from(data.map((value, at) => (data[at | 3] ? value : 0)));
  expect(shown(await pixelsOf(bytes)).equals(shown(await sharp(bytes).ensureAlpha().raw().toBuffer()))).toBe(
    true,
  );
  expect(globalThis.ImageData).toBeUndefined();
});

const XPM42 = '!XPM42\n2 2 4 2 c\n.r #FF0000FF\n.g #00ff00ff\n b #0000FFFF\n   #FFFFFFFF\n.r.g\n b  \n';

describe('XPM42', () => {
  test.each([
    ['plain', XPM42],
    ['from Windows', `\ufeff${XPM42.replaceAll('\n', '\r\n')}\r\n \r\n`],
    ['with spaces after each line', XPM42.replaceAll('\n', ' \n')],
    ['with no last line end', XPM42.slice(0, -1)],
    ['with no key length', '!XPM42\n2 2 4 c\nr #FF0000FF\ng #00FF00FF\nb #0000FFFF\nw #FFFFFF\nrg\nbw\n'],
  ])('%s', async (_, text) => expect(await pixelsOf(text)).toEqual(FOUR));

  test('alpha comes last, and mode m is grey', async () => {
    expect(await pixelsOf('!XPM42\n1 1 1 1 c\na #01020380\na')).toEqual([1, 2, 3, 128]);
    expect(await pixelsOf('!XPM42\n1 1 1 1 m\na #FFFFFF80\na')).toEqual([254, 254, 254, 128]);
  });

  test.each([
    ['2 c', '2', worded('damaged-image', '2:1', 'header')],
    ['#00ff00ff', 'green', worded('damaged-image', '4:1', 'key')],
    ['.r.g', '.r.x', worded('damaged-image', '7:3', '".x"')],
    [' b  \n', ' b  \n.r.r', worded('damaged-image', '9:1', 'height', 2)],
  ])('%s as %s is refused at its place', (from, to, expected) =>
    expectRefusal(pixelsOf(XPM42.replace(from, to)), expected),
  );
});

const SAMPLES = {
  TGA: Object.values(TGAS),
  GIF: [await noise(9, 7).gif().toBuffer(), await noise(30, 20).gif({ progressive: true }).toBuffer()],
  WebP: [await noise(9, 7).webp().toBuffer(), await noise(9, 7).webp({ lossless: true }).toBuffer()],
  XPM42: [Buffer.from(XPM42)],
};

/** Of 2×2 pixels, with codes of 12 bits: one to clear the table, and one for each pixel. */
const WIDE_CODES = Buffer.from(
  '474946383961 0200 0200 810000 ff0000 00ff00 0000ff ffffff 2c 00000000 02000200 00 0b 08 000800 012000 0300'.replaceAll(
    ' ',
    '',
  ),
  'hex',
);

test.each([
  ['TGA', SAMPLES.TGA[0]],
  ['GIF', WIDE_CODES],
  ['WebP', SAMPLES.WebP[0]],
])('a %s that is cut anywhere before its last pixel is refused', async (name, bytes) => {
  for (let length = 17; length < bytes.length; length++)
    await expectRefusal(pixelsOf(bytes.subarray(0, length)), fault('damaged-image', name, 'too soon'));
});

test.each([
  ['a trailer', '003b'],
  ['no trailer', '00'],
  ['no end to its blocks', ''],
  ['other bytes in place of a trailer', '000d0a'],
  ['half a comment', '0021fe0961'],
])('a GIF that holds every pixel may end with %s', async (_, tail) => {
  expect(await pixelsOf(Buffer.concat([WIDE_CODES, Buffer.from(tail, 'hex')]))).toEqual(FOUR);
});

test('an animated GIF that is cut in its second frame is no still', async () => {
  const bytes = await noise(30, 20, 2).gif().toBuffer();
  await expectRefusal(pixelsOf(bytes.subarray(0, -20)), worded('animated-image'));
});

test.each(Object.entries(SAMPLES))('a damaged %s gives a picture or a clear error', async (_, samples) => {
  const file = written('');
  const outcomes = { picture: 0, error: 0 };
  for (let seed = 0; seed < sweep(120, 600); seed++) {
    writeFileSync(file, mutateBytes(samples[seed % samples.length], seed));
    const outcome = await expectPictureOrClearError(async () => {
      const image = openImage(file);
      expect((await image.decodeExact()).data).toHaveLength(image.width * image.height * 4);
    });
    outcomes[outcome]++;
  }
  expect(Math.min(outcomes.picture, outcomes.error)).toBeGreaterThan(sweep(1, 10));
});

test.each([
  ['TGA', 0, (bytes) => bytes.writeUInt16LE(20_000, 12)],
  ['GIF', 0, (bytes) => bytes.writeUInt16LE(20_000, 6)],
  ['WebP', 0, (bytes) => bytes.writeUInt16LE(19_999, 24)],
])('the size of a %s is checked from its header', async (name, index, enlarge) => {
  const bytes = Buffer.from(SAMPLES[name][index]);
  enlarge(bytes);
  await expectRefusal(pixelsOf(bytes), fault('over-limit', /20000×\d/));
});

test('stills are textures, and diff compares their pixels', async () => {
  const four = () => sharp(Buffer.from(FOUR), { raw: { width: 2, height: 2, channels: 4 } });
  const files = {
    gif: await four().gif().toBuffer(),
    webp: await four().webp({ lossless: true }).toBuffer(),
    tga: TGAS['from the bottom'],
    xpm42: XPM42,
  };
  const box = sandbox({ 'four.png': await four().png().toBuffer(), 'png.json': roomWith('four.png') });
  for (const [extension, bytes] of Object.entries(files)) {
    box.write(`a/four.${extension}`, bytes);
    box.write(`b/four.${extension}`, box.read('four.png'));
    box.write('other.json', roomWith(`a/four.${extension}`));
    expect(box.run('diff png.json other.json').status).toBe(0);
  }
  const { outcomes, warnings } = JSON.parse(box.run('diff a b --json').stdout);
  expect([outcomes.map(({ status }) => status), warnings]).toEqual([Array(4).fill('same'), undefined]);
});

/** The still, and then a frame that changes its first pixel. */
function animatedPng(still, level) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return Buffer.concat([words(body.length - 4), body, words(crc32(body))]);
  };
  const control = (sequence, size) =>
    chunk('fcTL', words(sequence), size, words(0, 0, 0x1000a), Buffer.alloc(2));
  return Buffer.concat([
    still.subarray(0, 33),
    chunk('acTL', words(2, 0)),
    control(0, still.subarray(16, 24)),
    still.subarray(33, -12),
    control(1, words(1, 1)),
    chunk('fdAT', words(2), deflateSync(Buffer.from([0, level, level, level]))),
    still.subarray(-12),
  ]);
}

describe('an animation', () => {
  test.each([
    ['gif', 'GIF'],
    ['webp', 'WebP'],
  ])('as a %s is compared by its bytes, and is no texture', async (format, name) => {
    const film = (last) => noise(4, 4, 2, last).toFormat(format, { lossless: true }).toBuffer();
    const box = sandbox({
      [`a.${format}`]: await film(0),
      [`b.${format}`]: await film(255),
      'room.json': roomWith(`a.${format}`),
    });
    expect(box.run(`diff a.${format} a.${format}`).status).toBe(0);
    expect(box.run(`diff a.${format} b.${format}`).status).toBe(1);
    const { status, stderr } = box.run('render room.json');
    expect(status).toBe(2);
    expectFaults(stderr, fault('animated-image', name));
  });

  test('as a PNG is never the same by its first frame, and stays a texture', () => {
    const box = sandbox({ 'room.json': roomWith('bricks'), 'painted.json': roomWith('a/film.png') });
    box.run('render room.json -o still.png');
    box.write('a/film.png', animatedPng(box.read('still.png'), 0));
    box.write('b/film.png', animatedPng(box.read('still.png'), 255));
    const pairs = ['a a', 'a b', 'a/film.png b/film.png', 'a/film.png still.png', 'a/film.png room.json'];
    expect(pairs.map((pair) => box.run(`diff ${pair}`).status)).toEqual([0, 1, 1, 1, 2]);
    expect(box.run('render painted.json').status).toBe(0);
  });
});

import { describe, expect, test } from 'vitest';
import { openImage, sameEncodedPixels } from '../../src/formats/decode.ts';
import { expectRefusal, fault, worded } from '../faults.ts';
import { write } from '../scene/helpers.ts';

const opened = (content) => openImage(write({ shot: Buffer.from(content, 'latin1') }));
const pixels = async (content) => [...(await opened(content).decodeExact()).data];
const words = (values) => Buffer.from(Uint32Array.from(values).buffer);

/** The size fields are left at zero, as many programs leave them. */
function bmp({ width = 1, height = 2, bits = 24, method = 0, info = 40, extra = [], offset = -1, body }) {
  const header = Buffer.alloc(14 + Math.max(info, 40 + 4 * extra.length));
  header.write('BM');
  words([offset < 0 ? header.length : offset, info, width, height, (bits << 16) | 1, method]).copy(
    header,
    10,
  );
  words(extra).copy(header, 54);
  return Buffer.concat([header, Buffer.from(body)]);
}

/** One pixel above another. */
const PICTURE = [10, 13, 10, 255, 200, 100, 32, 255];

describe('BMP', () => {
  const body = [32, 100, 200, 0, 10, 13, 10, 0];
  const argb = { bits: 32, method: 3, extra: [0xff0000, 0xff00, 0xff, 0xff000000] };
  const extra = [0x0a0d0a, 0xc86420];

  test.each([
    ['24 bits', { body }],
    ['no padding after the last row', { body: body.slice(0, -1) }],
    ['no offset', { body, offset: 0 }],
    ['top-down', { height: -2, body: [...body.slice(4), ...body.slice(0, 4)] }],
    ['an unused fourth byte', { bits: 32, body: body.with(3, 77) }],
    ['a V4 header with alpha left at zero', { ...argb, info: 108, body }],
    [
      'masks after the header',
      { bits: 32, method: 3, extra: [0xff000000, 0xff0000, 0xff00], body: [0, ...body] },
    ],
    ['a short palette', { bits: 8, extra, body: [1, 0, 0, 0, 0, 0, 0, 0] }],
    ['one bit', { bits: 1, extra, body: [128, 0, 0, 0, 0, 0, 0, 0] }],
    ['runs', { bits: 8, method: 1, extra, body: [1, 1, 0, 0, 1, 0, 0, 1] }],
  ])('reads %s', async (_, layout) => {
    expect(await pixels(bmp(layout))).toEqual(PICTURE);
  });

  test('keeps alpha that has a mask and is used', async () => {
    const file = bmp({ ...argb, info: 124, body: body.with(3, 77) });
    expect(await pixels(file)).toEqual(PICTURE.with(3, 0).with(7, 77));
  });

  test('keeps ten bits a channel', async () => {
    const file = bmp({
      height: 1,
      bits: 32,
      method: 3,
      extra: [0x3ff00000, 0xffc00, 0x3ff],
      body: words([0x3ff00400]),
    });
    expect(await pixels(file)).toEqual([65_535, 64, 0, 65_535]);
  });

  test('reads four-bit runs, jumps and literal pixels', async () => {
    const runs = [3, 0x10, 0, 2, 1, 0, 0, 3, 0x11, 0x00, 0, 1];
    const data = await pixels(bmp({ width: 7, height: 1, bits: 4, method: 2, extra, body: runs }));
    expect(data.filter((_, at) => at % 4 === 0)).toEqual([200, 10, 200, 10, 200, 200, 10]);
  });

  test.each([
    [{ body: body.slice(0, 5) }, fault('damaged-image', 'too soon')],
    [{ body: body.slice(0, 6) }, worded('damaged-image', 'padded')],
    [{ body, offset: 40 }, worded('damaged-image', 'inside', 'header')],
    [{ body, width: -1 }, worded('damaged-image', 'width', -1)],
    [{ body, method: 5 }, worded('unsupported-image', 'compression', 5)],
    [{ body, width: 16_385 }, fault('over-limit', 16384)],
    [{ bits: 8, extra, body }, worded('damaged-image', 'palette', 10, 2)],
    [{ bits: 8, method: 1, extra, body: [1, 1] }, fault('damaged-image', 'too soon')],
  ])('refuses a bad file (%#)', async (layout, expected) => {
    await expectRefusal(pixels(bmp(layout)), expected);
  });

  test('equal files need no decoding, unless they are cut short', () => {
    const same = (file) => sameEncodedPixels(opened(file), opened(file));
    expect([same(bmp({ body })), same(bmp({ body: [1] }))]).toEqual([true, false]);
  });
});

describe('PPM', () => {
  const body = '\n\r\n\xc8d ';
  const binary = `P6\n1 2\n255\n${body}`;

  test.each([
    binary,
    `${binary}\n`,
    `P6 1 2 255 ${body}`,
    `P6\r1 2\r255\r${body}`,
    `P6\n1 2\n255 \n${body}`,
    `P6\r\n# 3 4\r\n1 2\r\n255\r\n${body}`,
    `P6\r\n1 2\r\n255\r\n${body}\r\n`,
    'P3\n1 2\n255\n10 13 10\n200 100 32',
    '\xef\xbb\xbfP3\r\n1 2 # size\r\n255\r\n010\t13 10# 7\r\n\r\n200 100 32 \r\n',
  ])('reads %j', async (content) => {
    expect(await pixels(content)).toEqual(PICTURE);
  });

  test.each([
    ['P6\r\n1 1\r\n255\r\nabc\r\n', [97, 98, 99, 255]],
    ['P3 1 1 15 0 1 15', [0, 17, 255, 255]],
    ['P3 1 1 1023 0 1 1023', [0, 64, 65_535, 65_535]],
    ['P6 1 1 65535\n\x01\x02\x03\x04\x05\x06', [0x102, 0x304, 0x506, 65_535]],
  ])('scales %j', async (content, expected) => {
    expect(await pixels(content)).toEqual(expected);
  });

  test.each([
    [binary.slice(0, -1), fault('damaged-image', 'too soon')],
    [`P6\r\n1 2\r\n255\r\n${body.slice(1)}`, fault('damaged-image', 'too soon')],
    [`${binary}ab`, fault('damaged-image', 'too much')],
    [binary.replaceAll('\n', '\r\n'), worded('damaged-image', 'text mode')],
    [`${binary}\n`.replaceAll('\n', '\r\n'), fault('damaged-image', 'text mode')],
    ['P6\r\n1 1\r\n255\r\nab\r\n', fault('damaged-image', 'text mode')],
    [binary + binary, worded('unsupported-image', 'several')],
    ['P6 1 1 9 abc', worded('damaged-image', 97)],
    ['P3 1 1 255 100 200', fault('damaged-image', 'too soon')],
    ['P3 1 1 255\n1 2 3\n4', worded('damaged-image', 'line 3', '"4"', 'after')],
    ['P3 1 1 255\n1 256 3', worded('damaged-image', 'line 2', '"256"')],
    ['P3 1 1 255\n1 -2 3', fault('damaged-image', '"-2"')],
    ['P3 1 1 255\n1 2.5 3', fault('damaged-image', '"2.5"')],
    ['P3 1 1 0 0 0 0', worded('damaged-image', 'largest', 0)],
    ['P3 1 x', worded('damaged-image', 'header')],
    [Buffer.from('\ufeffP3 1 1 255 1 2 3', 'utf16le'), worded('not-an-image', 'UTF-16')],
  ])('refuses a bad file (%#)', async (content, expected) => {
    await expectRefusal(pixels(content), expected);
  });
});

import { truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.ts';
import { openImage } from '../../src/formats/decode.ts';
import { loadScene } from '../../src/loading/load.ts';
import { expectRefusal, fault, worded } from '../faults.ts';
import { expectPictureOrClearError, mutateBytes } from '../mutate.ts';
import { write } from '../scene/helpers.ts';
import { sweep } from '../sweep.ts';
import { FORMS, PICTURE, PLAIN, xpm } from './xpm-forms.ts';

const written = (content) => write({ 'art.xpm': content });
const decoded = async (content) => openImage(written(content)).decodeExact();

test.each(Object.entries(FORMS))('%s', async (_, text) => {
  expect(await decoded(text)).toEqual({ width: 2, height: 2, data: Uint8Array.from(PICTURE) });
});

test.each([
  ['green', [0, 255, 0, 255]],
  ['gray', [190, 190, 190, 255]],
  ['gray37', [94, 94, 94, 255]],
  ['Grey50', [127, 127, 127, 255]],
  ['gray100', [255, 255, 255, 255]],
  ['DimGray', [105, 105, 105, 255]],
  ['light goldenrod m white', [238, 221, 130, 255]],
  ['HotPink3', [205, 96, 144, 255]],
  ['teal', [0, 128, 128, 255]],
  ['#80102030', [16, 32, 48, 128]],
  ['#123456789abc', [0x1234, 0x5678, 0x9abc, 0xffff]],
])('the colour %s', async (color, samples) => {
  expect([...(await decoded(xpm('1 1 1 1', `. c ${color}`, '.'))).data]).toEqual(samples);
});

test.each(['gray101', 'red0', 'red5', 'navy1', 'constructor', 'constructor1', '#12', '#12345', '#ggg'])(
  '%s is no colour',
  (color) =>
    expectRefusal(decoded(xpm('1 1 1 1', `. c ${color}`, '.')), fault('damaged-image', '4:6', `"${color}"`)),
);

test.each([
  ['2 2 3 1', '2 2 3', worded('damaged-image', 'art.xpm:3:2', 'header')],
  ['2 2 3 1', '0 2 3 1', fault('damaged-image', 'art.xpm:3:2', 'header', 'above 0')],
  ['2 2 3 1', '2 2 3 7', worded('damaged-image', 'art.xpm:3:2', 7, 6)],
  ['2 2 3 1', '2 2 4000001 1', worded('damaged-image', 'art.xpm:3:2', 4000000)],
  ['2 2 3 1', '2 2 4 1', worded('damaged-image', 'art.xpm:7:2', 'should define')],
  ['2 2 3 1', '2 2 2 1', worded('damaged-image', 'art.xpm:6:4', 'length', 11, 2)],
  ['2 2 3 1', '16384 16384 3 1', fault('damaged-image', 'art.xpm:7:4', 'length', 2, 16384)],
  ['2 2 3 1', '16385 2 3 1', fault('over-limit', 'art.xpm: ', '16385×2', 16384)],
  ['2 2 3 1', '2 3 3 1', worded('damaged-image', 'art.xpm:8:2', 'rows', 2, 3)],
  ['2 2 3 1', '2 1 3 1', fault('damaged-image', 'art.xpm:8:2', 'height', 1)],
  ['c None', 's None', fault('damaged-image', 'art.xpm:5:2', 'should define')],
  ['c None', 'c', fault('damaged-image', 'art.xpm:5:2', 'should define')],
  ['c None', 'c None'.padEnd(2000), worded('damaged-image', 'art.xpm:5:2', 'too long')],
  ['".a"', '".z"', fault('damaged-image', 'art.xpm:8:3', '"z"')],
  ['"a "', '"a ', worded('damaged-image', 'art.xpm:7:1', 'quote')],
  [/"\. c.*/s, '', fault('damaged-image', 'art.xpm:5:2', 'colours', 2, 3)],
  [/".*/s, '/* never closed "', worded('damaged-image', 'art.xpm: ', 'no header')],
  [/.*/s, '! XPM2\n2 2 3 1\n', worded('not-an-image', 'art.xpm: ', 'version')],
])('%s changed to %.20s is refused', (from, to, expected) =>
  expectRefusal(decoded(PLAIN.replace(from, to)), expected),
);

test('UTF-16 is named', () =>
  expectRefusal(decoded(Buffer.from(`\ufeff${PLAIN}`, 'utf16le')), worded('not-an-image', 'UTF-16')));

test('a file past the limit is refused unread', async () => {
  const file = written(PLAIN);
  truncateSync(file, LIMITS.xpmFileBytes + 1);
  await expectRefusal(openImage(file).decode(), worded('over-limit', '500 MiB'));
});

test("a scene's fault gives the place in the scene and in the image", async () => {
  const scene = join(dirname(written(PLAIN.replace('#0000FF', 'bleu'))), 'room.yaml');
  writeFileSync(scene, 'map: ["."]\nplayer: { x: 0.5, y: 0.5 }\nsky: art.xpm\n');
  await expectRefusal(
    loadScene(scene),
    worded('damaged-image', 'room.yaml:3:6', '"art.xpm"', 'line 6, column 6', '"bleu"'),
  );
});

test('a large image with a colour for every pixel', async () => {
  const [width, height] = [401, 300];
  const digit = (value) => String.fromCharCode(35 + (Math.floor(value) % 50));
  const keys = Array.from({ length: width * height }, (_, n) => digit(n) + digit(n / 50) + digit(n / 2500));
  const colors = keys.map((key, n) => `${key} c #${n.toString(16).padStart(6, '0')}`);
  const rows = Array.from({ length: height }, (_, y) => keys.slice(y * width, (y + 1) * width).join(''));
  const { data } = await decoded(
    xpm(`${width} ${height} ${keys.length} 3`, [...colors, ...rows].join('",\n"')),
  );
  const pixels = Buffer.from(data);
  expect(keys.findIndex((_, n) => pixels.readUInt32BE(n * 4) !== n * 256 + 255)).toBe(-1);
});

test('a damaged file gives a picture or a clear error', async () => {
  const file = written('');
  const samples = Object.values(FORMS).map((text) => Buffer.from(text));
  const outcomes = { picture: 0, error: 0 };
  for (let seed = 0; seed < sweep(300, 3000); seed++) {
    writeFileSync(file, mutateBytes(samples[seed % samples.length], seed, ['None', ' c ', ' s ', 'XPMEXT']));
    const outcome = await expectPictureOrClearError(async () => {
      const { width, height, data } = await openImage(file).decodeExact().catch(rejectSlips);
      expect(data).toHaveLength(width * height * 4);
    });
    outcomes[outcome]++;
  }
  expect(Math.min(outcomes.picture, outcomes.error)).toBeGreaterThan(sweep(30, 300));
});

/** Any exception in a decoder is reported as damage, so one without a place would be a slip of ours. */
function rejectSlips(error) {
  if (error.code !== 'over-limit') expect(error.faults[0].place, error.message).toBeDefined();
  throw error;
}

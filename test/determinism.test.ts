import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { atan2, cos, sin, tan } from '../src/base/math/trig.ts';

test('round angles are exact', () => {
  expect([0, 90, 180, 270, 360, -90, 450].map((angle) => sin(angle) + 0)).toEqual([0, 1, 0, -1, 0, -1, 1]);
  expect([0, 90, 180, 270, 360, -90].map((angle) => cos(angle) + 0)).toEqual([1, 0, -1, 0, 1, 0]);
  expect([tan(45), tan(135), tan(-45)]).toEqual([1, -1, -1]);
  expect([atan2(0, 1), atan2(1, 1), atan2(1, 0), atan2(0, -1), atan2(-1, -1)]).toEqual([
    0, 45, 90, 180, -135,
  ]);
});

test("other angles agree with the engine's", () => {
  fc.assert(
    fc.property(fc.integer({ min: -179_999, max: 179_999 }), (thousandths) => {
      const degrees = thousandths / 1000;
      const radians = (degrees * Math.PI) / 180;
      expect(sin(degrees)).toBeCloseTo(Math.sin(radians), 14);
      expect(cos(degrees + 720)).toBeCloseTo(Math.cos(radians), 13);
      expect(atan2(Math.sin(radians), Math.cos(radians))).toBeCloseTo(degrees, 12);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

const SRC = join(import.meta.dirname, '../src');

/** What differs between machines or runs. */
const UNSTABLE = {
  arithmetic: /Math\.(a?(sin|cos|tan)h?|atan2|pow|exp|expm1|log\w*|hypot|cbrt)\b| \*\*=? |\.relaxed_/,
  zlib: /\bdeflate(Raw)?Sync\b/,
  chance: /Math\.random\b|\b(random(Bytes|Fill|FillSync|Int|UUID)|getRandomValues)\b/,
  clock: /\bDate\b|\bperformance(\.(?!md\b)\w| })|\bhrtime\b/,
  locale: /\bIntl\b|\btoLocale|\blocaleCompare\b/,
};

/** The only uses. None reaches a pixel or a file's bytes. */
const ALLOWED = [
  'tools/view/page/picture.ts: clock', // Chooses the size of a moving frame.
  'tools/view/token.ts: chance', // Makes the secret in the viewer's address.
  'cli/watch.ts: clock', // Tells whether a file changed during a render.
  'compare/gallery.ts: chance', // Names temporary files.
  'outputs/temporary.ts: clock', // Names temporary files, and tells whether one is still being written.
];

function unstableIn(source) {
  const code = source.replace(/^\s*(\/\/|\/\*\*| \* ).*/gm, '');
  return Object.keys(UNSTABLE).filter((kind) => UNSTABLE[kind].test(code));
}

test.each([
  ['Math.pow(a, 2)', 'arithmetic'],
  ['a ** 2', 'arithmetic'],
  ['angles.map(Math.sin)', 'arithmetic'],
  ['deflateSync(rows)', 'zlib'],
  ['Math.random()', 'chance'],
  ['crypto.randomUUID()', 'chance'],
  ['new Date()', 'clock'],
  ['Date.now()', 'clock'],
  ['performance.now()', 'clock'],
  ['new Intl.Collator()', 'locale'],
  ['count.toLocaleString()', 'locale'],
  ['a.localeCompare(b)', 'locale'],
])('%s is caught', (code, kind) => {
  expect(unstableIn(code)).toEqual([kind]);
});

test('the source uses nothing whose result differs between machines or runs', () => {
  const uses = readdirSync(SRC, { recursive: true })
    .map((file) => file.replaceAll(sep, '/'))
    // The report's page only shows pictures, in a browser.
    .filter((file) => file.endsWith('.ts') && !file.includes('reports/page/'))
    .flatMap((file) => unstableIn(readFileSync(join(SRC, file), 'utf8')).map((kind) => `${file}: ${kind}`));
  expect(uses).toContain('cli/watch.ts: clock');
  expect(uses.filter((use) => !ALLOWED.includes(use))).toEqual([]);
});

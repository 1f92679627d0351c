import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { atan2, cos, sin, tan } from '../src/core/math/trig.ts';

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

test('the source uses nothing whose result differs between machines', () => {
  const source = join(import.meta.dirname, '../src');
  const unstable =
    /Math\.(a?(sin|cos|tan)h?|atan2|pow|exp|expm1|log\w*|hypot|cbrt)\(| \*\*=? |\.relaxed_|\bdeflate(Raw)?Sync\b/;
  const offenders = readdirSync(source, { recursive: true })
    // The report's page only shows pictures, in a browser.
    .filter((file) => file.endsWith('.ts') && !/reports.page/.test(file))
    .filter((file) => unstable.test(readFileSync(join(source, file), 'utf8')));
  expect(offenders).toEqual([]);
});

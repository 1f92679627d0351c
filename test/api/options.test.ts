// The command and the API are made from one table of options, so they must agree on every row.

import { compare, createScene, render, writeSequence } from 'gridcast';
import { expect, test } from 'vitest';
import { schemaFor } from '../../src/api/schemas.ts';
import { readerFor } from '../../src/cli/values.ts';
import { COMMAND_OPTIONS } from '../../src/options/commands.ts';
import { ROOM, sandbox } from '../cli/sandbox.ts';
import { expectFaults, fault, refusalOf } from '../faults.ts';

const COMMANDS = Object.values(COMMAND_OPTIONS).map((groups) => Object.assign({}, ...Object.values(groups)));
const ROWS = COMMANDS.flatMap(Object.entries);

test("a row's key is its flag in camel case, and its conflicts are keys of the table", () => {
  const keyOf = (flag) =>
    /--(?:no-)?([\w-]+)/.exec(flag)[1].replace(/-(.)/g, (_, next) => next.toUpperCase());
  expect(ROWS.map(([, { flag }]) => keyOf(flag))).toEqual(ROWS.map(([key]) => key));
  for (const rows of COMMANDS) {
    const conflicts = Object.values(rows).flatMap((row) => row.conflicts ?? []);
    expect(Object.keys(rows)).toEqual(expect.arrayContaining(conflicts));
  }
});

test("the command and the API take the same numbers, up to the ends of a row's range", () => {
  const numeric = ROWS.filter(([, { value }]) => ['whole', 'number', 'interval'].includes(value?.kind));
  expect(numeric.map(([key]) => key)).toEqual(expect.arrayContaining(['jobs', 'stereo', 'pitchRange']));
  for (const [key, row] of numeric) {
    const { kind, least, most, above, under } = row.value;
    const cases = [
      [least, true],
      [most, true],
      [least - 0.0001, false],
      [most + 1, false],
      [above, false],
      [above + 0.5, true],
      [under, false],
      [least + 0.5, kind !== 'whole'],
    ].filter(([number]) => Number.isFinite(number));
    for (const [number, isValid] of cases) {
      const value = kind === 'interval' ? [number, number] : number;
      expect(readerFor(row.value).read(String(value)), `${key} ${value}`).toEqual(
        isValid ? value : undefined,
      );
      expect(schemaFor(row).safeParse(value).success, `${key} ${value}`).toBe(isValid);
    }
  }
});

test('one error names a flag in the command, and a key in the API', async () => {
  const box = sandbox();
  const { stderr } = box.run('turntable room.json -o out --depth-scale 5');
  expectFaults(stderr, fault('needless-option', '--depth-scale'));
  const options = { poses: { kind: 'turntable' }, output: box.path('out'), depthScale: 5 };
  const error = await refusalOf(writeSequence(await createScene(ROOM), options));
  expectFaults(error, fault('needless-option', '`depthScale`'));
  expect(error.faults[0].option).toBe('depthScale');
});

test('a setting that was stored as a flag is a key in the API', async () => {
  const box = sandbox();
  expect(box.run('turntable room.json -o out --frames 2 --scale 2').status).toBe(0);
  const options = { poses: { kind: 'turntable', frames: 2 }, output: box.path('out'), verify: true };
  const { warnings } = await writeSequence(await createScene(ROOM), options);
  expect(warnings).toEqual([expect.stringContaining('`scale` was 2')]);
});

test.each([
  ['shift', 9],
  ['shift', 0.5],
  ['tolerance', -1],
  ['tolerance', Number.NaN],
  ['maxPixels', '101%'],
  ['maxPixels', '5'],
  ['ignore', [{ x: 0, y: 0, width: 0, height: 1 }]],
])('compare refuses %s %j, and its fault has the key', async (option, value) => {
  const frame = render(await createScene(ROOM));
  const { faults } = await refusalOf(compare(frame, frame, { [option]: value }));
  expect(faults).toMatchObject([{ code: 'bad-value', option }]);
});

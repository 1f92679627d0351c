import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GridcastError } from '../../src/base/errors.ts';
import { expectAmongFaults, expectFaults, expectRefusal, fault, thrownBy, worded } from '../faults.ts';

const error = new GridcastError([
  {
    file: join(tmpdir(), 'gridcast-test-a1B2', 'levels', 'room.json'),
    place: { line: 13, column: 5, text: '    "quoted": 1' },
    code: 'over-limit',
    cause: 'the map has 4097 rows of 2.5 cells',
    remedy: 'Use --fewer.',
  },
  { code: 'no-door', cause: 'there is no door', remedy: 'Add one.' },
]);

test('a fault is matched by its code and its facts, in an error or among printed lines', async () => {
  const facts = ['room.json:13:5', 4097, 2.5, '--fewer', /rows.*Use/];
  await expectRefusal(Promise.reject(error), worded('over-limit', ...facts), fault('no-door'));
  expectFaults(`a note\n${error.message}\nwrote a.png\n`, fault('over-limit', ...facts), fault('no-door'));
  expectAmongFaults(error, fault('no-door', 'Add'));
});

test.each(['3:5', 'quoted', '--few', 409, 13, 2, 5, /door/])('%s is not one of its facts', (fact) => {
  expect(() => expectFaults(error, fault('over-limit', fact), fault('no-door'))).toThrow();
  expect(() => expectAmongFaults(error, fault('over-limit', fact))).toThrow();
});

test('another code, a fault too many, success and a bug all fail the test', async () => {
  expect(() => expectAmongFaults(error, fault('bad-value'))).toThrow();
  expect(() => expectFaults(error, fault('over-limit'))).toThrow();
  expect(() => thrownBy(() => {})).toThrow();
  await expect(expectRefusal(Promise.resolve())).rejects.toThrow();
  await expect(expectRefusal(() => null.x)).rejects.toThrow(TypeError);
});

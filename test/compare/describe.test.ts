import { expect, test } from 'vitest';
import { describeOutcome, percent, summarize } from '../../src/compare/describe.ts';
import { DIFFERENCE, EVERY_STATUS, runOf } from './runs.ts';

test('each status has its words', () => {
  expect(EVERY_STATUS.map((outcome) => describeOutcome(outcome, 'test'))).toEqual([
    ['same'],
    ['obsolete: no scene renders this golden'],
    ['missing: there is no golden yet'],
    ['resized: expected 320×200, actual 640×400'],
    [
      'changed: 1,406 px (2.2%), largest difference 37 of 255, in 50×40 at (10, 20)',
      'wall (3, 4), north face, texture brick: 1,203 px',
      'floor (2, 4), texture moss: 203 px',
    ],
    ['error: ruin.json: there is no map', '  Add one.'],
  ]);
});

test('diff says which side has a lone file', () => {
  expect(describeOutcome({ status: 'added' }, 'diff')).toEqual(['added: only on the actual side']);
  expect(describeOutcome({ status: 'removed' }, 'diff')).toEqual(['removed: only on the expected side']);
});

test('a pass says what was excused, at its own depth', () => {
  const difference = { ...DIFFERENCE, largest: 1000, bitDepth: 16, changes: undefined };
  expect(describeOutcome({ status: 'same', difference }, 'diff')).toEqual([
    'same: within the allowance, 1,406 px (2.2%), largest difference 1,000 of 65,535, in 50×40 at (10, 20)',
  ]);
});

test('a share is rounded to neither none nor all', () => {
  expect([0, 1e-7, 0.0001, 0.5, 0.999999, 1].map(percent).join(' ')).toBe('0% <0.01% 0.01% 50% >99.99% 100%');
});

test('the summary counts what occurs', () => {
  expect(summarize(runOf(EVERY_STATUS))).toBe(
    '6 goldens: 1 error, 1 changed, 1 resized, 1 missing, 1 obsolete, 1 same',
  );
  expect(summarize(runOf([{ status: 'added' }], { command: 'diff' }))).toBe('1 image: 1 added');
  expect(summarize(runOf(Array(20_000).fill({ status: 'same' })))).toBe('20,000 goldens: 20,000 same');
});

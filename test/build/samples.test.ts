import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, shippedScenes } from '../cli/sandbox.ts';

test('init --samples copies every sample, with all that it needs', () => {
  const box = sandbox({});
  expect(box.run('init --samples').status).toBe(0);
  expect(box.list()).toEqual(['scenes']);
  for (const file of shippedScenes())
    expect(box.read(`scenes/${basename(file)}`)).toEqual(readFileSync(file));
  expect(box.run('check scenes').status).toBe(0);
});

test("init --samples keeps the user's file, names it, and can be run again", () => {
  const box = sandbox({ 'game/scenes/crypt.yaml': 'mine' });
  const { status, stderr } = box.run('init game --samples');
  expect([status, stderr.match(/^kept .*/gm)]).toEqual([0, [expect.stringContaining('crypt.yaml')]]);
  expect(box.list('game/scenes')).toHaveLength(shippedScenes().length);
  expect(box.run('init game --samples').status).toBe(0);
  expect(box.read('game/scenes/crypt.yaml').toString()).toBe('mine');
});

test('init --samples refuses a file in the place of its folder', () => {
  const box = sandbox({ scenes: 'mine' });
  expect([box.run('init --samples').status, box.read('scenes').toString()]).toEqual([2, 'mine']);
});

import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { sandbox, shippedScenes } from '../cli/sandbox.ts';

test.each([
  ['the shipped scenes', () => ['render', ...shippedScenes()]],
  ['a turntable', () => 'turntable room.json --frames 12 --size 1920x1080'.split(' ')],
  ['a scaled still', () => 'render room.json --size 321x201 --scale 3'.split(' ')],
  ['smooth, lit frames', () => ['render', ...shippedScenes(), '--size', '1283x719', '--filter', 'smooth']],
  ...['1x1', '16384x3', '3x16384'].map((size) => [
    `a ${size} still`,
    () => ['render', 'room.json', '--size', size],
  ]),
])('pngcheck accepts %s', (_, command) => {
  const box = sandbox();
  expect(box.run([...command(), '-o', 'out']).status).toBe(0);
  const files = box.list('out');
  const { status, stdout, error } = spawnSync('pngcheck', files, { cwd: box.path('out'), encoding: 'utf8' });
  expect(error).toBeUndefined();
  expect(stdout.match(/^OK: /gm)).toHaveLength(files.length);
  expect(status).toBe(0);
});

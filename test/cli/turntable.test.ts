import { expect, test } from 'vitest';
import { fault, worded } from '../faults.ts';
import { COUNT_WORKERS, expectFailure, MANY_FRAMES, sandbox } from './sandbox.ts';

test('120 frames by default, and one closing line in a log', () => {
  const box = sandbox();
  const { status, stderr } = box.run('turntable room.json -o frames');
  expect(status).toBe(0);
  expect(stderr).toMatch(/^wrote 120 frames[^\n\r]*frames\/s\)\n$/);
  expect(box.list('frames')).toEqual(
    Array.from({ length: 120 }, (_, i) => `frame_${`${i}`.padStart(4, '0')}.png`),
  );
});

test.each([
  ['', ['2.5,3.5,20', '2.5,3.5,110', '2.5,3.5,200', '2.5,3.5,290']],
  [' --around 4.5,3.5', ['2.5,3.5,0', '4.5,5.5,90', '6.5,3.5,180', '4.5,1.5,270']],
])('the frames of a turn%s are the stills at its poses', (flags, poses) => {
  const box = sandbox();
  box.run(`turntable room.json -o out/t#.png --frames 4 --scale 2${flags}`);
  expect(box.list('out')).toHaveLength(4);
  for (const [index, pose] of poses.entries()) {
    box.run(`render room.json --pose ${pose} --scale 2`);
    expect(box.picture(`out/t${index}.png`).data.equals(box.picture('room.png').data)).toBe(true);
  }
});

test('workers write the same bytes as the main thread', () => {
  const box = sandbox();
  box.preload(COUNT_WORKERS);
  box.run('turntable room.json -o one --frames 60 --size 1920x1080 --jobs 1');
  expect(box.list()).not.toContain('workers');
  expect(box.run('turntable room.json -o three --frames 60 --size 1920x1080 --jobs 3').status).toBe(0);
  expect(box.read('workers').toString()).toBe('..');
  expect(box.list('three')).toEqual(box.list('one'));
  for (const name of box.list('one'))
    expect(box.read(`three/${name}`).equals(box.read(`one/${name}`))).toBe(true);
});

test('a short job starts no worker', () => {
  const box = sandbox();
  box.preload(COUNT_WORKERS);
  box.run('turntable room.json -o out --frames 2 --jobs 8');
  expect([box.list('out').length, box.list().includes('workers')]).toEqual([2, false]);
});

test.each([
  ['exits', 'process.exit(9)', worded('worker-died', 'exit code 9')],
  ['throws', 'throw new Error("boom")', fault('worker-died', 'boom')],
  [
    'finds the disk full',
    'throw Object.assign(new Error(), { code: "ENOSPC", syscall: "write" })',
    fault('disk-full'),
  ],
])('a worker that %s ends the run with exit 2 and no temporary file', (_, act, expected) => {
  const box = sandbox();
  box.preload(
    `if (!require('node:worker_threads').isMainThread) require('node:fs').renameSync = () => { ${act} };`,
  );
  expectFailure(box.run(`turntable room.json -o out --frames ${MANY_FRAMES} --jobs 2`), expected);
  expect(box.list('out').filter((name) => !name.startsWith('frame_'))).toEqual([]);
});

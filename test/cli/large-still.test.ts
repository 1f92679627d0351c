import { expect, test } from 'vitest';
import { sweep } from '../sweep.ts';
import { ROOM, sandbox } from './sandbox.ts';

const SCENE = {
  ...ROOM,
  sky: 'day',
  lights: [{ x: 3.5, y: 2.5 }],
  sprites: [{ texture: 'urn', x: 3.5, y: 2.9 }],
};

/** Lists the jobs that workers are started for. */
const SPY = `
  const { isMainThread, workerData } = require('node:worker_threads');
  if (!isMainThread) require('node:fs').appendFileSync(__dirname + '/jobs.txt', workerData.jobName + '\\n');`;

const CASES = [
  ['odd samples, enlarged', '--size 1203x901 --samples 7 --scale 2'],
  ['a stereo pair and depths', '--size 1000x900 --samples 8 --stereo 0.1 --depth out/depth.png'],
  ['partial tiles', '--size 1600x1100 --samples 6'],
  ['the smooth filter', '--size 1400x1000 --samples 5 --filter smooth'],
];

test.each(CASES.slice(0, sweep(2, undefined)))(
  'a large still has the same bytes on any number of threads, with %s',
  (_, flags) => {
    const box = sandbox({ 'room.json': SCENE, 'jobs.txt': '' });
    box.preload(SPY);
    const filesWith = (jobs) => {
      expect(box.run(`render room.json -o out/still.png ${flags} --jobs ${jobs}`).status).toBe(0);
      return box.digests('out');
    };
    const alone = filesWith(1);
    expect(box.read('jobs.txt').toString()).not.toContain('tiles');
    expect(filesWith(3)).toEqual(alone);
    expect(box.read('jobs.txt').toString()).toContain('tiles');
  },
);

test('so does one that goes to stdout', () => {
  const box = sandbox({ 'room.json': SCENE });
  const render = 'render room.json --size 1600x1100 --samples 6';
  box.run(`${render} --jobs 1`);
  expect(box.run(`${render} --jobs 2 -o -`).stdout.equals(box.read('room.png'))).toBe(true);
});

// util-linux's `unshare` makes the command process 1, as a container does.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { BIN, sandbox, until } from '../cli/sandbox.ts';

function start(box, command, nodeFlags = []) {
  const args = ['--map-root-user', '--pid', '--kill-child', process.execPath, ...nodeFlags, BIN];
  const child = spawn('unshare', [...args, ...command.split(' ')], {
    cwd: box.path('.'),
    timeout: 30_000,
    killSignal: 'SIGKILL',
  });
  return {
    ended: Promise.all([once(child, 'close'), text(child.stderr)]).then(([[status], stderr]) => ({
      status,
      stderr,
    })),
    kill: (signal) =>
      process.kill(Number(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8')), signal),
  };
}

test('messages and exit codes are as usual', async () => {
  const box = sandbox();
  for (const command of ['render room.json', 'render absent.json']) {
    const { status, stderr } = box.run(command);
    expect(await start(box, command).ended).toEqual({ status, stderr });
  }
});

test.each([
  ['SIGTERM', 143],
  ['SIGINT', 130],
])('%s stops a sequence quietly, and leaves only whole frames', async (signal, status) => {
  const box = sandbox();
  const running = start(box, 'turntable room.json -o out --frames 1000000 --size 640x400 --jobs 2');
  await until(() => expect(box.list('out').length).toBeGreaterThan(20));
  running.kill(signal);
  expect(await running.ended).toEqual({ status, stderr: '' });
  expect(box.list('out').filter((name) => !/^frame_\d+\.png$/.test(name))).toEqual([]);
});

test('SIGTERM stops work that never returns to the event loop', async () => {
  const box = sandbox();
  box.write(
    'stall.cjs',
    `const fs = require('node:fs'), { openSync } = fs;
    fs.openSync = (file, ...rest) => {
      if (file !== 'room.json') return openSync(file, ...rest);
      fs.mkdirSync('stalled');
      for (;;);
    };`,
  );
  const running = start(box, 'check room.json', ['--require', './stall.cjs']);
  await until(() => expect(box.list()).toContain('stalled'));
  running.kill('SIGTERM');
  expect(await running.ended).toEqual({ status: 143, stderr: '' });
});

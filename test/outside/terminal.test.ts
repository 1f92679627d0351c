// util-linux's `script` gives the command a real terminal.

import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN, sandbox } from '../cli/sandbox.ts';
import { expectFaults, fault, worded } from '../faults.ts';

function inTerminal(command) {
  const env = { ...process.env, TERM: 'xterm', SHELL: '/bin/sh', NODE: process.execPath, BIN };
  const line = `stty cols 80 rows 24; "$NODE" "$BIN" ${command}`;
  return spawnSync('script', ['-qec', line, '/dev/null'], {
    cwd: sandbox().path('.'),
    env,
    encoding: 'utf8',
  });
}

test('a terminal gets a bar with the rate and the time left', () => {
  const { status, stdout } = inTerminal('turntable room.json -o out --size 1920x1080 --frames 200 --jobs 1');
  expect(stdout).toMatch(/\d+\/200 +[\d.]+ frames\/s +\d+:\d\d left.*wrote 200 frames/s);
  expect(status).toBe(0);
});

test("the bar moves while a GIF's palette is chosen", () => {
  const { status, stdout } = inTerminal(
    'turntable room.json -o a.gif --size 1280x720 --samples 3 --frames 70 --jobs 1',
  );
  expect(stdout).toMatch(/ [1-9]\d*\/64 +choosing colours.*\/70 +[\d.]+ frames\/s/s);
  expect(status).toBe(0);
});

test('a terminal gets no PNG', () => {
  const { status, stdout } = inTerminal('render room.json -o -');
  expectFaults(stdout.replaceAll('\r', ''), worded('stdout-is-terminal'));
  expect(status).toBe(2);
});

test.each(['', ' --raw'])('a terminal gets no stream%s', (flag) => {
  const { status, stdout } = inTerminal(`turntable room.json -o -${flag}`);
  expectFaults(stdout, fault('stdout-is-terminal'));
  expect(status).toBe(2);
});

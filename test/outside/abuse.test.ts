// Every command, on a machine that is against it. Needs Linux, and util-linux's `setpriv` when run as root.

import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BIN, expectFailure, foreignPng, isRecord, ROOM, roomWith, sandbox, until } from '../cli/sandbox.ts';
import { expectFaults, fault } from '../faults.ts';

const LEVEL = ['NO', 'SO', 'WE', 'EA'].map((side) => `${side} a/1.png\n`).join('');
const FILES = {
  'room.json': ROOM,
  'level.cub': `${LEVEL}F 1,2,3\nC 4,5,6\n\n1111\n1N01\n1111\n`,
  'a/1.png': foreignPng(1),
  'b/1.png': foreignPng(2),
};

/** Each writes into out/, with the exit code that it has when all goes well. */
const WRITERS = [
  ['render room.json -o out/a.png --depth out/d.png', 0],
  ['turntable room.json -o out --frames 3', 0],
  ['turntable room.json -o out/a.gif --frames 3', 0],
  ['turntable room.json -o out/a.mp4 --frames 3', 0],
  ['animate room.json -o out --random 3 --transforms out/t.json', 0],
  ['diff a/1.png b/1.png -o out/d.png', 1],
  ['diff a b --junit out/j.xml --markdown out/m.md', 1],
  ['map room.json -o out', 0],
  ['probe room.json 1,1 -o out', 0],
  ['import level.cub -o out/level.yaml --force', 0],
];
/** These write nothing on a second run. */
const ONCE_WRITERS = ['test room.json --update --snapshots out', 'init out'];

const PRINTERS = [
  ['--help', 0],
  ['--version', 0],
  ['render --help', 0],
  ['render room.json -o -', 0],
  ['turntable room.json -o - --frames 3', 0],
  ['animate room.json -o - --raw --random 3', 0],
  ['turntable room.json -o absent --verify', 1],
  ['diff a b --json', 1],
  ['test room.json', 1],
  ['map room.json -o -', 0],
  ['probe room.json 1,1', 0],
];

/** Runs a line of bash, in which $GRIDCAST is the command. */
function shell(box, line) {
  const script = `set -o pipefail; ${line.replace('$GRIDCAST', '"$0" "$1"')}`;
  const { status, stderr } = spawnSync('bash', ['-c', script, process.execPath, BIN], {
    cwd: box.path('.'),
    encoding: 'utf8',
    timeout: 50_000,
    killSignal: 'SIGKILL',
  });
  expect(stderr).not.toMatch(/unexpectedly|^\s+at /m);
  return { status, stderr };
}

/** Root ignores modes, unless it gives up the right to. */
const UNPRIVILEGED = process.getuid() === 0 ? 'setpriv --bounding-set -all --inh-caps -all' : '';

describe('where nothing can be written, the exit code is 2 and earlier files stay whole', () => {
  function expectNoHarm(box, command) {
    const earlier = box.digests('out');
    const full = shell(box, `ulimit -f 0; $GRIDCAST ${command}`);
    // The system ends ffmpeg with a signal.
    expectFailure(
      full,
      command.includes('.mp4') ? fault('ffmpeg-failed', 'SIGXFSZ') : fault('disk-full', 'ulimit -f'),
    );
    chmodSync(box.path('out'), 0o555);
    const locked = shell(box, `${UNPRIVILEGED} $GRIDCAST ${command}`);
    chmodSync(box.path('out'), 0o755);
    expectFailure(locked, fault('no-permission', 'write'));
    expect(box.digests('out')).toEqual(earlier);
  }

  test.each(WRITERS)('%s', (command, status) => {
    const box = sandbox(FILES);
    expect(box.run(command).status).toBe(status);
    expectNoHarm(box, command);
  });

  test.each(ONCE_WRITERS)('%s', (command) => {
    const box = sandbox(FILES);
    mkdirSync(box.path('out'));
    expectNoHarm(box, command);
  });

  test('init can be tried again after there was room for the scene alone', () => {
    const box = sandbox({});
    expect(shell(box, 'ulimit -f 8; $GRIDCAST init').stderr).toContain('scene.schema.json');
    expect([box.list(), box.run('init').status]).toEqual([[], 0]);
  });
});

describe('stdout and stderr', () => {
  /** Descriptor 3 is a pipe whose reader has gone. */
  const BROKEN = 'exec 3> >(true); wait $!;';

  test.each(PRINTERS)('%s', (command, status) => {
    const box = sandbox(FILES);
    expectFailure(shell(box, `$GRIDCAST ${command} >/dev/full`), fault('disk-full', 'standard output'));
    expect(shell(box, `${BROKEN} $GRIDCAST ${command} >&3 2>/dev/full`).status).toBe(status);
    expect(shell(box, `$GRIDCAST ${command} >&- 2>&-`).status).toBe(status);
  });

  test.each([...WRITERS, ['nonsense', 2], ['check absent.json', 2]])('%s, unheard', (command, status) => {
    expect(shell(sandbox(FILES), `${BROKEN} $GRIDCAST ${command} >&3 2>&3`).status).toBe(status);
  });

  test('a report is written though stdout is full, and may go down a pipe', () => {
    const box = sandbox(FILES);
    expect(shell(box, '$GRIDCAST diff a b --junit j.xml >/dev/full').status).toBe(2);
    expect(shell(box, '$GRIDCAST diff a b --junit /dev/stdout | cat >piped').status).toBe(1);
    expect(box.read('piped').toString()).toContain(box.read('j.xml').toString());
  });
});

describe('a signal at a seeded moment ends the run, and leaves only whole files', () => {
  const delays = fc.sample(fc.nat(400), { seed: 7, numRuns: 15, unbiased: true });
  const cases = [
    'turntable room.json -o out --frames 100000 --labels out/labels',
    'turntable room.json -o out/old.gif --frames 100000',
    'animate room.json -o out/old.mp4 --random 100000',
    'render room.json -o out/old.png --size 16384x16384 --samples 4 --jobs 1',
    'render room.json -o out/old.png --size 16384x16384 --samples 4 --jobs 2',
  ].flatMap((command) => ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => [signal, command]));

  test.each(cases.map((one, index) => [...one, delays[index]]))('%s: %s', async (signal, command, delay) => {
    const old = { 'out/old.gif': 'old', 'out/old.mp4': 'old', 'out/old.png': 'old' };
    const box = sandbox({ ...FILES, ...old });
    // A still on several threads opens its file only once it is drawn.
    box.preload(
      `if (require('node:worker_threads').workerData?.jobName === 'tiles') require('node:fs').writeFileSync('drawing', '');`,
    );
    const running = box.start(command);
    await until(() => expect(box.list('out').length > 3 || existsSync(box.path('drawing'))).toBe(true));
    await sleep(delay);
    running.child.kill(signal);
    expect([await running.ended, running.stderr]).toEqual([[null, signal], '']);
    for (const name of Object.keys(box.digests('out'))) {
      expect(name).toMatch(/^old\.|frame_\d+\.png$/);
      expect(box.read(`out/${name}`).toString('latin1')).toMatch(/^old$|IEND....$/s);
    }
  });
});

test('of two different runs into one folder, the one that lost frames fails', async () => {
  const box = sandbox();
  const commands = [50, 80].map((fov) => `turntable room.json -o out --frames 1000 --fov ${fov}`);
  // The second run pauses itself after its first frame, so the other overtakes it on any machine.
  box.preload(`const fs = require('node:fs'), { renameSync } = fs;
    fs.renameSync = (from, to) => {
      renameSync(from, to);
      if (to.endsWith('frame_0000.png') && process.argv.includes('80')) process.kill(process.pid, 'SIGSTOP');
    };`);
  const overtaken = box.start(commands[1]);
  await until(() => expect(existsSync(box.path('out/frame_0000.png'))).toBe(true));
  expect(box.run(commands[0]).status).toBe(0);
  expect(box.run(`${commands[0]} --verify`).status).toBe(0);
  overtaken.child.kill('SIGCONT');
  expect(await overtaken.ended).toEqual([2, null]);
  expectFaults(overtaken.stderr, fault('changed-during-run', 'replaced'));
});

test('a worker that runs out of memory is exit 2, and leaves no temporary', () => {
  const box = sandbox();
  box.preload(`const threads = require('node:worker_threads'), { Worker } = threads;
    threads.Worker = class extends Worker {
      constructor(file, options) { super(file, { ...options, resourceLimits: { maxOldGenerationSizeMb: 32 } }); }
    };
    if (!threads.isMainThread) require('node:fs').renameSync = () => { for (const all = []; ; ) all.push([{}]); };`);
  expectFailure(
    box.run('turntable room.json -o out --frames 1000000 --jobs 2'),
    fault('worker-died', /memory.* \| /),
  );
  expect(box.list('out').filter((name) => !name.startsWith('frame_'))).toEqual([]);
});

test('the longest names, in any script, are written, and longer ones refused', () => {
  const name = `${'迷'.repeat(81)}🙂 é`;
  const box = sandbox({ [`${name}.json`]: ROOM });
  expect(box.run(['render', `${name}.json`]).status).toBe(0);
  expect(box.run(['turntable', `${name}.json`, '--frames', '2', '-o', `${name}.mp4`]).status).toBe(0);
  expectFailure(box.run(['map', `${name}.json`]), fault('bad-file-name', 'long'));
  expect(box.list().filter((file) => !isRecord(file))).toEqual(
    ['json', 'mp4', 'png'].map((extension) => `${name}.${extension}`),
  );
});

test('--watch keeps the last good picture through any mishap, and recovers', async () => {
  const box = sandbox();
  const running = box.start('render room.json -o out --watch');
  const rounds = () => running.stderr.split('watching for changes').length - 1;
  async function after(act) {
    const done = rounds();
    act();
    await until(() => expect(rounds()).toBeGreaterThan(done));
  }
  await after(() => {});
  const good = box.digests('out');
  const replaceBy = (line) => () => shell(box, `rm -rf room.json; ${line}`);
  for (const mishap of [
    () => box.write('room.json', ''),
    () => box.write('room.json', foreignPng()),
    () => box.write('room.json', roomWith('out/room.png')),
    replaceBy('true'),
    replaceBy('mkfifo room.json'),
    replaceBy('mkdir room.json'),
  ]) {
    await after(mishap);
    expect(box.digests('out')).toEqual(good);
  }
  for (const name of ['out', 'room.json']) rmSync(box.path(name), { recursive: true });
  box.write('room.json', ROOM);
  await until(() => expect(box.digests('out')).toEqual(good));
  expect(running.stderr).not.toContain('unexpectedly');
});

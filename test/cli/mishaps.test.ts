// What other programs, other runs and odd outputs can do to a run.

import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectAmongFaults, fault, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';
import { expectFailure, foreignPng, isRecord, MANY_FRAMES, ROOM, sandbox, until } from './sandbox.ts';

const onWindows = process.platform === 'win32';
const PAIR = { 'room.json': ROOM, 'a.png': foreignPng(1), 'b.png': foreignPng(2) };
const temporaries = (box, folder) => box.list(folder).filter((name) => name.endsWith('.tmp'));

/** Runs `code` once, just before the file that ends with `name` is given that name. */
function before(name, code) {
  return `const fs = require('node:fs'), { renameSync } = fs;
    let done = false;
    fs.renameSync = (from, to) => {
      if (!done && to.endsWith('${name}')) { done = true; ${code}; }
      renameSync(from, to);
    };`;
}

describe('a sequence does not claim frames that are gone', () => {
  test.each([
    [
      'its folder is replaced',
      "fs.rmSync('out', { recursive: true }); fs.mkdirSync('out')",
      worded('changed-during-run', 'frame_0000.png', 'removed'),
    ],
    [
      'its folder is removed',
      "fs.rmSync('out', { recursive: true })",
      fault('file-not-found', 'frame_0003.png', 'folder'),
    ],
    [
      'another run overtakes it',
      "fs.copyFileSync('other/frame_0001.png', 'out/frame_0001.png')",
      fault('changed-during-run', 'frame_0001.png', 'replaced'),
    ],
  ])('%s', (_, act, expected) => {
    const box = sandbox();
    box.run('turntable room.json -o other --frames 5 --fov 50');
    box.preload(before('frame_0003.png', act));
    const result = box.run('turntable room.json -o out --frames 5');
    expectFailure(result, expected);
    expect(result.stderr).not.toContain('wrote');
  });
});

describe.skipIf(onWindows)("a film's temporary", () => {
  const LONG = `turntable room.json -o a.gif --frames ${MANY_FRAMES}`;

  async function startLong(box) {
    const running = box.start(LONG);
    await until(() => expect(temporaries(box)).toHaveLength(1));
    return async () => {
      running.child.kill('SIGKILL');
      await running.ended;
    };
  }

  test('is spared while its run lives, and removed by the next run to that name once it is killed', async () => {
    const box = sandbox();
    const kill = await startLong(box);
    expect(box.run('turntable room.json -o a.gif --frames 2').status).toBe(0);
    await kill();
    box.run('turntable room.json -o b.gif --frames 2');
    expect(temporaries(box)).toHaveLength(1);
    box.run('turntable room.json -o a.gif --frames 2');
    expect(box.list().filter((name) => !isRecord(name))).toEqual(['a.gif', 'b.gif', 'room.json']);
  });

  test("that is another machine's is removed only when old", async () => {
    const box = sandbox();
    await (await startLong(box))();
    const [name] = temporaries(box);
    const foreign = name.replace(/-\w+\.(\d+)-/, '-elsewhere.$1-');
    renameSync(box.path(name), box.path(foreign));
    box.run('turntable room.json -o a.gif --frames 2');
    expect(temporaries(box)).toEqual([foreign]);
    utimesSync(box.path(foreign), 0, 0);
    box.run('turntable room.json -o a.gif --frames 2');
    expect(temporaries(box)).toEqual([]);
  });
});

describe.skipIf(onWindows).each([
  ['render room.json -o out', 'room.png'],
  ['render room.json --depth out/d.npy', 'd.npy'],
  ['render room.json --labels out/ids.png', 'legend.json'],
  ['map room.json -o out', 'map.png'],
  ['test room.json --update --snapshots out', 'room.png'],
  ['diff a.png b.png -o out', 'diff.png'],
  ['diff a b -o out', '1.png'],
  ['diff a.png b.png --junit out/junit.xml', 'junit.xml'],
  ['import room.json -o out/room.yaml --force', 'room.yaml'],
  ['init out', 'scene.yaml'],
])('the temporary of %s', (command, name) => {
  test('is removed by the next run after a kill, which does no harm to a run that lives', async () => {
    const box = sandbox({ ...PAIR, 'a/1.png': PAIR['a.png'], 'b/1.png': PAIR['b.png'] });
    // A run that finds the file `hold` takes it, and waits with its temporary until there is a file `go`.
    box.preload(`const fs = require('node:fs');
      for (const [call, real] of Object.entries({ renameSync: fs.renameSync, linkSync: fs.linkSync }))
        fs[call] = (from, to) => {
          if (to.endsWith('${name}') && fs.existsSync('hold')) {
            fs.rmSync('hold');
            while (!fs.existsSync('go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
          }
          real(from, to);
        };`);
    async function startHeld() {
      box.write('hold', '');
      const running = box.start(command);
      await until(() => expect(box.list()).not.toContain('hold'));
      return running;
    }
    const killed = await startHeld();
    killed.child.kill('SIGKILL');
    await killed.ended;
    const [abandoned] = temporaries(box, 'out');
    expect(abandoned).toBeDefined();
    const held = await startHeld();
    expect(temporaries(box, 'out')).toEqual([expect.not.stringContaining(abandoned)]);
    // A second init would rightly take the name from the first.
    if (!command.startsWith('init')) box.run(command);
    box.write('go', '');
    const [status] = await held.ended;
    expect([status, temporaries(box, 'out')], held.stderr).toEqual([command.startsWith('diff') ? 1 : 0, []]);
  });
});

test.skipIf(onWindows).each([
  ['diff a.png b.png -o pipe.png', worded('not-a-file', 'pipe.png')],
  ['diff a.png b.png --junit pipe.xml', fault('not-a-file', 'pipe.xml')],
  ['test room.json --update --junit folder', fault('not-a-file', 'folder')],
  ['render room.json -o pipe.png', fault('not-a-file', 'pipe.png')],
  ['map room.json -o pipe.png', fault('not-a-file', 'pipe.png')],
  ['diff a.png b.png -o new --junit new', worded('output-clash', 'new', 'folder')],
  ['render room.json -o new.png --depth new.png/depth.png', fault('output-clash', 'new.png', 'folder')],
  [
    'render room.json -o dangling.png --depth absent.png',
    fault('output-clash', 'absent.png', 'dangling.png'),
  ],
  [
    'diff a.png b.png -o absent.png --junit dangling.xml',
    fault('output-clash', 'absent.png', 'dangling.xml'),
  ],
  ['test room.json --update --junit golden.xml', fault('replaces-input', 'golden.xml', 'room.png')],
  ['render room.json -o circle.png', fault('not-a-file', 'links')],
  ['turntable room.json -o circle.gif', fault('not-a-file', 'links')],
  ['render room.json -o caf\ufffd.png', fault('bad-value', '-o', 'UTF-8')],
  ['render caf\ufffd.json', worded('bad-file-name', 'UTF-8')],
])('%s is refused, and nothing is written', (command, expected) => {
  const box = sandbox(PAIR);
  execFileSync('mkfifo', [box.path('pipe.png'), box.path('pipe.xml')]);
  mkdirSync(box.path('folder'));
  const links = {
    'dangling.png': 'absent.png',
    'dangling.xml': 'dangling.png',
    'golden.xml': 'snapshots/room.png',
    'circle.png': 'circle.png',
    'circle.gif': 'circle.gif',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, box.path(name));
  const names = box.list();
  const { status, stderr } = box.run(command);
  expectAmongFaults(stderr, expected);
  expect([status, box.list()]).toEqual([2, names]);
});

describe('a worker that dies', () => {
  const inWorkers = (code) => `if (!require('node:worker_threads').isMainThread) { ${code} }`;

  test('leaves no temporary among diff images', () => {
    const box = sandbox();
    box.run('render room.json -o a/1.png --size 8x8 --scale 2');
    box.run('render room.json -o b/1.png --size 16x16');
    for (let copy = 2; copy < 400; copy++) {
      for (const side of 'ab') box.write(`${side}/${copy}.png`, box.read(`${side}/1.png`));
    }
    // The main thread dawdles, so that a worker is started and gets a share.
    box.preload(`require('node:os').availableParallelism = () => 2;
      const fs = require('node:fs'), { renameSync } = fs;
      fs.renameSync = (from, to) => {
        ${inWorkers('process.exit(9)')}
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
        renameSync(from, to);
      };`);
    expectFailure(box.run('diff a b -o out'), fault('worker-died', 9));
    expect(temporaries(box, 'out')).toEqual([]);
  });

  test.each(sweep([0], [0, 9]))('with exit code %i fails a film that waits for its frame', (code) => {
    const box = sandbox({ 'room.json': ROOM, 'a.gif': 'old' });
    box.preload(
      inWorkers(`const { parentPort, workerData } = require('node:worker_threads');
        if (workerData.jobName === 'animation') parentPort.postMessage = () => process.exit(${code});`),
    );
    expectFailure(
      box.run('turntable room.json -o a.gif --size 640x400 --samples 2 --frames 100 --jobs 2'),
      fault('worker-died'),
    );
    expect([temporaries(box), box.read('a.gif').toString()]).toEqual([[], 'old']);
  });
});

test.skipIf(onWindows)('a signal ends a comparison whose reader has stopped reading', async () => {
  const names = Array.from({ length: sweep(1500, 3000) }, (_, index) => `a/${'long'.repeat(50)}${index}.png`);
  const box = sandbox(Object.fromEntries([...names, 'b/only.png'].map((name) => [name, ''])));
  const { child } = box.start('diff a b --json --junit junit.xml');
  await new Promise((resolve) => child.stdout.once('readable', resolve));
  child.kill('SIGTERM');
  await until(() => expect(child.signalCode).toBe('SIGTERM'));
  child.stdout.destroy();
});

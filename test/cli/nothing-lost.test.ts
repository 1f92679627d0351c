import { linkSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fault, worded } from '../faults.ts';
import { expectFailure, foreignPng, MANY_FRAMES, ROOM, roomWith, sandbox, until } from './sandbox.ts';

const onWindows = process.platform === 'win32';

function expectRefused(box, command, expected) {
  const before = box.list();
  expectFailure(box.run(command), expected);
  expect(box.list()).toEqual(before);
}

describe('an output never replaces an input', () => {
  const files = { 'wall.json': roomWith('wall.png'), 'wall.png': foreignPng() };

  test.each(['', ' -o wall.png', ' -o WALL.png', ' -o new/../wall.png', ' -o hard.png', ' -o here/wall.png'])(
    'render wall.json%s',
    (flags) => {
      const box = sandbox(files);
      linkSync(box.path('wall.png'), box.path('hard.png'));
      symlinkSync(box.path('.'), box.path('here'), 'junction');
      expectRefused(box, `render wall.json${flags}`, fault('replaces-input', 'wall.png'));
      expect(box.read('wall.png')).toEqual(foreignPng());
    },
  );

  test.skipIf(onWindows)('through a link to it', () => {
    const box = sandbox(files);
    symlinkSync('wall.png', box.path('soft.png'));
    expectRefused(box, 'render wall.json -o soft.png', worded('replaces-input', 'soft.png', 'wall.png'));
  });

  test("of a later scene, even gridcast's own picture", () => {
    const box = sandbox({ 'first.json': ROOM, 'room.json': ROOM, 'gallery.json': roomWith('room.png') });
    box.run('render room.json');
    expectRefused(box, 'render first.json room.json gallery.json', fault('replaces-input', 'room.png'));
  });

  test('that is a frame of the sequence', () => {
    const box = sandbox({ 'room.json': ROOM, 'gallery.json': roomWith('frame_0002.png') });
    box.run('render room.json -o frame_0002.png');
    expectRefused(box, 'turntable gallery.json -o . --frames 3', fault('replaces-input', 'frame_0002.png'));
    expect(box.run('turntable gallery.json -o . --frames 2 --clean').status).toBe(0);
    expect(box.list()).toContain('frame_0002.png');
  });
});

test.each([
  ['a/room.json', 'a/room.yaml', worded],
  ['a/room.json', 'a/Room.yaml', fault],
  ['a/caf\u00e9.json', 'a/cafe\u0301.yaml', fault],
])('%s and %s cannot share an output', (one, two, kind) => {
  expectRefused(
    sandbox({ [one]: ROOM, [two]: ROOM }),
    `render ${one} ${two} -o out`,
    kind('output-clash', two),
  );
});

test("a name that gridcast chose replaces only gridcast's PNG; one that the user spelled out, any", () => {
  const box = sandbox({ 'room.json': ROOM, 'room.png': foreignPng() });
  expectRefused(box, 'render room.json', worded('replaces-foreign-file', 'room.png'));
  expect(box.read('room.png')).toEqual(foreignPng());
  expect(box.run('render room.json -o room.png').status).toBe(0);
  expect(box.run('render room.json --size 8x8').status).toBe(0);
  expect(box.picture('room.png').width).toBe(8);
});

test.each([
  ['.', 'frame_0119.png'],
  ['IMG_%04d.png', 'IMG_0042.png'],
  ['img_####.png', 'IMG_0042.PNG'],
])('a turntable into %s spares %s', (output, photo) => {
  const box = sandbox({ 'room.json': ROOM, [photo]: foreignPng() });
  expectRefused(box, `turntable room.json -o ${output}`, fault('replaces-foreign-file', photo));
  expect(box.read(photo)).toEqual(foreignPng());
});

test.each([
  ['render room.json -o out', 'room.png'],
  ['map room.json -o out', 'room-map.png'],
  ['turntable room.json -o out --frames 1', 'frame_0000.png'],
  ['diff room.json red.json -o out', 'red-diff.png'],
])('%s spares a golden', (command, name) => {
  const scene = `scenes/${name.replace('png', 'json')}`;
  const box = sandbox({ 'room.json': ROOM, 'red.json': roomWith('red'), [scene]: ROOM });
  box.run('test --snapshots out --update');
  const before = box.digests('out');
  expectRefused(box, command, fault('replaces-foreign-file', name, 'a golden'));
  expect(box.digests('out')).toEqual(before);
});

test('a still spares a frame and a diff image', () => {
  const box = sandbox({ 'room.json': ROOM, 'frame_0000.json': roomWith('red') });
  box.run('turntable room.json -o . --frames 1');
  box.run('diff room.json frame_0000.json -o room.png');
  expectRefused(box, 'render frame_0000.json', worded('replaces-foreign-file', 'frame_0000.png', 'a frame'));
  expectRefused(box, 'render room.json', fault('replaces-foreign-file', 'room.png', 'a diff image'));
});

test.each([
  ['render room.json -o frame_0000.png', '', ['frame_0000.png', 'a still']],
  [
    'render room.json -o rgb.png --fov 50 --depth frame_0000.npy',
    ' --depth frame_####.npy',
    ['frame_0000.npy'],
  ],
  ['diff room.json red.json -o frame_0000.png', ' --resume', ['frame_0000.png', 'a diff image']],
])('a frame spares what %s wrote', (command, flags, facts) => {
  const box = sandbox({ 'room.json': ROOM, 'red.json': roomWith('red') });
  box.run(command);
  const before = box.digests('.');
  expectRefused(box, `turntable room.json -o . --frames 1${flags}`, fault('replaces-foreign-file', ...facts));
  expect(box.digests('.')).toEqual(before);
});

test('a turntable replaces its own frames', () => {
  const box = sandbox();
  box.run('turntable room.json -o out --frames 2');
  expect(box.run('turntable room.json -o out --frames 2 --size 8x8').status).toBe(0);
  expect(box.picture('out/frame_0001.png').width).toBe(8);
});

describe.skipIf(onWindows)('a signal', () => {
  test.each([
    ['SIGINT', 1],
    ['SIGTERM', 2],
  ])('%s stops %i jobs and leaves only whole frames', async (signal, jobs) => {
    const box = sandbox();
    const running = box.start(
      `turntable room.json -o out --frames ${MANY_FRAMES} --size 640x400 --jobs ${jobs}`,
    );
    await until(() => expect(box.list('out').length).toBeGreaterThan(40));
    running.child.kill(signal);
    expect([await running.ended, running.stderr]).toEqual([[null, signal], '']);
    for (const name of box.list('out')) {
      expect(name).toMatch(/^frame_\d{5,6}\.png$/);
      expect(box.read(`out/${name}`).subarray(-8, -4).toString()).toBe('IEND');
    }
  });

  test.each(['--depth out/d.png', '--depth out/d.npy', '--labels out/d.png'])(
    "stops a still's %s midway",
    async (flag) => {
      const box = sandbox();
      // The layer's temporary waits for the signal, which only another thread can hear meanwhile.
      box.preload(`const fs = require('node:fs'), { openSync } = fs;
      if (require('node:worker_threads').isMainThread) process.once('SIGINT', () => fs.writeFileSync('heard', ''));
      fs.openSync = (file, ...rest) => {
        const descriptor = openSync(file, ...rest);
        if (/out.\\.gridcast/.test(file)) while (!fs.existsSync('heard')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
        return descriptor;
      };`);
      const running = box.start(`render room.json --size 7000x7000 ${flag}`);
      await until(() => expect(box.list('out')).toHaveLength(1));
      running.child.kill('SIGINT');
      expect([await running.ended, box.list('out')]).toEqual([[null, 'SIGINT'], []]);
    },
  );

  test('stops one huge frame midway, and keeps the old picture', async () => {
    const box = sandbox({ 'room.json': ROOM, 'out/big.png': 'old' });
    const running = box.start('render room.json -o out/big.png --size 16384x16384 --samples 4 --jobs 1');
    await until(() => expect(box.list('out')).toHaveLength(2));
    running.child.kill('SIGINT');
    expect(await running.ended).toEqual([null, 'SIGINT']);
    expect([box.list('out'), box.read('out/big.png').toString('latin1', 0, 9)]).toEqual([['big.png'], 'old']);
  });

  test('does the same while several threads draw it', async () => {
    const box = sandbox({ 'room.json': ROOM, 'out/big.png': 'old' });
    box.preload(
      `if (!require('node:worker_threads').isMainThread) require('node:fs').writeFileSync('started', '');`,
    );
    const running = box.start('render room.json -o out/big.png --size 16384x16384 --samples 4 --jobs 2');
    await until(() => expect(box.list()).toContain('started'));
    running.child.kill('SIGINT');
    expect(await running.ended).toEqual([null, 'SIGINT']);
    expect([box.list('out'), box.read('out/big.png').toString()]).toEqual([['big.png'], 'old']);
  });
});

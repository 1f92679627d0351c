import { existsSync, rmSync, statSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fault } from '../faults.ts';
import { sweep } from '../sweep.ts';
import { expectFailure, foreignPng, ROOM, roomWith, sandbox, until } from './sandbox.ts';

const LAYERS = '-o out/rgb --depth out/depth/####.npy --labels out/ids --transforms out/t.json';

function flipped(bytes, at) {
  const copy = Buffer.from(bytes);
  copy[at] ^= 1;
  return copy;
}

function verdict(box, command) {
  const { status, stdout } = box.run(`${command} --verify`);
  return [status, ...stdout.toString().replaceAll('\\', '/').split('\n').slice(0, -1)];
}

test('--verify lists every flaw and writes nothing; --resume mends those and no others', () => {
  const box = sandbox();
  const command = `turntable room.json --frames 12 ${LAYERS}`;
  expect(verdict(box, command)).toContain('missing out/rgb/frame_%04d.png: 0-11');
  expect(box.list()).toEqual(['room.json']);

  box.run(command);
  expect(verdict(box, command)).toEqual([0]);
  const sound = box.digests('out');
  const frame = (index) => `out/rgb/frame_${String(index).padStart(4, '0')}.png`;
  for (const index of [1, 2, 3, 11]) rmSync(box.path(frame(index)));
  box.write(frame(4), '');
  box.write(frame(5), box.read(frame(5)).subarray(0, 40));
  box.write(frame(6), box.read(frame(6)).subarray(0, -1));
  box.write(frame(7), flipped(box.read(frame(7)), 300));
  box.write(frame(8), flipped(box.read(frame(8)), 70));
  box.write(frame(9), box.read(frame(0)));
  box.write('out/depth/0010.npy', flipped(box.read('out/depth/0010.npy'), 999));
  box.write('out/t.json', box.read('out/t.json').subarray(0, -9));
  rmSync(box.path('out/ids/legend.json'));

  const flawed = box.digests('out');
  expect(verdict(box, command)).toEqual([
    1,
    'missing out/rgb/frame_%04d.png: 1-3 11',
    'damaged out/rgb/frame_%04d.png: 4-8',
    'stale out/rgb/frame_%04d.png: 9',
    'damaged out/depth/%04d.npy: 10',
    'missing out/ids/legend.json',
    'damaged out/t.json',
  ]);
  expect(box.digests('out')).toEqual(flawed);

  const kept = [frame(0), frame(10), 'out/depth/0001.npy'].map(box.path);
  for (const file of kept) utimesSync(file, 1, 1);
  expect(box.run(`${command} --resume`).stderr).toContain('wrote 11 frames and kept 1');
  expect(box.digests('out')).toEqual(sound);
  expect(kept.map((file) => statSync(file).mtimeMs)).toEqual([1000, 1000, 1000]);
});

test.each(['out/ids/legend.json', 'out/t.json'])(
  '%s is damaged and mended wherever it was cut off',
  (file) => {
    const box = sandbox();
    const command = `turntable room.json --frames 2 ${LAYERS}`;
    box.run(command);
    const whole = box.read(file);
    for (const length of [0, 10, 100]) {
      box.write(file, whole.subarray(0, length));
      expect(verdict(box, command)).toEqual([1, `damaged ${file}`]);
      expect(box.run(`${command} --resume`).status).toBe(0);
      expect(box.read(file)).toEqual(whole);
    }
  },
);

test("--verify tells another run's transforms from somebody else's, which --resume spares", () => {
  const box = sandbox();
  const command = 'turntable room.json --frames 2 -o out --transforms t.json';
  box.run(command);
  expect(verdict(box, `${command} --fov 70`)).toContain('stale t.json');
  box.write('t.json', '{}');
  expect(verdict(box, command)).toEqual([1, 'damaged t.json']);
  expectFailure(box.run(`${command} --resume`), fault('replaces-foreign-file', 't.json'));
  expect(box.read('t.json').toString()).toBe('{}');
});

test("--resume spares a picture that is not gridcast's", () => {
  const box = sandbox({ 'room.json': ROOM, 'out/frame_0001.png': foreignPng() });
  expectFailure(
    box.run('turntable room.json -o out --resume'),
    fault('replaces-foreign-file', 'frame_0001.png'),
  );
  expect(box.list('out')).toEqual(['frame_0001.png']);
});

describe('a fingerprint', () => {
  const scene = roomWith('wall.png');
  const FLAGS = '-o out --depth depth --frames 2';
  function rendered() {
    const box = sandbox({ 'room.json': scene, 'wall.png': foreignPng() });
    box.run(`turntable room.json ${FLAGS}`);
    return box;
  }

  test('leaves out paths, comments, unused shots and threads', () => {
    const box = rendered();
    const moved = { shots: { unused: { time: 1 } }, ...roomWith('other.png') };
    box.write('moved/other.png', Buffer.concat([foreignPng(), Buffer.from('padding')]));
    box.write('moved/hall.yaml', `# The same room.\n${JSON.stringify(moved, null, 1)}`);
    expect(verdict(box, `turntable moved/hall.yaml ${FLAGS} --jobs 3`)).toEqual([0]);
  });

  const both = (frames) => [
    1,
    `stale out/frame_%04d.png: ${frames}`,
    `stale depth/frame_%04d.png: ${frames}`,
  ];

  test("covers the map, the scene's settings and each texel", () => {
    const box = rendered();
    for (const change of [{ map: scene.map.with(1, '#......##') }, { floor: 'bricks' }, { sideShade: 0.5 }]) {
      box.write('other.json', { ...scene, ...change });
      expect(verdict(box, `turntable other.json ${FLAGS}`)).toEqual(both('0-1'));
    }
    box.write('wall.png', foreignPng(201));
    expect(verdict(box, `turntable room.json ${FLAGS}`)).toEqual(both('0-1'));
  });

  test("covers the frame's own view, and its own layer's settings", () => {
    const box = rendered();
    const withFlag = (flag) => verdict(box, `turntable room.json ${FLAGS} ${flag}`);
    for (const flag of [
      '--size 64x41',
      '--fov 70',
      '--vertical-fov 50',
      '--samples 2',
      '--scale 2',
      '--time 1',
      '--pose 2.5,3.5,20,0.6',
    ])
      expect(withFlag(flag), flag).toEqual(both('0-1'));
    expect(withFlag('--fps 10')).toEqual(both('1'));
    expect(withFlag('--depth-scale 100')).toEqual([1, 'stale depth/frame_%04d.png: 0-1']);
  });
});

describe.skipIf(process.platform === 'win32')(
  'after kill -9, --resume gives the files of an unbroken run',
  () => {
    const command = `turntable room.json --frames ${sweep(150, 300)} ${LAYERS}`;

    test('at seeded moments', async () => {
      const box = sandbox();
      box.run(command);
      const unbroken = box.digests('out');
      rmSync(box.path('out'), { recursive: true });
      for (const [index, delay] of fc.sample(fc.nat(60), { seed: 9, numRuns: sweep(2, 6) }).entries()) {
        const running = box.start(`${command} --resume --jobs 2`);
        await until(() => expect(existsSync(box.path(`out/rgb/frame_00${index}0.png`))).toBe(true));
        await sleep(delay);
        running.child.kill('SIGKILL');
        await running.ended;
      }
      expect(box.run(`${command} --resume`).status).toBe(0);
      expect(box.digests('out')).toEqual(unbroken);
    });

    test.each(['frame_0003.png', '0003.npy', 'legend.json', 't.json'])(
      'just before %s gets its name',
      (name) => {
        const box = sandbox();
        const short = command.replace(/--frames \d+/, '--frames 5');
        box.run(short);
        const unbroken = box.digests('out');
        rmSync(box.path('out'), { recursive: true });
        box.preload(`const fs = require('node:fs'), { renameSync } = fs;
      fs.renameSync = (from, to) => require('node:path').basename(to) === '${name}' && !process.argv.includes('--resume')
        ? process.kill(process.pid, 'SIGKILL') : renameSync(from, to);`);
        box.run(short);
        expect(Object.keys(box.digests('out')).filter((file) => file.endsWith('.tmp'))).toHaveLength(1);
        expect(box.run(`${short} --resume`).status).toBe(0);
        expect(box.digests('out')).toEqual(unbroken);
      },
    );
  },
);

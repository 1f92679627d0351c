import { once } from 'node:events';
import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';

import sharp from 'sharp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fault, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';
import {
  COUNT_WORKERS,
  expectFailure,
  foreignPng,
  MANY_FRAMES,
  ROOM,
  roomWith,
  sandbox,
  until,
} from './sandbox.ts';

/** There a test cannot send Ctrl-C, set a file's mode or start a script as a program. */
const onWindows = process.platform === 'win32';

const ENDLESS = `--frames ${MANY_FRAMES} --size 640x400 --jobs 2`;

async function streamed(box, command) {
  const { child, ended } = box.start(command);
  const pieces = await child.stdout.toArray();
  expect(await ended).toEqual([0, null]);
  return Buffer.concat(pieces);
}

describe('streams', () => {
  test('a PNG stream is the stills, one after another', () => {
    const box = sandbox();
    const stills = [110, 200].map(
      (angle) => box.run(`render room.json -o - --scale 2 --pose 2.5,3.5,${angle}`).stdout,
    );
    const { stdout } = box.run('turntable room.json -o - --scale 2 --frames 4 --range 1-2');
    expect(stdout.equals(Buffer.concat(stills))).toBe(true);
  });

  test('a raw stream from three threads is the frames in order', async () => {
    const box = sandbox();
    const turn = 'turntable room.json --frames 40 --size 320x200 --samples 6 --jobs 3 -o';
    box.run(`${turn} out`);
    box.preload(COUNT_WORKERS);
    const frames = box.list('out').map((name) => box.picture(`out/${name}`).data);
    expect((await streamed(box, `${turn} - --raw`)).equals(Buffer.concat(frames))).toBe(true);
    expect(box.list()).toContain('workers');
  });

  test.each(['', ' --raw'])('a closed pipe ends the run quietly%s', async (flag) => {
    const running = sandbox().start(`turntable room.json -o - ${ENDLESS}${flag}`);
    await once(running.child.stdout, 'data');
    running.child.stdout.destroy();
    expect(await running.ended).toEqual([0, null]);
    expect(running.stderr).toBe('');
  });

  test('Ctrl-C works while the pipe is full', async () => {
    const { child } = sandbox().start(`turntable room.json -o - --raw ${ENDLESS}`);
    await once(child.stdout, 'readable');
    // One frame is more than the pipe and this buffer hold together.
    await until(() =>
      expect(child.stdout.readableLength).toBeGreaterThanOrEqual(child.stdout.readableHighWaterMark),
    );
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    child.stdout.destroy();
  });

  test('--raw is refused for a file', () => {
    const box = sandbox();
    expectFailure(
      box.run('turntable room.json -o out.gif --raw'),
      worded('conflicting-options', 'out.gif', '--raw'),
    );
    expect(box.list()).toEqual(['room.json']);
  });
});

describe('GIF', () => {
  test('it loops, and its bytes are the same for any --jobs', () => {
    const box = sandbox({ 'room.json': { ...ROOM, fog: { color: '#203040', start: 0, end: 8 } } });
    box.preload(COUNT_WORKERS);
    const turn = `turntable room.json --frames 70 ${sweep('--size 160x100 --samples 8', '--size 640x400 --samples 2')}`;
    box.run(`${turn} -o one.gif --jobs 1`);
    box.run(`${turn} -o new/three.GIF --jobs 3`);
    expect(box.list()).toContain('workers');
    expect(box.read('new/three.GIF').equals(box.read('one.gif'))).toBe(true);
    expect(box.read('one.gif').includes('NETSCAPE2.0\x03\x01\0\0')).toBe(true);
  });

  test.each([
    ...sweep([], [['a sprite', 0.4, '--size 96x60']]),
    ['a speck', 0.012, '--size 320x200'],
    ['an anti-aliased sprite', 0.4, '--size 96x60 --samples 2'],
  ])('%s keeps its colour, though only one frame of a lit film shows it', async (_, size, flags) => {
    const keys = [1.1, 3.5, 1.1].map((x, index) => ({ time: (42 + index) / 25, x, y: 2.5 }));
    const scene = {
      ...ROOM,
      ceiling: 'planks',
      lights: [{ x: 2.5, y: 2.5, color: 'orange', intensity: 2 }],
      sprites: [{ texture: '#00e0ff', glow: true, width: size, height: size, z: 0.4, keys }],
      player: { x: 1.5, y: 2.5 },
      path: { keys: [{ time: 0 }, { time: 12, x: 1.8 }] },
    };
    const box = sandbox({ 'lit.json': scene });
    const film = `animate lit.json --fps 25 ${flags}`;
    box.run(`${film} -o frame --range 43`);
    box.run(`${film} -o one.gif --jobs 1`);
    box.run(`${film} -o three.gif --jobs 3`);
    expect(box.read('three.gif').equals(box.read('one.gif'))).toBe(true);
    const { data } = box.picture('frame/frame_0043.png');
    const shown = await sharp(box.read('one.gif'), { page: 43 }).ensureAlpha().raw().toBuffer();
    const errors = [];
    for (let at = 0; at < data.length; at += 4)
      if (data.readUInt32BE(at) === 0x00e0ffff)
        errors.push(
          Math.max(...[0, 1, 2].map((channel) => Math.abs(shown[at + channel] - data[at + channel]))),
        );
    expect(errors.length).toBeGreaterThan(0);
    expect(Math.max(...errors)).toBeLessThanOrEqual(8);
  });

  test('it says when it leaves frames out', () => {
    const box = sandbox();
    expect(box.run('turntable room.json -o a.gif --frames 12 --fps 60').stderr).toContain('shows 10 of them');
    const whole = box.run('turntable room.json -o a.gif --frames 12 --fps 50');
    expect([whole.status, whole.stderr]).toEqual([0, expect.not.stringContaining('shows')]);
  });

  test.skipIf(onWindows)('Ctrl-C leaves an earlier film whole', async () => {
    const box = sandbox({ 'room.json': ROOM, 'out.gif': 'earlier' });
    const { child, ended } = box.start(`turntable room.json -o out.gif ${ENDLESS}`);
    await until(() => expect(box.list()).toHaveLength(3));
    child.kill('SIGINT');
    expect(await ended).toEqual([null, 'SIGINT']);
    expect([box.list(), `${box.read('out.gif')}`]).toEqual([['out.gif', 'room.json'], 'earlier']);
  });

  test.skipIf(onWindows)('a link stays a link, and a private film private', () => {
    const box = sandbox({ 'room.json': ROOM, 'real.gif': 'earlier' });
    chmodSync(box.path('real.gif'), 0o600);
    symlinkSync('real.gif', box.path('link.gif'));
    box.run('turntable room.json -o link.gif --frames 2');
    expect(lstatSync(box.path('link.gif')).isSymbolicLink()).toBe(true);
    expect(box.read('real.gif').toString('latin1', 0, 6)).toBe('GIF89a');
    expect(statSync(box.path('real.gif')).mode & 0o777).toBe(0o600);
  });
});

test.each(['gif', 'apng'])('a .%s stores next to nothing for a frame that changes nothing', (extension) => {
  const poses = (count) => `x,y\n${'2.5,3.5\n'.repeat(count)}`;
  const box = sandbox({ 'room.json': ROOM, '1.csv': poses(1), '21.csv': poses(21) });
  const [short, long] = [1, 21].map((count) => {
    box.run(`animate room.json --poses ${count}.csv -o out.${extension}`);
    return box.read(`out.${extension}`).length;
  });
  expect((long - short) / 20).toBeLessThan(100);
});

describe('APNG', () => {
  test('its first frame is the still, and its bytes are the same for any --jobs', () => {
    const box = sandbox();
    box.run('render room.json --size 320x200 --samples 6');
    box.preload(COUNT_WORKERS);
    const turn = 'turntable room.json --frames 43 --size 320x200 --samples 6';
    box.run(`${turn} -o one.apng --jobs 1`);
    box.run(`${turn} -o three.APNG --jobs 3`);
    expect(box.list()).toContain('workers');
    expect(box.read('three.APNG').equals(box.read('one.apng'))).toBe(true);
    expect(box.picture('one.apng').data.equals(box.picture('room.png').data)).toBe(true);
  });

  test('it says when it is too fast for browsers', () => {
    const box = sandbox();
    const [fast, slow] = [91, 90].map((fps) =>
      box.run(`turntable room.json -o a.apng --frames 2 --fps ${fps}`),
    );
    expect([fast.status, fast.stderr]).toEqual([0, expect.stringContaining('browsers')]);
    expect([slow.status, slow.stderr]).toEqual([0, expect.not.stringContaining('browsers')]);
  });
});

test.each([
  ['a.gif --quality 70', worded('needless-option', '--quality', '.mp4', '.webm')],
  ...['a.apng', 'frames', '-'].map((output) => [
    `${output} --quality 70`,
    fault('needless-option', '--quality'),
  ]),
  ...['a.mp4', 'frames', '-'].map((output) => [
    `${output} --loop 1`,
    fault('needless-option', '--loop', '.gif', '.apng'),
  ]),
  ['a.gif --loop 65536', fault('bad-value', '--loop', 0, 65535)],
  ['a.mp4 --quality 0', fault('bad-value', '--quality', 1, 100)],
])('-o %s is refused', (flags, expected) => {
  const box = sandbox();
  expectFailure(box.run(`turntable room.json -o ${flags}`), expected);
  expect(box.list()).toEqual(['room.json']);
});

test.each(['gif', 'apng', 'mp4', 'webm'])('a .%s never replaces an input', (extension) => {
  const box = sandbox({ 'room.json': roomWith('wall.png'), 'wall.png': foreignPng() });
  symlinkSync('wall.png', box.path(`out.${extension}`));
  expectFailure(box.run(`turntable room.json -o out.${extension}`), fault('replaces-input', 'wall.png'));
  expect(box.read('wall.png')).toEqual(foreignPng());
});

describe.skipIf(onWindows)('trouble with ffmpeg leaves an earlier film whole', () => {
  /** The only ffmpeg on the PATH runs this code. */
  function withFfmpeg(code) {
    const box = sandbox({ 'room.json': ROOM, 'out/film.mp4': 'earlier' });
    if (code) {
      box.write('bin/ffmpeg', `#!${process.execPath}\n${code}`);
      chmodSync(box.path('bin/ffmpeg'), 0o755);
    }
    vi.stubEnv('PATH', box.path('bin'));
    onTestFinished(() => void vi.unstubAllEnvs());
    return box;
  }

  function expectUntouched(box) {
    expect([box.list('out'), `${box.read('out/film.mp4')}`]).toEqual([['film.mp4'], 'earlier']);
  }

  test.each([
    ['it is missing', undefined, worded('no-ffmpeg', 'film.mp4')],
    [
      'it lacks the encoder',
      `console.error("Unknown encoder 'libx264'"); process.exit(1)`,
      worded('no-encoder', 'libx264', 'ffmpeg: Unknown encoder'),
    ],
    [
      'it dies midway',
      `process.stdin.once('data', () => { console.error('Alas'); process.kill(process.pid, 'SIGKILL') })`,
      worded('ffmpeg-failed', 'SIGKILL', 'ffmpeg: Alas'),
    ],
    ['it leaves early', 'process.exit(0)', fault('ffmpeg-failed', 'exit code 0')],
    [
      'it fails at the end',
      `process.stdin.resume().on('end', () => { console.error(process.argv.at(-1) + ': No space'); process.exit(1) })`,
      fault('ffmpeg-failed', 'exit code 1', 'ffmpeg: out/film.mp4: No space'),
    ],
  ])('%s', (_, code, expected) => {
    const box = withFfmpeg(code);
    expectFailure(box.run('turntable room.json -o out/film.mp4'), expected);
    expectUntouched(box);
  });

  test.each([1, sweep(10_000, 100_000)])(
    'it is stuck on %i frames, until Ctrl-C ends it too',
    async (frames) => {
      const box = withFfmpeg(
        `require('fs').writeFileSync('pid', '' + process.pid); setTimeout(() => {}, 50_000)`,
      );
      const { child, ended } = box.start(`turntable room.json -o out/film.mp4 --frames ${frames}`);
      await until(() => expect(Number(box.read('pid'))).toBeGreaterThan(0));
      child.kill('SIGINT');
      expect(await ended).toEqual([null, 'SIGINT']);
      expect(() => process.kill(Number(box.read('pid')), 0)).toThrow('ESRCH');
      expectUntouched(box);
    },
  );
});

test('--loop counts plays, which a GIF stores as repeats', () => {
  const box = sandbox({ 'room.json': ROOM });
  const film = (name, flags = '') => {
    box.run(`turntable room.json -o ${name} --frames 2 --size 8x4 ${flags}`.trim());
    return box.read(name);
  };
  expect(film('a.gif', '--loop 1').includes('NETSCAPE')).toBe(false);
  expect(film('a.gif', '--loop 3').includes('NETSCAPE2.0\x03\x01\x02\0')).toBe(true);
  expect(film('a.apng', '--loop 3').includes('acTL\0\0\0\x02\0\0\0\x03')).toBe(true);
  for (const name of ['a.gif', 'a.apng']) expect(film(name, '--loop 0')).toEqual(film(name));
});

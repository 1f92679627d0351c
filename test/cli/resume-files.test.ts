// --resume for stills, maps and videos. resume.test.ts has numbered frames.

import { appendFileSync, cpSync, mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createScene, writeSequence } from '../../src/api/index.ts';
import { fault, worded } from '../faults.ts';
import { expectFailure, foreignPng, isRecord, ROOM, roomWith, sandbox } from './sandbox.ts';

const GAME = {
  'common.json': { textures: { wall: 'wall.png', spare: 'stone' }, floor: 'stone' },
  'wall.png': foreignPng(),
  'in/a.json': { ...roomWith('wall'), floor: undefined, extends: '../common.json' },
  'in/b.json': { ...roomWith('spare'), floor: undefined, extends: '../common.json' },
  'in/c.json': ROOM,
};

/** The files that a run with --resume wrote, without their folders. */
function redrawn(box, command) {
  const { status, stderr } = box.run(`${command} --resume`);
  expect(status, stderr).toBe(0);
  return stderr.match(/(?<=^wrote (\d+ frames? to )?(\S*[\\/])?)[\w-]+\.\w+/gm) ?? [];
}

describe.each([
  ['render', 'png', ['--scale 2', '--pitch 5', '--time 1', '--samples 2', '--filter smooth']],
  ['map', 'png', ['--scale 2', '--cell 9', '--crop 0,0,4,4', '--fov 50', '--pose 1.5,1.5']],
  ['turntable --frames 3', 'gif', ['--scale 2', '--fps 10', '--loop 1', '--range 0-1', '--around 2,3.5']],
  [
    'animate --walk-to 3.5,3.5 --frames 2',
    'apng',
    ['--fps 10', '--loop 2', '--walk-to 1.5,1.5', '--size 8x8'],
  ],
])('%s', (verb, type, flags) => {
  const command = `${verb} in -o out/{scene}.${type}`;
  const named = (...names) => names.map((name) => `${name}.${type}`);

  test('redraws just the levels that an edit touched', () => {
    const box = sandbox(GAME);
    box.run(command);
    const before = box.digests('out');
    box.write('in/c.json', JSON.stringify(ROOM, undefined, 2));
    utimesSync(box.path(`out/a.${type}`), 1, 1);
    expect(redrawn(box, command)).toEqual([]);
    expect(box.digests('out')).toEqual(before);

    box.write('wall.png', foreignPng(10));
    utimesSync(box.path('wall.png'), 1, 1);
    expect(redrawn(box, command)).toEqual(named('a'));
    box.write('common.json', { ...GAME['common.json'], textures: { wall: 'wall.png', spare: 'bricks' } });
    expect(redrawn(box, command)).toEqual(named('b'));
    box.write('in/c.json', roomWith('stone'));
    expect(redrawn(box, command)).toEqual(named('c'));
    box.run(command.replace('out/', 'new/'));
    expect(box.digests('out')).toMatchObject(
      Object.fromEntries(named('a', 'b', 'c').map((name) => [name, box.digests('new')[name]])),
    );
  });

  test('redraws after a change of any option', () => {
    const box = sandbox({ 'in/a.json': ROOM });
    for (const flag of flags) {
      box.run(command);
      expect(redrawn(box, `${command} ${flag}`), flag).toEqual(named('a'));
      expect(redrawn(box, `${command} ${flag}`), flag).toEqual([]);
    }
  });

  test('redraws a file that is missing or empty, and a damaged one only if it says that gridcast wrote it', () => {
    const box = sandbox({ 'in/a.json': ROOM });
    const file = `out/a.${type}`;
    box.run(command);
    const whole = box.read(file);
    const edited = whole.map((byte, at) => (at === whole.length >> 1 ? byte ^ 1 : byte));
    const damaged = [whole.subarray(0, -1), edited, Buffer.concat([whole, Buffer.of(0)])];
    const isStamped = type === 'png';
    for (const bytes of [undefined, '', ...(isStamped ? damaged : [])]) {
      if (bytes === undefined) rmSync(box.path(file));
      else box.write(file, bytes);
      expect(redrawn(box, command)).toEqual(named('a'));
      expect(box.read(file)).toEqual(whole);
    }
    for (const bytes of [foreignPng(), ...(isStamped ? [] : damaged)]) {
      box.write(file, bytes);
      for (const flags of ['', ' --resume'])
        expectFailure(box.run(command + flags), fault('replaces-foreign-file'));
      expect(box.read(file)).toEqual(bytes);
    }
  });

  test('keeps a lone file that was written without --resume', () => {
    const box = sandbox();
    box.run(`${verb} room.json -o a.${type}`);
    expect(box.list().some(isRecord)).toBe(type !== 'png');
    expect(redrawn(box, `${verb} room.json -o a.${type}`)).toEqual([]);
    expect(redrawn(box, `${verb} room.json -o a.${type} --fov 50`)).toEqual(named('a'));
  });
});

test('a map is redrawn when the path that it shows changes', () => {
  const withPath = (x) => ({ ...ROOM, path: { keys: [{ time: 0 }, { time: 1, x }] } });
  const box = sandbox({ 'a.json': withPath(1.5) });
  redrawn(box, 'map a.json');
  box.write('a.json', withPath(3.5));
  expect(redrawn(box, 'map a.json')).toEqual(['a-map.png']);
});

test('a still that no log lists is kept only if it is whole and has the right pixels', () => {
  const box = sandbox();
  const afterLoneRun = (spoil) => {
    for (const name of box.list().filter(isRecord)) rmSync(box.path(name));
    box.run('render room.json');
    spoil();
    return redrawn(box, 'render room.json');
  };
  expect(afterLoneRun(() => {})).toEqual([]);
  expect(afterLoneRun(() => box.write('room.png', box.read('room.png').subarray(0, -4)))).toEqual([
    'room.png',
  ]);
  expect(afterLoneRun(() => box.write('room.json', roomWith('red')))).toEqual(['room.png']);
});

test('each layer of a still, and the frames beside a video, are judged by themselves', () => {
  const box = sandbox();
  const still = 'render room.json --depth z.npy --stereo 0.1';
  box.run(still);
  rmSync(box.path('z_right.npy'));
  expect(redrawn(box, still)).toEqual(['z_right.npy']);
  expect(redrawn(box, `${still} --flow f.flo`).sort()).toEqual([
    'f.flo',
    'f_mask.png',
    'f_right.flo',
    'f_right_mask.png',
  ]);
  expect(redrawn(box, `${still} --flow f.flo --next-pose 2.6,3.5`)).toHaveLength(4);

  const video = 'turntable room.json --frames 2 -o a.gif --depth depths';
  box.run(video);
  rmSync(box.path('depths/frame_0001.png'));
  expect(box.run(`${video} --resume`).stderr).toMatch(/^kept a.gif\nwrote 1 frame and kept 1/);
});

describe('the log', () => {
  const command = 'turntable in --frames 2 -o out/{scene}.gif';
  const logOf = (box) => `out/${box.list('out').find(isRecord)}`;

  test("goes with a pattern's folder into another checkout", () => {
    const [box, other] = [sandbox(GAME), sandbox(GAME)];
    box.run(command);
    cpSync(box.path('out'), other.path('out'), { recursive: true });
    expect(redrawn(other, command)).toEqual([]);
  });

  test('that is lost leaves the videos alone, and deleting them mends that', () => {
    const box = sandbox({ 'in/a.json': ROOM });
    box.run(command);
    rmSync(box.path(logOf(box)));
    expectFailure(box.run(`${command} --resume`), worded('replaces-foreign-file', 'no record', '.gif'));
    rmSync(box.path('out/a.gif'));
    expect(redrawn(box, command)).toEqual(['a.gif']);
  });

  test('of a run that gave the full name, as make does, lets a batch replace that video', () => {
    const box = sandbox({ 'in/act1/a.json': ROOM });
    const byName = () => box.run('turntable in/act1/a.json --frames 3 -o out/act1/a.gif');
    byName();
    expect(box.run(command).stderr).toMatch(/^wrote 2 frames to out.act1.a\.gif/);
    byName();
    expect(box.run(command).stderr).toMatch(/^wrote 2 frames to out.act1.a\.gif/);
  });

  test('survives damaged lines, and does not grow without end', () => {
    const box = sandbox(GAME);
    box.run(command);
    appendFileSync(box.path(logOf(box)), 'null\n{"file":"a.gif","scene":5}\n{"file":"a.g');
    expect(redrawn(box, command)).toEqual([]);
    for (let fps = 1; fps <= 6; fps++) expect(redrawn(box, `${command} --fps ${fps}`)).toHaveLength(3);
    expect(redrawn(box, `${command} --fps 6`)).toEqual([]);
    expect(
      String(box.read(logOf(box)))
        .trim()
        .split('\n').length,
    ).toBeLessThanOrEqual(9);
  });

  test('that cannot be written gives one warning, and fails nothing', () => {
    const box = sandbox(GAME);
    box.run('render in -o out/{scene}.png');
    const log = box.path(logOf(box));
    renameSync(log, box.path('old'));
    mkdirSync(log);
    expect(box.run(`${command} -q`)).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^.*--resume.*\n$/),
    });
  });
});

test('writeSequence keeps a video that is up to date', async () => {
  const options = {
    poses: { kind: 'turntable', frames: 2 },
    output: sandbox().path('out/a.gif'),
    resume: true,
  };
  const kept = async (data) => (await writeSequence(await createScene(data), options)).kept;
  expect([await kept(ROOM), await kept(ROOM), await kept(roomWith('red'))]).toEqual([0, 2, 0]);
});

test('a redrawn still is recorded on a file system that gives every file the inode number 0', () => {
  const box = sandbox();
  box.preload(`const fs = require('node:fs'), { statSync } = fs;
    fs.statSync = (file, options) => {
      const stats = statSync(file, options);
      return stats && Object.assign(stats, { ino: options?.bigint ? 0n : 0 });
    };`);
  const command = 'render room.json -o out/{scene}.png';
  box.run(command);
  expect(redrawn(box, `${command} --fov 50`)).toEqual(['room.png']);
  expect(redrawn(box, `${command} --fov 50`)).toEqual([]);
});

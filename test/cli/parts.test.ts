import { existsSync, rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { choosePart, indicesOf } from '../../src/sequence/frames.ts';
import { fault, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';
import { expectFailure, foreignPng, holdBefore, ROOM, sandbox, until } from './sandbox.ts';

const TURN = 'turntable room.json';

function expectRefused(box, flags, expected) {
  const before = [box.list(), box.digests('.')];
  expectFailure(box.run(`${TURN} ${flags}`), expected);
  expect([box.list(), box.digests('.')]).toEqual(before);
}

test('shards cover a range once, in order and evenly', () => {
  const property = fc.property(
    fc.nat(50),
    fc.integer({ min: 1, max: 50 }),
    fc.integer({ min: 1, max: 60 }),
    (first, count, of) => {
      const range = { first, last: first + count - 1 };
      const parts = Array.from({ length: of }, (_, i) =>
        choosePart(100, { range, shard: { number: i + 1, of } }),
      );
      expect(parts.flatMap((part) => [...indicesOf(part)])).toEqual([...indicesOf({ first, count })]);
      for (const part of parts) expect(Math.abs(part.count - count / of)).toBeLessThan(1);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a part has its final names, and an empty shard succeeds', () => {
  const box = sandbox();
  box.run(`${TURN} -o out --frames 1000000 --range 500000-500001`);
  expect(box.list('out')).toEqual(['frame_500000.png', 'frame_500001.png']);
  expect(box.run(`${TURN} -o out --frames 1000000 --range 500001 --verify`).status).toBe(0);
  expect(box.run(`${TURN} -o none --frames 2 --shard 3/3`).status).toBe(0);
  expect(box.list('none')).toEqual([]);
});

test.each([
  ['-o out --range 5-120', worded('out-of-range', '--range', 120, 119)],
  ['-o out --range 9-5', fault('bad-value', '--range', '9-5')],
  ['-o out --shard 0/8', fault('bad-value', '--shard', '0/8', 'from 0')],
  ['-o out --shard 9/8', fault('bad-value', '--shard', '9/8')],
  ['-o out --shard 1/2 --clean', worded('conflicting-options', '--clean', '--shard')],
  ['-o out --verify --clean', worded('conflicting-options', '--verify', '--clean')],
  ['-o a.gif --verify', worded('conflicting-options', '--verify', '-o')],
  ['-o - --resume', fault('conflicting-options', '--resume', '-o')],
  ['-o a.gif --clean', fault('conflicting-options', '--clean', '-o')],
  ['-o a.gif --frames 2 --shard 3/3', worded('no-frames')],
  ['-o out --depth out', worded('output-clash', 'color', 'depth')],
  ['-o out --depth d/####.png --labels new/../D/%04d.png', fault('output-clash', 'depth', 'labels')],
  ['-o out --transforms room.json', fault('replaces-input', 'room.json')],
  ['-o out --labels ids --transforms ids/legend.json', fault('output-clash', 'legend.json')],
  ['-o t.json/rgb --transforms t.json', fault('output-clash', 't.json', 'folder')],
  ['-o out --depth room.json/', worded('not-a-folder', 'room.json')],
  ['-o a.gif --depth room.json/depth', fault('not-a-folder', 'room.json')],
])('%s is refused, and nothing is made', (flags, expected) => expectRefused(sandbox(), flags, expected));

test('parts that run at once, each of them twice, give the files of one run', async () => {
  const box = sandbox();
  const into = (folder) =>
    `${TURN} --frames ${sweep(60, 200)} -o ${folder} --labels ${folder}/ids --transforms ${folder}/t.json`;
  box.run(into('one'));
  const runs = [1, 2, 3, 1, 2, 3].map((shard, i) =>
    box.start(`${into('out')} --shard ${shard}/3${i % 2 ? ' --resume' : ''}`),
  );
  for (const running of runs) expect(await running.ended, running.stderr).toEqual([0, null]);
  expect(box.digests('out')).toEqual(box.digests('one'));
});

test.each(['frame_0001.png', 't.json'])(
  'a run outlives the removal of its temporary for %s',
  async (name) => {
    const box = sandbox();
    const command = `${TURN} --frames 4 -o out --transforms out/t.json`;
    const temporaries = () => box.list('out').filter((file) => file.endsWith('.tmp'));
    holdBefore(box, name);
    const held = box.start(command);
    await until(() => expect(existsSync(box.path('held'))).toBe(true));
    box.run(`${TURN} --frames 4 -o out --shard 2/2`);
    expect(temporaries()).toHaveLength(1);
    box.run(`${command} --shard 1/2 --resume`);
    expect(temporaries()).toEqual([]);
    box.write('go', '');
    expect(await held.ended, held.stderr).toEqual([0, null]);
    expect([box.run(`${command} --verify`).status, temporaries()]).toEqual([0, []]);
  },
);

describe('frames beyond the end', () => {
  test.each([
    ['-o out --frames 4', '-o out', worded],
    ['-o out --frames 20000 --range 1', '-o out'],
    ['-o out/#####.png --frames 20000 --range 10000', '-o out/#####.png'],
    ['-o old --depth out/####.npy --frames 4', '-o new --depth out/####.npy'],
    ['-o old --labels out --frames 4', '-o new.gif --labels out'],
  ])('of %s stop %s, until --clean', (earlier, later, kind = fault) => {
    const box = sandbox();
    box.run(`${TURN} ${earlier}`);
    rmSync(box.path('old'), { recursive: true, force: true });
    expectRefused(box, `${later} --frames 2`, kind('leftover-frames', '--clean'));
    expectRefused(
      box,
      `${later} --frames 2 --shard 1/2`,
      kind('leftover-frames', '--clean', '--range', '--shard'),
    );
    expect(box.run(`${TURN} ${later} --frames 2 --clean`).status).toBe(0);
    expect(box.list('out').filter((name) => name !== 'legend.json')).toHaveLength(2);
  });

  test.each([
    ['out/shot1%04d.png', 'out/shot%04d.png'],
    ['out/shot1%04d.png', 'out/shot%05d.png'],
    ['out/shot%05d.png', 'out/shot%04d.png'],
    ['out/frame_1%04d.png', 'out'],
  ])('are not those of the separate sequence %s, for %s', (separate, output) => {
    const box = sandbox();
    box.run(`${TURN} -o ${separate} --frames 3`);
    const before = box.digests('out');
    for (const flag of ['', ' --clean', ' --verify'])
      expect(box.run(`${TURN} -o ${output} --frames 2${flag}`).status).toBe(0);
    expect(box.digests('out')).toMatchObject(before);
    expect(box.list('out')).toHaveLength(5);
  });

  test.skipIf(process.platform === 'win32')("--clean takes only gridcast's frames under its pattern", () => {
    const box = sandbox({ 'room.json': ROOM, 'out/f07.png': foreignPng() });
    box.run(`${TURN} -o out/other##.png --frames 4`);
    box.run(`${TURN} -o out/f##.png --frames 8 --range 0-3`);
    box.run('render room.json -o out/f05.png');
    box.write('out/f009.png', box.read('out/f00.png'));
    symlinkSync('other00.png', box.path('out/f06.png'));
    const before = box.list('out');
    const command = `${TURN} -o out/f##.png --frames 2`;
    expect(box.run(`${command} --verify`).stdout.toString()).toContain(
      'extra out/f02.png to f07.png (5 files)',
    );
    expect(box.run(`${command} --clean`).stderr).toMatch(/removed 2 files.*\nleft out\/f05.png to f07.png/);
    expect(box.list('out')).toEqual(before.filter((name) => !/f0[23]/.test(name)));
  });
});

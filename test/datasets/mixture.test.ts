import { once } from 'node:events';
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectFailure, foreignPng, holdBefore, isRecord, ROOM, sandbox, until } from '../cli/sandbox.ts';
import { expectFaults, fault, worded } from '../faults.ts';
import { changed } from './changed.ts';

const RANDOM = 'animate room.json --random';
const TURN = 'turntable room.json --frames 4';
const DEPTH = 'depth/frame_0000.png';
const WHOLE = '-o rgb --depth depth --transforms t.json';

/** A run would mix two datasets. The error begins with `file`, in which a slash stands for either kind. */
function mixed(file, ...facts) {
  return fault(
    'mixed-dataset',
    new RegExp(`^${file.replaceAll('.', '\\.').replaceAll('/', '.')}: `),
    ...facts,
  );
}

const mixedWorded = (file, ...facts) => worded('mixed-dataset', ...mixed(file, ...facts).facts);

function expectRefused(box, command, ...expected) {
  const before = box.digests('.');
  expectFailure(box.run(command), ...expected);
  expect(box.digests('.')).toEqual(before);
}

function expectQuiet(box, command) {
  expect(box.run(command)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^(removed.*\n)?(wrote|kept).*\n$/),
  });
}

test.each([
  ['6 --seed 5 -o rgb', mixedWorded(DEPTH, 't.json', changed('--seed', 0, 5), '--depth', '--transforms')],
  ['6 --seed 5 -o rgb --transforms t.json', mixed(DEPTH, /\| (?!.*--transforms).*--depth/)],
  ['6 --seed 5 -o rgb --depth depth', mixed('t.json', /\| (?!.*--depth).*--transforms/)],
  ['6 --seed 5 -o a.gif --depth depth', mixedWorded('rgb/frame_0000.png', 'places')],
  ['6 --seed 5 -o rgb --depth depth/frame_%05d.png --transforms t.json', mixed(DEPTH)],
  ['6 --seed 5 -o other --depth depth --clean', mixed('rgb/frame_0000.png')],
  ['6 --time 1 -o rgb', mixed(DEPTH, changed('--time', 0, 1))],
  ['6 --size 8x8 -o rgb', mixed(DEPTH, changed('--size', '64x40', '8x8'))],
  [
    '6 --fov 100 --samples 2 -o rgb --resume',
    mixed(DEPTH, changed('--fov', 60, 100), changed('--samples', 1, 2)),
  ],
  ['6 --pitch-range 1,5 -o rgb', mixed(DEPTH, changed('--pitch-range', 'not given', '1,5'))],
  ['6 --depth-scale 10 -o rgb --depth depth', mixed('t.json', changed('--depth-scale', 1000, 10))],
  ['6 -o depth --depth rgb', mixedWorded('depth/frame_%04d.png', /-o .* --depth/)],
  ['6 -o depth --depth rgb --transforms t.json', mixed('depth/frame_%04d.png', /-o .* --depth/)],
  ['6 -o rgb --normals depth', mixed('depth/frame_%04d.png', /--normals .* --depth/)],
])('after a whole dataset, --random %s is refused', (words, expected) => {
  const box = sandbox();
  box.run(`${RANDOM} 6 ${WHOLE}`);
  expectRefused(box, `${RANDOM} ${words}`, expected);
});

test('a run that mends, adds or replaces everything passes', () => {
  const box = sandbox();
  box.run(`${RANDOM} 6 ${WHOLE}`);
  for (const words of [
    '6 -o rgb',
    '6 -o rgb --labels ids --resume',
    '6 -o rgb --depth fine --depth-scale 9',
    '2 --seed 5 -o other',
  ])
    expectQuiet(box, `${RANDOM} ${words}`);
  rmSync(box.path('fine'), { recursive: true });
  // The layer that was added is of the dataset too, and so are the same poses from another source.
  expectRefused(box, `${RANDOM} 6 --seed 5 ${WHOLE}`, mixed('ids/frame_0000.png'));
  expectQuiet(box, 'animate room.json --poses t.json -o rgb --normals normals');
  expectQuiet(box, `${RANDOM} 6 --seed 5 ${WHOLE} --labels ids --normals normals`);
  expect(box.run(`${RANDOM} 6 --seed 5 ${WHOLE} --labels ids --normals normals --verify`).status).toBe(0);
});

test('a longer run names the layers that it leaves short, and is refused if it would make the last flow wrong', () => {
  const box = sandbox();
  box.run(`${RANDOM} 6 ${WHOLE}`);
  const { status, stderr } = box.run(`${RANDOM} 8 -o rgb --flow f --resume`);
  expect([status, stderr.match(/\S+ has only 6 of the 8 frames/g)?.length]).toEqual([0, 2]);
  expectRefused(box, `${RANDOM} 9 ${WHOLE}`, mixed('f/frame_0007_mask.png', changed('frames', 8, 9)));
});

test('the folders hold nothing but frames, and a dataset keeps its records when it is moved', () => {
  const box = sandbox();
  const into = (set) => `-o ${set}/rgb --depth ${set}/rgb/z/%04d.npy --stereo 0.1`;
  box.run(`${RANDOM} 1 ${into('a')}`);
  expect(Object.keys(box.digests('a/rgb')).sort()).toEqual([
    'frame_0000.png',
    'right/frame_0000.png',
    'z/0000.npy',
    'z/right/0000.npy',
  ]);
  renameSync(box.path('a'), box.path('b'));
  expect(box.list()).toEqual(['b', 'room.json']);
  expectRefused(box, `${RANDOM} 1 -o b/rgb --seed 3`, mixed('b/rgb/z/0000.npy', changed('--seed', 0, 3)));
  expectQuiet(box, `${RANDOM} 1 ${into('b')} --seed 3`);
});

test('a layer that lies elsewhere stays with a dataset that is moved, and not with a copy', () => {
  const box = sandbox();
  box.run(`${RANDOM} 1 -o a/rgb --depth big/z`);
  cpSync(box.path('a'), box.path('copy'), { recursive: true });
  expectQuiet(box, `${RANDOM} 1 -o copy/rgb --seed 3 --clean`);
  renameSync(box.path('a'), box.path('b'));
  expectRefused(box, `${RANDOM} 1 -o b/rgb --seed 3`, mixed('big/z/frame_0000.png'));
});

test('in the working folder, a lone series has no record, and a dataset has its own there', () => {
  const box = sandbox();
  box.run(`${RANDOM} 1 -o .`);
  expect(box.list()).toEqual(['frame_0000.png', 'room.json']);
  box.run(`${RANDOM} 1 -o . --depth z#.png`);
  expect(box.list().filter(isRecord)).toHaveLength(2);
  expectRefused(box, `${RANDOM} 1 -o . --seed 3`, mixed('z0.png'));
});

test.each(['t.json', 'a/b/rgb/t.json', 'meta/v1/deep/er/t.json', 'é "quoted"/t.json'])(
  'the transforms are found at %s, after the scene has changed and the colours are gone',
  (file) => {
    const box = sandbox();
    box.run([...`${RANDOM} 1 -o a/b/rgbé --transforms`.split(' '), file]);
    rmSync(box.path('a/b/rgbé'), { recursive: true });
    box.write('room.json', { ...ROOM, floor: 'planks' });
    expectRefused(box, `${RANDOM} 1 -o a/b/rgbé`, mixed(file, /scene[^:]*changed/));
  },
);

test('transforms that were filtered and saved again are still guarded', () => {
  const box = sandbox();
  box.run(`${RANDOM} 4 -o rgb --transforms t.json`);
  const top = JSON.parse(box.read('t.json'));
  box.write('t.json', JSON.stringify({ ...top, frames: top.frames.slice(2) }, null, 2));
  expectQuiet(box, `${RANDOM} 4 -o rgb`);
  expectRefused(box, `${RANDOM} 4 --seed 5 -o rgb`, mixed('t.json'));
});

test("what was removed, or now serves another dataset, is no longer this one's", () => {
  const box = sandbox();
  box.run(`${RANDOM} 2 ${WHOLE}`);
  rmSync(box.path('depth'), { recursive: true });
  expectRefused(box, `${RANDOM} 2 --seed 1 -o other --depth depth`, mixed('rgb/frame_0000.png', 't.json'));
  expectQuiet(box, `${RANDOM} 2 --seed 1 -o other --transforms t.json`);
  expectQuiet(box, `${RANDOM} 2 --seed 1 -o other --transforms t.json --depth depth`);
  const theirs = [box.digests('depth'), box.read('t.json')];
  expectQuiet(box, `${RANDOM} 2 --seed 2 -o rgb --clean`);
  expect([box.digests('depth'), box.read('t.json')]).toEqual(theirs);
});

test('a record that an editor saved again still guards its dataset', () => {
  const box = sandbox();
  box.run(`${RANDOM} 2 ${WHOLE}`);
  for (const name of box.list().filter(isRecord))
    box.write(name, `\ufeff${JSON.stringify(JSON.parse(box.read(name)), null, 4).replaceAll('\n', '\r\n')}`);
  expectRefused(box, `${RANDOM} 2 -o rgb --seed 1`, mixed(DEPTH, changed('--seed', 0, 1)));
  expectQuiet(box, `${RANDOM} 2 ${WHOLE} --seed 1`);
});

test('a damaged record is written again', () => {
  const box = sandbox();
  box.run(`${RANDOM} 2 ${WHOLE}`);
  const sound = box.digests('.');
  for (const name of box.list().filter(isRecord)) box.write(name, box.read(name).subarray(0, 90));
  expectQuiet(box, `${RANDOM} 2 ${WHOLE} --resume`);
  expect(box.digests('.')).toEqual(sound);
});

describe('--clean', () => {
  const ALL = '--depth z/%04d.npy --labels ids --flow f --stereo 0.1 --transforms t.json --coco c.json';

  test("removes the layers that the run does not write, and nobody else's files", () => {
    const box = sandbox();
    box.run(`${RANDOM} 3 -o rgb ${ALL}`);
    box.write('ids/frame_0001.png', foreignPng());
    box.write('z/0002.npy', box.read('z/0002.npy').fill(7, 128));
    const { status, stderr } = box.run(`${RANDOM} 2 --seed 1 -o rgb --clean`);
    expect([status, stderr.match(/^left \S+/gm)?.length]).toEqual([0, 2]);
    expect(
      Object.keys(box.digests('.'))
        .filter((name) => !isRecord(name))
        .sort(),
    ).toEqual(['ids/frame_0001.png', 'rgb/frame_0000.png', 'rgb/frame_0001.png', 'room.json', 'z/0002.npy']);
    expect([box.list('rgb').length, box.list().filter(isRecord).length]).toEqual([2, 1]);
  });

  test('lets one layer take the place of another', () => {
    const box = sandbox();
    box.run(`${RANDOM} 2 -o rgb --labels seg`);
    expectRefused(
      box,
      `${RANDOM} 2 -o rgb --classes seg`,
      mixed('seg/frame_%04d.png', /--classes .* --labels/),
    );
    expectQuiet(box, `${RANDOM} 2 -o rgb --normals seg --clean`);
    expect(box.list('seg')).toEqual(['frame_0000.png', 'frame_0001.png']);
  });

  test('spares the transforms that the run replays', () => {
    const box = sandbox();
    box.run(`${RANDOM} 2 -o rgb --transforms t.json`);
    expectQuiet(box, 'animate room.json --poses t.json -o rgb --clean');
    expect(box.list()).toContain('t.json');
  });
});

test('--verify names the setting, and a layer that an interrupted run left behind', () => {
  const box = sandbox();
  box.run(`${RANDOM} 2 ${WHOLE}`);
  expect(box.run(`${RANDOM} 2 ${WHOLE} --fov 70 --verify`).stderr).toMatch(changed('--fov', 60, 70));
  const old = box.read('depth/frame_0001.png');
  box.run(`${RANDOM} 2 ${WHOLE} --seed 1`);
  box.write('depth/frame_0001.png', old);
  expect(box.run(`${RANDOM} 2 -o rgb --seed 1 --verify`).stdout.toString()).toMatch(
    /^stale depth.frame_0001\.png\n$/,
  );
  expectRefused(box, `${RANDOM} 2 -o rgb --seed 1`, mixed('depth/frame_0001.png'));
});

test('--frames on a walk is not reported as --fps', () => {
  const box = sandbox();
  const walk = 'animate room.json --walk-to 2.5,1.5 -o rgb --frames';
  box.run(`${walk} 2 --depth z`);
  expectRefused(box, `${walk} 3`, mixedWorded('z/frame_0001.png', /^(?!.*--fps).*frames\D*2\D*3.*rate/));
});

describe('a COCO file', () => {
  const withClass = (name) => ({ ...ROOM, sprites: [{ texture: 'urn', x: 3.5, y: 3.5, class: name }] });

  test.each(['', ' --classes classes'])('is not left with a class that was renamed%s', (flags) => {
    const box = sandbox({ 'room.json': withClass('pot') });
    box.run(`${TURN} -o rgb --coco c.json`);
    box.write('room.json', withClass('vase'));
    expectRefused(box, `${TURN} -o rgb${flags}`, mixed('c.json', 'class'));
    expectQuiet(box, `${TURN} -o rgb --coco c.json --resume`);
    expect(box.read('c.json').toString()).toContain('vase');
  });

  test.each([
    ['pot', '--fov 80'],
    ['pot', '--fov 80 --coco c.json'],
    ['vase', '--coco c.json'],
    ['vase', '--classes classes'],
  ])(
    'is not left behind if a run with the class %s and %s comes while it is computed',
    async (name, flags) => {
      const box = sandbox({ 'room.json': withClass('pot') });
      holdBefore(box, 'c.json');
      const held = box.start(`${TURN} -o rgb --coco c.json`);
      await until(() => expect(existsSync(box.path('held'))).toBe(true));
      box.write('room.json', withClass(name));
      expect(box.run(`${TURN} -o rgb ${flags}`).status).toBe(0);
      box.write('go', '');
      expect([await held.ended, box.list().includes('c.json')]).toEqual([[2, null], false]);
    },
  );
});

describe('a series of arrays', () => {
  const into = (folder) => `${RANDOM} 3 -o ${folder} --depth ${folder}/%04d.npy --flow ${folder}/f%04d.npy`;

  test("spares a file of the user's under one of its names", () => {
    const box = sandbox();
    box.run(into('a'));
    box.write('a/0001.npy', box.read('a/0001.npy').fill(7, 128));
    for (const flags of ['', ' --seed 1', ' --clean'])
      expectRefused(box, into('a') + flags, fault('replaces-foreign-file', /^a.0001\.npy/));
    box.write('a/0001.npy', box.read('a/f0001.npy'));
    expectRefused(box, `${into('a')} --resume`, fault('replaces-foreign-file', /^a.0001\.npy/));
    expectRefused(box, 'render room.json --depth a/0002.npy', worded('replaces-frame', '0002.npy'));
  });

  test.skipIf(process.platform === 'win32').each(['before', 'after'])(
    'is still its own if the run is killed just %s one gets its name',
    (when) => {
      const box = sandbox();
      box.run(into('a'));
      box.preload(`const fs = require('node:fs'), { renameSync } = fs;
      fs.renameSync = (from, to) => {
        const dies = to.endsWith('/0001.npy') && process.argv.includes('--seed');
        if (!dies || ${when === 'after'}) renameSync(from, to);
        if (dies) process.kill(process.pid, 'SIGKILL');
      };`);
      expect(box.run(`${into('a')} --seed 1`).status).toBe(null);
      expectQuiet(box, `${into('a')} --fov 80`);
    },
  );

  test('is stale with other settings, and is guarded as a layer', () => {
    const box = sandbox();
    box.run(`${RANDOM} 3 -o rgb --depth z/%04d.npy`);
    const { stdout } = box.run(`${RANDOM} 3 -o rgb --depth z/%04d.npy --seed 1 --verify`);
    expect(stdout.toString()).toMatch(/^stale z.%04d\.npy: 0-2$/m);
    expectRefused(box, `${RANDOM} 3 -o rgb --seed 1`, mixed('z/0000.npy'));
  });

  test('is recognised by its numbers in a copy that has no table', () => {
    const box = sandbox();
    box.run(into('a'));
    cpSync(box.path('a'), box.path('b'), { recursive: true });
    expect(box.run(`${into('b')} --verify`).status).toBe(0);
    expectRefused(box, `${into('b')} --seed 1`, ...Array(5).fill(fault('replaces-foreign-file', '.npy')));
    expectQuiet(box, `${into('b')} --resume`);
    expectQuiet(box, `${into('b')} --seed 1`);
  });
});

describe('a still of a dataset', () => {
  const STILL = 'render room.json -o set/a.png';
  const LAYERS = '--depth set/d.png --labels set/ids.png --transforms set/t.json';

  test.each([
    [`${STILL} --fov 80`, mixed('set/d.png', 'ids.png', 't.json', changed('--fov', 60, 80))],
    [`${STILL} --fov 80 --transforms set/t.json --labels set/ids.png`, mixed('set/d.png')],
    [`${STILL} --fov 80 --depth set/d.png --labels set/ids.png`, mixed('set/t.json')],
    [`${STILL} --depth set/d.png --depth-scale 10`, mixed('set/t.json', '--depth-scale')],
    ['render room.json -o set/b.png --fov 80 --depth set/d.png', mixed('set/a.png')],
    ['render room.json -o set/d.png', mixedWorded('set/d.png', /-o .* --depth/)],
  ])('stops %s', (command, expected) => {
    const box = sandbox();
    box.run(`${STILL} ${LAYERS}`);
    expectRefused(box, command, expected);
  });

  test('may be mended, replaced whole, or joined by another, in a folder that holds only those files', () => {
    const box = sandbox();
    box.run(`${STILL} ${LAYERS}`);
    const other = 'render room.json -o set/b.png --depth set/e.npy --stereo 0.1';
    for (const command of [STILL, `${STILL} --fov 80 ${LAYERS}`, other, `${other} --fov 50`])
      expect(box.run(command).status, command).toBe(0);
    expect(box.list('set').filter(isRecord)).toEqual([]);
  });

  test.each([
    ['--depth d.npy', 'd.npy'],
    ['--flow f.flo', 'f_mask.png'],
    ['--stereo 0.1', 'room_right.png'],
    ['--coco meta/v1/c.json', 'meta/v1/c.json'],
  ])('that had %s cannot change without it', (flags, file) => {
    const box = sandbox();
    box.run(`render room.json ${flags}`);
    expectQuiet(box, 'render room.json');
    expectRefused(box, 'render room.json --fov 80', mixed(file));
  });

  test('is free once its layer is another file, and then has no record', () => {
    const box = sandbox();
    box.run('render room.json --depth d.png');
    box.write('d.png', foreignPng());
    expectQuiet(box, 'render room.json --fov 80');
    expect(box.list().filter((name) => name.includes('room'))).toEqual(['room.json', 'room.png']);
  });
});

test('stills that are rendered again open only their own files', () => {
  const scenes = (floor) => Array.from({ length: 20 }, (_, index) => [`s/${index}.json`, { ...ROOM, floor }]);
  const box = sandbox(Object.fromEntries(scenes('stone')));
  box.preload(`const fs = require('node:fs'), { opendirSync, openSync } = fs;
    let opened = 0;
    fs.opendirSync = (...given) => (opened++, opendirSync(...given));
    fs.openSync = (...given) => (opened++, openSync(...given));
    process.on('exit', () => fs.writeSync(1, String(opened)));`);
  const first = Number(box.run('render s -o out').stdout);
  for (const [name, scene] of scenes('planks')) box.write(name, scene);
  expect(first).toBeGreaterThan(20);
  expect(Number(box.run('render s -o out').stdout) - first).toBeLessThanOrEqual(2 * 20);
});

test('a still does not replace a frame', () => {
  const box = sandbox();
  box.run(`${TURN} -o rgb --depth depth`);
  for (const flags of ['-o rgb/frame_0000.png --size 8x8', '--depth depth/frame_0001.png'])
    expectRefused(box, `render room.json ${flags}`, fault('replaces-frame'));
});

test.each([
  ['--depth d', '--depth d/frame_%04d.npy --transforms t.json', mixed('d/frame_%04d.png', 'other parts')],
  ['--flow f/frame_%04d.npy', '--flow f', mixed('f/frame_%04d.npy', 'other parts')],
  ['--depth d --transforms t.json', '--transforms t.json', mixed('d/frame_%04d.png', '--depth')],
  ['--stereo 0.1', '--jobs 1', mixed('rgb/right/frame_%04d.png', '-o', '--stereo')],
])('a shard with %s is not joined by one with %s', (first, second, expected) => {
  for (const order of [
    [1, 2],
    [2, 1],
  ]) {
    const box = sandbox();
    box.run(`${TURN} -o rgb --shard ${order[0]}/2 ${first}`);
    expectRefused(box, `${TURN} -o rgb --shard ${order[1]}/2 ${second}`, expected);
  }
});

test('a shard tells of a layer that the one before it lacks, and shards may add a layer to a whole run', () => {
  const box = sandbox();
  box.run(`${TURN} -o rgb --shard 1/2`);
  expect(box.run(`${TURN} ${WHOLE} --shard 2/2`).stderr).toMatch(
    /^the other parts have no depth.frame_%04d\.png/,
  );
  box.run(`${TURN} ${WHOLE} --resume`);
  for (const shard of [2, 1])
    expectQuiet(box, `${TURN} -o rgb --depth depth/frame_%04d.npy --resume --shard ${shard}/2`);
});

test('a replay that would change its own dataset is told to go elsewhere', () => {
  const box = sandbox();
  box.run(`${TURN} ${WHOLE}`);
  expectRefused(
    box,
    'animate room.json --poses t.json --size 8x8 -o rgb --depth depth',
    mixedWorded('t.json', 'other folders'),
  );
  expectQuiet(box, 'animate room.json --poses t.json --size 8x8 -o small --depth small-depth');
});

test.each([
  ['--depth d', '--fov 80', mixed('d/frame_0000.png', changed('--fov', 60, 80))],
  ['--stereo 0.1', '--fov 80', mixed('rgb/right/frame_0000.png')],
  ['--coco c.json', '--fov 80', mixed('c.json', '--coco')],
  [
    '--flow f --stereo 0.1 --transforms t.json',
    '--fov 80 --transforms t.json',
    mixed('f/frame_0000_mask.png', '--flow', '-o', '--stereo'),
  ],
  ['--stereo 0.1 --transforms t.json', '--stereo 0.2', mixed('t.json', changed('--stereo', 0.1, 0.2))],
  ['--stereo 0.1 --depth d', '--depth d --depth-scale 9', mixed('d/right/frame_0000.png', '--depth-scale')],
])('after a run with %s, one with %s is refused', (first, second, expected) => {
  const box = sandbox();
  box.run(`${TURN} -o rgb ${first}`);
  expectQuiet(box, `${TURN} -o rgb`);
  expectRefused(box, `${TURN} -o rgb ${second}`, expected);
});

test.each(['--size 8x8', '--fov 90', '--scale 2', '--frames 3', '--depth-scale 9', '--size 8x8 --resume'])(
  'a shard with %s is refused beside one without',
  (flags) => {
    const box = sandbox();
    const command = (shard) => `turntable room.json -o rgb --depth depth --shard ${shard}/2`;
    box.run(`${command(1)} --frames 4`);
    const setting = flags.split(' ')[0].replace('--frames', 'frames');
    const frames = flags.includes('--frames') ? '' : ' --frames 4';
    expectRefused(
      box,
      `${command(2)} ${flags}${frames}`,
      (flags === '--fov 90' ? worded : fault)('mixed-dataset', /frame_000\d\.png: .* part\b/, setting),
    );
  },
);

test('of two shards that start together, the later to end tells of the mixture', async () => {
  const box = sandbox();
  holdBefore(box, 'frame_0000.png');
  const held = box.start(`${TURN} -o rgb --shard 1/2 --jobs 1`);
  await until(() => expect(existsSync(box.path('held'))).toBe(true));
  expect(box.run(`${TURN} -o rgb --shard 2/2 --size 8x8`).status).toBe(0);
  box.write('go', '');
  expect(await held.ended).toEqual([2, null]);
  expectFaults(held.stderr, worded('mixed-dataset', 'mixture'));
});

test.each([
  ['--depth d', '--jobs 1', mixedWorded('d/frame_%04d.png', 'meanwhile')],
  ['--jobs 1', '--depth d', mixedWorded('d/frame_%04d.png', 'other parts')],
])(
  'a shard with %s that starts together with one with %s ends with an error',
  async (first, second, expected) => {
    const box = sandbox();
    holdBefore(box, 'frame_0000.png');
    const held = box.start(`${TURN} -o rgb --shard 1/2 ${first}`);
    await until(() => expect(existsSync(box.path('held'))).toBe(true));
    expect(box.run(`${TURN} -o rgb --shard 2/2 ${second}`).status).toBe(0);
    box.write('go', '');
    expect(await held.ended).toEqual([2, null]);
    expectFaults(held.stderr, expected);
  },
);

test('a sequence that outgrows its digits is told so', () => {
  const box = sandbox();
  box.run(`${RANDOM} 2 -o rgb`);
  expectRefused(box, `${RANDOM} 10001 -o rgb --resume`, worded('leftover-frames', '5 digits'));
});

test('each frame that a reader got before it closed the pipe has its depth and labels', async () => {
  const box = sandbox();
  const running = box.start('turntable room.json --frames 100000 -o - --raw --depth d --labels ids');
  let bytes = 0;
  while (bytes < 200_000) bytes += (await once(running.child.stdout, 'data'))[0].length;
  running.child.stdout.destroy();
  expect([await running.ended, running.stderr]).toEqual([[0, null], '']);
  const frames = Math.ceil(bytes / (ROOM.camera.width * ROOM.camera.height * 4));
  const names = Array.from({ length: frames }, (_, index) => `frame_${String(index).padStart(5, '0')}.png`);
  expect(box.list('d').slice(0, frames)).toEqual(names);
  expect(box.list('ids')).toEqual(expect.arrayContaining([...names, 'legend.json']));
});

test('a part closes every folder that it lists', () => {
  const box = sandbox();
  box.run(`${TURN} ${WHOLE} --shard 1/2`);
  // Node prints a warning if it collects an open folder, but only if the run lasts long enough.
  box.preload(`
    const fs = require('node:fs');
    const { opendirSync } = fs;
    let [opened, closed] = [0, 0];
    fs.opendirSync = (...given) => {
      const folder = opendirSync(...given);
      const close = folder.closeSync.bind(folder);
      opened++;
      return Object.assign(folder, { closeSync: () => (closed++, close()) });
    };
    process.on('exit', () => fs.writeSync(1, JSON.stringify({ opened, closed })));`);
  const { opened, closed } = JSON.parse(box.run(`${TURN} ${WHOLE} --shard 2/2 --jobs 1`).stdout);
  expect(opened).toBeGreaterThan(0);
  expect(closed).toBe(opened);
});

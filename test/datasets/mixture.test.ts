import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ROOM, sandbox, until } from '../cli/sandbox.ts';

const RANDOM = 'animate room.json --random';
const TURN = 'turntable room.json --frames 4';
const WHOLE = '-o rgb --depth depth --transforms t.json';

function expectRefusal(box, command, message) {
  const before = box.digests('.');
  const { status, stderr } = box.run(command);
  expect(stderr).toMatch(message);
  expect([status, box.digests('.')]).toEqual([2, before]);
}

function expectQuiet(box, command) {
  expect(box.run(command)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^(removed.*\n)?(wrote|kept).*\n$/),
  });
}

test.each([
  [
    '3 --seed 5 -o rgb --clean',
    /t\.json: .*leave the file, depth.frame_0000\.png.*\n.*--depth and --transforms/,
  ],
  ['3 -o rgb --clean', /t\.json: this run would change/],
  ['6 --seed 5 -o rgb --transforms t.json', /leave depth.frame_0000\.png/],
  ['6 --seed 5 -o rgb --depth depth', /leave the file as before/],
  ['6 --seed 5 -o a.gif --depth depth', /rgb.frame_0000\.png/],
  ['6 --time 1 -o rgb', /t\.json/],
  ['6 --size 8x8 -o rgb', /t\.json/],
  ['6 --depth-scale 10 -o rgb --depth depth', /t\.json/],
])('after a whole dataset, --random %s is refused', (words, message) => {
  const box = sandbox();
  box.run(`${RANDOM} 6 ${WHOLE}`);
  expectRefusal(box, `${RANDOM} ${words}`, message);
});

test('a run that mends, adds or replaces everything passes', () => {
  const box = sandbox();
  box.run(`${RANDOM} 6 ${WHOLE}`);
  for (const words of ['6 -o rgb', '8 -o rgb --labels ids --resume', '2 --seed 5 -o other'])
    expectQuiet(box, `${RANDOM} ${words}`);
  rmSync(box.path('ids'), { recursive: true });
  expectQuiet(box, `${RANDOM} 3 --seed 5 ${WHOLE} --clean`);
  expect(box.run(`${RANDOM} 3 --seed 5 ${WHOLE} --verify`).status).toBe(0);
});

test.each(['t.json', 'a/b/t.json', 'a/b/rgb/t.json', 'a/t.json', 'a/b/meta/t.json', 'meta/t.json'])(
  'the transforms are found at %s, after the scene has changed and the colours are gone',
  (file) => {
    const box = sandbox();
    box.run(`${RANDOM} 1 -o a/b/rgb --transforms ${file}`);
    rmSync(box.path('a/b/rgb/frame_0000.png'));
    box.write('room.json', { ...ROOM, floor: 'planks' });
    expectRefusal(box, `${RANDOM} 1 -o a/b/rgb`, /t\.json: this run would change/);
  },
);

describe('a still of a dataset', () => {
  const STILL = 'render room.json -o set/a.png';
  const LAYERS = '--depth set/d.png --labels set/ids.png --transforms set/t.json';

  test.each([
    ['--fov 80', /leave the file, set.d\.png.*set.ids\.png/],
    ['--fov 80 --transforms set/t.json --labels set/ids.png', /leave set.d\.png/],
    ['--fov 80 --depth set/d.png --labels set/ids.png', /leave the file as before/],
    ['--depth set/d.png --depth-scale 10', /t\.json: this run would change/],
  ])('is refused with %s', (flags, message) => {
    const box = sandbox();
    box.run(`${STILL} ${LAYERS}`);
    expectRefusal(box, `${STILL} ${flags}`, message);
  });

  test('may be mended, replaced whole, or joined by another', () => {
    const box = sandbox();
    box.run(`${STILL} ${LAYERS}`);
    const other = 'render room.json -o set/b.png --fov 50 --depth set/e.png';
    for (const command of [STILL, `${STILL} --fov 80 ${LAYERS}`, other, other])
      expect(box.run(command).status, command).toBe(0);
  });
});

test('a still does not replace a frame', () => {
  const box = sandbox();
  box.run(`${TURN} -o rgb --depth depth`);
  for (const flags of ['-o rgb/frame_0000.png --size 8x8', '--depth depth/frame_0001.png'])
    expectRefusal(box, `render room.json ${flags}`, /would replace a frame of a sequence/);
});

test.each([
  ['--depth d.npy', 'd.npy'],
  ['--flow f.flo', 'f_mask.png'],
  ['--transforms meta/t.json', 't.json'],
])('a still that had %s names it once the picture has changed', (flags, file) => {
  const box = sandbox();
  box.run(`render room.json ${flags}`);
  expectQuiet(box, 'render room.json');
  expect(box.run('render room.json --fov 80').stderr).toContain(`${file} belongs to the previous room.png`);
});

test.each([
  ['--depth d', '--depth d/frame_%04d.npy --transforms t.json', /frame_000\d\.png: .*another format/],
  ['--flow f/frame_%04d.npy', '--flow f', /frame_000\d\.npy: .*another format/],
  ['--depth d --transforms t.json', '--transforms t.json', /without d.frame_0000\.png.*\n.*same --depth/],
])('a shard with %s is not joined by one with %s', (first, second, message) => {
  for (const order of [
    [1, 2],
    [2, 1],
  ]) {
    const box = sandbox();
    box.run(`${TURN} -o rgb --shard ${order[0]}/2 ${first}`);
    expectRefusal(box, `${TURN} -o rgb --shard ${order[1]}/2 ${second}`, message);
  }
});

test('a shard tells of a layer that the one before it lacks, and shards may add a layer to a whole run', () => {
  const box = sandbox();
  box.run(`${TURN} -o rgb --shard 1/2`);
  expect(box.run(`${TURN} ${WHOLE} --shard 2/2`).stderr).toMatch(/^depth.frame_000\d\.png is missing/);
  box.run(`${TURN} ${WHOLE} --resume`);
  for (const shard of [2, 1])
    expectQuiet(box, `${TURN} -o rgb --depth depth/frame_%04d.npy --resume --shard ${shard}/2`);
});

test('a replay that would change its own dataset is told to go elsewhere', () => {
  const box = sandbox();
  box.run(`${TURN} ${WHOLE}`);
  expectRefusal(
    box,
    'animate room.json --poses t.json --size 8x8 -o rgb --depth depth',
    /cannot be written again\. Choose other folders/,
  );
  expectQuiet(box, 'animate room.json --poses t.json --size 8x8 -o small --depth small-depth');
});

test.each([
  ['--coco c.json', '--fov 80', /^c\.json: this run would change.*\n.*--coco/],
  ['--flow f --stereo 0.1 --transforms t.json', '--fov 80 --transforms t.json', /--flow and --stereo/],
  ['--stereo 0.1 --transforms t.json', '--stereo 0.2', /^t\.json: this run would change/],
])('after a run with %s, one with %s is refused', (first, second, message) => {
  const box = sandbox();
  box.run(`${TURN} -o rgb ${first}`);
  expectQuiet(box, `${TURN} -o rgb`);
  expectRefusal(box, `${TURN} -o rgb ${second}`, message);
});

test('a split of the transforms that another program saved is guarded too', () => {
  const box = sandbox();
  box.run(`${RANDOM} 4 -o rgb --transforms t.json`);
  const top = JSON.parse(box.read('t.json'));
  box.write('val.json', JSON.stringify({ ...top, frames: top.frames.slice(2) }, null, 2));
  expectQuiet(box, `${RANDOM} 4 -o rgb`);
  expectRefusal(box, `${RANDOM} 4 --seed 5 -o rgb --transforms t.json`, /^val\.json: this run would change/);
});

test('without transforms, a layer that is left behind is named', () => {
  const box = sandbox();
  box.run(`${RANDOM} 3 -o rgb --depth depth`);
  expectQuiet(box, `${RANDOM} 3 --seed 1 -o rgb --depth depth`);
  const { status, stderr } = box.run(`${RANDOM} 3 --seed 2 -o rgb`);
  expect(stderr).toMatch(/^depth.frame_0000\.png .* will not match/);
  expect(status).toBe(0);
});

test.each(['--size 8x8', '--fov 90', '--scale 2', '--frames 3', '--depth-scale 9', '--size 8x8 --resume'])(
  'a shard with %s is refused beside one without',
  (flags) => {
    const box = sandbox();
    const command = (shard) => `turntable room.json -o rgb --depth depth --shard ${shard}/2`;
    box.run(`${command(1)} --frames 4`);
    const frames = flags.includes('--frames') ? '' : ' --frames 4';
    expectRefusal(box, `${command(2)} ${flags}${frames}`, /frame_000\d\.png: .*would be mixed/);
  },
);

test('of two shards that start together, the later to end tells of the mixture', async () => {
  const box = sandbox();
  box.preload(`const fs = require('node:fs'), { renameSync } = fs;
    fs.renameSync = (from, to) => {
      if (to.endsWith('frame_0000.png')) {
        fs.writeFileSync('held', '');
        while (!fs.existsSync('go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
      renameSync(from, to);
    };`);
  const held = box.start(`${TURN} -o rgb --shard 1/2 --jobs 1`);
  await until(() => expect(existsSync(box.path('held'))).toBe(true));
  expect(box.run(`${TURN} -o rgb --shard 2/2 --size 8x8`).status).toBe(0);
  box.write('go', '');
  expect(await held.ended).toEqual([2, null]);
  expect(held.stderr).toContain('holds a mixture');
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

describe('a dataset of version 0.1.0', () => {
  /** Its fingerprints were one hash of 32 digits. */
  function withOldStamp(png) {
    const chunk = Buffer.from(`\0\0\0\x30grIDgridcast frame #${'ab'.repeat(16)}crc.`);
    chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
    return Buffer.concat([png.subarray(0, 33), chunk, png.subarray(45 + png.readUInt32BE(33))]);
  }

  /** Its transforms ended each frame with the matrix, and had no scene or settings. */
  function oldDataset(command) {
    const box = sandbox();
    box.run(`${command} ${WHOLE}`);
    for (const file of Object.keys(box.digests('.')).filter((name) => name.endsWith('.png')))
      box.write(file, withOldStamp(box.read(file)));
    const text = box.read('t.json').toString();
    box.write(
      't.json',
      text.replace(/,"pose":.*\}/g, '}').replace(/ {2}"(scene_fingerprint|settings)".*\n/g, ''),
    );
    return box;
  }

  test('is stale, is guarded, and is brought up to date by parts', () => {
    const box = oldDataset(TURN);
    expect(box.run(`${TURN} ${WHOLE} --verify`).stdout.toString()).toMatch(
      /^(stale .*: 0-3\n){2}stale t\.json\n$/,
    );
    expectRefusal(box, `${TURN} -o rgb --fov 80`, /t\.json: this run would change/);
    expect(box.run(`${TURN} ${WHOLE} --resume --shard 1/2`).stderr).toMatch(/another version.*\nwrote 2/);
    expectQuiet(box, `${TURN} ${WHOLE} --resume --shard 2/2`);
    expect(box.run(`${TURN} ${WHOLE} --verify`).status).toBe(0);
  });

  test('is replayed from its matrices', () => {
    const box = oldDataset(`${TURN} --size 40x30 --fov 75 --vertical-fov 50`);
    expect(box.run('animate room.json --poses t.json -o again').stderr).toContain('records only the cameras');
    for (const name of box.list('rgb'))
      expect(box.picture(`again/${name}`).data).toEqual(box.picture(`rgb/${name}`).data);
  });

  test('loses its own frames beyond the end to --clean, and not those that may be of another pattern', () => {
    const box = oldDataset(TURN);
    box.write('rgb/frame_10000.png', box.read('rgb/frame_0000.png'));
    expect(box.run(`turntable room.json --frames 2 ${WHOLE} --clean`).status).toBe(0);
    expect(box.list('rgb')).toEqual(['frame_0000.png', 'frame_0001.png', 'frame_10000.png']);
  });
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

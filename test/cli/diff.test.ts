import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { compare, loadScene } from 'gridcast';
import { PNG } from 'pngjs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { expectFaults, fault, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';
import { COUNT_WORKERS, expectFailure, foreignPng, ROOM, sandbox } from './sandbox.ts';

const text = ({ stdout }) => stdout.toString();
const json = ({ stdout }) => JSON.parse(stdout);

function folders() {
  const same = { 'a/same.png': foreignPng(1), 'b/same.png': foreignPng(1), 'a/._same.png': 'metadata' };
  return sandbox({ ...same, 'a/sub/x.png': foreignPng(10), 'b/sub/x.png': foreignPng(13) });
}

test('a difference in alpha is named as such, and not put down to surfaces', () => {
  const box = sandbox();
  box.run('render room.json');
  const picture = box.picture('room.png');
  for (let at = 3; at < picture.data.length; at += 4) picture.data[at] = 0;
  box.write('dump.png', PNG.sync.write(picture));
  for (const expected of ['room.json', 'room.png'])
    expect(json(box.run(`diff ${expected} dump.png --json`)).outcomes[0].difference.changes).toEqual([
      { what: 'alpha, so one side is more transparent', pixels: 64 * 40 },
    ]);
  picture.data.set([1, 2, 3, 255]);
  box.write('dump.png', PNG.sync.write(picture));
  const mixed = box.run('diff room.json dump.png');
  expect([mixed.status, text(mixed)]).toEqual([1, expect.not.stringContaining('alpha')]);
});

test('another encoder is equal, and one level in one pixel is not, unless it is allowed', () => {
  const box = sandbox();
  box.run('render room.json');
  const picture = box.picture('room.png');
  box.write('other.png', PNG.sync.write(picture));
  expect(box.run('diff room.png other.png').status).toBe(0);
  picture.data[(5 * 64 + 7) * 4] ^= 1;
  box.write('other.png', PNG.sync.write(picture));
  const result = box.run('diff room.png other.png -o d.png');
  expect(result.status).toBe(1);
  expect(text(result)).toContain('1 px (0.04%), largest difference 1 of 255, in 1×1 at (7, 5)');
  expect(box.picture('d.png').width).toBe(64);
  const allowances = ['--max-pixels 0.03%', '--max-pixels 0.04%', '--max-pixels 1', '--tolerance 1 -o d.png'];
  expect(allowances.map((flags) => box.run(`diff room.png other.png ${flags}`).status)).toEqual([1, 0, 0, 0]);
  expect(existsSync(box.path('d.png'))).toBe(false);
});

test('a scene takes the size of the image, unless one is named', () => {
  const box = sandbox();
  box.run('render room.json --size 30x20 --scale 2');
  expect(box.run('diff room.json room.png').stderr).toContain('at 60×40');
  expect(box.run('diff room.png room.json --scale 2').status).toBe(0);
  expect(text(box.run('diff room.json room.png --size 30x20'))).toContain('expected 30×20, actual 60×40');
});

test('folders: changed, added, removed and damaged files are all told', () => {
  const box = folders();
  box.write('a/gone.png', foreignPng());
  box.write('b/new.PNG', foreignPng());
  symlinkSync('..', box.path('a/sub/loop'), 'dir');
  const result = box.run('diff a b --json');
  expect(result.status).toBe(1);
  expect(json(result).outcomes.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'gone.png removed',
    'new.PNG added',
    'same.png same',
    'sub/x.png changed',
  ]);
  box.write('b/same.png', 'no picture');
  const damaged = box.run('diff a b --report r.html --junit r.xml --markdown r.md');
  expect([damaged.status, text(damaged)]).toEqual([2, expect.stringContaining('sub/x.png: changed')]);
  expectFaults(damaged.stderr, fault('not-an-image', 'same.png'));
  expect(box.read('r.html').toString()).toContain(foreignPng(13).toString('base64'));
});

test('workers give the same results, in order, and --jobs limits them', () => {
  const box = sandbox({});
  const [plain, dotted] = [0, 9].map((red) => {
    const png = new PNG({ width: 1000, height: 1000 });
    png.data.set([red, 0, 0, 255]);
    return PNG.sync.write(png, { filterType: 0 });
  });
  for (let n = 100; n < 300; n++) {
    box.write(`a/${n}.png`, plain);
    box.write(`b/${n}.png`, n % 25 ? plain : dotted);
  }
  box.preload(COUNT_WORKERS);
  const alone = json(box.run('diff a b --json --jobs 1'));
  expect(box.list()).not.toContain('workers');
  const shared = json(box.run('diff a b --json -o d --jobs 2'));
  expect([shared, box.read('workers').toString()]).toEqual([alone, '.']);
  const changed = shared.outcomes.filter(({ status }) => status !== 'same');
  const names = [100, 125, 150, 175, 200, 225, 250, 275].map((n) => `${n}.png`);
  expect(changed.map(({ name }) => name)).toEqual(names);
  expect(box.list('d')).toEqual(names);
});

test("gridcast's hidden records are skipped in silence", () => {
  const box = sandbox({
    'a/room.json': ROOM,
    'b/room.json': ROOM,
    'a/.gridcast-rgb.json': ROOM,
    'b/.gridcast/x.png': foreignPng(),
  });
  for (const command of ['diff a b', 'check a b']) {
    const { status, stdout, stderr } = box.run(command);
    expect([status, stdout + stderr]).toEqual([0, expect.not.stringMatching(/gridcast|compare|left out/)]);
  }
});

test('diff images of an earlier run go, and nothing else does', () => {
  const box = folders();
  box.write('d/sub/mine.png', foreignPng());
  box.run('diff a/sub/x.png b/sub/x.png -o d/sub/kept.png');
  box.run('diff a b -o d');
  expect(box.list('d/sub')).toEqual(['kept.png', 'mine.png', 'x.png']);
  for (const side of 'ab') {
    rmSync(box.path(`${side}/sub/x.png`));
    box.write(`${side}/sub/y.png`, foreignPng());
  }
  expect(box.run('diff a b -o d').status).toBe(0);
  expect(box.list('d/sub')).toEqual(['kept.png', 'mine.png']);
});

test.each([
  ['diff a b -o b/diffs', worded('output-among-inputs', 'b/diffs')],
  ['diff a b -o taken', fault('replaces-foreign-file', 'x.png')],
  ['diff a/sub/x.png b/sub/x.png -o a/sub/x.png', fault('replaces-input', 'x.png')],
  ['diff a b --report r.txt --junit R.txt', fault('output-clash', 'R.txt', 'r.txt')],
  ['diff a b --report a/same.png', worded('wrong-extension', 'same.png')],
  ['diff empty empty', worded('no-inputs', 'empty')],
  ['diff a missing', worded('file-not-found', 'missing', 'folder')],
  ['diff a/same.png missing.png', fault('file-not-found', 'missing.png')],
  ['diff a b --fov 70', worded('needless-option', 'camera')],
  ['diff a b --max-pixels 101%', fault('bad-value', '--max-pixels', '100%')],
])('%s is trouble', (command, expected) => {
  const box = folders();
  box.write('taken/sub/x.png', foreignPng());
  box.write('empty/notes.txt', 'none');
  expectFailure(box.run(command), expected);
  expect(box.read('taken/sub/x.png')).toEqual(foreignPng());
  expect(box.read('a/sub/x.png')).toEqual(foreignPng(10));
});

test('render --shot draws the shot, under a name of its own', () => {
  const box = sandbox({ 'room.json': { ...ROOM, shots: { up: { player: { angle: 90 } } } } });
  box.run('render room.json --shot up');
  expect(box.run('diff room-up.png room.json --pose 2.5,3.5,90').status).toBe(0);
  expect(box.run('diff room-up.png room.json').status).toBe(1);
});

test('two scenes are compared in every shot', async () => {
  const shots = { front: {}, back: { player: { angle: 180 } } };
  const box = sandbox({
    'old.json': { ...ROOM, shots: { ...shots, gone: {} } },
    'new.json': { ...ROOM, sprites: [{ x: 1.4, y: 3.5, texture: 'red' }], shots: { ...shots, fresh: {} } },
  });
  const result = box.run('diff old.json new.json --json -o d.png --size 32x20 --report r.html');
  expect(json(result).outcomes.map(({ shot, status }) => `${shot} ${status}`)).toEqual([
    'undefined same',
    'front same',
    'back changed',
    'gone removed',
    'fresh added',
  ]);
  expect([result.status, box.picture('d-back.png').width]).toEqual([1, 32]);
  expect(text(box.run('diff old.json new.json --shot front'))).toBe('1 image: 1 same\n');
  const [before, after] = [box.path('old.json'), await loadScene(box.path('new.json'))];
  expect(await compare(before, after)).toMatchObject({ status: 'changed', shot: 'back' });
  expect(await compare(before, after, { view: { shot: 'front' } })).toEqual({ status: 'same' });
});

test('files with no pixels to read are compared by their bytes, and any others are named', () => {
  const long = 'x'.repeat(1_500_000);
  const pairs = {
    'cut.mp4': ['abc', 'ab'],
    'depth.npy': [`${long}1`, `${long}2`],
    'labels.json': ['[1]', '[2]'],
    'notes.txt': ['a', 'b'],
    'same.GIF': ['GIF89a', 'GIF89a'],
    'torn.png': ['torn', 'torn'],
  };
  const box = sandbox({ 'a/gone.webp': 'RIFF', 'b/.DS_Store': 'litter' });
  for (const [name, [ours, theirs]] of Object.entries(pairs)) {
    box.write(`a/${name}`, ours);
    box.write(`b/${name}`, theirs);
  }
  const result = box.run('diff a b --json -o d --report r.html');
  expect([result.status, json(result).warnings]).toEqual([
    1,
    [
      expect.stringContaining('same.GIF is the same only by its bytes'),
      expect.stringContaining('torn.png is the same only by its bytes'),
      expect.stringMatching(/1 file .*: notes.txt$/),
    ],
  ]);
  expect(json(result).outcomes).toMatchObject([
    { name: 'cut.mp4', status: 'unequal', offset: 2, expectedBytes: 3, actualBytes: 2 },
    { name: 'depth.npy', status: 'unequal', offset: long.length },
    { name: 'gone.webp', status: 'removed' },
    { name: 'labels.json', status: 'unequal' },
    { name: 'same.GIF', status: 'same' },
    { name: 'torn.png', status: 'same' },
  ]);
  expect(text(box.run('diff a/cut.mp4 b/cut.mp4'))).toContain('the bytes differ, first at offset 2');
});

/** A tutorial's caster, looking east: a ray through each column's left edge, whole wall heights, and `>> 1` to shade. */
function tutorialScreenshot({ map, player, camera: { width, height, fov } }, color) {
  const png = new PNG({ width, height });
  const plane = Math.tan((fov * Math.PI) / 360);
  for (let column = 0; column < width; column++) {
    const slope = plane * ((2 * column) / width - 1);
    let [x, y, depth, crossedX] = [Math.floor(player.x), Math.floor(player.y)];
    while (map[y][x] !== '#') {
      const [toX, toY] = [x + 1 - player.x, Math.abs((y + (slope > 0) - player.y) / slope)];
      [depth, crossedX] = [Math.min(toX, toY), toX < toY];
      if (crossedX) x++;
      else y += Math.sign(slope);
    }
    const half = Math.floor(width / 2 / plane / depth) >> 1;
    const wall = color.map((level) => (crossedX ? level >> 1 : level));
    for (let row = 0; row < height; row++) {
      const isWall = row >= height / 2 - half && row < height / 2 + half;
      png.data.set([...(isWall ? wall : [0, 0, 0]), 255], (row * width + column) * 4);
    }
  }
  return PNG.sync.write(png);
}

test('an allowance passes a right caster and fails one with another lens, which --fit allows for', () => {
  const flags = '--tolerance 1 --shift 1 --max-pixels 0.5%';
  const scene = {
    map: ROOM.map,
    tiles: { '#': { wall: '#ff6533' }, '.': {} },
    floor: '#000000',
    ceiling: '#000000',
    sideShade: 0.5,
    player: { x: 1.3, y: 2.4 },
    camera: { width: 320, height: 200, fov: 66 },
  };
  const box = sandbox({
    'room.json': scene,
    'right.png': tutorialScreenshot(scene, [0xff, 0x65, 0x33]),
    'wrong.png': tutorialScreenshot({ ...scene, camera: { ...scene.camera, fov: 60 } }, [0xff, 0x65, 0x33]),
  });
  expect(['right', 'wrong'].map((name) => box.run(`diff room.json ${name}.png ${flags}`).status)).toEqual([
    0, 1,
  ]);
  expect(box.run('diff room.json wrong.png --fit --pose 1.5,2.3,5').status).toBe(0);
  // A fit without a guess takes seconds at any size.
  if (sweep(true, false)) return;
  const { outcomes } = JSON.parse(text(box.run('diff room.json wrong.png --fit --json')));
  // Plain walls have only their rounded edges to tell the lens by.
  expect(Math.abs(outcomes[0].fit.fov - 60)).toBeLessThan(3);
  // The mirror image of this plain room fits as well, until a guess rules it out.
  expect(outcomes[0].status).toBe('inconclusive');
});

test('a JPEG that cannot be decoded is the same as itself only with a warning', async () => {
  const whole = await sharp(Buffer.alloc(192, 99), { raw: { width: 8, height: 8, channels: 3 } })
    .jpeg()
    .toBuffer();
  const torn = Buffer.from(whole);
  torn.writeUInt16BE(500, torn.indexOf('ffc0', 0, 'hex') + 5);
  const box = sandbox({ 'whole.jpg': whole, 'torn.jpg': torn });
  expect(box.run('diff whole.jpg whole.jpg')).toMatchObject({ status: 0, stderr: '' });
  expect(box.run('diff torn.jpg torn.jpg')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('same only by its bytes'),
  });
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { createScene, loadScene } from '../../src/api/index.ts';
import { writeSequence } from '../../src/api/write-sequence.ts';
import { ROOM, sandbox } from '../cli/sandbox.ts';
import { expectRefusal, fault, worded } from '../faults.ts';
import { sweep } from '../sweep.ts';

const SCENE = {
  ...ROOM,
  map: ROOM.map.with(1, '#.....D.#'),
  tiles: { ...ROOM.tiles, D: { panel: { texture: 'planks', along: 'y' } } },
  path: { keys: [{ time: 0 }, { time: 0.2, x: 3 }] },
};
const LIST = [
  { x: 1.5, y: 1.5, angle: 0, doors: { '6,1': 0.5 } },
  { x: 2.5, y: 4.5, z: 0.25, pitch: 10, fov: 80, time: 3 },
];
const TURN = { kind: 'turntable', frames: 4 };
const NO_FLAG = /^(?!.* --\w)/;

async function start() {
  const box = sandbox({ 'room.json': SCENE, 'poses.json': JSON.stringify(LIST) });
  return { box, scene: await loadScene(box.path('room.json')) };
}

test.each([
  [
    'turntable room.json --frames 3 --around 2.5,2.5',
    { kind: 'turntable', frames: 3, around: { x: 2.5, y: 2.5 } },
  ],
  ['animate room.json', { kind: 'path' }],
  ['animate room.json --walk-to 6.5,4.5 --speed 9', { kind: 'walk', to: [{ x: 6.5, y: 4.5 }], speed: 9 }],
  ['animate room.json --random 3', { kind: 'random', frames: 3 }],
  ['animate room.json --poses poses.json', { kind: 'list', list: LIST }],
])('gives the dataset of %s', async (command, poses) => {
  const { box, scene } = await start();
  const run = box.run(
    `${command} -o a/rgb --depth a/####.npy --labels a/ids --transforms a/t.json --fps 10 --scale 2`,
  );
  expect(run.status, run.stderr).toBe(0);
  const [output, depth, labels, transforms] = ['b/rgb', 'b/####.npy', 'b/ids', 'b/t.json'].map(box.path);
  await writeSequence(scene, { poses, output, depth, labels, transforms, fps: 10, scale: 2 });
  expect(box.digests('b')).toEqual(box.digests('a'));
});

test("writes the command's film, tells its progress and warnings, and neither prints nor listens for signals", async () => {
  const { box, scene } = await start();
  box.run('turntable room.json --frames 4 --fps 100 --loop 2 -o a.gif');
  const spies = [
    vi.spyOn(process, 'on'),
    vi.spyOn(process.stdout, 'write'),
    vi.spyOn(process.stderr, 'write'),
  ];
  onTestFinished(() => vi.restoreAllMocks());
  const steps = [];
  const options = {
    poses: TURN,
    output: box.path('b.gif'),
    fps: 100,
    loop: 2,
    onProgress: (step) => steps.push(step),
  };
  const { warnings } = await writeSequence(scene, options);
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  expect(box.read('b.gif')).toEqual(box.read('a.gif'));
  expect(warnings).toEqual([expect.stringContaining('shows 2 of them')]);
  expect([steps[0].step, steps.at(-1)]).toEqual(['palette', { step: 'film', done: 2, total: 2 }]);
});

test('writes parts, verifies, resumes and cleans', async () => {
  const { box, scene } = await start();
  const write = (options) => writeSequence(scene, { poses: TURN, output: box.path('out'), ...options });
  expect(await write({ shard: { number: 2, of: 2 } })).toMatchObject({ frames: 2, kept: 0 });
  expect((await write({ verify: true })).flaws).toEqual([expect.stringMatching(/^missing .*: 0-1$/)]);
  expect(await write({ resume: true })).toMatchObject({ frames: 4, kept: 2 });
  expect((await write({ verify: true })).flaws).toEqual([]);
  expect(await write({ poses: { ...TURN, frames: 1 }, clean: true })).toMatchObject({ removed: 3 });
});

test.each(['out', 'out/a.gif'])(
  'a signal or a failing callback stops %s, and leaves no temporary',
  async (name) => {
    const { box, scene } = await start();
    const controller = new AbortController();
    const options = { poses: { ...TURN, frames: sweep(10_000, 100_000) }, output: box.path(name), jobs: 2 };
    const after =
      (act) =>
      ({ done }) =>
        done > 50 && act();
    const onProgress = after(() => controller.abort('stop'));
    await expect(writeSequence(scene, { ...options, signal: controller.signal, onProgress })).rejects.toBe(
      'stop',
    );
    await expect(
      writeSequence(scene, { ...options, onProgress: after(() => JSON.parse('{')) }),
    ).rejects.toThrow(SyntaxError);
    expect(box.list('out').filter((file) => !/^frame_\d+\.png$/.test(file))).toEqual([]);
  },
);

test('a run that fails does no harm to another of the same process in its folder', async () => {
  const { box, scene } = await start();
  const film = writeSequence(scene, {
    poses: { ...TURN, frames: sweep(400, 2000) },
    output: box.path('out/a.gif'),
  });
  const failing = writeSequence(scene, {
    poses: TURN,
    output: box.path('out'),
    onProgress: () => JSON.parse('{'),
  });
  await expect(failing).rejects.toThrow(SyntaxError);
  await film;
  expect(box.list('out')).toEqual(['a.gif']);
});

test('warnings and advice name options, not flags', async () => {
  const box = sandbox({});
  const scene = await createScene(ROOM);
  const { warnings } = await writeSequence(scene, { poses: TURN, output: box.path('a.apng'), fps: 100 });
  expect(warnings).toEqual([expect.stringContaining('so lower `fps` if')]);
  await expectRefusal(
    writeSequence(scene, { poses: { kind: 'path' }, output: box.path('out') }),
    fault('no-path', '`walk`', '`list`', '`random`'),
  );
});

test.each([
  [{ resum: true }, fault('unknown-option', '"resum"', '"resume"')],
  [{ poses: undefined }, fault('missing-option', 'poses')],
  [{ output: undefined }, fault('missing-option', 'output')],
  [{ poses: 'turntable' }, fault('bad-value', 'poses')],
  [{ poses: { kind: 'orbit' } }, fault('bad-value', 'turntable, path')],
  [{ poses: { kind: 'path', speed: 2 } }, fault('unknown-key', '"speed"')],
  [{ poses: { kind: 'random' } }, fault('missing-key', '"frames"')],
  [{ poses: { kind: 'list', list: [] } }, fault('bad-value', 'poses.list')],
  [{ poses: { kind: 'list', list: [{ x: 2, y: 2, yaw: 3 }] } }, fault('unknown-key', '"yaw"')],
  [
    { poses: { kind: 'list', list: [LIST[0], { x: 2, y: 2, doors: { '1,1': 1 } }] } },
    fault('no-door', 'list[1]'),
  ],
  [{ poses: { kind: 'list', list: [{ x: 2, y: 2, doors: { front: 1 } }] } }, fault('bad-value', 'front')],
  [{ poses: { kind: 'list', list: [{ x: 0.5, y: 0.5 }] } }, fault('in-wall', /^poses.list/, 'frame 0')],
  [{ raw: true }, fault('conflicting-options', '`raw`', '`output`', NO_FLAG)],
  [
    { clean: true, shard: { number: 1, of: 2 } },
    fault('conflicting-options', '`clean`', '`range`', '`shard`', NO_FLAG),
  ],
  [{ depthScale: 5 }, fault('needless-option', '`depthScale`', '`depth`', NO_FLAG)],
  [
    { fps: 1e12, poses: { kind: 'walk', to: [{ x: 6.5, y: 4.5 }] } },
    fault('over-limit', '`fps`', '`poses.frames`', NO_FLAG),
  ],
  [{ coco: '--depth.txt' }, fault('wrong-extension', /^--depth\.txt: /, '`coco`')],
  [{ jobs: 0 }, fault('bad-value', 'jobs', 0)],
  [{ range: { first: 3, last: 1 } }, worded('out-of-range', 'range')],
  [{ shard: { number: 3, of: 2 } }, worded('out-of-range', 'shard', 3, 2)],
  [{ signal: {} }, fault('bad-value', 'AbortSignal')],
])('%j is refused, and nothing is written', async (options, expected) => {
  const box = sandbox({});
  const run = writeSequence(await createScene(SCENE), { poses: TURN, output: box.path('out'), ...options });
  await expectRefusal(run, expected);
  expect(box.list()).toEqual([]);
});

test.each([
  [{ camera: { width: 8 } }, fault('unknown-option', 'camera', 'loadScene')],
  [{ size: '8x8' }, fault('unknown-option', 'camera: { width, height }', 'loadScene')],
  [{ output: 'a.jpg' }, fault('wrong-extension', '.gif')],
  [{ nonsense: 1 }, fault('unknown-option', 'coco', 'transforms', 'range')],
])('%j gets advice that a program can follow', async (options, expected) => {
  const { box, scene } = await start();
  await expectRefusal(writeSequence(scene, { poses: TURN, output: box.path('a'), ...options }), expected);
});

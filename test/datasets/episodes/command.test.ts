import { appendFileSync, cpSync, existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  cameraMatrices,
  createAgent,
  createScene,
  render,
  renderDepth,
  renderLabels,
} from '../../../src/api/core.ts';
import { drawClasses, drawFlow, drawNormals } from '../../../src/datasets/truth/draw.ts';
import { loadScene } from '../../../src/loading/load.ts';
import { withChanges } from '../../../src/scene/view/changes.ts';
import { resolveState } from '../../../src/scene/view/view.ts';
import { COUNT_WORKERS, expectFailure, foreignPng, ROOM, sandbox, until } from '../../cli/sandbox.ts';
import { expectFaults, fault, worded } from '../../faults.ts';
import { sweep } from '../../sweep.ts';
import { changed } from '../changed.ts';
import { readNpz } from './npz.ts';

const MAZE = {
  map: { maze: { width: 9, height: 7, rooms: 1, roomSize: 3, door: 'D', open: { '.': 6, u: 1 } } },
  tiles: {
    '#': {
      wall: { oneOf: ['a.png', { file: 'b.png', tint: 'gray' }, { pattern: 'bricks', seed: 'scene' }] },
    },
    D: { panel: { texture: 'door' } },
    u: { sprite: 'urn' },
  },
  floor: { frames: ['stone', 'planks'], rate: 2 },
  // A wall in most mazes.
  player: { x: 2.5, y: 2.5 },
  camera: { width: 21, height: 14 },
};
const FILES = { 'maze.json': MAZE, 'room.json': ROOM, 'a.png': foreignPng(90), 'b.png': foreignPng(250) };
const SET = 'episodes maze.json --count 4 --steps 10';

function succeed(box, command) {
  const result = box.run(command);
  expect(result.status, result.stderr).toBe(0);
  return result.stderr;
}

const poseOf = ([x, y, z, angle, pitch]: number[]) => ({ x, y, z, angle, pitch });
const rgbOf = ({ data }) => data.filter((_, at) => at % 4 < 3);
const bytesOf = ({ buffer, byteOffset, byteLength }) =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

test("an episode's actions, from its start in its world, give all its arrays", async () => {
  const box = sandbox(FILES);
  // Long enough that the images and the floats are each written in several pieces.
  succeed(
    box,
    'episodes maze.json -o set --count 2 --steps 320 --seed 5 --with flow,depth,labels --with classes,normals',
  );
  const description = JSON.parse(box.read('set/episodes.json').toString());
  const { legend, seed, layout, ...arrays } = readNpz(box.read('set/episode_0001.npz'));
  const shapes = Object.entries<{ shape: number[] }>({ legend, seed, layout, ...arrays }).map(
    ([name, { shape }]) => [name, shape],
  );
  expect(Object.fromEntries(shapes)).toEqual(
    Object.fromEntries(description.arrays.map(({ name, shape }) => [name, shape])),
  );
  expect(arrays.image.shape).toEqual([321, 14, 21, 3]);

  const start = poseOf(arrays.pose.at(0));
  const scene = await loadScene(box.path('maze.json'), { seed: seed.values[0], pose: start });
  expect(layout.values).toEqual(scene.grid.cells);
  expect(description.tiles.map(({ symbol }) => symbol)).toEqual(scene.tiles.map(({ symbol }) => symbol));
  expect(JSON.parse(Buffer.from(legend.values).toString())).toEqual(renderLabels(scene).legend);
  const agent = createAgent(scene);
  const views = [
    agent.view,
    ...Array.from(arrays.action.values.slice(1), (action: number) => agent.step(action)),
  ];
  expect(views.some(({ doors }) => Object.keys(doors).length > 0)).toBe(true);
  const states = views.map((view) => withChanges(scene, resolveState(scene, view), view));
  for (const [index, view] of views.entries()) {
    const matrices = cameraMatrices(scene, { pose: view.pose });
    expect(poseOf(arrays.pose.at(index))).toEqual(view.pose);
    expect([...arrays.intrinsics.at(index)]).toEqual(matrices.intrinsics.flat());
    expect([...arrays.camera_to_world.at(index)].map((value) => value + 0)).toEqual(
      matrices.cameraToWorld.flat(),
    );
    const motion = states[index + 1] && drawFlow(scene, states[index], states[index + 1]);
    const expected = {
      image: rgbOf(render(scene, view)),
      depth: renderDepth(scene, view).data,
      labels: renderLabels(scene, view).data,
      classes: drawClasses(scene, states[index]),
      normals: drawNormals(scene, states[index]),
      ...(motion && { flow: motion.flow, flow_mask: motion.mask }),
    };
    for (const [name, values] of Object.entries(expected))
      expect(bytesOf(arrays[name].at(index)), `${name} ${index}`).toBe(bytesOf(values));
  }
});

// In the hall, every cell but the first is a door.
test.each([
  ['maze', MAZE, 10],
  ['hall', { ...MAZE, map: { maze: { width: 13, height: 13, rooms: 99, room: 'D' } } }, 100],
  [
    'field of portcullises',
    {
      camera: MAZE.camera,
      map: ['#'.repeat(16), ...Array(9).fill('#DDDD.DDDD.DDDD#'), '#'.repeat(16)],
      tiles: { D: { panel: { texture: 'grate', slide: 'up', along: 'x' } } },
      player: { x: 5.5, y: 5.5 },
    },
    100,
  ],
])('every frame in a %s is drawn again from the arrays, with no agent', async (_, data, fewest) => {
  const box = sandbox({ ...FILES, 'maze.json': data });
  succeed(box, 'episodes maze.json -o set --count 1 --steps 320 --seed 5 --time 0.7');
  const { time } = JSON.parse(box.read('set/episodes.json').toString());
  const { image, pose, doors, seed } = readNpz(box.read('set/episode_0000.npz'));
  const scene = await loadScene(box.path('maze.json'), { seed: seed.values[0], pose: poseOf(pose.at(0)) });
  let needDoors = 0;
  for (let frame = 0; frame < image.shape[0]; frame++) {
    const rows = Array.from({ length: doors.shape[1] }, (_, row) =>
      doors.at(frame).slice(3 * row, 3 * row + 3),
    );
    const open = rows
      .filter((row) => row[2] > 0)
      .map(([column, row, opening]) => [`${column},${row}`, opening]);
    const view = { pose: poseOf(pose.at(frame)), time: time + frame / 10 };
    const drawn = (doors) => bytesOf(rgbOf(render(scene, { ...view, doors })));
    expect(drawn(Object.fromEntries(open)), `frame ${frame}`).toBe(bytesOf(image.at(frame)));
    if (drawn({}) !== bytesOf(image.at(frame))) needDoors++;
  }
  expect(needDoors).toBeGreaterThan(fewest);
});

test('random views record no doors, and so hold none open, even from a shot in a doorway', async () => {
  const box = sandbox({
    'hall.json': {
      map: ['#######', '#..D..#', '#######'],
      tiles: { D: MAZE.tiles.D },
      player: { x: 1.5, y: 1.5 },
      camera: MAZE.camera,
      path: { keys: [{ time: 0 }, { time: 2, x: 5.5 }] },
      shots: { doorway: { path: 0.9 } },
    },
  });
  succeed(box, 'episodes hall.json -o set --count 1 --steps 9 --policy random --shot doorway');
  const { image, pose, doors } = readNpz(box.read('set/episode_0000.npz'));
  const scene = await loadScene(box.path('hall.json'));
  expect([doors, scene.shots.get('doorway').doors]).toEqual([undefined, { '3,1': 1 }]);
  for (let frame = 0; frame < 10; frame++)
    expect(rgbOf(render(scene, { pose: poseOf(pose.at(frame)) }))).toEqual(image.at(frame));
});

test('the array of doors has a row for each that the agent can hold open at once', async () => {
  const box = sandbox(FILES);
  succeed(box, 'episodes maze.json -o set --count 1 --steps 1');
  const scene = await createScene({
    map: Array(9).fill('D'.repeat(9)),
    tiles: { D: MAZE.tiles.D },
    floor: 'gray',
    player: { x: 4.5, y: 4.5 },
  });
  const counts = Array.from({ length: 20 * 20 }, (_, at) => {
    const pose = { x: 4 + (at % 20) / 20, y: 4 + Math.floor(at / 20) / 20 };
    return Object.keys(createAgent(scene, { pose }).view.doors).length;
  });
  expect(Math.max(...counts)).toBe(readNpz(box.read('set/episode_0000.npz')).doors.shape[1]);
});

test.each(['room.json', 'maze.json'])(
  'render takes the seed of an episode of %s, and gives its frame',
  (scene) => {
    const box = sandbox(FILES);
    succeed(box, `episodes ${scene} -o set --count 1 --steps 1 --seed 3`);
    const { seed, pose, image } = readNpz(box.read('set/episode_0000.npz'));
    const { x, y, angle } = poseOf(pose.at(0));
    succeed(box, `render ${scene} --seed ${seed.values[0]} --pose ${x},${y},${angle} -o view.png`);
    expect([...rgbOf(box.picture('view.png'))]).toEqual([...image.at(0)]);
  },
);

test('any split, on any threads and from any folder, gives the same bytes', () => {
  const box = sandbox({
    ...FILES,
    ...Object.fromEntries(Object.entries(FILES).map(([name, file]) => [`copy/${name}`, file])),
  });
  const flags = `--steps ${sweep(600, 1500)} --filter smooth --with labels`;
  box.preload(COUNT_WORKERS);
  succeed(box, `episodes maze.json ${flags} -o one --count 6 --jobs 1`);
  succeed(box, `episodes maze.json ${flags} -o many --count 6 --jobs 3`);
  expect(box.read('workers').length).toBeGreaterThan(0);
  for (const part of ['--shard 2/2', '--range 0-2'])
    succeed(box, `episodes copy/maze.json ${flags} -o parts --count 6 ${part}`);
  const digests = box.digests('one');
  expect(new Set(Object.values(digests)).size).toBe(7);
  expect([box.digests('many'), box.digests('parts')]).toEqual([digests, digests]);
});

test('--verify finds each flaw, and --resume mends those alone', () => {
  const box = sandbox(FILES);
  const set = 'episodes maze.json --steps 10 -o set';
  succeed(box, `${set} --count 3`);
  expect(succeed(box, `${set} --count 7 --resume`)).toMatch(/wrote 4 episodes of 11 frames and kept 3/);
  const digests = box.digests('set');
  const change = (index, edit) =>
    box.write(`set/episode_000${index}.npz`, edit(box.read(`set/episode_000${index}.npz`)));
  rmSync(box.path('set/episode_0000.npz'));
  change(1, (bytes) => bytes.subarray(0, -1));
  change(2, (bytes) => bytes.fill(bytes[2000] ^ 1, 2000, 2001));
  change(3, (bytes) => bytes.subarray(0, 20));
  appendFileSync(box.path('set/episode_0004.npz'), 'x');
  change(5, () => box.read('set/episode_0006.npz'));
  const { status, stdout } = box.run(`${set} --count 7 --verify`);
  const lines = [
    'missing set/episode_%04d.npz: 0',
    'damaged set/episode_%04d.npz: 1-4',
    'stale set/episode_%04d.npz: 5',
    '',
  ];
  expect([status, stdout.toString().replaceAll('\\', '/').split('\n')]).toEqual([1, lines]);
  expect(succeed(box, `${set} --count 7 --resume`)).toMatch(/wrote 6 episodes of 11 frames and kept 1/);
  expect(box.digests('set')).toEqual(digests);
  expect(succeed(box, `${set} --count 7 --verify`)).toMatch(/verified 7 episodes/);
  // The image of a choice counts, whichever episodes have it.
  box.write('b.png', foreignPng(3));
  expect(box.run(`${set} --count 7 --verify`).stdout.toString()).toMatch(
    /^stale .*: 0-6\nstale .*episodes.json/,
  );
});

test('nothing is lost or mixed: strangers, extras and files of others stop a run', () => {
  const box = sandbox({
    ...FILES,
    'mine/episode_0002.npz': `PK\x03\x04${'mine'.repeat(50)}`,
    'notes/episodes.json': { mine: 1 },
  });
  succeed(box, `${SET} -o set`);
  const before = box.digests('.');
  for (const [command, expected] of [
    [`${SET} -o mine`, fault('replaces-foreign-file', 'episode_0002.npz')],
    [`${SET} -o notes`, fault('replaces-foreign-file', 'episodes.json')],
    [
      `${SET} -o set --shard 1/2 --seed 1`,
      fault('mixed-dataset', 'episode_0002.npz', changed('--seed', 0, 1)),
    ],
    [
      'episodes maze.json --count 2 --steps 10 -o set',
      fault('leftover-frames', 'episodes', 'episode_0002.npz'),
    ],
    ['episodes maze.json -o a.png', fault('replaces-input', 'a.png')],
  ] as const)
    expectFailure(box.run(command), expected);
  expect(box.digests('.')).toEqual(before);
  succeed(box, 'episodes maze.json --count 2 --steps 10 -o set --clean');
  expect(box.list('set')).toEqual(['episode_0000.npz', 'episode_0001.npz', 'episodes.json']);
});

test('--resume continues a set or adds arrays to it, and names the setting that would replace it', () => {
  const box = sandbox(FILES);
  const set = 'episodes maze.json --steps 3 -o set';
  succeed(box, `${set} --count 2 --seed 1 --with depth`);
  // It is the same for a set that was moved, and so has only its description.
  cpSync(box.path('set'), box.path('moved'), { recursive: true });
  const before = box.digests('.');
  for (const [flags, change] of [
    ['--with depth', changed('--seed', 1, 0)],
    ['--seed 1', changed('--with', 'depth', 'not given')],
    ['--seed 1 --with flow', changed('--with', 'depth', 'flow')],
    ['--seed 1 --with depth --size 9x9', changed('--size', '21x14', '9x9')],
  ]) {
    for (const command of [set, set.replace(/set$/, 'moved')]) {
      expectFailure(
        box.run(`${command} --count 4 --resume ${flags}`),
        fault('mixed-dataset', '--resume', change, /^[^;]*\|/),
      );
      expect(box.run(`${command} --count 2 --verify ${flags}`)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(change),
      });
    }
  }
  expect(box.digests('.')).toEqual(before);
  succeed(box, `${set} --count 3 --seed 1 --with depth,flow --resume`);
  box.write('b.png', foreignPng(3));
  expectFailure(
    box.run(`${set} --count 3 --seed 1 --with depth,flow --resume`),
    worded('mixed-dataset', /scene[^:]*changed/),
  );
  succeed(box, `${set} --count 1 --clean`);
  expect(Object.keys(readNpz(box.read('set/episode_0000.npz')))).not.toContain('depth');
});

test('--resume finishes a run that was interrupted as it replaced a set', () => {
  const box = sandbox(FILES);
  succeed(box, `${SET} -o set`);
  const old = box.read('set/episode_0003.npz');
  succeed(box, `${SET} -o set --seed 1`);
  const whole = box.digests('set');
  box.write('set/episode_0003.npz', old);
  rmSync(box.path('set/episodes.json'));
  expectFailure(box.run(`${SET} -o set --resume`), fault('mixed-dataset'));
  expect(succeed(box, `${SET} -o set --seed 1 --resume`)).toMatch(/wrote 1 episode .* kept 3/);
  expect(box.digests('set')).toEqual(whole);
});

test.each([
  'maze.json --seed 9 --with flow,depth --size 9x7 --fov 71.5 --vertical-fov 50 --time -2 --no-ceiling',
  'room.json --policy random --pitch-range -20,5 --height-range 0.3,0.4 --no-keep-clear --scale 2 --samples 2',
  'room.json --pose 1.5,1.5,-30,0.4 --pitch -5 --lens angular --filter smooth',
  'room.json --pose 1.5,1.5 --look-at 4,4,0.1',
  'maze.json --split val',
  'shots.json --shot -x',
  'grid.txt --treat x=wall,,=floor --guess',
])("the command in a set's description makes it again: %s", (flags) => {
  const shots = { ...ROOM, shots: { '-x': { player: { angle: 90 } } } };
  const box = sandbox({ ...FILES, 'shots.json': shots, 'grid.txt': '11111\n1x,01\n10N01\n11111\n' });
  succeed(box, `episodes ${flags.replace('--shot ', '--shot=')} --count 2 --steps 3 -o set`);
  const [program, ...command] = JSON.parse(box.read('set/episodes.json').toString()).command;
  expect([program, box.run([...command, '-o', 'again']).status]).toEqual(['gridcast', 0]);
  expect(box.digests('again')).toEqual(box.digests('set'));
});

test.skipIf(process.platform === 'win32')(
  'Ctrl-C in a long episode leaves no part of it, and no description of another set',
  async () => {
    const box = sandbox(FILES);
    succeed(box, 'episodes maze.json -o set --count 1 --steps 1');
    const running = box.start('episodes maze.json -o set --count 1 --steps 1000000');
    await until(() => expect(box.list('set').join()).toContain('.tmp'));
    running.child.kill('SIGINT');
    expect(await running.ended).toEqual([null, 'SIGINT']);
    expect(box.list('set')).toEqual(['episode_0000.npz']);
  },
);

test('random views vary in pitch and height unless those are given, and --pose fixes a start', async () => {
  const box = sandbox(FILES);
  const episode = (flags) => {
    succeed(box, `episodes room.json --count 1 --steps 40 -o run_#.npz ${flags}`);
    const arrays = readNpz(box.read('run_0.npz'));
    return { ...arrays, poses: Array.from({ length: 41 }, (_, index) => poseOf(arrays.pose.at(index))) };
  };
  const spread = ({ poses }, key) =>
    [Math.min, Math.max].map((end) => end(...poses.map((pose) => pose[key])));
  const usual = episode('--policy random --scale 2');
  expect(spread(usual, 'pitch').map((end) => Math.round(end / 15))).toEqual([-1, 1]);
  expect(spread(usual, 'z')).toEqual([expect.closeTo(0.3, 1), expect.closeTo(0.7, 1)]);
  expect([usual.image.shape, new Set(usual.action.values)]).toEqual([[41, 80, 128, 3], new Set([0])]);
  const fixed = episode('--policy random --pitch 5 --height-range 0.4,0.4');
  expect([spread(fixed, 'pitch'), spread(fixed, 'z')].flat()).toEqual([5, 5, 0.4, 0.4]);
  expect(episode('--pose 1.5,2.5 --look-at 1.5,1').poses[0]).toEqual({
    x: 1.5,
    y: 2.5,
    z: 0.5,
    angle: 90,
    pitch: 0,
  });
  expect(existsSync(box.path('run_episodes.json'))).toBe(true);
});

test("a contact sheet and a film show the set's own frames", () => {
  const box = sandbox(FILES);
  succeed(box, `${SET} -o set`);
  succeed(box, `${SET} -o sheet.png --range 2-3`);
  const sheet = box.picture('sheet.png');
  expect([sheet.width, sheet.height]).toEqual([14 + 11 * 23, 30]);
  const rows = Array.from({ length: 14 }, (_, y) => [
    ...sheet.data.subarray(4 * ((17 + y) * sheet.width - 21), 4 * (17 + y) * sheet.width),
  ]);
  const { image } = readNpz(box.read('set/episode_0003.npz'));
  expect(rgbOf({ data: rows.flat() })).toEqual([...image.at(10)]);
  expect(succeed(box, 'episodes maze.json --steps 10 --range 3 -o film.apng')).toMatch(/wrote 11 frames/);
  expect([...rgbOf(box.picture('film.apng'))]).toEqual([...image.at(0)]);
});

test("a fault names its episode only if it is that world's own", () => {
  const maze = { map: { maze: { width: 5, height: 3 } } };
  const lit = { map: { maze: { width: 9, height: 9, seed: 0 } }, lights: [{ x: 1.5, y: 2.5 }] };
  const box = sandbox({ 'typo.json': { ...maze, floor: 'brikcs' }, 'lit.json': lit });
  expect(box.run('episodes typo.json -o set --count 1').stderr).not.toContain('episode 0');
  succeed(box, 'check lit.json');
  const { status, stderr } = box.run('episodes lit.json -o set --count 40 --steps 1 --size 4x4 --jobs 1');
  expectFaults(stderr, fault('in-wall', 'lit.json', 'light'));
  const [, index, seed] = /episode (\d+).*--seed (\d+)/.exec(stderr);
  expect([status, box.run(`render lit.json --seed ${seed}`).status]).toEqual([2, 2]);
  expect(existsSync(box.path('set')) ? box.list('set') : []).toHaveLength(Number(index));
});

test.each([
  ['episodes maze.json -o set', worded('missing-option', '--count')],
  [`${SET} -o set --with depth,colour`, fault('bad-value', '--with', 'colour', 'labels')],
  [`${SET} -o set --with depth --scale 2`, worded('conflicting-options', '--scale', '--with')],
  [`${SET} -o set --depth set/depth --flow`, worded('needless-option', '--depth', '--with depth,flow')],
  [`${SET} -o set --range 4`, fault('out-of-range', '--range', 'episode 4')],
  [`${SET} -o set --pose 0.5,0.5`, fault('in-wall', 'episode 0', /--seed \d+/, 'camera')],
  [`${SET} -o set --pose 1.5,1.5 --pitch-range 0,5`, worded('conflicting-options', '--pose', 'range')],
  [`${SET} -o set --pitch-range 5,0`, fault('bad-value', '--pitch-range', '5,0')],
  [`${SET} -o set.zip`, worded('wrong-extension', 'set.zip', '.npz')],
  [`${SET} -o set.npz`, fault('bad-pattern', 'set.npz', 'episode')],
  [`${SET} -o e_%04d.png`, worded('bad-pattern', '%04d', 'single')],
  ['episodes maze.json -o e_###.gif', fault('bad-pattern', ' ###', 'single')],
  ['render room.json -o r_%d.png', fault('bad-pattern', ' %d', 'single')],
  ['turntable room.json -o rgb --transforms t_%04d.json', fault('bad-pattern', ' %04d', 'single')],
  [`${SET} -o film.gif`, worded('many-images-one-file', 'film.gif', 4)],
  [`${SET} -o sheet.png --with depth`, worded('needless-option', 'sheet.png', '--with')],
  [`${SET} -o sheet.png --verify`, fault('conflicting-options', '--verify', '-o')],
  ['episodes maze.json -o sheet.png --count 5000', worded('over-limit', 'sheet.png', '5,000')],
  [
    'animate room.json --walk-to 1.5,1.5 -o set --keep-clear',
    worded('needless-option', '--keep-clear', '--random'),
  ],
])('%s is refused, and nothing is made', (command, expected) => {
  const box = sandbox(FILES);
  expectFailure(box.run(command), expected);
  expect(box.list()).toEqual(Object.keys(FILES).sort());
});

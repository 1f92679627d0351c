// Many scenes in one command: how their outputs are named, and what one broken scene does to the rest.

import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fault, worded } from '../faults.ts';
import {
  COUNT_WORKERS,
  expectFailure,
  foreignPng,
  isRecord,
  ROOM,
  roomWith,
  sandbox,
  until,
} from './sandbox.ts';

const PATH = { keys: [{ time: 0 }, { time: 0.1, angle: 90 }] };
const level = (wall) => ({ ...roomWith(wall), path: PATH, shots: { back: { player: { angle: 200 } } } });
const GAME = { 'game/act1/one.json': level('red'), 'game/act2/one.json': level('blue') };

const filesIn = (box, folder = 'out') =>
  Object.keys(box.digests(folder))
    .filter((name) => !isRecord(name))
    .sort();

test.each([
  ['render', 'png'],
  ['map', 'png'],
  ['turntable --frames 3', 'gif'],
  ['animate', 'apng'],
  ['animate --random 2', 'gif'],
  ['animate --poses poses.csv', 'gif'],
])('%s mirrors the folders, and each file is that of a command of its own', (command, type) => {
  const box = sandbox({ ...GAME, 'poses.csv': 'x,y\n1.5,1.5\n2.5,1.5\n' });
  for (const scenes of ['game', 'game/*/*.json', 'game/act1/one.json game/act2/one.json'])
    expect(box.run(`${command} ${scenes} -o out/{scene}.${type}`).status).toBe(0);
  expect(filesIn(box)).toEqual([`act1/one.${type}`, `act2/one.${type}`]);
  for (const act of ['act1', 'act2']) {
    box.run(`${command} game/${act}/one.json -o alone.${type}`);
    expect(box.read(`out/${act}/one.${type}`)).toEqual(box.read(`alone.${type}`));
  }
});

test.each([
  ['render game -o out', ['one.png']],
  ['map game -o out', ['one-map.png']],
  ['map game --shot back -o out', ['one-back-map.png']],
  ['render game --all-shots -o out/{scene}.png', ['one-back.png', 'one.png']],
  ['turntable game --frames 2 --shot back -o out/{scene}.gif', ['one-back.gif']],
  ['turntable game --frames 1 -o out', ['one/frame_0000.png']],
  ['turntable game --frames 1 -o out/{scene}_##.png', ['one_00.png']],
  [
    'render game -o out --labels out/{scene}-ids.png --coco out/{scene}.json --depth out/{scene}.npy',
    ['one-ids.legend.json', 'one-ids.png', 'one.json', 'one.npy', 'one.png'],
  ],
  [
    'animate game --frames 1 -o out/{scene}/rgb --depth out/{scene}/z --transforms out/{scene}/t.json',
    ['one/rgb/frame_0000.png', 'one/t.json', 'one/z/frame_0000.png'],
  ],
])('%s', (command, names) => {
  const box = sandbox(GAME);
  for (const flags of ['', '', ' --resume']) expect(box.run(command + flags).status).toBe(0);
  expect(filesIn(box)).toEqual(['act1', 'act2'].flatMap((act) => names.map((name) => `${act}/${name}`)));
});

test.each(['100%d', 'a##b', '{scene}', '$&', 'v1.gif'])('a scene may be named %s', (name) => {
  const box = sandbox({ [`in/${name}.json`]: ROOM });
  for (const command of [
    'render in -o out/{scene}.png --transforms out/{scene}.json',
    'turntable in --frames 1 -o out/{scene}.gif',
    'turntable in --frames 1 -o out/{scene}_%02d.png --depth out/{scene}',
  ])
    expect(box.run(`${command} -q`)).toMatchObject({ status: 0, stderr: '' });
  expect(filesIn(box)).toEqual(
    ['.gif', '.json', '.png', '/frame_0000.png', '_00.png'].map((end) => name + end),
  );
});

test("{scene} names each of an LDtk project's levels", () => {
  const layer = { __cWid: 3, __cHei: 3, __gridSize: 2, __identifier: 'Walls', __type: 'IntGrid' };
  const levels = ['Hall', 'Cellar'].map((identifier, at) => ({
    identifier,
    layerInstances: [{ ...layer, intGridCsv: [1, 1, 1, 1, 0, 1, 1, 1, 1].map((cell) => cell * (at + 1)) }],
  }));
  const box = sandbox({ 'world.ldtk': { jsonVersion: '1.5.3', levels } });
  box.run('render world.ldtk -o out/{scene}.png');
  box.run('map world.ldtk -o out/{scene}-map.png --level Cellar');
  box.run('turntable world.ldtk -o out/{scene}.gif --frames 1 --level Hall');
  expect(filesIn(box)).toEqual(
    ['Cellar-map.png', 'Cellar.png', 'Hall.gif', 'Hall.png'].map((name) => `world/${name}`),
  );
  expect(box.read('out/world/Cellar.png')).toEqual(box.run('render world.ldtk --level Cellar -o -').stdout);
  expect(box.read('out/world/Cellar.png')).not.toEqual(box.read('out/world/Hall.png'));
  expect(box.run('animate world.ldtk -o out/{scene}.gif').stderr).toMatch(
    /#Hall:\n.*no-path.*#Cellar:\n.*no-path/s,
  );
});

test("a scene that is drawn alone does not replace the output of another's shot", () => {
  const box = sandbox({ 'in/a.json': { ...ROOM, shots: { back: { player: { angle: 180 } } } } });
  box.run('render in --all-shots -o out/{scene}.png');
  const before = box.digests('out');
  box.write('in/a-back.json', ROOM);
  const command = 'render in/a-back.json -o out/{scene}.png';
  expectFailure(box.run(command), fault('output-clash', 'a-back.png', /in.a\.json/));
  expect(box.digests('out')).toEqual(before);
  rmSync(box.path('out/a-back.png'));
  expect(box.run(command).status).toBe(0);
});

test('a scene that is broken, has no path or is too short is named, and holds up no other', () => {
  const short = { ...ROOM, path: { keys: [{ time: 0 }, { time: 0.01 }] } };
  const box = sandbox({ 'in/a.json': '{', 'in/b.json': ROOM, 'in/c.json': short, 'in/d.json': level('red') });
  expectFailure(
    box.run('animate in -o out/{scene}.gif --range 1-2'),
    fault('syntax-error', 'a.json'),
    fault('no-path', 'b.json'),
    fault('out-of-range', 'c.json'),
  );
  expect(filesIn(box)).toEqual(['d.gif']);
});

test.each([
  ['render in -o out', 'out/d.png'],
  ['check in'],
  ['test in --update --snapshots out', 'out/in/d.png'],
])('%s prints an error in a shared file once, and names every scene that it stops', (command, written) => {
  const heir = { ...ROOM, extends: '../common.json' };
  const box = sandbox({
    'common.json': { floor: 'stone', skye: 'day' },
    'in/a.json': heir,
    'in/b.json': heir,
    'in/c.json': { ...heir, fogg: 1 },
    'in/d.json': ROOM,
  });
  const result = box.run(command);
  const shared = (scene) => fault('unknown-key', 'common.json', scene);
  expectFailure(result, shared('a.json'), fault('unknown-key', '"fogg"'), shared('c.json'));
  expect(result.stderr).toMatch(/^in.b\.json: stopped by .* common\.json$/m);
  expect(Object.keys(box.digests('.')).filter((name) => name.endsWith('.png'))).toEqual(
    written ? [written] : [],
  );
});

test.each([
  [5, []],
  [6, [worded('more-errors', 'more outputs')]],
])('of %i files in the way, five are named, and any others are mentioned', (count, rest) => {
  const names = [...'abcdef'].slice(0, count);
  const files = names.flatMap((name) => [
    [`in/${name}.json`, ROOM],
    [`out/${name}.png`, foreignPng()],
  ]);
  const named = names.slice(0, 5).map((name) => fault('replaces-foreign-file', `${name}.png`));
  expectFailure(sandbox(Object.fromEntries(files)).run('render in -o out'), ...named, ...rest);
});

test.each([
  ['turntable game -o out/a.gif', worded('many-images-one-file', '{scene}')],
  ['turntable game -o out/f_%04d.png', fault('many-images-one-file', '{scene}-f_%04d.png')],
  ['turntable game -o -', fault('many-images-one-file', 'standard output')],
  ['turntable game -o out --transforms t.json', fault('many-images-one-file', '--transforms')],
  ['map game -o out/a.png', fault('many-images-one-file', '-o')],
  ['animate game --poses - -o -', fault('conflicting-options', 'scene')],
  ['turntable game -o out/{scene}.gif --quality 5', fault('needless-option', '--quality')],
  ['turntable game -o out/{scene}.jpg', fault('wrong-extension', '.jpg')],
  ['render game -o out/{scene}', worded('wrong-extension', '.png')],
  ['render game/act1 -o - --resume', worded('conflicting-options', '--resume')],
  ['turntable game -o out/%04d_{scene}.png', worded('bad-pattern', '{scene}')],
  ['turntable game/act1 -o out/{scene}_%04d.gif', fault('bad-pattern', '%04d')],
  ['turntable game -o out/{scene}.gif', fault('replaces-foreign-file', 'one.gif')],
  ['turntable twin -o out/{scene}.gif', fault('output-clash', 'two.gif')],
  ['turntable twin -o out/{scene}', fault('output-clash', 'frame_####.png')],
  ['map art -o art/{scene}.png', fault('replaces-input', 'a.png')],
])('%s is refused, and nothing is written', (command, expected) => {
  const box = sandbox({
    ...GAME,
    'twin/two.json': ROOM,
    'twin/two.yaml': ROOM,
    'out/act2/one.gif': 'mine',
    'art/a.json': ROOM,
    'art/b.json': roomWith('a.png'),
    'art/a.png': foreignPng(),
  });
  const before = box.digests('.');
  expectFailure(box.run(command), expected);
  expect(box.digests('.')).toEqual(before);
});

test('--verify lists the flaws of every scene, and does not pass over a broken one', () => {
  const box = sandbox(GAME);
  const command = 'turntable game --frames 2 -o out';
  box.run(command);
  expect(box.run(`${command} --verify`)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('4 frames'),
  });
  box.write('game/act2/one.json', level('green'));
  const stale = box.run(`${command} --verify`);
  expect([stale.status, String(stale.stdout)]).toEqual([1, expect.stringMatching(/^stale out.act2.*\n$/)]);
  box.write('game/act2/one.json', '{');
  const broken = box.run(`${command} --verify`);
  expectFailure(broken, fault('syntax-error'));
  expect(broken.stderr).not.toContain('verified');
});

const SIX = Object.fromEntries(
  ['bricks', 'stone', 'mossy', 'red', 'cobbles', 'grass'].map((wall, at) => [
    `in/${at}.json`,
    { ...roomWith(wall), lights: [{ x: 1.5 + at, y: 1.5 }] },
  ]),
);
const TURNS = 'turntable in --size 320x200 --frames 40 --filter smooth';

test('the scenes share their workers, and the bytes are those of one thread', () => {
  const box = sandbox(SIX);
  box.preload(COUNT_WORKERS);
  box.run(`${TURNS} -o one/{scene}.gif --jobs 1`);
  expect(existsSync(box.path('workers'))).toBe(false);
  expect(box.run(`${TURNS} -o out/{scene}.gif --jobs 3`).status).toBe(0);
  expect(String(box.read('workers'))).toBe('..');
  expect(box.digests('out')).toEqual(box.digests('one'));
});

test.skipIf(process.platform === 'win32')(
  'Ctrl-C ends the whole batch, and --resume goes on from there',
  async () => {
    const box = sandbox(SIX);
    const command = `${TURNS} --samples 2 -o out/{scene}.gif --jobs 2`;
    const running = box.start(command);
    await until(() => expect(running.stderr).toContain('0.gif'));
    running.child.kill('SIGINT');
    expect(await running.ended).toEqual([null, 'SIGINT']);
    const done = filesIn(box);
    expect(done).not.toContain('5.gif');
    expect(box.run(`${command} --resume`).stderr.match(/(?<=^kept out.).*/gm)).toEqual(done);
    expect(filesIn(box)).toHaveLength(6);
  },
);

test.skipIf(process.platform === 'win32').each([
  ['SIGKILL', 'turntable in --frames 2 -o out/{scene}.gif', 'a.gif'],
  ['SIGINT', 'render in -o out/{scene}.png --depth out/{scene}.npy', 'a.npy'],
  ['SIGINT', 'map in -o out/{scene}.png', 'a.png'],
])('after %s just as a file lands, --resume knows it: %s', (signal, command, name) => {
  const box = sandbox({ 'in/a.json': ROOM, 'in/b.json': ROOM });
  box.preload(`const fs = require('node:fs'), { renameSync } = fs;
    fs.renameSync = (from, to) => {
      renameSync(from, to);
      if (!to.endsWith('${name}') || fs.existsSync('stopped')) return;
      fs.writeFileSync('stopped', '');
      process.kill(process.pid, '${signal}');
    };`);
  expect(box.run(command).status).toBeNull();
  expect(String(box.read(`out/${box.list('out').find(isRecord)}`))).toContain(`"${name}"`);
  box.write('in/a.json', { ...ROOM, wallHeight: 2 });
  expect(box.run(`${command} --resume`)).toMatchObject({ status: 0 });
});

test("a search of a folder passes over the JSON files of gridcast's datasets", () => {
  const box = sandbox();
  const layers =
    '--labels out/{scene}/ids --coco out/{scene}/coco.json --transforms out/{scene}/cameras.json';
  for (const verb of ['wrote', 'kept']) {
    const { status, stderr } = box.run(`turntable . --frames 2 -o out/{scene}/rgb ${layers} --resume`);
    expect([status, stderr]).toEqual([0, expect.stringMatching(`^${verb} 2 frames.*\\n$`)]);
  }
});

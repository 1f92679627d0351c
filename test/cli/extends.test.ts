// The commands on a game whose levels extend one file. test/loading/extends.test.ts has the rules of inheriting.

import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fault } from '../faults.ts';
import { expectFailure, ROOM, sandbox, until } from './sandbox.ts';

const COMMON = 'camera: { width: 32, height: 20 }\ntextures:\n  rock: red\ntiles:\n  "#": { wall: rock }\n';
const LEVEL = { extends: '../common.yaml', map: ROOM.map, player: ROOM.player };

function game(folder = 'scenes') {
  const files = {
    'common.yaml': COMMON,
    'act/layout.json': { extends: '../common.yaml', map: ROOM.map },
    'act/hall.json': LEVEL,
    'act/night.yaml': 'extends: hall.json\nsky: night',
    'act/yard.yaml': 'extends: layout.json\nplayer: { x: 1.5, y: 1.5 }',
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}

const SCENES = ['scenes/act/hall.json', 'scenes/act/night.yaml', 'scenes/act/yard.yaml'];
const slashed = (text) => String(text).replaceAll('\\', '/');

function checked(box, paths) {
  const { status, stdout } = box.run(`check ${paths} --json`);
  return { status, scenes: JSON.parse(stdout).scenes.map(({ scene }) => slashed(scene)) };
}

test.each(['scenes', 'scenes/**/*.*', `scenes/common.yaml scenes/act/layout.json ${SCENES.join(' ')}`])(
  'in %s, the whole scenes are taken, and not the files that they only extend',
  (paths) => {
    const box = sandbox(game());
    expect(checked(box, paths)).toEqual({ status: 0, scenes: SCENES });
    expect(box.run(`render ${paths} -o out`).status).toBe(0);
    expect(Object.keys(box.digests('out'))).toHaveLength(3);
    expect(box.run(`test ${paths} --update`).status).toBe(0);
    const { status, stdout, stderr } = box.run(`test ${paths}`);
    expect([status, (stdout + stderr).trim()]).toEqual([0, '3 goldens: 3 same']);
  },
);

test('given a shared file without its scenes, check takes them, and the other commands name them', () => {
  const box = sandbox({ ...game(), 'scenes/room.json': ROOM });
  expect(checked(box, './scenes/common.yaml')).toEqual({ status: 0, scenes: SCENES });
  const { status, stderr } = box.run('render scenes/common.yaml scenes/room.json');
  expect([status, slashed(stderr)]).toEqual([
    0,
    expect.stringMatching(/common\.yaml: left out.*act\/hall\.json/),
  ]);
  expectFailure(box.run('test scenes/common.yaml'), fault('no-inputs', 'hall.json'));
});

test.each([
  ['a part that nobody extends', { 'a.yaml': COMMON }, 'missing-key'],
  [
    'a level without a player',
    { 'a.json': { ...LEVEL, extends: 'common.yaml', player: undefined } },
    'missing-key',
  ],
  [
    'a circle of parts',
    { 'a.yaml': 'extends: b.yaml\nsky: day', 'b.yaml': 'extends: a.yaml\nsky: day' },
    'extends-loop',
  ],
  ['a variant whose base is gone', { 'a.yaml': 'extends: gone.yaml\nsky: day' }, 'file-not-found'],
  [
    'a broken scene that a working one extends',
    { 'a.json': { ...ROOM, floor: 'nothing' }, 'b.yaml': 'extends: a.json\nfloor: red' },
    'unknown-texture',
  ],
])('%s is still an error', (_, files, code) => {
  const box = sandbox(game());
  for (const [name, content] of Object.entries(files)) box.write(`scenes/${name}`, content);
  const { status, stderr } = box.run('check scenes');
  expect([status, stderr]).toEqual([2, expect.stringContaining(`[${code}]`)]);
});

test('test shows the error of a variant whose base is gone, and of a shared file for each of its scenes', () => {
  const box = sandbox({
    ...game(),
    'scenes/common.yaml': 'tiles: [',
    'scenes/a.yaml': 'extends: gone.yaml\nsky: day',
  });
  const { outcomes } = JSON.parse(box.run('test --json').stdout);
  expect(outcomes.map(({ errors: [{ file, code }] }) => `${slashed(file)} ${code}`)).toEqual([
    'scenes/a.yaml file-not-found',
    ...Array(4).fill('scenes/common.yaml syntax-error'),
  ]);
});

test('the golden of a level that is cut down to a shared file is obsolete', () => {
  const night = { extends: 'hall.json', player: ROOM.player, sky: 'night' };
  const box = sandbox({ 'scenes/hall.json': ROOM, 'scenes/night.json': night });
  box.run('test --update');
  box.write('scenes/hall.json', { ...ROOM, player: undefined });
  const { status, stdout } = box.run('test');
  expect([status, String(stdout).match(/^\S+: obsolete/gm)]).toEqual([1, ['hall.png: obsolete']]);
  box.run('test --update');
  expect(box.list('snapshots')).toEqual(['night.png']);
});

test('a diff of two folders reviews an edit of the shared file in each scene, at its line', () => {
  const box = sandbox({ ...game('old'), ...game('new'), 'new/common.yaml': `# Shared.\n${COMMON}` });
  expect(box.run('diff old new').status).toBe(0);
  box.write('new/common.yaml', `# Shared.\n${COMMON.replace('red', 'blue')}`);
  const { status, stdout } = box.run('diff old new --json');
  const { worlds, outcomes } = JSON.parse(stdout);
  const lines = worlds.flatMap(({ changes }) =>
    changes.map(({ expected, actual }) =>
      slashed([expected, actual].map(({ file, line }) => `${file}:${line}`)),
    ),
  );
  expect([status, outcomes.length]).toEqual([1, 3]);
  expect(lines).toEqual(Array(3).fill('old/common.yaml:3,new/common.yaml:4'));
});

test('a failed golden names the line of a cause that is in the shared file, and of no other', () => {
  const common = `${COMMON}  L:\n    thing: lamp\nprops:\n  lamp:\n    light: { color: white }\nfloor: gray\nsideShade: 0.5`;
  const level = { ...LEVEL, map: ROOM.map.with(2, '#...L...#'), ceiling: 'teal' };
  const box = sandbox({ 'scenes/common.yaml': common, 'scenes/act/hall.json': level });
  box.run('test --update');
  const causesAfter = (from, to, own = {}) => {
    box.write('scenes/common.yaml', common.replace(from, to));
    box.write('scenes/act/hall.json', { ...level, ...own });
    const [{ difference }] = JSON.parse(box.run('test --json').stdout).outcomes;
    return difference.changes.map(({ what }) => /^scenes.common\.yaml:(\d+): /.exec(what)?.[1]);
  };
  expect(causesAfter('red', 'blue')).toEqual(['3']);
  expect(causesAfter('wall: rock', 'wall: tan')).toEqual(['5']);
  expect(causesAfter('white', 'lime')).toEqual(['10']);
  expect(causesAfter('gray', 'tan')).toEqual(['11']);
  expect(causesAfter('0.5', '0.9')).toEqual(['12']);
  expect(causesAfter('', '', { ceiling: 'tan' })).toEqual([undefined]);
  expect(new Set(causesAfter('', '', { map: ROOM.map.with(4, '#...L...#') }))).toEqual(new Set([undefined]));
});

test('splitting a scene is no difference, and the settings of other programs are still compared', () => {
  const { tiles, ...rest } = ROOM;
  const box = sandbox({
    'old/a.json': ROOM,
    'new/a.json': { extends: 'b.json', ...rest },
    'new/b.json': { tiles },
  });
  expect(box.run('diff old new').status).toBe(0);
  for (const side of ['old', 'new']) {
    box.write(`${side}/tsconfig.json`, { extends: './base.json' });
    box.write(`${side}/base.json`, { compilerOptions: { outDir: side } });
  }
  const { outcomes } = JSON.parse(box.run('diff old new --json').stdout);
  expect(outcomes.filter(({ status }) => status !== 'same')).toMatchObject([
    { name: 'base.json', status: 'unequal' },
  ]);
});

test('probe names the file and line of each definition behind a pixel', () => {
  const { stdout } = sandbox(game()).run('probe scenes/act/night.yaml 16,10 --json');
  expect(
    JSON.parse(stdout).sources.map(({ name, file, line }) => `${slashed(file)}:${line} ${name}`),
  ).toEqual([
    expect.stringMatching(/^scenes\/act\/hall\.json:1 map row/),
    'scenes/common.yaml:5 tiles["#"]',
    'scenes/common.yaml:3 textures.rock',
  ]);
});

test('no output replaces an extended file', () => {
  const box = sandbox(game());
  expectFailure(
    box.run('import scenes/act/night.yaml -o scenes/common.yaml --force'),
    fault('replaces-input'),
  );
});

test('--watch follows the extended file while it is missing, broken and mended', async () => {
  const box = sandbox({ 'act/hall.json': LEVEL });
  const running = box.start('render act/hall.json -o out.png --watch');
  const steps = [
    [() => {}, '[file-not-found]'],
    [() => box.write('common.yaml', 'tiles: ['), '[syntax-error]'],
    [() => box.write('common.yaml', 'extends: base.yaml'), '[file-not-found]'],
    [() => box.write('base.yaml', COMMON), '(32×20)'],
    [() => box.write('base.yaml', COMMON.replace('32', '48')), '(48×20)'],
    [() => rmSync(box.path('base.yaml')), '[file-not-found]'],
  ];
  for (const [edit, message] of steps) {
    edit();
    await until(() => expect(running.stderr.split(message)[1]).toContain('watching'));
    running.stderr = '';
  }
});

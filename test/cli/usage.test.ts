import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { expectFaults, fault, worded } from '../faults.ts';
import { ROOM, ROOT, sandbox } from './sandbox.ts';

const GROUPS = {
  'Start a level': ['init', 'import', 'check'],
  'Look at a level': ['render', 'view', 'map', 'probe'],
  'Make many frames': ['turntable', 'animate', 'episodes'],
  'Catch changes': ['diff', 'test'],
};
const COMMANDS = Object.values(GROUPS).flat();

test('--help lists every command under its use, and has an example', () => {
  const { status, stdout } = sandbox().run('--help');
  const groups = [...stdout.toString().matchAll(/^(.+):\n((?: {2}[a-z]+ {2}.*\n)+)/gm)].map(
    ([, heading, lines]) => [heading, lines.match(/(?<=^ {2})[a-z]+/gm)],
  );
  expect([status, Object.fromEntries(groups)]).toEqual([0, { ...GROUPS, Help: ['help'] }]);
  expect(stdout.toString()).toMatch(/Example:\n {2}gridcast /);
});

test.each(COMMANDS)('%s --help has an example of it', (command) => {
  const { status, stdout } = sandbox().run(`${command} --help`);
  expect(status).toBe(0);
  expect(stdout.toString()).toMatch(new RegExp(`Examples?:\\n {2}gridcast ${command} `));
});

test.each([
  ['--help', 'guide.md'],
  ['map --help', 'commands.md'],
])('%s ends with the path of a page of the manual', (command, page) => {
  const lines = sandbox().run(command).stdout.toString().trimEnd().split('\n');
  expect(lines.at(-1)).toBe(`Manual: ${join(ROOT, 'docs', page)}`);
});

test('--quiet hides what was done, and keeps warnings, errors and results', () => {
  const box = sandbox({
    'room.json': ROOM,
    'buried.json': { ...ROOM, sprites: [{ x: 4.5, y: 3.5, texture: 'urn' }] },
  });
  const told = (command) => box.run(`${command} --quiet`).stderr;
  for (const command of [
    'init',
    'check room.json',
    'render room.json',
    'map room.json',
    'turntable room.json --frames 2 -o frames',
    'turntable room.json --frames 2 -o frames --verify',
    'test room.json --update',
  ])
    expect(told(command), command).toBe('');
  expect(told('check buried.json')).toContain('warning');
  expect(told('render room.json --seed 1')).toMatch(/^room.json: .*seed.*\n$/);
  expect(told('turntable room.json --frames 8 --fps 100 -o a.gif')).toMatch(/^a GIF plays .*\n$/);
  for (const command of ['render gone.json', 'test gone.json'])
    expectFaults(told(command), fault('file-not-found', 'gone.json'));
  expect(box.run('probe room.json 1,1 -q').stdout).toEqual(box.run('probe room.json 1,1').stdout);
});

test('a flag has one form in every command', () => {
  const box = sandbox();
  const flags = COMMANDS.flatMap((command) => [
    ...box
      .run(`${command} --help`)
      .stdout.toString()
      .matchAll(/(?<=^ {2})(?:(-\w), )?(--[\w-]+)(?: [<[]\S+)?/gm),
  ]).map(([form, short, long]) => ({ form, short, long }));
  // init's --samples, which copies the sample scenes, is the one exception.
  const shared = flags.filter(({ form }) => form !== '--samples');
  expect(flags.length - shared.length).toBe(1);
  const clashes = shared.filter((one) =>
    shared.some(
      ({ form, short, long }) => form !== one.form && (long === one.long || (short && short === one.short)),
    ),
  );
  expect(clashes).toEqual([]);
  expect(flags.filter(({ form }) => form === '-o, --output <path>')).toHaveLength(9);
});

test('--version is the package version', () => {
  expect(sandbox().run('--version').stdout.toString().trim()).toBe(manifest.version);
});

test('with no command, the help goes to stderr, and the exit code is 2', () => {
  const { status, stdout, stderr } = sandbox().run([]);
  expect([status, stdout.length, stderr]).toEqual([2, 0, expect.stringMatching(/^Usage/)]);
});

test.each([
  ['rendr room.json', worded('unknown-command', 'render')],
  ['render', worded('missing-argument', 'scene')],
  ['render room.json --size', worded('missing-argument', '--size')],
  ['render room.json --sise 9x9', worded('unknown-option', '--sise', '--size')],
  ['render room.json --nonsense', worded('unknown-option', 'gridcast render --help')],
  ['view room.json room.json', worded('extra-argument')],
  ['probe room.json 1.5,2', worded('bad-value', '"1.5,2"')],
  ['render missing.yaml', fault('file-not-found', 'missing.yaml')],
  ['render room.json --size 320', worded('bad-value', '--size', '"320"')],
  ['render room.json --size 16385x1', fault('bad-value', 16384)],
  ['render room.json --size 9000x10 --scale 2 -o out/a.png', fault('over-limit', /16,?384/)],
  ['render room.json --pose 1,,3', worded('bad-value', '--pose')],
  ['render room.json --pose 1,2,1e999', fault('bad-value', '--pose')],
  ['render room.json --pose 4.5,3.5,0', fault('in-wall')],
  ['render room.json --fov 180', fault('bad-value', 180)],
  ['render room.json --fov 0', fault('bad-value', 'fov')],
  ['render room.json --fov wide', worded('bad-value', '--fov')],
  ['render room.json --lens fish', worded('bad-value', 'panorama')],
  ['render room.json --scale 1.5', worded('bad-value', '--scale')],
  ['render room.json --stereo 0', worded('bad-value', '--stereo')],
  ['render room.json -o --watch', worded('bad-value', '"--watch"')],
  [['render', 'room.json', '-o', ''], fault('bad-value', '-o')],
  ['render room.json -o room.jpg', fault('wrong-extension', '.jpg')],
  ['turntable room.json -o a.npz', worded('wrong-extension', '.npz', '--depth')],
  ['render room.json other.json -o one.png', worded('many-images-one-file', 'one.png')],
  ['render room.json --shot a --shot b -o one.png', fault('many-images-one-file', 'one.png')],
  ['render room.json --shot a --shot b -o -', worded('many-images-one-file')],
  ['render room.json --shot a --shot b --depth d.png', worded('many-images-one-file', '--depth')],
  ['render room.json --all-shots --shot a', fault('conflicting-options', '--all-shots', '--shot')],
  ['render room.json *.yaml', fault('file-not-found', '*.yaml')],
  ['render room.json -o a.png --output=b.png', fault('repeated-option', '--output')],
  ['render room.json --scale 1 --scale 2', fault('repeated-option', '--scale')],
  ['render room.json --pose 2.5,2.5,0,0.7 --pose 2.5,2.5,0', fault('repeated-option', '--pose')],
  ['map room.json --shot a --shot b', fault('repeated-option', '--shot')],
  ['turntable room.json -o out --range 1-2 --range 1-3', fault('repeated-option', '--range')],
  ['diff room.json room.json --max-pixels 1 --max-pixels 1%', fault('repeated-option', '--max-pixels')],
  ['test room.json --junit a.xml --junit b.xml', fault('repeated-option', '--junit')],
  ['check room.json --treat B=wall,B=floor', worded('repeated-option', 'B', 'wall', 'floor')],
  ['check room.json --treat B=wall --treat B=floor', fault('repeated-option', 'B', 'wall', 'floor')],
  ['render room.json -o - --watch', fault('many-images-one-file', '--watch')],
  ['render room.json -o room.json/a.png', fault('not-a-folder')],
  ['turntable room.json', worded('missing-option', '--output')],
  ['turntable room.json -o out --frames 0', fault('bad-value', '--frames')],
  ['turntable room.json -o out --jobs -1', fault('bad-value', '--jobs')],
  ['animate room.json -o out --random 1 --pitch-range 0,90', worded('bad-value', '--pitch-range')],
  ['turntable room.json -o out --size 9000x10 --scale 2', fault('over-limit', /16,?384/)],
  ['turntable room.json -o out/f##.png', fault('bad-pattern', 3)],
  ['turntable room.json -o out --around 3.5,3.5', fault('path-blocked', '--pose')],
])('%s exits 2, says why and writes nothing', (command, expected) => {
  const box = sandbox();
  const { status, stdout, stderr } = box.run(command);
  expectFaults(stderr, expected);
  expect(stderr).not.toMatch(/\n\s+at |unexpected/);
  expect([status, stdout.length, box.list()]).toEqual([2, 0, ['room.json']]);
});

test.each([
  ['check --json', { code: 'missing-argument' }],
  ['check --seed x room.json --json', { code: 'bad-value', option: 'seed' }],
  ['check *.yaml --json', { code: 'file-not-found' }],
  ['probe bad.json 1,1 --json', { code: 'unknown-key', file: 'bad.json', line: 1 }],
  ['probe room.json 1,1 --json --nonsense', { code: 'unknown-option' }],
  ['diff a.png b.png --max-pixels 1 --max-pixels 2 --json', { code: 'repeated-option', option: 'maxPixels' }],
  ['diff room.json missing.png --json', { code: 'file-not-found', file: 'missing.png' }],
  ['test --json', { code: 'no-inputs' }],
])('%s prints its error as JSON, and as text on stderr', (command, error) => {
  const { status, stdout, stderr } = sandbox({ 'room.json': ROOM, 'bad.json': { ...ROOM, flor: 'red' } }).run(
    command,
  );
  expect([status, JSON.parse(stdout)]).toMatchObject([2, { passed: false, errors: [error] }]);
  expectFaults(stderr, fault(error.code));
});

test('with --json, an error in one scene is listed in its outcome', () => {
  const { status, stdout } = sandbox({ 'bad.json': { ...ROOM, flor: 'red' } }).run('test bad.json --json');
  expect([status, JSON.parse(stdout).outcomes]).toMatchObject([
    2,
    [{ status: 'error', errors: [{ code: 'unknown-key', file: 'bad.json', line: 1 }] }],
  ]);
});

test('with --json, an error after the comparison is listed beside its outcomes', () => {
  const box = sandbox();
  box.preload(`require('node:fs').renameSync = () => { throw new TypeError('a bug'); };`);
  const { status, stdout } = box.run('diff room.json room.json --json --junit a.xml');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    2,
    { passed: false, errors: [{ code: 'internal-error' }], outcomes: [{ status: 'same' }] },
  ]);
});

test.each(['render room.json --json', 'check --nonsense -- --json'])('%s prints no JSON', (command) => {
  const { stdout, stderr } = sandbox().run(command);
  expectFaults(stderr, fault('unknown-option'));
  expect(stdout.length).toBe(0);
});

test('an unexpected exception is one line and exit 2', () => {
  const box = sandbox();
  box.preload(`require('node:fs').renameSync = () => { throw new TypeError('two\\nlines'); };`);
  expect(box.run('render room.json')).toMatchObject({
    status: 2,
    stderr: 'gridcast failed unexpectedly: TypeError: two lines\n',
  });
  expect(box.list()).toEqual(['preload.cjs', 'room.json']);
});

test('check reports on every scene and writes nothing', () => {
  const box = sandbox({ 'bad.json': { ...ROOM, flor: 'red' }, 'good.json': ROOM });
  expect(box.run('check good.json').status).toBe(0);
  const { status, stderr } = box.run('check bad.json good.json');
  expect(status).toBe(2);
  expectFaults(stderr, fault('unknown-key', 'bad.json:1', 'flor'));
  expect(stderr).toContain('good.json: ok');
  expect(box.list()).toEqual(['bad.json', 'good.json']);
});

test('init writes a scene that renders, and the schema that it names', () => {
  const box = sandbox({});
  expect(box.run('init new/level').status).toBe(0);
  expect(box.run('render new/level/scene.yaml').status).toBe(0);
  expect(new Set(box.picture('scene.png').data).size).toBeGreaterThan(100);
  const [, schema] = /\$schema=(.*)/.exec(box.read('new/level/scene.yaml').toString());
  expect(JSON.parse(box.read(`new/level/${schema}`)).else.properties).toHaveProperty('map');
});

test.each([
  ['scene.yaml', 2, ['scene.yaml']],
  ['scene.schema.json', 0, ['scene.schema.json', 'scene.yaml']],
])('init keeps a %s that is there', (name, status, files) => {
  const box = sandbox({ [name]: 'mine' });
  expect([box.run('init').status, box.read(name).toString(), box.list()]).toEqual([status, 'mine', files]);
});

test.runIf(process.platform === 'linux')('a working folder that was removed is an error, not a hang', () => {
  const box = sandbox();
  box.preload(
    `const fs = require('node:fs'); fs.mkdirSync('gone'); process.chdir('gone'); process.cwd(); fs.rmdirSync('../gone');`,
  );
  const { status, stderr } = box.run(['render', box.path('room.json'), '-o', 'a/b']);
  expectFaults(stderr, fault('not-a-folder'));
  expect(status).toBe(2);
});

test.each([
  ['render room.json', /folder\. For a \.gif.* use turntable or animate\./],
  ['turntable room.json', /folder\. For a video, end it with \.gif/],
  ['animate room.json --random 2', /folder\. For a video, end it with \.gif/],
  ['map room.json', /for a folder\.\n$/],
  ['diff room.json room.json', /for a folder\.\n$/],
])('%s -o a.jpg suggests only what suits that command', (command, stderr) => {
  expect(sandbox().run(`${command} -o a.jpg`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(stderr),
  });
});

test.each([
  ['--pitch 95', 'pitch', '--pitch'],
  ['--fov 200', 'fov', '--fov'],
  ['--vertical-fov 300', 'verticalFov', '--vertical-fov'],
  ['--time 1e99', 'time', '--time'],
  ['--pose 1e99,1', 'pose', '--pose'],
  ['--door 1,1,0.5', 'door', '--door'],
  ['--pose 0.5,0.5', 'pose', '0.5'],
  ['--pitch 3 --look-at 3,3,1', 'lookAt', 'pitch'],
])('%s, which is checked with the scene, is blamed as an option', (flags, option, word) => {
  const { status, stdout } = sandbox().run(`probe room.json 1,1 --json ${flags}`);
  expect(status).toBe(2);
  expect(JSON.parse(stdout).errors).toMatchObject([{ option, message: expect.stringContaining(word) }]);
});

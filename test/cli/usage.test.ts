import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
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

test('a flag has one form in every command, and docs/commands.md lists it', () => {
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

  const documented = readFileSync(join(ROOT, 'docs/commands.md'), 'utf8').match(/(?<![\w-])--[a-z][\w-]*/g);
  expect(new Set(documented)).toEqual(new Set(flags.map(({ long }) => long)));
});

test('--version is the package version', () => {
  expect(sandbox().run('--version').stdout.toString().trim()).toBe(manifest.version);
});

test.each([
  [[], 'Usage'],
  ['rendr room.json', 'Did you mean render'],
  ['render', 'missing required argument'],
  ['render missing.yaml', 'no such file'],
  ['render room.json --size 320', '1920x1080'],
  ['render room.json --size 16385x1', '16384'],
  ['render room.json --size 9000x10 --scale 2 -o out/a.png', /16,?384/],
  ['render room.json --pose 1,,3', 'x,y,angle'],
  ['render room.json --pose 1,2,1e999', 'x,y,angle'],
  ['render room.json --pose 4.5,3.5,0', 'wall'],
  ['render room.json --fov 180', '180'],
  ['render room.json --fov 0', /fov|field of view/],
  ['render room.json --scale 1.5', 'whole number'],
  ['render room.json -o --watch', 'Expected a path'],
  [['render', 'room.json', '-o', ''], 'Expected a path'],
  ['render room.json -o room.jpg', 'not .jpg'],
  ['turntable room.json -o a.npz', /not \.npz\n.*\.gif, \.apng, \.mp4 or \.webm.*\.npy/],
  ['render room.json other.json -o one.png', 'Name a folder'],
  ['render room.json --shot a --shot b -o one.png', 'Name a folder'],
  ['render room.json --shot a --shot b -o -', 'one image'],
  ['render room.json --shot a --shot b --depth d.png', 'one image'],
  ['render room.json *.yaml', '*.yaml: no file matches'],
  ['render room.json -o a.png --output=b.png', '--output is given twice'],
  ['render room.json --scale 1 --scale 2', '--scale is given twice'],
  ['render room.json --pose 2.5,2.5,0,0.7 --pose 2.5,2.5,0', '--pose is given twice'],
  ['map room.json --shot a --shot b', '--shot is given twice'],
  ['turntable room.json -o out --range 1-2 --range 1-3', '--range is given twice'],
  ['diff room.json room.json --max-pixels 1 --max-pixels 1%', '--max-pixels is given twice'],
  ['test room.json --junit a.xml --junit b.xml', '--junit is given twice'],
  ['check room.json --treat B=wall,B=floor', 'both wall and floor'],
  ['check room.json --treat B=wall --treat B=floor', 'both wall and floor'],
  ['render room.json -o - --watch', 'one image'],
  ['render room.json -o room.json/a.png', 'not a folder'],
  ['turntable room.json', '--output'],
  ['turntable room.json -o out --frames 0', 'whole number'],
  ['turntable room.json -o out --jobs -1', 'whole number'],
  ['turntable room.json -o out --size 9000x10 --scale 2', /16,?384/],
  ['turntable room.json -o out/f##.png', '3 digits'],
  ['turntable room.json -o out --around 3.5,3.5', 'wall'],
])('%s exits 2, says why and writes nothing', (command, reason) => {
  const box = sandbox();
  const { status, stdout, stderr } = box.run(command);
  expect(stderr).toMatch(reason);
  expect(stderr).not.toMatch(/\n\s+at |unexpected/);
  expect([status, stdout.length, box.list()]).toEqual([2, 0, ['room.json']]);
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
  expect(stderr).toMatch(/bad\.json:1:\d+.*flor.*good\.json: ok/s);
  expect(box.list()).toEqual(['bad.json', 'good.json']);
});

test('init writes a scene that renders, and the schema that it names', () => {
  const box = sandbox({});
  expect(box.run('init new/level').status).toBe(0);
  expect(box.run('render new/level/scene.yaml').status).toBe(0);
  expect(new Set(box.picture('scene.png').data).size).toBeGreaterThan(100);
  const [, schema] = /\$schema=(.*)/.exec(box.read('new/level/scene.yaml').toString());
  expect(JSON.parse(box.read(`new/level/${schema}`)).properties).toHaveProperty('map');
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
  expect(stderr).toContain('no folder can be made here');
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

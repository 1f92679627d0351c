// Installs the package outside the checkout. The git install takes the last commit, not the working tree.
// .ci/run puts the package managers on the PATH.

import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, sandbox } from '../cli/sandbox.ts';

const NPM_INSTALL = ['install', '--no-audit', '--no-fund', '--prefer-offline'];

/** `programs` are put first on the PATH: for each name, the program that answers to it. */
function project(programs = {}) {
  const box = sandbox({ 'package.json': { private: true, type: 'module' } });
  // As in a new shell: npm passes its own settings, the checkout's path among them, to the scripts that it runs.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
  );
  mkdirSync(box.path('bin'));
  for (const [name, program] of Object.entries(programs))
    symlinkSync(execFileSync('which', [program], { encoding: 'utf8' }).trim(), box.path(`bin/${name}`));
  env.PATH = box.path('bin') + delimiter + env.PATH;
  env.npm_config_prefix = box.path('prefix');
  const exec = (program, args, cwd = '.') =>
    execFileSync(program, args, { cwd: box.path(cwd), env, encoding: 'utf8', stdio: 'pipe' });
  return { ...box, exec };
}

/** Packs a copy that has no dist/, so that it is built from nothing. */
function pack(box) {
  const filter = (path) => !['node_modules', 'dist', '.git'].some((name) => path === join(ROOT, name));
  cpSync(ROOT, box.path('source'), { recursive: true, filter });
  symlinkSync(join(ROOT, 'node_modules'), box.path('source/node_modules'));
  box.exec('npm', ['pack'], 'source');
  return box.path(`source/${box.list('source').find((name) => name.endsWith('.tgz'))}`);
}

function expectTurntable(box, bin) {
  box.exec(box.path(bin), ['init']);
  const flags = '--frames 60 --size 1920x1080 --jobs 2';
  box.exec(box.path(bin), `turntable scene.yaml -o frames ${flags}`.split(' '));
  box.run(`turntable scene.yaml -o checkout ${flags}`);
  expect(box.list('frames')).toHaveLength(60);
  for (const name of box.list('frames'))
    expect(box.read(`frames/${name}`).equals(box.read(`checkout/${name}`))).toBe(true);
}

const CONSUMER = `
import { type Bitmap, createScene, encodePng, GridcastError, render, type SceneExtension, type SceneInput } from 'gridcast';
import * as core from 'gridcast/core';

const data: SceneInput = { map: ['###', '#.#', '###'], player: { x: 1.5, y: 1.5 } };
const scene = await createScene(data);
const frame: Bitmap = render(scene, { pose: { angle: 90 }, camera: { lens: 'panorama' } });
const png: Uint8Array = encodePng(frame);
// @ts-expect-error: the types are real, not any.
const wrong: SceneInput = { ...data, sideShade: 'dark' };
const painted: SceneInput = { ...data, sky: frame, tiles: { '#': { wall: { file: frame, rect: [0, 0, 8, 8] } } } };
core.render(await core.createScene(painted), { into: new Uint8ClampedArray(320 * 200 * 4), doors: {}, sprites: {} });
// @ts-expect-error: a bitmap is no colour.
const odd: SceneInput = { ...data, background: frame };
const variant: SceneExtension = { extends: 'a.yaml', fog: 'none', camera: { fov: 'none' }, tiles: { a: { wall: frame } } };
const extend = () => createScene(variant);
// @ts-expect-error: only a scene that extends a file may leave out its map.
const part = () => createScene({ fog: 'none' });
const error = await createScene(wrong).catch((thrown: unknown) => thrown);
console.log(frame.width, png[1], error instanceof GridcastError);
`;

test('from a tarball: the command, and the API under strict TypeScript', () => {
  const box = project();
  box.exec('npm', [...NPM_INSTALL, '--ignore-scripts', pack(box)]);
  expectTurntable(box, 'node_modules/.bin/gridcast');
  expect(box.read('node_modules/gridcast/dist/THIRD-PARTY-NOTICES.txt').toString()).toMatch(/^commander \d/m);
  const help = box.exec(box.path('node_modules/.bin/gridcast'), ['--help']);
  expect(readFileSync(/^Manual: (.*)/m.exec(help)[1])).toEqual(box.read('source/docs/guide.md'));
  expect(box.list('node_modules/gridcast/docs')).toEqual(
    box.list('source/docs').filter((name) => name.endsWith('.md')),
  );

  box.write('use.ts', CONSUMER);
  box.write('tsconfig.json', {
    compilerOptions: { strict: true, module: 'nodenext', target: 'es2022', types: [] },
    files: ['use.ts'],
  });
  box.exec(join(ROOT, 'node_modules/.bin/tsc'), []);
  expect(box.exec(process.execPath, ['use.js'])).toBe('320 80 true\n');
});

test("the package is small, holds no path of the builder's, and loads its late libraries", () => {
  const box = project();
  const tarball = pack(box);
  box.exec('npm', [...NPM_INSTALL, '--ignore-scripts', tarball]);
  const filesIn = (folder) =>
    readdirSync(box.path(folder), { recursive: true })
      .map((name) => box.path(join(folder, name)))
      .filter((file) => statSync(file).isFile());
  expect(statSync(tarball).size).toBeLessThan(2.5e6);
  expect(filesIn('node_modules').reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(10e6);
  const paths = [box.path('source'), ROOT];
  const holdsPath = (file) => paths.some((path) => readFileSync(file).includes(path));
  expect(filesIn('node_modules/gridcast').filter(holdsPath)).toEqual([]);

  box.write('poses.csv', 'x,y,angle\n1.5,1.5,0\n');
  for (const command of [
    'init --samples',
    'test scenes/*.json --update',
    'animate scenes/minimal.json --poses poses.csv -o film.gif',
    'view scenes/crypt.yaml -o crypt.html',
  ])
    box.exec(box.path('node_modules/.bin/gridcast'), command.split(' '));
  expect(box.list()).toEqual(expect.arrayContaining(['snapshots', 'film.gif', 'crypt.html']));
});

const [GLOBAL, LOCAL, GIT] = readFileSync(join(ROOT, 'README.md'), 'utf8').match(/^npm install [^#\n]*/gm);

function follow(box, line, clone) {
  const [program, ...args] = line.trim().split(' ');
  box.exec(
    program,
    args.map((word) => word.replace('/path/to/gridcast', clone)),
  );
}

describe.each(['npm-11', 'npm-12'])("the README's lines, with %s", (npm) => {
  test('from a tarball, globally and in a project', () => {
    const box = project({ npm, node: 'node-newest' });
    pack(box);
    follow(box, GLOBAL, box.path('source'));
    expectTurntable(box, 'prefix/bin/gridcast');
    follow(box, LOCAL, box.path('source'));
    expect(() => box.exec(box.path('node_modules/.bin/gridcast'), ['render', '*.yaml'])).not.toThrow();
  });

  test('as a git dependency', () => {
    const box = project({ npm, node: 'node-newest' });
    follow(box, GIT, resolve(ROOT));
    expectTurntable(box, 'node_modules/.bin/gridcast');
  });
});

test('from a tarball, with pnpm', () => {
  const box = project();
  box.exec('pnpm-10', ['add', pack(box)]);
  expectTurntable(box, 'node_modules/.bin/gridcast');
});

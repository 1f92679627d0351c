// .ci/run puts the other engines on the PATH.

import { spawn, spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, ROOT, roomWith, sandbox, shippedScenes, until } from '../cli/sandbox.ts';

const ENGINES = ['node-oldest', 'node-oldest-22', 'node-newest', 'bun'];
const CASES = join(ROOT, '../shared/cases');
const CRYPT = join(ROOT, 'scenes/crypt.yaml');

/** All that one command writes and prints. */
function resultOf(engine, args, files = {}) {
  const box = sandbox(files);
  const { error, status, stdout, stderr } = spawnSync(engine, [BIN, ...args], {
    cwd: box.path('.'),
    maxBuffer: 1 << 26,
  });
  expect({ error, status }, `${engine}: ${stderr}`).toEqual({ error: undefined, status: 0 });
  return {
    files: box.digests('.'),
    stdout: stdout.length > 0 && hash('sha1', stdout),
    // Times and rates vary, but no engine may add a warning.
    messageLines: stderr.toString().split('\n').length,
  };
}

function agreedResult(args, files = {}) {
  const expected = resultOf(process.execPath, args, files);
  for (const engine of ENGINES) expect(resultOf(engine, args, files), engine).toEqual(expected);
  return expected;
}

const count = ({ files }) => Object.keys(files).length;

test('every shipped scene, and their record', () => {
  expect(count(agreedResult(['render', ...shippedScenes()]))).toBe(shippedScenes().length + 1);
});

test('every shipped shot', () => {
  const goldens = readdirSync(join(ROOT, 'snapshots'), { recursive: true }).filter((name) =>
    /\.png$/.test(name),
  );
  expect(count(agreedResult(['test', ...shippedScenes(), '--update']))).toBe(goldens.length);
});

test('the core cases, and their record', () => {
  const names = readdirSync(CASES).filter((name) => /^core-.*\.json$/.test(name));
  expect(count(agreedResult(['render', ...names.map((name) => join(CASES, name))]))).toBe(names.length + 1);
});

test('a turntable, at 1 and 2 jobs', () => {
  const turn = [
    'turntable',
    join(CASES, 'speed/hall.json'),
    ...'--size 1920x1080 --frames 77 -o out'.split(' '),
  ];
  const result = agreedResult([...turn, '--jobs', '2']);
  expect(count(result)).toBe(78);
  expect(resultOf(process.execPath, [...turn, '--jobs', '1'])).toEqual(result);
});

test('a path with depths, labels and cameras, at 2 jobs', () => {
  const flags =
    '--frames 60 --size 1280x720 --jobs 2 -o rgb --depth depth --labels ids --transforms cameras.json';
  expect(count(agreedResult(['animate', CRYPT, ...flags.split(' ')]))).toBe(3 * 60 + 2 + 3);
});

test.each([
  ['film.gif', { files: { 'film.gif': expect.any(String) } }],
  ['-', { stdout: expect.any(String) }],
])('a long turn with -o %s', (output, written) => {
  const flags = '--size 48x32 --frames 1100 --jobs 2 -o';
  expect(agreedResult(['turntable', CRYPT, ...flags.split(' '), output])).toMatchObject(written);
});

test.each([false, true])('a JPEG texture, progressive: %s', async (progressive) => {
  const photo = await sharp(join(ROOT, 'docs/images/courtyard.png')).jpeg({ progressive }).toBuffer();
  const files = { 'photo.jpg': photo, 'room.json': roomWith('photo.jpg') };
  expect(agreedResult(['render', 'room.json', '--size', '640x400'], files).files).toHaveProperty([
    'room.png',
  ]);
});

test('a map and a probe', () => {
  expect(count(agreedResult(['map', CRYPT]))).toBe(1);
  expect(count(agreedResult(['probe', CRYPT, '100,100', '-o', 'ray.png']))).toBe(1);
});

// It requires an ES module, which Node 22.11 cannot do, and 22.12 does with a warning.
test.each(ENGINES.filter((name) => name !== 'bun'))(
  'view opens a browser with no warning, in %s',
  async (engine) => {
    const box = sandbox({});
    writeFileSync(box.path('browser'), '#!/bin/sh\ntouch opened\n', { mode: 0o755 });
    const env = {
      PATH: process.env.PATH,
      GRIDCAST_BUILT: '1',
      BROWSER: box.path('browser'),
      XDG_STATE_HOME: box.path('.'),
    };
    const child = spawn(engine, [BIN, 'view', CRYPT], { cwd: box.path('.'), env });
    onTestFinished(() => void child.kill('SIGINT'));
    const messages = text(child.stderr);
    await until(() => expect(existsSync(box.path('opened'))).toBe(true));
    child.kill('SIGINT');
    expect((await messages).trim().split('\n')).toHaveLength(1);
  },
);

// Runs the built command in a folder of its own, as a user would.

import { spawn, spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { expect, onTestFinished, vi } from 'vitest';
import { expectFaults } from '../faults.ts';
import { sweep } from '../sweep.ts';
import { runInThread } from './run-in-thread.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'bin/gridcast.cjs');

/** A room with a pillar at (4, 3). */
export const ROOM = {
  map: ['#########', '#.......#', '#.......#', '#...#...#', '#.......#', '#.......#', '#########'],
  tiles: { '#': { wall: 'bricks' }, '.': {} },
  floor: 'stone',
  player: { x: 2.5, y: 3.5, angle: 20 },
  camera: { width: 64, height: 40 },
};

export function roomWith(wall) {
  return { ...ROOM, tiles: { ...ROOM.tiles, '#': { wall } } };
}

/** A PNG of one colour that gridcast did not write. */
export function foreignPng(red = 200) {
  const png = new PNG({ width: 1, height: 1 });
  png.data.set([red, 0, 0, 255]);
  return PNG.sync.write(png);
}

/** Whether a file is one of the hidden ones in which gridcast records a dataset. */
export function isRecord(path) {
  return /(^|\/)\.gridcast-[^/]*\.(json|stamps)$/.test(path);
}

/** A command exited with 2, and printed just these faults. test/faults.ts makes them. */
export function expectFailure({ status, stderr }, ...faults) {
  expectFaults(stderr, ...faults);
  expect(status).toBe(2);
}

/** More frames than a test waits for. */
export const MANY_FRAMES = 1_000_000;

export function until(check) {
  return vi.waitFor(check, { timeout: 30_000, interval: 10 });
}

/** Node reads extra certificates as it starts, which can take as long as a command. gridcast needs none. */
export function environment() {
  return { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
}

/** Only what a program needs to start. vitest knows a CI runner by any of some sixty variables, and then writes no snapshots. */
export function bareEnvironment() {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(PATH|HOME|SYSTEMROOT|TE?MP)/i.test(name)),
  );
}

function isOutsideTest() {
  return /[\\/]test[\\/]outside[\\/]/.test(expect.getState().testPath);
}

/** A folder holding `files` (text, bytes, or an object as JSON) that lasts for one test. */
export function sandbox(files = { 'room.json': ROOM }) {
  const folder = mkdtempSync(join(tmpdir(), 'gridcast-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const path = (name) => join(folder, name);
  const nodeFlags = [];
  const argv = (command) => [...nodeFlags, BIN, ...(Array.isArray(command) ? command : command.split(' '))];

  const box = {
    path,
    read: (name) => readFileSync(path(name)),
    picture: (name) => PNG.sync.read(box.read(name)),
    list: (name = '.') => readdirSync(path(name)).sort(),
    /** A checksum of each file in a folder and below it, by name. */
    digests: (name) =>
      Object.fromEntries(
        readdirSync(path(name), { recursive: true })
          .filter((file) => statSync(path(join(name, file))).isFile())
          .map((file) => [file.replaceAll(sep, '/'), hash('sha1', box.read(join(name, file)))]),
      ),
    write(name, content) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content.constructor === Object ? JSON.stringify(content) : content);
    },
    /** Runs this CommonJS code first, on every thread of later commands. */
    preload(code) {
      box.write('preload.cjs', code);
      nodeFlags.push('--require', path('preload.cjs'));
    },
    /** Runs a command to its end. The quick form saves starting a process, unless code is preloaded. */
    run(command) {
      const options = { cwd: folder, env: environment(), timeout: 50_000 };
      const { status, stdout, stderr } = sweep(nodeFlags.length > 0 || isOutsideTest(), true)
        ? spawnSync(process.execPath, argv(command), options)
        : runInThread(argv(command), options);
      return { status, stdout, stderr: stderr.toString() };
    },
    start(command) {
      const child = spawn(process.execPath, argv(command), { cwd: folder, env: environment() });
      const running = { child, stderr: '', ended: once(child, 'close') };
      child.stderr.on('data', (text) => {
        running.stderr += text;
      });
      onTestFinished(async () => {
        child.kill('SIGKILL');
        await running.ended;
      });
      return running;
    },
  };
  for (const [name, content] of Object.entries(files)) box.write(name, content);
  return box;
}

/** The first run that is about to give a file this name writes `held`, and waits for `go`. */
export function holdBefore(box, name) {
  box.preload(`const fs = require('node:fs'), { renameSync } = fs;
    fs.renameSync = (from, to) => {
      if (require('node:path').basename(to) === '${name}' && !fs.existsSync('held')) {
        fs.writeFileSync('held', '');
        while (!fs.existsSync('go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }
      renameSync(from, to);
    };`);
}

/** The paths of the scenes that ship with the package. */
export function shippedScenes() {
  const names = readdirSync(join(ROOT, 'scenes')).filter((name) => /\.(json|yaml)$/.test(name));
  return names.map((name) => join(ROOT, 'scenes', name));
}

/** To preload: each worker adds a dot to the file `workers`. */
export const COUNT_WORKERS = `if (!require('node:worker_threads').isMainThread) require('node:fs').appendFileSync('workers', '.');`;

// Builds version 0.1.0 from git, and measures today's build beside it on that version's own scenes.

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { program } from 'commander';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import sharp from 'sharp';
import { inScratchFolder, LAUNCHER, type Row, race, ratio, run, timed } from './measure.ts';

const COMMIT = '88d0947';
const REPOSITORY = join(import.meta.dirname, '..');
const FOLDER = join(REPOSITORY, 'node_modules/.cache', `gridcast-${COMMIT}`);

const ROUNDS = 3;
const CHECKED_FRAMES = 3;
const FULL_HD = ['--size', '1920x1080'];

/** The path of a file in the released version. The first call builds that version, and later runs reuse the build. */
export function releasedFile(path: string): string {
  const finished = join(FOLDER, 'built');
  if (!existsSync(finished)) {
    if (spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: REPOSITORY }).status !== 0) {
      program.error(
        `This suite builds commit ${COMMIT} (version 0.1.0), which git cannot find here.\n` +
          'Run it in a full clone (`git fetch --unshallow` completes a shallow one), or choose other suites with --only.',
        { exitCode: 2 },
      );
    }
    console.error(`building ${COMMIT} in ${FOLDER}`);
    rmSync(FOLDER, { recursive: true, force: true });
    mkdirSync(FOLDER, { recursive: true });
    const archive = execFileSync('git', ['archive', COMMIT], { cwd: REPOSITORY, maxBuffer: Infinity });
    execFileSync('tar', ['-x'], { cwd: FOLDER, input: archive });
    execFileSync('npm', ['ci', '--include=dev', '--ignore-scripts'], { cwd: FOLDER });
    execFileSync('npm', ['run', 'build'], { cwd: FOLDER });
    writeFileSync(finished, '');
  }
  return join(FOLDER, path);
}

/** Node's arguments for the same one-job turntable in each version: the released one first. */
function turntables(scene: string, frames: number, flags: readonly string[]): string[][] {
  const args = ['turntable', scene, '--frames', `${frames}`, '--jobs', '1', ...flags];
  return [releasedFile('bin/gridcast.cjs'), LAUNCHER].map((launcher) => [launcher, ...args]);
}

function filesIn(folder: string): string[] {
  return readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
}

/** A time means nothing if the two sides did different work. */
function assertSame(what: string, [first, ...others]: readonly Buffer[]): void {
  if (first.length === 0 || others.some((other) => !other.equals(first)))
    throw new Error(`${what}: the outputs differ`);
}

function decodedFrames(command: readonly string[]): Promise<Buffer> {
  return inScratchFolder(async (folder) => {
    run(process.execPath, [...command, '-o', folder]);
    return Buffer.concat(await Promise.all(filesIn(folder).map((file) => sharp(file).raw().toBuffer())));
  });
}

/**
 * Checks on a few frames that both versions draw the same pixels. The scene's panels are left out, since they now
 * block light, and they did not in 0.1.0.
 */
function checkPixels(
  scene: string,
  flags: readonly string[],
  pixelsOf: (command: readonly string[]) => Buffer | Promise<Buffer>,
): Promise<void> {
  return inScratchFolder(async (folder) => {
    const data = load(readFileSync(releasedFile(scene), 'utf8'), { schema: CORE_SCHEMA.withTags(mergeTag) });
    const file = join(folder, 'scene.json');
    writeFileSync(
      file,
      JSON.stringify(data, (key, value) => (key === 'panel' ? undefined : value)),
    );
    const [theirs, ours] = turntables(file, CHECKED_FRAMES, flags);
    assertSame([scene, ...flags].join(' '), [await pixelsOf(theirs), await pixelsOf(ours)]);
  });
}

/** Gives a row for the speed, and one for the size of the files. */
async function pngFrames(scene: string, frames: number, flags: readonly string[] = []): Promise<Row[]> {
  const what = [`${basename(scene)}, ${frames} frames at 1080p`, ...flags].join(' ');
  await checkPixels(scene, [...FULL_HD, ...flags], decodedFrames);

  const kibibytes: number[] = [];
  const [theirs, ours] = await race(
    ROUNDS,
    ...turntables(releasedFile(scene), frames, [...FULL_HD, ...flags]).map(
      (command, side) => () =>
        inScratchFolder(async (folder) => {
          const time = await timed(() => run(process.execPath, [...command, '-o', folder]));
          kibibytes[side] = filesIn(folder).reduce((sum, file) => sum + statSync(file).size / 1024, 0);
          return time;
        }),
    ),
  );
  return [
    ratio(`${what}: released ÷ ours`, theirs / frames, ours / frames, 'ms', { atLeast: 1.4 }),
    ratio('their file size, ours ÷ released', kibibytes[1] / frames, kibibytes[0] / frames, 'KiB', {
      atMost: 1.1,
    }),
  ];
}

async function rawFrames(scene: string, frames: number): Promise<Row> {
  const what = `${basename(scene)}, ${frames} raw frames at 64x64`;
  const flags = ['--size', '64x64', '--raw', '-o', '-'];
  await checkPixels(scene, flags, (command) => execFileSync(process.execPath, command, { stdio: 'pipe' }));
  const [theirs, ours] = await race(
    ROUNDS,
    ...turntables(releasedFile(scene), frames, flags).map(
      (command) => () => timed(() => run(process.execPath, command)),
    ),
  );
  return ratio(`${what}: released ÷ ours`, theirs / frames, ours / frames, 'ms', { atLeast: 1.5 });
}

/** It needs Linux's `taskset`, which limits a process to the given cores. */
async function largeStill(name: string, scene: string): Promise<Row> {
  const what = `${name}, one 4K still with --samples 4`;
  const render = ['render', scene, '--size', '3840x2160', '--samples', '4'];
  const files: Buffer[] = [];
  const onCores = (cores: string) => () =>
    inScratchFolder(async (folder) => {
      const command = ['-c', cores, process.execPath, LAUNCHER, ...render, '-o', folder];
      const time = await timed(() => run('taskset', command));
      files.push(readFileSync(filesIn(folder)[0]));
      return time;
    });
  const [one, two] = await race(5, onCores('0'), onCores('0,1'));
  assertSame(what, files);
  return ratio(`${what}: speed on two cores ÷ on one`, one, two, 'ms', { atLeast: 1.6 });
}

export async function* released(): AsyncGenerator<Row> {
  yield* await pngFrames('scenes/crypt.yaml', 360);
  yield* await pngFrames('scenes/courtyard.yaml', 360);
  for (const scene of ['bench/hall.json', 'scenes/crypt.yaml']) {
    yield* await pngFrames(scene, 96, ['--samples', '2']);
    yield* await pngFrames(scene, 36, ['--samples', '4']);
  }
  yield await rawFrames('bench/hall.json', 24_000);
  yield await rawFrames('scenes/crypt.yaml', 8000);
  yield await rawFrames('scenes/maze.yaml', 16_000);
  yield await largeStill('crypt.yaml', releasedFile('scenes/crypt.yaml'));
  yield await largeStill(
    "today's crypt.yaml, which has the smooth filter",
    join(REPOSITORY, 'scenes/crypt.yaml'),
  );
}

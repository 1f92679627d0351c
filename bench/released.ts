// Builds version 0.2.0 from git, and measures today's build beside it on that version's own scenes.

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { program } from 'commander';
import sharp from 'sharp';
import { writePhotoHall } from './looks.ts';
import { inScratchFolder, LAUNCHER, type Row, race, ratio, run, timed } from './measure.ts';

const COMMIT = 'aa3107e';
const REPOSITORY = join(import.meta.dirname, '..');
const FOLDER = join(REPOSITORY, 'node_modules/.cache', `gridcast-${COMMIT}`);

const ROUNDS = 3;
const CHECKED_FRAMES = 3;
const FRAMES = 240;

/** The path of a file in the released version. The first call builds that version, and later runs reuse the build. */
export function releasedFile(path: string): string {
  const finished = join(FOLDER, 'built');
  if (!existsSync(finished)) {
    if (spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: REPOSITORY }).status !== 0) {
      program.error(
        `This suite builds commit ${COMMIT} (version 0.2.0), which git cannot find here.\n` +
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
    const frames = filesIn(folder).filter((file) => file.endsWith('.png'));
    return Buffer.concat(await Promise.all(frames.map((file) => sharp(file).raw().toBuffer())));
  });
}

interface Turn {
  readonly scene: string;
  readonly frames?: number;
  readonly flags: string;
  /** The name of a video, in place of numbered frames. */
  readonly video?: string;
  readonly timesAsFast: number;
}

/** Gives a row for the speed, and one for the size of the files. It first checks on a few frames that the pixels are equal. */
async function* compareTurn({
  scene,
  frames = FRAMES,
  flags,
  video,
  timesAsFast,
}: Turn): AsyncGenerator<Row> {
  const what = `${basename(scene)}, ${frames} frames ${flags}${video ? ` -o ${video}` : ''}`;
  const [theirCheck, ourCheck] = turntables(scene, CHECKED_FRAMES, flags.split(' '));
  assertSame(what, [await decodedFrames(theirCheck), await decodedFrames(ourCheck)]);

  const kibibytes: number[] = [];
  const [theirs, ours] = await race(
    ROUNDS,
    ...turntables(scene, frames, flags.split(' ')).map(
      (command, side) => () =>
        inScratchFolder(async (folder) => {
          const time = await timed(() =>
            run(process.execPath, [...command, '-o', join(folder, video ?? '')]),
          );
          kibibytes[side] = filesIn(folder).reduce((sum, file) => sum + statSync(file).size / 1024, 0);
          return time;
        }),
    ),
  );
  yield ratio(`${what}: released ÷ ours`, theirs / frames, ours / frames, 'ms', { atLeast: timesAsFast });
  yield ratio('their size, ours ÷ released', kibibytes[1] / frames, kibibytes[0] / frames, 'KiB', {
    atMost: video ? 1 : 1.03,
  });
}

/** It needs Linux's `taskset`, which limits a process to the given cores. */
async function largeStill(scene: string): Promise<Row> {
  const what = `${basename(scene)}, one 4K still with --samples 4`;
  const render = ['render', scene, '--size', '3840x2160', '--samples', '4'];
  const files: Buffer[] = [];
  const onCores = (cores: string) => () =>
    inScratchFolder(async (folder) => {
      const command = ['-c', cores, process.execPath, LAUNCHER, ...render, '-o', join(folder, 'still.png')];
      const time = await timed(() => run('taskset', command));
      files.push(readFileSync(join(folder, 'still.png')));
      return time;
    });
  const [one, two] = await race(5, onCores('0'), onCores('0,1'));
  assertSame(what, files);
  return ratio(`${what}: speed on two cores ÷ on one`, one, two, 'ms', { atLeast: 1.6 });
}

export async function* released(): AsyncGenerator<Row> {
  const [starter, photoHall] = ['starter', 'photos'].map(releasedFile);
  for (const folder of [starter, photoHall]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
  }
  run(process.execPath, [releasedFile('bin/gridcast.cjs'), 'init', starter]);
  const [crypt, hall] = ['scenes/crypt.yaml', 'bench/hall.json'].map(releasedFile);
  // The versions draw a built-in sky alike only under a sun at 135°.
  const courtyard = releasedFile('courtyard.yaml');
  const written = readFileSync(releasedFile('scenes/courtyard.yaml'), 'utf8');
  writeFileSync(courtyard, written.replace('angle: 150', 'angle: 135'));
  const samples = [join(starter, 'scene.yaml'), crypt, courtyard];

  const turns: Turn[] = [
    ...samples.map((scene) => ({
      scene,
      flags: '--size 1920x1080',
      timesAsFast: scene === courtyard ? 1.7 : 2,
    })),
    { scene: await writePhotoHall(photoHall), flags: '--size 1920x1080 --filter smooth', timesAsFast: 1.25 },
    ...samples.map((scene) => ({ scene, flags: '--size 480x270', timesAsFast: 1.4 })),
    ...[hall, ...samples].map((scene) => ({
      scene,
      flags: '--size 1920x1080 --filter nearest',
      timesAsFast: 1,
    })),
    { scene: crypt, frames: 150, flags: '--size 616x346', video: 'turn.gif', timesAsFast: 2.2 },
  ];
  for (const turn of turns) yield* compareTurn(turn);
  yield await largeStill(crypt);
}

// Comparing frames, beside other image-diff tools.

import { copyFileSync, cpSync, linkSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ODiffServer } from 'odiff-bin';
import { STARTER_SCENE } from '../src/cli/starter-scene.ts';
import {
  gridcast,
  inScratchFolder,
  peakMegabytes,
  type Row,
  race,
  ratio,
  run,
  timed,
  type Workload,
} from './measure.ts';

const FRAMES = 120;
/** One frame in this many differs. */
const CHANGE_EVERY = 12;
const EDITED_FRAMES = 30;
const DIFFERENT = 1;
const ODIFF_DIFFERENT = 22;
const PIXELMATCH = join(import.meta.dirname, 'pixelmatch-pair.mjs');
/** The program itself, which its package's install script puts here. */
const ODIFF = join(import.meta.dirname, '../node_modules/odiff-bin/bin/odiff.exe');

/** Fills both folders, and returns the names of the frames. A changed frame is the next one of the turn. */
function writeFrames(scene: string, expected: string, actual: string): string[] {
  gridcast(['turntable', scene, '-o', expected, '--size', '1920x1080', '--frames', `${FRAMES}`]);
  cpSync(expected, actual, { recursive: true });
  const names = readdirSync(expected).sort();
  for (let index = 0; index < FRAMES; index += CHANGE_EVERY) {
    copyFileSync(join(expected, names[index + 1]), join(actual, names[index]));
  }
  return names;
}

/** A new folder with each of `folder`'s files ten times. */
function tenfold(folder: string): string {
  const larger = `${folder}-tenfold`;
  mkdirSync(larger);
  for (const name of readdirSync(folder)) {
    for (let copy = 0; copy < 10; copy++) linkSync(join(folder, name), join(larger, `${copy}-${name}`));
  }
  return larger;
}

/** One odiff server compares every pair, and writes a diff image for each that differs. Its start is timed, as ours is. */
async function odiffFolders(
  folders: readonly string[],
  names: readonly string[],
  output: string,
): Promise<void> {
  const server = new ODiffServer(ODIFF);
  for (const name of names)
    await server.compare(join(folders[0], name), join(folders[1], name), join(output, name), {
      threshold: 0,
    });
  // Its library then warns that the server exited unexpectedly.
  server.stop();
}

/** Both sides must write a diff image for each of the `changed` pairs. */
async function againstOdiff(
  what: string,
  folders: readonly string[],
  changed: number,
  atMost: number,
): Promise<Row> {
  const names = readdirSync(folders[0]);
  const timeWriting = (compare: (output: string) => unknown): Promise<number> =>
    inScratchFolder(async (output) => {
      const ms = await timed(() => compare(output));
      const written = readdirSync(output).length;
      if (written !== changed)
        throw new Error(`${what}: ${written} diff images were written, not ${changed}`);
      return ms;
    });
  const [ours, theirs] = await race(
    3,
    () => timeWriting((output) => gridcast(['diff', ...folders, '-o', output], DIFFERENT)),
    () => timeWriting((output) => odiffFolders(folders, names, output)),
  );
  return ratio(`${what}: diff ÷ odiff's server`, ours, theirs, 'ms', { atMost });
}

/** Two folders of the starter scene's frames, before and after an edit of its text. */
function editedFrames(folder: string, edit: string, from: string, to: string): string[] {
  const scene = join(folder, `${edit}.yaml`);
  return [STARTER_SCENE, STARTER_SCENE.replace(from, to)].map((text, side) => {
    const frames = join(folder, `${edit}-${side}`);
    writeFileSync(scene, text);
    // The camera turns so little that every frame shows the edit.
    const poses = Array.from({ length: EDITED_FRAMES }, (_, index) => `5.5,5.5,${75 + index}\n`);
    writeFileSync(`${frames}.csv`, ['x,y,angle\n', ...poses].join(''));
    gridcast(['animate', scene, '--poses', `${frames}.csv`, '-o', frames, '--size', '1920x1080']);
    return frames;
  });
}

async function measure(scene: string, folder: string): Promise<Row[]> {
  const folders = [join(folder, 'expected'), join(folder, 'actual')];
  const names = writeFrames(scene, folders[0], folders[1]);
  const pair = (index: number): string[] => folders.map((side) => join(side, names[index]));
  const [ourPair, pixelmatchPair, odiffPair] = await race(
    7,
    () => timed(() => gridcast(['diff', ...pair(0)], DIFFERENT)),
    () => timed(() => run(process.execPath, [PIXELMATCH, ...pair(0)], DIFFERENT)),
    () => timed(() => run(ODIFF, [...pair(0), '--threshold=0'], ODIFF_DIFFERENT)),
  );
  const [more, fewer] = [folders.map(tenfold), folders].map((sides) =>
    peakMegabytes(['diff', ...sides], DIFFERENT),
  );
  return [
    await againstOdiff(
      `${EDITED_FRAMES} wholly changed pairs`,
      editedFrames(folder, 'ambient', '#484860', '#686880'),
      EDITED_FRAMES,
      0.5,
    ),
    await againstOdiff(
      `${EDITED_FRAMES} pairs with few changed pixels`,
      editedFrames(folder, 'barrel', 'height: 0.6', 'height: 0.62'),
      EDITED_FRAMES,
      0.5,
    ),
    await againstOdiff(
      `${FRAMES} pairs of which ${FRAMES / CHANGE_EVERY} differ`,
      folders,
      FRAMES / CHANGE_EVERY,
      1 / 3,
    ),
    ratio('one changed pair ÷ pixelmatch with pngjs', ourPair, pixelmatchPair, 'ms', { atMost: 1 }),
    ratio('one changed pair ÷ odiff', ourPair, odiffPair, 'ms', { atMost: 1.6 }),
    ratio(`diff's peak memory, ${10 * FRAMES} pairs ÷ ${FRAMES}`, more, fewer, 'MB', { atMost: 1.25 }),
  ];
}

/** The largest map, with another seed. */
async function review(folder: string): Promise<Row> {
  const mazes = [1, 2].map((seed) => {
    const file = join(folder, `maze-${seed}.json`);
    writeFileSync(file, JSON.stringify({ map: { maze: { width: 4096, height: 4096, seed } } }));
    return file;
  });
  const [reviewed, drawn] = await race(
    3,
    () => timed(() => gridcast(['diff', ...mazes], DIFFERENT)),
    () => timed(() => mazes.map((maze) => gridcast(['render', maze, '-o', `${maze}.png`]))),
  );
  return ratio('reviewing two 4,096² mazes ÷ rendering both', reviewed, drawn, 'ms');
}

export async function* diff({ scene }: Workload): AsyncGenerator<Row> {
  yield* await inScratchFolder((folder) => measure(scene, folder));
  yield await inScratchFolder(review);
}

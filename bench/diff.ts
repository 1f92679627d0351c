// Comparing frames, beside other image-diff tools.

import { copyFileSync, cpSync, linkSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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

async function measure(scene: string, folder: string): Promise<Row[]> {
  const folders = [join(folder, 'expected'), join(folder, 'actual')];
  const names = writeFrames(scene, folders[0], folders[1]);
  const pair = (index: number): string[] => folders.map((side) => join(side, names[index]));
  const odiff = (index: number): string =>
    run(ODIFF, [...pair(index), '--threshold=0'], index % CHANGE_EVERY === 0 ? ODIFF_DIFFERENT : 0);

  const [ourFolders, odiffFolders] = await race(
    3,
    () => timed(() => gridcast(['diff', ...folders], DIFFERENT)),
    () => timed(() => names.map((_, index) => odiff(index))),
  );
  const [ourPair, pixelmatchPair, odiffPair] = await race(
    7,
    () => timed(() => gridcast(['diff', ...pair(0)], DIFFERENT)),
    () => timed(() => run(process.execPath, [PIXELMATCH, ...pair(0)], DIFFERENT)),
    () => timed(() => odiff(0)),
  );
  const [more, fewer] = [folders.map(tenfold), folders].map((sides) =>
    peakMegabytes(['diff', ...sides], DIFFERENT),
  );
  return [
    ratio(
      `odiff ÷ diff, ${FRAMES} pairs of which ${FRAMES / CHANGE_EVERY} differ`,
      odiffFolders,
      ourFolders,
      'ms',
      { atLeast: 3 },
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

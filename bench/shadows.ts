// What the sun's shadows cost to bake: in a first frame, under a sprite that moves, and in a crowd.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { createScene, render, type SceneInput } from '../src/api/index.ts';
import { randomStream } from '../src/base/math/random.ts';
import { inScratchFolder, LAUNCHER, type Row, race, ratio, run, timed } from './measure.ts';
import { releasedFile } from './released.ts';

const COURTYARD = 'scenes/courtyard.yaml';
const FRAMES = 120;
const CROWD = 1000;

/** It crosses the garden in the four seconds of the courtyard's path. */
const WALKER = {
  texture: 'cypress',
  height: 1.6,
  shadow: true,
  keys: [
    { time: 0, x: 2.5, y: 12.5 },
    { time: 4, x: 9.5, y: 6.5 },
  ],
};

/** The same command in each version, the released one first, writing into a new folder. */
function bothVersions(args: readonly string[]): (() => Promise<number>)[] {
  return [releasedFile('bin/gridcast.cjs'), LAUNCHER].map(
    (launcher) => () =>
      inScratchFolder((folder) =>
        timed(() => run(process.execPath, [launcher, ...args, '--jobs', '1', '-o', folder])),
      ),
  );
}

async function firstFrame(size: string): Promise<Row> {
  const [node, theirs, ours] = await race(
    11,
    () => timed(() => run(process.execPath, ['-e', '0'])),
    ...bothVersions(['render', releasedFile(COURTYARD), '--size', size]),
  );
  const what = `a first frame of the courtyard at ${size}, less Node's start: released ÷ ours`;
  return ratio(what, theirs - node, ours - node, 'ms', { atLeast: 2 });
}

async function movingShadow(folder: string): Promise<Row> {
  const text = readFileSync(releasedFile(COURTYARD), 'utf8');
  const courtyard = load(text, { schema: CORE_SCHEMA.withTags(mergeTag) }) as SceneInput;
  const file = join(folder, 'walker.json');
  writeFileSync(file, JSON.stringify({ ...courtyard, sprites: [...(courtyard.sprites ?? []), WALKER] }));
  const [theirs, ours] = await race(3, ...bothVersions(['animate', file, '--frames', `${FRAMES}`]));
  const what = 'a frame of the courtyard with a moving shadow sprite: released ÷ ours';
  return ratio(what, theirs / FRAMES, ours / FRAMES, 'ms', { atLeast: 1.6 });
}

/** A first frame of bushes that stand at random in a square with this side. */
async function timeCrowd(count: number, side: number): Promise<number> {
  const random = randomStream(count);
  const place = (): number => 4.5 + (random() - 0.5) * side;
  const scene = await createScene({
    map: Array(9).fill('.........'),
    floor: 'grass',
    sun: { angle: 150, elevation: 30 },
    sprites: Array.from({ length: count }, () => ({
      texture: 'bush',
      x: place(),
      y: place(),
      height: 0.5,
      shadow: true,
    })),
    player: { x: 4.5, y: 8.5, angle: 90 },
    camera: { width: 160, height: 90 },
  });
  return timed(() => render(scene));
}

/** Linear growth would give 4, and quadratic growth 16. */
async function crowd(what: string, side: number): Promise<Row> {
  const [all, quarter] = await race(
    5,
    () => timeCrowd(CROWD, side),
    () => timeCrowd(CROWD / 4, side),
  );
  return ratio(`${CROWD} shadow sprites ${what} ÷ a quarter as many`, all, quarter, 'ms', { atMost: 6 });
}

export async function* shadows(): AsyncGenerator<Row> {
  yield await firstFrame('480x270');
  yield await firstFrame('1920x1080');
  yield await inScratchFolder(movingShadow);
  yield await crowd('at one place', 0);
  yield await crowd('within one cell', 1);
  yield await crowd('within nine cells', 3);
}

// What a change costs: a moved sprite, a new maze, another scene with the same texture, an edit, a far light, a layer.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { createScene, loadScene, render, renderLabels, type Scene } from '../src/api/index.ts';
import { openImage } from '../src/formats/decode.ts';
import { gridcast, inScratchFolder, LAUNCHER, median, type Row, race, ratio, timed } from './measure.ts';

const SCENES = join(import.meta.dirname, '../scenes');
const HALL = JSON.parse(readFileSync(join(import.meta.dirname, 'hall.json'), 'utf8'));
const SMALL = { width: 64, height: 64 };
const ROUNDS = 9;
const SMALL_FRAMES = 500;
const LARGE_FRAMES = 24;
const MAZES = 20;
const PHOTO_SIDE = 4096;

/** Gives the function that draws `count` frames, and returns the milliseconds a frame. */
function frames(count: number, draw: (index: number) => unknown): () => Promise<number> {
  const all = (): void => {
    for (let index = 0; index < count; index++) draw(index);
  };
  all();
  return async () => (await timed(all)) / count;
}

async function movedSprite(): Promise<Row> {
  const crypt = await loadScene(join(SCENES, 'crypt.yaml'), { camera: SMALL });
  // It walks about two tiles ahead of the player, in full view.
  const { x, y, angle } = crypt.player;
  const [east, north] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const ahead = (tiles: number) => ({ x: x + east * tiles, y: y - north * tiles });
  const [moved, unmoved] = await race(
    ROUNDS,
    frames(SMALL_FRAMES, (index) => render(crypt, { sprites: { 0: ahead(2 + index / SMALL_FRAMES) } })),
    frames(SMALL_FRAMES, () => render(crypt)),
  );
  return ratio('a 64x64 frame of the crypt with a sprite moved ÷ unmoved', moved, unmoved, 'ms', {
    atMost: 1.5,
  });
}

async function newMaze(): Promise<Row> {
  const [firsts, laters]: number[][] = [[], []];
  for (let seed = 0; seed < ROUNDS * MAZES; seed++) {
    const start = performance.now();
    const maze = await loadScene(join(SCENES, 'maze.yaml'), { seed, camera: SMALL });
    render(maze);
    firsts.push(performance.now() - start);
    laters.push(await frames(MAZES, () => render(maze))());
  }
  const what = 'scenes/maze.yaml with a new seed, to its first 64x64 frame ÷ a later frame';
  return ratio(what, median(firsts), median(laters), 'ms', { atMost: 100 });
}

/** The milliseconds from the start of `--watch` to its first picture, and from an edit to the next. */
async function watchTimes(file: string, edit: (round: number) => void): Promise<[number, number]> {
  const child = spawn(process.execPath, [LAUNCHER, 'render', file, '-o', `${file}.png`, '--watch']);
  const picture = (): Promise<void> =>
    new Promise((resolve, reject) => {
      child.stderr
        .removeAllListeners('data')
        .on('data', (text) => String(text).includes('watching') && resolve());
      child.once('exit', () => reject(new Error('--watch ended')));
    });
  try {
    const first = await timed(picture);
    let round = 0;
    const [later] = await race(5, () =>
      timed(() => {
        edit(++round);
        return picture();
      }),
    );
    return [first, later];
  } finally {
    if (child.kill()) await once(child, 'exit');
  }
}

async function sharedPhoto(folder: string): Promise<Row[]> {
  const photo = sharp(join(import.meta.dirname, '../docs/images/courtyard.png'));
  await photo.resize(PHOTO_SIDE, PHOTO_SIDE, { fit: 'fill' }).jpeg().toFile(join(folder, 'photo.jpg'));
  const scenes = join(folder, 'scenes');
  mkdirSync(scenes);
  const write = (index: number, angle: number): void => {
    const data = { ...HALL, tiles: { ...HALL.tiles, B: { wall: '../photo.jpg' } }, camera: undefined };
    writeFileSync(
      join(scenes, `${index}.json`),
      JSON.stringify({ ...data, player: { ...HALL.player, angle } }),
    );
  };
  for (let index = 0; index < 10; index++) write(index, 36 * index);
  const one = join(scenes, '0.json');
  const [ten, single] = await race(
    3,
    () =>
      inScratchFolder((goldens) =>
        timed(() => gridcast(['test', scenes, '--update', '--snapshots', goldens])),
      ),
    () => timed(() => gridcast(['render', one, '-o', join(folder, 'one.png')])),
  );
  const [first, edited] = await watchTimes(one, (round) => write(0, round));
  sharp.concurrency(1);
  const [decoded, bySharp] = await race(
    5,
    () => timed(() => openImage(join(folder, 'photo.jpg')).decodeExact()),
    () =>
      timed(() =>
        sharp(readFileSync(join(folder, 'photo.jpg')))
          .ensureAlpha()
          .raw()
          .toBuffer(),
      ),
  );
  return [
    ratio('decoding a 4,096² JPEG ÷ sharp on one thread', decoded, bySharp, 'ms'),
    ratio('test --update of ten scenes that share a 4,096² JPEG ÷ render of one', ten, single, 'ms', {
      atMost: 1.5,
    }),
    ratio('--watch, an edit of the pose in such a scene ÷ the first render', edited, first, 'ms', {
      atMost: 0.1,
    }),
  ];
}

function turn(scene: Scene, draw: typeof render | typeof renderLabels): () => Promise<number> {
  return frames(LARGE_FRAMES, (index) => draw(scene, { pose: { angle: (360 * index) / LARGE_FRAMES } }));
}

export async function* changes(): AsyncGenerator<Row> {
  yield movedSprite();
  yield newMaze();
  yield* await inScratchFolder(sharedPhoto);

  // A light would otherwise dim the rest of the hall, and the two would not draw the same.
  const hall = await createScene(HALL);
  const lit = await createScene({ ...HALL, ambient: 1, lights: [{ x: 1.5, y: 1.5, radius: 2 }] });
  const [light, labels, plain] = await race(
    ROUNDS,
    turn(lit, render),
    turn(hall, renderLabels),
    turn(hall, render),
  );
  yield ratio('the hall with one light far away ÷ with none', light, plain, 'ms', { atMost: 1.1 });
  yield ratio('renderLabels ÷ render, 1080p', labels, plain, 'ms', { atMost: 1.5 });
}

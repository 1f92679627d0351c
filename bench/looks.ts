// What the smooth filter and the sun cost.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import sharp from 'sharp';
import { createScene, loadScene, render, type Scene, type SceneInput } from '../src/api/index.ts';
import { randomStream } from '../src/base/math/random.ts';
import { inScratchFolder, type Row, race, ratio, timed, timeInto } from './measure.ts';

const ROUNDS = 5;
const TURN = 24;
const PHOTO_SIDE = 512;

/** Gives the function that draws one turn in memory, and returns the milliseconds a frame. */
function turn(scene: Scene): () => Promise<number> {
  const into = render(scene);
  const all = (): void => {
    for (let index = 0; index < TURN; index++) render(scene, { pose: { angle: (360 * index) / TURN }, into });
  };
  all();
  return async () => (await timed(all)) / TURN;
}

/** The hall at 640×360, with blurred noise on every surface in place of photographs. */
export async function writePhotoHall(folder: string): Promise<string> {
  const random = randomStream(3);
  const raw = { width: PHOTO_SIDE, height: PHOTO_SIDE, channels: 1 } as const;
  for (const name of ['wall', 'floor', 'ceiling']) {
    const noise = new Uint8Array(PHOTO_SIDE * PHOTO_SIDE).map(() => random() * 256);
    await sharp(noise, { raw })
      .blur(1.5)
      .normalise()
      .toFile(join(folder, `${name}.png`));
  }
  const { map, player } = JSON.parse(readFileSync(join(import.meta.dirname, 'hall.json'), 'utf8'));
  const scene = {
    map: map.map((row: string) => row.replace(/[^.]/g, '#')),
    tiles: { '#': { wall: 'wall.png' } },
    floor: 'floor.png',
    ceiling: 'ceiling.png',
    player,
    camera: { width: 640, height: 360 },
  };
  writeFileSync(join(folder, 'hall.json'), JSON.stringify(scene));
  return join(folder, 'hall.json');
}

async function smoothRows(folder: string): Promise<Row[]> {
  const file = await writePhotoHall(folder);
  const [smooth, sampled] = await race(
    ROUNDS,
    turn(await loadScene(file, { camera: { filter: 'smooth' } })),
    turn(await loadScene(file, { camera: { samples: 4 } })),
  );
  const onDisk = (flags: string) => () =>
    timeInto((into) => [
      'turntable',
      file,
      '-o',
      into,
      '--frames',
      '240',
      '--jobs',
      '1',
      ...flags.split(' '),
    ]);
  const [smoothRun, sampledRun] = await race(3, onDisk('--filter smooth'), onDisk('--samples 4'));
  return [
    ratio('drawing a hall of 512² textures, smooth ÷ 4 samples', smooth, sampled, 'ms', { atMost: 0.6 }),
    ratio('the same for 240 frames on disk', smoothRun, sampledRun, 'ms', { atMost: 0.6 }),
  ];
}

export async function* looks(): AsyncGenerator<Row> {
  yield* await inScratchFolder(smoothRows);
  const text = readFileSync(join(import.meta.dirname, '../scenes/courtyard.yaml'), 'utf8');
  const { sun, ...courtyard } = load(text, { schema: CORE_SCHEMA.withTags(mergeTag) }) as SceneInput;
  for (const filter of ['smooth', 'nearest'] as const) {
    const shaded = { ...courtyard, camera: { ...courtyard.camera, width: 1920, height: 1080, filter } };
    const [sunny, dull] = await race(
      ROUNDS,
      turn(await createScene({ ...shaded, sun })),
      turn(await createScene(shaded)),
    );
    yield ratio(`drawing the courtyard at 1080p, ${filter}, with its sun ÷ without`, sunny, dull, 'ms', {
      atMost: 1.2,
    });
  }
}

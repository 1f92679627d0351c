// What occlusion, flicker, an exposure and reflections cost, beside the same scene without them.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { createScene, render, type Scene, type SceneInput } from '../src/api/index.ts';
import { inScratchFolder, type Row, race, ratio, timed, timeInto } from './measure.ts';

const TURN = 24;
const FRAMES_ON_DISK = 120;
const KEYS = ['occlusion', 'flicker', 'exposure', 'reflect'];

/** One of the project's scenes at 1080p, with none of those keys, and no glow that needs an exposure. */
function plainScene(file: string): SceneInput {
  const written = load(readFileSync(join(import.meta.dirname, file), 'utf8'), {
    schema: CORE_SCHEMA.withTags(mergeTag),
  });
  const text = JSON.stringify(written, (key, value) =>
    KEYS.includes(key) ? undefined : key === 'glow' ? Boolean(value) : value,
  );
  const scene: SceneInput = JSON.parse(text);
  return { ...scene, camera: { ...scene.camera, width: 1920, height: 1080 } };
}

/** The scene with more keys in every light, or in every tile. */
function withEach(scene: SceneInput, names: readonly string[], keys: object): SceneInput {
  const extend = (part: object): object => (Array.isArray(part) ? part.map(extend) : { ...part, ...keys });
  return JSON.parse(JSON.stringify(scene), (key, value) => (names.includes(key) ? extend(value) : value));
}

function reflecting(scene: SceneInput): SceneInput {
  const tiles = Object.entries({ '.': {}, ...scene.tiles });
  return {
    ...scene,
    tiles: Object.fromEntries(tiles.map(([symbol, tile]) => [symbol, { ...tile, reflect: 0.4 }])),
  };
}

const FINISHES: readonly [what: string, add: (scene: SceneInput) => SceneInput, atMost: number][] = [
  ['occlusion', (scene) => ({ ...scene, occlusion: 0.7 }), 1.1],
  ['every light flickering', (scene) => withEach(scene, ['light', 'lights'], { flicker: 0.3 }), 1.1],
  ['an exposure', (scene) => ({ ...scene, exposure: 1.2 }), 1.2],
  ['every floor reflecting', reflecting, 1.7],
];

/** Gives the function that draws one turn in memory, in one second of the scene's time. */
function turn(scene: Scene): () => Promise<number> {
  const into = render(scene);
  const all = (): void => {
    for (let index = 0; index < TURN; index++)
      render(scene, { pose: { angle: (360 * index) / TURN }, time: index / TURN, into });
  };
  all();
  return async () => (await timed(all)) / TURN;
}

function onDisk(scene: SceneInput, file: string): () => Promise<number> {
  writeFileSync(file, JSON.stringify(scene));
  const flags = ['--frames', `${FRAMES_ON_DISK}`, '--jobs', '1'];
  return async () =>
    (await timeInto((folder) => ['turntable', file, '-o', folder, ...flags])) / FRAMES_ON_DISK;
}

async function rowsOf(name: string, plain: SceneInput, folder: string): Promise<Row[]> {
  const finishes = FINISHES.filter(([, add]) => JSON.stringify(add(plain)) !== JSON.stringify(plain));
  const scenes = [plain, ...finishes.map(([, add]) => add(plain))];
  const drawn = await race(5, ...(await Promise.all(scenes.map((scene) => createScene(scene)))).map(turn));
  const written = await race(
    3,
    ...scenes.map((scene, index) => onDisk(scene, join(folder, `${index}.json`))),
  );
  return finishes.flatMap(([what, , atMost], index) => [
    ratio(`${name} at 1080p, a frame on disk, with ${what} ÷ without`, written[index + 1], written[0], 'ms', {
      atMost,
    }),
    ratio('the same, drawn in memory', drawn[index + 1], drawn[0], 'ms'),
  ]);
}

export async function* finishes(): AsyncGenerator<Row> {
  const crypt = plainScene('../scenes/crypt.yaml');
  const scenes: Record<string, SceneInput> = {
    'the crypt': crypt,
    'the crypt, nearest': { ...crypt, camera: { ...crypt.camera, filter: 'nearest' } },
    'the courtyard': plainScene('../scenes/courtyard.yaml'),
    'the unlit hall': plainScene('hall.json'),
  };
  for (const [name, scene] of Object.entries(scenes))
    yield* await inScratchFolder((folder) => rowsOf(name, scene, folder));
}

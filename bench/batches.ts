// A game of forty levels, with a thumbnail and a GIF of each.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gridcast, inScratchFolder, type Row, race, ratio, timed } from './measure.ts';

const ROUNDS = 3;
const LEVELS = 40;
const SAMPLES = join(import.meta.dirname, '../scenes');
const DRAWN = ['crypt', 'courtyard', 'dungeon'];
const SIZES = ['320x180', '320x200', '480x270', '256x192'];
const WALLS = ['bricks', 'stone', 'mossy'];
const THUMBNAIL = ['--size', '160x100'];
const TURN = ['--frames', '60'];

/** What the mazes share: two textures from files, and a lamp. */
const COMMON = {
  textures: { mural: 'art/mural.png', tapestry: 'art/tapestry.png' },
  props: { lamp: { sprite: { texture: 'brazier', height: 0.5 }, light: { color: '#ffb060', radius: 4 } } },
  ceiling: 'flagstones',
};

/** Every fourth level is a sample scene. The others are mazes of 9 to 47 cells a side, and half of those are lit. */
function level(index: number): string {
  if (index % 4 === 0)
    return readFileSync(join(SAMPLES, `${DRAWN[(index / 4) % DRAWN.length]}.yaml`), 'utf8');
  const side = 9 + 2 * (index >> 1);
  const [width, height] = SIZES[(index >> 2) % SIZES.length].split('x').map(Number);
  const isLit = index % 2 === 1;
  const lamps = Array.from(
    { length: side >> 2 },
    (_, at) => `  - { prop: lamp, x: ${4 * at + 1.8}, y: 1.8 }`,
  );
  return [
    'extends: ../../common.yaml',
    `map: { maze: { width: ${side}, height: ${side}, seed: ${index}, loops: 0.3 } }`,
    `tiles: { "#": { wall: ${index % 3 === 0 ? 'mural' : `{ pattern: ${WALLS[index % WALLS.length]}, seed: ${index} }`} } }`,
    `floor: ${index % 5 === 0 ? 'tapestry' : `{ pattern: cobbles, seed: ${index % 7} }`}`,
    `camera: { width: ${width}, height: ${height}, filter: ${isLit ? 'smooth' : 'nearest'} }`,
    ...(isLit ? ['ambient: "#606070"', 'things:', ...lamps] : []),
    '',
  ].join('\n');
}

/** Returns the levels' files, which lie in four folders and have ten names between them. */
function writeGame(home: string): string[] {
  writeFileSync(join(home, 'common.yaml'), JSON.stringify(COMMON));
  for (const [name, scene] of Object.entries({ mural: 'courtyard', tapestry: 'crypt' }))
    gridcast([
      'render',
      join(SAMPLES, `${scene}.yaml`),
      '--size',
      '512x512',
      '-o',
      join(home, `art/${name}.png`),
    ]);
  return Array.from({ length: LEVELS }, (_, index) => {
    const file = join(home, `levels/act${1 + Math.floor(index / 10)}/level${index % 10}.yaml`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, level(index));
    return file;
  });
}

export async function* batches(): AsyncGenerator<Row> {
  yield* await inScratchFolder(async (home) => {
    const files = writeGame(home);
    const out = join(home, 'out');
    const draw = (scenes: string, name: string, ...flags: string[]): void => {
      gridcast(['render', scenes, '-o', join(out, `${name}.png`), ...THUMBNAIL, ...flags]);
      gridcast(['turntable', scenes, '-o', join(out, `${name}.gif`), ...TURN, ...flags]);
    };
    const afresh = (work: () => void) => (): Promise<number> => {
      rmSync(out, { recursive: true, force: true });
      return timed(work);
    };
    const drawGame = (): void => draw(join(home, 'levels'), '{scene}', '--resume');
    const [first, rerun, separate] = await race(
      ROUNDS,
      afresh(drawGame),
      () => timed(drawGame),
      afresh(() => {
        for (const [index, file] of files.entries()) draw(file, `${index}`);
      }),
    );
    const what = `a thumbnail and a GIF of ${LEVELS} levels`;
    return [
      ratio(`${what}: a rerun with nothing changed ÷ the first run`, rerun, first, 'ms', { atMost: 0.1 }),
      ratio(`${what}: the first run ÷ a command for each file`, first, separate, 'ms'),
    ];
  });
}

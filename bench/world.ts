// Casting alone: beside filling a frame, what a furnished world costs, and that what is out of sight costs nothing.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createScene, loadScene, type Scene, type SceneInput } from '../src/api/index.ts';
import { randomStream } from '../src/base/math/random.ts';
import { threadRenderer } from '../src/render/renderer.ts';
import { resolveState } from '../src/scene/view/view.ts';
import { type Row, race, ratio, timed, type Workload } from './measure.ts';

const FRAMES = 24;
const ROUNDS = 7;
const ROOM = 12;

type Hall = SceneInput & { map: string[] };

/** The hall with steps, 200 sprites, 20 doors, 30 lights, fog, and a third of its roof open to the sky. */
function furnished(hall: Hall): SceneInput {
  const random = randomStream(1);
  const rows = hall.map.map((row) => [...row]);
  // The cells around the player stay empty, so that nothing blocks the view.
  const free = rows
    .flatMap((row, j) => row.flatMap((symbol, i) => (symbol === '.' ? [{ i, j, order: random() }] : [])))
    .filter(({ i, j }) => Math.hypot(i + 0.5 - hall.player.x, j + 0.5 - hall.player.y) > 2)
    .sort((a, b) => a.order - b.order);
  for (const [symbol, count] of Object.entries({ d: 20, l: 30, s: 40, t: 20 })) {
    for (const { i, j } of free.splice(0, count)) rows[j][i] = symbol;
  }
  for (const { i, j } of free) if (j < rows.length / 3) rows[j][i] = 'o';

  const indoors = { floor: 'cobbles', ceiling: 'flagstones' };
  return {
    ...hall,
    map: rows,
    tiles: {
      ...hall.tiles,
      d: { ...indoors, panel: { texture: 'gate', open: 0.4 } },
      l: { ...indoors, light: { color: 'orange' } },
      s: { ...indoors, wall: 'stone', height: 0.1 },
      t: { ...indoors, wall: 'stone', height: 0.2 },
      o: { floor: 'grass' },
    },
    sprites: free.slice(0, 200).map(({ i, j }, index) => ({
      texture: ['barrel', 'urn', 'brazier', 'column'][index % 4],
      x: i + 0.5,
      y: j + 0.5,
      height: index % 4 === 3 ? 1 : 0.5,
    })),
    fog: { end: 20 },
    sky: 'dusk',
  };
}

/** A closed room with one barrel, in the corner of an open map that holds `count` more. */
function closedRoom(side: number, count: number): SceneInput {
  const random = randomStream(2);
  const roomRow = (j: number): string => `#${(j % (ROOM - 1) ? '.' : '#').repeat(ROOM - 2)}#`;
  const sprites = [{ texture: 'barrel', x: 3.5, y: 3.5 }];
  while (sprites.length <= count) {
    const [x, y] = [random() * side, random() * side];
    if (Math.max(x, y) > ROOM + 1) sprites.push({ texture: 'barrel', x, y });
  }
  return {
    map: Array.from({ length: side }, (_, j) => (j < ROOM ? roomRow(j) : '').padEnd(side, '.')),
    floor: 'cobbles',
    ceiling: 'flagstones',
    sprites,
    player: { x: 6.3, y: 5.6 },
  };
}

/** Gives the function that casts one turn at 1080p, and returns the milliseconds a frame. */
function turntable(scene: Scene): () => Promise<number> {
  const views = Array.from({ length: FRAMES }, (_, index) =>
    resolveState(scene, { camera: { width: 1920, height: 1080 }, pose: { angle: (360 * index) / FRAMES } }),
  );
  const turn = (): void => {
    for (const view of views) threadRenderer().draw(scene, view, 'color', () => {});
  };
  turn();
  return async () => (await timed(turn)) / FRAMES;
}

async function compare(what: string, ours: SceneInput, base: SceneInput, atMost: number): Promise<Row> {
  const [more, less] = await race(
    ROUNDS,
    turntable(await createScene(ours)),
    turntable(await createScene(base)),
  );
  return ratio(what, more, less, 'ms', { atMost });
}

export async function* casting({ scene }: Workload): AsyncGenerator<Row> {
  const frame = new Uint32Array(1920 * 1080);
  const fillTurn = (): void => {
    for (let index = 0; index < FRAMES; index++) frame.fill(0xff203040 + index);
  };
  const [cast, fill] = await race(
    ROUNDS,
    turntable(await loadScene(scene)),
    async () => (await timed(fillTurn)) / FRAMES,
  );
  yield ratio('casting a 1920x1080 frame ÷ filling one', cast, fill, 'ms', { atMost: 10 });
}

export async function* world(): AsyncGenerator<Row> {
  const hall: Hall = JSON.parse(readFileSync(join(import.meta.dirname, 'hall.json'), 'utf8'));
  yield compare('casting the furnished hall ÷ the plain hall', furnished(hall), hall, 3);
  yield compare(
    'casting a closed room in 2,048² cells with 100,000 sprites ÷ in 32²',
    closedRoom(2048, 99_999),
    closedRoom(32, 0),
    1.2,
  );
}

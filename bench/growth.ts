// Commands that do something for each shot of a large level, beside a test that passes.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gridcast, inScratchFolder, type Row, race, ratio, timed, timeInto } from './measure.ts';

const ROUNDS = 3;
const SIDE = 128;
const SHOTS = 200;

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Points that lie evenly over the level, each in the middle of a cell. */
function pointAt(index: number): { x: number; y: number } {
  return { x: ((index * 37) % SIDE) + 0.5, y: (Math.floor(index * 0.618) % SIDE) + 0.5 };
}

/** Rooms of 8×8 cells with a sprite in every third cell, 400 lights, and small shots. */
function level(edits: object = {}): string {
  const isWall = (i: number, j: number): boolean => (i % 8 === 0) !== (j % 8 === 0) && (i + j) % 8 !== 4;
  const map = times(SIDE, (j) => times(SIDE, (i) => (isWall(i, j) ? '#' : '.')).join(''));
  const open = times(SIDE * SIDE, pointAt).filter(({ x, y }) => !isWall(x - 0.5, y - 0.5));
  const spread = (count: number) => times(count, (at) => open[Math.floor((at * open.length) / count)]);
  return JSON.stringify({
    map,
    floor: 'cobbles',
    ceiling: 'flagstones',
    sprites: spread(5000).map((point) => ({ ...point, texture: 'urn', height: 0.3 })),
    lights: spread(400),
    shots: Object.fromEntries(spread(SHOTS).map((player, at) => [`shot${at}`, { player }])),
    player: { x: 4.5, y: 4.5 },
    camera: { width: 64, height: 64 },
    ...edits,
  });
}

export async function* growth(): AsyncGenerator<Row> {
  yield* await inScratchFolder(async (home) => {
    const [scene, edited, goldens] = ['level.json', 'edited.json', 'goldens'].map((name) => join(home, name));
    writeFileSync(scene, level());
    writeFileSync(edited, level({ floor: 'grass', ceiling: 'stone', fog: { end: 30 } }));
    gridcast(['test', scene, '--update', '--snapshots', goldens]);
    const [test, render, update, diff] = await race(
      ROUNDS,
      () => timed(() => gridcast(['test', scene, '--snapshots', goldens])),
      () => timeInto((folder) => ['render', scene, '--all-shots', '-o', folder]),
      () => timeInto((folder) => ['test', scene, '--update', '--snapshots', folder]),
      () => timed(() => gridcast(['diff', scene, edited], 1)),
    );
    const what = `${SHOTS} shots of a large level ÷ a test that passes`;
    return [
      ratio(`render --all-shots, ${what}`, render, test, 'ms', { atMost: 1.5 }),
      ratio(`test --update, ${what}`, update, test, 'ms', { atMost: 3 }),
      ratio(`diff with three edits, ${what}`, diff, test, 'ms', { atMost: 5 }),
    ];
  });
}

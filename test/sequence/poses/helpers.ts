import { createScene } from '../../../src/loading/load.ts';
import { stateAt } from '../../../src/sequence/poses/source.ts';

export const indicesOf = ({ count }) => Array.from({ length: count }, (_, index) => index);
export const viewsOf = (source) => indicesOf(source).map((index) => stateAt(source, index));
export const posesOf = (source) => viewsOf(source).map(({ pose }) => pose);
export const turnBetween = (from, to) => Math.abs(((((to - from) % 360) + 540) % 360) - 180);

/** The greatest difference between two poses in a row. */
export const greatest = (poses, difference) =>
  poses.slice(1).reduce((most, pose, index) => Math.max(most, difference(poses[index], pose)), 0);
export const sharpestTurn = (poses) => greatest(poses, (a, b) => turnBetween(a.angle, b.angle));

/** The distance to the nearest wall, if that is under 1. */
export function clearance({ grid, tiles, wallHeight }, { x, y }) {
  let least = 1;
  for (let j = Math.floor(y) - 1; j <= y + 1; j++) {
    for (let i = Math.floor(x) - 1; i <= x + 1; i++) {
      if (tiles[grid.cells[j * grid.width + i]].height < wallHeight) continue;
      least = Math.min(least, Math.hypot(Math.max(i - x, 0, x - i - 1), Math.max(j - y, 0, y - j - 1)));
    }
  }
  return least;
}

const step = (height) => ({ wall: 'gray', height });
export const TILES = {
  a: step(0.3),
  b: step(0.6),
  L: { ceilingHeight: 0.55 },
  l: { ceilingHeight: 0.8 },
  D: { panel: { texture: 'gate' } },
  d: { panel: { texture: 'gate', along: 'x' } },
  A: { panel: { texture: 'arch' } },
  F: { panel: { texture: 'fence' } },
  G: { panel: { texture: 'grate' } },
  W: { panel: { texture: 'window' } },
  P: { panel: { texture: 'grate', door: true } },
  K: {
    panel: {
      texture: 'grate',
      open: [
        { time: 90, open: 0 },
        { time: 91, open: 1 },
      ],
    },
  },
  S: { panel: { texture: 'gate', door: false } },
  R: { panel: { texture: 'fence', along: 'x', offset: 0.1 } },
  E: { panel: { texture: 'fence', along: 'y', offset: 1 } },
  I: { sprite: 'column' },
};

/** The rows, with a wall round them. */
export function level(rows, player = {}) {
  const wall = '#'.repeat(rows[0].length + 2);
  const map = [wall, ...rows.map((row) => `#${row}#`), wall];
  return createScene({
    map,
    tiles: TILES,
    floor: 'gray',
    ceiling: 'gray',
    wallHeight: 2,
    player: { x: 1.5, y: 1.5, ...player },
  });
}

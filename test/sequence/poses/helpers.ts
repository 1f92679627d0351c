import { stateAt } from '../../../src/core/poses/source.ts';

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

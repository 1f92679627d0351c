// Finds where a moving camera crosses the planes of panels, however briefly it is in their cells.

import { reversalsAfter, type Track, valueAt } from '../../base/math/track.ts';
import { runsAlongY, type Terrain } from '../../render/level/blocks.ts';
import { tileIndexAt } from '../../render/model/layout.ts';
import type { PanelPoint } from './panel-point.ts';

/** Where the eye is at each moment. The three have the same times. */
export type Course = Readonly<Record<'x' | 'y' | 'z', Track>>;

export interface Crossing extends PanelPoint {
  readonly seconds: number;
}

/** In order of time. To reach a panel's plane or to leave it counts too, and to pass over or under the panel does not. */
export function crossingsOf(terrain: Terrain, course: Course): Crossing[] {
  const { x, y } = course;
  const { width, height } = terrain.grid;
  const found: Crossing[] = [];

  /** Halves the time until the camera stays within a few cells. Neither coordinate may change direction in it. */
  function search(from: number, to: number): void {
    const [left, right] = cellsPassed(x, from, to, width);
    const [top, bottom] = cellsPassed(y, from, to, height);
    if (left > right || top > bottom) return;
    const middle = (from + to) / 2;
    if (Math.max(right - left, bottom - top) > 2 && from < middle && middle < to) {
      search(from, middle);
      search(middle, to);
      return;
    }
    for (let j = top; j <= bottom; j++) {
      for (let i = left; i <= right; i++) {
        const crossing = crossingIn(terrain, course, i, j, from, to);
        if (crossing) found.push(crossing);
      }
    }
  }

  for (let knot = 1; knot < x.times.length; knot++) {
    const moments = steadyStretches(course, knot - 1);
    for (let at = 1; at < moments.length; at++) search(moments[at - 1], moments[at]);
  }
  return found.sort((a, b) => a.seconds - b.seconds);
}

/** The moments from a knot to the next. Between two that follow each other, neither x nor y changes direction. */
export function steadyStretches({ x, y }: Course, knot: number): number[] {
  const reversals = [...reversalsAfter(x, knot), ...reversalsAfter(y, knot)];
  return [x.times[knot], ...reversals.sort((a, b) => a - b), x.times[knot + 1]];
}

/** The first and last columns or rows of the map that a coordinate touches. */
function cellsPassed(track: Track, from: number, to: number, count: number): [number, number] {
  const ends = [valueAt(track, from), valueAt(track, to)];
  return [Math.max(Math.ceil(Math.min(...ends)) - 1, 0), Math.min(Math.floor(Math.max(...ends)), count - 1)];
}

function crossingIn(
  terrain: Terrain,
  { x, y, z: eye }: Course,
  i: number,
  j: number,
  from: number,
  to: number,
): Crossing | undefined {
  const { panel } = terrain.blocks[tileIndexAt(terrain.grid, i, j)];
  if (!panel) return undefined;
  const isAlongY = runsAlongY(terrain, panel, i, j);
  const seconds = momentAt(isAlongY ? x : y, (isAlongY ? i : j) + panel.offset, from, to);
  if (seconds === undefined) return undefined;
  const u = isAlongY ? valueAt(y, seconds) - j : valueAt(x, seconds) - i;
  const z = valueAt(eye, seconds);
  return u >= 0 && u < 1 && z >= panel.bottom && z <= panel.top
    ? { i, j, isAlongY, u, z, seconds }
    : undefined;
}

/** When a coordinate that only rises or only falls has this value, if it ever has. */
function momentAt(track: Track, value: number, from: number, to: number): number | undefined {
  const sideAt = (seconds: number): number => Math.sign(valueAt(track, seconds) - value);
  const side = sideAt(from);
  if (side === sideAt(to)) return undefined;
  if (side === 0) return from;
  for (let middle = (from + to) / 2; from < middle && middle < to; middle = (from + to) / 2) {
    if (sideAt(middle) === side) from = middle;
    else to = middle;
  }
  return to;
}

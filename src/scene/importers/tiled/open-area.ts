// A start for a map that marks none.

import { cos, sin } from '../../../math/trig.ts';

export interface Pose {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
}

/** Degrees between the views that are tried. */
const TURN = 5;
/** In cells: a step along a view, and the room that it needs on each side, so that a crack is no view. */
const PACE = 0.125;

/**
 * The middle of the largest open area, looking the longest way. `open` has a 1 for each cell that can be stood in,
 * within a border of 0. Unless `mayTouchEdge`, an enclosed area beats one that runs off the map.
 */
export function middleOfOpenArea(open: Uint8Array, stride: number, mayTouchEdge: boolean): Pose | undefined {
  const area = largestArea(open, stride, mayTouchEdge);
  if (area.length === 0) return undefined;
  const room = clearances(open, stride);
  const meanX = area.reduce((sum, cell) => sum + (cell % stride), 0) / area.length;
  const meanY = area.reduce((sum, cell) => sum + Math.floor(cell / stride), 0) / area.length;
  const offCentre = (cell: number): number =>
    Math.abs((cell % stride) - meanX) + Math.abs(Math.floor(cell / stride) - meanY);
  const middle = area.reduce((best, cell) =>
    room[cell] > room[best] || (room[cell] === room[best] && offCentre(cell) < offCentre(best)) ? cell : best,
  );
  const [x, y] = [(middle % stride) + 0.5, Math.floor(middle / stride) + 0.5];
  const views = Array.from({ length: 360 / TURN }, (_, turn) => pacesInView(open, stride, x, y, turn * TURN));
  return { x: x - 1, y: y - 1, angle: TURN * views.indexOf(Math.max(...views)) };
}

function pacesInView(open: Uint8Array, stride: number, x: number, y: number, angle: number): number {
  const [dx, dy] = [PACE * cos(angle), -PACE * sin(angle)];
  const isOpen = (paces: number, side: number): boolean =>
    open[Math.floor(y + paces * dy + side * dx) * stride + Math.floor(x + paces * dx - side * dy)] === 1;
  let paces = 0;
  while (isOpen(paces, -1) && isOpen(paces, 1)) paces++;
  return paces;
}

function largestArea(open: Uint8Array, stride: number, mayTouchEdge: boolean): Uint32Array {
  const unseen = open.slice();
  const queue = new Uint32Array(open.length);
  const steps = [1, -1, stride, -stride];
  let [from, to, bestScore, end] = [0, 0, 0, 0];
  for (let seed = unseen.indexOf(1); seed >= 0; seed = unseen.indexOf(1, seed)) {
    const start = end;
    let touchesEdge = false;
    unseen[seed] = 0;
    queue[end++] = seed;
    for (let next = start; next < end; next++) {
      const cell = queue[next];
      const column = cell % stride;
      touchesEdge ||=
        column === 1 || column === stride - 2 || cell < 2 * stride || cell >= open.length - 2 * stride;
      for (const step of steps) {
        if (!unseen[cell + step]) continue;
        unseen[cell + step] = 0;
        queue[end++] = cell + step;
      }
    }
    const score = end - start + (mayTouchEdge || !touchesEdge ? open.length : 0);
    if (score > bestScore) [from, to, bestScore] = [start, end, score];
  }
  return queue.subarray(from, to);
}

/** For each cell, how many king's moves it is from one that is not open. */
function clearances(open: Uint8Array, stride: number): Uint16Array {
  const room = new Uint16Array(open.length);
  const behind = (cell: number, way: number): number => {
    const row = cell - way * stride;
    return 1 + Math.min(room[cell - way], room[row - 1], room[row], room[row + 1]);
  };
  for (let cell = 0; cell < open.length; cell++) if (open[cell]) room[cell] = behind(cell, 1);
  for (let cell = open.length - 1; cell >= 0; cell--) {
    if (open[cell]) room[cell] = Math.min(room[cell], behind(cell, -1));
  }
  return room;
}

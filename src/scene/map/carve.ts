// The plan of a maze. Users rely on a seed's cells, so the order in which numbers are drawn here must never change.
//
// Cells with two odd coordinates are junctions, and always open. A cell between two junctions is a link.

import { randomStream } from '../../base/math/random.ts';
import type { MazeDesign } from '../../render/model/scene.ts';

export const PARTS = ['wall', 'open', 'room', 'door'] as const;
export const [WALL, OPEN, ROOM, DOOR] = [0, 1, 2, 3];

interface Plan {
  readonly width: number;
  readonly height: number;
  /** Row by row, each an index into `PARTS`. */
  readonly parts: Uint8Array;
}

/** Each step has a stream of its own, so rooms and loops leave a seed's passages as they were. */
export function carveMaze({ width, height, seed, rooms, roomSize, loops }: MazeDesign): Plan {
  const plan = { width, height, parts: new Uint8Array(width * height) };
  carvePassages(plan, randomStream(seed, 0));
  if (loops > 0) openLoops(plan, loops, randomStream(seed, 1));
  const random = randomStream(seed, 2);
  for (let room = 0; room < rooms; room++) carveRoom(plan, roomSize, random);
  if (rooms > 0) markDoors(plan);
  return plan;
}

/** The angle that looks from cell (1, 1) down its longer passage: east or south. */
export function startAngle({ width, parts }: Plan): number {
  const run = (step: number): number => {
    let cells = 0;
    while (parts[width + 1 + cells * step] !== WALL) cells++;
    return cells;
  };
  return run(1) >= run(width) ? 0 : 270;
}

function junctionsAcross(side: number): number {
  return (side - 1) >> 1;
}

/** A depth-first walk, which joins every two junctions by exactly one route. */
function carvePassages({ width, height, parts }: Plan, random: () => number): void {
  const trail = new Int32Array(junctionsAcross(width) * junctionsAcross(height));
  const steps = new Int32Array(4);
  trail[0] = width + 1;
  parts[width + 1] = OPEN;
  for (let depth = 0; depth >= 0; ) {
    const cell = trail[depth];
    const i = cell % width;
    const j = (cell - i) / width;
    let count = 0;
    if (i + 3 < width && parts[cell + 2] === WALL) steps[count++] = 1;
    if (j + 3 < height && parts[cell + 2 * width] === WALL) steps[count++] = width;
    if (i > 1 && parts[cell - 2] === WALL) steps[count++] = -1;
    if (j > 1 && parts[cell - 2 * width] === WALL) steps[count++] = -width;
    if (count === 0) {
      depth--;
      continue;
    }
    const step = steps[Math.floor(random() * count)];
    parts[cell + step] = OPEN;
    parts[cell + 2 * step] = OPEN;
    trail[++depth] = cell + 2 * step;
  }
}

function openLoops(plan: Plan, share: number, random: () => number): void {
  const { parts } = plan;
  forEachLink(plan, (cell) => {
    if (parts[cell] === WALL && random() < share) parts[cell] = OPEN;
  });
}

/** A room has junctions at its corners, so it is joined to the passages that it was cut from. */
function carveRoom({ width, height, parts }: Plan, roomSize: number, random: () => number): void {
  const [[west, east], [north, south]] = [width, height].map((side) => {
    const junctions = junctionsAcross(side);
    const size = Math.min(junctions, 2 + Math.floor(random() * (junctionsAcross(roomSize + 2) - 1)));
    const first = Math.floor(random() * (junctions - size + 1));
    return [2 * first + 1, 2 * (first + size)];
  });
  for (let j = north; j < south; j++) parts.fill(ROOM, j * width + west, j * width + east);
}

function markDoors(plan: Plan): void {
  const { parts } = plan;
  forEachLink(plan, (cell, step) => {
    if (parts[cell] === OPEN && (parts[cell - step] === ROOM || parts[cell + step] === ROOM))
      parts[cell] = DOOR;
  });
}

/** A link's two junctions are `step` before and after it. */
function forEachLink({ width, height }: Plan, visit: (cell: number, step: number) => void): void {
  for (let j = 1; j < 2 * junctionsAcross(height); j++) {
    const isAcross = j % 2 === 1;
    for (let i = isAcross ? 2 : 1; i < 2 * junctionsAcross(width); i += 2)
      visit(j * width + i, isAcross ? 1 : width);
  }
}

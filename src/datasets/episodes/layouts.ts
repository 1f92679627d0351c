// A layout is where a maze's walls are. Its number decides its split, so the numbers must never change.

import { noise } from '../../base/math/random.ts';
import type { MazeDesign } from '../../render/model/scene.ts';
import { carveMaze, WALL } from '../../scene/map/carve.ts';

/** The sizes of the two parts of a 53-bit number. */
const [LOW, HIGH] = [0x1_0000_0000, 0x20_0000];

/** A map as it looks when mirrored or turned. Its cell (i, j) is at `corner + i * across + j * down`. */
type Orientation = Readonly<Record<'columns' | 'rows' | 'corner' | 'across' | 'down', number>>;

/** A hash of a maze's walls, which its mirrored and turned copies share. Its symbols play no part. */
export function layoutOf(maze: MazeDesign): number {
  const { width, height, parts } = carveMaze(maze);
  const first = orientationsOf(width, height).reduce((one, other) =>
    comesBefore(parts, other, one) ? other : one,
  );
  return hashWalls(parts, first);
}

function orientationsOf(width: number, height: number): Orientation[] {
  // The second wall that an even size adds is left out, since nobody in the maze can tell that it is there.
  const [columns, rows] = [width, height].map((side) => (side - 1) | 1);
  const all: Orientation[] = [];
  for (const across of [1, -1]) {
    for (const down of [width, -width]) {
      const corner = (across < 0 ? columns - 1 : 0) + (down < 0 ? (rows - 1) * width : 0);
      all.push({ columns, rows, corner, across, down });
      all.push({ columns: rows, rows: columns, corner, across: down, down: across });
    }
  }
  return all;
}

function isWall(parts: Uint8Array, { corner, across, down }: Orientation, i: number, j: number): boolean {
  return parts[corner + i * across + j * down] === WALL;
}

/** The narrower comes first, or else the one that has a wall in the first cell where they differ. */
function comesBefore(parts: Uint8Array, one: Orientation, other: Orientation): boolean {
  if (one.columns !== other.columns) return one.columns < other.columns;
  for (let j = 0; j < one.rows; j++) {
    for (let i = 0; i < one.columns; i++)
      if (isWall(parts, one, i, j) !== isWall(parts, other, i, j)) return isWall(parts, one, i, j);
  }
  return false;
}

function hashWalls(parts: Uint8Array, orientation: Orientation): number {
  const { columns, rows } = orientation;
  let [low, high] = [noise(columns, rows), 0];
  for (let j = 0; j < rows; j++) {
    for (let first = 0; first < columns; first += 32) {
      let walls = 0;
      for (let i = first; i < Math.min(first + 32, columns); i++)
        walls = (walls << 1) | Number(isWall(parts, orientation, i, j));
      low = noise(low * LOW, walls);
      high = noise(high * LOW, low * LOW);
    }
  }
  return Math.floor(high * HIGH) * LOW + low * LOW;
}

/** How many different layouts the worlds of these seeds have. A map that is no maze has one. */
export function countLayouts(
  maze: MazeDesign | undefined,
  count: number,
  seedAt: (at: number) => number,
): number {
  if (!maze) return Math.min(count, 1);
  // A Set would take several times the memory, and holds only 16 million.
  const layouts = Float64Array.from({ length: count }, (_, at) =>
    layoutOf({ ...maze, seed: seedAt(at) }),
  ).sort();
  return layouts.filter((layout, at) => layout !== layouts[at - 1]).length;
}

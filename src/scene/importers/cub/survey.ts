// What follows from the cells' neighbours.

import { SPACE } from '../../map/map.ts';
import type { Cell, Cells } from './cells.ts';

const SIDES = [
  ['north', 0, -1],
  ['west', -1, 0],
  ['east', 1, 0],
  ['south', 0, 1],
] as const;

/** Names the first cell that is no wall and has nothing beside it, if there is one. */
export function describeOpening(cells: Cells, walls: ReadonlySet<string>): string | undefined {
  let first: string | undefined;
  let others = 0;
  cells.forEach((letter, i, j) => {
    if (walls.has(letter)) return;
    const side = SIDES.find((step) => cells.at(i + step[1], j + step[2]) === SPACE);
    if (!side) return;
    if (first) {
      others++;
      return;
    }
    const { line, column } = cells.placeOf({ i, j });
    first = `the map is open to the ${side[0]} of cell (${i}, ${j}), on line ${line}, column ${column}`;
  });
  return others === 0 ? first : `${first}, and at ${others} more ${others === 1 ? 'cell' : 'cells'}`;
}

/** A panel runs north to south by itself only between two walls. So must the leaves of a wider door there. */
export function isLeafAlongY(
  cells: Cells,
  { i, j }: Cell,
  walls: ReadonlySet<string>,
  doors: ReadonlySet<string>,
): boolean {
  const isShut = (letter: string): boolean => walls.has(letter) || doors.has(letter);
  const ends = [cells.at(i, j - 1), cells.at(i, j + 1)];
  return (
    ends.some((letter) => doors.has(letter)) &&
    ends.every(isShut) &&
    ![cells.at(i - 1, j), cells.at(i + 1, j)].every(isShut)
  );
}

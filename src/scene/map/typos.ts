// Two ways of mistyping a map that would otherwise give a wrong frame without any warning.

import type { Problems } from '../problems.ts';
import type { TypedMap } from './map.ts';

/** `isOpen` tells, by symbol index, the cells that are known to be neither wall nor void. */
export function checkMapTypos(map: TypedMap, isOpen: readonly boolean[], report: Problems): void {
  if (!isSpacedOut(map)) {
    checkShortRows(map, isOpen, report);
    return;
  }
  report.add({
    ...map.spotOf(1, 0),
    code: 'ragged-map',
    cause: 'every second column of the map is void',
    remedy:
      'A space is a cell too, with nothing in it. Write rows without spaces, "1001", or as lists, [1, 0, 0, 1].',
  });
}

function isSpacedOut({ grid: { width, height, cells } }: TypedMap): boolean {
  const isVoidFrom = (first: number): boolean => {
    for (let j = 0; j < height; j++) {
      for (let i = first; i < width; i += 2) if (cells[j * width + i] !== 0) return false;
    }
    return true;
  };
  return width >= 3 && (isVoidFrom(1) || isVoidFrom(0));
}

function checkShortRows(
  { grid, rowLengths, spotOf }: TypedMap,
  isOpen: readonly boolean[],
  report: Problems,
): void {
  const { width, height, cells } = grid;
  const isOpenAt = (i: number, j: number): boolean =>
    i >= 0 && j >= 0 && j < height && isOpen[cells[j * width + i]];
  for (const [j, length] of rowLengths.entries()) {
    for (let i = length; i < width && cells[j * width + i] === 0; i++) {
      if (!isOpenAt(i - 1, j) && !isOpenAt(i, j - 1) && !isOpenAt(i, j + 1)) continue;
      report.add({
        ...spotOf(length, j),
        kind: 'short row',
        code: 'ragged-map',
        cause: `row ${j} of the map has ${length} of ${width} cells, which leaves a void beside an open cell`,
        remedy:
          'Add the missing cells, or shorten the row that is too long. If you want a hole with no floor there, pad the row with spaces.',
      });
      break;
    }
  }
}

// A grid's cells are stored row by row.

/** The column and the row of the cell at this index. */
export function columnAndRow(index: number, width: number): [i: number, j: number] {
  return [index % width, Math.floor(index / width)];
}

/** The middle of the cell at this index. */
export function cellCentre(index: number, width: number): { x: number; y: number } {
  const [i, j] = columnAndRow(index, width);
  return { x: i + 0.5, y: j + 0.5 };
}

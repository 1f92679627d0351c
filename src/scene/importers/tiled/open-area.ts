// A start for a map that marks none.

export interface Pose {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
}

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
  const views = [1, -stride, -1, stride].map((step) => {
    let length = 0;
    while (open[middle + length * step]) length++;
    return length;
  });
  const angle = 90 * views.indexOf(Math.max(...views));
  return { x: (middle % stride) - 0.5, y: Math.floor(middle / stride) - 0.5, angle };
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

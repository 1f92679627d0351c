// Finds edges that run exactly through pixel centres, and checks that a frame keeps to one side of each.

import type { Bitmap } from '../../src/base/bitmap.ts';
import type { FrameState } from '../../src/render/model/scene.ts';
import { pixelAt } from './judge.ts';
import type { Tracer } from './tracer.ts';

/** Around a point, and off every direction in STEPS. */
const PROBES = [
  [7e-7, 1e-7],
  [-1e-7, 7e-7],
  [-7e-7, -1e-7],
  [1e-7, -7e-7],
];

/** From one pixel to the next along an edge. */
const STEPS = [
  [1, 0],
  [0, 1],
  ...[1, -1].flatMap((sign) => [
    [sign, 1],
    [sign, 2],
    [sign, 3],
    [2 * sign, 1],
    [3 * sign, 1],
  ]),
];

export interface Speckle {
  /** How many pairs of neighbouring pixels lie on one edge. */
  readonly pairs: number;
  /** The pairs that took different sides. */
  readonly faults: string[];
}

/** For scenes without fog, where a colour changes only at an edge. */
export function speckleIn(frame: Bitmap, tracer: Tracer, view: FrameState): Speckle {
  /** Names the edge at a point by the colours around it. Corners and plain areas have no name. */
  function edgeAt(x: number, y: number): string | undefined {
    const [a, b, c, d] = PROBES.map(([dx, dy]) => {
      const [red, green, blue] = tracer.trace(view, x + 0.5 + dx, y + 0.5 + dy).color;
      return (red * 256 + green) * 256 + blue;
    });
    const split = a !== c && ((a === b && c === d) || (a === d && b === c));
    return split ? `${a} ${b} ${c} ${d}` : undefined;
  }

  let pairs = 0;
  const faults: string[] = [];
  for (let y = 0; y < frame.height; y++) {
    for (let x = 0; x < frame.width; x++) {
      const edge = edgeAt(x, y);
      if (!edge) continue;
      for (const [dx, dy] of STEPS) {
        if (x + dx < 0 || x + dx >= frame.width || y + dy >= frame.height) continue;
        if ([1, 0.61, 0.37].some((share) => edgeAt(x + dx * share, y + dy * share) !== edge)) continue;
        pairs++;
        if (`${pixelAt(frame, x, y)}` !== `${pixelAt(frame, x + dx, y + dy)}`) {
          faults.push(`pixels ${x},${y} and ${x + dx},${y + dy}`);
        }
      }
    }
  }
  return { pairs, faults };
}

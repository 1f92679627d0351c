// Holds every pixel of a frame to "How exact" in docs/picture.md. No share of wrong pixels is allowed.

import type { Bitmap } from '../../src/image/bitmap.ts';
import type { View } from '../../src/scene/scene.ts';
import type { Sight, Tracer } from './tracer.ts';

const LEVELS = 2;
const REACH = 1 / 32;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Proving a pixel wrong takes thousands of rays, so the judge stops at this many. */
const MOST_FAULTS = 5;

function spiral(count: number, radius: (share: number) => number): [number, number][] {
  return Array.from({ length: count }, (_, index) => {
    const angle = 1 + index * GOLDEN_ANGLE;
    const distance = REACH * radius((index + 0.5) / count);
    return [distance * Math.cos(angle), distance * Math.sin(angle)];
  });
}

/** Straight up and down, in steps of 1%: a floor seen almost edge-on packs its texels into such slivers. */
function slivers(count: number): [number, number][] {
  return Array.from({ length: count }, (_, index) => [1e-7, REACH * (-0.995) ** (index + 1)]);
}

/**
 * Offsets from a pixel's centre, the likeliest first: the renderer's nudge, either side of a tie, then rounding errors of every
 * size, then the whole disc. The very centre is left out, since an exact tie can touch what no picture should
 * show: a covered face, or the rim of a box of no thickness.
 */
const OFFSETS: [number, number][] = [
  [0.618034 / 16_384, 1 / 16_384],
  ...spiral(16, () => 1e-5),
  ...spiral(500, (share) => 1e-6 ** (1 - share)),
  ...spiral(2000, Math.sqrt),
  ...slivers(4000),
];

function agrees(pixel: readonly number[], { color, untouched }: Sight): boolean {
  return color.every((value, channel) => Math.abs(pixel[channel] - value) <= (untouched ? 0 : LEVELS));
}

function describe({ color, hit }: Sight): string {
  const surface = hit
    ? `${hit.part} of cell ${hit.i},${hit.j}, ${hit.face} face, depth ${hit.depth}`
    : 'background';
  return `${color.map((value) => value.toFixed(1))} (${surface})`;
}

export function pixelAt({ data, width }: Bitmap, x: number, y: number): number[] {
  const at = (y * width + x) * 4;
  return [data[at], data[at + 1], data[at + 2], data[at + 3]];
}

/** Describes the first few wrong pixels of a frame. A right frame has none. */
export function faultsIn(frame: Bitmap, tracer: Tracer, view: View): string[] {
  const { width, height } = view.camera;
  if (frame.width !== width || frame.height !== height || frame.data.length !== width * height * 4) {
    return [`the frame is ${frame.width}×${frame.height} in ${frame.data.length} bytes`];
  }
  const faults: string[] = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width && faults.length < MOST_FAULTS; x++) {
      const pixel = pixelAt(frame, x, y);
      const sight = ([dx, dy]: [number, number]): Sight => tracer.trace(view, x + 0.5 + dx, y + 0.5 + dy);
      if (pixel[3] !== 255 || !OFFSETS.some((offset) => agrees(pixel, sight(offset)))) {
        faults.push(`pixel ${x},${y} is ${pixel}, not ${describe(sight(OFFSETS[0]))}`);
      }
    }
  }
  return faults;
}

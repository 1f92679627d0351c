// Holds every pixel of a frame to "How exact" in docs/picture.md. No share of wrong pixels is allowed.

import type { Bitmap } from '../../src/base/bitmap.ts';
import type { FrameState, Scene } from '../../src/render/model/scene.ts';
import { type Surface, surfaceOf } from '../../src/render/surface.ts';
import { meanOf, type Sight, type Stop, samplesOf, type Tracer } from './tracer.ts';

const LEVELS = 2;
const REACH = 1 / 32;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Of a pixel, or of a sample's share of one. */
const NUDGE: [number, number] = [0.618034 / 16_384, 1 / 16_384];
const AROUND_A_TIE = 16;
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
  NUDGE,
  ...spiral(AROUND_A_TIE, () => 1e-5),
  ...spiral(500, (share) => 1e-6 ** (1 - share)),
  ...spiral(2000, Math.sqrt),
  ...slivers(4000),
];

function errorOf(pixel: readonly number[], sights: readonly Sight[]): number[] {
  const most = meanOf(sights, 'most');
  return meanOf(sights, 'least').map((least, channel) =>
    Math.max(0, least - pixel[channel], pixel[channel] - most[channel]),
  );
}

/** Untouched texels may only be rounded, which changes nothing unless they differ. */
function agrees(pixel: readonly number[], sights: readonly Sight[], { sun }: Scene): boolean {
  const error = Math.max(...errorOf(pixel, sights));
  if (sights.every((sight) => sight.untouched)) return error < 1;
  const blends = sights.reduce((sum, sight) => sum + sight.blends, 0) / sights.length;
  return error <= LEVELS + (sun ? 1 : 0) + blends;
}

/** Moves one ray at a time, wherever that brings the mean nearer, until the pixel is explained. */
function isRight(pixel: readonly number[], tracer: Tracer, view: FrameState, x: number, y: number): boolean {
  const { samples = 1 } = view.camera;
  const points = samplesOf(view, x, y);
  let sights = points.map((at) => tracer.trace(view, at[0] + NUDGE[0] / samples, at[1] + NUDGE[1] / samples));
  if (agrees(pixel, sights, tracer.scene)) return true;
  // The rays share out the longer search, so that it costs no more than for one.
  for (const [turn, [dx, dy]] of OFFSETS.entries()) {
    for (const [index, at] of points.entries()) {
      if (turn > AROUND_A_TIE && Math.floor(turn / 2) % points.length !== index) continue;
      const moved = sights.with(index, tracer.trace(view, at[0] + dx, at[1] + dy));
      if (agrees(pixel, moved, tracer.scene)) return true;
      if (Math.hypot(...errorOf(pixel, moved)) < Math.hypot(...errorOf(pixel, sights))) sights = moved;
    }
  }
  return false;
}

function surfaceIn({ textures, sky, sprites }: Scene, { hit, isSky }: Stop): Surface {
  if (!hit) return isSky ? { kind: 'sky', texture: textures[sky].name } : { kind: 'background' };
  const { part, i, j, face, sprite } = hit;
  const texture = textures[hit.texture].name;
  if (part === 'sprite') return { kind: part, sprite, texture: textures[sprites[sprite].views[0]].name };
  if (part === 'panel') return { kind: part, cell: [i, j], texture };
  const isLevel = face === 'top' || face === 'underside';
  return { kind: isLevel ? (part === 'ground' ? 'floor' : 'ceiling') : 'wall', cell: [i, j], face, texture };
}

function nameOf({ kind, cell, face, sprite, texture }: Surface): string {
  return [kind, sprite, cell, face, texture].filter((part) => part !== undefined).join(' ');
}

function firstFaults(
  { camera }: FrameState,
  faultAt: (x: number, y: number) => string | undefined,
): string[] {
  const faults: string[] = [];
  for (let y = 0; y < camera.height; y++) {
    for (let x = 0; x < camera.width && faults.length < MOST_FAULTS; x++) {
      const fault = faultAt(x, y);
      if (fault) faults.push(`pixel ${x},${y} ${fault}`);
    }
  }
  return faults;
}

export function pixelAt({ data, width }: Bitmap, x: number, y: number): number[] {
  const at = (y * width + x) * 4;
  return [data[at], data[at + 1], data[at + 2], data[at + 3]];
}

/** Describes the first few wrong pixels of a frame. A right frame has none. */
export function faultsIn(frame: Bitmap, tracer: Tracer, view: FrameState): string[] {
  const { width, height } = view.camera;
  if (frame.width !== width || frame.height !== height || frame.data.length !== width * height * 4) {
    return [`the frame is ${frame.width}×${frame.height} in ${frame.data.length} bytes`];
  }
  return firstFaults(view, (x, y) => {
    const pixel = pixelAt(frame, x, y);
    if (pixel[3] === 255 && isRight(pixel, tracer, view, x, y)) return undefined;
    const sights = samplesOf(view, x, y).map((at) => tracer.trace(view, at[0] + NUDGE[0], at[1] + NUDGE[1]));
    const color = meanOf(sights).map((value) => value.toFixed(1));
    const stop = tracer.stopAt(view, x + 0.5 + NUDGE[0], y + 0.5 + NUDGE[1]);
    return `is ${pixel}, not ${color} (${nameOf(surfaceIn(tracer.scene, stop))}, depth ${stop.hit?.depth})`;
  });
}

/** The same for labels, which go by the centre of a pixel whatever the number of samples. */
export function surfaceFaultsIn(labels: Uint32Array, tracer: Tracer, view: FrameState): string[] {
  const { width, height } = view.camera;
  if (labels.length !== width * height) return [`there are ${labels.length} labels`];
  return firstFaults(view, (x, y) => {
    const given = nameOf(surfaceOf(tracer.scene, labels[y * width + x]));
    const seen = ([dx, dy]: [number, number]): string =>
      nameOf(surfaceIn(tracer.scene, tracer.stopAt(view, x + 0.5 + dx, y + 0.5 + dy)));
    return OFFSETS.some((offset) => seen(offset) === given)
      ? undefined
      : `is labelled ${given}, not ${seen(NUDGE)}`;
  });
}

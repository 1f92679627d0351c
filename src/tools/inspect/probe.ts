// Everything that determines one pixel, in the scene's terms. `probe --json` prints this data unchanged.

import type { Bitmap, Color } from '../../base/bitmap.ts';
import { given } from '../../base/entries.ts';
import { clamp } from '../../base/math/clamp.ts';
import { atan2, length, shortTurn } from '../../base/math/trig.ts';
import { viewFacing } from '../../render/level/sprite-bins.ts';
import { tileAt } from '../../render/model/layout.ts';
import { movedSprites } from '../../render/model/motion.ts';
import type { Camera, Fog, FrameState, Pose, Scene } from '../../render/model/scene.ts';
import { sampleState } from '../../render/renderer.ts';
import { type Surface, surfaceOf } from '../../render/surface.ts';
import { type Crossing, inspect, type Reflection, type SpanHit } from './follow-ray.ts';

type Position = readonly [x: number, y: number, z: number];

/** A surface that a ray hits. Sky and background have no depth, distance or point. */
export interface Hit extends Omit<SpanHit, 'id'> {
  readonly surface: Surface;
  /** On the map, with height ignored. */
  readonly distance?: number;
  readonly point?: Position;
  readonly fog?: Fog & { readonly weight: number };
}

/** The course of one ray, and what it hits. */
export interface Trace {
  /** The ray is eye + depth · (x, y, slope). `offset` is its angle to the left of the view's. */
  readonly direction: { x: number; y: number; slope: number; angle: number; offset: number };
  readonly focalLength: number;
  readonly crossings: readonly (Crossing & { distance: number; point: Position; symbol: string })[];
  readonly passed: readonly Hit[];
  readonly hit: Hit;
  /** If colours are blended: every surface that contributes, farthest first. */
  readonly blended: readonly Hit[];
  /** If the pixel shows a floor that reflects. */
  readonly reflection?: Reflection<Hit>;
  readonly color: Color;
}

export interface Probe extends Pick<Scene, 'occlusion' | 'exposure'> {
  readonly pixel: readonly [x: number, y: number];
  readonly camera: Camera;
  readonly pose: Pose;
  readonly time: number;
  /** Through the pixel's centre. */
  readonly ray: Trace;
  /** With several samples per pixel: each one's position in the frame, and what it hits. */
  readonly samples?: readonly { at: readonly [x: number, y: number]; hit: Hit; color: Color }[];
  readonly color: Color;
  /** The lines that made what the ray hits, from the most particular to the most general. */
  readonly sources?: readonly { name: string; file: string; line: number }[];
  /** The same pixel of another caster's screenshot. */
  readonly against?: {
    readonly color: Color;
    /** The screenshot's colour minus ours. */
    readonly difference: readonly number[];
    /** The nearest pixel of the screenshot, at most two away, whose colour is within 1 of ours. */
    readonly match?: readonly [x: number, y: number];
  };
}

/** `x` and `y` are the pixel's place in the screenshot, which may be enlarged. */
export function probeAgainst(probe: Probe, { width, height, data }: Bitmap, x: number, y: number): Probe {
  const colorAt = ([column, row]: readonly number[]): Color => {
    const at = (row * width + column) * 4;
    return [data[at], data[at + 1], data[at + 2]];
  };
  const apart = (color: Color): number[] => color.map((level, channel) => level - probe.color[channel]);
  const match = Array.from({ length: 25 }, (_, at) => [x + (at % 5) - 2, y + Math.floor(at / 5) - 2] as const)
    .filter(([column, row]) => column >= 0 && row >= 0 && column < width && row < height)
    .sort((a, b) => length(a[0] - x, a[1] - y) - length(b[0] - x, b[1] - y))
    .find((pixel) => apart(colorAt(pixel)).every((level) => Math.abs(level) <= 1));
  const color = colorAt([x, y]);
  return { ...probe, against: { color, difference: apart(color), ...(match && { match }) } };
}

function follow(scene: Scene, state: FrameState, x: number, y: number): Trace {
  const { direction, rowsPerUnit, crossings, passed, hit, blended, reflection, color } = inspect(
    scene,
    state,
    x,
    y,
  );
  const { pose } = state;
  const moved = movedSprites(scene, state);
  const placeAt = (depth: number): { distance: number; point: Position } => ({
    distance: depth * length(direction.x, direction.y),
    point: [pose.x + depth * direction.x, pose.y + depth * direction.y, pose.z + depth * direction.slope],
  });

  function describeHit({ id, ...spanHit }: SpanHit): Hit {
    const named = surfaceOf(scene, id, state);
    const sprite =
      named.sprite === undefined ? undefined : (moved?.get(named.sprite) ?? scene.sprites?.[named.sprite]);
    const surface = sprite
      ? { ...named, texture: scene.textures[viewFacing(sprite, pose.x, pose.y)].name }
      : named;
    if (spanHit.depth === undefined) return { surface, ...spanHit };
    const place = placeAt(spanHit.depth);
    const { fog } = scene;
    if (!fog) return { surface, ...place, ...spanHit };
    const weight = clamp((place.distance - fog.start) / (fog.end - fog.start), 0, 1);
    return { surface, ...place, ...spanHit, fog: { ...fog, weight } };
  }

  /** The ray goes on under the floor, where it meets the mirror image of what it shows. */
  function describeReflected(spanHit: SpanHit, height: number): Hit {
    const { point, ...image } = describeHit(spanHit);
    return point ? { ...image, point: [point[0], point[1], 2 * height - point[2]] } : image;
  }

  const angle = (atan2(-direction.y, direction.x) + 360) % 360;
  return {
    direction: { ...direction, angle, offset: shortTurn(pose.angle % 360, angle) },
    focalLength: rowsPerUnit,
    crossings: crossings.map((crossing) => ({
      ...crossing,
      ...placeAt(crossing.depth),
      symbol: tileAt(scene, ...crossing.cell).symbol,
    })),
    passed: passed.map(describeHit),
    hit: describeHit(hit),
    blended: blended.map(describeHit),
    ...(reflection && {
      reflection: {
        ...reflection,
        seen: reflection.seen.map((each) => describeReflected(each, reflection.height)),
      },
    }),
    color,
  };
}

export function probePixel(scene: Scene, state: FrameState, x: number, y: number): Probe {
  const { camera, pose, time = 0 } = state;
  const ray = follow(scene, state, x, y);
  const centre = {
    pixel: [x, y] as const,
    camera,
    pose,
    time,
    ...given({ occlusion: scene.occlusion, exposure: scene.exposure }),
    ray,
  };
  const { samples: side = 1 } = camera;
  if (side === 1) return { ...centre, color: ray.color };

  const samples = Array.from({ length: side * side }, (_, index) => {
    const [column, row] = [x * side + (index % side), y * side + Math.floor(index / side)];
    // The projection is dropped, because it would be in sample rows instead of frame rows.
    const { hit, color } = follow(scene, sampleState(state), column, row);
    return {
      at: [(column + 0.5) / side, (row + 0.5) / side] as const,
      hit: { ...hit, projection: undefined },
      color,
    };
  });
  const mean = (channel: number): number =>
    Math.round(samples.reduce((sum, { color }) => sum + color[channel], 0) / samples.length);
  return { ...centre, samples, color: [mean(0), mean(1), mean(2)] };
}

// The patches of docs/light.md, which carry both the light map and the sun's shadow map.

import type { Scene } from '../../src/render/model/scene.ts';
import { type Boxes, NORMALS, tileAt } from './boxes.ts';
import type { Hit } from './hit.ts';
import { clamp, mix } from './numbers.ts';
import type { Vector } from './rays.ts';

export const E = 2 ** -20;

export interface Patch {
  /** No other patch has it. */
  readonly name: string;
  /** Where the hit lies on it, from 0 to 1. */
  readonly across: number;
  readonly down: number;
  readonly pointAt: (across: number, down: number) => Vector;
}

export const within = (value: number, low: number, high: number): number => clamp(value, low + E, high - E);

/** Between the values at the corners of a patch's `squares × squares` squares. */
export function bilinear(
  { across, down }: Patch,
  squares: number,
  valueAt: (column: number, row: number) => number[],
): number[] {
  const [column, row] = [across, down].map((share) => clamp(Math.floor(share * squares), 0, squares - 1));
  const [a, b, c, d] = [0, 1, 2, 3].map((corner) =>
    valueAt(column + (corner % 2), row + Math.floor(corner / 2)),
  );
  const [right, under] = [across * squares - column, down * squares - row];
  return a.map((_, at) => mix(mix(a[at], b[at], right), mix(c[at], d[at], right), under));
}

export function patchOf(scene: Scene, boxes: Boxes, hit: Hit): Patch {
  const { part, i, j, point, face, sprite } = hit;
  if (!face) {
    const { x, y, z, height } = hit.shown;
    return {
      name: `sprite ${sprite}`,
      across: 0,
      down: hit.v,
      pointAt: (_, down) => ({ x, y, z: within(z + (1 - down) * height, z, z + height) }),
    };
  }
  const name = `${part} ${i} ${j} ${face}`;
  const normal = NORMALS[face];
  const box = boxes.inCell(i, j).find((each) => each.part === part);
  if (normal.z !== 0) {
    const z = face === 'top' ? box.top + E : box.bottom - E;
    return {
      name,
      across: point.x,
      down: point.y,
      pointAt: (x, y) => ({ x: i + within(x, 0, 1), y: j + within(y, 0, 1), z }),
    };
  }

  const { height, ceilingHeight, panel } = tileAt(scene, i, j);
  const [low, high] = box ? boxes.openPart(hit) : [height, ceilingHeight];
  const plane = box ? (normal.x + normal.y > 0 ? 1 + E : -E) : within(panel.offset, 0, 1);
  const storey = Math.floor(point.z);
  const mirror = (share: number): number =>
    box && (face === 'north' || face === 'east') ? 1 - share : share;
  return {
    name: `${name} ${storey}`,
    across: mirror(normal.x === 0 ? point.x : point.y),
    down: storey + 1 - point.z,
    pointAt: (across, down) => ({
      x: i + (normal.x === 0 ? within(mirror(across), 0, 1) : plane),
      y: j + (normal.x === 0 ? plane : within(mirror(across), 0, 1)),
      z: within(storey + 1 - down, Math.max(storey, low), Math.min(storey + 1, high)),
    }),
  };
}

// The rules of docs/light.md.

import type { FrameState, Light, Scene } from '../../src/core/scene/scene.ts';
import { type Box, type Boxes, type BoxFace, tileAt } from './boxes.ts';
import type { Hit } from './hit.ts';
import { clamp, mix } from './numbers.ts';
import { enters, leaves, type Vector } from './rays.ts';
import { spriteIn } from './sprites.ts';

const E = 2 ** -20;
const [P, Q] = [0.171, 0.073];
const SOURCES = [
  [P, Q],
  [-Q, P],
  [-P, -Q],
  [Q, -P],
];
const BRIGHTEST = 4;
const NORMALS: Record<BoxFace, Vector> = {
  north: { x: 0, y: -1, z: 0 },
  east: { x: 1, y: 0, z: 0 },
  south: { x: 0, y: 1, z: 0 },
  west: { x: -1, y: 0, z: 0 },
  top: { x: 0, y: 0, z: 1 },
  underside: { x: 0, y: 0, z: -1 },
};

interface Patch {
  /** Where the hit lies on it, from 0 to 1. */
  readonly across: number;
  readonly up: number;
  readonly pointAt: (across: number, up: number) => Vector;
}

const within = (value: number, low: number, high: number): number => clamp(value, low + E, high - E);

function bilinear({ across, up, pointAt }: Patch, lightAt: (point: Vector) => number[]): number[] {
  const [column, row] = [across, up].map((share) => clamp(Math.floor(share * 4), 0, 3));
  const [a, b, c, d] = [0, 1, 2, 3].map((corner) =>
    lightAt(pointAt((column + (corner % 2)) / 4, (row + Math.floor(corner / 2)) / 4)),
  );
  const [right, over] = [across * 4 - column, up * 4 - row];
  return a.map((_, at) => mix(mix(a[at], b[at], right), mix(c[at], d[at], right), over));
}

export class Lighting {
  private readonly scene: Scene;
  private readonly boxes: Boxes;
  private readonly known = new Map<string, number[]>();

  constructor(scene: Scene, boxes: Boxes) {
    this.scene = scene;
    this.boxes = boxes;
  }

  /** The factors for red, green and blue. */
  at(view: FrameState, hit: Hit): readonly number[] {
    const normal = hit.face && NORMALS[hit.face];
    const into = normal && hit.part !== 'panel' ? normal : { x: 0, y: 0 };
    const { ambient = [1, 1, 1] } = tileAt(this.scene, hit.i + into.x, hit.j + into.y);
    if (!this.scene.lights?.length) return ambient;
    return bilinear(this.atTexelCentre(view, hit, this.patchOf(view, hit)), (point) =>
      this.allLights(point, normal).map((level, channel) => Math.min(BRIGHTEST, ambient[channel] + level)),
    );
  }

  /** For fine textures. The bound of 2²⁶ lit texels is left to light.test.ts: no traced scene comes near it. */
  private atTexelCentre(view: FrameState, { part, sprite, texture }: Hit, patch: Patch): Patch {
    const { picture, animation, oddPicture } = this.scene.textures[texture];
    const { width, height } = picture;
    const isFine = height >= 32 && (width >= 32 || part === 'sprite') && Math.max(width, height) <= 128;
    const turns = part === 'sprite' && spriteIn(view, this.scene, sprite).views.length > 1;
    if (!isFine || animation || oddPicture || part === 'panel' || turns) return patch;
    const centre = (share: number, texels: number): number =>
      (clamp(Math.floor(share * texels), 0, texels - 1) + 0.5) / texels;
    return { ...patch, across: centre(patch.across, width), up: centre(patch.up, height) };
  }

  private patchOf(view: FrameState, { part, i, j, point, face, sprite, v }: Hit): Patch {
    if (!face) {
      const { x, y, z, height } = spriteIn(view, this.scene, sprite);
      return {
        across: 0,
        up: 1 - v,
        pointAt: (_, up) => ({ x, y, z: within(z + up * height, z, z + height) }),
      };
    }
    const normal = NORMALS[face];
    const box = this.boxes.inCell(i, j).find((each) => each.part === part);
    if (box && normal.z !== 0) {
      const z = face === 'top' ? box.top + E : box.bottom - E;
      return {
        across: point.x,
        up: point.y,
        pointAt: (x, y) => ({ x: i + within(x, 0, 1), y: j + within(y, 0, 1), z }),
      };
    }

    const { height, ceilingHeight, panel } = tileAt(this.scene, i, j);
    const [low, high] = box ? this.openPart(box, i + normal.x, j + normal.y) : [height, ceilingHeight];
    const plane = box ? (normal.x + normal.y > 0 ? 1 + E : -E) : within(panel.offset, 0, 1);
    const storey = Math.floor(point.z);
    return {
      across: normal.x === 0 ? point.x : point.y,
      up: point.z - storey,
      pointAt: (across, up) => ({
        x: i + (normal.x === 0 ? within(across, 0, 1) : plane),
        y: j + (normal.x === 0 ? plane : within(across, 0, 1)),
        z: within(storey + up, Math.max(storey, low), Math.min(storey + 1, high)),
      }),
    };
  }

  /** Of the side of a box that looks into cell (i, j). */
  private openPart({ bottom, top }: Box, i: number, j: number): [low: number, high: number] {
    const [ground, ceiling] = ['ground', 'ceiling'].map((part) =>
      this.boxes.inCell(i, j).find((box) => box.part === part),
    );
    return [
      ground ? Math.max(bottom, ground.top) : bottom,
      ceiling && top <= this.scene.wallHeight ? Math.min(top, ceiling.bottom) : top,
    ];
  }

  private allLights(point: Vector, normal?: Vector): number[] {
    const key = `${point.x} ${point.y} ${point.z} ${normal?.x} ${normal?.y} ${normal?.z}`;
    let sum = this.known.get(key);
    if (!sum) {
      sum = [0, 0, 0];
      for (const light of this.scene.lights ?? []) {
        const share = this.shareOf(light, point, normal);
        sum = sum.map((level, channel) => level + light.brightness[channel] * share);
      }
      this.known.set(key, sum);
    }
    return sum;
  }

  private shareOf(light: Light, point: Vector, normal?: Vector): number {
    const [x, y, z] = [light.x - point.x, light.y - point.y, light.z - point.z];
    const distance = Math.hypot(x, y, z);
    const cos = normal ? (x * normal.x + y * normal.y + z * normal.z) / distance : 1;
    if (distance >= light.radius || !(cos > 0)) return 0;

    const inOwnCell = (at: number, move: number): number =>
      within(at + move, Math.floor(at), Math.floor(at) + 1);
    const seen = SOURCES.filter(
      ([p, q]) => !this.isHidden({ x: inOwnCell(light.x, p), y: inOwnCell(light.y, q), z: light.z }, point),
    );
    return (1 - (distance / light.radius) ** 2) ** 2 * ((1 + cos) / 2) * (seen.length / SOURCES.length);
  }

  /** Tries every cell of the rectangle around the line. */
  private isHidden(source: Vector, point: Vector): boolean {
    const [x, y] = [source.x - point.x, source.y - point.y];
    for (let j = Math.floor(Math.min(source.y, point.y)); j <= Math.max(source.y, point.y); j++) {
      for (let i = Math.floor(Math.min(source.x, point.x)); i <= Math.max(source.x, point.x); i++) {
        const from = Math.max(0, enters(point.x, x, i, i + 1), enters(point.y, y, j, j + 1));
        const to = Math.min(1, leaves(point.x, x, i, i + 1), leaves(point.y, y, j, j + 1));
        // A line exactly through a corner goes north or south first, or it would slip between two walls.
        const cutsCorner = from > 0 && enters(point.y, y, j, j + 1) === leaves(point.x, x, i, i + 1);
        if (from >= to && !(from === to && cutsCorner)) continue;
        const heights = [from, to].map((share) => (share === 1 ? source.z : mix(point.z, source.z, share)));
        const [low, high] = [Math.min(...heights), Math.max(...heights)];
        if (this.boxes.inCell(i, j).some((box) => high > box.bottom && low < box.top)) return true;
      }
    }
    return false;
  }
}

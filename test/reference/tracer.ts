// The rules of docs/picture.md, one ray at a time. It shares only types with the renderer.

import type { Bitmap } from '../../src/image/bitmap.ts';
import type { Scene, TextureId, View } from '../../src/scene/scene.ts';
import { type Box, Boxes, type BoxFace } from './boxes.ts';
import { type Ray, rayThrough } from './rays.ts';

export interface Hit {
  readonly depth: number;
  readonly i: number;
  readonly j: number;
  readonly part: Box['part'];
  readonly face: BoxFace;
  readonly texture: TextureId;
}

export interface Sight {
  /** Red, green and blue, not rounded. */
  readonly color: readonly number[];
  /** Whether the colour is a stored value that no shade, fog or alpha has touched. */
  readonly untouched: boolean;
  /** Absent where the ray meets nothing. */
  readonly hit?: Hit;
}

const fraction = (value: number): number => value - Math.floor(value);
const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** The depth at which a ray comes between two planes of one axis. */
function enters(eye: number, direction: number, low: number, high: number): number {
  if (direction === 0) return low <= eye && eye <= high ? -Infinity : Infinity;
  return ((direction > 0 ? low : high) - eye) / direction;
}

/** The depth at which it goes out again: where the reversed ray comes in. */
function leaves(eye: number, direction: number, low: number, high: number): number {
  return -enters(eye, -direction, low, high);
}

function hitBox({ eye, direction }: Ray, i: number, j: number, box: Box): Hit | undefined {
  const inX = enters(eye.x, direction.x, i, i + 1);
  const inY = enters(eye.y, direction.y, j, j + 1);
  const inZ = enters(eye.z, direction.z, box.bottom, box.top);
  const depth = Math.max(inX, inY, inZ);
  const out = Math.min(
    leaves(eye.x, direction.x, i, i + 1),
    leaves(eye.y, direction.y, j, j + 1),
    leaves(eye.z, direction.z, box.bottom, box.top),
  );
  if (depth <= 0 || depth > out) return undefined;

  let face: BoxFace;
  if (depth === inZ) face = direction.z < 0 ? 'top' : 'underside';
  else if (depth === inY) face = direction.y > 0 ? 'north' : 'south';
  else face = direction.x > 0 ? 'west' : 'east';
  return { depth, i, j, part: box.part, face, texture: box.textures[face] };
}

function textureCoordinates({ eye, direction }: Ray, { depth, i, j, face }: Hit): [u: number, v: number] {
  const x = eye.x - i + depth * direction.x;
  const y = eye.y - j + depth * direction.y;
  if (face === 'top' || face === 'underside') return [x, y];
  const u = { north: 1 - x, east: 1 - y, south: x, west: y }[face];
  return [u, fraction(-(eye.z + depth * direction.z))];
}

export class Tracer {
  private readonly scene: Scene;
  private readonly boxes: Boxes;

  constructor(scene: Scene) {
    this.scene = scene;
    this.boxes = new Boxes(scene);
  }

  /** What shows at a point of the frame. The centre of the top left pixel is (0.5, 0.5). */
  trace(view: View, frameX: number, frameY: number): Sight {
    const ray = rayThrough(view, frameX, frameY);
    const hit = this.nearestBox(ray);
    return hit ? this.shade(ray, hit) : { color: this.scene.background, untouched: true };
  }

  render(view: View): Bitmap {
    const { width, height } = view.camera;
    const data = new Uint8Array(width * height * 4).fill(255);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        data.set(this.trace(view, x + 0.5, y + 0.5).color.map(Math.round), (y * width + x) * 4);
      }
    }
    return { width, height, data };
  }

  /** Cuts the ray into pieces a tile long, and tries every box in the cells around each piece. */
  private nearestBox(ray: Ray): Hit | undefined {
    const { eye, direction } = ray;
    const { boxes } = this;
    const { width, height } = this.scene.grid;
    const first = Math.max(0, enters(eye.x, direction.x, 0, width), enters(eye.y, direction.y, 0, height));
    const last = Math.min(
      leaves(eye.x, direction.x, 0, width),
      leaves(eye.y, direction.y, 0, height),
      leaves(eye.z, direction.z, boxes.bottom, boxes.top),
    );
    const step = 1 / Math.max(Math.abs(direction.x), Math.abs(direction.y));
    const reachX = Math.abs(direction.x * step) / 2 + 0.001;
    const reachY = Math.abs(direction.y * step) / 2 + 0.001;

    let nearest: Hit | undefined;
    for (let from = first; from <= (nearest?.depth ?? last); from += step) {
      const x = eye.x + (from + step / 2) * direction.x;
      const y = eye.y + (from + step / 2) * direction.y;
      for (let j = Math.floor(y - reachY); j <= y + reachY; j++) {
        for (let i = Math.floor(x - reachX); i <= x + reachX; i++) {
          for (const box of boxes.inCell(i, j)) {
            const hit = hitBox(ray, i, j, box);
            if (hit && (!nearest || hit.depth < nearest.depth)) nearest = hit;
          }
        }
      }
    }
    return nearest;
  }

  private texel(ray: Ray, hit: Hit): number[] {
    const texture = this.scene.textures[hit.texture];
    const picture = (hit.i + hit.j) % 2 === 1 && texture.oddPicture ? texture.oddPicture : texture.picture;
    const [u, v] = textureCoordinates(ray, hit);
    const x = picture.x + clamp(Math.floor(u * picture.width), 0, picture.width - 1);
    const y = picture.y + clamp(Math.floor(v * picture.height), 0, picture.height - 1);
    const { data, width } = picture.bitmap;
    const at = (y * width + x) * 4;
    return [data[at], data[at + 1], data[at + 2], data[at + 3]];
  }

  private shade(ray: Ray, hit: Hit): Sight {
    const { fog, sideShade } = this.scene;
    const [red, green, blue, alpha] = this.texel(ray, hit);
    const brightness = (alpha / 255) * (hit.face === 'east' || hit.face === 'west' ? sideShade : 1);
    const distance = hit.depth * Math.hypot(ray.direction.x, ray.direction.y);
    const haze = fog ? clamp((distance - fog.start) / (fog.end - fog.start), 0, 1) : 0;
    const color = [red, green, blue].map(
      (value, channel) => value * brightness * (1 - haze) + (fog?.color[channel] ?? 0) * haze,
    );
    return { color, untouched: brightness === 1 && haze === 0, hit };
  }
}

// Which picture a surface shows, and how it lies there.

import type { FrameState, Picture, Scene, Texture } from '../../src/render/model/scene.ts';
import { type Boxes, type BoxFace, NORMALS, tileAt } from './boxes.ts';
import type { Hit } from './hit.ts';
import { clamp, fraction, modulo } from './numbers.ts';
import { scaled, spriteNormal, type Vector } from './rays.ts';

/** A point of a picture, and how fast `u` and `v` grow along each axis of the world. */
export interface Mapping {
  readonly u: number;
  readonly v: number;
  readonly across: Vector;
  readonly down: Vector;
}

const { north, east, south, west, underside } = NORMALS;
const ACROSS: Record<BoxFace, Vector> = {
  south: east,
  north: west,
  west: south,
  east: north,
  top: east,
  underside: east,
};

export function pictureAt({ picture, animation }: Texture, time: number): Picture {
  if (!animation) return picture;
  const { frames, rate, loop = true } = animation;
  const step = Math.floor(time * rate + 1e-9);
  return loop
    ? frames[modulo(step, frames.length)]
    : (frames[Math.max(step, 0)] ?? frames[frames.length - 1]);
}

export function pictureOn(
  { textures }: Scene,
  { time = 0 }: FrameState,
  { part, i, j, texture }: Pick<Hit, 'part' | 'i' | 'j' | 'texture'>,
): Picture {
  const isOdd = part !== 'sprite' && (i + j) % 2 === 1;
  return (isOdd && textures[texture].oddPicture) || pictureAt(textures[texture], time);
}

export function texelAt({ bitmap, x, y }: Picture, column: number, row: number): number[] {
  const at = ((y + row) * bitmap.width + x + column) * 4;
  return [bitmap.data[at], bitmap.data[at + 1], bitmap.data[at + 2], bitmap.data[at + 3]];
}

export function nearestTexel(picture: Picture, { u, v }: Pick<Mapping, 'u' | 'v'>): number[] {
  const { width, height } = picture;
  return texelAt(
    picture,
    clamp(Math.floor(u * width), 0, width - 1),
    clamp(Math.floor(v * height), 0, height - 1),
  );
}

/** In texels. */
const EDGE_ERROR = 2 ** -32;

/** The nearest texel of a box's picture, and then any across an edge that is too close to tell. */
export function nearestTexels(picture: Picture, place: Pick<Mapping, 'u' | 'v'>): number[][] {
  const near = (share: number, size: number): number[] => [
    ...new Set([-EDGE_ERROR, EDGE_ERROR].map((error) => modulo(Math.floor(share * size + error), size))),
  ];
  const [columns, rows] = [near(place.u, picture.width), near(place.v, picture.height)];
  const texel = nearestTexel(picture, place);
  if (columns.length * rows.length === 1) return [texel];
  return [texel, ...columns.flatMap((column) => rows.map((row) => texelAt(picture, column, row)))];
}

export function mappingOf(scene: Scene, boxes: Boxes, view: FrameState, hit: Hit): Mapping {
  const { part, face, i, j, point, u, v, shut } = hit;
  if (!face) {
    const sprite = hit.shown;
    const { x, y } = spriteNormal(view, sprite);
    const across = scaled({ x: -y, y: x, z: 0 }, 1 / sprite.width);
    return { u, v, across, down: scaled(underside, 1 / sprite.height) };
  }
  const isLevel = NORMALS[face].z !== 0;
  const across = part === 'panel' ? (NORMALS[face].x === 0 ? east : south) : ACROSS[face];
  const down = isLevel ? south : underside;
  const { placing } = scene.textures[hit.texture];
  if (!placing) return { u, v, across, down };

  const { size, offset, fit } = placing;
  const { height, ceilingHeight } = tileAt(scene, i, j);
  const [bottom, top] = part === 'panel' ? [height, ceilingHeight] : boxes.openPart(hit);
  // The whole copies that an unplaced texture has had since the origin.
  const before = across.x * i + across.y * j + Math.min(0, across.x + across.y);
  const U = (fit ? 0 : before) + (shut?.along ?? u);
  const { z } = shut ?? point;
  let V: number;
  if (isLevel) V = fit ? v : j + v;
  else if (fit) V = (top - z) / (top - bottom);
  else V = (part === 'panel' ? bottom : 0) - z;
  return {
    u: fraction((U - offset[0]) / size[0]),
    v: fraction((V - offset[1]) / size[1]),
    across: scaled(across, 1 / size[0]),
    down: scaled(down, 1 / size[1] / (fit && !isLevel ? top - bottom : 1)),
  };
}

// A surface's id says in 30 bits what a span shows: a kind of thing, its face, and where it is.

import { FACE_SHIFT, GROUND, KIND_SHIFT, PANEL, TOP } from '../kernels/layout.ts';

export {
  BACKGROUND,
  CEILING,
  EAST,
  GROUND,
  NORTH,
  PANEL,
  SKY,
  SOUTH,
  SPRITE,
  TOP,
  UNDERSIDE,
  WEST,
} from '../kernels/layout.ts';

/** For a side. */
export function looksEastOrWest(face: number): boolean {
  return face % 2 === 1;
}

/** `place` is a cell's index in the grid, or a sprite's in the scene. */
export function surfaceId(kind: number, face: number, place: number): number {
  return (kind << KIND_SHIFT) | (face << FACE_SHIFT) | place;
}

export function readSurfaceId(id: number): { kind: number; face: number; place: number } {
  return { kind: id >> KIND_SHIFT, face: (id >> FACE_SHIFT) & 7, place: id & ((1 << FACE_SHIFT) - 1) };
}

/** A cell has six faces of ground, six of ceiling, and four of a panel. */
export const FACES_PER_CELL = 16;

/** Numbers the faces of one cell from 0. */
export function faceIndex(kind: number, face: number): number {
  return (kind - GROUND) * 6 + face;
}

/** What users call a face of a cell's ground, ceiling or panel. */
export function kindName(kind: number, face: number): 'wall' | 'floor' | 'ceiling' | 'panel' {
  return kind === PANEL ? 'panel' : face < TOP ? 'wall' : kind === GROUND ? 'floor' : 'ceiling';
}

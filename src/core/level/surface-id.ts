// A surface's id says in 30 bits what a span shows: a kind of thing, its face, and where it is.

/** Faces of a box. The first four are in the order of `FACES`. */
export const NORTH: number = 0;
export const EAST: number = 1;
export const SOUTH: number = 2;
export const WEST: number = 3;
export const TOP: number = 4;
export const UNDERSIDE: number = 5;

/** For a side. */
export function looksEastOrWest(face: number): boolean {
  return face % 2 === 1;
}

export const BACKGROUND = 0;
export const GROUND = 1;
export const CEILING = 2;
export const PANEL = 3;
export const SPRITE = 4;
export const SKY = 5;

/** `place` is a cell's index in the grid, or a sprite's in the scene. */
export function surfaceId(kind: number, face: number, place: number): number {
  return (kind << 27) | (face << 24) | place;
}

export function readSurfaceId(id: number): { kind: number; face: number; place: number } {
  return { kind: id >> 27, face: (id >> 24) & 7, place: id & 0xff_ffff };
}

/** A cell has six faces of ground, six of ceiling, and four of a panel. */
export const FACES_PER_CELL = 16;

/** Numbers the faces of one cell from 0. */
export function faceIndex(kind: number, face: number): number {
  return (kind - GROUND) * 6 + face;
}

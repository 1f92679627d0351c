// What a tile is as geometry: a box of ground, a box of ceiling, both or neither.

import { FACES, type TextureId, type Tile } from '../scene/scene.ts';

export interface Box {
  readonly bottom: number;
  readonly top: number;
  /** In the order of `FACES`. */
  readonly sides: readonly TextureId[];
  /** On the top and the underside. */
  readonly level: TextureId;
}

export interface Boxes {
  readonly ground: Box | undefined;
  readonly ceiling: Box | undefined;
}

function groundOf({ wall, floor, height }: Tile, base: number): Box | undefined {
  const level = floor ?? wall?.north;
  if (level === undefined) return undefined;
  return { bottom: base, top: height, sides: FACES.map((face) => wall?.[face] ?? level), level };
}

function ceilingOf({ ceiling, lintel, height, ceilingHeight }: Tile, wallHeight: number): Box | undefined {
  if (ceiling === undefined || ceilingHeight <= height) return undefined;
  return {
    bottom: ceilingHeight,
    top: wallHeight,
    sides: FACES.map(() => lintel ?? ceiling),
    level: ceiling,
  };
}

export function boxesOf(tile: Tile, base: number, wallHeight: number): Boxes {
  return { ground: groundOf(tile, base), ceiling: ceilingOf(tile, wallHeight) };
}

// What a tile is as geometry: a box of ground, a box of ceiling and a panel, or some of them.

import { tileIndexAt } from '../model/layout.ts';
import { FACES, type Grid, type Panel, type Scene, type TextureId, type Tile } from '../model/scene.ts';
import { GROUND, PANEL, TOP } from './surface-id.ts';

export interface Box {
  readonly bottom: number;
  readonly top: number;
  /** In the order of `FACES`. */
  readonly sides: readonly TextureId[];
  /** On the top and the underside. */
  readonly flat: TextureId;
}

export interface PlacedPanel extends Panel {
  readonly bottom: number;
  readonly top: number;
}

export interface Block {
  readonly ground: Box | undefined;
  readonly ceiling: Box | undefined;
  readonly panel: PlacedPanel | undefined;
  readonly hasWall: boolean;
}

/** The map, with a block for each tile. */
export interface Terrain {
  readonly grid: Grid;
  readonly blocks: readonly Block[];
  /** No box or panel reaches below `base` or above `top`. */
  readonly base: number;
  readonly top: number;
}

function groundOf({ wall, floor, height }: Tile, base: number): Box | undefined {
  const flat = floor ?? wall?.north;
  if (flat === undefined) return undefined;
  return { bottom: base, top: height, sides: FACES.map((face) => wall?.[face] ?? flat), flat };
}

function ceilingOf({ ceiling, lintel, height, ceilingHeight }: Tile, wallHeight: number): Box | undefined {
  if (ceiling === undefined || ceilingHeight <= height) return undefined;
  return {
    bottom: ceilingHeight,
    top: wallHeight,
    sides: FACES.map(() => lintel ?? ceiling),
    flat: ceiling,
  };
}

function blockOf(tile: Tile, base: number, wallHeight: number): Block {
  const { panel, height, ceilingHeight } = tile;
  return {
    ground: groundOf(tile, base),
    ceiling: ceilingOf(tile, wallHeight),
    panel: panel && height < ceilingHeight ? { ...panel, bottom: height, top: ceilingHeight } : undefined,
    hasWall: tile.wall !== undefined,
  };
}

/** The heights between which a side of a box is not hidden by the block that it looks into. */
export function openPartOf(box: Box, { ground, ceiling }: Block): Pick<Box, 'bottom' | 'top'> {
  return {
    bottom: Math.max(box.bottom, ground?.top ?? box.bottom),
    top: Math.min(box.top, ceiling && box.top <= ceiling.top ? ceiling.bottom : box.top),
  };
}

/** The texture on one face of a block's ground, ceiling or panel, if it has that. */
export function textureOn(block: Block, kind: number, face: number): TextureId | undefined {
  if (kind === PANEL) return block.panel?.texture;
  const box = kind === GROUND ? block.ground : block.ceiling;
  return face < TOP ? box?.sides[face] : box?.flat;
}

const terrains = new WeakMap<Scene, Terrain>();

export function terrainOf(scene: Scene): Terrain {
  const terrain = terrains.get(scene) ?? buildTerrain(scene);
  terrains.set(scene, terrain);
  return terrain;
}

function buildTerrain({ grid, tiles, wallHeight }: Scene): Terrain {
  const base = tiles.reduce((lowest, { height }) => Math.min(lowest, height), 0);
  const top = tiles.reduce((highest, { height }) => Math.max(highest, height), wallHeight);
  return { grid, blocks: tiles.map((tile) => blockOf(tile, base, wallHeight)), base, top };
}

/** Unless a panel says, it joins the walls north and south of it if there are both. */
export function runsAlongY(
  { grid, blocks }: { readonly grid: Grid; readonly blocks: readonly Pick<Block, 'hasWall'>[] },
  { along, slide }: Panel,
  i: number,
  j: number,
): boolean {
  const axis = along ?? axisOf(slide);
  if (axis !== undefined) return axis === 'y';
  const joins = (row: number): boolean => {
    const tile = tileIndexAt(grid, i, row);
    // A gate may be several cells wide.
    return blocks[tile].hasWall || (slide !== undefined && tile === tileIndexAt(grid, i, j));
  };
  return joins(j - 1) && joins(j + 1);
}

/** The axis that a panel must run along in order to slide this way, if it matters. */
export function axisOf(slide: Panel['slide']): Panel['along'] {
  if (slide === 'east' || slide === 'west') return 'x';
  return slide === 'north' || slide === 'south' ? 'y' : undefined;
}

/** How far a panel is open at a moment, from 0 to 1. */
export function openingAt(keys: Panel['open'], time: number): number {
  // By halves, since a recorded door may have a key for each frame.
  let next = 0;
  for (let end = keys.length; next < end; ) {
    const middle = (next + end) >> 1;
    if (keys[middle].time > time) end = middle;
    else next = middle + 1;
  }
  if (next === 0 || next === keys.length) return keys[Math.max(next - 1, 0)].open;
  const before = keys[next - 1];
  return (
    before.open + ((keys[next].open - before.open) * (time - before.time)) / (keys[next].time - before.time)
  );
}

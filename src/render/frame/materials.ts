// Each surface's material in a frame: its picture, its light, and where its texture lies. The casters, which are in
// ../casters/, ask for this once for each surface that they meet.

import { columnAndRow } from '../../base/math/cells.ts';
import {
  HAS_EXTRA,
  IS_REPEATING,
  MATERIAL_FLAGS,
  MATERIAL_OPEN,
  MATERIAL_PATCH,
  MATERIAL_PICTURE,
  MATERIAL_RUNS_ALONG_Y,
  MATERIAL_SCALE,
  MATERIAL_SHIFT,
  MATERIAL_SUN,
  MATERIAL_TINT,
  NO_TINT,
} from '../kernels/layout.ts';
import { type Box, openingOf, openPartOf, type PlacedPanel, runsAlongY, textureOn } from '../level/blocks.ts';
import { AS_IT_IS, onFlat, onPanel, onSide, type Placement } from '../level/placement.ts';
import { viewFacing } from '../level/sprite-bins.ts';
import {
  BACKGROUND,
  GROUND,
  looksEastOrWest,
  PANEL,
  readSurfaceId,
  SKY,
  SPRITE,
  TOP,
} from '../level/surface-id.ts';
import { SIDE_NORMALS } from '../light/patches.ts';
import { tileIndexAt } from '../model/layout.ts';
import type { Sprite, TextureId } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Memory } from '../wasm/memory.ts';
import { type FrameContext, spriteAt } from './context.ts';

interface Material {
  readonly picture: Address;
  /** Its patch of the light map, or 0, its light where it has none, and its sunlight, or 0. */
  readonly patch: Address;
  readonly tint: number;
  readonly sun: Address;
  readonly placement: Placement;
}

function unlit(picture: Address, placement = AS_IT_IS): Material {
  return { picture, patch: 0, tint: NO_TINT, sun: 0, placement };
}

function materialOfSprite(frame: FrameContext, index: number): Material {
  const { level, ray, pictures, lightMap, sunMap } = frame;
  const sprite = spriteAt(frame, index) as Sprite;
  const texture = viewFacing(sprite, ray.eyeX, ray.eyeY);
  const picture = pictures.pictureOf(texture, 0);
  if (level.glows[texture]) return unlit(picture);
  return {
    picture,
    patch: lightMap?.patchOf(sprite, index) ?? 0,
    tint: level.tints[tileIndexAt(level.grid, Math.floor(sprite.x), Math.floor(sprite.y)) * 2],
    sun: sunMap?.sunOf(sprite, index) ?? 0,
    placement: AS_IT_IS,
  };
}

function materialOfFace(
  frame: FrameContext,
  cell: number,
  kind: number,
  face: number,
  storey: number,
): Material {
  const { level, state, pictures, lightMap, sunMap } = frame;
  const { grid, blocks } = level;
  const i = cell % grid.width;
  const j = (cell - i) / grid.width;
  const block = blocks[grid.cells[cell]];
  const texture = textureOn(block, kind, face) as TextureId;
  const placing = level.placings[texture];
  // The tile whose ambient light falls on it. A wall has that of the cell that it faces.
  let tile = grid.cells[cell];
  let placement: Placement;
  if (kind === PANEL) {
    const panel = block.panel as PlacedPanel;
    placement = onPanel(placing, panel, looksEastOrWest(face) ? j : i, storey, openingOf(panel, cell, state));
  } else if (face >= TOP) {
    placement = onFlat(placing, i, j);
  } else {
    const [east, south] = SIDE_NORMALS[face];
    tile = tileIndexAt(grid, i + east, j + south);
    const box = (kind === GROUND ? block.ground : block.ceiling) as Box;
    placement = placing ? onSide(placing, i, j, face, storey, openPartOf(box, blocks[tile])) : AS_IT_IS;
  }
  const picture = pictures.pictureOf(texture, (i + j) & 1);
  if (level.glows[texture]) return unlit(picture, placement);
  return {
    picture,
    patch: lightMap?.patchOn(cell, kind, face, storey) ?? 0,
    tint: level.tints[face < TOP && looksEastOrWest(face) ? tile * 2 + 1 : tile * 2],
    sun: sunMap?.sunOn(cell, kind, face, storey) ?? 0,
    placement,
  };
}

function materialOf(
  frame: FrameContext,
  kind: number,
  face: number,
  place: number,
  storey: number,
): Material {
  const { level, pictures } = frame;
  if (kind === BACKGROUND) return unlit(pictures.background);
  if (kind === SKY) return unlit(pictures.pictureOf(level.scene.sky as TextureId, 0));
  return kind === SPRITE ? materialOfSprite(frame, place) : materialOfFace(frame, place, kind, face, storey);
}

/** Fills in the kernels' record of a surface. Light is baked here, so only what is in view gets any. */
export function describeSurface(
  frame: FrameContext,
  memory: Memory,
  record: Address,
  id: number,
  storey: number,
): void {
  const { kind, face, place } = readSurfaceId(id);
  const [word, double] = [record >>> 2, record >>> 3];
  if (kind === PANEL && face === TOP) {
    const { level, state } = frame;
    const { width, cells } = level.grid;
    const panel = level.blocks[cells[place]].panel as PlacedPanel;
    const alongY = runsAlongY(level, panel, ...columnAndRow(place, width));
    memory.words[word + MATERIAL_RUNS_ALONG_Y / 4] = Number(alongY);
    memory.doubles[double + MATERIAL_OPEN / 8] = openingOf(panel, place, state);
    return;
  }
  const { picture, patch, tint, sun, placement } = materialOf(frame, kind, face, place, storey);
  // Baking may have grown the memory.
  const { words, doubles } = memory;
  words[word + MATERIAL_PICTURE / 4] = picture;
  words[word + MATERIAL_PATCH / 4] = patch;
  words[word + MATERIAL_SUN / 4] = sun;
  words[word + MATERIAL_TINT / 4] = tint;
  const hasExtra = frame.isSmooth || placement !== AS_IT_IS;
  words[word + MATERIAL_FLAGS / 4] = (hasExtra ? HAS_EXTRA : 0) | (placement.repeats ? IS_REPEATING : 0);
  if (!hasExtra) return;
  doubles[double + MATERIAL_SHIFT / 8] = placement.shiftU;
  doubles[double + MATERIAL_SHIFT / 8 + 1] = placement.shiftV;
  doubles[double + MATERIAL_SCALE / 8] = placement.scaleU;
  doubles[double + MATERIAL_SCALE / 8 + 1] = placement.scaleV;
}

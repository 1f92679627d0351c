// Each surface's material in a frame: its picture, its light, and where its texture lies. The casters, which are in
// ../casters/, ask for this once for each surface that they meet.

import { columnAndRow } from '../../base/math/cells.ts';
import {
  HAS_EXTRA,
  IS_ADDED,
  IS_REPEATING,
  LEAF_BOTTOM,
  LEAF_FROM,
  LEAF_RUNS_ALONG_Y,
  LEAF_TO,
  LEAF_TOP,
  MATERIAL_FLAGS,
  MATERIAL_PATCH,
  MATERIAL_PICTURE,
  MATERIAL_SCALE,
  MATERIAL_SHIFT,
  MATERIAL_SUN,
  MATERIAL_TINT,
  REFLECT_SHIFT,
  SECOND_LEAF,
} from '../kernels/layout.ts';
import { type Box, openPartOf, runsAlongY, textureOn } from '../level/blocks.ts';
import { type Leaf, leavesWithin, openingOf, panelIn } from '../level/leaves.ts';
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
  /** Its patch of the light map, its light where it has none, and its sunlight. Each may be 0. */
  readonly patch: Address;
  readonly tint: Address;
  readonly sun: Address;
  readonly placement: Placement;
  /** Those of its spans' flags that do not follow from the rest. */
  readonly flags: number;
}

function unlit(picture: Address, tint = 0, placement = AS_IT_IS, flags = 0): Material {
  return { picture, patch: 0, tint, sun: 0, placement, flags };
}

function materialOfSprite(frame: FrameContext, index: number): Material {
  const { level, ray, pictures, tints, lightMap, sunMap } = frame;
  const sprite = spriteAt(frame, index) as Sprite;
  const texture = viewFacing(sprite, ray.eyeX, ray.eyeY);
  const picture = pictures.pictureOf(texture, 0);
  const flags = sprite.blend === 'add' ? IS_ADDED : 0;
  if (tints.glows[texture] !== undefined) return unlit(picture, tints.glows[texture], AS_IT_IS, flags);
  return {
    picture,
    patch: lightMap?.patchOf(sprite, index) ?? 0,
    tint: tints.ambients[tileIndexAt(level.grid, Math.floor(sprite.x), Math.floor(sprite.y)) * 2],
    sun: sunMap?.sunOf(sprite, index) ?? 0,
    placement: AS_IT_IS,
    flags,
  };
}

const NO_LEAF: Leaf = { from: 0, to: 0, bottom: 0, top: 0, slid: 0, risen: 0 };

function leafIn({ level, state }: FrameContext, cell: number, index: number): Leaf {
  return leavesWithin(level, cell, openingOf(level, cell, state))[index] ?? NO_LEAF;
}

/** A panel's face needs its `leaf`. */
function materialOfFace(frame: FrameContext, id: number, storey: number, leaf: Leaf | undefined): Material {
  const { kind, face, place: cell } = readSurfaceId(id);
  const { level, pictures, tints, lightMap, ambientMap, sunMap } = frame;
  const { grid, blocks } = level;
  const i = cell % grid.width;
  const j = (cell - i) / grid.width;
  const block = blocks[grid.cells[cell]];
  const texture = textureOn(block, kind, face) as TextureId;
  const placing = level.placings[texture];
  // The tile whose ambient light falls on it. A wall has that of the cell that it faces.
  let tile = grid.cells[cell];
  let placement: Placement;
  if (leaf) {
    placement = onPanel(placing, panelIn(level, cell), looksEastOrWest(face) ? j : i, storey, leaf);
  } else if (face >= TOP) {
    placement = onFlat(placing, i, j);
  } else {
    const [east, south] = SIDE_NORMALS[face];
    tile = tileIndexAt(grid, i + east, j + south);
    const box = (kind === GROUND ? block.ground : block.ceiling) as Box;
    placement = placing ? onSide(placing, i, j, face, storey, openPartOf(box, blocks[tile])) : AS_IT_IS;
  }
  const picture = pictures.pictureOf(texture, (i + j) & 1);
  const isMirror = frame.hasMirrors && kind === GROUND && face === TOP;
  const flags = isMirror ? Math.round((level.scene.tiles[tile].reflect ?? 0) * 256) << REFLECT_SHIFT : 0;
  if (tints.glows[texture] !== undefined) return unlit(picture, tints.glows[texture], placement, flags);
  return {
    picture,
    patch:
      lightMap?.patchOn(cell, kind, face, storey) || (ambientMap?.patchOn(cell, kind, face, storey) ?? 0),
    tint: tints.ambients[face < TOP && looksEastOrWest(face) ? tile * 2 + 1 : tile * 2],
    sun: sunMap?.sunOn(cell, kind, face, storey) ?? 0,
    placement,
    flags,
  };
}

function materialOf(frame: FrameContext, id: number, storey: number, leaf: Leaf | undefined): Material {
  const { kind, place } = readSurfaceId(id);
  const { level, pictures } = frame;
  if (kind === BACKGROUND) return unlit(pictures.background);
  // The sky's cap is its upper storey.
  if (kind === SKY)
    return unlit(pictures.pictureOf(storey ? pictures.skyCap : (level.scene.sky as TextureId), 0));
  return kind === SPRITE ? materialOfSprite(frame, place) : materialOfFace(frame, id, storey, leaf);
}

function describeLeaf(
  { level }: FrameContext,
  memory: Memory,
  record: Address,
  cell: number,
  leaf: Leaf,
): void {
  const alongY = runsAlongY(level, panelIn(level, cell), ...columnAndRow(cell, level.grid.width));
  memory.words[(record + LEAF_RUNS_ALONG_Y) / 4] = Number(alongY);
  memory.doubles[(record + LEAF_FROM) / 8] = leaf.from;
  memory.doubles[(record + LEAF_TO) / 8] = leaf.to;
  memory.doubles[(record + LEAF_BOTTOM) / 8] = leaf.bottom;
  memory.doubles[(record + LEAF_TOP) / 8] = leaf.top;
}

/** Fills in the kernels' record of a surface. Light is baked here, so only what is in view gets any. */
export function describeSurface(
  frame: FrameContext,
  memory: Memory,
  record: Address,
  materialId: number,
  storey: number,
): void {
  const id = materialId & ~SECOND_LEAF;
  const { kind, face, place } = readSurfaceId(id);
  const leaf = kind === PANEL ? leafIn(frame, place, materialId & SECOND_LEAF ? 1 : 0) : undefined;
  if (leaf && face === TOP) {
    describeLeaf(frame, memory, record >>> 0, place, leaf);
    return;
  }
  const { picture, patch, tint, sun, placement, flags } = materialOf(frame, id, storey, leaf);
  const [word, double] = [record >>> 2, record >>> 3];
  // Baking may have grown the memory.
  const { words, doubles } = memory;
  words[word + MATERIAL_PICTURE / 4] = picture;
  words[word + MATERIAL_PATCH / 4] = patch;
  words[word + MATERIAL_SUN / 4] = sun;
  words[word + MATERIAL_TINT / 4] = tint;
  const hasExtra = frame.isSmooth || placement !== AS_IT_IS;
  words[word + MATERIAL_FLAGS / 4] =
    flags | (hasExtra ? HAS_EXTRA : 0) | (placement.repeats ? IS_REPEATING : 0);
  if (!hasExtra) return;
  doubles[double + MATERIAL_SHIFT / 8] = placement.shiftU;
  doubles[double + MATERIAL_SHIFT / 8 + 1] = placement.shiftV;
  doubles[double + MATERIAL_SCALE / 8] = placement.scaleU;
  doubles[double + MATERIAL_SCALE / 8 + 1] = placement.scaleV;
}

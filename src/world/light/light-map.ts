// Bakes a scene's lights, once, into a patch for each surface that they reach.

import { GridcastError } from '../../errors.ts';
import { PATCH_BYTES } from '../../kernels/layout.ts';
import { LIMITS } from '../../limits.ts';
import type { Brightness, Grid, Picture, Scene } from '../../scene/scene.ts';
import { type Address, allocate } from '../../wasm/memory.ts';
import { type Terrain, tileAt } from '../blocks.ts';
import { GROUND, PANEL } from '../label.ts';
import { bakePatch, type Lighting } from './bake.ts';
import { type Lamp, lampOf, mayReach } from './lamp.ts';
import { type LitCopy, reserveLitCopies, takesLitCopy } from './lit-copies.ts';
import { facesOf, isUpright, type LitFace, type Patch, spritePatch, storeyOf } from './patches.ts';

export const FULL_LIGHT: Brightness = [1, 1, 1];

/** A cell's entries: six faces of ground, six of ceiling, and four of a panel. */
const FACES_PER_CELL = 16;
/** An entry is the address of a face's first patch, and the tops of its first and last lit storeys. */
const ENTRY_WORDS = 3;

export interface LightMap {
  /** By cell: where its entries start. Unlit cells share the first, which are all 0. */
  readonly starts: Int32Array;
  readonly entries: Int32Array;
  /** By sprite: its patch, or 0. */
  readonly sprites: Uint32Array;
}

/** A face that is still to be baked, from its `first` storey to its `last`. */
interface FaceToBake {
  readonly face: LitFace;
  readonly lamps: readonly Lamp[];
  readonly first: number;
  readonly last: number;
  readonly entry: number;
}

function entryOf(start: number, kind: number, face: number): number {
  return start + ((kind - GROUND) * 6 + face) * ENTRY_WORDS;
}

/** The patch on a face, or 0 where only ambient light falls. A level face's storey is 0. */
export function patchOn(map: LightMap, cell: number, kind: number, face: number, storey: number): Address {
  const { entries } = map;
  const entry = entryOf(map.starts[cell], kind, face);
  const first = entries[entry + 1];
  if (entries[entry] === 0 || storey < first || storey > entries[entry + 2]) return 0;
  return entries[entry] + (storey - first) * PATCH_BYTES;
}

function sharedWords(count: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(count * 4));
}

/** The lamps that come near each cell, for the cells that have any. */
function lampsByCell({ width, height }: Grid, lamps: readonly Lamp[]): Map<number, Lamp[]> {
  const byCell = new Map<number, Lamp[]>();
  for (const lamp of lamps) {
    const { x, y, radius } = lamp;
    for (let j = Math.max(0, Math.floor(y - radius)); j < Math.min(height, y + radius); j++) {
      for (let i = Math.max(0, Math.floor(x - radius)); i < Math.min(width, x + radius); i++) {
        byCell.get(j * width + i)?.push(lamp) ?? byCell.set(j * width + i, [lamp]);
      }
    }
  }
  return byCell;
}

/** The tops of the first and last storeys of a face that its lamps can reach. */
function litStoreys(face: Patch, lamps: readonly Lamp[]): [first: number, last: number] {
  if (!isUpright(face)) return [0, 0];
  const lowest = lamps.reduce((least, { z, radius }) => Math.min(least, z - radius), face.high[2]);
  const highest = lamps.reduce((most, { z, radius }) => Math.max(most, z + radius), face.low[2]);
  return [Math.ceil(Math.max(face.low[2], lowest)), Math.ceil(Math.min(face.high[2], highest))];
}

/** Adds up what baking will cost, and refuses a scene as soon as that is too much. */
function budget(file: string | undefined): (patches: number, lamps: number) => void {
  let [allPatches, lightings] = [0, 0];
  return (patches, lamps) => {
    allPatches += patches;
    lightings += patches * lamps;
    if (allPatches <= LIMITS.lightPatches && lightings <= LIMITS.lightings) return;
    throw new GridcastError({
      file,
      cause:
        allPatches > LIMITS.lightPatches
          ? `the lights reach more than ${LIMITS.lightPatches} square tiles of surface`
          : `the square tiles and sprites that each light reaches add up to more than ${LIMITS.lightings}`,
      remedy: 'Use fewer lights, smaller radii or lower walls.',
    });
  };
}

/** Hands out room for patches. */
function patchRoom(memory: WebAssembly.Memory): (count: number) => Int16Array {
  const PATCHES_AT_ONCE = 2048;
  let room: Int16Array = new Int16Array();
  return (count) => {
    const length = (count * PATCH_BYTES) / 2;
    if (room.length < length) {
      const bytes = Math.max(count, PATCHES_AT_ONCE) * PATCH_BYTES;
      const start = allocate(memory, bytes);
      room = new Int16Array(memory.buffer, start, bytes / 2);
    }
    const taken = room.subarray(0, length);
    room = room.subarray(length);
    return taken;
  };
}

export function bakeLights(memory: WebAssembly.Memory, scene: Scene, terrain: Terrain): LightMap | undefined {
  const { grid, tiles, textures, lights = [], sprites = [] } = scene;
  if (lights.length === 0) return undefined;
  const allLamps = lights.map(lampOf);
  const byCell = lampsByCell(grid, allLamps);
  const takeRoom = patchRoom(memory);
  const copies: LitCopy[] = [];

  /** The address of the first of the patches, or 0 if no light falls on any. */
  function bake(patches: readonly Patch[], lighting: Lighting, copied: Picture | undefined): Address {
    const room = takeRoom(patches.length);
    const lit = patches.filter((patch, index) =>
      bakePatch(terrain, patch, lighting, room.subarray((index * PATCH_BYTES) / 2)),
    );
    if (lit.length === 0) return 0;
    for (let index = 0; copied && index < patches.length; index++) {
      copies.push({ patch: room.byteOffset + index * PATCH_BYTES, picture: copied });
    }
    return room.byteOffset;
  }

  const spend = budget(scene.file);
  const starts = sharedWords(grid.cells.length);
  const entries = sharedWords((byCell.size + 1) * FACES_PER_CELL * ENTRY_WORDS);
  const faces: FaceToBake[] = [];
  let start = 0;
  for (const [cell, near] of byCell) {
    start += FACES_PER_CELL * ENTRY_WORDS;
    starts[cell] = start;
    for (const face of facesOf(terrain, cell % grid.width, Math.floor(cell / grid.width))) {
      const lamps = near.filter((lamp) => mayReach(lamp, face));
      if (lamps.length === 0 || textures[face.texture].glows) continue;
      const [first, last] = litStoreys(face, lamps);
      spend(last - first + 1, lamps.length);
      faces.push({ face, lamps, first, last, entry: entryOf(start, face.kind, face.face) });
    }
  }
  const spriteLamps = sprites.map((sprite) => {
    const i = Math.floor(sprite.x);
    const j = Math.floor(sprite.y);
    const isOnMap = i >= 0 && j >= 0 && i < grid.width && j < grid.height;
    const patch = spritePatch(sprite);
    const lamps = (isOnMap ? (byCell.get(j * grid.width + i) ?? []) : allLamps).filter((lamp) =>
      mayReach(lamp, patch),
    );
    if (lamps.length > 0) spend(1, lamps.length);
    return lamps;
  });

  for (const { face, lamps, first, last, entry } of faces) {
    const texture = textures[face.texture];
    const patches = isUpright(face)
      ? Array.from({ length: last - first + 1 }, (_, index) => storeyOf(face, first + index))
      : [face];
    const ambient = tiles[face.tile].ambient ?? FULL_LIGHT;
    // A door's texture slides under its light.
    const copied = face.kind !== PANEL && takesLitCopy(texture, false) ? texture.picture : undefined;
    const address = bake(patches, { lamps, ambient, shade: face.isShaded ? scene.sideShade : 1 }, copied);
    entries.set([address, first, last], entry);
  }
  const spritePatches = Uint32Array.from(sprites, (sprite, index) => {
    const lamps = spriteLamps[index];
    if (lamps.length === 0) return 0;
    const ambient = tiles[tileAt(grid, Math.floor(sprite.x), Math.floor(sprite.y))].ambient ?? FULL_LIGHT;
    const texture = textures[sprite.views[0]];
    const copied = sprite.views.length === 1 && takesLitCopy(texture, true) ? texture.picture : undefined;
    return bake([spritePatch(sprite)], { lamps, ambient, shade: 1 }, copied);
  });
  reserveLitCopies(memory, copies);
  return { starts, entries, sprites: spritePatches };
}

// Bakes a scene's lights, once, into a patch for each surface that they reach.

import { PATCH_BYTES } from '../../kernels/layout.ts';
import type { Brightness, Picture, Scene } from '../../scene/scene.ts';
import { type Address, allocate } from '../../wasm/memory.ts';
import { type Terrain, tileAt } from '../blocks.ts';
import { GROUND, PANEL } from '../label.ts';
import { bakePatch, type Lighting } from './bake.ts';
import { type LitCopy, reserveLitCopies, takesLitCopy } from './lit-copies.ts';
import { isUpright, type Patch, spritePatch, storeyOf } from './patches.ts';
import { type ReachedFace, surveyLights } from './survey.ts';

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
  const { faces, spriteLamps } = surveyLights(scene, terrain);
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

  function bakeFace({ face, lamps, first, last }: ReachedFace): Address {
    const texture = textures[face.texture];
    const patches = isUpright(face)
      ? Array.from({ length: last - first + 1 }, (_, index) => storeyOf(face, first + index))
      : [face];
    const ambient = tiles[face.tile].ambient ?? FULL_LIGHT;
    // A door's texture slides under its light.
    const copied = face.kind !== PANEL && takesLitCopy(texture, false) ? texture.picture : undefined;
    return bake(patches, { lamps, ambient, shade: face.isShaded ? scene.sideShade : 1 }, copied);
  }

  const starts = sharedWords(grid.cells.length);
  const entries = sharedWords((faces.size + 1) * FACES_PER_CELL * ENTRY_WORDS);
  let start = 0;
  for (const [cell, reachedFaces] of faces) {
    start += FACES_PER_CELL * ENTRY_WORDS;
    starts[cell] = start;
    for (const reached of reachedFaces) {
      const { face, first, last } = reached;
      entries.set([bakeFace(reached), first, last], entryOf(start, face.kind, face.face));
    }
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

// The patches of faces that no lamp lights. Such a face needs one where occlusion darkens it. It also gains by one in a
// scene with an exposure, since the surface cache then rolls each texel off only once.

import { columnAndRow } from '../../base/math/cells.ts';
import { PATCH_BYTES } from '../kernels/layout.ts';
import { textureOn } from '../level/blocks.ts';
import type { Level } from '../level/level.ts';
import { tileIndexAt } from '../model/layout.ts';
import type { TextureId } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Arena, Memory } from '../wasm/memory.ts';
import { evenShades, markByTexel, traceLight, writeLight } from './bake.ts';
import { faceTexels } from './lighting.ts';
import type { Occlusion } from './occlusion.ts';
import { ENTRY_BYTES, PatchTable } from './patch-table.ts';
import { faceOf, isUpright, SIDE_NORMALS, storeyOf } from './patches.ts';

/** Far less than one level of light. */
const UNSEEN = 1e-5;

/** The steps from a cell to itself and to the eight around it. */
const AROUND = [-1, 0, 1].flatMap((south) => [-1, 0, 1].map((east) => [east, south]));

export class AmbientMap {
  /** What it has taken for the patches that are still in use, in the kernels' memory and outside it. */
  bytes = 0;
  private readonly patches: PatchTable;
  /** A level repeats itself, so patches are kept by what surrounds them. They then share the surface cache too. */
  private readonly alike = new Map<string, Address>();

  constructor(
    private readonly level: Level,
    private readonly occlusion: Occlusion | undefined,
    private readonly memory: Memory,
    private readonly arena: Arena,
  ) {
    this.patches = new PatchTable(level.grid, (...face) => this.find(...face));
  }

  /** The patch on a face, or 0 where a tint serves as well. A horizontal face's storey is 0. */
  patchOn(cell: number, kind: number, face: number, storey: number): Address {
    return this.patches.on(cell, kind, face, storey);
  }

  private find(cell: number, kind: number, face: number, storey: number, forget: () => void): Address {
    const { grid } = this.level;
    const [i, j] = columnAndRow(cell, grid.width);
    let key = `${kind} ${face} ${storey}`;
    for (const [east, south] of this.occlusion ? AROUND : [[0, 0], SIDE_NORMALS[face] ?? [0, 0]])
      key += ` ${tileIndexAt(grid, i + east, j + south)}`;
    let bytes = ENTRY_BYTES;
    this.occlusion?.watch(cell, kind, face, this, () => {
      this.bytes -= bytes;
      forget();
    });
    for (const { x, y, z, width, height } of this.occlusion?.spritesOn(cell, kind, face) ?? [])
      key += `;${x - i} ${y - j} ${z} ${width} ${height}`;
    let patch = this.alike.get(key);
    if (patch === undefined) {
      patch = this.bake(cell, kind, face, storey);
      this.alike.set(key, patch);
      bytes += PATCH_BYTES + key.length;
    }
    this.bytes += bytes;
    return patch;
  }

  private bake(cell: number, kind: number, face: number, storey: number): Address {
    const { level, occlusion } = this;
    const { tiles, textures, sideShade, exposure } = level.scene;
    const found = faceOf(level, cell, kind, face);
    if (!found) return 0;
    const patch = isUpright(found.patch) ? storeyOf(found.patch, storey) : found.patch;
    const shade = found.isShaded ? sideShade : 1;
    const shades = occlusion?.shadesOn(patch, cell, kind, face, shade) ?? evenShades(shade);
    const texture = textureOn(level.blocks[level.grid.cells[cell]], kind, face) as TextureId;
    const isFine = faceTexels(textures[texture], kind) > 0;
    if (!(exposure && isFine) && shades.every((each) => each >= shade - UNSEEN)) return 0;
    const address = this.arena.take(PATCH_BYTES);
    const light = traceLight(level, patch, [], undefined, tiles[found.tile].ambient, shades);
    writeLight(this.memory.words, address, light, exposure, 0);
    markByTexel(this.memory.words, address, isFine);
    return address;
  }
}

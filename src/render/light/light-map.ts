// The baked light of a level, in the kernels' memory. A face is baked when a frame first sees it.

import { PATCH_BYTES } from '../kernels/layout.ts';
import type { Level } from '../level/level.ts';
import { FACES_PER_CELL, faceIndex, PANEL } from '../level/surface-id.ts';
import type { Sprite } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Arena, Memory } from '../wasm/memory.ts';
import { evenShades, markByTexel, type PatchLight, traceLight, writeLight } from './bake.ts';
import type { Lighting, Reached } from './lighting.ts';
import type { Occlusion } from './occlusion.ts';
import { type Forget, type PanelWatch, solidityOf } from './panel-watch.ts';

/** An entry is the address of a face's first patch, the top of its first lit storey, and how many are lit. */
const ENTRY_WORDS = 3;
/** In place of an address. */
const NOT_BAKED = 0;
const IN_SHADOW = 1;

/** What it takes to keep the light of a patch that flickers, roughly, and that of each of its lamps that does. */
const KEPT_LIGHT_BYTES = 1024;
const KEPT_LAMP_BYTES = 320;

/** Which face of which cell some patches are on. */
type Face = readonly [cell: number, kind: number, face: number];

export class LightMap {
  /** What its patches take. */
  bytes = 0;
  private readonly slots: Int32Array;
  private readonly entries: Int32Array;
  private readonly spritePatches: Int32Array;
  /** By patch: the light of those that flicker, and the time for which each was written last. */
  private readonly flickering = new Map<Address, { readonly light: PatchLight; time: number }>();
  private time = 0;

  constructor(
    private readonly level: Level,
    private readonly lighting: Lighting,
    private readonly panels: PanelWatch,
    private readonly occlusion: Occlusion | undefined,
    private readonly memory: Memory,
    private readonly arena: Arena,
  ) {
    this.slots = lighting.slots;
    this.entries = new Int32Array((lighting.cells.length + 1) * FACES_PER_CELL * ENTRY_WORDS);
    this.spritePatches = new Int32Array(level.sprites.length);
  }

  setTime(time: number): void {
    this.time = time;
  }

  /** The patch on a face, or 0 where only ambient light falls. A horizontal face's storey is 0. */
  patchOn(cell: number, kind: number, face: number, storey: number): Address {
    const { slots, entries } = this;
    if (slots[cell] === 0) return 0;
    const entry = (slots[cell] * FACES_PER_CELL + faceIndex(kind, face)) * ENTRY_WORDS;
    if (entries[entry] === NOT_BAKED) this.bakeFace(entry, cell, kind, face);
    const index = storey - entries[entry + 1];
    return index >= 0 && index < entries[entry + 2] ? this.upToDate(entries[entry] + index * PATCH_BYTES) : 0;
  }

  /** The patch of a sprite. One that has moved or changed its size is baked for this frame alone. */
  patchOf(sprite: Sprite, index: number): Address {
    const { spritePatches } = this;
    const hasMoved = sprite !== this.level.sprites[index];
    let patch = hasMoved ? NOT_BAKED : spritePatches[index];
    if (patch === NOT_BAKED) {
      patch = this.bake(
        this.lighting.onSprite(sprite),
        undefined,
        hasMoved ? undefined : () => spritePatches.fill(NOT_BAKED, index, index + 1),
      );
      if (!hasMoved) spritePatches[index] = patch;
    }
    return patch === IN_SHADOW ? 0 : this.upToDate(patch);
  }

  /** Nothing is traced again when a lamp flickers: its shares are only added up with another brightness. */
  private upToDate(patch: Address): Address {
    const kept = this.flickering.size > 0 && this.flickering.get(patch >>> 0);
    if (kept && kept.time !== this.time) {
      writeLight(this.memory.words, patch, kept.light, this.level.scene.exposure, this.time);
      kept.time = this.time;
    }
    return patch;
  }

  private bakeFace(entry: number, cell: number, kind: number, face: number): void {
    const { entries } = this;
    const reached = this.lighting.onFace(cell, kind, face);
    const first = this.bake(reached, [cell, kind, face], () => entries.fill(0, entry, entry + ENTRY_WORDS));
    entries[entry] = first;
    if (!reached || first === IN_SHADOW) return;
    entries[entry + 1] = reached.firstStorey;
    entries[entry + 2] = reached.patches.length;
  }

  /** A sprite is on no `face`. `forget` is called once something in the way has changed. Patches without it are not kept. */
  private bake(reached: Reached | undefined, face: Face | undefined, forget: Forget): Address {
    if (!reached) return IN_SHADOW;
    const { level, occlusion, time } = this;
    const { patches, lamps, texels, tile, isShaded } = reached;
    const { tiles, sideShade, exposure } = level.scene;
    const first = this.arena.take(patches.length * PATCH_BYTES);
    let kept = 0;
    const drop = (): void => {
      if (kept === 0) return;
      forget?.();
      for (const index of patches.keys()) this.flickering.delete(first + index * PATCH_BYTES);
      this.bytes -= kept;
      kept = 0;
    };
    const clearness = (cell: number): number => {
      // A panel does not shade itself.
      if (face?.[1] === PANEL && cell === face[0]) return 1;
      const { cover, picture } = this.panels.consult(cell, forget && drop);
      return 1 - cover * solidityOf(picture);
    };
    if (face) occlusion?.watch(...face, this, drop);
    const shade = isShaded ? sideShade : 1;
    let isLit = false;
    for (const [index, patch] of patches.entries()) {
      const shades = face && occlusion ? occlusion.shadesOn(patch, ...face, shade) : evenShades(shade);
      const light = traceLight(level, patch, lamps, clearness, tiles[tile].ambient, shades);
      const address = first + index * PATCH_BYTES;
      writeLight(this.memory.words, address, light, exposure, time);
      markByTexel(this.memory.words, address, texels > 0);
      isLit ||= light.isLit;
      if (!forget) continue;
      kept += PATCH_BYTES;
      if (light.flickering.length === 0) continue;
      this.flickering.set(address, { light, time });
      kept += KEPT_LIGHT_BYTES + light.flickering.length * KEPT_LAMP_BYTES;
    }
    this.bytes += kept;
    return isLit ? first : IN_SHADOW;
  }
}

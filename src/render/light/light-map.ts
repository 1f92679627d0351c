// The baked light of a level, in the kernels' memory. A face is baked when a frame first sees it.

import { MIB } from '../../base/limits.ts';
import { PATCH_BYTES, PATCH_CACHED_AT, PATCH_IS_BY_TEXEL } from '../kernels/layout.ts';
import type { Level } from '../level/level.ts';
import type { SceneStore } from '../level/scene-store.ts';
import { FACES_PER_CELL, faceIndex, PANEL } from '../level/surface-id.ts';
import type { FrameState, Sprite } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import { Arena, type Memory } from '../wasm/memory.ts';
import { lightLattice, writeSquares } from './bake.ts';
import type { Lighting, Reached } from './lighting.ts';
import { type Forget, PanelWatch, solidityOf } from './panel-watch.ts';
import { ShadowBaker } from './shadow-baker.ts';
import { SunMap } from './sun-map.ts';

/** An entry is the address of a face's first patch, the top of its first lit storey, and how many are lit. */
const ENTRY_WORDS = 3;
/** In place of an address. */
const NOT_BAKED = 0;
const IN_SHADOW = 1;

export class LightMap {
  /** What its patches take. */
  bytes = 0;
  private readonly slots: Int32Array;
  private readonly entries: Int32Array;
  private readonly spritePatches: Int32Array;

  constructor(
    private readonly level: Level,
    private readonly lighting: Lighting,
    private readonly panels: PanelWatch,
    private readonly memory: Memory,
    private readonly arena: Arena,
  ) {
    this.slots = lighting.slots;
    this.entries = new Int32Array((lighting.cells.length + 1) * FACES_PER_CELL * ENTRY_WORDS);
    this.spritePatches = new Int32Array(level.sprites.length);
  }

  /** The patch on a face, or 0 where only ambient light falls. A horizontal face's storey is 0. */
  patchOn(cell: number, kind: number, face: number, storey: number): Address {
    const { slots, entries } = this;
    if (slots[cell] === 0) return 0;
    const entry = (slots[cell] * FACES_PER_CELL + faceIndex(kind, face)) * ENTRY_WORDS;
    if (entries[entry] === NOT_BAKED) this.bakeFace(entry, cell, kind, face);
    const index = storey - entries[entry + 1];
    return index >= 0 && index < entries[entry + 2] ? entries[entry] + index * PATCH_BYTES : 0;
  }

  /** The patch of a sprite. One that has moved or changed its size is baked for this frame alone. */
  patchOf(sprite: Sprite, index: number): Address {
    const { spritePatches } = this;
    const hasMoved = sprite !== this.level.sprites[index];
    let patch = hasMoved ? NOT_BAKED : spritePatches[index];
    if (patch === NOT_BAKED) {
      patch = this.bake(
        this.lighting.onSprite(sprite),
        -1,
        hasMoved ? undefined : () => spritePatches.fill(NOT_BAKED, index, index + 1),
      );
      if (!hasMoved) spritePatches[index] = patch;
    }
    return patch === IN_SHADOW ? 0 : patch;
  }

  private bakeFace(entry: number, cell: number, kind: number, face: number): void {
    const { entries } = this;
    const reached = this.lighting.onFace(cell, kind, face);
    const first = this.bake(reached, kind === PANEL ? cell : -1, () =>
      entries.fill(0, entry, entry + ENTRY_WORDS),
    );
    entries[entry] = first;
    if (!reached || first === IN_SHADOW) return;
    entries[entry + 1] = reached.firstStorey;
    entries[entry + 2] = reached.patches.length;
  }

  /**
   * `ownCell` is that of a panel whose patches these are, since it does not shade itself.
   * `forget` is called once a panel in the way has changed. Patches without it are not kept.
   */
  private bake(reached: Reached | undefined, ownCell: number, forget: Forget): Address {
    if (!reached) return IN_SHADOW;
    const { patches, lamps, texels, tile, isShaded } = reached;
    const { tiles, sideShade } = this.level.scene;
    const first = this.arena.take(patches.length * PATCH_BYTES);
    let kept = forget ? patches.length * PATCH_BYTES : 0;
    this.bytes += kept;
    const drop = (): void => {
      if (kept > 0) forget?.();
      this.bytes -= kept;
      kept = 0;
    };
    const clearness = (cell: number): number => {
      if (cell === ownCell) return 1;
      const { cover, picture } = this.panels.consult(cell, forget && drop);
      return 1 - cover * solidityOf(picture);
    };
    const { words } = this.memory;
    let isLit = false;
    for (const [index, patch] of patches.entries()) {
      if (lightLattice(this.level, patch, lamps, clearness, tiles[tile].ambient, isShaded ? sideShade : 1))
        isLit = true;
      const at = (first + index * PATCH_BYTES) / 4;
      writeSquares(words, at);
      words.fill(0, at + PATCH_CACHED_AT / 4, at + PATCH_CACHED_AT / 4 + 2);
      words[at + PATCH_IS_BY_TEXEL / 4] = Number(texels > 0);
    }
    return isLit ? first : IN_SHADOW;
  }
}

/** Patches that the level in hand has no use for are dropped once there are this many bytes of them. */
const MOST_IDLE_BYTES = 8 * MIB;
/** 2,048 surfaces of 64 × 64 texels. */
const SURFACE_CACHE_BYTES = 32 * MIB;

/** All that is baked for one level. */
export interface BakedLight {
  readonly lightMap: LightMap | undefined;
  readonly sunMap: SunMap | undefined;
}

const UNLIT: BakedLight = { lightMap: undefined, sunMap: undefined };

/** The baked light of one thread. */
export class LightCache {
  private levels = new WeakMap<Level, BakedLight & { readonly panels: PanelWatch }>();
  private readonly arena: Arena;
  private readonly baker: ShadowBaker;
  private hasSurfaceCache = false;

  constructor(
    private readonly memory: Memory,
    store: SceneStore,
  ) {
    this.arena = new Arena(memory);
    this.baker = new ShadowBaker(memory, store);
  }

  /** Addresses that were handed out before this call may be gone after it. */
  of(level: Level, state: FrameState, moved: FrameState['sprites']): BakedLight {
    const { memory, arena } = this;
    const { lighting, scene } = level;
    if (!lighting && !scene.sun) return UNLIT;
    if (lighting && !this.hasSurfaceCache) {
      const bytes = Math.min(SURFACE_CACHE_BYTES, memory.cacheBytes);
      memory.kernels.setSurfaceCache(memory.allocate(bytes), bytes);
      this.hasSurfaceCache = true;
    }
    let baked = this.levels.get(level);
    const inUse = (baked?.lightMap?.bytes ?? 0) + (baked?.sunMap?.bytes ?? 0);
    const idle = Math.max(arena.used - inUse, baked?.sunMap?.passingBytes ?? 0);
    // Baking everything again must stay cheap beside the baking that made it necessary.
    if (idle > MOST_IDLE_BYTES + 4 * inUse || idle + inUse > memory.cacheBytes) {
      arena.clear();
      this.levels = new WeakMap();
      baked = undefined;
    }
    if (!baked) {
      const panels = new PanelWatch(level);
      const lightMap = lighting && new LightMap(level, lighting, panels, memory, arena);
      const sunMap = scene.sun && new SunMap(level, scene.sun, panels, memory, arena, this.baker);
      baked = { panels, lightMap, sunMap };
      this.levels.set(level, baked);
    }
    baked.panels.update(state);
    baked.sunMap?.sprites?.update(moved, state.time ?? 0);
    return baked;
  }
}

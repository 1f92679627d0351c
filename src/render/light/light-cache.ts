// All the light that one thread has baked, for every level that it has drawn.

import { MIB } from '../../base/limits.ts';
import type { Level } from '../level/level.ts';
import type { SceneStore } from '../level/scene-store.ts';
import type { FrameState } from '../model/scene.ts';
import { Arena, type Memory } from '../wasm/memory.ts';
import { AmbientMap } from './ambient-map.ts';
import { LightMap } from './light-map.ts';
import { Occlusion } from './occlusion.ts';
import { PanelWatch } from './panel-watch.ts';
import { ShadowBaker } from './shadow-baker.ts';
import { SunMap } from './sun-map.ts';

/** Patches that the level in hand has no use for are dropped once there are this many bytes of them. */
const MOST_IDLE_BYTES = 8 * MIB;
/** 2,048 surfaces of 64 × 64 texels. */
const SURFACE_CACHE_BYTES = 32 * MIB;

/** All that is baked for one level. */
export interface BakedLight {
  readonly lightMap: LightMap | undefined;
  readonly ambientMap: AmbientMap | undefined;
  readonly sunMap: SunMap | undefined;
}

const UNLIT: BakedLight = { lightMap: undefined, ambientMap: undefined, sunMap: undefined };

export class LightCache {
  private levels = new WeakMap<
    Level,
    BakedLight & { readonly panels: PanelWatch; readonly occlusion?: Occlusion }
  >();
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
    const hasAmbientMap = scene.occlusion || scene.exposure;
    const hasPatches = lighting || hasAmbientMap;
    if (!hasPatches && !scene.sun) return UNLIT;
    if (hasPatches && !this.hasSurfaceCache) {
      const bytes = Math.min(SURFACE_CACHE_BYTES, memory.cacheBytes);
      memory.kernels.setSurfaceCache(memory.allocate(bytes), bytes);
      this.hasSurfaceCache = true;
    }
    let baked = this.levels.get(level);
    const inUse =
      (baked?.lightMap?.bytes ?? 0) + (baked?.ambientMap?.bytes ?? 0) + (baked?.sunMap?.bytes ?? 0);
    const idle = Math.max(arena.used - inUse, baked?.sunMap?.passingBytes ?? 0);
    // Baking everything again must stay cheap beside the baking that made it necessary.
    if (idle > MOST_IDLE_BYTES + 4 * inUse || idle + inUse > memory.cacheBytes) {
      arena.clear();
      this.levels = new WeakMap();
      baked = undefined;
    }
    if (!baked) {
      const panels = new PanelWatch(level);
      const occlusion = scene.occlusion ? new Occlusion(level, scene.occlusion) : undefined;
      const lightMap = lighting && new LightMap(level, lighting, panels, occlusion, memory, arena);
      const ambientMap = hasAmbientMap ? new AmbientMap(level, occlusion, memory, arena) : undefined;
      const sunMap = scene.sun && new SunMap(level, scene.sun, panels, memory, arena, this.baker);
      baked = { panels, occlusion, lightMap, ambientMap, sunMap };
      this.levels.set(level, baked);
    }
    baked.panels.update(state);
    baked.occlusion?.update(moved);
    baked.lightMap?.setTime(state.time ?? 0);
    baked.sunMap?.sprites?.update(moved, state.time ?? 0);
    return baked;
  }
}

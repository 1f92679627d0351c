// The sunlight of a level, in the kernels' memory. A patch is baked when a frame first sees it.

import { cos, sin } from '../../base/math/trig.ts';
import { SHADOW_FULL, SUN_BYTES, SUN_SHADOW, SUN_WEIGHTS } from '../kernels/layout.ts';
import type { Level } from '../level/level.ts';
import { PANEL } from '../level/surface-id.ts';
import type { Sprite, Sun } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Arena, Memory } from '../wasm/memory.ts';
import { levelOfOne } from './levels.ts';
import type { Forget, PanelWatch } from './panel-watch.ts';
import { ENTRY_BYTES, PatchTable } from './patch-table.ts';
import {
  faceOf,
  isUpright,
  type Patch,
  SIDE_NORMALS,
  spritePatch,
  storeyOf,
  type Vector,
} from './patches.ts';
import { SHADOW_BYTES, type ShadowBaker } from './shadow-baker.ts';
import { NO_SPRITES, SpriteShadows } from './sprite-shadows.ts';
import { TerrainShadows } from './terrain-shadows.ts';

/** A sprite has no one way that it faces. */
const SPRITE_FACING = 0.75;

export class SunMap {
  /** What it has taken, in the kernels' memory and outside it: for what stands still, and for what has moved. */
  bytes = 0;
  passingBytes = 0;
  /** How many patches wait to be baked again. */
  private forgotten = 0;
  readonly sprites: SpriteShadows | undefined;
  private readonly terrain: TerrainShadows;
  private readonly toSun: Vector;
  /** By face: the cosine between its normal and the way to the sun. */
  private readonly facings: readonly number[];
  private readonly faces: PatchTable;
  /** By index, for the sprites that have not moved. */
  private readonly onSprites = new Map<number, Address>();
  /** A level repeats itself, so shadows are kept by what casts them: first by the sprites, and then by the rest. */
  private readonly alike = new Map<string, Map<string, Address>>();
  /** By strength: the sun without a shadow map. */
  private readonly even = new Map<number, Address>();

  constructor(
    private readonly level: Level,
    private readonly sun: Sun,
    panels: PanelWatch,
    private readonly memory: Memory,
    private readonly arena: Arena,
    private readonly baker: ShadowBaker,
  ) {
    const { angle, elevation } = sun;
    const toSun = [cos(angle) * cos(elevation), -sin(angle) * cos(elevation), sin(elevation)] as const;
    this.toSun = toSun;
    this.facings = [...SIDE_NORMALS.map(([x, y]) => x * toSun[0] + y * toSun[1]), toSun[2], -toSun[2]];
    this.terrain = new TerrainShadows(level, toSun, panels);
    const hasShadows = elevation < 90 && level.sprites.some(({ castsShadow }) => castsShadow);
    this.sprites = hasShadows ? new SpriteShadows(level, toSun, baker) : undefined;
    this.faces = new PatchTable(level.grid, (...face) => this.bakeFace(...face));
  }

  /** The sun on a face, or 0 where there is none. A horizontal face's storey is 0. */
  sunOn(cell: number, kind: number, face: number, storey: number): Address {
    return this.facings[face] > 0 ? this.faces.on(cell, kind, face, storey) : 0;
  }

  sunOf(sprite: Sprite, index: number): Address {
    const bake = (forget: Forget): Address => this.bake(spritePatch(sprite), SPRITE_FACING, -1, forget);
    if (sprite !== this.level.sprites[index]) return bake(undefined);
    const sun = this.onSprites.get(index) ?? bake(() => this.onSprites.delete(index));
    this.onSprites.set(index, sun);
    return sun;
  }

  private bakeFace(cell: number, kind: number, face: number, storey: number, forget: Forget): Address {
    const found = faceOf(this.level, cell, kind, face);
    if (!found) return 0;
    const patch = isUpright(found.patch) ? storeyOf(found.patch, storey) : found.patch;
    const strength = this.facings[face] * (found.isShaded ? this.level.scene.sideShade : 1);
    return this.bake(patch, strength, kind === PANEL ? cell : -1, forget);
  }

  /** A panel does not shade itself, so `ownCell` is that of a panel whose patch this is. */
  private bake(patch: Patch, strength: number, ownCell: number, forget: Forget): Address {
    const before = this.bytes;
    let isKept = true;
    const drop = (): void => {
      if (!isKept) return;
      isKept = false;
      this.forgotten++;
      forget?.();
    };
    const sun = this.shade(patch, strength, ownCell, forget && drop);
    this.bytes += ENTRY_BYTES;
    if (forget && this.forgotten === 0) return sun;
    if (forget) this.forgotten--;
    this.passingBytes += this.bytes - before;
    this.bytes = before;
    return sun;
  }

  private shade(patch: Patch, strength: number, ownCell: number, forget: Forget): Address {
    const i = Math.floor(patch.low[0]);
    const j = Math.floor(patch.low[1]);
    const { boxes, panels, key } = this.terrain.over(patch, i, j, ownCell, forget);
    const sprites = this.sprites?.over(i, j, patch.low[2], forget) ?? NO_SPRITES;
    if (key === '' && sprites.casters.length === 0) return this.evenly(strength);

    const near = fromCell(patch, i, j);
    const alike = this.alikeUnder(sprites.key);
    const fullKey = `${strength} ${near.corner} ${near.across} ${near.down} ${near.low} ${near.high} ${key}`;
    let sun = alike.get(fullKey);
    if (sun === undefined) {
      const sheets = panels.concat(this.sprites?.sheetsOver(sprites, near) ?? []);
      const share = this.baker.cast(near, boxes, sheets, this.toSun);
      sun = share === undefined ? this.withShadows(strength) : this.evenly(strength * share);
      alike.set(fullKey, sun);
      this.bytes += ENTRY_BYTES + fullKey.length;
    }
    return sun;
  }

  private alikeUnder(spritesKey: string): Map<string, Address> {
    let alike = this.alike.get(spritesKey);
    if (!alike) {
      alike = new Map();
      this.alike.set(spritesKey, alike);
      this.bytes += ENTRY_BYTES + spritesKey.length;
    }
    return alike;
  }

  private evenly(strength: number): Address {
    if (strength === 0) return 0;
    const sun = this.even.get(strength) ?? this.store(strength, 0);
    this.even.set(strength, sun);
    return sun;
  }

  private withShadows(strength: number): Address {
    const shadow = this.arena.take(SHADOW_BYTES);
    this.baker.write(shadow);
    this.bytes += SHADOW_BYTES;
    // The kernels read a point's byte as a share of 256.
    return this.store((strength * 256) / SHADOW_FULL, shadow);
  }

  private store(strength: number, shadow: Address): Address {
    const sun = this.arena.take(SUN_BYTES);
    const { exposure } = this.level.scene;
    const one = levelOfOne(exposure) * (exposure ?? 1);
    const [red, green, blue] = this.sun.brightness.map((level) => Math.round(level * strength * one));
    this.memory.words.set([red | (green << 16), blue], (sun + SUN_WEIGHTS) / 4);
    this.memory.words[(sun + SUN_SHADOW) / 4] = shadow;
    return sun;
  }
}

/** The patch as seen from the corner of cell (i, j). */
function fromCell({ corner, across, down, low, high, normal }: Patch, i: number, j: number): Patch {
  const moved = (point: Vector): Vector => [point[0] - i, point[1] - j, point[2]];
  return { corner: moved(corner), across, down, low: moved(low), high: moved(high), normal };
}

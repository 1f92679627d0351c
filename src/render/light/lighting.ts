// Which lamps reach which surfaces of a level. Nothing is baked here: that waits until a frame sees the surface.

import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { type Block, type Terrain, textureOn } from '../level/blocks.ts';
import { CEILING, GROUND, PANEL, TOP, UNDERSIDE } from '../level/surface-id.ts';
import type { Grid, Scene, Sprite, Texture } from '../model/scene.ts';
import { traceLight } from './bake.ts';
import { type Lamp, lampOf, mayReach } from './lamp.ts';
import { faceOf, isUpright, type LitFace, type Patch, spritePatch, storeyOf } from './patches.ts';

/** docs/light.md gives these bounds for lighting a texture a texel at a time. */
const FEWEST_TEXELS = 32;
const MOST_TEXELS = 128;
const MOST_TEXELS_IN_ALL = 1 << 26;

/** Every kind of surface that a cell may have, with each of its faces. */
const CELL_FACES = [GROUND, CEILING, PANEL].flatMap((kind) =>
  Array.from({ length: kind === PANEL ? TOP : UNDERSIDE + 1 }, (_, face) => ({ kind, face })),
);

/** A face or a sprite, and the lamps that may light it. */
export interface Reached extends Omit<LitFace, 'patch'> {
  /** One for each storey, from the lowest that the lamps reach to the highest. */
  readonly patches: readonly Patch[];
  /** The height of the first storey's top, or 0 for what has no storeys. */
  readonly firstStorey: number;
  readonly lamps: readonly Lamp[];
  /** The texels of its texture if that is fine enough to be lit a texel at a time, and else 0. */
  readonly texels: number;
}

/** A sprite's light is the same all across it, so only its rows need to be fine. */
function fineTexels({ picture, animation, oddPicture }: Texture, isSprite: boolean): number {
  const { width, height } = picture;
  const isFine = (isSprite ? height : Math.min(width, height)) >= FEWEST_TEXELS;
  return isFine && Math.max(width, height) <= MOST_TEXELS && !animation && !oddPicture ? width * height : 0;
}

/** The same for the texture on a face. A door's slides under its light. */
export function faceTexels(texture: Texture, kind: number): number {
  return kind === PANEL || texture.placing ? 0 : fineTexels(texture, false);
}

export class Lighting {
  /** By cell: 0 where no lamp is near, and else a number from 1 to `cells.length`. */
  readonly slots: Int32Array;
  /** The cells that lamps are near, and those lamps, by slot less 1. */
  readonly cells: { readonly cell: number; readonly lamps: Lamp[] }[] = [];
  private readonly lamps: readonly Lamp[];
  /** How many more texels could be lit one at a time. Infinite where the count cannot matter, and absent until it is traced. */
  private spareTexels: number | undefined;

  /** Refuses lights that would cost too much to bake. */
  constructor(
    private readonly scene: Scene,
    private readonly terrain: Terrain,
  ) {
    this.lamps = (scene.lights ?? []).map(lampOf);
    this.slots = new Int32Array(scene.grid.cells.length);
    for (const lamp of this.lamps) this.spread(lamp, scene.grid);
    if (this.isFarWithinLimits() || this.survey() <= MOST_TEXELS_IN_ALL)
      this.spareTexels = Number.POSITIVE_INFINITY;
  }

  /** The cell must have a slot. */
  onFace(cell: number, kind: number, face: number): Reached | undefined {
    const { scene, terrain } = this;
    const found = faceOf(terrain, cell, kind, face);
    if (!found) return undefined;
    const { patch, tile, isShaded } = found;
    const texture = scene.textures[textureOn(terrain.blocks[scene.grid.cells[cell]], kind, face) as number];
    const lamps = this.cells[this.slots[cell] - 1].lamps.filter((lamp) => mayReach(lamp, patch));
    if (lamps.length === 0 || texture.glows) return undefined;
    const texels = faceTexels(texture, kind);
    if (!isUpright(patch)) return { patches: [patch], firstStorey: 0, lamps, texels, tile, isShaded };

    const lowest = lamps.reduce((least, { z, radius }) => Math.min(least, z - radius), patch.high[2]);
    const highest = lamps.reduce((most, { z, radius }) => Math.max(most, z + radius), patch.low[2]);
    const firstStorey = Math.ceil(Math.max(patch.low[2], lowest));
    const patches: Patch[] = [];
    for (let top = firstStorey; top <= Math.ceil(Math.min(patch.high[2], highest)); top++)
      patches.push(storeyOf(patch, top));
    return { patches, firstStorey, lamps, texels, tile, isShaded };
  }

  onSprite(sprite: Sprite): Reached | undefined {
    const patch = spritePatch(sprite);
    const cell = this.cellOf(sprite);
    const lamps = this.lampsNear(cell).filter((lamp) => mayReach(lamp, patch));
    if (lamps.length === 0) return undefined;
    const tile = cell === undefined ? 0 : this.scene.grid.cells[cell];
    return { patches: [patch], firstStorey: 0, lamps, texels: this.texelsOf(sprite), tile, isShaded: false };
  }

  /** Whether fine textures are lit a texel at a time, once these sprites have taken the place of the scene's own. */
  isByTexel(changed: ReadonlyMap<number, Sprite | undefined> | undefined): boolean {
    this.spareTexels ??= this.traceSpareTexels();
    let spare = this.spareTexels;
    if (!changed || !Number.isFinite(spare)) return spare >= 0;
    for (const [index, sprite] of changed) {
      spare += this.litTexels(this.onSprite((this.scene.sprites as Sprite[])[index]));
      if (sprite) spare -= this.litTexels(this.onSprite(sprite));
    }
    return spare >= 0;
  }

  private spread(lamp: Lamp, { width, height }: Grid): void {
    const { x, y, radius } = lamp;
    for (let j = Math.max(0, Math.floor(y - radius)); j < Math.min(height, y + radius); j++) {
      for (let i = Math.max(0, Math.floor(x - radius)); i < Math.min(width, x + radius); i++) {
        const cell = j * width + i;
        this.slots[cell] ||= this.cells.push({ cell, lamps: [] });
        this.cells[this.slots[cell] - 1].lamps.push(lamp);
      }
    }
  }

  private cellOf({ x, y }: Sprite): number | undefined {
    const { width, height } = this.scene.grid;
    return x >= 0 && y >= 0 && x < width && y < height ? Math.floor(y) * width + Math.floor(x) : undefined;
  }

  private lampsNear(cell: number | undefined): readonly Lamp[] {
    if (cell === undefined) return this.lamps;
    return this.slots[cell] === 0 ? [] : this.cells[this.slots[cell] - 1].lamps;
  }

  private texelsOf({ views }: Sprite): number {
    return views.length === 1 ? fineTexels(this.scene.textures[views[0]], true) : 0;
  }

  private litTexels(reached: Reached | undefined): number {
    if (!reached?.texels) return 0;
    const { patches, lamps, texels } = reached;
    return patches.some((patch) => traceLight(this.terrain, patch, lamps).isLit)
      ? patches.length * texels
      : 0;
  }

  /** Counts every face near a lamp as lit, which is quick and settles most levels. */
  private isFarWithinLimits(): boolean {
    const { grid, sprites = [] } = this.scene;
    const byTile = this.terrain.blocks.map((block) => this.mostOn(block));
    let [patches, lightings, texels] = [sprites.length, 0, 0];
    for (const { cell, lamps } of this.cells) {
      const most = byTile[grid.cells[cell]];
      patches += most.patches;
      lightings += most.patches * lamps.length;
      texels += most.texels;
    }
    for (const sprite of sprites) {
      lightings += this.lampsNear(this.cellOf(sprite)).length;
      texels += this.texelsOf(sprite);
    }
    return patches <= LIMITS.lightPatches && lightings <= LIMITS.lightings && texels <= MOST_TEXELS_IN_ALL;
  }

  private mostOn(block: Block): { patches: number; texels: number } {
    const most = { patches: 0, texels: 0 };
    for (const { kind, face } of CELL_FACES) {
      const part = kind === GROUND ? block.ground : kind === CEILING ? block.ceiling : block.panel;
      if (!part) continue;
      const patches = face < TOP ? Math.ceil(part.top) - Math.floor(part.bottom) : 1;
      most.patches += patches;
      most.texels += patches * fineTexels(this.scene.textures[textureOn(block, kind, face) as number], false);
    }
    return most;
  }

  private *reachedFaces(): Generator<Reached | undefined> {
    for (const { cell } of this.cells)
      for (const { kind, face } of CELL_FACES) yield this.onFace(cell, kind, face);
  }

  /** Holds the level to the limits face by face, and gives the most texels that could be lit one at a time. */
  private survey(): number {
    const { file, sprites = [] } = this.scene;
    let [patches, lightings] = [0, 0];
    const count = (reached: Reached | undefined): number => {
      if (!reached) return 0;
      patches += reached.patches.length;
      lightings += reached.patches.length * reached.lamps.length;
      if (patches > LIMITS.lightPatches || lightings > LIMITS.lightings) throw tooCostly(file, patches);
      return reached.patches.length * reached.texels;
    };
    let mostTexels = 0;
    for (const reached of this.reachedFaces()) mostTexels += count(reached);
    for (const sprite of sprites) {
      count(this.onSprite(sprite));
      mostTexels += this.texelsOf(sprite);
    }
    return mostTexels;
  }

  /** What lies wholly in shadow does not count, and only tracing its light tells. That is slow, and only `nearest` needs it. */
  private traceSpareTexels(): number {
    const { sprites = [] } = this.scene;
    let spare = MOST_TEXELS_IN_ALL;
    for (const reached of this.reachedFaces()) {
      spare -= this.litTexels(reached);
      if (spare < 0) return Number.NEGATIVE_INFINITY;
    }
    return sprites.reduce((left, sprite) => left - this.litTexels(this.onSprite(sprite)), spare);
  }
}

function tooCostly(file: string | undefined, patches: number): GridcastError {
  return new GridcastError({
    file,
    code: 'over-limit',
    cause:
      patches > LIMITS.lightPatches
        ? `the lights reach more than ${LIMITS.lightPatches} square tiles of surface`
        : `the square tiles and sprites that each light reaches add up to more than ${LIMITS.lightings}`,
    remedy: 'Use fewer lights, smaller radii or lower walls.',
  });
}

// Which sprites may shade which part of the map from the sun. When one moves, what lay in its shadow is forgotten.

import { LIMITS } from '../../base/limits.ts';
import { lastAtMost } from '../../base/math/lists.ts';
import { length } from '../../base/math/trig.ts';
import { CLEARANCE } from '../kernels/shadow-layout.ts';
import type { Level } from '../level/level.ts';
import { pictureAt } from '../level/scene-store.ts';
import { viewTowards } from '../level/sprite-bins.ts';
import { sizedFor } from '../level/sprite-sizes.ts';
import type { FrameState, Picture, Sprite, Sun } from '../model/scene.ts';
import { clearRowsOf, numberOf, type Sheet } from './occluders.ts';
import type { Forget } from './panel-watch.ts';
import type { Patch, Vector } from './patches.ts';
import type { ShadowBaker } from './shadow-baker.ts';

/** The map is cut into squares of this many cells a side. */
const BIN_SIDE = 4;
/** More bins than lie in a row of the largest coordinates. */
const BINS_ACROSS = 1 << 21;

/** So many sprites between one sprite and the sun make a crowd. */
const CROWD = 24;
/** Far more than rounding can move a ray, and more than a sprite is moved to the sun's left. */
const MARGIN = 4 * CLEARANCE;

/** A sprite as the sun sees it at one moment. */
interface ShadowSprite extends Pick<Sprite, 'x' | 'y' | 'z' | 'width' | 'height'> {
  /** In the scene. */
  readonly index: number;
  readonly picture: Picture;
  /** The height above which its picture is clear. */
  readonly top: number;
  /** The same for sprites that differ only in x and y. */
  readonly shape: string;
}

/** A box that shadows may fall on: its middle on the map, and how far it reaches towards the sun and to the side. */
interface Target {
  readonly x: number;
  readonly y: number;
  readonly halfDepth: number;
  readonly halfWidth: number;
  bottom: number;
  readonly top: number;
}

/** The sprites that may shade cell (i, j) from some height up. */
export interface CellCasters {
  readonly i: number;
  readonly j: number;
  /** In the order of their `depths`, which rise towards the sun. */
  readonly casters: readonly ShadowSprite[];
  readonly depths: readonly number[];
  /** None of them reaches above this. */
  readonly top: number;
  /** The same for cells whose sprites stand alike around them. */
  readonly key: string;
}

export const NO_SPRITES: CellCasters = { i: 0, j: 0, casters: [], depths: [], top: 0, key: '' };

interface WatchedCell extends CellCasters {
  readonly target: Target;
  readonly forgets: (() => void)[];
}

interface Bin {
  /** Those whose shadows may fall here, by their indices in the scene. */
  readonly casters: Map<number, ShadowSprite>;
  /** The cells that were asked about, by their places and heights. All the patches of one share the answer. */
  readonly asked: Map<string, WatchedCell>;
}

export class SpriteShadows {
  private readonly bins = new Map<number, Bin>();
  /** For sprites that reach below the map, where shadows fall farther than the bins know. */
  private readonly everywhere = emptyBin();
  private readonly animated: number[] = [];
  private movedBefore: readonly number[] = [];
  /** The way to the sun on the map, as a unit vector. */
  private readonly east: number;
  private readonly south: number;
  /** How far a ray to the sun climbs over one tile of the map. */
  private readonly slope: number;

  constructor(
    private readonly level: Level,
    private readonly toSun: Vector,
    private readonly baker: ShadowBaker,
  ) {
    this.east = toSun[0] / length(toSun[0], toSun[1]);
    this.south = toSun[1] / length(toSun[0], toSun[1]);
    this.slope = toSun[2] / length(toSun[0], toSun[1]);
    for (const [index, sprite] of level.sprites.entries()) {
      if (!sprite.castsShadow) continue;
      this.place(index, sprite, 0);
      if (sprite.views.some((view) => level.scene.textures[view].animation)) this.animated.push(index);
    }
  }

  update(moved: FrameState['sprites'], time: number): void {
    const { sprites } = this.level;
    const movedNow = [...(moved?.keys() ?? [])].filter((index) => sprites[index].castsShadow);
    for (const index of [...this.animated, ...this.movedBefore, ...movedNow]) {
      this.place(index, moved?.has(index) ? moved.get(index) : sprites[index], time);
    }
    this.movedBefore = movedNow;
  }

  /** The sprites that may shade cell (i, j) down to `lowest`. `forget` is called once they change. */
  over(i: number, j: number, lowest: number, forget: Forget): CellCasters {
    const bin =
      lowest < this.level.base
        ? this.everywhere
        : this.binAt(Math.floor(i / BIN_SIDE), Math.floor(j / BIN_SIDE));
    const bottom = Math.floor(lowest);
    const place = `${i} ${j} ${bottom}`;
    const cell = bin.asked.get(place) ?? this.watch(bin, i, j, bottom);
    bin.asked.set(place, cell);
    if (forget) cell.forgets.push(forget);
    return cell;
  }

  /** Those of a cell's sprites that may shade one of its patches, in the scene's order. All are taken from the cell's corner. */
  sheetsOver({ i, j, casters, depths, top }: CellCasters, patch: Patch): Sheet[] {
    const found: ShadowSprite[] = [];
    const sheets = (): Sheet[] => found.sort(inSceneOrder).map((caster) => this.sheetOf(caster, i, j));
    const target = this.targetOf(i, j, patch.low, patch.high);
    const [back, front] = [-1, 1].map((way) => this.depthOf(target) + way * (target.halfDepth + MARGIN));
    for (let at = lastAtMost(depths, back); at < casters.length; at++) {
      const passesOverAll = target.bottom + (depths[at] - front) * this.slope > top + MARGIN;
      if (passesOverAll) break;
      if (!this.mayShade(casters[at], target)) continue;
      found.push(casters[at]);
      // In a crowd, the nearest sprites leave only the top of one in the sun, and few of the rest reach that high.
      if (found.length === CROWD && !patch.normal)
        target.bottom = this.baker.darkBelow(patch, sheets(), this.toSun);
    }
    return sheets();
  }

  private watch(bin: Bin, i: number, j: number, bottom: number): WatchedCell {
    const target = this.targetOf(i, j, [0, 0, bottom], [1, 1, Number.POSITIVE_INFINITY]);
    const casters: ShadowSprite[] = [];
    for (const caster of bin.casters.values()) if (this.mayShade(caster, target)) casters.push(caster);
    casters.sort(inSceneOrder);
    const key = casters.map(({ x, y, shape }) => `${x - i} ${y - j} ${shape}`).join();
    casters.sort((one, other) => this.depthOf(one) - this.depthOf(other));
    const depths = casters.map((caster) => this.depthOf(caster));
    const top = casters.reduce((highest, caster) => Math.max(highest, caster.top), bottom);
    return { i, j, casters, depths, top, key, target, forgets: [] };
  }

  /** How far a place is towards the sun, on the map. */
  private depthOf({ x, y }: Pick<Sprite, 'x' | 'y'>): number {
    return x * this.east + y * this.south;
  }

  /** The box from `low` to `high`, which are taken from the corner of cell (i, j). */
  private targetOf(i: number, j: number, low: Vector, high: Vector): Target {
    const { east, south } = this;
    const halfX = Math.abs(high[0] - low[0]) / 2;
    const halfY = Math.abs(high[1] - low[1]) / 2;
    return {
      x: i + (low[0] + high[0]) / 2,
      y: j + (low[1] + high[1]) / 2,
      halfDepth: halfX * Math.abs(east) + halfY * Math.abs(south),
      halfWidth: halfX * Math.abs(south) + halfY * Math.abs(east),
      bottom: low[2],
      top: high[2],
    };
  }

  /** False only where no ray from the target meets the sprite: it is behind, aside, too low or too high. */
  private mayShade({ x, y, z, width, top }: ShadowSprite, target: Target): boolean {
    const { east, south, slope } = this;
    const ahead = (x - target.x) * east + (y - target.y) * south;
    const aside = (x - target.x) * south - (y - target.y) * east;
    return (
      ahead + target.halfDepth > 0 &&
      Math.abs(aside) < target.halfWidth + width / 2 + MARGIN &&
      target.bottom + (ahead - target.halfDepth - MARGIN) * slope < top + MARGIN &&
      target.top + (ahead + target.halfDepth + MARGIN) * slope > z - MARGIN
    );
  }

  /** The sprite turned to the sun, from the corner of cell (i, j). */
  private sheetOf({ x, y, z, width, height, top, picture }: ShadowSprite, i: number, j: number): Sheet {
    const { east, south } = this;
    const halfX = Math.abs(south * width) / 2 + 2 * CLEARANCE;
    const halfY = Math.abs(east * width) / 2 + 2 * CLEARANCE;
    return {
      low: [x - i - halfX, y - j - halfY, z],
      high: [x - i + halfX, y - j + halfY, top],
      picture,
      // Seen from the sun, this is its left edge, and the way to its right one.
      corner: [x - i - (south * width) / 2, y - j + (east * width) / 2],
      along: [south, -east],
      // Sprites on a grid stand in line with each other's middles and edges, where rounding would decide.
      placement: { shiftU: CLEARANCE, shiftV: z + height, scaleU: 1 / width, scaleV: 1 / height },
      farthest: LIMITS.spriteShadow,
    };
  }

  private place(index: number, sprite: Sprite | undefined, time: number): void {
    const before = this.everywhere.casters.get(index);
    const now = sprite && this.casterOf(index, sprite, time);
    const keys = ['x', 'y', 'z', 'picture'] as const;
    if (keys.every((key) => before?.[key] === now?.[key])) return;
    if (before) this.touch(before, (bin) => bin.casters.delete(index));
    if (now) this.touch(now, (bin) => bin.casters.set(index, now));
  }

  private casterOf(index: number, sprite: Sprite, time: number): ShadowSprite {
    const { textures, sun } = this.level.scene;
    const { x, y, z } = sprite;
    const picture = pictureAt(textures[viewTowards(sprite, (sun as Sun).angle % 360)], time);
    const { width, height } = sizedFor(textures, sprite, picture);
    const top = z + height - Math.max(0, (height * clearRowsOf(picture)) / picture.height - MARGIN);
    return {
      index,
      x,
      y,
      z,
      width,
      height,
      top,
      picture,
      shape: `${z} ${width} ${height} ${numberOf(picture)}`,
    };
  }

  /** Changes each bin that the caster's shadow may fall in, and forgets what it may shade there. */
  private touch(caster: ShadowSprite, change: (bin: Bin) => void): void {
    for (const bin of this.binsUnder(caster)) {
      change(bin);
      bin.asked.forEach(({ target, forgets }, place) => {
        if (!this.mayShade(caster, target)) return;
        bin.asked.delete(place);
        for (const forget of forgets) forget();
      });
    }
  }

  private binsUnder({ x, y, z, width, height }: ShadowSprite): Bin[] {
    const { east, south, slope, level } = this;
    const far = Math.min(LIMITS.spriteShadow, Math.max(0, z + height - level.base) / slope);
    const binsAlong = (middle: number, shift: number): number[] =>
      [Math.min(0, shift) - width / 2, Math.max(0, shift) + width / 2].map((end) =>
        Math.floor((middle + end) / BIN_SIDE),
      );
    const [[left, right], [top, bottom]] = [binsAlong(x, -east * far), binsAlong(y, -south * far)];
    const bins = [this.everywhere];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) bins.push(this.binAt(column, row));
    }
    return bins;
  }

  private binAt(column: number, row: number): Bin {
    const bin = this.bins.get(row * BINS_ACROSS + column) ?? emptyBin();
    this.bins.set(row * BINS_ACROSS + column, bin);
    return bin;
  }
}

function inSceneOrder(one: ShadowSprite, other: ShadowSprite): number {
  return one.index - other.index;
}

function emptyBin(): Bin {
  return { casters: new Map(), asked: new Map() };
}

// Which sprites may shade which part of the map from the sun. When one moves, what lay in its shadow is forgotten.

import { LIMITS } from '../../base/limits.ts';
import { length } from '../../base/math/trig.ts';
import type { Level } from '../level/level.ts';
import { frameAt } from '../level/scene-store.ts';
import { viewFacing } from '../level/sprite-bins.ts';
import type { FrameState, Picture, Sprite } from '../model/scene.ts';
import type { Forget } from './panel-watch.ts';
import { CLEARANCE, type Vector } from './patches.ts';
import type { Occluder } from './shadow-map.ts';

/** The map is cut into squares of this many cells a side. */
const BIN_SIDE = 2;
/** More bins than lie in a row of the largest coordinates. */
const BINS_ACROSS = 1 << 21;

/** A sprite as the sun sees it at one moment. */
interface ShadowSprite extends Pick<Sprite, 'x' | 'y' | 'z' | 'width' | 'height'> {
  readonly picture: Picture;
}

interface Bin {
  /** Those whose shadows may fall here, by their indices in the scene. */
  readonly casters: Map<number, ShadowSprite>;
  readonly forgets: (() => void)[];
}

export class SpriteShadows {
  private readonly bins = new Map<number, Bin>();
  /** For sprites that reach below the map, where shadows fall farther than the bins know. */
  private readonly everywhere: Bin = { casters: new Map(), forgets: [] };
  private readonly animated: number[] = [];
  private movedBefore: readonly number[] = [];
  /** The way to the sun on the map, as a unit vector. */
  private readonly east: number;
  private readonly south: number;

  constructor(
    private readonly level: Level,
    private readonly toSun: Vector,
  ) {
    this.east = toSun[0] / length(toSun[0], toSun[1]);
    this.south = toSun[1] / length(toSun[0], toSun[1]);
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

  /** What may shade cell (i, j) down to `lowest`, from that cell's corner and in the scene's order. `forget` is called once that changes. */
  over(i: number, j: number, lowest: number, forget: Forget): Occluder[] {
    const { casters, forgets } =
      lowest < this.level.base
        ? this.everywhere
        : this.binAt(Math.floor(i / BIN_SIDE), Math.floor(j / BIN_SIDE));
    if (forget) forgets.push(forget);
    const { east, south } = this;
    return [...casters]
      .sort(([one], [other]) => one - other)
      .map(([, { x, y, z, width, height, picture }]) => {
        const [halfX, halfY] = [south, east].map((part) => Math.abs(part * width) / 2 + 2 * CLEARANCE);
        return {
          low: [x - i - halfX, y - j - halfY, z],
          high: [x - i + halfX, y - j + halfY, z + height],
          sheet: {
            picture,
            // Seen from the sun, this is its left edge, and the way to its right one.
            corner: [x - i - (south * width) / 2, y - j + (east * width) / 2],
            along: [south, -east],
            farthest: LIMITS.spriteShadow,
            placement: {
              // Sprites on a grid stand in line with each other's middles and edges, where rounding would decide.
              shiftU: CLEARANCE,
              shiftV: z + height,
              scaleU: 1 / width,
              scaleV: 1 / height,
              repeats: false,
            },
          },
        };
      });
  }

  private place(index: number, sprite: Sprite | undefined, time: number): void {
    const before = this.everywhere.casters.get(index);
    const now = sprite && this.casterOf(sprite, time);
    const keys = ['x', 'y', 'z', 'picture'] as const;
    if (keys.every((key) => before?.[key] === now?.[key])) return;
    if (before) this.touch(before, (bin) => bin.casters.delete(index));
    if (now) this.touch(now, (bin) => bin.casters.set(index, now));
  }

  private casterOf(sprite: Sprite, time: number): ShadowSprite {
    const { x, y, z, width, height } = sprite;
    const { picture, animation } =
      this.level.scene.textures[viewFacing(sprite, x + this.east, y + this.south)];
    return { x, y, z, width, height, picture: animation ? frameAt(animation, time) : picture };
  }

  /** Changes each bin that the caster's shadow may fall in. */
  private touch({ x, y, z, width, height }: ShadowSprite, change: (bin: Bin) => void): void {
    const { toSun, east, south, level } = this;
    const drop = Math.max(0, z + height - level.base);
    const far = Math.min(LIMITS.spriteShadow, (drop / toSun[2]) * length(toSun[0], toSun[1]));
    const binsAlong = (middle: number, shift: number): number[] =>
      [Math.min(0, shift) - width / 2, Math.max(0, shift) + width / 2].map((end) =>
        Math.floor((middle + end) / BIN_SIDE),
      );
    const [[left, right], [top, bottom]] = [binsAlong(x, -east * far), binsAlong(y, -south * far)];
    const bins = [this.everywhere];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) bins.push(this.binAt(column, row));
    }
    for (const bin of bins) {
      change(bin);
      for (const forget of bin.forgets.splice(0)) forget();
    }
  }

  private binAt(column: number, row: number): Bin {
    const bin = this.bins.get(row * BINS_ACROSS + column) ?? { casters: new Map(), forgets: [] };
    this.bins.set(row * BINS_ACROSS + column, bin);
    return bin;
  }
}

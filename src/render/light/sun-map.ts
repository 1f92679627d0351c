// The sunlight of a level, in the kernels' memory. A patch is baked when a frame first sees it.

import { cos, sin } from '../../base/math/trig.ts';
import { LIGHT_ONE, SHADOW_FULL, SUN_BYTES, SUN_SHADOW, SUN_WEIGHTS } from '../kernels/layout.ts';
import { runsAlongY } from '../level/blocks.ts';
import type { Level } from '../level/level.ts';
import { onPanel } from '../level/placement.ts';
import { FACES_PER_CELL, faceIndex, GROUND, PANEL, TOP } from '../level/surface-id.ts';
import type { Picture, Sprite, Sun } from '../model/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import type { Arena, Memory } from '../wasm/memory.ts';
import type { Forget, PanelWatch } from './panel-watch.ts';
import {
  faceOf,
  isUpright,
  type Patch,
  SIDE_NORMALS,
  spritePatch,
  storeyOf,
  type Vector,
} from './patches.ts';
import { castShadows, type Occluder, SHADOW_BYTES, writeShadowMap } from './shadow-map.ts';
import { SpriteShadows } from './sprite-shadows.ts';

/** A sprite has no one way that it faces. */
const SPRITE_FACING = 0.75;
/** More than any level has, with room for those below 0. */
const STOREYS = 1 << 22;
/** In place of an address, where 0 means not yet baked. */
const IN_SHADOW = 1;
/** What it takes to remember one patch, roughly. */
const ENTRY_BYTES = 128;

export class SunMap {
  /** What it has taken, in the kernels' memory and outside it: for what stands still, and for what has moved. */
  bytes = 0;
  passingBytes = 0;
  /** How many patches wait to be baked again. */
  private forgotten = 0;
  readonly sprites: SpriteShadows | undefined;
  private readonly toSun: Vector;
  /** By face: the cosine between its normal and the way to the sun. */
  private readonly facings: readonly number[];
  /** By cell: the sun on its ground, which most spans ask for. All other patches are in `others`. */
  private readonly grounds: Int32Array;
  private readonly others = new Map<number, Address>();
  /** A level repeats itself, so shadows are kept by what casts them. */
  private readonly alike = new Map<string, Address>();
  private readonly pictureNumbers = new Map<Picture, number>();

  constructor(
    private readonly level: Level,
    private readonly sun: Sun,
    private readonly panels: PanelWatch,
    private readonly memory: Memory,
    private readonly arena: Arena,
  ) {
    const { angle, elevation } = sun;
    const toSun = [cos(angle) * cos(elevation), -sin(angle) * cos(elevation), sin(elevation)] as const;
    this.toSun = toSun;
    this.facings = [...SIDE_NORMALS.map(([x, y]) => x * toSun[0] + y * toSun[1]), toSun[2], -toSun[2]];
    const hasShadows = elevation < 90 && level.sprites.some(({ castsShadow }) => castsShadow);
    this.sprites = hasShadows ? new SpriteShadows(level, toSun) : undefined;
    this.grounds = new Int32Array(level.grid.cells.length);
  }

  /** The sun on a face, or 0 where there is none. A horizontal face's storey is 0. */
  sunOn(cell: number, kind: number, face: number, storey: number): Address {
    if (this.facings[face] <= 0) return 0;
    const sun =
      kind === GROUND && face === TOP
        ? this.grounds[cell] || this.bakeGround(cell)
        : this.onOther(cell, kind, face, storey);
    return sun === IN_SHADOW ? 0 : sun;
  }

  sunOf(sprite: Sprite, index: number): Address {
    const bake = (forget: Forget): Address => this.bake(spritePatch(sprite), SPRITE_FACING, -1, forget);
    const sun = sprite === this.level.sprites[index] ? this.remember(-1 - index, bake) : bake(undefined);
    return sun === IN_SHADOW ? 0 : sun;
  }

  private bakeGround(cell: number): Address {
    this.grounds[cell] = this.bakeFace(cell, GROUND, TOP, 0, () => this.grounds.fill(0, cell, cell + 1));
    return this.grounds[cell];
  }

  private onOther(cell: number, kind: number, face: number, storey: number): Address {
    const key = (cell * FACES_PER_CELL + faceIndex(kind, face)) * STOREYS + storey + STOREYS / 2;
    return (
      this.others.get(key) ?? this.remember(key, (forget) => this.bakeFace(cell, kind, face, storey, forget))
    );
  }

  private remember(key: number, bake: (forget: Forget) => Address): Address {
    let sun = this.others.get(key);
    if (sun === undefined) {
      sun = bake(() => this.others.delete(key));
      this.others.set(key, sun);
    }
    return sun;
  }

  private bakeFace(cell: number, kind: number, face: number, storey: number, forget: Forget): Address {
    const found = faceOf(this.level, cell, kind, face);
    if (!found) return IN_SHADOW;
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
    const [i, j] = [Math.floor(patch.low[0]), Math.floor(patch.low[1])];
    const obstacles = this.obstaclesTo(patch, i, j, ownCell, forget);
    if (obstacles.length === 0) return this.evenly(strength);
    const fromCell = ([x, y, z]: Vector): Vector => [x - i, y - j, z];
    const near = {
      ...patch,
      corner: fromCell(patch.corner),
      low: fromCell(patch.low),
      high: fromCell(patch.high),
    };
    const key = JSON.stringify([strength, near, obstacles], (name, value) =>
      name === 'picture' ? this.numberOf(value) : value,
    );
    let sun = this.alike.get(key);
    if (sun === undefined) {
      const share = castShadows(near, obstacles, this.toSun);
      sun = share === undefined ? this.withShadows(strength) : this.evenly(strength * share);
      this.alike.set(key, sun);
      this.bytes += ENTRY_BYTES + key.length;
    }
    return sun;
  }

  private numberOf(picture: Picture): number {
    const number = this.pictureNumbers.get(picture) ?? this.pictureNumbers.size;
    this.pictureNumbers.set(picture, number);
    return number;
  }

  private evenly(strength: number): Address {
    if (strength === 0) return IN_SHADOW;
    const sun = this.alike.get(String(strength)) ?? this.store(strength, 0);
    this.alike.set(String(strength), sun);
    return sun;
  }

  private withShadows(strength: number): Address {
    const shadow = this.arena.take(SHADOW_BYTES);
    writeShadowMap(this.memory.bytesAt(shadow, SHADOW_BYTES));
    this.bytes += SHADOW_BYTES;
    // The kernels read a point's byte as a share of 256.
    return this.store((strength * 256) / SHADOW_FULL, shadow);
  }

  private store(strength: number, shadow: Address): Address {
    const sun = this.arena.take(SUN_BYTES);
    const [red, green, blue] = this.sun.brightness.map((level) => Math.round(level * strength * LIGHT_ONE));
    this.memory.words.set([red | (green << 16), blue], (sun + SUN_WEIGHTS) / 4);
    this.memory.words[(sun + SUN_SHADOW) / 4] = shadow;
    return sun;
  }

  /** The boxes, panels and sprites that may lie between the patch and the sun, from the corner of cell (`homeI`, `homeJ`). */
  private obstaclesTo(
    { low, high }: Patch,
    homeI: number,
    homeJ: number,
    ownCell: number,
    forget: Forget,
  ): Occluder[] {
    const { level, toSun } = this;
    const { width, height, cells } = level.grid;
    const obstacles: Occluder[] = [];
    /** Narrows the lengths of ray at which some point of the patch is between two places on an axis. */
    const narrow = ([enter, leave]: number[], axis: number, from: number, to: number): number[] => {
      const [near, far] = [from - high[axis], to - low[axis]];
      if (toSun[axis] === 0) return near <= 0 && far >= 0 ? [enter, leave] : [1, 0];
      const [one, other] = [near / toSun[axis], far / toSun[axis]];
      return [Math.max(enter, Math.min(one, other)), Math.min(leave, Math.max(one, other))];
    };
    /** The first and last of the map's columns or rows that the patch passes over between those lengths. */
    const passed = ([enter, leave]: number[], axis: number, count: number): number[] => {
      const [one, other] = [enter * toSun[axis], leave * toSun[axis]];
      if (enter > leave) return [0, -1];
      return [
        Math.max(0, Math.ceil(low[axis] + Math.min(one, other)) - 1),
        Math.min(count - 1, Math.floor(high[axis] + Math.max(one, other))),
      ];
    };
    const underTop = narrow([0, Number.POSITIVE_INFINITY], 2, level.base, level.top);
    const [firstI, lastI] = passed(underTop, 0, width);
    for (let i = firstI; i <= lastI; i++) {
      const inColumn = narrow(underTop, 0, i, i + 1);
      const [firstJ, lastJ] = passed(inColumn, 1, height);
      for (let j = firstJ; j <= lastJ; j++) {
        const cell = j * width + i;
        const { ground, ceiling, panel } = level.blocks[cells[cell]];
        const isInTheWay = ({ bottom, top }: { bottom: number; top: number }): boolean => {
          if (top < low[2]) return false;
          const [enter, leave] = narrow(narrow(inColumn, 1, j, j + 1), 2, bottom, top);
          return enter <= leave;
        };
        const [x, y] = [i - homeI, j - homeJ];
        for (const box of [ground, ceiling]) {
          if (box && isInTheWay(box))
            obstacles.push({ low: [x, y, box.bottom], high: [x + 1, y + 1, box.top] });
        }
        if (!panel || cell === ownCell || !isInTheWay(panel)) continue;
        const { open, picture } = this.panels.consult(cell, forget);
        const { placing } = level.scene.textures[panel.texture];
        const { offset, bottom, top } = panel;
        const alongY = runsAlongY(level, panel, i, j);
        // With a storey of 0, a patch's v is minus the height.
        const placement = onPanel(placing, panel, alongY ? j : i, 0, open);
        obstacles.push({
          low: alongY ? [x + offset, y + open, bottom] : [x + open, y + offset, bottom],
          high: alongY ? [x + offset, y + 1, top] : [x + 1, y + offset, top],
          sheet: alongY
            ? { picture, corner: [x + offset, y], along: [0, 1], placement }
            : { picture, corner: [x, y + offset], along: [1, 0], placement },
        });
      }
    }
    for (const sprite of this.sprites?.over(homeI, homeJ, low[2], forget) ?? []) {
      const inColumns = narrow(
        [0, Number.POSITIVE_INFINITY],
        0,
        homeI + sprite.low[0],
        homeI + sprite.high[0],
      );
      const inRows = narrow(inColumns, 1, homeJ + sprite.low[1], homeJ + sprite.high[1]);
      const [enter, leave] = narrow(inRows, 2, sprite.low[2], sprite.high[2]);
      if (enter <= leave) obstacles.push(sprite);
    }
    return obstacles;
  }
}

// Panels stop light, and some of them move. Whatever is baked through one is forgotten when that one changes.

import { sum } from '../../base/math/lists.ts';
import { cellsOpenedWith, type Leaf, leavesWithin, openingOf, panelIn } from '../level/leaves.ts';
import type { Level } from '../level/level.ts';
import { pictureAt } from '../level/scene-store.ts';
import type { FrameState, Picture } from '../model/scene.ts';

/** A cell's panel at one moment. */
export interface PanelState {
  readonly open: number;
  readonly leaves: readonly Leaf[];
  /** The share of the whole panel that they cover. */
  readonly cover: number;
  readonly picture: Picture;
}

/** Drops something that was baked. There is none for what lasts one frame anyway. */
export type Forget = (() => void) | undefined;

export class PanelWatch {
  private state: Pick<FrameState, 'time' | 'doors'> = {};
  private readonly watched = new Map<number, PanelState & { readonly forgets: Set<() => void> }>();
  /** The watched cells whose panels change with time. */
  private readonly timed = new Set<number>();

  constructor(private readonly level: Level) {}

  /** Forgets what was baked through the panels that differ in this frame. */
  update(state: FrameState): void {
    const before = this.state;
    this.state = state;
    if (this.watched.size === 0) return;
    if (state.time !== before.time) for (const cell of this.timed) this.check(cell);
    for (const door of [...(before.doors?.keys() ?? []), ...(state.doors?.keys() ?? [])])
      for (const cell of cellsOpenedWith(this.level, door)) this.check(cell);
  }

  /** The panel of a cell as it is now. `forget` is called once it is not. */
  consult(cell: number, forget: Forget): PanelState {
    let watched = this.watched.get(cell);
    if (!watched) {
      watched = { ...this.stateOf(cell), forgets: new Set() };
      this.watched.set(cell, watched);
    }
    const { open, texture } = panelIn(this.level, cell);
    // Any other panel moves only if a frame names it, and most never do.
    if (open.length > 1 || this.level.scene.textures[texture].animation) this.timed.add(cell);
    if (forget) watched.forgets.add(forget);
    return watched;
  }

  private check(cell: number): void {
    const watched = this.watched.get(cell);
    if (!watched) return;
    const { open, picture } = this.stateOf(cell);
    if (open === watched.open && picture === watched.picture) return;
    this.watched.delete(cell);
    this.timed.delete(cell);
    for (const forget of watched.forgets) forget();
  }

  private stateOf(cell: number): PanelState {
    const { level, state } = this;
    const { width } = level.grid;
    const { texture, bottom, top } = panelIn(level, cell);
    const { oddPicture } = level.scene.textures[texture];
    const isOdd = ((cell % width) + Math.floor(cell / width)) % 2 === 1;
    const open = openingOf(level, cell, state);
    const leaves = leavesWithin(level, cell, open);
    return {
      open,
      leaves,
      cover: sum(leaves.map((leaf) => (leaf.to - leaf.from) * ((leaf.top - leaf.bottom) / (top - bottom)))),
      picture: (isOdd && oddPicture) || pictureAt(level.scene.textures[texture], state.time ?? 0),
    };
  }
}

const solidities = new WeakMap<Picture, number>();

/** A picture's mean alpha, from 0 to 1. */
export function solidityOf(picture: Picture): number {
  let solidity = solidities.get(picture);
  if (solidity === undefined) {
    const { width, height } = picture;
    let sum = 0;
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) sum += alphaAt(picture, column, row);
    }
    solidity = sum / (255 * width * height);
    solidities.set(picture, solidity);
  }
  return solidity;
}

export function alphaAt({ bitmap, x, y }: Picture, column: number, row: number): number {
  return bitmap.data[((y + row) * bitmap.width + x + column) * 4 + 3];
}

// Panels stop light, and some of them move. Whatever is baked through one is forgotten when that one changes.

import { openingAt, type PlacedPanel } from '../level/blocks.ts';
import type { Level } from '../level/level.ts';
import { frameAt } from '../level/scene-store.ts';
import type { FrameState, Picture } from '../model/scene.ts';

/** A cell's panel at one moment. */
export interface PanelState {
  readonly open: number;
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
    for (const cell of before.doors?.keys() ?? []) this.check(cell);
    for (const cell of state.doors?.keys() ?? []) this.check(cell);
  }

  /** The panel of a cell as it is now. `forget` is called once it is not. */
  consult(cell: number, forget: Forget): PanelState {
    let watched = this.watched.get(cell);
    if (!watched) {
      watched = { ...this.stateOf(cell), forgets: new Set() };
      this.watched.set(cell, watched);
    }
    const { open, texture } = this.panelOf(cell);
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

  private panelOf(cell: number): PlacedPanel {
    return this.level.blocks[this.level.grid.cells[cell]].panel as PlacedPanel;
  }

  private stateOf(cell: number): PanelState {
    const { time = 0, doors } = this.state;
    const { width } = this.level.grid;
    const panel = this.panelOf(cell);
    const { picture, oddPicture, animation } = this.level.scene.textures[panel.texture];
    const isOdd = ((cell % width) + Math.floor(cell / width)) % 2 === 1;
    return {
      open: doors?.get(cell) ?? openingAt(panel.open, time),
      picture: animation ? frameAt(animation, time) : isOdd && oddPicture ? oddPicture : picture,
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

import type { World } from '../world/world.ts';
import type { Fan } from './fan.ts';
import { Gaps } from './gaps.ts';
import { GridWalk } from './grid-walk.ts';
import type { SpanStore } from './spans.ts';

/** One column while it is being cast: what the casters of each kind of surface work on. */
export class Column {
  readonly walk: GridWalk;
  readonly gaps: Gaps;
  /** The index in the grid of the cell that the walk is in. */
  cell = 0;
  /** How many rows tall one unit is where the walk enters that cell, and where it leaves. */
  nearScale = Number.NaN;
  farScale = Number.NaN;

  constructor(
    readonly world: World,
    readonly fan: Fan,
    readonly spans: SpanStore,
    /** Whether one span may cross several cells, which leaves it no label of its own. */
    readonly mayMerge: boolean,
  ) {
    this.walk = new GridWalk(world.grid, fan);
    this.gaps = new Gaps(spans);
  }

  /** The picture that a texture shows in this cell. */
  pictureOf(texture: number): number {
    return this.world.pictures[texture * 2 + ((this.walk.i + this.walk.j) & 1)];
  }
}

import { COLUMN_BYTES, COLUMN_MASKED, COLUMN_OPAQUE, COLUMN_REACH } from '../kernels/layout.ts';
import { length } from '../math/trig.ts';
import type { World } from '../world/world.ts';
import { castBoxes } from './boxes.ts';
import type { Column } from './column.ts';
import { castPanel } from './panels.ts';
import { castBackdrop } from './sky.ts';
import { NO_SPAN } from './spans.ts';
import { SpriteFinder } from './sprite-finder.ts';
import { castSprites } from './sprites.ts';

/** A rectangle of a frame. Its right and bottom are exclusive. */
export interface Region {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** Works out which surface each pixel of a region shows, as spans. It touches no pixel. */
export class Geometry {
  private readonly finder: SpriteFinder | undefined;

  constructor(world: World) {
    this.finder = world.sprites.length > 0 ? new SpriteFinder(world) : undefined;
  }

  /** Fills the column's store of spans, and `records` with an entry for each column of the frame. */
  cast(column: Column, region: Region, records: DataView): void {
    const { spans, fan } = column;
    const { left, right } = region;
    const { finder } = this;
    spans.clear();
    finder?.begin();
    for (let x = left; x < right; x++) {
      this.castColumn(column, x, region);
      records.setFloat64(x * COLUMN_BYTES + COLUMN_REACH, length(fan.x, fan.y), true);
    }
    if (finder) castSprites(column, finder.found, left, right);
    this.rewind(column, region, records);
  }

  /** Points the records at the first spans of the region that was cast last, so that it can be filled. */
  rewind({ spans, lists }: Column, { left, right }: Region, records: DataView): void {
    for (let x = left; x < right; x++) {
      const masked = lists.masked[x] === NO_SPAN ? 0 : spans.addressAfter(lists.masked[x]);
      records.setInt32(x * COLUMN_BYTES + COLUMN_OPAQUE, spans.addressAfter(lists.opaque[x]), true);
      records.setInt32(x * COLUMN_BYTES + COLUMN_MASKED, masked, true);
    }
  }

  private castColumn(column: Column, x: number, { top, bottom }: Region): void {
    const { fan, walk, gaps, lists, panelCells } = column;
    const { finder } = this;
    fan.turnTo(x);
    lists.opaque[x] = gaps.open(top, bottom);
    lists.masked[x] = NO_SPAN;
    if (walk.start()) {
      const entry = walk.near;
      castBoxes(column);
      finder?.lookAlong(fan, entry, gaps.isClosed ? walk.far : walk.exit);
    }
    lists.farthest[x] = gaps.isClosed ? walk.far : Number.POSITIVE_INFINITY;
    castBackdrop(column);
    if (panelCells.length === 0) return;
    for (const cell of panelCells.splice(0)) castPanel(column, x, cell);
  }
}

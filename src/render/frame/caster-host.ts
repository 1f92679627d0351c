// Runs the casters of ../casters/, which work out what each pixel of a frame shows, as spans.

import {
  COLUMN_BYTES,
  COLUMN_ENTRY,
  COLUMN_EXIT,
  COLUMN_MASKED,
  COLUMN_OPAQUE,
  GAP_BYTES,
  LENS_AHEAD,
  LENS_AHEAD_RATE,
  LENS_BYTES,
  LENS_RIGHT,
  LENS_RIGHT_RATE,
  MATERIAL_BYTES,
  MATERIAL_SLOT_BITS,
  OFF_THE_MAP,
  PANEL_LIST_BYTES,
} from '../kernels/layout.ts';
import { readSurfaceId, SPRITE } from '../level/surface-id.ts';
import type { StoredTerrain } from '../level/terrain-records.ts';
import { skyOffsetOf } from '../model/sky.ts';
import { type Address, SpanOverflow } from '../wasm/kernels.ts';
import type { Arena, Memory } from '../wasm/memory.ts';
import type { FrameContext } from './context.ts';
import type { Optics } from './lens.ts';
import { describeSurface } from './materials.ts';
import type { SpanStore } from './spans.ts';
import { castSprites, type SpriteFinder } from './sprites.ts';

/** A rectangle of a frame. Its right and bottom are exclusive. */
export interface Region {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** A guess for a busy frame, which spares a wide one from being cast again at each doubling of the store. */
const SPANS_PER_COLUMN = 32;

/** Serves every frame of one lens and size. */
export class CasterHost {
  /** A record for each column. */
  readonly columns: Address;
  private readonly lens: Address;
  private readonly materials: Address;
  private readonly scratch: Address;

  constructor(
    { width, height, ahead, right, aheadRate, rightRate }: Optics,
    private readonly memory: Memory,
    arena: Arena,
    private readonly spans: SpanStore,
    private readonly finder: SpriteFinder,
  ) {
    this.columns = arena.take(width * COLUMN_BYTES);
    this.lens = arena.take(width * LENS_BYTES);
    this.materials = arena.take(MATERIAL_BYTES << MATERIAL_SLOT_BITS);
    // Between two gaps lies a row at least.
    this.scratch = arena.take(PANEL_LIST_BYTES + Math.ceil(height / 2) * GAP_BYTES);
    memory.bytesAt(this.materials, MATERIAL_BYTES << MATERIAL_SLOT_BITS).fill(0);
    const { doubles } = memory;
    for (let x = 0; x < width; x++) {
      const record = (this.lens + x * LENS_BYTES) / 8;
      doubles[record + LENS_AHEAD / 8] = ahead[x];
      doubles[record + LENS_RIGHT / 8] = right[x];
      doubles[record + LENS_AHEAD_RATE / 8] = aheadRate[x];
      doubles[record + LENS_RIGHT_RATE / 8] = rightRate[x];
    }
  }

  /** Call it before any part of a frame is cast. */
  begin(frame: FrameContext, { cells, lit, blocks }: StoredTerrain): void {
    const { memory } = this;
    const { level, ray } = frame;
    memory.describeSurface = (record, id, storey) => describeSurface(frame, memory, record, id, storey);
    memory.kernels.forgetMaterials(this.materials);
    memory.kernels.setTerrain(level.grid.width, level.grid.height, cells, lit, blocks, level.base, level.top);
    memory.kernels.setCamera(this.lens, ray.eyeX, ray.eyeY, ray.eyeZ, ray.aheadX, ray.aheadY);
    const { sky, skyPlacing } = level.scene;
    memory.kernels.setSky(sky === undefined ? 0 : (skyPlacing?.repeat ?? 1), skyOffsetOf(level.scene));
  }

  /** False if the region has more spans than the store holds, once that has grown to `mostSpans`. */
  cast(frame: FrameContext, region: Region, mostSpans: number): boolean {
    const { left, right, top, bottom } = region;
    const { level, mayMerge } = frame;
    const { kernels } = this.memory;
    const { spans } = this;
    try {
      spans.clear();
      kernels.castColumns(left, right, top, bottom, mayMerge, this.scratch);
      if (frame.hasMirrors) kernels.castMirrors(left, right, mayMerge, this.scratch);
      if (level.sprites.length > 0)
        castSprites(frame, kernels, this.findSprites(frame, left, right), left, right);
      return true;
    } catch (error) {
      if (!(error instanceof SpanOverflow)) throw error;
      if (spans.capacity >= mostSpans) return false;
      spans.grow(Math.min(mostSpans, Math.max(2 * spans.capacity, (right - left) * SPANS_PER_COLUMN)));
      return this.cast(frame, region, mostSpans);
    }
  }

  private findSprites(frame: FrameContext, left: number, right: number): readonly number[] {
    const { finder, memory } = this;
    finder.begin(frame);
    for (let x = left; x < right; x++) {
      const record = this.columnAt(x) >>> 3;
      frame.ray.aimAt(x);
      finder.lookAlong(
        frame,
        memory.doubles[record + COLUMN_ENTRY / 8],
        memory.doubles[record + COLUMN_EXIT / 8],
      );
    }
    return finder.found;
  }

  columnAt(x: number): Address {
    return this.columns + x * COLUMN_BYTES;
  }

  /** The spans of a cast column or of a mirror: the opaque ones from the top, and then the masked ones, farthest first. */
  spansIn(column: Address): Address[] {
    return [...this.spans.listAt(column + COLUMN_OPAQUE), ...this.spans.listAt(column + COLUMN_MASKED)];
  }

  /** How many pixels a sprite or panel would cover with nothing else in the world. The frame's own spans are lost. */
  areaAlone(frame: FrameContext, id: number): number {
    const { kernels } = this.memory;
    const { kind, place } = readSurfaceId(id);
    const { width } = frame.ray.optics;
    // A panel has a span for each storey, which the store may not hold for all columns at once.
    const step = kind === SPRITE ? width : 1;
    let area = 0;
    for (let left = 0; left < width; left += step) {
      this.spans.clear();
      kernels.castEmptyColumns(left, left + step, kind === SPRITE ? OFF_THE_MAP : place, this.scratch);
      if (kind === SPRITE) castSprites(frame, kernels, [place], 0, width);
      area += kernels.countSolid(left, left + step);
    }
    return area;
  }
}

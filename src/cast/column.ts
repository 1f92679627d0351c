import { NO_TINT } from '../kernels/layout.ts';
import type { TextureId, View } from '../scene/scene.ts';
import type { Address } from '../wasm/memory.ts';
import { aspectOf } from '../world/atlas.ts';
import { patchOn } from '../world/light/light-map.ts';
import { PICTURES_PER_TEXTURE, picturesAt } from '../world/pictures.ts';
import type { World } from '../world/world.ts';
import { Fan } from './fan.ts';
import { Gaps } from './gaps.ts';
import { GridWalk } from './grid-walk.ts';
import type { Optics } from './lens.ts';
import type { Span, SpanStore } from './spans.ts';

/** The two lists of each column of a frame. Each starts with an empty span. */
interface ColumnLists {
  /** Top to bottom. */
  readonly opaque: Int32Array;
  /** Farthest first, or `NO_SPAN` while there are none. */
  readonly masked: Int32Array;
  /** The depth beyond which nothing shows. */
  readonly farthest: Float64Array;
}

/** The column that is being cast: what the casters of each kind of surface work on. One serves a whole frame. */
export class Column {
  readonly fan: Fan;
  readonly walk: GridWalk;
  readonly gaps: Gaps;
  readonly lists: ColumnLists;
  /** The cell that the walk is in, as an index in the grid; its tile; and the tile that the walk came from. */
  cell = 0;
  tile = 0;
  tileBefore = 0;
  /** How many rows tall one unit is where the walk enters that cell, and where it leaves. */
  nearScale = Number.NaN;
  farScale = Number.NaN;
  /** The cells with panels that the walk has passed, nearest first. */
  readonly panelCells: number[] = [];
  /** The frames of an animated sky may differ in shape. */
  readonly skyAspect: number;
  private readonly pictures: Uint32Array;

  constructor(
    readonly world: World,
    readonly view: View,
    optics: Optics,
    readonly spans: SpanStore,
    /** Whether one span may cross several cells, which leaves it no label of its own. */
    readonly mayMerge: boolean,
  ) {
    this.fan = new Fan(optics, view.pose);
    this.walk = new GridWalk(world.grid, this.fan);
    this.gaps = new Gaps(spans, optics.height);
    const { width } = optics;
    this.lists = {
      opaque: new Int32Array(width),
      masked: new Int32Array(width),
      farthest: new Float64Array(width),
    };
    this.pictures = picturesAt(world.pictures, view.time ?? 0);
    this.skyAspect =
      world.sky === undefined ? Number.NaN : aspectOf(world.memory, this.pictureOf(world.sky, 0));
  }

  /** One of the four pictures that a texture has at this time. */
  pictureOf(texture: TextureId, variant: number): Address {
    return this.pictures[texture * PICTURES_PER_TEXTURE + variant];
  }

  /** The picture that a box shows in the walk's cell. */
  pictureHere(texture: TextureId): Address {
    return this.pictureOf(texture, (this.walk.i + this.walk.j) & 1);
  }

  patchOn(cell: number, kind: number, face: number, storey: number): Address {
    const { lightMap } = this.world;
    return lightMap ? patchOn(lightMap, cell, kind, face, storey) : 0;
  }

  /** Lights a span by its patch of the light map or, if that is 0, by the ambient light of `tile`. */
  light(span: Span, texture: TextureId, patch: Address, tile: number, isShaded: boolean): void {
    const { glows, tints } = this.world;
    if (glows[texture]) this.spans.setLight(span, 0, NO_TINT);
    else this.spans.setLight(span, patch, tints[isShaded ? tile * 2 + 1 : tile * 2]);
  }
}

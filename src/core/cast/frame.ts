import { NO_TINT } from '../kernels/layout.ts';
import type { Level } from '../level/level.ts';
import type { LightMap } from '../level/light/light-map.ts';
import type { SunMap } from '../level/light/sun-map.ts';
import { looksEastOrWest, TOP } from '../level/surface-id.ts';
import type { PictureTable } from '../level/texture-store.ts';
import type { FrameState, Sprite, TextureId } from '../scene/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import { Dda } from './dda.ts';
import { Gaps } from './gaps.ts';
import type { Optics } from './lens.ts';
import { Ray } from './ray.ts';
import type { Span, SpanStore } from './spans.ts';

/** What a frame shows. */
export interface Subject {
  readonly level: Level;
  readonly state: FrameState;
  /** The sprites that keys or the state have moved or hidden. */
  readonly movedSprites: FrameState['sprites'];
  readonly pictures: PictureTable;
  readonly lightMap: LightMap | undefined;
  readonly sunMap: SunMap | undefined;
  readonly isSmooth: boolean;
  /** Whether one span may cross several cells. It then has the id of the first. */
  readonly mayMerge: boolean;
}

/** The frame that is being cast: all that the casters work on. One serves every frame of one lens and size. */
export class Frame {
  level: Level;
  state: FrameState;
  movedSprites: FrameState['sprites'];
  pictures: PictureTable;
  lightMap: LightMap | undefined;
  sunMap: SunMap | undefined;
  isSmooth: boolean;
  mayMerge: boolean;

  /** The column that is being cast: its ray, the ray's walk through the grid, and the rows that are still empty. */
  readonly ray: Ray;
  readonly dda: Dda;
  readonly gaps: Gaps;
  /** The cell that the walk is in, as an index in the grid; its tile; and the tile that the walk came from. */
  cell = 0;
  tile = 0;
  tileBefore = 0;
  /** How many rows tall one unit is where the walk enters that cell, and where it leaves. */
  nearScale = Number.NaN;
  farScale = Number.NaN;

  /** By column: the empty span that heads its opaque spans, which go top to bottom. */
  readonly opaque: Int32Array;
  /** The same for its masked spans, which go farthest first, or `NO_SPAN` while there are none. */
  readonly masked: Int32Array;
  /** By column: the depth beyond which nothing shows. */
  readonly farthest: Float64Array;

  constructor(
    subject: Subject,
    optics: Optics,
    readonly spans: SpanStore,
  ) {
    this.level = subject.level;
    this.state = subject.state;
    this.movedSprites = subject.movedSprites;
    this.pictures = subject.pictures;
    this.lightMap = subject.lightMap;
    this.sunMap = subject.sunMap;
    this.isSmooth = subject.isSmooth;
    this.mayMerge = subject.mayMerge;
    this.ray = new Ray(optics);
    this.dda = new Dda(this.ray, subject.level.grid);
    this.gaps = new Gaps(spans, optics.height);
    this.opaque = new Int32Array(optics.width);
    this.masked = new Int32Array(optics.width);
    this.farthest = new Float64Array(optics.width);
  }

  begin(subject: Subject): void {
    Object.assign(this, subject);
    this.dda.grid = this.level.grid;
    this.ray.placeEye(this.state.pose);
    this.pictures.setTime(this.state.time ?? 0);
  }

  /** A sprite as it is in this frame, or nothing if it is hidden. */
  spriteAt(index: number): Sprite | undefined {
    const { movedSprites } = this;
    return movedSprites?.has(index) ? movedSprites.get(index) : this.level.sprites[index];
  }

  /** The picture that a box shows in the walk's cell. */
  pictureHere(texture: TextureId): Address {
    return this.pictures.pictureOf(texture, (this.dda.i + this.dda.j) & 1);
  }

  /** Whether a texture's spans need nothing but their plain mapping. */
  isPlain(texture: TextureId): boolean {
    return !this.isSmooth && this.level.placings[texture] === undefined;
  }

  /** Lights the span of a cell's face. `tile` has the ambient light that falls on it. */
  lightFace(
    span: Span,
    texture: TextureId,
    cell: number,
    kind: number,
    face: number,
    storey: number,
    tile: number,
  ): void {
    const { level, lightMap, sunMap, spans } = this;
    if (level.glows[texture]) {
      spans.setLight(span, 0, NO_TINT, 0);
      return;
    }
    const patch = lightMap ? lightMap.patchOn(cell, kind, face, storey) : 0;
    const sun = sunMap ? sunMap.sunOn(cell, kind, face, storey) : 0;
    spans.setLight(
      span,
      patch,
      level.tints[face < TOP && looksEastOrWest(face) ? tile * 2 + 1 : tile * 2],
      sun,
    );
  }
}

import { GridcastError } from '../base/errors.ts';
import { LIMITS, MIB } from '../base/limits.ts';
import { CasterHost, type Region } from './frame/caster-host.ts';
import type { FrameContext } from './frame/context.ts';
import { isSameLens, opticsOf } from './frame/lens.ts';
import { Ray } from './frame/ray.ts';
import { SpanStore } from './frame/spans.ts';
import { SpriteFinder } from './frame/sprites.ts';
import {
  BAND_ROWS,
  LANES,
  LAYER_COLOR,
  LAYER_DEPTH,
  LAYER_NUMBER,
  ROW_TABLE_BYTES,
  SPAN_BYTES,
  WORKING_BYTES,
} from './kernels/layout.ts';
import { levelOf } from './level/level.ts';
import { SceneStore } from './level/scene-store.ts';
import { markUnderMoved } from './level/terrain-records.ts';
import { LightCache } from './light/light-cache.ts';
import { movedSprites } from './model/motion.ts';
import type { Camera, Fog, FrameState, Scene } from './model/scene.ts';
import type { Address } from './wasm/kernels.ts';
import { Arena, type Memory, threadMemory } from './wasm/memory.ts';

/**
 * What the spans are filled with, at 32 bits a pixel: RGBA, a depth as a float, or a number for each surface's id.
 * `byCell` asks for ids that tell the cells of one floor apart.
 */
export type Fill =
  'color' | 'depth' | { readonly numberOf: (id: number) => number; readonly byCell?: boolean };

/** Takes a row of pixels, which are only valid during the call. */
export type RowSink = (pixels: Address) => void;

export function copyRows({ buffer, byteOffset, byteLength }: ArrayBufferView, rowBytes: number): RowSink {
  const memory = threadMemory();
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let filled = 0;
  return (pixels) => {
    bytes.set(memory.bytesAt(pixels, rowBytes), filled);
    filled += rowBytes;
  };
}

/** What serves all frames of one lens and size. */
interface Workspace {
  /** Its size counts rays, of which a pixel has `samples` a side. */
  readonly camera: Camera;
  readonly samples: number;
  readonly ray: Ray;
  readonly caster: CasterHost;
  readonly strips: Address;
  readonly rowTables: Address;
  /** A band of pixels, with `pitch` bytes from one row to the next. */
  readonly band: Address;
  readonly bandRows: number;
  readonly pitch: number;
}

/** How a frame is cast. `samples` is the rays to each side of a pixel. */
type Casting = Partial<Pick<FrameContext, 'mayMerge' | 'hasMirrors'> & Pick<Workspace, 'samples'>>;

/** The most spans in one column. */
export const MOST_LAYERS = LIMITS.overlaps;
/** In rays. A frame with too many spans is drawn in regions, down to this width. */
const NARROWEST_REGION = 4;
/** 40 MiB of them. */
const MOST_SPANS = MOST_LAYERS * NARROWEST_REGION;
/** A span is set up again in each band that it crosses, so bands are taller where there is room. No pixel depends on it. */
const TALL_BAND_ROWS = 3 * BAND_ROWS;
/** Enough for a 4K frame. */
const MOST_TALL_BAND_BYTES = 6 * MIB;

let current: Renderer | undefined;

export function threadRenderer(): Renderer {
  current ??= new Renderer(threadMemory());
  return current;
}

/** Draws any frame of any scene, on one thread: spans column by column, and then pixels band by band. */
export class Renderer {
  readonly store: SceneStore;
  private readonly lights: LightCache;
  private readonly spans: SpanStore;
  private readonly finder = new SpriteFinder();
  private readonly arena: Arena;
  private prepared: Workspace | undefined;
  /** The last frame, if the store holds all its spans, which another fill can then use. */
  private castWhole: { readonly frame: FrameContext; readonly state: FrameState } | undefined;

  constructor(readonly memory: Memory) {
    this.store = new SceneStore(memory);
    this.lights = new LightCache(memory, this.store);
    this.spans = new SpanStore(memory);
    this.arena = new Arena(memory);
  }

  /**
   * Hands over each row of the frame, from the top, or of a `part` that starts at a multiple of `BAND_ROWS`. Only
   * colours are averaged: all else comes from a pixel's centre.
   */
  draw(scene: Scene, state: FrameState, fill: Fill, takeRow: RowSink, part?: Region): void {
    const { camera } = state;
    const whole = { left: 0, right: camera.width, top: 0, bottom: camera.height };
    const wanted = part ?? whole;
    const samples = fill === 'color' ? (camera.samples ?? 1) : 1;
    const mayMerge = typeof fill === 'string' || !fill.byCell;
    const hasMirrors = fill === 'color' && levelOf(scene).hasMirrors;
    const last = this.castWhole;
    if (
      last?.state === state &&
      this.workspace.samples === samples &&
      last.frame.level.scene === scene &&
      last.frame.mayMerge === mayMerge &&
      last.frame.hasMirrors === hasMirrors &&
      // The textures that the spans point to may have been dropped since.
      last.frame.pictures === this.store.tableOf(scene, camera)
    ) {
      this.fillRegion(wanted, wanted, fill, takeRow);
      return;
    }
    const frame = this.begin(scene, state, { mayMerge, hasMirrors, samples });
    const drawRegion = (region: Region): void => {
      const halves = halvesOf(region, samples);
      // Where many threads share the memory, halving the region is better than taking more of it.
      const mostSpans = halves
        ? Math.min(MOST_SPANS, Math.floor(this.memory.cacheBytes / SPAN_BYTES))
        : MOST_LAYERS * Math.max(NARROWEST_REGION, samples);
      if (this.workspace.caster.cast(frame, inRays(region, samples), mostSpans)) {
        if (region === whole) this.castWhole = { frame, state };
        this.fillRegion(region, wanted, fill, takeRow);
      } else if (halves) halves.forEach(drawRegion);
      else throw tooManyLayers();
    };
    drawRegion(wanted);
  }

  /** That of the frame last begun. */
  get workspace(): Workspace {
    return this.prepared as Workspace;
  }

  /** Sets the casters and the kernels up for a frame. */
  begin(
    scene: Scene,
    pixelState: FrameState,
    { mayMerge = false, hasMirrors = false, samples = 1 }: Casting = {},
  ): FrameContext {
    this.castWhole = undefined;
    const state = samples > 1 ? sampleState(pixelState) : pixelState;
    const { camera, time = 0 } = state;
    const level = levelOf(scene);
    const pictures = this.store.tableOf(scene, camera);
    const terrain = this.store.terrainOf(level);
    const moved = movedSprites(scene, state);
    if (scene.occlusion) markUnderMoved(terrain, level, moved, this.memory);
    const { lightMap, ambientMap, sunMap } = this.lights.of(level, state, moved);
    const isSmooth = camera.filter === 'smooth';
    // An exposure needs all of a pixel's light at once, and the sun's is not in the surface cache.
    const isLitByTexel =
      !isSmooth && !(scene.sun && scene.exposure) && (level.lighting?.isByTexel(moved) ?? true);
    if (!this.prepared || !isSameLens(this.prepared.camera, camera) || this.prepared.samples !== samples) {
      this.prepared = undefined;
      this.prepared = this.prepare(camera, samples);
    }
    const { ray, caster, strips, rowTables } = this.prepared;
    const frame = {
      level,
      state,
      movedSprites: moved,
      pictures,
      tints: terrain.tints,
      lightMap,
      ambientMap: scene.occlusion || isLitByTexel ? ambientMap : undefined,
      sunMap,
      mayMerge,
      isSmooth,
      isLitByTexel,
      hasMirrors,
      ray,
    };
    ray.placeEye(state.pose);
    pictures.setTime(time);
    caster.begin(frame, terrain);

    const { kernels } = this.memory;
    kernels.setBuffers(strips, caster.columns, samples);
    kernels.setRows(
      camera.height,
      hasMirrors ? mirrorRowsOf(camera) : 0,
      ray.horizon,
      ray.optics.rowsPerUnit,
      rowTables,
    );
    kernels.setLayer(LAYER_COLOR);
    kernels.setSmooth(isSmooth);
    kernels.setLitByTexel(isLitByTexel);
    kernels.setExposed(scene.exposure !== undefined);
    this.setFog(scene.fog);
    return frame;
  }

  /** Rows are handed over once they reach the right edge of all that is `wanted`. */
  private fillRegion(
    { left, right, top, bottom }: Region,
    wanted: Region,
    fill: Fill,
    takeRow: RowSink,
  ): void {
    const { kernels } = this.memory;
    const { band, bandRows, pitch } = this.workspace;
    if (typeof fill !== 'string') this.spans.number(fill.numberOf);
    kernels.setLayer(fill === 'color' ? LAYER_COLOR : fill === 'depth' ? LAYER_DEPTH : LAYER_NUMBER);
    for (let y = top; y < bottom; y += bandRows) {
      const rows = Math.min(bandRows, bottom - y);
      kernels.fillBand(left, right, y, y + rows, band, pitch);
      if (right < wanted.right) continue;
      for (let row = 0; row < rows; row++) takeRow(band + row * pitch + wanted.left * 4);
    }
  }

  private prepare(camera: Camera, samples: number): Workspace {
    const { memory, arena } = this;
    arena.clear();
    const optics = opticsOf(camera);
    // Room to run over, and an odd number of cache lines, or the rows of a strip would compete for the same few sets.
    const pitch = (Math.ceil((camera.width / samples + LANES) / 16) | 1) * 64;
    const hasRoom = TALL_BAND_ROWS * pitch <= Math.min(MOST_TALL_BAND_BYTES, memory.cacheBytes);
    const bandRows = samples === 1 && hasRoom ? TALL_BAND_ROWS : BAND_ROWS;
    return {
      camera,
      samples,
      ray: new Ray(optics),
      caster: new CasterHost(optics, memory, arena, this.spans, this.finder),
      strips: arena.takeWithMargin(WORKING_BYTES),
      rowTables: arena.takeWithMargin((camera.height + mirrorRowsOf(camera)) * ROW_TABLE_BYTES),
      band: arena.takeWithMargin(bandRows * pitch),
      bandRows,
      pitch,
    };
  }

  private setFog(fog: Fog | undefined): void {
    const { kernels } = this.memory;
    if (!fog) {
      kernels.setFog(0, 0, 0);
      return;
    }
    const [red, green, blue] = fog.color;
    const rate = 256 / Math.max(fog.end - fog.start, 1e-9);
    kernels.setFog(red | (green << 8) | (blue << 16), -rate * fog.start, rate);
  }
}

/** The frame whose pixels are this one's samples. */
export function sampleState(state: FrameState): FrameState {
  const { width, height, samples = 1 } = state.camera;
  return {
    ...state,
    camera: { ...state.camera, width: width * samples, height: height * samples, samples: 1 },
  };
}

export function tooManyLayers(): GridcastError {
  return new GridcastError({
    code: 'over-limit',
    cause: `more than ${MOST_LAYERS} sprites and panels lie behind one another`,
    remedy: 'Spread them out, or hide some behind a wall.',
  });
}

function mirrorRowsOf({ height }: Camera): number {
  return Math.ceil(height / BAND_ROWS) * BAND_ROWS;
}

function inRays({ left, right, top, bottom }: Region, samples: number): Region {
  return { left: left * samples, right: right * samples, top: top * samples, bottom: bottom * samples };
}

/** For a region with more spans than the store holds. Rows go first, since narrow regions must be one band tall. */
function halvesOf(region: Region, samples: number): Region[] | undefined {
  const { left, right, top, bottom } = region;
  if (bottom - top > BAND_ROWS) {
    const middle = top + Math.ceil((bottom - top) / 2 / BAND_ROWS) * BAND_ROWS;
    return [
      { left, right, top, bottom: middle },
      { left, right, top: middle, bottom },
    ];
  }
  if (right - left <= Math.max(1, NARROWEST_REGION / samples)) return undefined;
  const middle = (left + right) >> 1;
  return [
    { left, right: middle, top, bottom },
    { left: middle, right, top, bottom },
  ];
}

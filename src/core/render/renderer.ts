import { castRegion, type Region } from '../cast/cast.ts';
import { depthPerRise } from '../cast/floors.ts';
import { Frame } from '../cast/frame.ts';
import { isSameLens, opticsOf } from '../cast/lens.ts';
import { MOST_SPANS, NO_SPAN, SpanOverflow, SpanStore } from '../cast/spans.ts';
import { SpriteFinder } from '../cast/sprites.ts';
import { GridcastError } from '../errors.ts';
import {
  BAND_ROWS,
  COLUMN_BYTES,
  COLUMN_MASKED,
  COLUMN_OPAQUE,
  COLUMN_RAY_LENGTH,
  LANES,
  LAYER_COLOR,
  LAYER_DEPTH,
  LAYER_NUMBER,
  WORKING_BYTES,
} from '../kernels/layout.ts';
import { levelOf } from '../level/level.ts';
import { LightCache } from '../level/light/light-map.ts';
import { TextureStore } from '../level/texture-store.ts';
import { length } from '../math/trig.ts';
import { movedSprites } from '../scene/fittings/keys.ts';
import type { Camera, Fog, FrameState, Scene } from '../scene/scene.ts';
import type { Address } from '../wasm/kernels.ts';
import { Arena, type Memory, threadMemory } from '../wasm/memory.ts';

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

/** Working memory for frames of one size. */
interface Buffers {
  /** A record for each column. */
  readonly columns: Address;
  readonly strips: Address;
  /** Each row's slope and then each one's inverse, as doubles and as floats. */
  readonly slopes: Address;
  readonly roughSlopes: Address;
  /** A band of pixels, with `pitch` bytes from one row to the next. */
  readonly band: Address;
  readonly pitch: number;
  /** For averaging samples. */
  readonly sums: Address;
  readonly means: Address;
}

let current: Renderer | undefined;

export function threadRenderer(): Renderer {
  current ??= new Renderer(threadMemory());
  return current;
}

/** Draws any frame of any scene, on one thread: spans column by column, and then pixels band by band. */
export class Renderer {
  readonly textures: TextureStore;
  private readonly lights: LightCache;
  private readonly spans: SpanStore;
  private readonly finder = new SpriteFinder();
  private readonly arena: Arena;
  private prepared: { camera: Camera; frame: Frame; buffers: Buffers } | undefined;
  /** Whether the store holds all the spans of the last frame, which another fill can then use. */
  private isCastWhole = false;

  constructor(readonly memory: Memory) {
    this.textures = new TextureStore(memory);
    this.lights = new LightCache(memory);
    this.spans = new SpanStore(memory);
    this.arena = new Arena(memory);
  }

  /** Hands over each row, from the top. Only colours are averaged: all else comes from a pixel's centre. */
  draw(scene: Scene, state: FrameState, fill: Fill, takeRow: RowSink): void {
    const { width, samples = 1 } = state.camera;
    if (samples === 1 || fill !== 'color') {
      this.drawRays(scene, state, fill, takeRow);
      return;
    }
    // Rows of samples are summed as they come, so the larger frame is never whole in memory.
    const { memory } = this;
    let rows = 0;
    this.drawRays(scene, sampleState(state), fill, (rays) => {
      const { sums, means } = this.buffers;
      if (rows === 0) memory.bytesAt(sums, width * 8).fill(0);
      memory.kernels.addSamples(rays, width, samples, sums);
      if (++rows % samples > 0) return;
      memory.kernels.averageSamples(sums, width, samples, means);
      takeRow(means);
    });
  }

  private drawRays(scene: Scene, state: FrameState, fill: Fill, takeRow: RowSink): void {
    const whole = { left: 0, right: state.camera.width, top: 0, bottom: state.camera.height };
    const mayMerge = typeof fill === 'string' || !fill.byCell;
    const last = this.prepared?.frame;
    const isSame = last?.state === state && last.level.scene === scene && last.mayMerge === mayMerge;
    // The textures that the spans point to may have been dropped since.
    if (isSame && this.isCastWhole && last.pictures === this.textures.tableOf(scene, state.camera)) {
      this.fillRegion(last, whole, fill, takeRow);
      return;
    }
    const frame = this.begin(scene, state, mayMerge);
    const drawRegion = (region: Region): void => {
      if (this.cast(frame, region)) {
        this.isCastWhole = region === whole;
        this.fillRegion(frame, region, fill, takeRow);
      } else halves(region).forEach(drawRegion);
    };
    drawRegion(whole);
  }

  get buffers(): Buffers {
    return (this.prepared as { buffers: Buffers }).buffers;
  }

  /** Sets the casters and the kernels up for a frame of one ray a pixel, whatever the camera's `samples`. */
  begin(scene: Scene, state: FrameState, mayMerge: boolean): Frame {
    this.isCastWhole = false;
    const { memory, prepared } = this;
    const { camera } = state;
    const level = levelOf(scene);
    const pictures = this.textures.tableOf(scene, camera);
    const moved = movedSprites(scene, state);
    const { lightMap, sunMap } = this.lights.of(level, state, moved);
    const isSmooth = camera.filter === 'smooth';
    const subject = { level, state, movedSprites: moved, pictures, lightMap, sunMap, mayMerge, isSmooth };
    if (!prepared || !isSameLens(prepared.camera, camera)) {
      this.prepared = undefined;
      this.prepared = {
        camera,
        frame: new Frame(subject, opticsOf(camera), this.spans),
        buffers: this.layOut(camera),
      };
    }
    const { frame, buffers } = this.prepared as NonNullable<typeof prepared>;
    frame.begin(subject);

    const { kernels, doubles, floats } = memory;
    const [exact, rough, { height }] = [buffers.slopes / 8, buffers.roughSlopes / 4, camera];
    for (let row = 0; row < height; row++) {
      const slope = frame.ray.slopeOf(row);
      floats[rough + row] = doubles[exact + row] = slope;
      floats[rough + height + row] = doubles[exact + height + row] = depthPerRise(slope);
    }
    kernels.setFrame(
      buffers.strips,
      height,
      frame.ray.optics.rowsPerUnit,
      buffers.slopes,
      buffers.roughSlopes,
    );
    kernels.setLayer(LAYER_COLOR);
    kernels.setSmooth(isSmooth);
    kernels.setLitByTexel(!isSmooth && (level.lighting?.isByTexel(moved) ?? false));
    this.setFog(scene.fog);
    return frame;
  }

  /** False if the region has more spans than there is room for. */
  cast(frame: Frame, region: Region): boolean {
    try {
      castRegion(frame, region, this.finder);
      return true;
    } catch (error) {
      if (!(error instanceof SpanOverflow)) throw error;
      // Where many threads share the memory, halving the region is better than taking more of it.
      const canHalve = region.bottom - region.top > BAND_ROWS || region.right - region.left > LANES;
      const mostBytes = canHalve ? 2 * this.memory.cacheBytes : Number.POSITIVE_INFINITY;
      return this.spans.enlarge(mostBytes) && this.cast(frame, region);
    }
  }

  private fillRegion(frame: Frame, region: Region, fill: Fill, takeRow: RowSink): void {
    const { kernels } = this.memory;
    const { columns, band, pitch } = this.buffers;
    const { left, right } = region;
    if (typeof fill !== 'string') this.spans.number(fill.numberOf);
    kernels.setLayer(fill === 'color' ? LAYER_COLOR : fill === 'depth' ? LAYER_DEPTH : LAYER_NUMBER);
    this.writeColumns(frame, region);
    for (let top = region.top; top < region.bottom; top += BAND_ROWS) {
      const rows = Math.min(BAND_ROWS, region.bottom - top);
      kernels.fillBand(columns + left * COLUMN_BYTES, right - left, top, top + rows, band + left * 4, pitch);
      if (right < frame.ray.optics.width) continue;
      for (let row = 0; row < rows; row++) takeRow(band + row * pitch);
    }
  }

  /** Points each column's record at its first spans. */
  private writeColumns({ ray, spans, opaque, masked }: Frame, { left, right }: Region): void {
    const { words, doubles } = this.memory;
    for (let x = left; x < right; x++) {
      const record = (this.buffers.columns + x * COLUMN_BYTES) >>> 2;
      ray.aimAt(x);
      words[record + COLUMN_OPAQUE / 4] = spans.after(opaque[x]) << 2;
      words[record + COLUMN_MASKED / 4] = masked[x] === NO_SPAN ? 0 : spans.after(masked[x]) << 2;
      doubles[(record >> 1) + COLUMN_RAY_LENGTH / 8] = length(ray.x, ray.y);
    }
  }

  private layOut({ width, height }: Camera): Buffers {
    const { arena } = this;
    arena.clear();
    // Room to run over, and an odd number of cache lines, or the rows of a strip would compete for the same few sets.
    const pitch = (Math.ceil((width + LANES) / 16) | 1) * 64;
    return {
      columns: arena.takeWithMargin(width * COLUMN_BYTES),
      strips: arena.takeWithMargin(WORKING_BYTES),
      slopes: arena.takeWithMargin(height * 16),
      roughSlopes: arena.takeWithMargin(height * 8),
      sums: arena.takeWithMargin(width * 8),
      means: arena.takeWithMargin(width * 4),
      band: arena.takeWithMargin(BAND_ROWS * pitch),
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
    cause: `more than ${MOST_SPANS / LANES} sprites and panels lie behind one another`,
    remedy: 'Spread them out, or hide some behind a wall.',
  });
}

/** For a region with more spans than the store holds. Rows go first, since narrow regions must be one band tall. */
function halves(region: Region): Region[] {
  const { left, right, top, bottom } = region;
  if (bottom - top > BAND_ROWS) {
    const middle = (top + bottom) >> 1;
    return [
      { ...region, bottom: middle },
      { ...region, top: middle },
    ];
  }
  if (right - left > LANES) {
    const middle = left + Math.ceil((right - left) / 2 / LANES) * LANES;
    return [
      { ...region, right: middle },
      { ...region, left: middle },
    ];
  }
  throw tooManyLayers();
}

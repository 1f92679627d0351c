import type { Color } from '../image/bitmap.ts';
import {
  BAND_ROWS,
  COLUMN_BYTES,
  COLUMN_FIRST,
  COLUMN_REACH,
  LANES,
  LAYER_COLOR,
  LAYER_LABEL,
  SPAN_BYTES,
  STRIP_BYTES,
} from '../kernels/layout.ts';
import { length } from '../math/trig.ts';
import type { Camera, View } from '../scene/scene.ts';
import { type Kernels, loadKernels } from '../wasm/kernels.ts';
import { type Address, allocate, Scratch } from '../wasm/memory.ts';
import type { World } from '../world/world.ts';
import { castColumn } from './cast-column.ts';
import { Column } from './column.ts';
import { Fan } from './fan.ts';
import { type Optics, opticsOf } from './lens.ts';
import { SpanOverflow, SpanStore } from './spans.ts';

/** 32 MiB of records, of which a usual frame touches one or two. */
const SPAN_CAPACITY = 1 << 19;
/** Stands for 1 / 0 on the level row, where infinity could make a NaN, whose bits differ between CPUs. */
const FAR_AWAY = 1e20;

const LAYERS = { color: LAYER_COLOR, label: LAYER_LABEL };
export type Layer = keyof typeof LAYERS;

function opaquePixel([red, green, blue]: Color): number {
  return red | (green << 8) | (blue << 16) | (255 << 24);
}

/** Casts frames of one world, on one thread: geometry column by column, then pixels band by band. */
export class Caster {
  private readonly kernels: Kernels;
  private readonly scratch: Scratch;
  private readonly spans: SpanStore;
  private lastLens: { key: string; optics: Optics } | undefined;

  constructor(private readonly world: World) {
    const { memory, sideShade, fog } = world;
    this.kernels = loadKernels(memory);
    this.scratch = new Scratch(memory);
    this.spans = new SpanStore(memory, allocate(memory, SPAN_CAPACITY * SPAN_BYTES), SPAN_CAPACITY);
    const fogRate = fog ? 256 / Math.max(fog.end - fog.start, 1e-9) : 0;
    const fogColor = fog ? opaquePixel(fog.color) : 0;
    this.kernels.setAtmosphere(Math.round(sideShade * 256), fogColor, -fogRate * (fog?.start ?? 0), fogRate);
  }

  /** Calls `takeRow` with each row's 32-bit pixels, from the top. They are only valid during the call. */
  cast({ camera, pose }: View, layer: Layer, takeRow: (pixels: Address) => void): void {
    const optics = this.opticsOf(camera);
    const { width, height } = optics;
    // An odd number of cache lines, or the rows of a strip would compete for the same few sets.
    const pitch = (Math.ceil(width / 16) | 1) * 64;
    const at = this.scratch.layOut({
      columns: width * COLUMN_BYTES,
      strips: LANES * STRIP_BYTES,
      slopes: height * 8,
      inverseSlopes: height * 8,
      roughInverseSlopes: height * 4,
      band: BAND_ROWS * pitch,
    });
    const { buffer } = this.world.memory;
    const fan = new Fan(optics, pose);
    const slopes = new Float64Array(buffer, at.slopes, height);
    const inverseSlopes = new Float64Array(buffer, at.inverseSlopes, height);
    for (let row = 0; row < height; row++) {
      slopes[row] = fan.slopeOf(row);
      inverseSlopes[row] = Math.abs(slopes[row]) * FAR_AWAY < 1 ? FAR_AWAY : 1 / slopes[row];
    }
    new Float32Array(buffer, at.roughInverseSlopes, height).set(inverseSlopes);
    this.kernels.setFrame(
      LAYERS[layer],
      at.columns,
      width,
      optics.rowsPerUnit,
      at.strips,
      at.slopes,
      at.inverseSlopes,
      at.roughInverseSlopes,
    );

    const column = new Column(this.world, fan, this.spans, layer === 'color');
    const records = new DataView(buffer, at.columns, width * COLUMN_BYTES);
    let rowsAtOnce = height;
    for (let from = 0; from < height; ) {
      const to = Math.min(from + rowsAtOnce, height);
      try {
        this.castColumns(column, records, from, to);
      } catch (error) {
        if (!(error instanceof SpanOverflow) || rowsAtOnce === 1) throw error;
        rowsAtOnce >>= 1;
        continue;
      }
      for (let top = from; top < to; top += BAND_ROWS) {
        const rows = Math.min(BAND_ROWS, to - top);
        this.kernels.fillBand(top, top + rows, at.band, pitch);
        for (let row = 0; row < rows; row++) takeRow(at.band + row * pitch);
      }
      from = to;
    }
  }

  private castColumns(column: Column, records: DataView, from: number, to: number): void {
    const { fan, gaps, spans } = column;
    spans.clear();
    for (let x = 0; x < fan.optics.width; x++) {
      fan.turnTo(x);
      const head = gaps.open(from, to);
      castColumn(column);
      records.setInt32(x * COLUMN_BYTES + COLUMN_FIRST, spans.addressAfter(head), true);
      records.setFloat64(x * COLUMN_BYTES + COLUMN_REACH, length(fan.x, fan.y), true);
    }
  }

  private opticsOf(camera: Camera): Optics {
    const key = JSON.stringify(camera);
    if (this.lastLens?.key !== key) this.lastLens = { key, optics: opticsOf(camera) };
    return this.lastLens.optics;
  }
}

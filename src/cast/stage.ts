// Where one thread casts frames of one world: its kernels, its spans and its buffers.

import {
  BAND_ROWS,
  COLUMN_BYTES,
  LANES,
  LAYER_COLOR,
  LAYER_DEPTH,
  LAYER_LABEL,
  STRIP_BYTES,
  STRIPS,
} from '../kernels/layout.ts';
import type { Camera, Fog, View } from '../scene/scene.ts';
import { type Kernels, loadKernels } from '../wasm/kernels.ts';
import { type Address, Scratch } from '../wasm/memory.ts';
import type { World } from '../world/world.ts';
import { Column } from './column.ts';
import type { Fan } from './fan.ts';
import { Geometry } from './geometry.ts';
import { type Optics, opticsOf } from './lens.ts';
import { SpanStore } from './spans.ts';

/** Stands for 1 / 0 on the level row, where infinity could make a NaN, whose bits differ between CPUs. */
const FAR_AWAY = 1e20;

/** 5 MiB of spans holds a usual frame, and lets hundreds of threads share one memory. Heavy frames get 40. */
const USUAL_SPANS = 1 << 16;
export const MOST_SPANS = 1 << 19;

/** A pixel is RGBA, a label, or a depth as a float, which is 0 where nothing is hit. */
const LAYERS = { color: LAYER_COLOR, label: LAYER_LABEL, depth: LAYER_DEPTH };
export type Layer = keyof typeof LAYERS;

/** The frame that a stage is set for. */
export interface Frame {
  readonly column: Column;
  /** A record for each column. */
  readonly records: DataView;
  /** Room for a band of pixels, with `pitch` bytes from one row to the next. */
  readonly band: Address;
  readonly pitch: number;
}

function setFog(kernels: Kernels, { color: [red, green, blue], start, end }: Fog): void {
  const rate = 256 / Math.max(end - start, 1e-9);
  kernels.setFog(red | (green << 8) | (blue << 16), -rate * start, rate);
}

export class Stage {
  readonly kernels: Kernels;
  readonly geometry: Geometry;
  private readonly scratch: Scratch;
  private spans: SpanStore;
  private readonly lenses = new Map<string, Optics>();

  constructor(readonly world: World) {
    const { memory, fog } = world;
    this.kernels = loadKernels(memory);
    this.geometry = new Geometry(world);
    this.scratch = new Scratch(memory);
    this.spans = new SpanStore(memory, USUAL_SPANS);
    if (fog) setFog(this.kernels, fog);
  }

  /** One ray a pixel, whatever the camera's `samples`. */
  set(view: View, layer: Layer, needsLabels = layer === 'label'): Frame {
    const { width, height } = view.camera;
    const column = new Column(this.world, view, this.opticsOf(view.camera), this.spans, !needsLabels);
    // Room to run over, and an odd number of cache lines, or the rows of a strip would compete for the same few sets.
    const pitch = (Math.ceil((width + LANES) / 16) | 1) * 64;
    const at = this.scratch.layOut({
      columns: width * COLUMN_BYTES,
      strips: STRIPS * STRIP_BYTES,
      exact: height * 16,
      rough: height * 8,
      band: BAND_ROWS * pitch,
    });
    this.tabulateSlopes(column.fan, at.exact, at.rough);
    const { rowsPerUnit } = column.fan.optics;
    this.setLayer(layer);
    this.kernels.setFrame(at.strips, height, rowsPerUnit, at.exact, at.rough);
    const records = new DataView(this.world.memory.buffer, at.columns, width * COLUMN_BYTES);
    return { column, records, band: at.band, pitch };
  }

  /** Makes room for more spans in the frames that are set from now on. False if there is no more to be had. */
  enlarge(): boolean {
    if (this.spans.capacity === MOST_SPANS) return false;
    this.spans = new SpanStore(this.world.memory, MOST_SPANS);
    return true;
  }

  setLayer(layer: Layer): void {
    this.kernels.setLayer(LAYERS[layer]);
  }

  /** Each row's slope and then each one's inverse, as doubles and as floats. */
  private tabulateSlopes(fan: Fan, doublesAt: Address, floatsAt: Address): void {
    const { height } = fan.optics;
    const exact = new Float64Array(this.world.memory.buffer, doublesAt, height * 2);
    const rough = new Float32Array(exact.buffer, floatsAt, height * 2);
    for (let row = 0; row < height; row++) {
      const slope = fan.slopeOf(row);
      rough[row] = exact[row] = slope;
      rough[height + row] = exact[height + row] = Math.abs(slope) * FAR_AWAY < 1 ? FAR_AWAY : 1 / slope;
    }
  }

  /** A sequence keeps to one camera, or with samples to two. */
  private opticsOf(camera: Camera): Optics {
    const key = JSON.stringify(camera);
    const optics = this.lenses.get(key) ?? opticsOf(camera);
    if (this.lenses.size > 2) this.lenses.clear();
    this.lenses.set(key, optics);
    return optics;
  }
}

import { GridcastError } from '../errors.ts';
import {
  BAND_ROWS,
  COLUMN_BYTES,
  LANES,
  LAYER_COLOR,
  LAYER_DEPTH,
  LAYER_LABEL,
  SPAN_BYTES,
  STRIP_BYTES,
  STRIPS,
} from '../kernels/layout.ts';
import type { Camera, Fog, View } from '../scene/scene.ts';
import { type Kernels, loadKernels } from '../wasm/kernels.ts';
import { type Address, allocate, Scratch } from '../wasm/memory.ts';
import type { World } from '../world/world.ts';
import { Column } from './column.ts';
import type { Fan } from './fan.ts';
import { Geometry, type Region } from './geometry.ts';
import { type Optics, opticsOf } from './lens.ts';
import { SpanOverflow, SpanStore } from './spans.ts';

/** 40 MiB of records, of which a usual frame touches one or two. */
const SPAN_CAPACITY = 1 << 19;
/** Stands for 1 / 0 on the level row, where infinity could make a NaN, whose bits differ between CPUs. */
const FAR_AWAY = 1e20;

/** A pixel is RGBA, a label, or a depth as a float, which is 0 where nothing is hit. */
const LAYERS = { color: LAYER_COLOR, label: LAYER_LABEL, depth: LAYER_DEPTH };
export type Layer = keyof typeof LAYERS;

/** Takes a row of 32-bit pixels, which are only valid during the call. */
export type RowSink = (pixels: Address) => void;

function setFog(kernels: Kernels, { color: [red, green, blue], start, end }: Fog): void {
  const rate = 256 / Math.max(end - start, 1e-9);
  kernels.setFog(red | (green << 8) | (blue << 16), -rate * start, rate);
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
  throw new GridcastError({
    cause: `more than ${SPAN_CAPACITY / LANES} sprites and panels lie behind one another`,
    remedy: 'Spread them out, or hide some behind a wall.',
  });
}

/** Casts frames of one world, on one thread: geometry column by column, then pixels band by band. */
export class Caster {
  private readonly kernels: Kernels;
  private readonly scratch: Scratch;
  private readonly spans: SpanStore;
  private readonly geometry: Geometry;
  private readonly sampleScratch: Scratch;
  private readonly lenses = new Map<string, Optics>();

  constructor(private readonly world: World) {
    const { memory, fog } = world;
    this.kernels = loadKernels(memory);
    this.scratch = new Scratch(memory);
    this.sampleScratch = new Scratch(memory);
    this.spans = new SpanStore(memory, allocate(memory, SPAN_CAPACITY * SPAN_BYTES), SPAN_CAPACITY);
    this.geometry = new Geometry(world);
    if (fog) setFog(this.kernels, fog);
  }

  /** Hands over each row, from the top. Labels and depths are never blended: they come from a pixel's centre. */
  cast(view: View, layer: Layer, takeRow: RowSink): void {
    const { width, height, samples = 1 } = view.camera;
    if (samples === 1 || layer !== 'color') {
      this.castRays(view, layer, takeRow);
      return;
    }
    // The samples are the pixels of a larger frame, whose rows are summed as they come.
    const camera = { ...view.camera, width: width * samples, height: height * samples };
    const { sums, means } = this.sampleScratch.layOut({ sums: width * 8, means: width * 4 });
    new Uint8Array(this.world.memory.buffer, sums, width * 8).fill(0);
    let rows = 0;
    this.castRays({ ...view, camera }, layer, (rays) => {
      this.kernels.addSamples(rays, width, samples, sums);
      if (++rows % samples > 0) return;
      this.kernels.averageSamples(sums, width, samples, means);
      takeRow(means);
    });
  }

  private castRays(view: View, layer: Layer, takeRow: RowSink): void {
    const { width, height } = view.camera;
    const column = new Column(this.world, view, this.opticsOf(view.camera), this.spans, layer !== 'label');
    // Room to run over, and an odd number of cache lines, or the rows of a strip would compete for the same few sets.
    const pitch = (Math.ceil((width + LANES) / 16) | 1) * 64;
    const at = this.scratch.layOut({
      columns: width * COLUMN_BYTES,
      strips: STRIPS * STRIP_BYTES,
      rowTables: height * 24,
      band: BAND_ROWS * pitch,
    });
    this.setFrame(column.fan, layer, at.strips, at.rowTables);
    const records = new DataView(this.world.memory.buffer, at.columns, width * COLUMN_BYTES);

    const castRegion = (region: Region): void => {
      try {
        this.geometry.cast(column, region, records);
      } catch (error) {
        if (!(error instanceof SpanOverflow)) throw error;
        halves(region).forEach(castRegion);
        return;
      }
      const { left, right } = region;
      for (let top = region.top; top < region.bottom; top += BAND_ROWS) {
        const rows = Math.min(BAND_ROWS, region.bottom - top);
        const columns = at.columns + left * COLUMN_BYTES;
        this.kernels.fillBand(columns, right - left, top, top + rows, at.band + left * 4, pitch);
        if (right === width) for (let row = 0; row < rows; row++) takeRow(at.band + row * pitch);
      }
    };
    castRegion({ left: 0, right: width, top: 0, bottom: height });
  }

  /** Tabulates each row's slope and its inverse at `tables`, as doubles and then as floats. */
  private setFrame(fan: Fan, layer: Layer, strips: Address, tables: Address): void {
    const { height, rowsPerUnit } = fan.optics;
    const exact = new Float64Array(this.world.memory.buffer, tables, height * 2);
    const rough = new Float32Array(exact.buffer, tables + exact.byteLength, exact.length);
    for (let row = 0; row < height; row++) {
      const slope = fan.slopeOf(row);
      rough[row] = exact[row] = slope;
      rough[height + row] = exact[height + row] = Math.abs(slope) * FAR_AWAY < 1 ? FAR_AWAY : 1 / slope;
    }
    const roughAt = rough.byteOffset;
    this.kernels.setFrame(
      LAYERS[layer],
      strips,
      rowsPerUnit,
      tables,
      tables + height * 8,
      roughAt,
      roughAt + height * 4,
    );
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

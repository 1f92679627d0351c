import { GridcastError } from '../errors.ts';
import { BAND_ROWS, COLUMN_BYTES, LANES } from '../kernels/layout.ts';
import type { View } from '../scene/scene.ts';
import { type Address, Scratch } from '../wasm/memory.ts';
import type { World } from '../world/world.ts';
import type { Region } from './geometry.ts';
import { SpanOverflow } from './spans.ts';
import { type Frame, type Layer, MOST_SPANS, Stage } from './stage.ts';

/** Takes a row of 32-bit pixels, which are only valid during the call. */
export type RowSink = (pixels: Address) => void;

/** The view whose pixels are this one's samples. */
export function sampleView(view: View): View {
  const { width, height, samples = 1 } = view.camera;
  return {
    ...view,
    camera: { ...view.camera, width: width * samples, height: height * samples, samples: 1 },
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

/** Casts frames of one world, on one thread: geometry column by column, then pixels band by band. */
export class Caster {
  private readonly stage: Stage;
  private readonly scratch: Scratch;
  /** The last frame, if all its spans are still in the store. */
  private kept: Frame | undefined;

  constructor(world: World) {
    this.stage = new Stage(world);
    this.scratch = new Scratch(world.memory);
  }

  /** Hands over each row, from the top. Labels and depths are never blended: they come from a pixel's centre. */
  cast(view: View, layer: Layer, takeRow: RowSink): void {
    const { width, samples = 1 } = view.camera;
    if (samples === 1 || layer !== 'color') {
      this.castRays(view, layer, takeRow);
      return;
    }
    // Rows of samples are summed as they come, so the larger frame is never whole in memory.
    const { kernels, world } = this.stage;
    const { sums, means } = this.scratch.layOut({ sums: width * 8, means: width * 4 });
    new Uint8Array(world.memory.buffer, sums, width * 8).fill(0);
    let rows = 0;
    this.castRays(sampleView(view), layer, (rays) => {
      kernels.addSamples(rays, width, samples, sums);
      if (++rows % samples > 0) return;
      kernels.averageSamples(sums, width, samples, means);
      takeRow(means);
    });
  }

  private castRays(view: View, layer: Layer, takeRow: RowSink): void {
    const { stage, kept } = this;
    const whole = { left: 0, right: view.camera.width, top: 0, bottom: view.camera.height };
    // Depths are the same whether or not spans cross cells, so the spans of the layer before will do.
    if (layer === 'depth' && kept?.column.view === view) {
      stage.setLayer(layer);
      stage.geometry.rewind(kept.column, whole, kept.records);
      this.fill(kept, whole, takeRow);
      return;
    }

    this.kept = undefined;
    const frame = stage.set(view, layer);
    const castRegion = (region: Region): void => {
      try {
        stage.geometry.cast(frame.column, region, frame.records);
      } catch (error) {
        if (!(error instanceof SpanOverflow)) throw error;
        if (stage.enlarge()) this.castRays(view, layer, takeRow);
        else halves(region).forEach(castRegion);
        return;
      }
      if (region === whole) this.kept = frame;
      this.fill(frame, region, takeRow);
    };
    castRegion(whole);
  }

  private fill({ column, records, band, pitch }: Frame, region: Region, takeRow: RowSink): void {
    const { left, right } = region;
    const columns = records.byteOffset + left * COLUMN_BYTES;
    for (let top = region.top; top < region.bottom; top += BAND_ROWS) {
      const rows = Math.min(BAND_ROWS, region.bottom - top);
      this.stage.kernels.fillBand(columns, right - left, top, top + rows, band + left * 4, pitch);
      if (right < column.fan.optics.width) continue;
      for (let row = 0; row < rows; row++) takeRow(band + row * pitch);
    }
  }
}

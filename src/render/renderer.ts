import { Caster, type RowSink } from '../cast/caster.ts';
import type { Layer } from '../cast/stage.ts';
import { GridcastError } from '../errors.ts';
import type { Bitmap } from '../image/bitmap.ts';
import { PngEncoder } from '../image/png/encoder.ts';
import type { ByteSink, RowSource } from '../image/png/row-compressor.ts';
import type { Stamp } from '../image/png/stamp.ts';
import { LIMITS } from '../limits.ts';
import type { Camera, View } from '../scene/scene.ts';
import { type Kernels, loadKernels } from '../wasm/kernels.ts';
import { Scratch } from '../wasm/memory.ts';
import type { World } from '../world/world.ts';
import type { GreyCoding } from './grey.ts';

export interface PngOptions {
  readonly stamp: Stamp;
  /** Each pixel becomes a square of this many a side. */
  readonly scale?: number;
  /** Writes depths or labels as 16-bit grey, in place of colours. */
  readonly grey?: GreyCoding;
}

/** The size of a frame once it is enlarged, which must be within the limit too. */
export function scaledSize(
  camera: Pick<Camera, 'width' | 'height'>,
  scale: number,
): { width: number; height: number } {
  const width = camera.width * scale;
  const height = camera.height * scale;
  if (Math.max(width, height) > LIMITS.frameSide) {
    throw new GridcastError({
      cause: `a scale of ${scale} makes the frame ${width}×${height}, past the limit of ${LIMITS.frameSide} a side`,
      remedy: 'Use a smaller scale or size.',
    });
  }
  return { width, height };
}

/** Turns views of one world into pixels or PNG files. Each thread has its own. */
export class Renderer {
  private readonly caster: Caster;
  private readonly encoder: PngEncoder;
  private readonly kernels: Kernels;
  private readonly scratch: Scratch;
  private lent: ArrayBuffer | undefined;

  /** `checkpoint` is called for each row, and may throw to abandon the frame. */
  constructor(
    readonly world: World,
    private readonly checkpoint: () => void = () => {},
  ) {
    this.caster = new Caster(world);
    this.encoder = new PngEncoder(world.memory);
    this.kernels = loadKernels(world.memory);
    this.scratch = new Scratch(world.memory);
  }

  render(view: View, scale = 1): Bitmap {
    return { ...scaledSize(view.camera, scale), data: new Uint8Array(this.collect(view, 'color', scale)) };
  }

  /** As `render`, but the pixels last only until the next call, which saves allocating each frame. */
  renderBriefly(view: View, scale = 1): Bitmap {
    this.lent = this.collect(view, 'color', scale, this.lent);
    return { ...scaledSize(view.camera, scale), data: new Uint8Array(this.lent) };
  }

  /** Which surface each pixel shows, as a label that `surfaceOf` reads. */
  renderLabels(view: View, scale = 1): Uint32Array {
    return new Uint32Array(this.collect(view, 'label', scale));
  }

  /** Each pixel's depth, or 0 where its ray meets nothing. */
  renderDepth(view: View, scale = 1): Float32Array {
    return new Float32Array(this.collect(view, 'depth', scale));
  }

  /** Each band is compressed while it is in the cache, so the frame is never whole in memory. */
  writePng(view: View, { stamp, scale = 1, grey }: PngOptions, write: ByteSink): void {
    const header = { ...scaledSize(view.camera, scale), stamp, isGrey: grey !== undefined };
    const rows: RowSource = (addRow) => {
      const takeRow = this.enlarging(view.camera.width, scale, addRow);
      this.cast(view, grey?.layer ?? 'color', grey ? this.coding(view.camera.width, grey, takeRow) : takeRow);
    };
    this.encoder.encode(header, rows, write);
  }

  private collect(view: View, layer: Layer, scale: number, spare?: ArrayBuffer): ArrayBuffer {
    const { width, height } = scaledSize(view.camera, scale);
    const bytes = width * height * 4;
    const frame = new Uint32Array(spare?.byteLength === bytes ? spare : new ArrayBuffer(bytes));
    let filled = 0;
    const takeRow = this.enlarging(view.camera.width, scale, (pixels) => {
      frame.set(new Uint32Array(this.world.memory.buffer, pixels, width), filled);
      filled += width;
    });
    this.cast(view, layer, takeRow);
    return frame.buffer;
  }

  private cast(view: View, layer: Layer, takeRow: RowSink): void {
    this.caster.cast(view, layer, (pixels) => {
      this.checkpoint();
      takeRow(pixels);
    });
  }

  private coding(width: number, grey: GreyCoding, takeRow: RowSink): RowSink {
    return (pixels) => {
      grey.codeRow(this.kernels, this.world.memory, pixels, width);
      takeRow(pixels);
    };
  }

  private enlarging(width: number, scale: number, takeRow: RowSink): RowSink {
    if (scale === 1) return takeRow;
    const { stretched } = this.scratch.layOut({ stretched: width * scale * 4 });
    return (pixels) => {
      this.kernels.stretchRow(pixels, width, scale, stretched);
      for (let copy = 0; copy < scale; copy++) takeRow(stretched);
    };
  }
}

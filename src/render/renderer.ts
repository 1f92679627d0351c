import { Caster, type Layer } from '../cast/caster.ts';
import { GridcastError } from '../errors.ts';
import type { Bitmap } from '../image/bitmap.ts';
import { PngEncoder } from '../image/png-encoder.ts';
import type { ByteSink, RowSource } from '../image/row-compressor.ts';
import type { Stamp } from '../image/stamp.ts';
import { LIMITS } from '../limits.ts';
import type { Camera, View } from '../scene/scene.ts';
import { type Kernels, loadKernels } from '../wasm/kernels.ts';
import { Scratch } from '../wasm/memory.ts';
import type { World } from '../world/world.ts';

export interface PngOptions {
  readonly stamp: Stamp;
  /** Each pixel becomes a square of this many a side. */
  readonly scale?: number;
}

/** The size of a frame once it is enlarged, which must be within the limit too. */
export function scaledSize(camera: Camera, scale: number): { width: number; height: number } {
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
  private readonly memory: WebAssembly.Memory;
  private readonly caster: Caster;
  private readonly encoder: PngEncoder;
  private readonly kernels: Kernels;
  private readonly scratch: Scratch;

  constructor(world: World) {
    this.memory = world.memory;
    this.caster = new Caster(world);
    this.encoder = new PngEncoder(world.memory);
    this.kernels = loadKernels(world.memory);
    this.scratch = new Scratch(world.memory);
  }

  render(view: View): Bitmap {
    const { width, height } = view.camera;
    return { width, height, data: new Uint8Array(this.collect(view, 'color').buffer) };
  }

  /** Which surface each pixel shows, as a label that `surfaceOf` reads. */
  renderLabels(view: View): Uint32Array {
    return this.collect(view, 'label');
  }

  /** Each band is compressed while it is in the cache, so the frame is never whole in memory. */
  writePng(view: View, { stamp, scale = 1 }: PngOptions, write: ByteSink): void {
    this.encoder.encode({ ...scaledSize(view.camera, scale), stamp }, this.rowsOf(view, scale), write);
  }

  private collect(view: View, layer: Layer): Uint32Array {
    const { width, height } = view.camera;
    const frame = new Uint32Array(width * height);
    let filled = 0;
    this.caster.cast(view, layer, (pixels) => {
      frame.set(new Uint32Array(this.memory.buffer, pixels, width), filled);
      filled += width;
    });
    return frame;
  }

  private rowsOf(view: View, scale: number): RowSource {
    if (scale === 1) return (addRow) => this.caster.cast(view, 'color', addRow);
    const { width } = view.camera;
    const { stretched } = this.scratch.layOut({ stretched: width * scale * 4 });
    return (addRow) =>
      this.caster.cast(view, 'color', (pixels) => {
        this.kernels.stretchRow(pixels, width, scale, stretched);
        for (let copy = 0; copy < scale; copy++) addRow(stretched);
      });
  }
}

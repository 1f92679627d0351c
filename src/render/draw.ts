// A frame's layers, as arrays or as the rows of a PNG. Each is another fill of the spans that were cast once.

import type { Bitmap, Size } from '../base/bitmap.ts';
import { GridcastError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import type { Region } from './frame/caster-host.ts';
import type { FrameState, Scene } from './model/scene.ts';
import { copyRows, type Fill, type RowSink, threadRenderer } from './renderer.ts';
import type { Address } from './wasm/kernels.ts';
import { Arena, threadMemory } from './wasm/memory.ts';

export interface DrawOptions {
  /** Each pixel becomes a square of this many a side. */
  readonly scale?: number;
  /** Called for each row. It may throw to abandon the frame. */
  readonly checkpoint?: () => void;
}

/** `into` is filled in place of a new array, and must be of the frame's size. */
type Options<Data> = DrawOptions & { readonly into?: Data };

/** The size of a frame once it is enlarged, which must be within the limit too. */
export function scaledSize(camera: Size, scale = 1): Size {
  const width = camera.width * scale;
  const height = camera.height * scale;
  if (Math.max(width, height) > LIMITS.frameSide) {
    throw new GridcastError({
      code: 'over-limit',
      cause: `a scale of ${scale} makes the frame ${width}×${height}, past the limit of ${LIMITS.frameSide} a side`,
      remedy: 'Use a smaller scale or size.',
    });
  }
  return { width, height };
}

/** With a `region`, only that part of the frame is drawn, and the bitmap has its size. */
export function drawColors(
  scene: Scene,
  state: FrameState,
  options: Options<Uint8Array> & { readonly region?: Region } = {},
): Bitmap {
  const { region } = options;
  const drawn = region
    ? { width: region.right - region.left, height: region.bottom - region.top }
    : state.camera;
  const { width, height } = scaledSize(drawn, options.scale);
  const data = options.into ?? new Uint8Array(width * height * 4);
  threadRenderer().draw(
    scene,
    state,
    'color',
    scaling(drawn.width, options, copyRows(data, width * 4)),
    region,
  );
  return { width, height, data };
}

/** Each pixel's depth, or 0 where its ray meets nothing. */
export function drawDepths(
  scene: Scene,
  state: FrameState,
  options: Options<Float32Array> = {},
): Float32Array {
  const { width, height } = scaledSize(state.camera, options.scale);
  const depths = options.into ?? new Float32Array(width * height);
  drawRows(scene, state, 'depth', options, copyRows(depths, width * 4));
  return depths;
}

type NumberOf = (id: number) => number;

/** A 16-bit number for each pixel, made from the id of the surface that it shows. */
export function drawNumbers(
  scene: Scene,
  state: FrameState,
  numberOf: NumberOf,
  into?: Uint16Array,
): Uint16Array {
  const { width, height } = state.camera;
  const numbers = into ?? new Uint16Array(width * height);
  const { kernels } = threadMemory();
  const copy = copyRows(numbers, width * 2);
  drawRows(scene, state, { numberOf }, {}, (pixels) => {
    kernels.narrowRow(pixels, width);
    copy(pixels);
  });
  return numbers;
}

const SURFACE_IDS: Fill = { numberOf: (id) => id, byCell: true };

/** The id of the surface that each pixel shows, which `surfaceOf` reads. */
export function drawSurfaceIds(scene: Scene, state: FrameState, options: DrawOptions = {}): Uint32Array {
  const { width, height } = scaledSize(state.camera, options.scale);
  const ids = new Uint32Array(width * height);
  drawRows(scene, state, SURFACE_IDS, options, copyRows(ids, width * 4));
  return ids;
}

/** The rows of an image, for the PNG encoder to pull. */
export interface PngSource extends Size {
  /** 16-bit grey from the first two bytes of each pixel, whose third must be 0, in place of 8-bit RGB. */
  readonly isGrey: boolean;
  /** Calls `addRow` with each row in turn, from the top, as 32-bit pixels in the kernels' memory. */
  readonly rows: (addRow: (pixels: Address) => void) => void;
}

/** What a PNG can hold of a frame. Depths and numbers are 16-bit grey. */
export type PngLayer =
  | { readonly kind: 'color' }
  | { readonly kind: 'depth'; readonly levelsPerTile: number }
  | { readonly kind: 'numbers'; readonly numberOf: NumberOf };

export const MOST_GREY = 65_535;

/** The grey level of a depth. The kernels round the same way. Whatever is hit is at least 1, since 0 is nothing. */
export function depthLevel(depth: number, levelsPerTile: number): number {
  return depth > 0
    ? Math.max(1, Math.floor(Math.fround(Math.fround(depth * Math.fround(levelsPerTile)) + 0.5)))
    : 0;
}

/** The frame is drawn as the encoder asks for it, so it is never whole in memory. Every depth must fit. */
export function pngSourceOf(
  scene: Scene,
  state: FrameState,
  layer: PngLayer,
  options: DrawOptions = {},
): PngSource {
  const size = scaledSize(state.camera, options.scale);
  const rows = (addRow: RowSink): void => {
    if (layer.kind === 'depth') {
      const { kernels } = threadMemory();
      const addScaled = scaling(state.camera.width, options, addRow);
      threadRenderer().draw(scene, state, 'depth', (pixels) => {
        if (!kernels.codeDepths(pixels, state.camera.width, layer.levelsPerTile))
          throw new Error('a depth does not fit in 16 bits');
        addScaled(pixels);
      });
    } else
      drawRows(scene, state, layer.kind === 'color' ? 'color' : bigEndian(layer.numberOf), options, addRow);
  };
  return { width: size.width, height: size.height, isGrey: layer.kind !== 'color', rows };
}

function bigEndian(numberOf: NumberOf): Fill {
  return {
    numberOf(id) {
      const number = numberOf(id);
      return (number >> 8) | ((number & 0xff) << 8);
    },
  };
}

function drawRows(scene: Scene, state: FrameState, fill: Fill, options: DrawOptions, takeRow: RowSink): void {
  threadRenderer().draw(scene, state, fill, scaling(state.camera.width, options, takeRow));
}

let stretchedRow: Address | undefined;

/** Passes rows on to `takeRow`, enlarged. */
export function scaling(width: number, { scale = 1, checkpoint }: DrawOptions, takeRow: RowSink): RowSink {
  const memory = threadMemory();
  stretchedRow ??= new Arena(memory).takeWithMargin(LIMITS.frameSide * 4);
  const stretched = stretchedRow;
  return (pixels) => {
    checkpoint?.();
    if (scale > 1) memory.kernels.stretchRow(pixels, width, scale, stretched);
    for (let copy = 0; copy < scale; copy++) takeRow(scale > 1 ? stretched : pixels);
  };
}

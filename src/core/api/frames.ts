// The API's three ways to draw a frame.

import { GridcastError } from '../errors.ts';
import { type Bitmap, type BitmapInput, isArrayOf, type Size } from '../image/bitmap.ts';
import { type LegendEntry, labelsOf } from '../level/labels.ts';
import { drawColors, drawDepths, drawLabels } from '../render/layers.ts';
import { movedSprites } from '../scene/fittings/keys.ts';
import type { FrameState, Scene } from '../scene/scene.ts';
import { type Changes, withChanges } from '../scene/view/changes.ts';
import { resolveState, type ViewOverrides } from '../scene/view/view.ts';
import { dimensions } from '../words.ts';
import { checkOptions, checkScene, frozen, VIEW_OPTIONS, wrongArgument } from './arguments.ts';

/** One number for each pixel, row by row from the top. */
export interface PixelMap<Data> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

/** Each lasts for one call. */
export interface RenderOptions<Data = BitmapInput['data']> extends ViewOverrides, Changes {
  /** Filled in place of a new array. It must be of the frame's size. */
  readonly into?: Data | PixelMap<Data>;
}

const RENDER_OPTIONS = { ...VIEW_OPTIONS, sprites: null, doors: null, into: null };

/** Draws the scene as RGBA pixels. */
export function render(scene: Scene, options: RenderOptions = {}): Bitmap {
  const state = stateOf('render', scene, options);
  const bytes = targetOf('render', options.into, state.camera, 4, 'Uint8', 'Uint8Clamped');
  const into =
    bytes && !(bytes instanceof Uint8Array)
      ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)
      : bytes;
  return drawColors(scene, state, { into });
}

/** Each pixel's depth in tiles, or 0 where its ray meets nothing. */
export function renderDepth(scene: Scene, options: RenderOptions<Float32Array> = {}): PixelMap<Float32Array> {
  const state = stateOf('renderDepth', scene, options);
  const { width, height } = state.camera;
  const into = targetOf('renderDepth', options.into, state.camera, 1, 'Float32');
  return { width, height, data: drawDepths(scene, state, { into }) };
}

/** What each pixel shows, as an index into `legend`. A label means the same in every frame of the scene. */
export function renderLabels(
  scene: Scene,
  options: RenderOptions<Uint16Array> = {},
): PixelMap<Uint16Array> & { readonly legend: readonly LegendEntry[] } {
  const state = stateOf('renderLabels', scene, options);
  const { width, height } = state.camera;
  const into = targetOf('renderLabels', options.into, state.camera, 1, 'Uint16');
  return { width, height, data: drawLabels(scene, state, into), legend: legendOf(scene, state) };
}

function stateOf(caller: string, scene: Scene, options: ViewOverrides & Changes): FrameState {
  checkScene(caller, scene);
  checkOptions(caller, options, RENDER_OPTIONS);
  return withChanges(scene, resolveState(scene, options), options);
}

/** The caller's array, if there is one. `types` are the kinds of typed array that will do. */
function targetOf<Data extends ArrayLike<number>>(
  caller: string,
  into: Data | PixelMap<Data> | undefined,
  frame: Size,
  valuesPerPixel: number,
  ...types: string[]
): Data | undefined {
  if (into === undefined) return undefined;
  const picture = into && typeof into === 'object' && 'data' in into ? into : undefined;
  const data = picture ? picture.data : (into as Data);
  const length = frame.width * frame.height * valuesPerPixel;
  if (!isArrayOf(data, ...types))
    throw wrongArgument(
      caller,
      `a ${types[0]}Array to draw into`,
      data,
      `Give new ${types[0]}Array(${length}).`,
    );
  const isMisshapen = picture && (picture.width !== frame.width || picture.height !== frame.height);
  if (!isMisshapen && data.length === length) return data;
  throw new GridcastError({
    cause: isMisshapen
      ? `into is ${dimensions(picture)}, and the frame is ${dimensions(frame)}`
      : `into has a length of ${data.length}, and the ${dimensions(frame)} frame needs ${length}`,
    remedy: 'Make them agree. The size of the frame is camera: { width, height }.',
  });
}

/** A moved sprite's entry tells where it is in this frame. Sprites come last in a legend. */
function legendOf(scene: Scene, state: FrameState): readonly LegendEntry[] {
  const sprites = movedSprites(scene, state);
  const legend = frozen(labelsOf(scene).legend);
  if (!sprites) return legend;
  const moved = [...legend];
  const first = legend.length - (scene.sprites?.length ?? 0);
  for (const [index, sprite] of sprites) {
    if (sprite) moved[first + index] = { ...legend[first + index], x: sprite.x, y: sprite.y, z: sprite.z };
  }
  return moved;
}

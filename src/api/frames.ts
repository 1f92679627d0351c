// The API's ways to draw a frame.

import { type Bitmap, type BitmapInput, isArrayOf, type Size } from '../base/bitmap.ts';
import { hasKeys } from '../base/entries.ts';
import { GridcastError } from '../base/errors.ts';
import { dimensions } from '../base/words.ts';
import { classesOf } from '../datasets/truth/classes.ts';
import { drawClasses, drawFlow, drawLabels, drawNormals } from '../datasets/truth/draw.ts';
import { type LegendEntry, labelsOf } from '../datasets/truth/labels.ts';
import { drawColors, drawDepths } from '../render/draw.ts';
import { movedSprites } from '../render/model/motion.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import { type Changes, withChanges } from '../scene/view/changes.ts';
import { resolveState, type ViewOverrides } from '../scene/view/view.ts';
import {
  checkOptions,
  checkScene,
  frozen,
  type OptionRules,
  VIEW_OPTIONS,
  wrongArgument,
} from './arguments.ts';

/** The same count of numbers for each pixel, row by row from the top. */
export interface PixelMap<Data> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

/** These apply to one call only. */
export interface RenderOptions<Data = BitmapInput['data']> extends ViewOverrides, Changes {
  /** Filled in place of a new array. It must be of the frame's size. */
  readonly into?: Data | PixelMap<Data>;
}

/** `next` is the next frame, as `render` would be given it. */
export interface FlowOptions extends RenderOptions<Float32Array> {
  readonly next: ViewOverrides & Changes;
  /** Filled in place of a new mask. */
  readonly maskInto?: Uint8Array | PixelMap<Uint8Array>;
}

export const FRAME_OPTIONS = { ...VIEW_OPTIONS, sprites: null, doors: null };
const RENDER_OPTIONS = { ...FRAME_OPTIONS, into: null };

/** Draws the scene as RGBA pixels. */
export function render(scene: Scene, options: RenderOptions = {}): Bitmap {
  const state = checkedState('render', scene, options);
  const bytes = outputArray('render', options.into, state.camera, 4, 'Uint8', 'Uint8Clamped');
  const into =
    bytes && !(bytes instanceof Uint8Array)
      ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)
      : bytes;
  return drawColors(scene, state, { into });
}

/** Each pixel's depth in tiles, or 0 where its ray meets nothing. */
export function renderDepth(scene: Scene, options: RenderOptions<Float32Array> = {}): PixelMap<Float32Array> {
  const state = checkedState('renderDepth', scene, options);
  const { width, height } = state.camera;
  const into = outputArray('renderDepth', options.into, state.camera, 1, 'Float32');
  return { width, height, data: drawDepths(scene, state, { into }) };
}

/** What each pixel shows, as an index into `legend`. A label means the same in every frame of the scene. */
export function renderLabels(
  scene: Scene,
  options: RenderOptions<Uint16Array> = {},
): PixelMap<Uint16Array> & { readonly legend: readonly LegendEntry[] } {
  const state = checkedState('renderLabels', scene, options);
  const { width, height } = state.camera;
  const into = outputArray('renderLabels', options.into, state.camera, 1, 'Uint16');
  return { width, height, data: drawLabels(scene, state, into), legend: legendOf(scene, state) };
}

/** What each pixel shows, as an index into `names`. A class means the same in every world of the scene. */
export function renderClasses(
  scene: Scene,
  options: RenderOptions<Uint16Array> = {},
): PixelMap<Uint16Array> & { readonly names: readonly string[] } {
  const state = checkedState('renderClasses', scene, options);
  const { width, height } = state.camera;
  const into = outputArray('renderClasses', options.into, state.camera, 1, 'Uint16');
  return { width, height, data: drawClasses(scene, state, into), names: frozen(classesOf(scene).names) };
}

/** Three numbers for each pixel: the east, north and up components of its surface's normal. */
export function renderNormals(
  scene: Scene,
  options: RenderOptions<Float32Array> = {},
): PixelMap<Float32Array> {
  const state = checkedState('renderNormals', scene, options);
  const { width, height } = state.camera;
  const into = outputArray('renderNormals', options.into, state.camera, 3, 'Float32');
  return { width, height, data: drawNormals(scene, state, into) };
}

/** Two numbers for each pixel: how far right and down its point lies in the next frame. `mask` is 0 where it is seen there. */
export function renderFlow(
  scene: Scene,
  options: FlowOptions,
): PixelMap<Float32Array> & { readonly mask: Uint8Array } {
  const state = checkedState('renderFlow', scene, options, { ...RENDER_OPTIONS, next: null, maskInto: null });
  const { next, into, maskInto } = options;
  if (!hasKeys(next as unknown))
    throw wrongArgument(
      'renderFlow',
      'the next frame',
      next,
      'Give its options, as in next: { pose: { angle: 5 } }.',
    );
  checkOptions("renderFlow's next", next, FRAME_OPTIONS);
  const { flow, mask } = drawFlow(scene, state, checkedState('renderFlow', scene, next), {
    flow: outputArray('renderFlow', into, state.camera, 2, 'Float32'),
    mask: outputArray('renderFlow', maskInto, state.camera, 1, 'Uint8'),
  });
  return { width: state.camera.width, height: state.camera.height, data: flow, mask };
}

export function checkedState(
  caller: string,
  scene: Scene,
  options: ViewOverrides & Changes,
  rules: OptionRules = RENDER_OPTIONS,
): FrameState {
  checkScene(caller, scene);
  checkOptions(caller, options, rules);
  return withChanges(scene, resolveState(scene, options), options);
}

/** The caller's array, if there is one. `types` are the kinds of typed array that will do. */
function outputArray<Data extends ArrayLike<number>>(
  caller: string,
  into: Data | PixelMap<Data> | undefined,
  frame: Size,
  valuesPerPixel: number,
  ...types: string[]
): Data | undefined {
  if (into === undefined) return undefined;
  const map = into && typeof into === 'object' && 'data' in into ? into : undefined;
  const data = map ? map.data : (into as Data);
  const length = frame.width * frame.height * valuesPerPixel;
  if (!isArrayOf(data, ...types))
    throw wrongArgument(
      caller,
      `a ${types[0]}Array to draw into`,
      data,
      `Give new ${types[0]}Array(${length}).`,
    );
  const hasWrongSize = map && (map.width !== frame.width || map.height !== frame.height);
  if (!hasWrongSize && data.length === length) return data;
  throw new GridcastError({
    code: 'size-mismatch',
    cause: hasWrongSize
      ? `into is ${dimensions(map)}, and the frame is ${dimensions(frame)}`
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

// The public API.

import { GridcastError } from '../core/errors.ts';
import type { Bitmap } from '../core/image/bitmap.ts';
import { type LegendEntry, labelsOf } from '../core/level/labels.ts';
import { LIMITS } from '../core/limits.ts';
import { drawColors, drawDepths, drawLabels } from '../core/render/layers.ts';
import type { Scene } from '../core/scene/scene.ts';
import { resolveState, type ViewOverrides } from '../core/scene/view/view.ts';
import { pngBytes } from './image/png/write.ts';

export { type Fault, GridcastError, type Place } from '../core/errors.ts';
export type { LoadOptions } from '../core/scene/options.ts';
export type { Camera, Lens, Player } from '../core/scene/scene.ts';
export type { SceneInput } from '../core/scene/schema/scene.ts';
export { type CompareOptions, compare } from './compare/compare.ts';
export type { Difference, Outcome, Run, Verdict } from './compare/results.ts';
export { describeFailures } from './compare/run-text.ts';
export { type SnapshotOptions, testScenes } from './compare/snapshots.ts';
export { createScene, loadScene } from './scene-files/load.ts';
export type { Bitmap, LegendEntry, Scene, ViewOverrides };

/** One number for each pixel, row by row from the top. */
export interface PixelMap<Data> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

/** Draws the scene into new RGBA pixels. */
export function render(scene: Scene, overrides?: ViewOverrides): Bitmap {
  const state = resolveState(scene, overrides);
  return drawColors(scene, state);
}

/** Each pixel's depth in tiles, or 0 where its ray meets nothing. */
export function renderDepth(scene: Scene, overrides?: ViewOverrides): PixelMap<Float32Array> {
  const state = resolveState(scene, overrides);
  const { width, height } = state.camera;
  return { width, height, data: drawDepths(scene, state) };
}

/** What each pixel shows, as an index into `legend`, which is the same for every view of the scene. */
export function renderLabels(
  scene: Scene,
  overrides?: ViewOverrides,
): PixelMap<Uint16Array> & { readonly legend: readonly LegendEntry[] } {
  const state = resolveState(scene, overrides);
  const { width, height } = state.camera;
  return { width, height, data: drawLabels(scene, state), legend: labelsOf(scene).legend };
}

/** A bitmap as a PNG file. Frames are opaque, so alpha is left out. */
export function encodePng(bitmap: Bitmap): Uint8Array {
  const { width, height, data } = bitmap;
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= LIMITS.frameSide;
  if (!fits(width) || !fits(height) || data.length !== width * height * 4) {
    throw new GridcastError({
      cause: `cannot encode ${data.length} bytes as a ${width}×${height} picture`,
      remedy: `Give four bytes a pixel, and sides from 1 to ${LIMITS.frameSide}.`,
    });
  }
  return pngBytes(bitmap);
}

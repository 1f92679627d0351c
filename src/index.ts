// The public API.

import { GridcastError } from './errors.ts';
import type { Bitmap } from './image/bitmap.ts';
import { pngBytes } from './image/png/write.ts';
import { type LegendEntry, labelsOf } from './level/labels.ts';
import { LIMITS } from './limits.ts';
import { drawColors, drawDepths, drawLabels } from './render/layers.ts';
import type { Scene } from './scene/scene.ts';
import { resolveView, type ViewOverrides } from './scene/view/view.ts';

export { type CompareOptions, compare } from './compare/compare.ts';
export type { Difference, Outcome, Run, Verdict } from './compare/results.ts';
export { describeFailures } from './compare/run-text.ts';
export { type SnapshotOptions, testScenes } from './compare/snapshots.ts';
export { type Fault, GridcastError, type Place } from './errors.ts';
export { createScene, loadScene } from './scene/load.ts';
export type { LoadOptions } from './scene/options.ts';
export type { Camera, Lens, Player } from './scene/scene.ts';
export type { SceneInput } from './scene/schema/scene.ts';
export type { Bitmap, LegendEntry, Scene, ViewOverrides };

/** One number for each pixel, row by row from the top. */
export interface PixelMap<Data> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

/** Draws the scene into new RGBA pixels. */
export function render(scene: Scene, overrides?: ViewOverrides): Bitmap {
  const view = resolveView(scene, overrides);
  return drawColors(scene, view);
}

/** Each pixel's depth in tiles, or 0 where its ray meets nothing. */
export function renderDepth(scene: Scene, overrides?: ViewOverrides): PixelMap<Float32Array> {
  const view = resolveView(scene, overrides);
  const { width, height } = view.camera;
  return { width, height, data: drawDepths(scene, view) };
}

/** What each pixel shows, as an index into `legend`, which is the same for every view of the scene. */
export function renderLabels(
  scene: Scene,
  overrides?: ViewOverrides,
): PixelMap<Uint16Array> & { readonly legend: readonly LegendEntry[] } {
  const view = resolveView(scene, overrides);
  const { width, height } = view.camera;
  return { width, height, data: drawLabels(scene, view), legend: labelsOf(scene).legend };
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

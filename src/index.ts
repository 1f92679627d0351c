// The public API.

import type { Bitmap } from './image/bitmap.ts';
import { rendererOf } from './render/renderer-of.ts';
import type { Scene } from './scene/scene.ts';
import { resolveView, type ViewOverrides } from './scene/view/view.ts';
import { type LegendEntry, labelLegend, labelNumbering } from './sequence/datasets/label-numbers.ts';

export { type CompareOptions, compare } from './compare/compare.ts';
export type { Difference, Outcome, Run, Verdict } from './compare/results.ts';
export { describeFailures } from './compare/run-text.ts';
export { type SnapshotOptions, testScenes } from './compare/snapshots.ts';
export { type Fault, GridcastError, type Place } from './errors.ts';
export { encodePng } from './image/png/encoder.ts';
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

const labellings = new WeakMap<Scene, { legend: LegendEntry[]; numberOf: (label: number) => number }>();

/** Draws the scene into new RGBA pixels. Only the first call for a scene prepares its world. */
export function render(scene: Scene, overrides?: ViewOverrides): Bitmap {
  const view = resolveView(scene, overrides);
  return rendererOf(scene).render(view);
}

/** Each pixel's depth in tiles, or 0 where its ray meets nothing. */
export function renderDepth(scene: Scene, overrides?: ViewOverrides): PixelMap<Float32Array> {
  const view = resolveView(scene, overrides);
  const { width, height } = view.camera;
  return { width, height, data: rendererOf(scene).renderDepth(view) };
}

/** What each pixel shows, as an index into `legend`, which is the same for every view of the scene. */
export function renderLabels(
  scene: Scene,
  overrides?: ViewOverrides,
): PixelMap<Uint16Array> & { readonly legend: readonly LegendEntry[] } {
  const view = resolveView(scene, overrides);
  const { width, height } = view.camera;
  const renderer = rendererOf(scene);
  const { legend, numberOf } = labellings.get(scene) ?? {
    legend: labelLegend(scene),
    numberOf: labelNumbering(renderer.world),
  };
  labellings.set(scene, { legend, numberOf });
  return { width, height, data: new Uint16Array(renderer.renderLabels(view).map(numberOf)), legend };
}

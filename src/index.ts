// The public API.

import type { Bitmap } from './image/bitmap.ts';
import { Renderer } from './render/renderer.ts';
import type { Scene } from './scene/scene.ts';
import { resolveView, type ViewOverrides } from './scene/view.ts';
import { buildWorld } from './world/world.ts';

export { type CompareOptions, compare } from './compare/compare.ts';
export type { Difference, Outcome, Run, Verdict } from './compare/results.ts';
export { describeFailures } from './compare/run-text.ts';
export { type SnapshotOptions, testScenes } from './compare/snapshots.ts';
export { type Fault, GridcastError, type Place } from './errors.ts';
export { encodePng } from './image/png-encoder.ts';
export { createScene, loadScene } from './scene/load.ts';
export type { LoadOptions } from './scene/options.ts';
export type { Camera, Lens, Player } from './scene/scene.ts';
export type { SceneInput } from './scene/schema.ts';
export type { Bitmap, Scene, ViewOverrides };

const renderers = new WeakMap<Scene, Renderer>();

/** Draws the scene into new RGBA pixels. Only the first call for a scene prepares its world. */
export function render(scene: Scene, overrides?: ViewOverrides): Bitmap {
  const view = resolveView(scene, overrides);
  const renderer = renderers.get(scene) ?? new Renderer(buildWorld(scene));
  renderers.set(scene, renderer);
  return renderer.render(view);
}

import type { Scene } from '../scene/scene.ts';
import { buildWorld } from '../world/world.ts';
import { Renderer } from './renderer.ts';

const renderers = new WeakMap<Scene, Renderer>();

/** Only the first call for a scene prepares its world. */
export function rendererOf(scene: Scene): Renderer {
  const renderer = renderers.get(scene) ?? new Renderer(buildWorld(scene));
  renderers.set(scene, renderer);
  return renderer;
}

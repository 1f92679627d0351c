import type { Bitmap } from '../../src/image/bitmap.ts';
import { Renderer } from '../../src/render/renderer.ts';
import type { Scene, View } from '../../src/scene/scene.ts';
import { buildWorld } from '../../src/world/world.ts';
import { Tracer } from '../reference/tracer.ts';

export function rendererOf(scene: Scene): Renderer {
  return new Renderer(buildWorld(scene));
}

/** For `describe.each`, where an answer is known: it then vouches for the tracer too. */
export const PAINTERS: [string, (scene: Scene, view: View) => Bitmap][] = [
  ['the renderer', (scene, view) => rendererOf(scene).render(view)],
  ['the reference tracer', (scene, view) => new Tracer(scene).render(view)],
];

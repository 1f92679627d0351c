import { expect } from 'vitest';
import type { Bitmap } from '../../src/image/bitmap.ts';
import { Renderer } from '../../src/render/renderer.ts';
import type { Scene, View } from '../../src/scene/scene.ts';
import { buildWorld } from '../../src/world/world.ts';
import { faultsIn, labelFaultsIn } from '../reference/judge.ts';
import { Tracer } from '../reference/tracer.ts';

export function rendererOf(scene: Scene): Renderer {
  return new Renderer(buildWorld(scene));
}

/** For `describe.each`, where an answer is known: it then vouches for the tracer too. */
export const PAINTERS: [string, (scene: Scene, view: View) => Bitmap][] = [
  ['the renderer', (scene, view) => rendererOf(scene).render(view)],
  ['the reference tracer', (scene, view) => new Tracer(scene).render(view)],
];

/** Holds every pixel and every label of the renderer's frames to the tracer. */
export function expectRight(scene: Scene, views: readonly View[], note = ''): void {
  const [renderer, tracer] = [rendererOf(scene), new Tracer(scene)];
  for (const view of views) {
    const where = `${note} ${JSON.stringify(view)}`;
    expect(faultsIn(renderer.render(view), tracer, view), where).toEqual([]);
    expect(labelFaultsIn(renderer.renderLabels(view), tracer, view), where).toEqual([]);
  }
}

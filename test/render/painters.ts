import { expect } from 'vitest';
import type { Bitmap } from '../../src/base/bitmap.ts';
import { drawColors, drawSurfaceIds } from '../../src/render/draw.ts';
import type { FrameState, Scene } from '../../src/render/model/scene.ts';
import { faultsIn, surfaceFaultsIn } from '../reference/judge.ts';
import { Tracer } from '../reference/tracer.ts';

/** For `describe.each`, where an answer is known: it then vouches for the tracer too. */
export const PAINTERS: [string, (scene: Scene, view: FrameState) => Bitmap][] = [
  ['the renderer', drawColors],
  ['the reference tracer', (scene, view) => new Tracer(scene).render(view)],
];

/** Holds every pixel and every surface of the renderer's frames to the tracer. */
export function expectRight(scene: Scene, views: readonly FrameState[], note = ''): void {
  const tracer = new Tracer(scene);
  for (const view of views) {
    const where = `${note} ${JSON.stringify(view, (_, value) => (value instanceof Map ? [...value] : value))}`;
    expect(faultsIn(drawColors(scene, view), tracer, view), where).toEqual([]);
    expect(surfaceFaultsIn(drawSurfaceIds(scene, view), tracer, view), where).toEqual([]);
  }
}

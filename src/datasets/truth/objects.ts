// The sprites and panels that a frame shows, each with its pixels.

import { PANEL, readSurfaceId, SPRITE } from '../../render/level/surface-id.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { threadRenderer } from '../../render/renderer.ts';
import { geometryOf } from './geometry.ts';

export interface SeenObject {
  /** Of its surface. */
  readonly id: number;
  /** The rectangle around its pixels. Right and bottom are exclusive. */
  left: number;
  top: number;
  right: number;
  bottom: number;
  /** How many pixels show it, and how many would with nothing in front of it. */
  area: number;
  wholeArea: number;
  /** Where each run of its pixels starts and ends, counted down one column after another. */
  readonly edges: number[];
}

/** In the order of their ids. Each pixel counts as a square of `scale` a side. */
export function findObjects(scene: Scene, state: FrameState, scale: number): SeenObject[] {
  const { width, height } = state.camera;
  const { ids } = geometryOf(scene, state);
  const found = new Map<number, SeenObject>();
  const addRun = (id: number, x: number, top: number, bottom: number): void => {
    const object = found.get(id) ?? { id, left: x, top, right: x, bottom, area: 0, wholeArea: 0, edges: [] };
    found.set(id, object);
    object.right = x + 1;
    object.top = Math.min(object.top, top);
    object.bottom = Math.max(object.bottom, bottom);
    object.area += bottom - top;
    const start = x * height * scale;
    if (object.edges.at(-1) === start + top) object.edges.pop();
    else object.edges.push(start + top);
    object.edges.push(start + bottom);
  };
  for (let x = 0; x < width * scale; x++) {
    const column = Math.floor(x / scale);
    for (let top = 0, bottom = 1; top < height; top = bottom++) {
      const id = ids[top * width + column];
      while (bottom < height && ids[bottom * width + column] === id) bottom++;
      const { kind } = readSurfaceId(id);
      if (kind === SPRITE || kind === PANEL) addRun(id, x, top * scale, bottom * scale);
    }
  }

  const renderer = threadRenderer();
  const frame = renderer.begin(scene, state, { mayMerge: true });
  for (const object of found.values())
    object.wholeArea = renderer.workspace.caster.areaAlone(frame, object.id) * scale * scale;
  return [...found.values()].sort((one, other) => one.id - other.id);
}

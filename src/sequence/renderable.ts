// What a scene that has loaded may still be refused for, once it is rendered or animated.

import { GridcastError } from '../errors.ts';
import { levelOf } from '../level/level.ts';
import { threadRenderer } from '../render/renderer.ts';
import type { Scene, View } from '../scene/scene.ts';
import { resolveView } from '../scene/view/view.ts';
import { followPath, pathViewAt } from './poses/path.ts';
import { pathFaults } from './poses/path-check.ts';

/** The default of `animate`. A path can have too many frames. */
const PACE = { fps: 30 };
/** Fewer sprites than this cannot reach the limit on how many lie behind one another. */
const CROWD = 50_000;

/** Throws unless the scene's own view, its shots and its path can all be drawn. */
export function refuseUnrenderable(scene: Scene): void {
  try {
    const views = [undefined, ...(scene.shots?.keys() ?? [])].map((shot) => resolveView(scene, { shot }));
    const keyViews = scene.path ? checkedKeyViews(scene, views[0]) : [];
    // This refuses lights that would cost too much to bake.
    levelOf(scene);
    if ((scene.sprites?.length ?? 0) < CROWD) return;
    // Only drawing tells.
    for (const view of [...views, ...keyViews]) threadRenderer().draw(scene, view, 'color', () => {});
  } catch (error) {
    if (!(error instanceof GridcastError)) throw error;
    throw new GridcastError(error.faults.map((fault) => ({ ...fault, file: fault.file ?? scene.file })));
  }
}

function checkedKeyViews(scene: Scene, start: View): View[] {
  const path = followPath(scene, start, PACE);
  const faults = pathFaults(scene, path);
  if (faults.length > 0) throw new GridcastError(faults);
  return Array.from(path.tracks.x.times, (seconds) => pathViewAt(path, seconds));
}

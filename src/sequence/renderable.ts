// For `gridcast check`: finds the errors that appear only when a valid scene is rendered or animated.

import { faultsIn, GridcastError } from '../base/errors.ts';
import { levelOf } from '../render/level/level.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import { threadRenderer } from '../render/renderer.ts';
import { pathStateAt } from '../scene/view/path-tracks.ts';
import { resolveState } from '../scene/view/view.ts';
import { followPath } from './poses/path.ts';
import { pathFaults } from './poses/path-check.ts';

/** The default of `animate`, at which a very long path may have too many frames. */
const PACE = { fps: 30 };
/** A scene with fewer sprites cannot reach the limit on overlapping sprites. */
const MANY_SPRITES = 50_000;

/** Throws unless the scene's own view, its shots and its path can all be drawn. */
export function refuseUnrenderable(scene: Scene): void {
  try {
    const views = [undefined, ...(scene.shots?.keys() ?? [])].map((shot) => resolveState(scene, { shot }));
    const keyViews = scene.path ? checkedKeyViews(scene, views[0]) : [];
    // This throws if the lights would cost too much to bake.
    levelOf(scene);
    if ((scene.sprites?.length ?? 0) < MANY_SPRITES) return;
    // Only rendering shows whether too many sprites overlap.
    for (const state of [...views, ...keyViews]) threadRenderer().draw(scene, state, 'color', () => {});
  } catch (error) {
    throw new GridcastError(faultsIn(scene.file, error));
  }
}

function checkedKeyViews(scene: Scene, start: FrameState): FrameState[] {
  const path = followPath(scene, start, PACE);
  const faults = pathFaults(scene, path);
  if (faults.length > 0) throw new GridcastError(faults);
  return path.takes.flatMap((take) =>
    Array.from(take.tracks.x.times, (seconds) => pathStateAt(path, seconds, take)),
  );
}

// Carries the page's view over to the level that a save has made.

import type { FrameState, Pose } from '../../../render/model/scene.ts';
import { eyeHeight, eyeProblem } from '../../../scene/view/eye.ts';
import type { Contents } from '../contents.ts';
import { type FlagValues, settingsOf } from './settings.ts';
import { standingAt } from './walker.ts';

/** A view at rest has its height to a thousandth of a tile. */
const ROUNDING = 1e-3;

/** The heights that the file gives a camera at a place: the starting view's, the player's, and a walker's. */
const HEIGHTS: readonly ((contents: Contents, pose: Pose) => number | undefined)[] = [
  ({ start }, { x, y }) => (start.pose.x === x && start.pose.y === y ? start.pose.z : undefined),
  ({ scene }, { x, y }) => {
    const eye = { x, y, z: scene.player.z };
    return eyeProblem(scene, eye) ? undefined : eyeHeight(scene, eye);
  },
  ({ scene }, pose) => standingAt(scene, pose)?.z,
];

/** The new starting view, with the camera's place and whatever else was changed in the page. */
export function carriedSettings(before: Contents, after: Contents, state: FrameState): FlagValues {
  const started = new Map(settingsOf(before.scene, before.start, ['pitch']));
  const changed = settingsOf(before.scene, state, [...started.keys()]).filter(
    ([name, value]) => name === 'door' || value !== started.get(name),
  );
  const { x, y, angle } = state.pose;
  const pose = [x, y, angle, heightAfter(before, after, state.pose)].join();
  return [...settingsOf(after.scene, { ...after.start, doors: undefined }), ...changed, ['pose', pose]];
}

/** A height that came from the file follows it. One that the camera flew to stays. */
function heightAfter(before: Contents, after: Contents, pose: Pose): number {
  const sources = HEIGHTS.filter((of) => Math.abs((of(before, pose) ?? Infinity) - pose.z) < ROUNDING);
  return sources.map((of) => of(after, pose)).find((z) => z !== undefined) ?? pose.z;
}

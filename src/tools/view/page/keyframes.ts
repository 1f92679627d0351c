// Records and edits keyframes, which make a camera path.

import { GridcastError } from '../../../base/errors.ts';
import { LIMITS } from '../../../base/limits.ts';
import { length, shortTurn } from '../../../base/math/trig.ts';
import type { Pose } from '../../../render/model/scene.ts';
import { Problems } from '../../../scene/problems.ts';
import { pathKeySchema } from '../../../scene/schema/path.ts';
import { sift } from '../../../scene/schema/sift.ts';
import { checkPath } from '../../../scene/view/path.ts';
import { round } from './settings.ts';
import type { Keyframe, Viewer } from './viewer.ts';

/** Tiles and degrees per second. These time a new keyframe, unless the slider is past the previous one. */
const [PACE, TURN_PACE] = [1.5, 60];

function secondsToWalk(from: Pose, to: Pose): number {
  const distance = length(length(to.x - from.x, to.y - from.y), to.z - from.z);
  return round(Math.max(0.5, distance / PACE, Math.abs(shortTurn(from.angle, to.angle)) / TURN_PACE), 1);
}

/** Throws what a scene file would be told of these keyframes. */
export function checkKeys(keyframes: readonly Keyframe[]): void {
  const report = new Problems();
  const keys = keyframes.map(({ id: _id, ...key }) => key);
  for (const [index, key] of keys.entries()) sift(pathKeySchema, key, ['path', 'keys', index], report);
  checkPath({ path: { keys }, camera: null } as Parameters<typeof checkPath>[0], report);
  if (!report.isEmpty) throw new GridcastError(report.faults());
}

export function addKeyframe(viewer: Viewer): void {
  viewer.settle();
  const { scene, contents, keys, state } = viewer;
  const { pose, camera, time: shown = 0 } = state;
  const { x, y, z, angle, pitch } = pose;
  const last = keys.at(-1);
  const time =
    last && shown < last.time + LIMITS.pathKeyGap ? round(last.time + secondsToWalk(last, pose), 6) : shown;
  const hasFov =
    camera.fov !== scene.camera.fov || contents.givenFlags.includes('fov') || keys.some(({ fov }) => fov);
  const id = 1 + Math.max(0, ...keys.map((key) => key.id));
  // Free the camera, so that moving the slider for the next keyframe does not move it.
  viewer.follow('nothing');
  viewer.setKeys([...keys, { id, time, x, y, z, angle, pitch, ...(hasFov && { fov: camera.fov }) }]);
  viewer.notify(`Added keyframe ${keys.length} at ${time} s.`);
}

/** Puts them in order, and takes them if they are valid. The first has nothing to cut from. */
function propose(viewer: Viewer, edited: readonly Keyframe[]): void {
  const keys = edited
    .toSorted((a, b) => a.time - b.time)
    .map((key, index) => (index === 0 ? { ...key, cut: undefined } : key));
  try {
    checkKeys(keys);
    viewer.setKeys(keys);
  } catch (error) {
    if (!(error instanceof GridcastError)) throw error;
    viewer.notify('Each keyframe needs a different time, in seconds, unless it is a cut.');
  }
}

export function retimeKey(viewer: Viewer, index: number, time: number): void {
  propose(viewer, viewer.keys.with(index, { ...viewer.keys[index], time }));
}

export function removeKey(viewer: Viewer, index: number): void {
  propose(viewer, viewer.keys.toSpliced(index, 1));
}

/** A cut needs none of the time that was allowed for the walk, so the keyframes from there on move by that much. */
export function toggleCut(viewer: Viewer, index: number): void {
  const { keys } = viewer;
  const [before, { cut, ...key }] = [keys[index - 1], keys[index]];
  const [gap, walk] = [round(key.time - before.time, 6), secondsToWalk(before, key)];
  // A take of one keyframe would never be seen without that time.
  const isSpare = gap === walk && index > 1 && !before.cut;
  const shift = cut ? (gap < LIMITS.pathKeyGap ? walk : 0) : isSpare ? -walk : 0;
  if (shift) viewer.notify(`The keyframes from ${index} on are now ${walk} s ${cut ? 'later' : 'earlier'}.`);
  const later = [cut ? key : { ...key, cut: true }, ...keys.slice(index + 1)];
  propose(viewer, [
    ...keys.slice(0, index),
    ...later.map((each) => ({ ...each, time: round(each.time + shift, 6) })),
  ]);
}

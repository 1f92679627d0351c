// Shots that take their view from the path at a time.

import { rounded } from '../../base/words.ts';
import type { Scene } from '../../render/model/scene.ts';
import { type Problems, pathName } from '../problems.ts';
import type { SceneInput } from '../schema/scene.ts';
import { namedDoors } from './doors.ts';
import { eyeHeight, eyeProblem } from './eye.ts';
import { pathStateAt, secondsOf, trackPath } from './path-tracks.ts';
import { checkLens, withCamera } from './view.ts';

/** So that a path from 0.1 to 0.3 includes its end. */
const ROUNDING = 1e-9;

/** The path gives the pose, the fov, the time and the open doors, and the shot's own values replace those. */
export function withPathShots(
  scene: Scene,
  written: SceneInput['shots'],
  checksViews: boolean,
  report: Problems,
): Scene {
  const onPath = Object.entries(written ?? {}).filter(([, shot]) => shot.path !== undefined);
  if (onPath.length === 0) return scene;
  const start = { camera: scene.camera, pose: { ...scene.player, z: eyeHeight(scene, scene.player) } };
  const tracks = scene.path && trackPath(scene, start, scene.path);
  const shots = new Map(scene.shots);
  for (const [name, { path: moment = 0, ...own }] of onPath) {
    const path = ['shots', name, 'path'];
    if (!tracks) {
      const remedy = 'Add a path, or give the shot a player.';
      report.add({
        path,
        code: 'no-path',
        cause: `${pathName(path)} is a time on the path, and the scene has no path`,
        remedy,
      });
      continue;
    }
    const [seconds, end] = [moment - tracks.from, secondsOf(tracks)];
    if (seconds < 0 || seconds > end + ROUNDING) {
      const cause = `${pathName(path)} is ${moment}, and the path runs from ${tracks.from} to ${rounded(tracks.from + end)} seconds`;
      report.add({ path, code: 'out-of-range', cause, remedy: 'Give a time between those.' });
      continue;
    }
    const { pose, camera, doors } = pathStateAt(tracks, Math.min(seconds, end));
    const { z, ...grounded } = pose;
    // A camera at the default height stays above the ground where the shot or a flag moves it.
    const player = { ...(z === eyeHeight(scene, grounded) ? grounded : pose), ...own.player };
    const shot = {
      player,
      camera: withCamera(camera, own.camera),
      time: own.time ?? moment,
      ...(doors && { doors: namedDoors(scene.grid, doors) }),
    };
    const problem = checksViews && eyeProblem(scene, player);
    if (problem) report.add({ path, ...problem });
    if (checksViews) checkLens(shot.camera, report, ['shots', name, 'camera']);
    shots.set(name, shot);
  }
  return { ...scene, shots };
}

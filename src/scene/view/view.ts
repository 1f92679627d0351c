import { given } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { foldName, nameProblem } from '../../base/file-names.ts';
import { didYouMean } from '../../base/nearest.ts';
import { quote, quoteSome } from '../../base/words.ts';
import {
  type Camera,
  DEFAULT_CAMERA,
  type FrameState,
  type Player,
  type Scene,
  type Shot,
} from '../../render/model/scene.ts';
import { Problems } from '../problems.ts';
import { shotSchema, targetSchema } from '../schema/scene.ts';
import { type Sifted, sift } from '../schema/sift.ts';
import { seconds } from '../schema/values.ts';
import type { Path } from '../source.ts';
import { doorsByCell } from './doors.ts';
import { type EyeProblem, eyeHeight, eyeProblem } from './eye.ts';
import { lookingAt, type Target } from './look-at.ts';

/** Values that replace the scene's own, one by one. `undefined` replaces nothing. */
export interface ViewOverrides {
  /** Starts from this shot instead of the scene's own view. */
  readonly shot?: string;
  readonly pose?: Partial<Player>;
  /** A point to have at the centre of the frame. It sets the angle, and with `z` the pitch. */
  readonly lookAt?: Target;
  readonly camera?: Partial<Camera>;
  /** In seconds. */
  readonly time?: number;
}

/** The scene's camera and pose with the overrides applied, checked by the same rules as a scene file. */
export function resolveState(scene: Scene, overrides: ViewOverrides = {}): FrameState {
  const { state, problem } = proposeState(scene, overrides);
  if (problem) throw new GridcastError({ file: scene.file, ...problem });
  return state;
}

/** As `resolveState`, but an invalid camera position is returned as `problem` instead of being thrown. */
export function proposeState(
  scene: Scene,
  overrides: ViewOverrides,
): { state: FrameState; problem?: EyeProblem } {
  const report = new Problems(true);
  const shot = shotOf(scene, overrides.shot);
  // Only what changes is checked, since a small frame takes little longer than checking everything.
  const cameraChange = sift(shotSchema.shape.camera, overrides.camera, ['camera'], report);
  const camera = withCamera(shot.camera, cameraChange as Partial<Camera>);
  checkLens(camera, report);
  const player = {
    ...shot.player,
    ...sift(shotSchema.shape.player, overrides.pose, ['pose'], report),
  } as Player;
  const time = overrides.time === undefined ? (shot.time ?? scene.time) : overrides.time;
  if (time !== undefined) sift(seconds, time, ['time'], report);
  checkTarget(overrides, report);
  if (!report.isEmpty) throw new GridcastError(report.faults());
  const placed = { ...player, z: eyeHeight(scene, player) };
  const pose = overrides.lookAt ? lookingAt(placed, overrides.lookAt, scene.file) : placed;
  const doors = shot.doors && doorsByCell(scene.grid, shot.doors);
  return { state: { camera, pose, ...given({ time, doors }) }, problem: eyeProblem(scene, player) };
}

function checkTarget({ lookAt, pose }: ViewOverrides, report: Problems): void {
  if (lookAt === undefined) return;
  const target = sift(targetSchema, lookAt, ['lookAt'], report);
  if (target?.z === undefined || pose?.pitch === undefined) return;
  report.add({
    path: ['lookAt', 'z'],
    code: 'conflicting-options',
    cause: 'a pitch is given, and so is the height of the point to look at, which sets the pitch',
    remedy: "Leave out the pitch, or the point's z.",
  });
}

/** The scene with the overridden view as its own. */
export function withView(scene: Scene, overrides: ViewOverrides): Scene {
  const {
    camera,
    time,
    pose: { angle, pitch },
  } = resolveState(scene, overrides);
  const { player, doors } = shotOf(scene, overrides.shot);
  return {
    ...scene,
    camera,
    ...given({ time, doors }),
    player: { ...player, ...given(overrides.pose), angle, pitch },
  };
}

/** The default filter is left out, so that asking for it gives the same camera as not asking. */
export function withCamera(camera: Camera, changes: Partial<Camera> | undefined): Camera {
  const { filter, ...others } = { ...camera, ...given(changes) };
  return filter === 'smooth' ? { ...others, filter } : others;
}

export function changesView({ pose, camera }: ViewOverrides): boolean {
  return Object.keys({ ...given(pose), ...given(camera) }).length > 0;
}

export function checkLens(
  camera: Sifted<Partial<Camera>> | undefined,
  report: Problems,
  path: Path = ['camera', 'fov'],
): void {
  const { fov, lens = DEFAULT_CAMERA.lens } = camera ?? {};
  if (!fov || !lens || lens === 'panorama' || fov < 180) return;
  report.add({
    path,
    code: 'bad-value',
    cause: `camera.fov cannot be ${fov} with the ${lens} lens`,
    remedy: 'Make it under 180, or use the panorama lens, which goes up to 360.',
  });
}

/** A shot's name becomes a file name, so it must be valid on every operating system. */
export function checkShotNames(names: readonly string[], report: Problems): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const twin = seen.get(foldName(name));
    seen.set(foldName(name), name);
    const problem =
      twin === undefined
        ? nameProblem(name)
        : `some file systems cannot tell it from the shot ${quote(twin)}`;
    if (!problem) continue;
    report.add({
      path: ['shots', name],
      at: 'key',
      kind: 'shot name',
      code: 'bad-file-name',
      cause: `the shot ${quote(name)} cannot be used as a file name: ${problem}`,
      remedy: 'Rename it, with letters, digits and dashes.',
    });
  }
}

/** The named shot, or without a name the scene's own view. */
function shotOf(scene: Scene, name: string | undefined): Shot {
  const shot = name === undefined ? scene : scene.shots?.get(name);
  if (shot) return shot;
  const names = [...(scene.shots?.keys() ?? [])];
  const choices =
    names.length > 0 ? `Its shots are ${quoteSome(names)}.` : 'It has no shots: add some under shots.';
  throw new GridcastError({
    file: scene.file,
    code: 'unknown-shot',
    cause: `the scene has no shot named ${quote(String(name))}`,
    remedy: didYouMean(String(name), names) ?? choices,
  });
}

import { GridcastError } from '../../errors.ts';
import { given } from '../entries.ts';
import { Report } from '../report.ts';
import type { Camera, FrameState, Player, Scene } from '../scene.ts';
import { cameraSchema, DEFAULTS, playerSchema } from '../schema/scene.ts';
import { type Sifted, sift } from '../schema/sift.ts';
import { seconds } from '../schema/values.ts';
import type { Path } from '../source.ts';
import { type EyeProblem, eyeHeight, eyeProblem } from './eye.ts';
import { shotOf } from './shots.ts';

/** Values that replace the scene's own, one by one. `undefined` replaces nothing. */
export interface ViewOverrides {
  /** Starts from this shot instead of the scene's own view. */
  readonly shot?: string;
  readonly pose?: Partial<Player>;
  readonly camera?: Partial<Camera>;
  /** In seconds. */
  readonly time?: number;
}

/** The scene's camera and pose with the overrides applied, held to the same rules as a scene file. */
export function resolveState(scene: Scene, overrides: ViewOverrides = {}): FrameState {
  refuseWorldOptions(overrides);
  const { state, problem } = proposeState(scene, overrides);
  if (problem) throw new GridcastError({ file: scene.file, ...problem });
  return state;
}

/** The same, but an eye that may not be where it is comes back with the reason. */
export function proposeState(
  scene: Scene,
  overrides: ViewOverrides,
): { state: FrameState; problem?: EyeProblem } {
  const report = new Report();
  const shot = shotOf(scene, overrides.shot);
  const camera = { ...shot.camera, ...given(overrides.camera) };
  const player = { ...shot.player, ...given(overrides.pose) };
  checkLens(sift(cameraSchema, camera, ['camera'], report), report);
  sift(playerSchema, player, ['pose'], report);
  const time = overrides.time === undefined ? (shot.time ?? scene.time) : overrides.time;
  if (time !== undefined) sift(seconds, time, ['time'], report);
  if (!report.isEmpty) throw new GridcastError(report.faults());
  const pose = { ...player, z: eyeHeight(scene, player) };
  return { state: { camera, pose, ...(time !== undefined && { time }) }, problem: eyeProblem(scene, player) };
}

/** They would otherwise be ignored without a word. */
function refuseWorldOptions({ seed, ceiling }: ViewOverrides & { seed?: unknown; ceiling?: unknown }): void {
  if (seed === undefined && ceiling !== false) return;
  throw new GridcastError({
    cause: `${seed === undefined ? 'ceiling' : 'seed'} cannot change a scene that is already loaded`,
    remedy: 'Give it to loadScene or createScene.',
  });
}

/** The scene with the overridden view as its own. */
export function withView(scene: Scene, overrides: ViewOverrides): Scene {
  const { camera, time } = resolveState(scene, overrides);
  return {
    ...scene,
    camera,
    ...(time !== undefined && { time }),
    player: { ...shotOf(scene, overrides.shot).player, ...given(overrides.pose) },
  };
}

export function changesView({ pose, camera }: ViewOverrides): boolean {
  return Object.keys({ ...given(pose), ...given(camera) }).length > 0;
}

export function checkLens(
  camera: Sifted<Partial<Camera>> | undefined,
  report: Report,
  path: Path = ['camera', 'fov'],
): void {
  const { fov, lens = DEFAULTS.camera.lens } = camera ?? {};
  if (!fov || !lens || lens === 'panorama' || fov < 180) return;
  report.add({
    path,
    cause: `camera.fov cannot be ${fov} with the ${lens} lens`,
    remedy: 'Make it under 180, or use the panorama lens, which goes up to 360.',
  });
}

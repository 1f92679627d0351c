import { GridcastError } from '../errors.ts';
import { eyeHeight, eyeProblem } from './eye.ts';
import { Report } from './report.ts';
import type { Camera, Player, Scene, View } from './scene.ts';
import { cameraSchema, DEFAULTS, playerSchema } from './schema.ts';
import { shotOf } from './shots.ts';
import { hasKeys, type Sifted, sift } from './sift.ts';
import type { Path } from './source.ts';

export { eyeProblem };

/** Values that replace the scene's own, one by one. `undefined` replaces nothing. */
export interface ViewOverrides {
  /** Starts from this shot instead of the scene's own view. */
  readonly shot?: string;
  readonly pose?: Partial<Player>;
  readonly camera?: Partial<Camera>;
}

/** The scene's camera and pose with the overrides applied, held to the same rules as a scene file. */
export function resolveView(scene: Scene, overrides: ViewOverrides = {}): View {
  const report = new Report();
  const shot = shotOf(scene, overrides.shot);
  const camera = { ...shot.camera, ...given(overrides.camera) };
  const player = { ...shot.player, ...given(overrides.pose) };
  checkLens(sift(cameraSchema, camera, ['camera'], report), report);
  sift(playerSchema, player, ['pose'], report);
  if (!report.isEmpty) throw new GridcastError(report.faults());
  const problem = eyeProblem(scene, player);
  if (problem) throw new GridcastError({ file: scene.file, ...problem });
  return { camera, pose: { ...player, z: eyeHeight(scene, player) } };
}

/** The scene with the overridden view as its own. */
export function withView(scene: Scene, overrides: ViewOverrides): Scene {
  const { camera } = resolveView(scene, overrides);
  return { ...scene, camera, player: { ...shotOf(scene, overrides.shot).player, ...given(overrides.pose) } };
}

export function changesView({ pose, camera }: ViewOverrides): boolean {
  return Object.keys({ ...given(pose), ...given(camera) }).length > 0;
}

/** A scene's unchecked data with the overrides in place of its own values. */
export function applyOverrides(data: unknown, { pose, camera }: ViewOverrides, report: Report): unknown {
  if (!hasKeys(data)) return data;
  const merged = { ...data };
  for (const [section, values] of Object.entries({ player: given(pose), camera: given(camera) })) {
    const own = data[section] === undefined ? {} : data[section];
    const keys = Object.keys(values);
    if (keys.length === 0 || !hasKeys(own)) continue;
    merged[section] = { ...own, ...values };
    for (const key of keys) report.markUnwritten([section, key]);
  }
  if (pose?.x !== undefined || pose?.y !== undefined) report.markUnwritten(['player']);
  return merged;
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

function given<Values extends object>(values: Values | undefined): Partial<Values> {
  const entries = Object.entries(values ?? {}).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Partial<Values>;
}

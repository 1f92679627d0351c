// The settings that a run was made with, in the user's words. Fingerprints decide whether two runs match. These only say
// how they differ.

import { printable, rounded } from '../base/words.ts';
import { namedByFlag } from '../options/names.ts';
import { type Camera, fullCamera } from '../render/model/scene.ts';
import type { LoadOptions } from '../scene/options.ts';
import { cameraFlags } from '../scene/view/camera-flags.ts';
import { digestData, sceneFingerprint } from '../sequence/fingerprint.ts';
import type { Frames } from '../sequence/frames.ts';
import type { PoseSource } from '../sequence/poses/source.ts';

/** Each value is as it would be typed, or else a `hashed` one. A setting that does not apply is absent. */
export type Provenance = Readonly<Record<string, string | undefined>>;

export type LoadedWith = Pick<LoadOptions, 'seed' | 'ceiling' | 'treat' | 'guess' | 'level'>;

const NOT_GIVEN = 'not given';
const HASH_MARK = '#';
export const SCENE = 'the scene';
/** With these, one file gives another scene. */
const LOADING_FLAGS = ['--seed', '--no-ceiling', '--treat', '--guess', '--level'];

export function hashed(data: unknown): string {
  return HASH_MARK + digestData(data);
}

export function typed(value: string | number | boolean | readonly unknown[] | null | undefined): string {
  if (value === true) return 'given';
  return value === false || String(value ?? '') === '' ? NOT_GIVEN : String(value);
}

export function typedTreatments(treat: LoadedWith['treat']): string[] {
  return Object.entries(treat ?? {})
    .map((pair) => pair.join('='))
    .sort();
}

function loadingSettings({ ceiling, treat, guess, level }: LoadedWith): Provenance {
  return {
    '--no-ceiling': typed(ceiling === false),
    '--treat': typed(typedTreatments(treat)),
    '--guess': typed(guess),
    '--level': typed(level),
  };
}

export function cameraSettings(camera: Camera, scale: number, time = 0): Provenance {
  const flags = Object.entries(cameraFlags(fullCamera(camera), '--'));
  return {
    ...Object.fromEntries(flags.map(([flag, value]) => [flag, typed(value)])),
    '--scale': typed(scale),
    '--time': typed(time),
  };
}

export function frameSettings({ scene, poses, scale }: Frames, loadedWith: LoadedWith = {}): Provenance {
  const { camera, pose, time, doors = [] } = poses.start;
  const seeds = [...new Set([loadedWith.seed, poses.kind === 'random' ? poses.seed : undefined])].filter(
    (seed) => seed !== undefined,
  );
  return {
    [SCENE]: hashed(sceneFingerprint(scene)),
    // A list may hold random poses, whose seed it does not know.
    '--seed': poses.kind === 'list' && seeds.length === 0 ? undefined : typed(seeds),
    ...loadingSettings(loadedWith),
    ...cameraSettings(camera, scale, time),
    'the starting pose': typed([pose.x, pose.y, pose.angle, pose.z].map((value) => rounded(value))),
    'the pitch': rounded(pose.pitch),
    '--door': hashed([...doors].sort()),
    'the number of frames': typed(poses.count),
    ...movementSettings(poses),
  };
}

function movementSettings(poses: PoseSource): Provenance {
  const named = (movement: string, settings: Provenance): Provenance => ({
    'the camera movement': movement,
    ...settings,
  });
  switch (poses.kind) {
    case 'turn': {
      const { centre, fps } = poses;
      return named('a turn', { '--around': typed(centre && [centre.x, centre.y]), '--fps': fps?.toString() });
    }
    case 'path': {
      const tracks = poses.takes.map((take) => take.tracks);
      const path = hashed(tracks.length === 1 ? tracks[0] : tracks);
      return named('a path', { 'the path': path, 'the frame rate': rounded(poses.rate) });
    }
    case 'walk':
      return named('a walk', {
        'the route or its speed': hashed(poses.legs),
        'the frame rate': rounded(poses.rate),
      });
    case 'list':
      return named('a list', {
        'the list of poses': hashed([poses.columns, poses.doors]),
        '--fps': typed(poses.fps),
      });
    case 'random':
      return named('random', {
        '--pitch-range': typed(poses.pitchRange),
        '--height-range': typed(poses.heightRange),
        '--keep-clear': typed(poses.spriteMarks !== undefined),
      });
    case 'states':
      return named('an episode', {});
  }
}

/** As in "--fov was 66, and is now 100". Undefined if no setting that both have differs. */
export function describeChanges(before: Provenance | undefined, now: Provenance): string | undefined {
  const changed = Object.keys(now).filter(
    (name) => now[name] !== undefined && before?.[name] !== undefined && before[name] !== now[name],
  );
  // Another seed gives another scene, even if the file is the same.
  const isSceneExplained = changed.some((name) => LOADING_FLAGS.includes(name));
  const phrases = changed
    .filter((name) => name !== SCENE || !isSceneExplained)
    .map((name) =>
      now[name]?.startsWith(HASH_MARK)
        ? `${namedByFlag(name)} has changed`
        : printable(`${namedByFlag(name)} was ${before?.[name]}, and is now ${now[name]}`),
    );
  return phrases.join('; ') || undefined;
}

// episodes.json, which describes a whole set, so every part writes the same bytes.

import { basename, join } from 'node:path';
import { MIB } from '../../base/limits.ts';
import { attempt } from '../../io/identity.ts';
import { readRegularFile } from '../../io/read.ts';
import { LAYER_KEYS } from '../../options/layers.ts';
import type { ProducedOutput } from '../../outputs/plan.ts';
import { WALKER_RADIUS } from '../../scene/view/ground.ts';
import { describeTile } from '../../sequence/poses/walk/cell.ts';
import { type FrameNames, framePattern } from '../../sequence/series/frame-names.ts';
import { cameraSettings, type Provenance, typed } from '../provenance.ts';
import { writeJson } from '../sidecars.ts';
import { classesOf } from '../truth/classes.ts';
import { ACTIONS, STEP_DEGREES, STEP_TILES, STEPS_A_SECOND } from './agent.ts';
import { planArrays } from './arrays.ts';
import type { EpisodeWork } from './job.ts';
import type { EpisodeSet } from './set.ts';

const LONGEST_METADATA = 64 * MIB;

/** The keys that say how a set was made. */
interface Facts extends Pick<EpisodeSet, 'seed' | 'split' | 'camera' | 'scale' | 'time'> {
  readonly steps: number;
  readonly policy: string;
  readonly fingerprint: string;
  readonly ceiling: boolean;
  readonly pitch_range: readonly number[] | null;
  readonly height_range: readonly number[] | null;
  readonly keep_clear?: boolean;
}

function factsOf(
  { worlds, seed, split, rules, variety, camera, scale, time }: EpisodeSet,
  fingerprint: string,
): Facts {
  return {
    steps: rules.steps,
    seed,
    ...(split && { split }),
    policy: rules.policy,
    fingerprint,
    camera,
    scale,
    time,
    ceiling: worlds.ceiling,
    pitch_range: variety.pitchRange ?? null,
    height_range: variety.heightRange ?? null,
    keep_clear: variety.keepClear,
  };
}

/** A folder has episodes.json, and `run_%04d.npz` has run_episodes.json. */
function descriptionFile({ folder, prefix, suffix, grows }: FrameNames): string {
  return join(folder, grows ? 'episodes.json' : `${prefix}episodes${suffix.replace(/\.npz$/i, '.json')}`);
}

export function planMetadata(
  { set, names, fingerprint }: EpisodeWork,
  count: number,
  command: readonly string[] | undefined,
): ProducedOutput {
  const { worlds, rules, extras } = set;
  const { scene } = worlds;
  const top = {
    ...(command && { command }),
    files: basename(framePattern(names)),
    count,
    ...factsOf(set, fingerprint),
    units: { length: 'tiles', angle: 'degrees', time: 'seconds' },
    actions: ACTIONS,
    dynamics:
      rules.policy === 'random'
        ? null
        : { forward: STEP_TILES, turn: STEP_DEGREES, radius: WALKER_RADIUS, step_time: 1 / STEPS_A_SECOND },
    // Whether a panel is a door may depend on its texture, which may differ between episodes.
    tiles: scene.tiles.map((tile) => ({ ...describeTile(scene, tile), panel: tile.panel !== undefined })),
    ...(extras.includes('classes') && { classes: classesOf(scene).names }),
  };
  return {
    file: descriptionFile(names),
    role: 'description',
    namedBy: 'gridcast',
    produce: (write) => writeJson('description', top, 'arrays', planArrays(set), write),
  };
}

function settingsIn(metadata: Facts & { readonly arrays: readonly { name: string }[] }): Provenance {
  const { seed, split, steps, policy, arrays, camera, scale, time, ceiling } = metadata;
  return {
    '--seed': typed(seed),
    '--split': typed(split),
    '--steps': typed(steps),
    '--policy': policy,
    '--with': typed(LAYER_KEYS.filter((extra) => arrays.some(({ name }) => name === extra))),
    ...cameraSettings(camera, scale, time),
    '--no-ceiling': typed(!ceiling),
    '--pitch-range': typed(metadata.pitch_range),
    '--height-range': typed(metadata.height_range),
    '--keep-clear': typed(metadata.keep_clear),
  };
}

/** The settings that a set's metadata gives. */
export function describedSettings({ set, fingerprint }: EpisodeWork): Provenance {
  return settingsIn({ ...factsOf(set, fingerprint), arrays: planArrays(set) });
}

/** What the metadata that is on disk says, if it is whole. */
export function readMetadata(
  names: FrameNames,
): { settings: Provenance; fingerprint: string; command?: readonly string[] } | undefined {
  return attempt(() => {
    const metadata = JSON.parse(readRegularFile(descriptionFile(names), LONGEST_METADATA).toString());
    const { fingerprint, command } = metadata;
    return { settings: settingsIn(metadata), fingerprint, command };
  });
}

// episodes.json, which describes a whole set, so every part writes the same bytes.

import { basename, join } from 'node:path';
import { describeTile } from '../../core/api/moving.ts';
import { classesOf } from '../../core/level/classes.ts';
import { ACTIONS, STEP_DEGREES, STEP_TILES, STEPS_A_SECOND } from '../../core/poses/episodes/agent.ts';
import { WALKER_RADIUS } from '../../core/poses/walk/step.ts';
import type { ProducedOutput } from '../outputs/plan.ts';
import { writeJson } from '../sequence/datasets/sidecars.ts';
import { framePattern } from '../sequence/series/frame-names.ts';
import { planArrays } from './arrays.ts';
import type { EpisodeWork } from './job.ts';

/** A folder has episodes.json, and `run_%04d.npz` has run_episodes.json. */
export function describeSet({ set, names, fingerprint }: EpisodeWork, count: number): ProducedOutput {
  const { worlds, seed, rules, variety, extras, camera, scale, time } = set;
  const { scene } = worlds;
  const { folder, prefix, suffix, grows } = names;
  const top = {
    files: basename(framePattern(names)),
    count,
    steps: rules.steps,
    seed,
    policy: rules.policy,
    fingerprint,
    camera,
    scale,
    time,
    ceiling: worlds.ceiling,
    pitch_range: variety.pitchRange ?? null,
    height_range: variety.heightRange ?? null,
    keep_clear: variety.keepClear,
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
    file: join(folder, grows ? 'episodes.json' : `${prefix}episodes${suffix.replace(/\.npz$/i, '.json')}`),
    role: 'description',
    namedBy: 'gridcast',
    produce: (write) => writeJson('description', top, 'arrays', planArrays(set), write),
  };
}

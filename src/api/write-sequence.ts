// The API's `writeSequence`. The commands check their flags as they parse them, and call `runSequence` directly.

import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { GridcastError } from '../base/errors.ts';
import { type OutputOptions, runSequence } from '../commands/sequence.ts';
import { DOORS, MOVEMENT, RANDOM_POSES, SEQUENCE_OPTIONS, TURN } from '../options/table.ts';
import { Destination } from '../outputs/destination.ts';
import { StampLog } from '../outputs/stamp-log.ts';
import type { Scene } from '../render/model/scene.ts';
import { coordinate, degrees, expecting, fov, oneOf, pitch, seconds, seed } from '../scene/schema/values.ts';
import { type Poses, poseSourceOf } from '../sequence/poses.ts';
import type { Host, SequenceResult } from '../sequence/series/run.ts';
import { checkOptions, loadOptionsOf, type OptionRules } from './arguments.ts';
import { schemaFor, schemasFor } from './schemas.ts';

export type { Progress } from '../sequence/frame-files.ts';
export type { ListedPose } from '../sequence/poses.ts';
export type { Poses, SequenceResult };

export interface SequenceOptions extends Omit<OutputOptions, 'loadedWith'> {
  readonly poses: Poses;
}

/** Prints nothing and installs no signal handlers. A `signal` stops the run, and leaves only whole files. */
export async function writeSequence(scene: Scene, options: SequenceOptions): Promise<SequenceResult> {
  checkSequenceOptions(options);
  const { poses, fps, output, resume, signal } = options;
  signal?.throwIfAborted();
  const recorded = { ...options, loadedWith: loadOptionsOf(scene) };
  const warnings: string[] = [];
  const destination = new Destination({
    log: new StampLog(dirname(output)),
    resume,
    warn: (message) => warnings.push(message),
  });
  const host: Host = { guard: (work) => work(signal) };
  const result = await runSequence(scene, poseSourceOf(scene, poses, fps), recorded, host, destination);
  return { ...result, warnings: [...result.warnings, ...warnings] };
}

function checkSequenceOptions(options: SequenceOptions): void {
  const rules = optionRules(options?.poses?.kind);
  checkOptions('writeSequence', options, rules);
  for (const key of ['poses', 'output'] as const) {
    if (options[key] !== undefined) continue;
    const remedy = "Give both, as in { poses: { kind: 'turntable' }, output: 'frames' }.";
    throw new GridcastError({
      code: 'missing-option',
      option: key,
      cause: `writeSequence needs ${key}`,
      remedy,
    });
  }
  const { range, shard } = options;
  if (range && range.first > range.last)
    throw new GridcastError({
      code: 'out-of-range',
      option: 'range',
      cause: 'range ends before it begins',
      remedy: 'Swap first and last.',
    });
  if (shard && shard.number > shard.of)
    throw new GridcastError({
      code: 'out-of-range',
      option: 'shard',
      cause: `there is no shard ${shard.number} of ${shard.of}`,
      remedy: 'Count from 1.',
    });
}

function optionRules(kind: Poses['kind']): OptionRules {
  const listOf = (item: z.ZodMiniType): z.ZodMiniType =>
    expecting('a list of one or more', z.array(item).check(z.minLength(1)));
  const optional = (shape: Record<string, z.ZodMiniType>): object => z.partial(z.strictObject(shape)).shape;
  const { frames, speed, walkTo, random } = MOVEMENT;
  const listedPose = z.strictObject({
    x: coordinate(),
    y: coordinate(),
    ...optional({
      z: coordinate(),
      angle: degrees(),
      pitch: pitch(),
      fov: fov(),
      time: seconds,
      doors: schemaFor(DOORS.door),
    }),
  });
  const keysOf = {
    turntable: optional(schemasFor(TURN)),
    path: optional(schemasFor({ frames })),
    walk: { to: listOf(schemaFor(walkTo)), ...optional(schemasFor({ speed, frames })) },
    random: { frames: schemaFor(random), ...optional({ seed, ...schemasFor(RANDOM_POSES) }) },
    list: { list: listOf(listedPose) },
  };
  return {
    poses: z.strictObject({ kind: oneOf(Object.keys(keysOf)), ...keysOf[kind] }),
    ...schemasFor(SEQUENCE_OPTIONS),
    signal: expecting('an AbortSignal', z.instanceof(AbortSignal)),
    onProgress: expecting(
      'a function',
      z.custom((value) => typeof value === 'function'),
    ),
  };
}

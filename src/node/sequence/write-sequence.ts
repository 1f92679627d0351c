// The API's `writeSequence`. The commands check their flags as they parse them, and call `runSequence` directly.

import * as z from 'zod/mini';
import { checkOptions, checkScene, loadOptionsOf, type OptionRules } from '../../core/api/arguments.ts';
import { VARIETY_OPTIONS } from '../../core/api/moving.ts';
import { GridcastError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Scene } from '../../core/scene/scene.ts';
import {
  between,
  coordinate,
  degrees,
  expecting,
  fov,
  oneOf,
  pitch,
  positiveUpTo,
  seconds,
  seed,
  wholeBetween,
  yesOrNo,
} from '../../core/scene/schema/values.ts';
import { type Poses, poseSourceOf } from './poses.ts';
import { DEFAULT_FPS, type OutputOptions, runSequence } from './sequence.ts';
import type { SequenceResult } from './series/run.ts';

export type { Progress } from './frame-files.ts';
export type { ListedPose } from './poses.ts';
export type { Poses, SequenceResult };

export interface SequenceOptions extends Omit<OutputOptions, 'loadedWith'> {
  readonly poses: Poses;
}

/**
 * Does what `turntable` and `animate` do, with the same bytes and the same checks, starting from the scene's own
 * view. It prints nothing and installs no signal handlers.
 *
 * ```ts
 * const scene = await loadScene('scenes/dungeon.yaml', { camera: { width: 128, height: 128 } });
 * await writeSequence(scene, { poses: { kind: 'random', frames: 100 }, output: 'set/rgb', depth: 'set/depth' });
 * ```
 *
 * | `poses` | the frames |
 * | --- | --- |
 * | `{ kind: 'turntable', frames?, around? }` | one full turn, on the spot or around `{ x, y }` |
 * | `{ kind: 'path', frames? }` | the scene's path |
 * | `{ kind: 'walk', to, speed?, frames? }` | a walk to each `{ x, y }` in the list `to` |
 * | `{ kind: 'random', frames, seed?, pitchRange?, heightRange?, keepClear? }` | random poses that the player can reach |
 * | `{ kind: 'list', list }` | one for each `{ x, y, z?, angle?, pitch?, fov?, time?, doors? }` |
 *
 * `output`, `raw`, `fps`, `quality`, `scale`, `jobs`, `depth`, `depthScale`, `labels`, `classes`, `normals`, `flow`,
 * `stereo`, `transforms`, `coco`, `resume`, `verify` and `clean` work like the flags of those names.
 * `range` is `{ first, last }`, and `shard` is `{ number, of }`.
 * An unknown option is an error.
 *
 * `onProgress` gets `{ step, done, total }`, where `step` is `palette`, `film`, `files` or `coco`. A `signal` stops the run, leaves
 * only whole files, and rejects with its reason. The result has `frames`, `kept`, `removed`, `warnings`, and the `flaws`
 * that `verify` found.
 */
export async function writeSequence(scene: Scene, options: SequenceOptions): Promise<SequenceResult> {
  checkScene('writeSequence', scene);
  checkSequenceOptions(options);
  const { poses, fps = DEFAULT_FPS, signal } = options;
  signal?.throwIfAborted();
  try {
    const recorded = { ...options, loadedWith: loadOptionsOf(scene) };
    const result = await runSequence(scene, poseSourceOf(scene, poses, fps), recorded, {
      guard: (work) => work(signal),
    });
    return { ...result, warnings: result.warnings.map(withOptionNames) };
  } catch (error) {
    if (!(error instanceof GridcastError) || error === signal?.reason) throw error;
    throw new GridcastError(
      error.faults.map((fault) => ({
        ...fault,
        cause: withOptionNames(fault.cause),
        remedy: withOptionNames(fault.remedy),
      })),
    );
  }
}

/** The flags that messages mention whose option has another name. */
const RENAMED_FLAGS: Readonly<Record<string, string>> = {
  '-o': '`output`',
  '--depth-scale': '`depthScale`',
  '--frames': '`poses.frames`',
  '--around': '`poses.around`',
  '--walk-to': 'a `walk`',
  '--poses': 'a `list`',
  '--random': '`random` poses',
  '--pose': "loadScene's `pose`",
};

/** Messages are written for the commands. A flag counts only as a whole word, so a path that contains one is kept. */
function withOptionNames(message: string): string {
  const options = Object.keys(optionRules('path'));
  return message.replace(
    /(?<=^| )--?([a-z-]+)(?=[,.:]?( |$))/g,
    (flag, name) => RENAMED_FLAGS[flag] ?? (options.includes(name) ? `\`${name}\`` : flag),
  );
}

function checkSequenceOptions(options: SequenceOptions): void {
  const rules = optionRules(options?.poses?.kind);
  checkOptions('writeSequence', options, rules);
  for (const key of ['poses', 'output'] as const) {
    if (options[key] !== undefined) continue;
    const remedy = "Give both, as in { poses: { kind: 'turntable' }, output: 'frames' }.";
    throw new GridcastError({ code: 'missing-option', cause: `writeSequence needs ${key}`, remedy });
  }
  const { range, shard } = options;
  if (range && range.first > range.last)
    throw new GridcastError({
      code: 'out-of-range',
      cause: 'range ends before it begins',
      remedy: 'Swap first and last.',
    });
  if (shard && shard.number > shard.of)
    throw new GridcastError({
      code: 'out-of-range',
      cause: `there is no shard ${shard.number} of ${shard.of}`,
      remedy: 'Count from 1.',
    });
}

function optionRules(kind: Poses['kind']): OptionRules {
  const listOf = (item: z.ZodMiniType): z.ZodMiniType =>
    expecting('a list of one or more', z.array(item).check(z.minLength(1)));
  const frames = wholeBetween(1, LIMITS.sequenceFrames);
  const place = { x: coordinate(), y: coordinate() };
  const doors = expecting("such as { '4,2': 0.5 }", z.record(z.string(), between(0, 1)));
  const listed = z.partial(
    z.strictObject({ z: coordinate(), angle: degrees(), pitch: pitch(), fov: fov(), time: seconds, doors }),
  );
  const keysOf = {
    turntable: { frames: z.optional(frames), around: z.optional(z.strictObject(place)) },
    path: { frames: z.optional(frames) },
    walk: {
      to: listOf(z.strictObject(place)),
      speed: z.optional(between(LIMITS.slowestWalk, LIMITS.fastestWalk)),
      frames: z.optional(frames),
    },
    random: { frames, seed: z.optional(seed), ...z.partial(z.strictObject(VARIETY_OPTIONS)).shape },
    list: { list: listOf(z.strictObject({ ...place, ...listed.shape })) },
  };
  const path = expecting('a path', z.string().check(z.minLength(1)));
  const index = wholeBetween(0, LIMITS.sequenceFrames);
  const shards = wholeBetween(1, LIMITS.shards);
  return {
    poses: z.strictObject({ kind: oneOf(Object.keys(keysOf)), ...keysOf[kind] }),
    output: path,
    raw: yesOrNo(),
    fps: expecting(`a number, at least ${LIMITS.lowestFps}`, z.number().check(z.gte(LIMITS.lowestFps))),
    quality: wholeBetween(1, 100),
    scale: wholeBetween(1, LIMITS.frameSide),
    jobs: wholeBetween(1, LIMITS.jobs),
    depth: path,
    depthScale: between(LIMITS.leastDepthScale, LIMITS.mostDepthScale),
    labels: path,
    classes: path,
    normals: path,
    flow: path,
    stereo: positiveUpTo(LIMITS.coordinate),
    coco: path,
    transforms: path,
    range: z.strictObject({ first: index, last: index }),
    shard: z.strictObject({ number: shards, of: shards }),
    resume: yesOrNo(),
    verify: yesOrNo(),
    clean: yesOrNo(),
    signal: expecting('an AbortSignal', z.instanceof(AbortSignal)),
    onProgress: expecting(
      'a function',
      z.custom((value) => typeof value === 'function'),
    ),
  };
}

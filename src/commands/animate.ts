// The work of `animate`: a path, a walk, random poses, or the poses in a file.

import { resolve } from 'node:path';
import { given } from '../base/entries.ts';
import { GridcastError } from '../base/errors.ts';
import { grouped, quote } from '../base/words.ts';
import { depthLayer } from '../datasets/plan.ts';
import type { CommandHost } from '../loading/host.ts';
import { loadScene } from '../loading/load.ts';
import type { CommandOptions } from '../options/commands.ts';
import { pickValues } from '../options/option.ts';
import { RANDOM_POSES, SEQUENCE } from '../options/table.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import { toLoadOptions } from '../scene/flat-options.ts';
import type { EyeOptions, LoadOptions } from '../scene/options.ts';
import { proposeState, resolveState } from '../scene/view/view.ts';
import { sceneFingerprint } from '../sequence/fingerprint.ts';
import { listPoses, readPoseFile } from '../sequence/pose-files/read.ts';
import type { Recording } from '../sequence/pose-files/replay.ts';
import type { PoseTable } from '../sequence/pose-files/table.ts';
import { type Poses, poseSourceOf } from '../sequence/poses.ts';
import type { SequenceResult } from '../sequence/series/run.ts';
import { videoAt } from '../sequence/videos/video.ts';
import { type Moving, runSequences } from './batch/sequences.ts';
import type { OutputOptions } from './sequence.ts';

type AnimateOptions = CommandOptions<'animate'> & OutputOptions;

const MOST_NAMES = 20;

export async function writeAnimations(
  paths: readonly string[],
  options: AnimateOptions,
  host: CommandHost,
): Promise<SequenceResult[]> {
  refuseNeedlessOptions(options);
  if (options.poses === undefined) {
    return runSequences(paths, options, host, async (file, own) => {
      const scene = await loadScene(file, {
        ...toLoadOptions(own),
        seedHasOtherUse: own.random !== undefined,
      });
      return { scene, poses: () => poseSourceOf(scene, choosePoses(own), own.fps) };
    });
  }
  if (options.poses === '-' && options.output === '-') {
    const { stepFrames } = await import('./stepping.ts');
    await stepFrames(paths, options, host, unusedColumnWarner(host));
    return [];
  }
  const { table, recording } = await readPoseFile(options.poses);
  if (recording) return replay(paths, table, recording, options, host);
  unusedColumnWarner(host)(table);
  return runSequences(paths, options, host, async (file, own) => {
    const scene = await loadScene(file, toLoadOptions(own));
    return followList(scene, resolveState(scene), table, own);
  });
}

function refuseNeedlessOptions(options: AnimateOptions): void {
  if (options.speed !== undefined && !options.walkTo) {
    throw new GridcastError({
      code: 'needless-option',
      option: 'speed',
      cause: '--speed is only for a walk',
      remedy: 'Add --walk-to x,y, or leave it out.',
    });
  }
  const [option] = Object.keys(given(pickValues(RANDOM_POSES, options)));
  if (option && options.random === undefined) {
    throw new GridcastError({
      code: 'needless-option',
      option,
      cause: '--pitch-range, --height-range and --keep-clear are only for random poses',
      remedy: 'Add --random n, or leave them out.',
    });
  }
}

function choosePoses(options: AnimateOptions): Poses {
  const { walkTo, speed, random, seed, frames } = options;
  if (walkTo) return { kind: 'walk', to: walkTo, speed, frames };
  if (random === undefined) return { kind: 'path', frames };
  return { kind: 'random', frames: random, seed, ...pickValues(RANDOM_POSES, options) };
}

/** Returns a function that warns about a table's unused columns. It names each column only once. */
function unusedColumnWarner({ warn }: CommandHost): (table: PoseTable) => void {
  const named = new Set<string>();
  return (table) => {
    const unused = [...table.unused].filter((name) => !named.has(name));
    if (unused.length === 0) return;
    for (const name of unused) named.add(name);
    const more = unused.length > MOST_NAMES ? ` and ${grouped(unused.length - MOST_NAMES)} more` : '';
    warn(`${table.file}: columns not used: ${unused.slice(0, MOST_NAMES).map(quote).join(', ')}${more}`);
  };
}

/** Renders a transforms file again. Options that were not given take the values of the recorded run. */
function replay(
  paths: readonly string[],
  table: PoseTable,
  { scene: fingerprint, settings }: Recording,
  typed: AnimateOptions,
  host: CommandHost,
): Promise<SequenceResult[]> {
  const { camera, depthScale, stereo, ...recorded } = settings;
  const { output, fps = SEQUENCE.fps.default } = typed;
  const options = {
    ...recorded,
    ...typed,
    // A video or a stream has only the left view.
    stereo: typed.stereo ?? (output === '-' || videoAt(output, fps) ? undefined : stereo),
    ...(depthLayer(typed)?.format === 'png' && { depthScale: typed.depthScale ?? depthScale }),
    ceiling: typed.ceiling !== false && recorded.ceiling !== false,
  };
  if (fingerprint === undefined)
    host.warn(
      `${table.file}: it records only the cameras, so times, doors and the scene may differ from the original run`,
    );
  return runSequences(paths, options, host, async (file, own) => {
    const chosen = toLoadOptions(own);
    const loading: LoadOptions & EyeOptions = {
      ...chosen,
      lookAt: undefined,
      camera: { ...camera, ...given(chosen.camera) },
      // The recorded seed may have chosen only the poses, and the player's own position is not used.
      seedHasOtherUse: own.seed === recorded.seed,
      allowsAnyEye: true,
    };
    const scene = await loadScene(file, loading);
    if (fingerprint !== undefined && fingerprint !== sceneFingerprint(scene))
      host.warn(
        `${table.file}: it was made from another scene, --seed or --no-ceiling, so the frames may differ from the original run`,
      );
    // The recorded times already include the recorded start.
    const time = (scene.time ?? 0) - (recorded.time ?? 0);
    return followList(scene, { ...proposeState(scene, {}).state, time }, table, own);
  });
}

function followList(scene: Scene, start: FrameState, table: PoseTable, options: AnimateOptions): Moving {
  // No output may replace the pose file.
  const inputs = options.poses === '-' ? scene.inputs : [...scene.inputs, resolve(table.file)];
  return {
    scene: { ...scene, inputs },
    poses: () => listPoses(scene, start, table, options.fps ?? SEQUENCE.fps.default),
  };
}

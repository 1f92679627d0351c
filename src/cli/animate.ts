import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { GridcastError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { Variety } from '../core/poses/random.ts';
import type { Point } from '../core/poses/turn.ts';
import { given } from '../core/scene/entries.ts';
import type { EyeOptions, LoadOptions } from '../core/scene/options.ts';
import type { FrameState, Scene } from '../core/scene/scene.ts';
import { grouped } from '../core/words.ts';
import type { Recording } from '../node/pose-files/replay.ts';
import type { PoseTable } from '../node/pose-files/table.ts';
import type { Poses } from '../node/sequence/poses.ts';
import {
  addCameraFlags,
  type CameraFlags,
  loadOptions,
  numberWithin,
  parseOutput,
  parsePoint,
  SCENE_HELP,
  wholeNumberUpTo,
} from './flags.ts';
import { loadAndWarn, say } from './messages.ts';
import { addRandomPoseFlags, addSequenceFlags, type SequenceFlags } from './sequence-flags.ts';

interface AnimateFlags extends CameraFlags, SequenceFlags, Variety {
  readonly frames?: number;
  readonly walkTo?: readonly Point[];
  readonly speed?: number;
  readonly poses?: string;
  readonly random?: number;
}

const MOST_NAMES = 20;

const EXAMPLES = `
With --random, --seed determines the poses, as well as mazes and random textures.

Examples:
  gridcast animate crypt.yaml -o tour.gif
  gridcast animate maze.yaml --walk-to 19.5,19.5 -o walk.mp4
  gridcast animate dungeon.yaml --poses poses.csv -o frames
  gridcast animate maze.yaml --random 1000 --seed 7 -o images --depth depths`;

export function addAnimate(program: Command): void {
  const { slowestWalk, fastestWalk } = LIMITS;
  const speeds = `tiles per second, from ${slowestWalk} to ${fastestWalk}, such as 1.5`;
  const parseSpeed = numberWithin(speeds, slowestWalk, fastestWalk);
  const frameCount = wholeNumberUpTo(LIMITS.sequenceFrames);
  const command = program
    .command('animate')
    .summary('render a path, a walk or a list of poses')
    .description(
      "Render a moving camera, as numbered frames, an animation or a video. By default it follows the scene's path.",
    )
    .argument('<scene>', SCENE_HELP)
    .optionsGroup('Camera movement:')
    .addOption(
      new Option('--walk-to <x,y>', 'find a route from the player to this point, and walk it (repeatable)')
        .argParser((text, earlier: Point[] = []) => [...earlier, parsePoint(text)])
        .conflicts(['poses', 'random']),
    )
    .option('--speed <n>', 'walking speed in tiles per second (default: 2)', parseSpeed)
    .addOption(
      new Option(
        '--poses <file>',
        'render each pose in a CSV, JSON, JSON Lines or --transforms file; - reads stdin',
      )
        .argParser(parseOutput)
        .conflicts('random'),
    )
    .option('--random <n>', 'render n random poses in the cells that the player can reach', frameCount)
    .addOption(
      new Option('--frames <n>', 'spread n frames over the path or walk (default: its duration times --fps)')
        .argParser(frameCount)
        .conflicts(['poses', 'random']),
    );
  addCameraFlags(addSequenceFlags(addRandomPoseFlags(command)))
    .addHelpText('after', EXAMPLES)
    .action(animate);
}

async function animate(file: string, flags: AnimateFlags, command: Command): Promise<void> {
  if (flags.speed !== undefined && !flags.walkTo) {
    throw new GridcastError({
      code: 'needless-option',
      cause: '--speed is only for a walk',
      remedy: 'Add --walk-to x,y, or leave it out.',
    });
  }
  if (
    flags.random === undefined &&
    (flags.pitchRange || flags.heightRange || flags.keepClear !== undefined)
  ) {
    throw new GridcastError({
      code: 'needless-option',
      cause: '--pitch-range, --height-range and --keep-clear are only for random poses',
      remedy: 'Add --random n, or leave them out.',
    });
  }
  if (flags.poses === '-' && flags.output === '-') {
    const { stepFrames } = await import('./stepping.ts');
    return stepFrames(await loadAndWarn(file, loadOptions(flags)), flags, await unusedColumnWarner());
  }
  if (flags.poses !== undefined) {
    const { readPoseFile } = await import('../node/pose-files/read.ts');
    const { table, recording } = await readPoseFile(flags.poses);
    if (!recording) return animateList(file, table, flags);
    return replay(file, table, recording, flags, command.getOptionValueSource('scale') !== 'default');
  }
  const { poseSourceOf } = await import('../node/sequence/poses.ts');
  const { writeFrames } = await import('./sequences.ts');
  const scene = await loadAndWarn(file, {
    ...loadOptions(flags),
    seedHasOtherUse: flags.random !== undefined,
  });
  await writeFrames(scene, poseSourceOf(scene, choosePoses(flags), flags.fps), flags);
}

/** Returns a function that warns about a table's unused columns. It names each column only once. */
async function unusedColumnWarner(): Promise<(table: PoseTable) => void> {
  const { quote } = await import('../core/words.ts');
  const named = new Set<string>();
  return (table) => {
    const unused = [...table.unused].filter((name) => !named.has(name));
    if (unused.length === 0) return;
    for (const name of unused) named.add(name);
    const more = unused.length > MOST_NAMES ? ` and ${grouped(unused.length - MOST_NAMES)} more` : '';
    say(`${table.file}: columns not used: ${unused.slice(0, MOST_NAMES).map(quote).join(', ')}${more}`);
  };
}

async function animateList(file: string, table: PoseTable, flags: AnimateFlags): Promise<void> {
  const { resolveState } = await import('../core/scene/view/view.ts');
  const scene = await loadAndWarn(file, loadOptions(flags));
  (await unusedColumnWarner())(table);
  await writeList(scene, resolveState(scene), table, flags);
}

/** Renders a transforms file again. Flags that were not typed take the values of the recorded run. */
async function replay(
  file: string,
  table: PoseTable,
  { scene: fingerprint, settings }: Recording,
  typed: AnimateFlags,
  hasScale: boolean,
): Promise<void> {
  const { proposeState } = await import('../core/scene/view/view.ts');
  const { depthLayer } = await import('../node/sequence/datasets/plan.ts');
  const { videoAt } = await import('../node/sequence/videos/video.ts');
  const { sceneFingerprint } = await import('../node/sequence/fingerprint.ts');
  const { camera, depthScale, stereo, ...recorded } = settings;
  const flags = {
    ...recorded,
    ...typed,
    // A video or a stream has only the left view.
    stereo:
      typed.stereo ??
      (typed.output === '-' || videoAt(typed.output, typed.fps, typed.quality) ? undefined : stereo),
    ...(depthLayer(typed)?.format === 'png' && { depthScale: typed.depthScale ?? depthScale }),
    ceiling: typed.ceiling && recorded.ceiling !== false,
    scale: hasScale ? typed.scale : (recorded.scale ?? 1),
  };
  const options = loadOptions(flags);
  const loading: LoadOptions & EyeOptions = {
    ...options,
    lookAt: undefined,
    camera: { ...camera, ...given(options.camera) },
    // The recorded seed may have chosen only the poses, and the player's own position is not used.
    seedHasOtherUse: flags.seed === recorded.seed,
    allowsAnyEye: true,
  };
  const scene = await loadAndWarn(file, loading);
  if (fingerprint === undefined)
    say(
      `${table.file}: it records only the cameras, so times, doors and the scene may differ from the original run`,
    );
  else if (fingerprint !== sceneFingerprint(scene))
    say(
      `${table.file}: it was made from another scene, --seed or --no-ceiling, so the frames may differ from the original run`,
    );
  // The recorded times already include the recorded start.
  const time = (scene.time ?? 0) - (recorded.time ?? 0);
  await writeList(scene, { ...proposeState(scene, {}).state, time }, table, flags);
}

async function writeList(
  scene: Scene,
  start: FrameState,
  table: PoseTable,
  flags: AnimateFlags,
): Promise<void> {
  const { listPoses } = await import('../node/pose-files/read.ts');
  const { writeFrames } = await import('./sequences.ts');
  // No output may replace the pose file.
  const inputs = flags.poses === '-' ? scene.inputs : [...scene.inputs, resolve(table.file)];
  await writeFrames({ ...scene, inputs }, listPoses(scene, start, table, flags.fps), flags);
}

function choosePoses(flags: AnimateFlags): Poses {
  const { walkTo, speed, random, seed, frames, pitchRange, heightRange, keepClear } = flags;
  if (walkTo) return { kind: 'walk', to: walkTo, speed, frames };
  return random === undefined
    ? { kind: 'path', frames }
    : { kind: 'random', frames: random, seed, pitchRange, heightRange, keepClear };
}

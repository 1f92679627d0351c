import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { GridcastError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Scene } from '../scene/scene.ts';
import type { PoseSource } from '../sequence/poses/source.ts';
import type { Point } from '../sequence/poses/turn.ts';
import {
  addCameraFlags,
  type CameraFlags,
  countUpTo,
  loadOptions,
  numberWithin,
  parseOutput,
  parsePoint,
  SCENE_HELP,
} from './flags.ts';
import { loadAndWarn } from './load.ts';
import { addSequenceFlags, type SequenceFlags } from './sequence-flags.ts';

interface AnimateFlags extends CameraFlags, SequenceFlags {
  readonly frames?: number;
  readonly walkTo?: Point;
  readonly speed?: number;
  readonly poses?: string;
  readonly random?: number;
}

const WALKING_SPEED = 2;

const EXAMPLES = `
With --random, --seed picks the poses, and also the maze if the scene has one.

Examples:
  gridcast animate crypt.yaml -o tour.gif
  gridcast animate maze.yaml --walk-to 19.5,19.5 -o walk.mp4
  gridcast animate dungeon.yaml --poses poses.csv -o frames
  gridcast animate maze.yaml --random 1000 --seed 7 -o images --depth depths`;

export function addAnimate(program: Command): void {
  const { slowestWalk, fastestWalk } = LIMITS;
  const speeds = `tiles a second, from ${slowestWalk} to ${fastestWalk}, such as 1.5`;
  const parseSpeed = numberWithin(speeds, slowestWalk, fastestWalk);
  const frameCount = countUpTo(LIMITS.sequenceFrames);
  const command = program
    .command('animate')
    .description("render the scene's path, a walk, a list of poses or random poses")
    .argument('<scene>', SCENE_HELP)
    .addOption(
      new Option('--walk-to <x,y>', 'find a way from the player to this point, and walk it')
        .argParser(parsePoint)
        .conflicts(['poses', 'random']),
    )
    .option('--speed <n>', `of the walk, in tiles a second (default: ${WALKING_SPEED})`, parseSpeed)
    .addOption(
      new Option('--poses <file>', 'one frame for each pose in a CSV, JSON or JSON Lines file')
        .argParser(parseOutput)
        .conflicts('random'),
    )
    .option('--random <n>', 'n random poses in the cells that the player can reach', frameCount)
    .addOption(
      new Option('--frames <n>', 'spread n frames over the path or walk (default: its length times --fps)')
        .argParser(frameCount)
        .conflicts(['poses', 'random']),
    );
  addCameraFlags(addSequenceFlags(command)).addHelpText('after', EXAMPLES).action(animate);
}

async function animate(file: string, flags: AnimateFlags): Promise<void> {
  if (flags.speed !== undefined && !flags.walkTo) {
    throw new GridcastError({
      cause: '--speed is only for a walk',
      remedy: 'Add --walk-to x,y, or leave it out.',
    });
  }
  const { writeSequence } = await import('./sequences.ts');

  const scene = await loadAndWarn(file, { ...loadOptions(flags), seedNeedsMaze: flags.random === undefined });
  // No output may replace the pose file.
  const inputs = flags.poses === undefined ? scene.inputs : [...scene.inputs, resolve(flags.poses)];
  await writeSequence({ ...scene, inputs }, await choosePoses(scene, flags), flags);
}

async function choosePoses(scene: Scene, flags: AnimateFlags): Promise<PoseSource> {
  const { resolveView } = await import('../scene/view/view.ts');
  const start = resolveView(scene);
  if (flags.walkTo) {
    const { planWalk } = await import('../sequence/poses/walk/walk.ts');
    return planWalk(scene, start, flags.walkTo, flags.speed ?? WALKING_SPEED, flags);
  }
  if (flags.poses !== undefined) {
    const { readPoseList } = await import('../sequence/poses/list/read.ts');
    return readPoseList(scene, start, flags.poses, flags.fps);
  }
  if (flags.random !== undefined) {
    const { drawPoses } = await import('../sequence/poses/random.ts');
    return drawPoses(scene, start, flags.random, flags.seed ?? 0);
  }
  const { followPath } = await import('../sequence/poses/path.ts');
  return followPath(scene, start, flags);
}

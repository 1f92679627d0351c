import type { Command } from 'commander';
import { LIMITS } from '../core/limits.ts';
import type { Point } from '../core/poses/turn.ts';
import { addCameraFlags, type CameraFlags, countUpTo, loadOptions, parsePoint, SCENE_HELP } from './flags.ts';
import { loadAndWarn } from './messages.ts';
import { addSequenceFlags, type SequenceFlags } from './sequence-flags.ts';

interface TurntableFlags extends CameraFlags, SequenceFlags {
  readonly frames?: number;
  readonly around?: Point;
}

const EXAMPLES = `
Examples:
  gridcast turntable dungeon.yaml -o frames
  gridcast turntable dungeon.yaml -o "orbit/hall_####.png" --around 8.5,6.5 --frames 360`;

export function addTurntable(program: Command): void {
  const command = program
    .command('turntable')
    .description('render one full turn as numbered frames or a film')
    .argument('<scene>', SCENE_HELP)
    .option('--frames <n>', 'frames in the turn (default: 120)', countUpTo(LIMITS.sequenceFrames))
    .option('--around <x,y>', 'orbit this point, facing it, instead of turning on the spot', parsePoint);
  addCameraFlags(addSequenceFlags(command)).addHelpText('after', EXAMPLES).action(turntable);
}

async function turntable(file: string, flags: TurntableFlags): Promise<void> {
  const { poseSourceOf } = await import('../node/sequence/poses.ts');
  const { writeFrames } = await import('./sequences.ts');
  const scene = await loadAndWarn(file, loadOptions(flags));
  await writeFrames(scene, poseSourceOf(scene, { ...flags, kind: 'turntable' }, flags.fps), flags);
}

import type { Command } from 'commander';
import { LIMITS } from '../core/limits.ts';
import type { Point } from '../core/poses/turn.ts';
import {
  addCameraFlags,
  type CameraFlags,
  type DoorFlags,
  doorOption,
  loadOptions,
  parsePoint,
  SCENE_HELP,
  wholeNumberUpTo,
} from './flags.ts';
import { loadAndWarn } from './messages.ts';
import { addSequenceFlags, type SequenceFlags } from './sequence-flags.ts';

interface TurntableFlags extends CameraFlags, SequenceFlags, DoorFlags {
  readonly frames?: number;
  readonly around?: Point;
}

const EXAMPLES = `
Examples:
  gridcast turntable dungeon.yaml -o frames
  gridcast turntable dungeon.yaml -o turn.gif --size 320x200
  gridcast turntable dungeon.yaml -o "orbit/hall_####.png" --around 8.5,6.5 --frames 360`;

export function addTurntable(program: Command): void {
  const command = program
    .command('turntable')
    .summary('render one full turn')
    .description('Render one full turn of the camera, as numbered frames, an animation or a video.')
    .argument('<scene>', SCENE_HELP)
    .optionsGroup('Camera movement:')
    .option('--frames <n>', 'frames in the turn (default: 120)', wholeNumberUpTo(LIMITS.sequenceFrames))
    .option('--around <x,y>', 'orbit this point, facing it, instead of turning on the spot', parsePoint);
  addCameraFlags(addSequenceFlags(command))
    .addOption(doorOption())
    .addHelpText('after', EXAMPLES)
    .action(turntable);
}

async function turntable(file: string, flags: TurntableFlags): Promise<void> {
  const { poseSourceOf } = await import('../node/sequence/poses.ts');
  const { writeFrames } = await import('./sequences.ts');
  const { withChanges } = await import('../core/scene/view/changes.ts');
  const scene = await loadAndWarn(file, loadOptions(flags));
  const turn = poseSourceOf(scene, { ...flags, kind: 'turntable' }, flags.fps);
  await writeFrames(scene, { ...turn, start: withChanges(scene, turn.start, { doors: flags.door }) }, flags);
}

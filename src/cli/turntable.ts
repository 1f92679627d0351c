import type { Command } from 'commander';
import { LIMITS } from '../core/limits.ts';
import type { Point, Turn } from '../core/poses/turn.ts';
import { addCameraFlags, type CameraFlags, countUpTo, loadOptions, parsePoint, SCENE_HELP } from './flags.ts';
import { loadAndWarn } from './load.ts';
import { addSequenceFlags, type SequenceFlags } from './sequence-flags.ts';

interface TurntableFlags extends CameraFlags, SequenceFlags {
  readonly frames: number;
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
    .option('--frames <n>', 'frames in the turn', countUpTo(LIMITS.sequenceFrames), 120)
    .option('--around <x,y>', 'orbit this point, facing it, instead of turning on the spot', parsePoint);
  addCameraFlags(addSequenceFlags(command)).addHelpText('after', EXAMPLES).action(turntable);
}

async function turntable(file: string, flags: TurntableFlags): Promise<void> {
  const { resolveState } = await import('../core/scene/view/view.ts');
  const { orbit } = await import('../core/poses/orbit.ts');
  const { writeSequence } = await import('./sequences.ts');

  const scene = await loadAndWarn(file, loadOptions(flags));
  const start = resolveState(scene);
  const { around, frames: count } = flags;
  const turn: Turn = around ? orbit(scene, start, around, count) : { kind: 'turn', start, count };
  await writeSequence(scene, { ...turn, fps: flags.fps }, flags);
}

import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, SCENE_HELP } from './flags.ts';

const EXAMPLES = `
Examples:
  gridcast turntable dungeon.yaml -o frames
  gridcast turntable dungeon.yaml -o turn.gif --size 320x200
  gridcast turntable dungeon.yaml -o "orbit/hall_####.png" --around 8.5,6.5 --frames 360`;

export function addTurntable(program: Command): void {
  addCommand(program, 'turntable')
    .summary('render one full turn')
    .description('Render one full turn of the camera, as numbered frames, an animation or a video.')
    .argument('<scene>', SCENE_HELP)
    .addHelpText('after', EXAMPLES)
    .action(turntable);
}

async function turntable(file: string, flags: CommandOptions<'turntable'>): Promise<void> {
  const { writeTurntable } = await import('../commands/turntable.ts');
  const { reportFlaws, withProgress } = await import('./sequences.ts');
  const result = await writeTurntable(file, ...(await withProgress(flags)));
  if (flags.verify) reportFlaws(result.flaws, result.frames, 'frame');
}

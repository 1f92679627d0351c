import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, BATCH_HELP } from './flags.ts';

const EXAMPLES = `
Examples:
  gridcast turntable dungeon.yaml -o frames
  gridcast turntable dungeon.yaml -o turn.gif --size 320x200
  gridcast turntable dungeon.yaml -o "orbit/hall_####.png" --around 8.5,6.5 --frames 360
  gridcast turntable levels -o 'out/{scene}.gif' --resume`;

export function addTurntable(program: Command): void {
  addCommand(program, 'turntable')
    .summary('render one full turn')
    .description('Render one full turn of the camera, as numbered frames, an animation or a video.')
    .argument('<scene...>', BATCH_HELP)
    .addHelpText('after', EXAMPLES)
    .action(turntable);
}

async function turntable(paths: string[], flags: CommandOptions<'turntable'>): Promise<void> {
  const { writeTurntables } = await import('../commands/turntable.ts');
  const { reportFrameFlaws, withProgress } = await import('./sequences.ts');
  const results = await writeTurntables(paths, ...(await withProgress(flags)));
  if (flags.verify) reportFrameFlaws(results);
}

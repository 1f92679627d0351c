import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, BATCH_HELP } from './flags.ts';
import { HOST } from './host.ts';

const EXAMPLES = `
The camera flags describe the view whose rays are drawn. To resize the map itself, use --cell.

Examples:
  gridcast map dungeon.yaml
  gridcast map dungeon.yaml -o corner.png --crop 0,0,8,6 --cell 96 --pose 2.5,3.5,90
  gridcast map levels -o 'maps/{scene}.png' --resume`;

export function addMap(program: Command): void {
  addCommand(program, 'map')
    .summary('draw a level from above')
    .description('Draw a level from above, with the camera and its rays.')
    .argument('<scene...>', BATCH_HELP)
    .addHelpText('after', EXAMPLES)
    .action(map);
}

async function map(paths: string[], flags: CommandOptions<'map'>): Promise<void> {
  const { writeMaps } = await import('../commands/map.ts');
  await writeMaps(paths, flags, HOST);
}

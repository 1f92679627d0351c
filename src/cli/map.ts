import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, SCENE_HELP } from './flags.ts';
import { HOST } from './host.ts';

const EXAMPLES = `
The camera flags describe the view whose rays are drawn. To resize the map itself, use --cell.

Examples:
  gridcast map dungeon.yaml
  gridcast map dungeon.yaml -o corner.png --crop 0,0,8,6 --cell 96 --pose 2.5,3.5,90`;

export function addMap(program: Command): void {
  addCommand(program, 'map')
    .summary('draw a level from above')
    .description('Draw a level from above, with the camera and its rays.')
    .argument('<scene>', SCENE_HELP)
    .addHelpText('after', EXAMPLES)
    .action(map);
}

async function map(file: string, flags: CommandOptions<'map'>): Promise<void> {
  const { writeMap } = await import('../commands/inspect.ts');
  await writeMap(file, flags, HOST);
}

import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand } from './flags.ts';
import { HOST } from './host.ts';

const EXAMPLES = `
Examples:
  gridcast import level.tmx -o scene.yaml
  gridcast import main.c -o level.yaml
  gridcast import maps/bonus.cub -o bonus.yaml --treat B=wall,P=floor`;

export function addImport(program: Command): void {
  addCommand(program, 'import')
    .summary('convert a level from another program')
    .description(
      'Convert a level, or the grid in a source file, to a gridcast scene that renders the same pixels.',
    )
    .argument('<level>', 'a cub3D, Tiled or LDtk level, a grid in text or an image, or a source file')
    .addHelpText('after', EXAMPLES)
    .action(importLevel);
}

async function importLevel(file: string, flags: CommandOptions<'import'>): Promise<void> {
  const { convertLevel } = await import('../commands/import.ts');
  await convertLevel(file, flags, HOST);
}

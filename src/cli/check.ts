import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, SCENES_HELP } from './flags.ts';
import { HOST } from './host.ts';
import { printJson } from './messages.ts';

const EXAMPLES = `
Examples:
  gridcast check scenes
  gridcast check maze.yaml --seed 7 --json`;

export function addCheck(program: Command): void {
  addCommand(program, 'check')
    .summary('find errors in scenes')
    .description('Check that scenes, their shots and their paths will render. No file is written.')
    .argument('<scene...>', SCENES_HELP)
    .addHelpText('after', EXAMPLES)
    .action(check);
}

async function check(paths: string[], { json, ...options }: CommandOptions<'check'>): Promise<void> {
  const { checkScenes } = await import('../commands/check.ts');
  const result = await checkScenes(paths, options, HOST);
  if (json) printJson(result);
}

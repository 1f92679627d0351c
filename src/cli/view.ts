import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, SCENE_HELP } from './flags.ts';
import { HOST } from './host.ts';
import { commandLine } from './messages.ts';

const EXAMPLES = `
Examples:
  gridcast view crypt.yaml
  gridcast view crypt.yaml --size 960x540 --port 8080 --no-open
  gridcast view crypt.yaml -o crypt.html`;

export function addView(program: Command): void {
  addCommand(program, 'view')
    .summary('walk through a level in a browser')
    .description('Walk through a level in a browser. The page reloads whenever you save the scene.')
    .argument('<scene>', SCENE_HELP)
    .addHelpText('after', EXAMPLES)
    .action(view);
}

async function view(file: string, flags: CommandOptions<'view'>): Promise<void> {
  const { ViewedLevel } = await import('../tools/view/viewed-level.ts');
  const level = new ViewedLevel(file, flags, HOST, commandLine);
  if (flags.output !== undefined) return level.writePage(flags.output);
  const { serve } = await import('./serving.ts');
  return serve(level, flags);
}

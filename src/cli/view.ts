import { type Command, Option } from 'commander';
import { addCameraFlags, parseOutput, SCENE_HELP, wholeNumberUpTo } from './flags.ts';
import type { ViewFlags } from './viewing.ts';

const EXAMPLES = `
Examples:
  gridcast view crypt.yaml
  gridcast view crypt.yaml --size 960x540 --port 8080 --no-open
  gridcast view crypt.yaml -o crypt.html`;

export function addView(program: Command): void {
  const command = program
    .command('view')
    .summary('walk through a level in a browser')
    .description('Walk through a level in a browser. The page reloads whenever you save the scene.')
    .argument('<scene>', SCENE_HELP)
    .addOption(
      new Option('--port <n>', 'the port to listen on (default: any free one)')
        .argParser(wholeNumberUpTo(65_535, 0))
        .conflicts('output'),
    )
    .option('--no-open', 'print the address without opening a browser')
    .option(
      '-o, --output <path>',
      'write a self-contained .html file instead of starting a server',
      parseOutput,
    );
  addCameraFlags(command)
    .addHelpText('after', EXAMPLES)
    .action(async (file: string, flags: ViewFlags) => (await import('./viewing.ts')).view(file, flags));
}

import { type Command, Option } from 'commander';
import { addCameraFlags, countUpTo, parseOutput, SCENE_HELP } from './flags.ts';
import type { ViewFlags } from './viewing.ts';

const EXAMPLES = `
Examples:
  gridcast view crypt.yaml
  gridcast view crypt.yaml --size 960x540 --port 8080 --no-open
  gridcast view crypt.yaml -o crypt.html`;

export function addView(program: Command): void {
  const command = program
    .command('view')
    .description('walk through a level in a browser, as you edit it')
    .argument('<scene>', SCENE_HELP)
    .addOption(
      new Option('--port <n>', 'the port to listen on (default: any free one)')
        .argParser(countUpTo(65_535, 0))
        .conflicts('output'),
    )
    .option('--no-open', 'only print the address')
    .option('-o, --output <path>', 'write the page as one .html file, with the level inside', parseOutput);
  addCameraFlags(command)
    .addHelpText('after', EXAMPLES)
    .action(async (file: string, flags: ViewFlags) => (await import('./viewing.ts')).view(file, flags));
}

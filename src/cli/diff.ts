import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand } from './flags.ts';

const EXAMPLES = `
Exit code: 0 same, 1 different, 2 error.

Examples:
  gridcast diff before.png after.png -o diff.png
  gridcast diff old.yaml new.yaml --report review.html
  gridcast diff frames-old frames-new --report report.html
  gridcast diff level.cub screenshot.png --fit --ignore 0,0,160,120`;

export function addDiff(program: Command): void {
  addCommand(program, 'diff')
    .summary('compare two images, scenes or folders')
    .description('Compare two images, scenes or folders, and say what changed.')
    .argument('<expected>', 'an image, a scene file or a folder')
    .argument('<actual>', 'an image or a scene file, or the other folder')
    .addHelpText('after', EXAMPLES)
    .action(diff);
}

async function diff(expected: string, actual: string, flags: CommandOptions<'diff'>): Promise<void> {
  const { diffPaths, writesOnWorkers } = await import('../commands/diff.ts');
  const { runComparison } = await import('./comparison.ts');
  await runComparison(flags, writesOnWorkers(expected, flags), (context) =>
    diffPaths(expected, actual, flags, context),
  );
}

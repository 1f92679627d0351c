import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { GridcastError } from '../base/errors.ts';
import { DECIMAL, printable } from '../base/words.ts';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand } from './flags.ts';
import { commandLine } from './messages.ts';

type TestFlags = Omit<CommandOptions<'test'>, 'coverage'> & { readonly coverage?: string | true };

const EXAMPLES = `
Exit code: 0 all match, 1 a golden is changed, missing or obsolete, or coverage is too low, 2 error.

Examples:
  gridcast test --report report.html
  gridcast test scenes/dungeon.yaml --update
  gridcast test --coverage 90
  gridcast test levels --snapshots goldens --prune`;

export function addTest(program: Command): void {
  addCommand(program, 'test')
    .summary('compare scenes with golden images')
    .description(
      'Render each shot of each scene, and compare it with its golden image: a render that you accepted earlier.',
    )
    .argument('[scenes...]', 'scene files, folders or glob patterns (default: scenes)')
    .addHelpText('after', EXAMPLES)
    .action(test);
}

async function test(named: string[], flags: TestFlags): Promise<void> {
  const { coverage, scenes } = readCoverage(flags.coverage, named);
  const { runComparison } = await import('./comparison.ts');
  const { runSnapshots } = await import('../compare/snapshots.ts');
  await runComparison(flags, false, (context) =>
    runSnapshots({ ...flags, scenes, coverage }, context, acceptCommand()),
  );
}

/** In `--coverage scenes`, the word after the flag is the first scene rather than a percentage. */
function readCoverage(
  word: TestFlags['coverage'],
  scenes: string[],
): { coverage?: number | true; scenes: string[] } {
  if (typeof word !== 'string') return { coverage: word, scenes };
  const number = word.replace(/%$/, '');
  if (!DECIMAL.test(number) && (existsSync(word) || /[*?[{]|\.[a-z]/i.test(word)))
    return { coverage: true, scenes: [word, ...scenes] };
  if (DECIMAL.test(number) && Number(number) >= 0 && Number(number) <= 100)
    return { coverage: Number(number), scenes };
  throw new GridcastError({
    code: 'bad-value',
    option: 'coverage',
    cause: `"${printable(word)}" after --coverage is neither a percentage nor a scene or a folder`,
    remedy: 'Give a number from 0 to 100, such as --coverage 90, or none.',
  });
}

/** The command as it was typed, with --update before any `--`. Reports are left out: their paths may be a CI runner's. */
function acceptCommand(): string {
  const typed = process.argv.slice(2);
  const end = typed.includes('--', 1) ? typed.indexOf('--', 1) : typed.length;
  const flags = typed.slice(0, end).filter((word, index) => {
    const isReportFile = /^--(report|junit|markdown)$/.test(typed[index - 1]);
    return !isReportFile && !/^--(json|report|junit|markdown)(=|$)/.test(word);
  });
  const words = [...flags, '--update', ...typed.slice(end)];
  return commandLine(words);
}

import type { Command } from 'commander';
import type { ImportOptions } from '../core/scene/options.ts';
import { addImportFlags, addReportFlags, parseOutput, type ReportFlags } from './flags.ts';

interface TestFlags extends ReportFlags, ImportOptions {
  readonly snapshots?: string;
  readonly update?: boolean;
  readonly prune?: boolean;
}

const EXAMPLES = `
Exit code: 0 all match, 1 a golden is changed, missing or obsolete, 2 trouble.

Examples:
  gridcast test --report report.html
  gridcast test scenes/dungeon.yaml --update
  gridcast test levels --snapshots goldens --prune`;

export function addTest(program: Command): void {
  const command = program
    .command('test')
    .description('hold scenes against their golden pictures')
    .argument('[scenes...]', 'scene files, folders or patterns (default: scenes)')
    .option('--snapshots <folder>', 'where the goldens are (default: snapshots)', parseOutput)
    .option('--update', 'write changed and missing goldens, and remove obsolete ones')
    .option(
      '--prune',
      'look for all obsolete goldens in any run, and let --update remove those of unknown scenes',
    );
  addImportFlags(addReportFlags(command)).addHelpText('after', EXAMPLES).action(test);
}

async function test(scenes: string[], flags: TestFlags): Promise<void> {
  const { runComparison } = await import('./comparison.ts');
  const { runSnapshots } = await import('../node/compare/snapshots.ts');
  await runComparison(flags, false, (context) =>
    runSnapshots({ ...flags, scenes }, context, acceptCommand()),
  );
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
  // npm puts gridcast on the path of its scripts, but not on that of the user's shell.
  return [process.env.npm_command ? 'npx gridcast' : 'gridcast', ...words.map(shellWord)].join(' ');
}

function shellWord(word: string): string {
  if (/^[\w./:+-][\w./:+=-]*$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

import type { Command } from 'commander';
import type { ImportOptions } from '../scene/importers/formats.ts';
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
    .argument('[scenes...]', 'scene files, or folders of them (default: scenes)')
    .option('--snapshots <folder>', 'where the goldens are (default: snapshots)', parseOutput)
    .option('--update', 'write changed and missing goldens, and remove obsolete ones')
    .option('--prune', 'the named scenes are all there are: any other golden is obsolete');
  addImportFlags(addReportFlags(command)).addHelpText('after', EXAMPLES).action(test);
}

async function test(scenes: string[], flags: TestFlags): Promise<void> {
  const { runComparison } = await import('./comparison.ts');
  const { runSnapshots } = await import('../compare/snapshots.ts');
  await runComparison(flags, flags.update === true, async (context) => {
    const run = await runSnapshots({ ...flags, scenes }, context);
    const canAccept = run.outcomes.some(({ status }) => status !== 'same' && status !== 'error');
    return canAccept ? { ...run, accept: acceptCommand() } : run;
  });
}

/** The command as it was typed, with --update before any `--`. */
function acceptCommand(): string {
  const words = process.argv.slice(2);
  const end = words.indexOf('--', 1);
  words.splice(end < 0 ? words.length : end, 0, '--update');
  // npm puts gridcast on the path of its scripts, but not on that of the user's shell.
  return [process.env.npm_command ? 'npx gridcast' : 'gridcast', ...words.map(shellWord)].join(' ');
}

function shellWord(word: string): string {
  if (/^[\w./:+-][\w./:+=-]*$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

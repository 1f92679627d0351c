import type { Command } from 'commander';
import { GridcastError } from '../core/errors.ts';
import type { ImportOptions, LoadOptions } from '../core/scene/options.ts';
import { addImportFlags, SCENES_HELP, seedOption } from './flags.ts';
import { loadAndWarn, printJson, reportError, say } from './messages.ts';

interface CheckFlags extends ImportOptions, Pick<LoadOptions, 'seed'> {
  readonly json?: boolean;
}

interface CheckedScene {
  readonly scene: string;
  readonly errors: readonly { file: string; line?: number; column?: number; message: string }[];
  readonly warnings: readonly string[];
  readonly notes: readonly string[];
}

/** The warnings that only `check` prints are among a scene's notes, with this prefix. */
const WARNING = 'warning: ';
const isWarning = (note: string): boolean => note.startsWith(WARNING);

const EXAMPLES = `
Examples:
  gridcast check scenes
  gridcast check maze.yaml --seed 7 --json`;

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .summary('find errors in scenes')
    .description('Check that scenes, their shots and their paths will render. No file is written.')
    .argument('<scene...>', SCENES_HELP)
    .option('--json', 'print the result as JSON');
  addImportFlags(command).addOption(seedOption()).addHelpText('after', EXAMPLES).action(check);
}

async function check(named: string[], { json, ...options }: CheckFlags): Promise<void> {
  const { findScenes } = await import('../node/scene-files/find.ts');
  const scenes: CheckedScene[] = [];
  for (const file of await findScenes(named)) scenes.push(await checkScene(file, options));
  if (json) printJson({ passed: scenes.every(({ errors }) => errors.length === 0), scenes });
}

async function checkScene(file: string, options: LoadOptions): Promise<CheckedScene> {
  let result: CheckedScene = { scene: file, errors: [], warnings: [], notes: [] };
  try {
    const scene = await loadAndWarn(file, { ...options, decodesEveryChoice: true });
    const { warnings = [], notes = [] } = scene;
    result = {
      ...result,
      warnings: [...warnings, ...notes.filter(isWarning).map((note) => note.slice(WARNING.length))],
      notes: notes.filter((note) => !isWarning(note)),
    };
    const { refuseUnrenderable } = await import('../node/sequence/renderable.ts');
    refuseUnrenderable(scene);
    say([`${file}: ok`, ...notes].join('\n  '));
    return result;
  } catch (error) {
    reportError(error);
    if (!(error instanceof GridcastError)) return { ...result, errors: [{ file, message: String(error) }] };
    const errors = error.faults.map((fault) => ({
      file: fault.file ?? file,
      line: fault.place?.line,
      column: fault.place?.column,
      message: `${fault.cause}. ${fault.remedy}`,
    }));
    return { ...result, errors };
  }
}

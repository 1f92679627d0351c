import type { Command } from 'commander';
import type { ErrorCode } from '../core/error-codes.ts';
import { GridcastError } from '../core/errors.ts';
import type { ImportOptions, LoadOptions } from '../core/scene/options.ts';
import { addImportFlags, SCENES_HELP, seedOption } from './flags.ts';
import { printJson, reportError, say, sayWarnings } from './messages.ts';

interface CheckFlags extends ImportOptions, Pick<LoadOptions, 'seed'> {
  readonly json?: boolean;
}

interface CheckedScene {
  readonly scene: string;
  /** Present if the file has several. */
  readonly level?: string;
  readonly errors: readonly {
    file: string;
    line?: number;
    column?: number;
    code: ErrorCode;
    message: string;
  }[];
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
  const { levelsIn } = await import('../node/scene-files/classify.ts');
  const { files, leftOut } = await findScenes(named);
  const scenes: CheckedScene[] = [];
  const read: (readonly string[])[] = [];
  for (const file of files) {
    const levels = options.level === undefined ? await levelsIn(file) : [];
    for (const level of levels.length > 1 ? levels : [undefined])
      scenes.push(await checkScene(file, level, options, read));
  }
  const warnings = await leftOut(read.flat());
  for (const warning of warnings) say(warning);
  const passed = scenes.every(({ errors }) => errors.length === 0);
  if (json) printJson({ passed, scenes, ...(warnings.length > 0 && { warnings }) });
}

/** `level` is one of the file's several. The files that the scene needs are added to `read`. */
async function checkScene(
  file: string,
  level: string | undefined,
  options: LoadOptions,
  read: (readonly string[])[],
): Promise<CheckedScene> {
  const { inputsOf, loadScene } = await import('../node/scene-files/load.ts');
  const { levelTitle } = await import('../node/scene-files/classify.ts');
  const title = levelTitle(file, level);
  let result: CheckedScene = { scene: file, level, errors: [], warnings: [], notes: [] };
  try {
    const scene = await loadScene(file, { level, ...options, decodesEveryChoice: true });
    read.push(scene.inputs);
    sayWarnings(title, scene);
    const { warnings = [], notes = [] } = scene;
    result = {
      ...result,
      warnings: [...warnings, ...notes.filter(isWarning).map((note) => note.slice(WARNING.length))],
      notes: notes.filter((note) => !isWarning(note)),
    };
    const { refuseUnrenderable } = await import('../node/sequence/renderable.ts');
    refuseUnrenderable(scene);
    say([`${title}: ok`, ...notes].join('\n  '));
    return result;
  } catch (error) {
    read.push(inputsOf(error, file));
    if (level !== undefined) say(`${title}:`);
    reportError(error);
    if (!(error instanceof GridcastError))
      return { ...result, errors: [{ file, code: 'internal-error', message: String(error) }] };
    const errors = error.faults.map((fault) => ({
      file: fault.file ?? file,
      line: fault.place?.line,
      column: fault.place?.column,
      code: fault.code,
      message: `${fault.cause}. ${fault.remedy}`,
    }));
    return { ...result, errors };
  }
}

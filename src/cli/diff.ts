import { type Command, InvalidArgumentError } from 'commander';
import { GridcastError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { Allowance } from '../node/compare/pair.ts';
import type { Findings } from '../node/compare/results.ts';
import type { RunContext } from '../node/compare/run-context.ts';
import {
  addCameraFlags,
  addReportFlags,
  type CameraFlags,
  hasCameraFlags,
  jobsOption,
  loadOptions,
  parseNumbers,
  parseOutput,
  type ReportFlags,
  wholeNumberUpTo,
} from './flags.ts';

interface DiffFlags extends CameraFlags, ReportFlags, Allowance {
  readonly output?: string;
  readonly fit?: boolean;
  readonly jobs?: number;
}

const EXAMPLES = `
Exit code: 0 same, 1 different, 2 error.

Examples:
  gridcast diff before.png after.png -o diff.png
  gridcast diff old.yaml new.yaml --report review.html
  gridcast diff frames-old frames-new --report report.html
  gridcast diff level.cub screenshot.png --fit --ignore 0,0,160,120`;

export function addDiff(program: Command): void {
  const command = program
    .command('diff')
    .summary('compare two images, scenes or folders')
    .description('Compare two images, scenes or folders, and say what changed.')
    .argument('<expected>', 'an image, a scene file or a folder')
    .argument('<actual>', 'an image or a scene file, or the other folder')
    .option('-o, --output <path>', 'write a diff image, or a folder of them', parseOutput)
    .option('--fit', "find the camera of another raycaster's screenshot; --pose is a first guess")
    .addOption(jobsOption())
    .optionsGroup('Allowed differences:')
    .option('--tolerance <n>', 'let each colour channel differ by up to n', wholeNumberUpTo(0xffff, 0))
    .option('--shift <n>', 'let a pixel match one up to n pixels away', wholeNumberUpTo(LIMITS.shift, 0))
    .option('--max-pixels <n|n%>', 'let this many pixels of each image differ', parseMaxPixels)
    .option('--ignore <x,y,width,height>', 'ignore this rectangle (repeatable)', parseIgnore);
  addCameraFlags(addReportFlags(command)).addHelpText('after', EXAMPLES).action(diff);
}

function parseMaxPixels(text: string): Allowance['maxPixels'] {
  if (/^\d{1,15}$/.test(text.trim())) return Number(text);
  const percent = /^(\d+\.?\d*|\.\d+) ?%$/.exec(text.trim())?.[1];
  if (Number(percent) <= 100) return `${percent}%` as `${number}%`;
  throw new InvalidArgumentError('Expected a whole number, or a percentage up to 100%, such as 0.5%.');
}

function parseIgnore(text: string, earlier: Allowance['ignore'] = []): Allowance['ignore'] {
  const expected = 'a left column, a top row, a width and a height, in whole pixels, such as 0,0,160,120';
  const [x, y, width, height] = parseNumbers(text, [4], expected);
  if ([x, y, width - 1, height - 1].every((value) => Number.isInteger(value) && value >= 0))
    return [...earlier, { x, y, width, height }];
  throw new InvalidArgumentError(`Expected ${expected}.`);
}

async function diff(expected: string, actual: string, flags: DiffFlags): Promise<void> {
  const { runComparison } = await import('./comparison.ts');
  const { isFolder } = await import('../node/files/folder.ts');
  const workersWrite = isFolder(expected) && (flags.output ?? flags.report) !== undefined;
  await runComparison(flags, workersWrite, async (context) => {
    return { command: 'diff', expected, actual, ...(await compare(expected, actual, flags, context)) };
  });
}

async function compare(
  expected: string,
  actual: string,
  flags: DiffFlags,
  context: RunContext,
): Promise<Findings> {
  const { isFolder } = await import('../node/files/folder.ts');
  const { nothingToFit } = await import('../node/compare/compare.ts');
  const { drawnSides } = await import('../node/compare/sources.ts');
  const { tolerance, shift, maxPixels, ignore, fit, output, scale } = flags;
  const options = {
    ...context,
    output,
    fit,
    jobs: flags.jobs,
    allowance: { tolerance, shift, maxPixels, ignore },
    view: loadOptions(flags),
    scale,
  };
  if (output === '-') {
    throw new GridcastError({
      code: 'stdout-in-use',
      cause: 'the diff image cannot go to standard output, because the result is printed there',
      remedy: 'Name a file with -o.',
    });
  }
  if (
    hasCameraFlags(flags) &&
    !isFolder(expected) &&
    !(await drawnSides([expected, actual])).includes(true)
  ) {
    throw new GridcastError({
      code: 'needless-option',
      cause: 'camera flags need a scene file, and neither side is one',
      remedy: 'Leave them out.',
    });
  }
  if (fit && [expected, actual].some(isFolder)) throw nothingToFit();
  if (isFolder(expected) !== isFolder(actual)) {
    const [folder, other] = isFolder(expected) ? [expected, actual] : [actual, expected];
    throw new GridcastError({
      file: other,
      code: 'file-not-found',
      cause: `there is no folder of this name to compare with the folder ${folder}`,
      remedy: 'Name two folders, or two files.',
    });
  }
  if (isFolder(expected))
    return (await import('../node/compare/diff-folders.ts')).diffFolders(
      expected,
      actual,
      options,
      hasCameraFlags(flags),
    );
  const { diffFiles } = await import('../node/compare/diff-files.ts');
  const { inputs: _, ...findings } = await diffFiles(expected, actual, options);
  return findings;
}

// The work of `diff`: two files, or two folders.

import { GridcastError } from '../base/errors.ts';
import { nothingToFit } from '../compare/compare.ts';
import { diffFiles } from '../compare/diff-files.ts';
import type { Run } from '../compare/results.ts';
import type { RunContext } from '../compare/run-context.ts';
import { drawnSides } from '../compare/sources.ts';
import { isFolder } from '../io/folder.ts';
import type { CommandOptions } from '../options/commands.ts';
import { pickValues } from '../options/option.ts';
import { ALLOWANCE } from '../options/table.ts';
import { needsScene, toLoadOptions } from '../scene/flat-options.ts';

/** Two folders are compared on threads, which write the diff images and a report's pictures as they go. */
export function writesOnWorkers(expected: string, { output, report }: CommandOptions<'diff'>): boolean {
  return isFolder(expected) && (output ?? report) !== undefined;
}

export async function diffPaths(
  expected: string,
  actual: string,
  given: CommandOptions<'diff'>,
  context: RunContext,
): Promise<Run> {
  await refuseImpossible(expected, actual, given);
  const { output, fit, jobs, scale = 1 } = given;
  const allowance = pickValues(ALLOWANCE, given);
  const options = { ...context, output, fit, jobs, allowance, view: toLoadOptions(given), scale };
  const run = { command: 'diff', expected, actual } as const;
  if (isFolder(expected)) {
    const { diffFolders } = await import('../compare/diff-folders.ts');
    return { ...run, ...(await diffFolders(expected, actual, options, needsScene(given))) };
  }
  const { inputs: _, ...findings } = await diffFiles(expected, actual, options);
  return { ...run, ...findings };
}

async function refuseImpossible(
  expected: string,
  actual: string,
  given: CommandOptions<'diff'>,
): Promise<void> {
  const { output, fit } = given;
  if (output === '-') {
    throw new GridcastError({
      code: 'stdout-in-use',
      option: 'output',
      cause: 'the diff image cannot go to standard output, because the result is printed there',
      remedy: 'Name a file with -o.',
    });
  }
  if (needsScene(given) && !isFolder(expected) && !(await drawnSides([expected, actual])).includes(true)) {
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
}

import { basename, join, parse } from 'node:path';
import { namesFolder } from '../files/folder.ts';
import { removeFile } from '../files/write.ts';
import { refuseClashes } from '../outputs/clashes.ts';
import { isOurs } from '../outputs/ownership.ts';
import type { LoadOptions } from '../scene/options.ts';
import { dimensions } from '../words.ts';
import { openSides } from './compare.ts';
import { chosenOutput, DIFF_ROLES, namedOutput } from './outputs.ts';
import { type Allowance, compareSides, errorVerdict } from './pair.ts';
import { toOutcome } from './pictures.ts';
import type { Outcome, RunContext } from './results.ts';

export interface DiffOptions extends RunContext {
  readonly allowance: Allowance;
  /** Where diff images go. */
  readonly output?: string;
}

/** Compares two files, each an image or a scene. */
export async function diffFiles(
  expected: string,
  actual: string,
  options: DiffOptions & { readonly view: LoadOptions; readonly scale: number },
): Promise<Outcome> {
  const { output, reports = [], gallery, say } = options;
  const sides = await openSides([expected, actual], options.view, options.scale);
  const chosen = output && namesFolder(output) ? join(output, `${parse(actual).name}-diff.png`) : undefined;
  const file = chosen ?? output;
  const named = output && !chosen ? [...reports, output] : reports;
  refuseClashes([...named.map(namedOutput), ...(chosen ? [chosenOutput(chosen)] : [])], sides.inputs);
  for (const warning of sides.warnings) say?.(warning);
  if (sides.borrowedSize) {
    const enlarged = options.scale > 1 ? ` once enlarged ${options.scale} times` : '';
    say?.(`rendered the scene at ${dimensions(sides.borrowedSize)}, the size of the image${enlarged}`);
  }

  const comparison = await compareSides(sides.expected, sides.actual, options.allowance).catch((error) => ({
    verdict: errorVerdict(error),
  }));
  const outcome = await toOutcome(basename(actual), comparison, {
    diffImage: file ? { file, stamp: { role: 'diff' } } : undefined,
    gallery: gallery ? { folder: gallery, index: 0 } : undefined,
  });
  if (file && outcome.status === 'changed') say?.(`wrote ${file}`);
  else if (file && isOurs(file, DIFF_ROLES)) {
    removeFile(file);
    say?.(`removed ${file}, the diff image of an earlier run`);
  }
  return outcome;
}

import { basename, join, parse } from 'node:path';
import type { LoadOptions } from '../../core/scene/options.ts';
import { dimensions } from '../../core/words.ts';
import { namesFolder } from '../files/folder.ts';
import { removeFile } from '../files/write.ts';
import { type Output, refuseClashes } from '../outputs/clashes.ts';
import { isOurs } from '../outputs/ownership.ts';
import { pairUp } from './compare.ts';
import { chosenOutput, DIFF_ROLES, namedOutput } from './outputs.ts';
import { type Allowance, errorVerdict } from './pair.ts';
import { toOutcome } from './pictures.ts';
import type { Findings, Outcome, RunContext } from './results.ts';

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
): Promise<Findings> {
  const { output, reports = [], say } = options;
  const { pairs, inputs, warnings, borrowedSize } = await pairUp(
    [expected, actual],
    options.view,
    options.scale,
  );
  const diffImages = output ? pairs.map(({ shot }) => diffImageOf(output, actual, shot)) : [];
  refuseClashes([...reports.map(namedOutput), ...diffImages], inputs);
  if (borrowedSize) {
    const enlarged = options.scale > 1 ? ` once enlarged ${options.scale} times` : '';
    say?.(`rendered the scene at ${dimensions(borrowedSize)}, the size of the image${enlarged}`);
  }

  const outcomes: Outcome[] = [];
  for (const [index, { shot, compare }] of pairs.entries()) {
    const file = diffImages.at(index)?.file;
    const name = shot === undefined ? basename(actual) : `${basename(actual)}, shot ${shot}`;
    const comparison = await compare(options.allowance).catch((error) => ({ verdict: errorVerdict(error) }));
    const outcome = await toOutcome(name, comparison, {
      ...options,
      diffImage: file ? { file, stamp: { role: 'diff' } } : undefined,
    });
    outcomes.push(shot === undefined ? outcome : { ...outcome, shot });
    if (file && outcome.status === 'changed') say?.(`wrote ${file}`);
    else if (file && isOurs(file, DIFF_ROLES)) {
      removeFile(file);
      say?.(`removed ${file}, the diff image of an earlier run`);
    }
  }
  return { outcomes, ...(warnings.length > 0 && { warnings }) };
}

function diffImageOf(output: string, actual: string, shot: string | undefined): Output {
  const ending = shot === undefined ? '' : `-${shot}`;
  if (namesFolder(output)) return chosenOutput(join(output, `${parse(actual).name}${ending}-diff.png`));
  if (shot === undefined) return namedOutput(output);
  const { dir, name, ext } = parse(output);
  return chosenOutput(join(dir, name + ending + ext));
}

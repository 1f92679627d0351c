import { basename, join, parse } from 'node:path';
import { dimensions } from '../base/words.ts';
import { namesFolder } from '../io/folder.ts';
import { levelTitle } from '../loading/classify.ts';
import { Executor } from '../outputs/executor.ts';
import { isReplaceable } from '../outputs/ownership.ts';
import { checkPlan } from '../outputs/plan.ts';
import { removeFile } from '../outputs/write.ts';
import type { LoadOptions } from '../scene/options.ts';
import { SceneError } from '../scene/problems.ts';
import { pairUp } from './compare.ts';
import { pairLevels } from './levels.ts';
import { type Allowance, type Comparison, errorVerdict } from './pair.ts';
import { type DiffImage, diffImageIn, toOutcome, withPixels } from './pictures.ts';
import type { Findings, Outcome } from './results.ts';
import type { RunContext } from './run-context.ts';

export interface DiffOptions extends RunContext {
  readonly allowance: Allowance;
  readonly fit?: boolean;
  /** The most threads to use for two folders. By default, one per core. */
  readonly jobs?: number;
  /** Where diff images go. */
  readonly output?: string;
  /** For each side that is a scene. */
  readonly view: LoadOptions;
  readonly scale: number;
}

export type FileFindings = Findings & { readonly inputs: readonly string[] };

/** Compares two files, each an image or a scene. When two folders are compared, `within` is the files' path inside them. */
export async function diffFiles(
  expected: string,
  actual: string,
  options: DiffOptions,
  within?: string,
): Promise<FileFindings> {
  const levels = await pairLevels([expected, actual], options.view, within !== undefined);
  const all: FileFindings[] = [];
  for (const [index, { level, status }] of levels.entries()) {
    const title = levelTitle(within ?? basename(actual), level);
    // The first level's diff image has the plain name. Those of the others are named like a shot's.
    const diffImageFor = (output: string, shot = index > 0 ? level : undefined): DiffImage =>
      within === undefined
        ? diffImageOf(output, actual, shot)
        : diffImageIn(output, shot === undefined ? within : `${within}-${shot}.png`);
    const view = level === undefined ? options.view : { ...options.view, level };
    try {
      if (status) all.push({ outcomes: [{ name: title, status }], inputs: [] });
      else all.push(await diffViews([expected, actual], { ...options, view }, title, diffImageFor));
    } catch (error) {
      // One broken level does not keep the others from being reviewed.
      if (level === undefined || !(error instanceof SceneError)) throw error;
      checkPlan({ outputs: options.reports ?? [], inputs: error.inputs });
      all.push({ outcomes: [{ name: title, ...errorVerdict(error) }], inputs: error.inputs });
    }
  }
  return { ...joinFindings(all), inputs: all.flatMap(({ inputs }) => inputs) };
}

export function joinFindings(all: readonly Findings[]): Findings {
  const worlds = all.flatMap((each) => each.worlds ?? []);
  const warnings = [...new Set(all.flatMap((each) => each.warnings ?? []))];
  return {
    ...(worlds.length > 0 && { worlds }),
    outcomes: all.flatMap(({ outcomes }) => outcomes),
    ...(warnings.length > 0 && { warnings }),
  };
}

/** Compares two images, or every view of one level. */
async function diffViews(
  files: readonly [string, string],
  options: DiffOptions,
  title: string,
  diffImageFor: (output: string, shot?: string) => DiffImage,
): Promise<FileFindings> {
  const { output, reports = [], gallery, guard, say } = options;
  const { pairs, inputs, warnings, borrowedSize, review } = await pairUp(files, options, options.explainers);
  const diffImages = output ? pairs.map(({ shot }) => diffImageFor(output, shot)) : [];
  checkPlan({ outputs: [...reports, ...diffImages], inputs });
  const executor = new Executor(guard);
  if (borrowedSize) {
    const enlarged = options.scale > 1 ? ` once enlarged ${options.scale} times` : '';
    say?.(`rendered the scene at ${dimensions(borrowedSize)}, the size of the image${enlarged}`);
  }

  const outcomes: Outcome[] = [];
  for (const [index, { shot, compare }] of pairs.entries()) {
    const diffImage = diffImages.at(index);
    const name = shot === undefined ? title : `${title}, shot ${shot}`;
    const comparison: Comparison = await compare(options.allowance).catch((error) => ({
      verdict: errorVerdict(error),
    }));
    if (diffImage && comparison.drawDiff) {
      await executor.write([withPixels(diffImage, comparison.drawDiff())]);
      say?.(`wrote ${diffImage.file}`);
    } else if (diffImage && isReplaceable(diffImage.file, 'diff')) {
      removeFile(diffImage.file);
      say?.(`removed ${diffImage.file}, the diff image of an earlier run`);
    }
    const outcome = await toOutcome(name, comparison, gallery, diffImage?.file);
    outcomes.push(shot === undefined ? outcome : { ...outcome, shot });
  }
  const edited = await review?.(gallery);
  return { worlds: edited && [{ name: title, ...edited }], outcomes, inputs, warnings };
}

function diffImageOf(output: string, actual: string, shot: string | undefined): DiffImage {
  const ending = shot === undefined ? '' : `-${shot}`;
  const chosen = (file: string): DiffImage => ({ file, role: 'diff', namedBy: 'gridcast' });
  if (namesFolder(output)) return chosen(join(output, `${parse(actual).name}${ending}-diff.png`));
  if (shot === undefined) return { file: output, role: 'diff', namedBy: 'user' };
  const { dir, name, ext } = parse(output);
  return chosen(join(dir, name + ending + ext));
}

import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { GridcastError } from '../base/errors.ts';
import { counted } from '../base/words.ts';
import { IMAGE_EXTENSIONS, openImage } from '../formats/decode.ts';
import { FORMATS, formatByName } from '../importers/formats.ts';
import { FileSet } from '../io/file-set.ts';
import { namesFolder } from '../io/folder.ts';
import { attempt, isWithin } from '../io/identity.ts';
import { guessMs, runJob } from '../io/threads/pool.ts';
import { listFiles } from '../io/walk.ts';
import { SharedFiles } from '../loading/shared.ts';
import { Executor } from '../outputs/executor.ts';
import { isReplaceable, stampOf } from '../outputs/ownership.ts';
import { checkPlan } from '../outputs/plan.ts';
import { removeFile } from '../outputs/write.ts';
import { isComparedByBytes } from './bytes.ts';
import { type DiffOptions, joinFindings } from './diff-files.ts';
import { FolderReview } from './folder-review.ts';
import { levelsAmong, pairScenes, renameOutcomes, type ScenePair } from './folder-scenes.ts';
import { isJunk } from './junk.ts';
import { type Pair, pairsJob } from './pairs-job.ts';
import { diffImageIn } from './pictures.ts';
import type { Findings, Outcome } from './results.ts';

const MOST_NAMED = 10;

/** Compares the files of two folders, paired by path. `needsScenes` is set when camera flags were given. */
export async function diffFolders(
  expected: string,
  actual: string,
  options: DiffOptions,
  needsScenes = false,
): Promise<Findings> {
  const { allowance, output, reports = [], gallery, guard, say } = options;
  const { pairs, scenes, others, skipped } = await pairFiles(expected, actual);
  if (needsScenes && scenes.length + others.length === 0)
    throw new GridcastError({
      code: 'needless-option',
      cause: 'camera flags need a scene file, and neither folder has one',
      remedy: 'Leave them out.',
    });
  const inputs = pairs.flatMap(({ name }) => [join(expected, name), join(actual, name)]);
  if (output) checkOutputFolder(output, [expected, actual]);
  const chosen = output
    ? pairs.filter(({ name }) => isImage(name)).map(({ name }) => diffImageIn(output, name))
    : [];
  checkPlan({ outputs: [...reports, ...chosen], inputs });
  const stale = removeEarlierDiffs(
    [
      ...chosen,
      ...[...scenes, ...others].flatMap(([old, name = old]) =>
        output && name ? diffImageIn(output, name) : [],
      ),
    ].map(({ file }) => file),
    inputs,
  );

  const outcomes = new Array<Outcome>(pairs.length);
  const warnings = new Array<string | undefined>(pairs.length);
  const { width = 0, height = 0 } = attempt(() => openImage(inputs.find(isImage) ?? '')) ?? {};
  // With nothing to clean up, Ctrl-C may end the process at once.
  await new Executor(output || gallery ? guard : undefined).run(chosen, (signal) =>
    runJob(
      pairsJob,
      { expected, actual, pairs, allowance, output, gallery: gallery?.folder },
      {
        count: pairs.length,
        itemMs: guessMs(width * height),
        threads: options.jobs ?? availableParallelism(),
        signal,
        onResult({ outcome, warning }, index) {
          warnings[index] = warning;
          outcomes[index] = outcome;
        },
      },
    ),
  );
  const written = outcomes.filter(({ status }) => status === 'changed').length;
  if (stale > 0) say?.(`removed ${counted(stale, 'diff image')} of an earlier run`);
  if (output && written > 0) say?.(`wrote ${counted(written, 'diff image')} to ${output}`);

  const review = new FolderReview([expected, actual], options);
  // Where Ctrl-C is listened for, it is heard only between tasks.
  const pause = async (): Promise<void> => {
    if (output || gallery)
      await guard?.(async (signal) => setImmediate().then(() => signal?.throwIfAborted()));
  };
  const isProject = ([old, name = old]: ScenePair): number =>
    Number(formatByName(name ?? '') === FORMATS.ldtk);
  for (const pair of scenes.toSorted((a, b) => isProject(a) - isProject(b)))
    await review.addScene(pair).then(pause);
  for (const pair of others) await review.addOther(pair).then(pause);
  // A file that a scene read, such as a tileset, has been compared as part of that scene.
  const unread = skipped.filter(
    (name) => ![expected, actual].some((folder) => review.hasRead(join(folder, name))),
  );
  return joinFindings([
    { outcomes: [], warnings: warnings.filter((warning) => warning !== undefined) },
    ...review.findings,
    { outcomes: [...renameOutcomes(scenes), ...outcomes], warnings: skippedWarnings(unread) },
  ]);
}

/** `pairs` are compared by their pixels or bytes. `others` are not scenes by their names, but may be levels. */
async function pairFiles(
  expected: string,
  actual: string,
): Promise<{ pairs: Pair[]; scenes: ScenePair[]; others: ScenePair[]; skipped: string[] }> {
  const [before, after] = await Promise.all([expected, actual].map(filesToPair));
  const scenes = await pairScenes([expected, actual], [before, after]);
  const ofScenes = new Set(scenes.flat());
  const names = [...new Set([...before, ...after])].filter((name) => !ofScenes.has(name)).sort();
  const isCompared = (name: string): boolean => isImage(name) || isComparedByBytes(name);
  const pairs = names.filter(isCompared).map((name): Pair => {
    if (before.has(name) && after.has(name)) return { name };
    return { name, onlyIn: before.has(name) ? 'expected' : 'actual' };
  });
  const rest = names.filter((name) => !isCompared(name));
  const levels = new Set(await levelsAmong(rest, [expected, actual], [before, after]));
  const others = Array.from(
    levels,
    (name): ScenePair => [before.has(name) ? name : undefined, after.has(name) ? name : undefined],
  );
  if (pairs.length + scenes.length + others.length > 0)
    return { pairs, scenes, others, skipped: rest.filter((name) => !levels.has(name)) };
  throw new GridcastError({
    code: 'no-inputs',
    cause: `there are no images, scenes, videos or arrays in ${expected} or ${actual}`,
    remedy: `Check the paths. Images are the files that end with ${IMAGE_EXTENSIONS.join(', ')}.`,
  });
}

/** A file that scenes only extend is compared as part of them. */
async function filesToPair(folder: string): Promise<Set<string>> {
  const names = listFiles(folder, isJunk);
  const shared = await new SharedFiles().among(names.map((name) => join(folder, name)));
  return new Set(names.filter((name) => !shared.has(join(folder, name))));
}

function isImage(name: string): boolean {
  return formatByName(name) === FORMATS.image;
}

function skippedWarnings(names: readonly string[]): string[] {
  if (names.length === 0) return [];
  const rest = names.slice(MOST_NAMED);
  const kinds = [...new Set(rest.map((name) => extname(name) || 'no extension'))].join(', ');
  const listed = names.slice(0, MOST_NAMED).join(', ') + (rest.length > 0 ? ` and more (${kinds})` : '');
  return [`did not compare ${counted(names.length, 'file')} of unknown type: ${listed}`];
}

function checkOutputFolder(output: string, compared: readonly string[]): void {
  if (!namesFolder(output)) {
    throw new GridcastError({
      file: output,
      code: 'many-images-one-file',
      cause: 'one file cannot hold the diff images of two folders',
      remedy: 'Name a folder with -o.',
    });
  }
  const around = compared.find((folder) => isWithin(output, folder));
  if (around === undefined) return;
  throw new GridcastError({
    file: output,
    code: 'output-among-inputs',
    cause: `the diff images would be inside ${around}, where the next run would compare them`,
    remedy: 'Name a folder outside both with -o.',
  });
}

/**
 * Removes diff images at the paths this run would use, and any that an earlier folder diff left beside them. Returns
 * how many.
 */
function removeEarlierDiffs(chosen: readonly string[], inputs: readonly string[]): number {
  const names = new Set(chosen);
  const earlier = [...new Set(chosen.map(dirname))]
    .flatMap((folder) => (attempt(() => readdirSync(folder)) ?? []).map((name) => join(folder, name)))
    .filter((file) =>
      names.has(file) ? isReplaceable(file, 'diff') : isImage(file) && stampOf(file)?.role === 'folder diff',
    );
  if (earlier.length === 0) return 0;
  const read = new FileSet(inputs);
  const stale = earlier.filter((file) => read.find(file) === undefined);
  for (const file of stale) removeFile(file);
  return stale.length;
}

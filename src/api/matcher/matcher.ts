// `toMatchGolden`: compares a picture with its golden, and writes it when vitest would write a snapshot.

import { join, relative } from 'node:path';
import type { RunnerTestCase } from 'vitest';
import { hasKeys } from '../../base/entries.ts';
import { type Fault, GridcastError } from '../../base/errors.ts';
import { asideFile, writeAside } from '../../compare/aside.ts';
import { outcomeText } from '../../compare/describe.ts';
import { goldenLoss, writeGolden } from '../../compare/golden-files.ts';
import { type GoldenFile, stampFor } from '../../compare/goldens.ts';
import { type Comparison, errorVerdict } from '../../compare/pair.ts';
import { toBitmap } from '../../formats/depth.ts';
import { pngBytes } from '../../formats/png/write.ts';
import { FileSet } from '../../io/file-set.ts';
import { Executor } from '../../outputs/executor.ts';
import { removeFile } from '../../outputs/write.ts';
import { wrongArgument } from '../arguments.ts';
import { pathOf } from '../paths.ts';
import { type Ledger, ledgerOf, type SnapshotState } from './ledger.ts';
import type { GoldenOptions } from './options.ts';
import { type Subject, sharedSubjectOf, subjectOf } from './subject.ts';

/** What vitest tells a matcher. */
interface Context {
  readonly isNot: boolean;
  readonly poll?: boolean;
  readonly task?: Readonly<RunnerTestCase>;
  readonly currentTestName?: string;
  readonly snapshotState?: unknown;
}

interface Match {
  readonly subject: Subject;
  readonly golden: GoldenFile;
  /** The folder of goldens. */
  readonly folder: string;
  /** Its entry in the .snap. A golden of `gridcast test` has none. */
  readonly key?: string;
  /** The file of a golden of `gridcast test`, if it still has its name from before a rename. */
  readonly oldFile?: string;
}

export function toMatchGolden(
  this: Context,
  received: unknown,
  ...args: unknown[]
): Promise<{ pass: boolean; message(): string }> {
  const { isNot, poll, task, currentTestName, snapshotState } = this;
  if (isNot || poll)
    throw misuse(`with ${isNot ? 'not' : 'poll'}`, 'To check that pictures differ, use compare.');
  const ledger = snapshotState ? ledgerOf(snapshotState as SnapshotState, task?.file) : undefined;
  if (!task || !ledger)
    throw misuse('outside a test', 'Call it as await expect(scene).toMatchGolden(), in a test.');
  const [name, options] = readArguments(args);

  const testName = [currentTestName, ...(name ? [name] : [])].join(' > ');
  const match =
    options.snapshots === undefined
      ? ownMatch(received, options, ledger, ledger.claim(task.id, testName))
      : sharedMatch(received, options, ledger);
  const failure = match.then((found) => settle(found, ledger, task));
  // The test lasts until the comparison is over, even if nothing awaits it.
  task.context.onTestFinished(async () => void (await Promise.allSettled([failure])));
  return failure.then((text) => ({ pass: text === undefined, message: () => text ?? '' }));
}

function readArguments(args: readonly unknown[]): [string | undefined, GoldenOptions] {
  const [name, options = {}] = typeof args[0] === 'string' || args.length > 1 ? args : [undefined, ...args];
  if (name !== undefined && typeof name !== 'string')
    throw wrongArgument('toMatchGolden', 'a name', name, 'Give the name first, and then the options.');
  if (!hasKeys(options))
    throw wrongArgument(
      'toMatchGolden',
      'its options in an object',
      options,
      "An example is { shot: 'door' }.",
    );
  if (name !== undefined && options.snapshots !== undefined)
    throw misuse(
      'with both a name and snapshots',
      'Leave out the name: gridcast test names a golden after its scene and shot.',
    );
  return [name, options];
}

function misuse(how: string, remedy: string): GridcastError {
  return new GridcastError({ code: 'wrong-argument', cause: `toMatchGolden cannot be used ${how}`, remedy });
}

async function ownMatch(
  received: unknown,
  options: GoldenOptions,
  { folder, state }: Ledger,
  { key, name }: ReturnType<Ledger['claim']>,
): Promise<Match> {
  const file = join(folder, name);
  const golden: GoldenFile = { name, file, scene: state.testFilePath, role: 'golden', namedBy: 'gridcast' };
  return { subject: await subjectOf(received, options), golden, folder, key };
}

async function sharedMatch(received: unknown, options: GoldenOptions, { runs }: Ledger): Promise<Match> {
  const folder = pathOf("toMatchGolden's snapshots", options.snapshots);
  return { ...(await sharedSubjectOf(received, options, folder, runs)), folder };
}

/** Counts the result, and returns the text of a failure. */
async function settle(
  match: Match,
  ledger: Ledger,
  task: Readonly<RunnerTestCase>,
): Promise<string | undefined> {
  const { subject, golden, folder, key, oldFile } = match;
  const { state } = ledger;
  for (const warning of subject.warnings ?? []) await task.context.annotate(warning, 'warning');
  const comparison: Comparison = await subject
    .compareWith(oldFile ?? golden.file)
    .catch((error) => ({ verdict: errorVerdict(error) }));
  const { verdict } = comparison;
  const isMissing = verdict.status === 'added';
  const mayWrite = state.snapshotUpdateState === 'all' || (state.snapshotUpdateState === 'new' && isMissing);
  const unmoved = unmovedFault(match);
  const loss =
    verdict.status === 'same'
      ? undefined
      : (unmoved ?? goldenLoss(golden, folder, new FileSet(subject.inputs), verdict));
  if (unmoved && !loss) await task.context.annotate(new GridcastError(unmoved).message, 'warning');
  for (const kind of PICTURES) removeFile(asideFile(folder, pictureName(golden, kind)));

  if (verdict.status === 'same') state.matched.increment(task.id);
  else if (mayWrite && !loss) {
    const png = subject.draw(stampFor(golden));
    ledger.writeLater(task.id, () => writeGolden(golden, png, folder, new Executor()));
    state[isMissing ? 'added' : 'updated'].increment(task.id);
  } else {
    state.unmatched.increment(task.id);
    const scene = subject.source && relative('.', subject.source);
    return [
      outcomeText({ name: relative('.', golden.file), scene, ...verdict }, 'test'),
      ...(isMissing ? [] : await writePictures(match, comparison)),
      loss ? new GridcastError(loss).message : 'To accept: vitest -u',
    ].join('\n');
  }
  if (key !== undefined) ledger.list(key);
  return undefined;
}

/** Only `gridcast test` moves goldens. If one of a scene's moved alone, the others would no longer count as renamed. */
function unmovedFault({ golden, folder, oldFile }: Match): Fault | undefined {
  if (oldFile === undefined) return undefined;
  return {
    file: oldFile,
    code: 'orphan-golden',
    cause: 'this golden has its name from before a rename',
    remedy: `To move and update it, run gridcast test on ${golden.scene} with --snapshots ${folder} --update.`,
  };
}

const PICTURES = ['diff', 'actual'] as const;

function pictureName({ name }: GoldenFile, kind: (typeof PICTURES)[number]): string {
  return `failures/${name.replace(/\.png$/, `.${kind}.png`)}`;
}

/** Returns a line that says where each is. Images of different sizes have no diff. */
async function writePictures({ golden, folder }: Match, { drawDiff, actual }: Comparison): Promise<string[]> {
  const pngs = {
    diff: drawDiff && pngBytes(drawDiff(), { role: 'diff' }),
    actual: actual && pngBytes(toBitmap(await actual.pixels())),
  };
  const lines: string[] = [];
  for (const kind of PICTURES) {
    const png = pngs[kind];
    const file = png && (await writeAside(folder, pictureName(golden, kind), png, new Executor()));
    if (file) lines.push(`${kind} image: ${relative('.', file)}`);
  }
  return lines;
}

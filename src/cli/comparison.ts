// What `diff` and `test` share: reports, the printed result and the exit code.

import { extname } from 'node:path';
import { GridcastError, type ListedError, listErrors } from '../base/errors.ts';
import { printable } from '../base/words.ts';
import { originOf, outcomeText, summarize } from '../compare/describe.ts';
import { coverageLines, summarizeCoverage } from '../compare/describe-coverage.ts';
import { Gallery } from '../compare/gallery.ts';
import type { Run } from '../compare/results.ts';
import type { RunContext } from '../compare/run-context.ts';
import { FORMATS, formatByName } from '../importers/formats.ts';
import type { Values } from '../options/option.ts';
import type { REPORTS } from '../options/table.ts';
import { Executor, type Guard } from '../outputs/executor.ts';
import type { Output } from '../outputs/plan.ts';
import { EXPLAINERS } from '../tools/explainers.ts';
import { interruptibly } from './interrupt.ts';
import { EXIT_DIFFERENT, EXIT_ERROR, print, printJson, say, warn } from './messages.ts';

type ReportFlags = Values<typeof REPORTS>;

const REPORT_FORMATS = [
  { flag: 'report', format: 'HTML', extension: '.html' },
  { flag: 'junit', format: 'JUnit XML', extension: '.xml' },
  { flag: 'markdown', format: 'Markdown', extension: '.md' },
] as const;

const NO_ROOM = 'the report has no room for the images of the last failures';

/**
 * While a signal handler is installed, Ctrl-C cannot stop synchronous work such as decoding a texture. So signals are
 * handled only while temporary files exist. If `workersWrite`, that is the whole run.
 */
export async function runComparison(
  flags: ReportFlags,
  workersWrite: boolean,
  compare: (context: RunContext) => Promise<Run>,
): Promise<void> {
  const files = [flags.report, flags.junit, flags.markdown].filter((file) => file !== undefined);
  const reports = files.map(reportAt);
  checkReportFormats(flags);
  const gallery = flags.report === undefined ? undefined : new Gallery();
  let run: Run | undefined;
  let failure: ListedError[] | undefined;
  /** Listens for signals, and keeps the gallery open, until `work` is done. */
  const withGallery = (work: (guard: Guard) => Promise<void>): Promise<void> =>
    interruptibly((signal) => {
      const guarded = (): Promise<void> => work((inner) => inner(signal));
      return gallery ? gallery.open(guarded) : guarded();
    });
  async function report(guard: Guard): Promise<void> {
    if (!run || reports.length === 0) return;
    const { reportOutputs } = await import('../compare/reports/reports.ts');
    await new Executor(guard).write(reportOutputs(run, flags));
  }

  try {
    if (workersWrite) {
      await withGallery(async (guard) => {
        run = await compare({ explainers: EXPLAINERS, reports, gallery, guard, say });
        await report(guard);
      });
    } else {
      run = await compare({ explainers: EXPLAINERS, reports, gallery, guard: interruptibly, say });
      if (gallery?.overflowed) run = { ...run, warnings: [...(run.warnings ?? []), NO_ROOM] };
      if (reports.length > 0) await withGallery(report);
    }
  } catch (error) {
    failure = listErrors(error);
    throw error;
  } finally {
    // Print after the signal handlers are removed, so that Ctrl-C can end a write that is blocked on a full pipe.
    if (run) printRun(run, flags, failure);
  }
  if (reports.length > 0) say(`wrote ${files.join(', ')}`);
}

/** Protects inputs from a slip such as `--report scenes/*.yaml`, where the first scene would become the report. */
function reportAt(file: string): Output {
  const format = formatByName(file);
  if (file !== '-' && !format?.isSearched && !format?.isExclusive && format !== FORMATS.image)
    return { file, role: 'report', namedBy: 'user' };
  throw new GridcastError({
    file,
    code: 'wrong-extension',
    cause: `a report cannot take the name of ${file === '-' ? 'standard output' : 'a scene or an image'}`,
    remedy: 'Give it a file of its own, such as report.html, junit.xml or summary.md.',
  });
}

/** Catches a slip such as `--report summary.md`, which would fill a Markdown file with HTML. */
function checkReportFormats(flags: ReportFlags): void {
  for (const { flag, format } of REPORT_FORMATS) {
    const file = flags[flag];
    const meant = REPORT_FORMATS.find(({ extension }) => extension === extname(file ?? '').toLowerCase());
    if (!meant || meant.flag === flag) continue;
    throw new GridcastError({
      file,
      code: 'wrong-extension',
      option: flag,
      cause: `--${flag} writes ${format}, but this file's name ends with ${meant.extension}`,
      remedy: `Use --${meant.flag} for ${meant.format}, or change the name.`,
    });
  }
}

/** `failure` is an error that came after the comparison, such as a report that could not be written. */
function printRun(run: Run, { json }: ReportFlags, failure?: readonly ListedError[]): void {
  const { worlds, outcomes, command, accept, coverage, warnings = [] } = run;
  const errors = outcomes.flatMap((outcome) =>
    outcome.status === 'error' ? [outcome.message, ...originOf(outcome).map(printable)].join('\n  ') : [],
  );
  const areAllSame = outcomes.every(({ status }) => status === 'same');
  const passed = !worlds && areAllSame && coverage?.passed !== false;
  if (!passed) process.exitCode = errors.length > 0 ? EXIT_ERROR : EXIT_DIFFERENT;
  for (const message of [...warnings, ...errors]) warn(message);

  if (json) {
    const withoutPictures = <Shown extends { pictures?: unknown }>({ pictures: _, ...rest }: Shown) => rest;
    const changedWorlds = worlds?.map((world) => ({
      ...withoutPictures(world),
      changes: world.changes.map(withoutPictures),
    }));
    printJson({
      passed: passed && !failure,
      errors: failure,
      ...run,
      worlds: changedWorlds,
      outcomes: outcomes.map(withoutPictures),
      coverage: coverage && { ...coverage, scenes: coverage.scenes.map(({ map: _, ...scene }) => scene) },
    });
    return;
  }
  const lines = [...(worlds ?? []), ...outcomes]
    .filter((outcome) =>
      outcome.status === 'same' ? (outcome.difference ?? outcome.fit) : outcome.status !== 'error',
    )
    .map((outcome) => outcomeText(outcome, command));
  const summary = summarize(run);
  const totals = coverage ? [...coverageLines(coverage), summary, summarizeCoverage(coverage)] : [summary];
  print([...lines, ...totals, ...(accept ? [`To accept: ${printable(accept)}`] : [])].join('\n'));
}

// Runs a comparison and writes its reports, for the commands and the API.

import { extname } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { FORMATS, formatByName } from '../importers/formats.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import type { REPORT_FILES } from '../options/table.ts';
import { Executor, type Guard } from '../outputs/executor.ts';
import type { Output } from '../outputs/plan.ts';
import { Gallery } from './gallery.ts';
import type { Run } from './results.ts';
import type { RunContext } from './run-context.ts';

type ReportFiles = Values<typeof REPORT_FILES>;

const REPORT_FORMATS = [
  { flag: 'report', format: 'HTML', extension: '.html' },
  { flag: 'junit', format: 'JUnit XML', extension: '.xml' },
  { flag: 'markdown', format: 'Markdown', extension: '.md' },
] as const;

const NO_ROOM = 'the report has no room for the images of the last failures';

/**
 * While a signal handler is installed, Ctrl-C cannot stop synchronous work such as decoding a texture. So the context's
 * guard is used only while temporary files exist. If `workersWrite`, that is the whole run.
 */
export async function runWithReports(
  files: ReportFiles,
  context: RunContext,
  compare: (context: RunContext) => Promise<Run>,
  workersWrite = false,
): Promise<Run> {
  const reports = reportNames(files).map(reportAt);
  checkReportFormats(files);
  const { guard = (work) => work() } = context;
  const gallery = files.report === undefined ? undefined : new Gallery();
  /** Listens for signals, and keeps the gallery open, until `work` is done. */
  const withGallery = (work: (guard: Guard) => Promise<Run>): Promise<Run> =>
    guard((signal) => {
      const guarded = (): Promise<Run> => work((inner) => inner(signal));
      return gallery ? gallery.open(guarded) : guarded();
    });
  async function report(run: Run, guard: Guard): Promise<Run> {
    if (reports.length === 0) return run;
    const { reportOutputs } = await import('./reports/reports.ts');
    await new Executor(guard).write(reportOutputs(run, files));
    return run;
  }

  if (workersWrite)
    return withGallery(async (guard) =>
      report(await compare({ ...context, reports, gallery, guard }), guard),
    );
  let run = await compare({ ...context, reports, gallery });
  if (gallery?.overflowed) run = { ...run, warnings: [...(run.warnings ?? []), NO_ROOM] };
  return reports.length === 0 ? run : withGallery((guard) => report(run, guard));
}

export function reportNames({ report, junit, markdown }: ReportFiles): string[] {
  return [report, junit, markdown].filter((file) => file !== undefined);
}

/** A run's pictures are temporary files, which are gone once the reports are written. */
export function withoutPictures(run: Run): Run {
  const { worlds, outcomes, coverage } = run;
  const bare = <Shown extends { pictures?: unknown }>({ pictures: _, ...rest }: Shown): Shown =>
    rest as Shown;
  return {
    ...run,
    ...(worlds && { worlds: worlds.map((world) => ({ ...bare(world), changes: world.changes.map(bare) })) }),
    outcomes: outcomes.map(bare),
    ...(coverage && {
      coverage: { ...coverage, scenes: coverage.scenes.map(({ map: _, ...scene }) => scene) },
    }),
  };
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
function checkReportFormats(files: ReportFiles): void {
  for (const { flag, format } of REPORT_FORMATS) {
    const file = files[flag];
    const meant = REPORT_FORMATS.find(({ extension }) => extension === extname(file ?? '').toLowerCase());
    if (!meant || meant.flag === flag) continue;
    throw new GridcastError({
      file,
      code: 'wrong-extension',
      option: flag,
      cause: `${named(flag)} writes ${format}, but this file's name ends with ${meant.extension}`,
      remedy: `Use ${named(meant.flag)} for ${meant.format}, or change the name.`,
    });
  }
}

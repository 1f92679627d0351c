// What `diff` and `test` share: reports, the printed result and the exit code.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { summarize } from '../compare/describe.ts';
import type { Run, RunContext } from '../compare/results.ts';
import { outcomeText } from '../compare/run-text.ts';
import { GridcastError } from '../errors.ts';
import { explainingFailure } from '../files/system-error.ts';
import { IMAGE_EXTENSIONS } from '../image/decode.ts';
import { isSceneFile } from '../scene/extensions.ts';
import { counted, printable } from '../words.ts';
import type { ReportFlags } from './flags.ts';
import { interruptibly } from './interrupt.ts';
import { DIFFERENT, print, printJson, say, TROUBLE } from './messages.ts';

export async function runComparison(
  flags: ReportFlags,
  writesPictures: boolean,
  compare: (context: RunContext) => Promise<Run>,
): Promise<void> {
  const reports = [flags.report, flags.junit, flags.markdown].filter((file) => file !== undefined);
  for (const file of reports) checkReportName(file);

  let run: Run | undefined;
  async function work(signal?: AbortSignal): Promise<void> {
    const gallery =
      flags.report && explainingFailure(tmpdir(), 'write', () => mkdtempSync(join(tmpdir(), 'gridcast-')));
    try {
      run = await compare({ reports, gallery, signal, say });
      if (reports.length > 0) (await import('../compare/reports/reports.ts')).writeReports(run, flags);
    } finally {
      if (gallery) rmSync(gallery, { recursive: true, force: true });
    }
  }
  try {
    await (writesPictures || reports.length > 0 ? interruptibly(work) : work());
  } finally {
    // Only now, since a signal that is being listened for cannot end a wait on a full pipe.
    if (run) printRun(run, flags);
  }
  if (reports.length > 0) say(`wrote ${reports.join(', ')}`);
}

/** In `--report scenes/*.yaml`, the first scene is taken for the report's name. */
function checkReportName(file: string): void {
  if (file !== '-' && !isSceneFile(file) && !IMAGE_EXTENSIONS.includes(extname(file).toLowerCase())) return;
  throw new GridcastError({
    file,
    cause: `a report cannot take the name of ${file === '-' ? 'standard output' : 'a scene or an image'}`,
    remedy: 'Give it a file of its own, such as report.html, junit.xml or summary.md.',
  });
}

function printRun(run: Run, { json, update }: ReportFlags & { update?: boolean }): void {
  const { outcomes, command, accept } = run;
  const errors = outcomes.flatMap((outcome) => (outcome.status === 'error' ? [outcome.message] : []));
  const passed = outcomes.every(({ status }) => status === 'same');
  if (!passed) process.exitCode = errors.length > 0 ? TROUBLE : DIFFERENT;
  for (const message of errors) say(message);

  if (json) {
    printJson({ passed, ...run, outcomes: outcomes.map(({ pictures: _, ...outcome }) => outcome) });
    return;
  }
  const lines = outcomes
    .filter((outcome) => (outcome.status === 'same' ? outcome.difference : outcome.status !== 'error'))
    .map((outcome) => outcomeText(outcome, command));
  // A golden that has just been written counts as the same, which it was not.
  const summary = update && passed ? `${counted(outcomes.length, 'golden')} now up to date` : summarize(run);
  print([...lines, summary, ...(accept ? [`To accept: ${printable(accept)}`] : [])].join('\n'));
}

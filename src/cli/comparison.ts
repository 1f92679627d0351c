// What `diff` and `test` share: reports, the printed result and the exit code.

import { type ListedError, listErrors } from '../base/errors.ts';
import { RepeatedErrors } from '../base/repeated-errors.ts';
import { printable } from '../base/words.ts';
import { originOf, outcomeText, summarize } from '../compare/describe.ts';
import { coverageLines, summarizeCoverage } from '../compare/describe-coverage.ts';
import { reportNames, runWithReports, withoutPictures } from '../compare/reporting.ts';
import type { Run } from '../compare/results.ts';
import type { RunContext } from '../compare/run-context.ts';
import type { Values } from '../options/option.ts';
import type { REPORTS } from '../options/table.ts';
import { EXPLAINERS } from '../tools/explainers.ts';
import { interruptibly } from './interrupt.ts';
import { EXIT_DIFFERENT, EXIT_ERROR, print, printJson, say, warn } from './messages.ts';

type ReportFlags = Values<typeof REPORTS>;

/** `workersWrite` is as in `runWithReports`. */
export async function runComparison(
  flags: ReportFlags,
  workersWrite: boolean,
  compare: (context: RunContext) => Promise<Run>,
): Promise<void> {
  let run: Run | undefined;
  let failure: ListedError[] | undefined;
  /** The result is printed even if a report cannot be written. */
  async function compareAndKeep(context: RunContext): Promise<Run> {
    run = await compare(context);
    return run;
  }
  try {
    const context = { explainers: EXPLAINERS, guard: interruptibly, say };
    run = await runWithReports(flags, context, compareAndKeep, workersWrite);
  } catch (error) {
    failure = listErrors(error);
    throw error;
  } finally {
    // Print after the signal handlers are removed, so that Ctrl-C can end a write that is blocked on a full pipe.
    if (run) printRun(run, flags, failure);
  }
  const files = reportNames(flags);
  if (files.length > 0) say(`wrote ${files.join(', ')}`);
}

/** `failure` is an error that came after the comparison, such as a report that could not be written. */
function printRun(run: Run, { json }: ReportFlags, failure?: readonly ListedError[]): void {
  const { worlds, outcomes, command, accept, coverage, warnings = [] } = run;
  const repeated = new RepeatedErrors();
  const errors = outcomes
    .filter((outcome) => outcome.status === 'error')
    .map(
      (outcome) =>
        repeated.lineFor(outcome.name, outcome.errors) ??
        [outcome.message, ...originOf(outcome).map(printable)].join('\n  '),
    );
  const areAllSame = outcomes.every(({ status }) => status === 'same');
  const passed = !worlds && areAllSame && coverage?.passed !== false;
  if (!passed) process.exitCode = errors.length > 0 ? EXIT_ERROR : EXIT_DIFFERENT;
  for (const message of [...warnings, ...errors]) warn(message);

  if (json) {
    printJson({ passed: passed && !failure, errors: failure, ...withoutPictures(run) });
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

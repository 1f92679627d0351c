import { describeOutcome, failuresOf, statusWord } from '../describe.ts';
import type { Outcome, Run } from '../results.ts';
import { escaped } from './markup.ts';

/** One suite, with a case for each picture. Nothing is timed, but some readers insist on `time`. */
export function* junitReport(run: Run): Generator<string> {
  const failures = failuresOf(run);
  const errors = failures.filter(({ status }) => status === 'error').length;
  const name = `gridcast ${run.command}`;
  const totals = `tests="${run.outcomes.length}" failures="${failures.length - errors}" errors="${errors}"`;

  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites name="${name}" ${totals} time="0">\n`;
  yield `  <testsuite name="${name}" ${totals} skipped="0" time="0">\n`;
  for (const outcome of run.outcomes) yield testCase(outcome, run);
  const warnings = (run.warnings ?? []).map((warning) => `warning: ${escaped(warning)}\n`);
  if (warnings.length > 0) yield `    <system-err>${warnings.join('')}</system-err>\n`;
  yield '  </testsuite>\n</testsuites>\n';
}

function testCase(outcome: Outcome, { command, expected }: Run): string {
  // GitLab drops a case whose class and name it has seen, so the class tells one job's runs apart.
  const start = `    <testcase classname="${escaped(expected)}" name="${escaped(outcome.name)}" time="0"`;
  if (outcome.status === 'same') return `${start}/>\n`;

  // Some readers show only the message, and GitLab only the body.
  const lines = describeOutcome(outcome, command).map(escaped);
  const tag = outcome.status === 'error' ? 'error' : 'failure';
  const attributes = `type="${statusWord(outcome.status, command)}" message="${lines[0]}"`;
  return `${start}>\n      <${tag} ${attributes}>${lines.join('\n')}</${tag}>\n    </testcase>\n`;
}

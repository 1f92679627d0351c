import { describeOutcome, failuresOf, statusWord, warningsOf } from '../describe.ts';
import { coverageLines, summarizeCoverage } from '../describe-coverage.ts';
import type { Coverage, Outcome, Run } from '../results.ts';
import { escaped } from './markup.ts';

/** One suite, with a test case for each image. Nothing is timed, but some readers require `time`. */
export function* junitReport(run: Run): Generator<string> {
  const failures = failuresOf(run);
  const errors = failures.filter(({ status }) => status === 'error').length;
  const name = `gridcast ${run.command}`;
  const cases = [...(run.worlds ?? []), ...run.outcomes];
  const tests = cases.length + (run.coverage ? 1 : 0);
  const failed = failures.length - errors + (run.coverage?.passed === false ? 1 : 0);
  const totals = `tests="${tests}" failures="${failed}" errors="${errors}"`;

  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites name="${name}" ${totals} time="0">\n`;
  yield `  <testsuite name="${name}" ${totals} skipped="0" time="0">\n`;
  for (const outcome of cases) yield testCase(outcome, run);
  if (run.coverage) yield coverageCase(run.coverage, run);
  const warnings = warningsOf(run).map((warning) => `warning: ${escaped(warning)}\n`);
  if (warnings.length > 0) yield `    <system-err>${warnings.join('')}</system-err>\n`;
  yield '  </testsuite>\n</testsuites>\n';
}

function testCase(outcome: Outcome, { command, expected }: Run): string {
  // GitLab drops a case whose class and name it has seen, so the class tells one job's runs apart.
  const name = outcome.status === 'edited' ? `${outcome.name}, world` : outcome.name;
  const file = outcome.scene === undefined ? '' : ` file="${escaped(outcome.scene)}"`;
  const start = `    <testcase classname="${escaped(expected)}" name="${escaped(name)}"${file} time="0"`;
  if (outcome.status === 'same') return `${start}/>\n`;

  // Some readers show only the message, and GitLab only the body.
  const lines = describeOutcome(outcome, command).map(escaped);
  const tag = outcome.status === 'error' ? 'error' : 'failure';
  const attributes = `type="${statusWord(outcome.status, command)}" message="${lines[0]}"`;
  return `${start}>\n      <${tag} ${attributes}>${lines.join('\n')}</${tag}>\n    </testcase>\n`;
}

function coverageCase(coverage: Coverage, { expected }: Run): string {
  const summary = summarizeCoverage(coverage);
  const text = [summary, ...coverageLines(coverage)].map(escaped).join('\n');
  const body = coverage.passed
    ? `<system-out>${text}</system-out>`
    : `<failure type="coverage" message="${summary}">${text}</failure>`;
  return `    <testcase classname="${escaped(expected)}" name="coverage" time="0">\n      ${body}\n    </testcase>\n`;
}

// The Markdown report. User text goes only in code spans and blocks, where GitHub makes no links, mentions or emoji of
// it.

import { counted, grouped, printable } from '../../base/words.ts';
import { describeOutcome, failuresOf, resultOf, summarize, warningsOf } from '../describe.ts';
import { coverageAdvice, describeShares, shotLines, summarizeCoverage } from '../describe-coverage.ts';
import type { Outcome, Run, SceneCoverage } from '../results.ts';

/** GitHub refuses a comment of more than 65,536 characters. These leave room for headings and counts. */
const MOST_BYTES = 56_000;
const MOST_WARNING_BYTES = 8000;
/** The failures share the room for their details, but each may have this much. */
const LEAST_DETAIL_BYTES = 2000;

const ICONS = { passed: '✅', failed: '❌', 'found differences': '🔍' };

export function* markdownReport(run: Run): Generator<string> {
  const failures = failuresOf(run);
  const result = resultOf(run);
  const fits = budget(MOST_BYTES);
  yield* introduction(run).filter(fits);
  // Warnings have room of their own, so that neither list crowds the other out.
  const warnings = warningsOf(run).map((warning) => `- ${code(warning)}\n`);
  if (warnings.length > 0) {
    yield `⚠️ **${counted(warnings.length, 'warning')}**\n\n`;
    yield* list(warnings, budget(MOST_WARNING_BYTES));
    if (failures.length > 0)
      yield `\n${ICONS[result]} **${counted(failures.length, result === 'failed' ? 'failure' : 'difference')}**\n\n`;
  }
  const detailBytes = Math.max(MOST_BYTES / (failures.length + 1), LEAST_DETAIL_BYTES);
  yield* list(
    failures.map((failure) => listItem(failure, run.command, detailBytes)),
    fits,
  );
  if (run.updates?.length) {
    yield `\n**${counted(run.updates.length, 'update')}**\n\n`;
    yield* list(
      run.updates.map((update) => codeBlock(update.split('\n'), '')),
      fits,
    );
  }
  if (!run.coverage) return;
  yield `\n${run.coverage.passed ? '' : '❌ '}**${summarizeCoverage(run.coverage)}**\n\n`;
  yield* list(run.coverage.scenes.map(coverageItem), fits);
}

function coverageItem(scene: SceneCoverage): string {
  const [advice, lines] = [coverageAdvice(scene), shotLines(scene)];
  const shots = lines.length > 0 ? codeBlock(firstLines(lines, MOST_BYTES / 2), '  ') : '';
  return `- ${code(scene.scene)} ${describeShares(scene)}${advice ? `. ${advice}` : ''}\n${shots}`;
}

/** Returns a function that says whether a text still fits, and subtracts its size if it does. */
function budget(bytes: number): (text: string) => boolean {
  let room = bytes;
  return (text) => {
    const length = Buffer.byteLength(text);
    if (length > room) return false;
    room -= length;
    return true;
  };
}

function* list(items: readonly string[], fits: (text: string) => boolean): Generator<string> {
  const shown = items.filter(fits);
  yield* shown;
  const omitted = items.length - shown.length;
  if (omitted > 0) yield `\n…and ${grouped(omitted)} more, which do not fit in a comment.\n`;
}

function introduction(run: Run): string[] {
  const result = resultOf(run);
  const parts = [
    `### ${ICONS[result]} gridcast ${run.command} ${result}\n\n`,
    `**${summarize(run)}.** Expected ${code(run.expected)}, actual ${code(run.actual)}.\n\n`,
  ];
  if (result === 'failed' && run.accept)
    parts.push(`To accept the changes:\n\n${codeBlock([run.accept], '')}\n`);
  return parts;
}

function listItem(outcome: Outcome, command: Run['command'], detailBytes: number): string {
  const lines = describeOutcome(outcome, command);
  // An error's first line quotes the user. The other verdicts are all our own words.
  const [verdict, ...details] = outcome.status === 'error' ? ['error', ...lines] : lines;
  return `- ${code(outcome.name)} ${verdict}\n${details.length > 0 ? codeBlock(firstLines(details, detailBytes), '  ') : ''}`;
}

/** As many lines as fit in an indented block, and then a count of the others. */
function firstLines(lines: readonly string[], bytes: number): readonly string[] {
  const fits = budget(bytes);
  const end = lines.findIndex((line) => !fits(`  ${printable(line)}\n`));
  return end < 0 ? lines : [...lines.slice(0, end), `…and ${counted(lines.length - end, 'more line')}`];
}

/** Padding spaces, which renderers strip, separate the fence from a backtick at either end of the text. */
function code(text: string): string {
  const fence = fenceFor(text, 1);
  const space = /^[` ]|[` ]$|^$/.test(text) ? ' ' : '';
  return fence + space + printable(text) + space + fence;
}

function codeBlock(lines: readonly string[], indent: string): string {
  const fence = fenceFor(lines.join('\n'), 3);
  return [`${fence}text`, ...lines.map(printable), fence].map((line) => `${indent}${line}\n`).join('');
}

/** More backticks than the text has in a row. */
function fenceFor(text: string, least: number): string {
  const runs: string[] = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), least));
}

// Results in words, the same for the terminal and for every report.

import { counted, dimensions, grouped, printable, rounded } from '../../core/words.ts';
import { summarizeCoverage } from './describe-coverage.ts';
import type { Difference, Outcome, Run } from './results.ts';

type Status = Outcome['status'];
type Command = Run['command'];

/** Most urgent first. */
const STATUSES: readonly Status[] = ['error', 'changed', 'resized', 'unequal', 'added', 'removed', 'same'];

/** Lines for a person: the verdict, then what changed in the world or the rest of an error. */
export function describeOutcome(outcome: Outcome, command: Command): string[] {
  const [headline, ...details] = explain(outcome, command);
  const word = statusWord(outcome.status, command);
  return [headline ? `${word}: ${headline}` : word, ...details].map(printable);
}

/** One line, as in "12 goldens: 2 changed, 1 missing, 9 same". */
export function summarize(run: Run): string {
  const noun = run.outcomes.some(({ status }) => status === 'unequal') ? 'file' : 'picture';
  const total = counted(run.outcomes.length, run.command === 'test' ? 'golden' : noun);
  const parts = tally(run).map(({ label }) => label);
  return parts.length > 0 ? `${total}: ${parts.join(', ')}` : total;
}

/** How often each status occurs, leaving out those that do not. */
export function tally({ outcomes, command }: Run): { status: Status; label: string }[] {
  return STATUSES.flatMap((status) => {
    const count = outcomes.filter((outcome) => outcome.status === status).length;
    const label =
      status === 'error' ? counted(count, 'error') : `${grouped(count)} ${statusWord(status, command)}`;
    return count > 0 ? [{ status, label }] : [];
  });
}

/** All but the passes, most urgent first, and otherwise in the run's order. */
export function failuresOf({ outcomes }: Run): Outcome[] {
  return outcomes
    .filter(({ status }) => status !== 'same')
    .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
}

export function statusWord(status: Status, command: Command): string {
  if (command === 'test' && status === 'added') return 'missing';
  if (command === 'test' && status === 'removed') return 'obsolete';
  return status;
}

/** Never rounds a few pixels to none, or most to all. */
export function percent(share: number): string {
  if (share > 0 && share < 0.0001) return '<0.01%';
  if (share < 1 && share > 0.9999) return '>99.99%';
  return `${rounded(share * 100, 2)}%`;
}

function explain(outcome: Outcome, command: Command): string[] {
  switch (outcome.status) {
    case 'same': {
      if (!outcome.difference?.pixels) return [];
      return [`within the allowance, ${measure(outcome.difference)}`, ...changes(outcome.difference)];
    }
    case 'changed':
      return [measure(outcome.difference), ...changes(outcome.difference)];
    case 'resized':
      return [`expected ${dimensions(outcome.expectedSize)}, actual ${dimensions(outcome.actualSize)}`];
    case 'unequal': {
      const sizes = `expected ${counted(outcome.expectedBytes, 'byte')}, actual ${grouped(outcome.actualBytes)}`;
      return [`the bytes differ, first at offset ${grouped(outcome.offset)} (${sizes})`];
    }
    case 'added':
      return [command === 'test' ? 'there is no golden yet' : 'only on the actual side'];
    case 'removed':
      return [command === 'test' ? 'no scene draws this golden' : 'only on the expected side'];
    case 'error':
      return outcome.message.split('\n');
  }
}

function measure({ pixels, share, largest, bitDepth, bounds }: Difference): string {
  const levels = `${grouped(largest)} of ${grouped((1 << bitDepth) - 1)}`;
  const box = bounds ? `, in ${dimensions(bounds)} at (${bounds.x}, ${bounds.y})` : '';
  return `${grouped(pixels)} px (${percent(share)}), largest difference ${levels}${box}`;
}

function changes(difference: Difference): string[] {
  return (difference.changes ?? []).map(({ what, pixels }) => `${what}: ${grouped(pixels)} px`);
}

/** A name and its verdict, with any details indented below. */
export function outcomeText(outcome: Outcome, command: Run['command']): string {
  return `${printable(outcome.name)}: ${describeOutcome(outcome, command).join('\n  ')}`;
}

/** Every failure of a run in words. Empty where it passed. */
export function describeFailures(run: Run): string {
  const lines = failuresOf(run).map((outcome) => outcomeText(outcome, run.command));
  if (run.coverage?.passed === false) lines.push(summarizeCoverage(run.coverage));
  return lines.join('\n');
}

import { printable } from '../../core/words.ts';
import { describeOutcome, failuresOf } from './describe.ts';
import type { Outcome, Run } from './results.ts';

/** A name and its verdict, with any details indented below. */
export function outcomeText(outcome: Outcome, command: Run['command']): string {
  return `${printable(outcome.name)}: ${describeOutcome(outcome, command).join('\n  ')}`;
}

/** Every failure of a run in words. Empty where it passed. */
export function describeFailures(run: Run): string {
  return failuresOf(run)
    .map((outcome) => outcomeText(outcome, run.command))
    .join('\n');
}

// Results in words, the same for the terminal and for every report.

import { counted, dimensions, grouped, printable, rounded } from '../base/words.ts';
import { summarizeCoverage } from './describe-coverage.ts';
import { describeDiagnosis } from './diagnosis.ts';
import type { Difference, Outcome, Run, WorldChange } from './results.ts';

type Status = Outcome['status'];
type Command = Run['command'];

/** Most urgent first. */
const STATUSES: readonly Status[] = [
  'error',
  'edited',
  'changed',
  'inconclusive',
  'resized',
  'unequal',
  'added',
  'removed',
  'same',
];

/** The verdict in one line, followed by what changed or by the rest of an error message. */
export function describeOutcome(outcome: Outcome, command: Command): string[] {
  const [headline, ...details] = explain(outcome, command);
  const word = statusWord(outcome.status, command);
  const diagnosis =
    outcome.status === 'same' || outcome.status === 'changed' || outcome.status === 'inconclusive'
      ? describeDiagnosis(outcome)
      : [];
  // A golden's notes are about its release or its record, which matters more than where its pixels differ.
  const lines = command === 'test' ? [...diagnosis, ...details] : [...details, ...diagnosis];
  const origin = originOf(outcome);
  // An error's remedy stays with its cause.
  const body = outcome.status === 'error' ? [...lines, ...origin] : [...origin, ...lines];
  return [headline ? `${word}: ${headline}` : word, ...body].map(printable);
}

/** The lines that say where a golden comes from. */
export function originOf({ name, scene = name, renamedFrom, resembles }: Outcome): string[] {
  const lines = scene === name ? [] : [`scene: ${scene}`];
  if (renamedFrom !== undefined) lines.push(`renamed, so it is compared with ${renamedFrom}`);
  if (!resembles) return lines;
  const [verdict, ...details] = describeOutcome(resembles, 'test');
  return [
    ...lines,
    `perhaps renamed; compared with ${resembles.name}: ${verdict}`,
    ...details.map((line) => `  ${line}`),
  ];
}

/** One line, as in "12 goldens: 2 changed, 1 missing, 9 same". */
export function summarize(run: Run): string {
  // A golden that was just written has the status `same`, so the usual summary would be misleading.
  if (run.updates && failuresOf(run).length === 0)
    return `${counted(run.outcomes.length, 'golden')} now up to date`;
  const noun = run.outcomes.some(({ status }) => status === 'unequal') ? 'file' : 'image';
  const total = counted(run.outcomes.length, run.command === 'test' ? 'golden' : noun);
  const parts = tally({ ...run, worlds: undefined }).map(({ label }) => label);
  const summary = parts.length > 0 ? `${total}: ${parts.join(', ')}` : total;
  return run.worlds ? `${worldsLabel(run)}; ${summary}` : summary;
}

/** A report's headline. Differences are what `diff` is asked to find, so only an error makes it fail. */
export function resultOf(run: Run): 'passed' | 'failed' | 'found differences' {
  const failures = failuresOf(run);
  if (failures.length === 0) return run.coverage?.passed === false ? 'failed' : 'passed';
  return run.command === 'diff' && failures[0].status !== 'error' ? 'found differences' : 'failed';
}

/** How often each status occurs, leaving out those that do not. */
export function tally(run: Run): { status: Status; label: string }[] {
  const { outcomes, command } = run;
  return STATUSES.flatMap((status) => {
    if (status === 'edited' && run.worlds) return [{ status, label: worldsLabel(run) }];
    const count = outcomes.filter((outcome) => outcome.status === status).length;
    const word = status === 'same' && run.updates ? 'up to date' : statusWord(status, command);
    const label = status === 'error' ? counted(count, 'error') : `${grouped(count)} ${word}`;
    return count > 0 ? [{ status, label }] : [];
  });
}

function worldsLabel({ worlds = [] }: Run): string {
  const changes = counted(worlds.flatMap((world) => world.changes).length, 'change');
  return `${changes} to ${worlds.length === 1 ? 'the world' : counted(worlds.length, 'world')}`;
}

/** Every outcome that is not a pass, most urgent first and otherwise in the run's order. */
export function failuresOf({ worlds = [], outcomes }: Run): Outcome[] {
  return [...worlds, ...outcomes]
    .filter(({ status }) => status !== 'same')
    .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
}

export function statusWord(status: Status, command: Command): string {
  if (command === 'test' && status === 'added') return 'missing';
  if (command === 'test' && status === 'removed') return 'obsolete';
  return status;
}

/** A share that is not exactly 0 or 1 is never shown as 0% or 100%. */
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
    case 'inconclusive':
      return outcome.difference ? [measure(outcome.difference), ...changes(outcome.difference)] : [];
    case 'edited':
      return [
        counted(outcome.changes.length, 'change'),
        ...outcome.changes.flatMap((change, index) => {
          const [number, line, hint] = [`${index + 1}. `, sourceLine(change), viewingHint(change)];
          return [
            number + (line ? `${line}: ` : '') + change.what,
            ...(hint ? [' '.repeat(number.length) + hint] : []),
          ];
        }),
      ];
    case 'resized':
      return [`expected ${dimensions(outcome.expectedSize)}, actual ${dimensions(outcome.actualSize)}`];
    case 'unequal': {
      if (outcome.reason) return [outcome.reason];
      const sizes = `expected ${counted(outcome.expectedBytes, 'byte')}, actual ${grouped(outcome.actualBytes)}`;
      return [`the bytes differ, first at offset ${grouped(outcome.offset)} (${sizes})`];
    }
    case 'added':
      return [command === 'test' ? 'there is no golden yet' : 'only on the actual side'];
    case 'removed':
      if (outcome.renamedTo) return ['it was renamed, and is compared under its new name', outcome.renamedTo];
      return [command === 'test' ? 'no scene renders this golden' : 'only on the expected side'];
    case 'error':
      return outcome.message.split('\n');
  }
}

/** As in "level.yaml:12". What was removed has only its old line. */
export function sourceLine({ expected, actual = expected }: WorldChange): string | undefined {
  return actual && `${actual.file}:${actual.line}`;
}

/** The flags for a view of a change that the shots do not show well. */
export function viewingHint({ seenIn, view }: WorldChange): string | undefined {
  if (!view) return seenIn?.length === 0 ? 'no shot shows it, and no view was found that does' : undefined;
  const { x, y, z, angle, pitch } = view.pose;
  const pose = [x, y, angle, z].filter((value) => value !== undefined);
  // A flag that is left out keeps the scene's own value, so zeros are printed too.
  const flags = `--pose ${pose.join()} --pitch ${pitch} --time ${view.time}`;
  return `${seenIn?.length ? 'the shots barely show it' : 'no shot shows it'}; see ${flags}`;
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

/** The run's warnings, each on one line with its remedy. */
export function warningsOf({ warnings = [] }: Run): string[] {
  return warnings.map((warning) => warning.replaceAll('\n  ', ' '));
}

/** Every failure of a run in words. Empty where it passed. */
export function describeFailures(run: Run): string {
  const lines = failuresOf(run).map((outcome) => outcomeText(outcome, run.command));
  if (run.coverage?.passed === false) lines.push(summarizeCoverage(run.coverage));
  return lines.join('\n');
}

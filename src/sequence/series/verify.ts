import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { GridcastError } from '../../base/errors.ts';
import { entryAt, statOf } from '../../io/identity.ts';
import { explainingFailure } from '../../io/system-error.ts';
import { named } from '../../options/names.ts';
import { CLOSING, isReplaceable } from '../../outputs/ownership.ts';
import type { ProducedOutput } from '../../outputs/plan.ts';
import { indicesOf } from '../frames.ts';
import { describeExtras, findExtras } from './extras.ts';
import { claimedStamp, type Flaw, flawAt } from './flaws.ts';
import { frameFile, framePattern } from './frame-names.ts';
import type { Numbered } from './series.ts';

/** Checks at the end of a run that no other run or program has replaced or removed its files. */
export function confirmSeries(numbered: Numbered): void {
  const { role, names, part, fingerprintAt } = numbered;
  for (const index of indicesOf(part)) {
    const file = frameFile(names, index);
    if (claimedStamp(file, index, numbered.table)?.fingerprint === fingerprintAt(index)) continue;
    if (!flawAt(numbered, index)) continue;
    throw new GridcastError({
      file,
      code: 'changed-during-run',
      cause: `something else ${statOf(file) ? 'replaced' : 'removed'} this ${role} during the run`,
      remedy: `Give each sequence a folder or a name of its own, and run again with ${named('resume')}.`,
    });
  }
}

/** Collects increasing numbers into ranges, written as `--range` takes them. */
class Ranges {
  private readonly ranges: [first: number, last: number][] = [];

  add(index: number): void {
    const latest = this.ranges.at(-1);
    if (latest?.[1] === index - 1) latest[1] = index;
    else this.ranges.push([index, index]);
  }

  toString(): string {
    return this.ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(' ');
  }
}

/** Verifying yields to the event loop this often, so that it can be interrupted. */
const FRAMES_PER_PAUSE = 64;

/** A line for each kind of flaw that the part's files have, and one for files beyond the sequence's end. */
export async function verifySeries(
  numbered: Numbered,
  onFrame: () => void,
  signal?: AbortSignal,
): Promise<string[]> {
  const { names, total, part } = numbered;
  const flawed = new Map<Flaw, Ranges>();
  for (const index of indicesOf(part)) {
    if (index % FRAMES_PER_PAUSE === 0) await new Promise(setImmediate);
    signal?.throwIfAborted();
    const flaw = flawAt(numbered, index);
    onFrame();
    if (!flaw) continue;
    if (!flawed.has(flaw)) flawed.set(flaw, new Ranges());
    flawed.get(flaw)?.add(index);
  }
  const lines = [...flawed].map(([flaw, ranges]) => `${flaw} ${framePattern(names)}: ${ranges}`);
  const extras = findExtras(names, total);
  return extras ? [...lines, `extra ${describeExtras(extras)}`] : lines;
}

export function isStale(line: string): boolean {
  return line.startsWith('stale ');
}

/** A line if the file is not, byte for byte, what a run would write, or what an earlier version wrote. */
export function verifySidecar(sidecar: ProducedOutput): string[] {
  const { produceEarlier } = sidecar;
  let flaw = sidecarFlaw(sidecar);
  if (flaw && produceEarlier) flaw = sidecarFlaw({ ...sidecar, produce: produceEarlier });
  return flaw ? [`${flaw} ${sidecar.file}`] : [];
}

export function sidecarFlaw(sidecar: ProducedOutput): Flaw | undefined {
  const { file, produce } = sidecar;
  if (!entryAt(file)) return 'missing';
  if (!isReplaceable(file, sidecar.role)) return 'damaged';
  return explainingFailure(file, 'read', () => {
    const descriptor = openSync(file, 'r');
    const holdsAt = (position: number, expected: Uint8Array): boolean => {
      const actual = Buffer.alloc(expected.length);
      readSync(descriptor, actual, 0, actual.length, position);
      return actual.equals(expected);
    };
    try {
      const { size } = fstatSync(descriptor);
      if (!holdsAt(Math.max(size - CLOSING.length, 0), Buffer.from(CLOSING))) return 'damaged';
      let [length, isSame] = [0, true];
      produce((expected) => {
        isSame &&= holdsAt(length, expected);
        length += expected.length;
      });
      return isSame && length === size ? undefined : 'stale';
    } finally {
      closeSync(descriptor);
    }
  });
}

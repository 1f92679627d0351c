import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { type PoseSource, stateAt } from '../../../core/poses/source.ts';
import { entryAt } from '../../files/identity.ts';
import { explainingFailure } from '../../files/system-error.ts';
import { tidyAfter } from '../../threads/garbage.ts';
import { CLOSING, holdsOurs, type Sidecar } from '../datasets/sidecars.ts';
import { frameFile, framePattern } from '../frame-names.ts';
import { indicesOf, type Part } from '../part.ts';
import { frameFingerprint } from './fingerprint.ts';
import { type Flaw, flawOf, type Series } from './series.ts';
import { describeExtras, survey } from './survey.ts';

/** Gathers rising numbers into ranges, spelled as `--range` takes them. */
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

/** A line for each kind of flaw that the part's files have, and one for files beyond the sequence's end. */
export async function verifySeries(series: Series, poses: PoseSource, part: Part): Promise<string[]> {
  const flawed = new Map<Flaw, Ranges>();
  for (const index of indicesOf(part)) {
    const fingerprint = frameFingerprint(series.fingerprint, stateAt(poses, index), index);
    const flaw = flawOf(frameFile(series.names, index), fingerprint);
    await tidyAfter(index - part.first + 1);
    if (!flaw) continue;
    if (!flawed.has(flaw)) flawed.set(flaw, new Ranges());
    flawed.get(flaw)?.add(index);
  }
  const lines = [...flawed].map(([flaw, ranges]) => `${flaw} ${framePattern(series.names)}: ${ranges}`);
  const { extras } = survey(series, poses.count, part);
  return extras ? [...lines, `extra ${describeExtras(extras)}`] : lines;
}

/** A line if the file is not, byte for byte, what a run would write. */
export function verifySidecar(sidecar: Sidecar): string[] {
  const flaw = sidecarFlaw(sidecar);
  return flaw ? [`${flaw} ${sidecar.file}`] : [];
}

function sidecarFlaw(sidecar: Sidecar): Flaw | undefined {
  const { file, produce } = sidecar;
  if (!entryAt(file)) return 'missing';
  if (!holdsOurs(sidecar)) return 'damaged';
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

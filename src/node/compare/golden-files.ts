// One golden on disk: comparing it, and what may replace or remove it.

import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Fault } from '../../core/errors.ts';
import { PNG_SIGNATURE } from '../../core/image/png/encoder.ts';
import { pngSourceOf } from '../../core/render/layers.ts';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import { attempt, entryAt, type FileSet, isWithin, statOf } from '../files/identity.ts';
import { readFileStart, readRegularFile } from '../files/read.ts';
import { removeFile } from '../files/write.ts';
import { explainNonImage } from '../image/decoders/non-images.ts';
import { PNG_HEADER_BYTES } from '../image/png/chunks.ts';
import type { Stamp } from '../image/png/stamp.ts';
import { pngBytes } from '../image/png/write.ts';
import { isOurs, stampOf } from '../outputs/ownership.ts';
import { type Comparison, compareSides } from './pair.ts';
import { fileSide, sceneSide } from './side.ts';

export async function checkGolden(file: string, scene: Scene, state: FrameState): Promise<Comparison> {
  const actual = sceneSide(scene, state);
  if (!entryAt(file)) return { verdict: { status: 'added' }, actual };
  const expected = fileSide(file);
  const stamp = stampOf(file);
  // Encoding the view is faster than decoding the golden.
  if (stamp && expected.width === actual.width && expected.height === actual.height) {
    const png = drawGolden(scene, state, stamp);
    if (Number(statOf(file)?.size) === png.length && png.equals(readRegularFile(file, png.length)))
      return { verdict: { status: 'same' } };
  }
  return compareSides(expected, actual);
}

export function drawGolden(scene: Scene, state: FrameState, stamp: Stamp): Buffer {
  return pngBytes(pngSourceOf(scene, state, { kind: 'color' }), stamp);
}

/** As far as the type of a PNG's second chunk. */
const START_BYTES = PNG_HEADER_BYTES + 8;

function startOf(file: string): string {
  return (
    (entryAt(file)?.isFile() && attempt(() => readFileStart(file, START_BYTES))?.toString('latin1')) || ''
  );
}

/** A PNG with nothing before its pixels, as an optimiser leaves a golden. Editors and cameras add metadata. */
export function isStripped(file: string): boolean {
  const start = startOf(file);
  return start.startsWith(PNG_SIGNATURE) && /(PLTE|IDAT)$/.test(start);
}

export function lfsPointerFault(file: string): Fault | undefined {
  const start = startOf(file);
  return start.includes('https://git-lfs') ? { file, ...explainNonImage(start, 'PNG') } : undefined;
}

/** What would be lost if this golden were written, if anything. */
export function goldenLoss(file: string, snapshots: string, inputs: FileSet): Fault | undefined {
  if (inputs.find(file) !== undefined) {
    return {
      file,
      cause: 'the golden would replace a file that a scene reads',
      remedy: 'Rename one, or keep the goldens elsewhere.',
    };
  }
  if (entryAt(file) && !isOurs(file, ['golden', 'still']) && !isStripped(file)) {
    return (
      lfsPointerFault(file) ?? {
        file,
        cause: 'the golden would replace something that gridcast did not write as one',
        remedy: 'Move it away, and update again.',
      }
    );
  }
  if (isWithin(file, snapshots)) return undefined;
  return {
    file,
    cause: `a link leads the golden out of ${snapshots}`,
    remedy: 'Put a folder in place of the link.',
  };
}

/** A scene's folder of shots goes with its last file. */
export function removeGolden(snapshots: string, name: string): void {
  removeFile(join(snapshots, name));
  if (name.includes('/')) attempt(() => rmdirSync(join(snapshots, dirname(name))));
}

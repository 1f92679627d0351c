// One golden on disk: comparing it, and what may replace or remove it.

import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Fault } from '../../core/errors.ts';
import { pngSourceOf } from '../../core/render/layers.ts';
import type { FrameState, Scene } from '../../core/scene/scene.ts';
import type { FileSet } from '../files/file-set.ts';
import { attempt, entryAt, isWithin, statOf } from '../files/identity.ts';
import { readRegularFile } from '../files/read.ts';
import { explainNonImage } from '../image/decoders/non-images.ts';
import type { Stamp } from '../image/png/stamp.ts';
import { pngBytes } from '../image/png/write.ts';
import { readStartAsText, stampOf } from '../outputs/ownership.ts';
import { lossBy, type Output } from '../outputs/plan.ts';
import { removeFile } from '../outputs/write.ts';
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

export function lfsPointerFault(file: string): Fault | undefined {
  const start = readStartAsText(file, 64) ?? '';
  return start.includes('https://git-lfs') ? { file, ...explainNonImage(start, 'PNG') } : undefined;
}

/** The reason why writing this golden would destroy something, if it would. */
export function goldenLoss(golden: Output, snapshots: string, inputs: FileSet): Fault | undefined {
  const { file } = golden;
  const loss = lossBy(golden, inputs);
  if (loss) return lfsPointerFault(file) ?? loss;
  if (isWithin(file, snapshots)) return undefined;
  return {
    file,
    cause: `a symbolic link would put this golden outside ${snapshots}`,
    remedy: 'Replace the link with a real folder.',
  };
}

/** Also removes the scene's folder of shots, if that is now empty. */
export function removeGolden(snapshots: string, name: string): void {
  removeFile(join(snapshots, name));
  if (name.includes('/')) attempt(() => rmdirSync(join(snapshots, dirname(name))));
}

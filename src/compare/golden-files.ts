// One golden on disk: comparing it, and what may replace or remove it.

import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Fault } from '../base/errors.ts';
import { LONGEST_RECORD } from '../base/limits.ts';
import { explainNonImage } from '../formats/decoders/non-images.ts';
import { FRAMING_BYTES } from '../formats/png/chunks.ts';
import { splitRecord, withRecord } from '../formats/png/record-chunk.ts';
import type { Stamp } from '../formats/png/stamp.ts';
import { pngBytes } from '../formats/png/write.ts';
import type { FileSet } from '../io/file-set.ts';
import { attempt, entryAt, isWithin } from '../io/identity.ts';
import { readFileStart } from '../io/read.ts';
import { readStartAsText, stampOf } from '../outputs/ownership.ts';
import { lossBy, type Output } from '../outputs/plan.ts';
import { removeFile } from '../outputs/write.ts';
import { pngSourceOf } from '../render/draw.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import type { GoldenRecords } from './explainers.ts';
import { type Comparison, compareSides } from './pair.ts';
import { fileSide, sceneSide } from './side.ts';

export async function checkGolden(
  file: string,
  scene: Scene,
  state: FrameState,
  records: GoldenRecords,
): Promise<Comparison> {
  const actual = sceneSide(scene, state);
  if (!entryAt(file)) return { verdict: { status: 'added' }, actual };
  const expected = fileSide(file);
  const stamp = stampOf(file);
  // Encoding the view is faster than decoding the golden.
  if (stamp && expected.width === actual.width && expected.height === actual.height) {
    const png = encodeView(scene, state, stamp);
    const { bare } = splitRecord(readFileStart(file, png.length + FRAMING_BYTES + LONGEST_RECORD + 1));
    if (png.equals(bare)) return { verdict: { status: 'same' } };
  }
  const { causes, notes } = records.consult(file, scene, state);
  const comparison = await compareSides(expected, { ...actual, causes });
  const { verdict } = comparison;
  return verdict.status === 'changed' && notes.length > 0
    ? { ...comparison, verdict: { ...verdict, notes } }
    : comparison;
}

/** The view, with a record of the scene that it shows. */
export function drawGolden(scene: Scene, state: FrameState, stamp: Stamp, records: GoldenRecords): Buffer {
  const [png, record] = [encodeView(scene, state, stamp), records.write(scene, state)];
  return record ? withRecord(png, record) : png;
}

function encodeView(scene: Scene, state: FrameState, stamp: Stamp): Buffer {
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
    code: 'link-leads-out',
    cause: `a symbolic link would put this golden outside ${snapshots}`,
    remedy: 'Replace the link with a real folder.',
  };
}

/** Also removes the scene's folder of shots, if that is now empty. */
export function removeGolden(snapshots: string, name: string): void {
  removeFile(join(snapshots, name));
  if (name.includes('/')) attempt(() => rmdirSync(join(snapshots, dirname(name))));
}

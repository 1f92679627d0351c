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
import { attempt, entryAt, isWithin, withParents } from '../io/identity.ts';
import { readFileStart } from '../io/read.ts';
import { named } from '../options/names.ts';
import type { Executor } from '../outputs/executor.ts';
import { isStripped, readStartAsText, stampOf } from '../outputs/ownership.ts';
import { lossBy } from '../outputs/plan.ts';
import { removeFile } from '../outputs/write.ts';
import { pngSourceOf } from '../render/draw.ts';
import type { FrameState, Scene } from '../render/model/scene.ts';
import type { GoldenRecords } from './explainers.ts';
import { namesOf } from './golden-names.ts';
import { type GoldenFile, otherOwnerOf } from './goldens.ts';
import { type Allowance, type Comparison, compareSides } from './pair.ts';
import { keepCopy } from './replaced.ts';
import type { Verdict } from './results.ts';
import { fileSide, sceneSide } from './side.ts';

export async function checkGolden(
  file: string,
  scene: Scene,
  state: FrameState,
  records: GoldenRecords,
  allowance?: Allowance,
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
  const { causes, notes = [] } = isRecordable(state) ? records.consult(file, scene, state) : {};
  const comparison = await compareSides(expected, { ...actual, causes }, allowance);
  const { verdict } = comparison;
  return verdict.status === 'changed' && notes.length > 0
    ? { ...comparison, verdict: { ...verdict, notes } }
    : comparison;
}

/** The view, with a record of the scene that it shows. */
export function drawGolden(scene: Scene, state: FrameState, stamp: Stamp, records: GoldenRecords): Buffer {
  const [png, record] = [encodeView(scene, state, stamp), isRecordable(state) && records.write(scene, state)];
  return record ? withRecord(png, record) : png;
}

/** A record has no place for the sprites that a program moves for one frame. */
function isRecordable({ sprites }: FrameState): boolean {
  return sprites === undefined;
}

function encodeView(scene: Scene, state: FrameState, stamp: Stamp): Buffer {
  return pngBytes(pngSourceOf(scene, state, { kind: 'color' }), stamp);
}

export function lfsPointerFault(file: string): Fault | undefined {
  const start = readStartAsText(file, 64) ?? '';
  return start.includes('https://git-lfs') ? { file, ...explainNonImage(start, 'PNG') } : undefined;
}

/** The reason why writing this golden would destroy something, if it would. */
export function goldenLoss(
  golden: GoldenFile,
  snapshots: string,
  inputs: FileSet,
  verdict?: Verdict,
): Fault | undefined {
  const { file, scene } = golden;
  const otherOwner = otherOwnerOf(golden);
  if (otherOwner !== undefined) {
    return {
      file,
      code: 'replaces-golden',
      cause: `this is the golden of ${otherOwner}, so it is not updated for ${scene}`,
      remedy: `Rename one of the scenes, or keep their goldens apart with ${named('snapshots')}.`,
    };
  }
  const loss = contestFor(golden, snapshots) ?? lossBy(golden, inputs);
  if (loss) return lfsPointerFault(file) ?? loss;
  if (!isWithin(file, snapshots)) {
    return {
      file,
      code: 'link-leads-out',
      cause: `a symbolic link would put this golden outside ${snapshots}`,
      remedy: 'Replace the link with a real folder.',
    };
  }
  if (verdict?.status !== 'resized' || !isStripped(file)) return undefined;
  return {
    file,
    code: 'foreign-file',
    cause:
      'this file is not replaced, since it has another size than the view, and nothing shows that gridcast wrote it',
    remedy: 'If it is an old golden, delete it. If not, move it away or rename the scene.',
  };
}

/** Only the user can tell whose golden it is, if it names no scene and its pixels suit two equally. */
export function contestFor(
  { file, name, scene, subname, rival }: GoldenFile,
  snapshots: string,
): Fault | undefined {
  if (rival === undefined) return undefined;
  const [ours, theirs] = [scene, rival].map((each) => {
    const [mirrored, , spare] = namesOf(each, subname, snapshots);
    return join(snapshots, mirrored === name ? spare : mirrored);
  });
  return {
    file,
    code: 'replaces-golden',
    cause: `this golden does not say whether it belongs to ${scene} or to ${rival}, so it is not updated`,
    remedy: `Move it to ${ours} for the first, or to ${theirs} for the second.`,
  };
}

/** Returns the copy that it kept of a file without metadata. */
export async function writeGolden(
  golden: GoldenFile,
  png: Uint8Array,
  snapshots: string,
  executor: Executor,
): Promise<string | undefined> {
  const copy = isStripped(golden.file) ? await keepCopy(snapshots, golden.name, executor) : undefined;
  await executor.write([{ ...golden, produce: (write) => write(png) }]);
  return copy;
}

/** Also removes the folders that this leaves empty. */
export function removeGolden(snapshots: string, name: string): void {
  removeFile(join(snapshots, name));
  for (const folder of withParents(dirname(name)).slice(0, -1))
    attempt(() => rmdirSync(join(snapshots, folder)));
}

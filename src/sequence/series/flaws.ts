// What a numbered file was made from, and what is wrong with it.

import { crc32 } from 'node:zlib';
import { npyHeader } from '../../formats/npy.ts';
import { isWholeNpz } from '../../formats/npz.ts';
import type { Stamp } from '../../formats/png/stamp.ts';
import { checksumOf } from '../../io/checksum.ts';
import { entryAt } from '../../io/identity.ts';
import { peekFile } from '../../io/read.ts';
import { isNpz, readAnyStamp } from '../../outputs/ownership.ts';
import { provenTableStamp, readTableStamp } from '../../outputs/stamp-table.ts';
import { scaledSize } from '../../render/draw.ts';
import { type Frames, frameAt, stateAfter } from '../frames.ts';
import type { ViewLayer } from '../layers.ts';
import { isWhole, type LayerKind, shapeOf } from '../layers.ts';
import { type FrameNames, frameFile } from './frame-names.ts';

export type Flaw = 'missing' | 'damaged' | 'stale';

/** What the .npy files of a series should hold. It is how they are recognised when their table is lost. */
interface ArrayFrames {
  readonly header: Uint8Array;
  /** Renders the frame. */
  readonly checksumAt: (index: number) => number;
}

/** Numbered files, and what they should be. */
export interface Expected {
  readonly names: FrameNames;
  readonly fingerprintAt: (index: number) => string;
  /** These two are for .npy files. */
  readonly table?: string;
  readonly arrays?: ArrayFrames;
}

export function arrayFrames(frames: Frames, { layer, baseline }: ViewLayer, kind: LayerKind): ArrayFrames {
  const { poses, scale } = frames;
  return {
    header: npyHeader('<f4', shapeOf(scaledSize(poses.start.camera, scale), kind.channels)),
    checksumAt(index) {
      const { scene, state } = frameAt(frames, index, baseline);
      const next = stateAfter(frames, index, baseline);
      let checksum = 0;
      kind.write({ scene, state, next, layer, stamp: { role: 'frame' }, scale }, (bytes) => {
        checksum = crc32(bytes, checksum);
      });
      return checksum;
    },
  };
}

/** A file's own stamp, or else the one in its table, without reading the whole file. */
export function claimedStamp(file: string, index: number, table?: string): Stamp | undefined {
  return readAnyStamp(file) ?? (table && entryAt(file) ? readTableStamp(table, index) : undefined);
}

/** Like `claimedStamp`, but a table counts only if the file is the very one that it lists. */
export function provenStamp(file: string, index: number, table?: string): Stamp | undefined {
  return readAnyStamp(file) ?? (table ? provenTableStamp(table, index, file) : undefined);
}

/** What is wrong with a file that should have this fingerprint, as far as its stamp can tell. */
export function flawOf(file: string, fingerprint: string, index: number, table?: string): Flaw | undefined {
  if (!entryAt(file)) return 'missing';
  const own = readAnyStamp(file);
  const stamp = own ?? (table ? provenTableStamp(table, index, file) : undefined);
  if (!stamp) return 'damaged';
  if (stamp.fingerprint !== fingerprint) return 'stale';
  return !own || (isNpz(file) ? isWholeNpz : isWhole)(file) ? undefined : 'damaged';
}

/** What is wrong with a numbered file, or undefined if nothing is. */
export function flawAt({ names, fingerprintAt, table, arrays }: Expected, index: number): Flaw | undefined {
  const file = frameFile(names, index);
  const flaw = flawOf(file, fingerprintAt(index), index, table);
  return flaw === 'damaged' && arrays && arrays.checksumAt(index) === checksumOf(file) ? undefined : flaw;
}

/**
 * Whether a .npy file may be replaced: it is as gridcast wrote it, or as it would write it. `resume` also mends one that
 * gridcast wrote and that still has its header.
 */
export function isOwnArray(
  { table, arrays }: Expected,
  file: string,
  index: number,
  resume: boolean,
): boolean {
  if (!table || !arrays) return false;
  const { header } = arrays;
  const stamp = readTableStamp(table, index);
  const start = peekFile(file, header.length);
  if (resume && stamp && start?.equals(header.subarray(0, start.length))) return true;
  const checksum = checksumOf(file);
  return checksum !== undefined && (checksum === stamp?.checksum || checksum === arrays.checksumAt(index));
}

// A member is one output of a dataset: a series of frames, a layer of a still, a video, the transforms or a COCO file.

import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { foldName } from '../base/file-names.ts';
import { MIB } from '../base/limits.ts';
import { checksumOf } from '../io/checksum.ts';
import { attempt, realPath } from '../io/identity.ts';
import type { OptionKey } from '../options/commands.ts';
import { named } from '../options/names.ts';
import { findHiddenFile } from '../outputs/hidden.ts';
import { isReplaceable, readStartAsText } from '../outputs/ownership.ts';
import { TABLE_EXTENSION } from '../outputs/stamp-table.ts';
import { removeFile } from '../outputs/write.ts';
import type { Part } from '../sequence/frames.ts';
import type { ViewLayer } from '../sequence/layers.ts';
import { removeExtras } from '../sequence/series/extras.ts';
import { type FrameNames, framePattern, seriesPath } from '../sequence/series/frame-names.ts';
import { numberedFiles } from '../sequence/series/series.ts';
import { pathsFrom } from './json.ts';
import { LAYER_KINDS, optionFor } from './layer-kinds.ts';
import { legendFile } from './sidecars.ts';

/** Each of its frames has a stamp that says what it was made from. */
export interface SeriesMember extends ViewLayer {
  readonly names: FrameNames;
  readonly count: number;
}

/** For transforms and COCO files, `layer` and `baseline` are those whose settings they repeat. */
export interface FileMember extends ViewLayer {
  readonly file: string;
  /** Manifests store a video as `film`. */
  readonly role: 'still' | 'film' | 'transforms' | 'coco';
  /** The frames that it shows or describes. */
  readonly part: Part;
  /** A hash of what it was made from. */
  readonly digest?: string;
  /** The CRC-32 of a still or a video, which tells it from another file of its name. */
  readonly checksum?: number;
}

export type Member = SeriesMember | FileMember;

export function pathOf(member: Member): string {
  return 'file' in member ? member.file : seriesPath(member.names);
}

/** The same for any spelling of the member's path. */
export function identityOf(member: Member): string {
  return foldName(realPath(pathOf(member)));
}

/** For a message. */
export function nameOf(member: Member): string {
  return 'file' in member ? member.file : framePattern(member.names);
}

/** As in "--depth, --stereo and --coco". */
export function optionsThatWrite(...members: readonly Member[]): string {
  const keys = members.flatMap((member): OptionKey[] => {
    if (isSidecarMember(member)) return [member.role];
    return member.baseline ? [optionFor(member.layer.kind), 'stereo'] : [optionFor(member.layer.kind)];
  });
  return [...new Set(keys)]
    .map(named)
    .join(', ')
    .replace(/, (?=\S+$)/, ' and ');
}

/** Whether it is a JSON file about the other members. */
export function isSidecarMember(member: Member): member is FileMember & { role: 'transforms' | 'coco' } {
  return 'file' in member && (member.role === 'transforms' || member.role === 'coco');
}

/** Whether the user named it as a layer. Masks and right views are named after such a layer, and share its manifest. */
export function hasManifest(member: Member): boolean {
  return !isSidecarMember(member) && !member.baseline && member.layer.kind !== 'mask';
}

export function isColors(member: Member): boolean {
  return hasManifest(member) && member.layer.kind === 'color';
}

/** Whether a transforms or COCO file names files of a member. The first path is near its start. */
function mentions(sidecar: string, member: Member): boolean {
  const path = attempt(() => pathsFrom(sidecar, { file: pathOf(member) })(0)) ?? '';
  const untilNumber = 'file' in member ? path : path.slice(0, -member.names.suffix.length).replace(/#+$/, '');
  const start = JSON.stringify(untilNumber).slice(0, -1);
  return readStartAsText(sidecar, MIB)?.includes(Buffer.from(start).toString('latin1')) ?? false;
}

/** Whether a member is the right view of a layer, or a sidecar that lists it. */
export function goesWith(member: Member, layer: Member): boolean {
  if (isSidecarMember(member)) return mentions(member.file, layer);
  const left: Member =
    'file' in member
      ? { ...member, file: member.file.replace(/_right(\.\w+)$/, '$1') }
      : { ...member, names: { ...member.names, folder: dirname(member.names.folder) } };
  return member.baseline !== undefined && identityOf(left) === identityOf(layer);
}

/** Whether a recorded member is still on disk, and has not been replaced by a file that is not of this dataset. */
export function isPresent(member: Member, all: readonly Member[]): boolean {
  if (isSidecarMember(member))
    return isReplaceable(member.file, member.role) && all.some((other) => mentions(member.file, other));
  if ('file' in member) return checksumOf(member.file) === member.checksum;
  // Destructuring ends the listing, and closes its folder.
  const [first] = numberedFiles(member.names, member.count);
  return first !== undefined;
}

/** Removes the files of a present member that gridcast wrote, with its legend, and counts them. */
export function removeMember(member: Member, inputs: readonly string[]): number {
  if ('file' in member) {
    removeFile(member.file);
    return 1;
  }
  const { names, layer, baseline } = member;
  const table = findHiddenFile(pathOf(member), TABLE_EXTENSION);
  let removed = removeExtras({ role: 'frame', names, table, total: 0 }, inputs);
  if (table) removeFile(table);
  const legend = legendFile(member);
  if (LAYER_KINDS[layer.kind].legend && isReplaceable(legend, 'legend')) {
    removeFile(legend);
    removed++;
  }
  // gridcast made the folder of right views, and the user named any other.
  if (baseline) attempt(() => rmdirSync(names.folder));
  return removed;
}

// The rule for which existing files an output may replace. gridcast recognises its own files by metadata near their
// start, which says what kind of output they are: a `Stamp` in an image or an array, and the first key of a JSON
// file.

import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { foldName } from '../base/file-names.ts';
import { isFlo, maskName } from '../formats/flo.ts';
import { LONGEST_NPY_HEADER, readCommentedHeader } from '../formats/npy.ts';
import { readNpzStamp, ZIP_SIGNATURE } from '../formats/npz.ts';
import { PNG_HEADER_BYTES } from '../formats/png/chunks.ts';
import { PNG_SIGNATURE } from '../formats/png/encoder.ts';
import { readStamp, type Stamp } from '../formats/png/stamp.ts';
import { isSameFile } from '../io/file-set.ts';
import { isFolder } from '../io/folder.ts';
import { entryAt, realPath, withParents } from '../io/identity.ts';
import { peekFile } from '../io/read.ts';

/** The JSON files that describe a dataset. */
export type SidecarRole = 'legend' | 'transforms' | 'coco' | 'description' | 'record';
/** The kind of output that a file is. A map counts as a still. Videos, reports and scenes have no metadata. */
export type Role = Stamp['role'] | SidecarRole | 'video' | 'report' | 'scene';

/** What numbered files may be. */
export type SeriesRole = 'frame' | 'episode';

export function isSidecar(role: Role): role is SidecarRole {
  return ['legend', 'transforms', 'coco', 'description', 'record'].includes(role);
}

/** Whether `file` is gridcast's own to replace with an output of this role. */
export function isReplaceable(file: string, role: Role): boolean {
  // A sidecar that was truncated within its header counts too, since replacing it loses nothing.
  if (isSidecar(role))
    return sidecarHeader(role).startsWith(readStartAsText(file, sidecarHeader(role).length) ?? '\0');
  const written = stampOf(file)?.role;
  switch (role) {
    case 'frame':
    case 'episode':
      return written ? written === role : isDamaged(file, role);
    case 'golden':
      return written === 'golden' || written === 'still' || isStripped(file);
    case 'diff':
    case 'folder diff':
      return written === 'diff' || written === 'folder diff';
    default:
      return written === role;
  }
}

const ANY_SIDECAR = '{\n  "generator": "gridcast ';

/** How a sidecar starts. */
export function sidecarHeader(role: SidecarRole): string {
  return `${ANY_SIDECAR}${role}",\n`;
}

export function isSidecarFile(file: string): boolean {
  return /\.json$/i.test(file) && readStartAsText(file, ANY_SIDECAR.length) === ANY_SIDECAR;
}

/** How a complete sidecar ends. */
export const CLOSING = '\n  ]\n}\n';

export function isNpy(file: string): boolean {
  return /\.npy$/i.test(file);
}

export function isNpz(file: string): boolean {
  return /\.npz$/i.test(file);
}

/** The stamp that is in a file, or in the one that a link leads to. Only an old .npy file has one. */
export function readAnyStamp(file: string): Stamp | undefined {
  if (isNpz(file)) return readNpzStamp(file);
  if (!isNpy(file)) return readStamp(isFlo(file) && entryAt(file) ? maskName(file) : file);
  const start = peekFile(file, LONGEST_NPY_HEADER);
  return start && readCommentedHeader(start)?.stamp;
}

/** Like `readAnyStamp`, but a symbolic link has no stamp. */
export function stampOf(file: string): Stamp | undefined {
  return entryAt(file)?.isFile() ? readAnyStamp(file) : undefined;
}

/** A file's first bytes, as Latin-1 text. */
export function readStartAsText(file: string, length: number): string | undefined {
  return peekFile(file, length)?.toString('latin1');
}

/**
 * Whether a PNG has no metadata before its pixels, like a golden after a PNG optimiser. Editors and cameras add
 * metadata.
 */
export function isStripped(file: string): boolean {
  const start = (entryAt(file)?.isFile() && readStartAsText(file, PNG_HEADER_BYTES + 8)) || '';
  return start.startsWith(PNG_SIGNATURE) && /(PLTE|IDAT)$/.test(start);
}

export const SCENES_FOLDER = 'scenes';
export const SNAPSHOTS_FOLDER = 'snapshots';

/** `stem` stands for the scene. */
export function goldenName(stem: string, shot: string | undefined): string {
  return shot === undefined ? `${stem}.png` : `${stem}/${shot}.png`;
}

/** The scene that a golden was written for. */
export interface Owner {
  readonly scene: string;
  readonly exists: boolean;
  readonly shot?: string;
  /** The golden's path within the snapshots folder that it was written to. */
  readonly name: string;
}

/** A golden that was copied or renamed has no owner: the scene that it records would never look for it there. */
export function recordedOwner(file: string): Owner | undefined {
  const { scene: path, shot, name: recordedName } = stampOf(file) ?? {};
  if (path === undefined) return undefined;
  const name = recordedName ?? goldenName(parse(path).name, shot);
  if (!foldName(resolve(file).replaceAll(sep, '/')).endsWith(foldName(`/${name}`))) return undefined;
  // Some file systems store accented names in decomposed form.
  const spellings = [path, path.normalize('NFD')].map((each) => resolve(realPath(dirname(file)), each));
  const found = spellings.find((each) => entryAt(each));
  return { scene: relative('.', found ?? spellings[0]), exists: found !== undefined, shot, name };
}

export function isGoldenOf(file: string, scene: string): boolean {
  const owner = recordedOwner(file);
  return owner !== undefined && isSameFile(scene, owner.scene);
}

/** A stripped PNG counts only where `gridcast test` looks by default. A copy under another name is no golden. */
export function isGolden(file: string): boolean {
  const stamp = stampOf(file);
  if (stamp) return stamp.role === 'golden' && (!stamp.scene || recordedOwner(file) !== undefined);
  const isDefault = (folder: string): boolean =>
    basename(folder) === SNAPSHOTS_FOLDER && isFolder(join(folder, '..', SCENES_FOLDER));
  return isStripped(file) && withParents(resolve(file, '..')).some(isDefault);
}

/** Enough to hold a frame's stamp. */
const STAMP_END = 256;
/** No complete image or array is this short. */
const SHORTEST_FILE = 60;

/**
 * Whether a file is a damaged frame or episode, as a power cut or a bad copy may leave. Either the text of its stamp
 * is still there, or it is too short to hold an image.
 */
function isDamaged(file: string, role: SeriesRole): boolean {
  if (isFlo(file)) return isDamaged(maskName(file), role);
  const start = readStartAsText(file, STAMP_END);
  if (start === undefined) return false;
  const isOfOurFormats = (role === 'frame' ? ['\x89PNG', '\x93NUMPY'] : [ZIP_SIGNATURE]).some((magic) =>
    start.startsWith(magic.slice(0, start.length)),
  );
  return (
    isOfOurFormats &&
    (start.length < SHORTEST_FILE || /(grID|\} # )gridcast frame|gridcast episode #/.test(start))
  );
}

// Finds what a run would leave behind that disagrees with its frames: other frames of the same series,
// transforms that describe what it replaces, and other layers that went with that.

import { createReadStream } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { type Fault, GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { cameraToWorld, intrinsicsOf } from '../../../core/poses/pinhole.ts';
import type { Entries } from '../../../core/scene/entries.ts';
import { foldName } from '../../../core/scene/file-names.ts';
import { isFolder } from '../../files/folder.ts';
import { attempt, entryAt, FileSet, realPath } from '../../files/identity.ts';
import { readRegularFile } from '../../files/read.ts';
import { namesIn } from '../../files/walk.ts';
import { isReplaceable, readAnyStamp } from '../../outputs/ownership.ts';
import type { ProducedOutput } from '../../outputs/plan.ts';
import { PATH_KEYS, recordedState } from '../../pose-files/transforms.ts';
import { type FingerprintFields, fieldsOf, frameFingerprint, sceneFingerprint } from '../fingerprint.ts';
import { fileOf, type LayerFiles } from '../frame-files.ts';
import { type Frames, frameAt, isInPart } from '../frames.ts';
import type { Layer } from '../layers.ts';
import { digitsReader, frameFile } from '../series/frame-names.ts';
import { numberedFrames, type Series } from '../series/series.ts';
import { refuseStrangers } from '../series/strangers.ts';

/** Frames, the files of their layers, and the files that describe those. */
export interface Dataset<Files extends LayerFiles = LayerFiles> {
  readonly frames: Frames;
  readonly layers: readonly Files[];
  readonly sidecars: readonly ProducedOutput[];
}

/** The search for the rest of a dataset reads this many names in a folder, and enters this many subfolders. */
const [MOST_NAMES, MOST_FOLDERS] = [2000, 64];
/** The frames by which a layer that is found nearby is judged. */
const SAMPLES = 8;
const FLAGS: Readonly<Record<Layer['kind'], string>> = { color: '-o', depth: '--depth', labels: '--labels' };

function stampedFields(file: string): FingerprintFields | undefined {
  return fieldsOf(readAnyStamp(file)?.fingerprint);
}

function plannedFields(frames: Frames, series: Series, index: number): FingerprintFields {
  return fieldsOf(
    frameFingerprint(series.fingerprint, frameAt(frames, index).state, index),
  ) as FingerprintFields;
}

export interface Mixture {
  /** What the user must be told, where gridcast cannot know if it is a mixture. */
  readonly doubts: readonly string[];
  /** The run's own transforms, if they describe frames that are about to be replaced. */
  readonly outdated?: string;
}

/** Refuses a sequence that is sure to leave a mixture. It touches nothing. */
export async function refuseMixture(run: Dataset<Series>): Promise<Mixture> {
  const unjudged = refuseStrangers(numberedFrames(run.frames, run.layers));
  const nearby = filesNear(run.layers.map(({ names }) => names.folder));
  const outdated = await checkTransforms(run, nearby);
  const doubts = layersLeftBehind(run, nearby).map(
    (file) =>
      `${file} and the rest of its layer show the frames that this run replaces, and will not match the new ones`,
  );
  return { doubts: [...doubts, ...unjudged], outdated };
}

/** Refuses a run that would make any of the `nearby` transforms untrue, and leave them or a layer of theirs. Gives `outdated`. */
export async function checkTransforms(run: Dataset, nearby: readonly string[]): Promise<string | undefined> {
  let outdated: string | undefined;
  for (const file of nearby) {
    if (!/\.json$/i.test(file) || !isReplaceable(file, 'transforms')) continue;
    const left = await layersLeftBy(run, file);
    if (!left) continue;
    const isOwn = new FileSet(run.sidecars.map((sidecar) => sidecar.file)).find(file) !== undefined;
    if (!isOwn || left.length > 0) throw new GridcastError(datasetFault(file, isOwn, left));
    outdated = realPath(file);
  }
  return outdated;
}

function datasetFault(file: string, isOwn: boolean, left: readonly NamedFile[]): Fault {
  const flags = [...left.map(({ kind }) => FLAGS[kind]), ...(isOwn ? [] : ['--transforms'])];
  const rest = left.map(({ path }) => `, ${path} and its like`).join('');
  return {
    file,
    cause: `this run would change frames of the dataset that this file describes, and leave ${isOwn ? rest.slice(2) : `the file${rest}`} as before`,
    remedy: `Write the whole dataset again, with its ${flags.join(' and ')}. Or remove what would be left, or choose other folders.`,
  };
}

/**
 * Frames do not say which dataset they are in, since their bytes must not depend on it. So this lists what is in
 * the frames' folders, the two above each and the working folder, and in the subfolders of all but the topmost.
 */
export function filesNear(folders: readonly string[], mostSubfolders = MOST_FOLDERS): string[] {
  if (folders.length === 0) return [];
  const homes = folders.map((folder) => realPath(resolve(folder)));
  const here = realPath(resolve());
  const listings = new Map<string, string[]>();
  const list = (folder: string): string[] => {
    const paths = listings.get(folder) ?? [];
    if (listings.has(folder)) return paths;
    listings.set(folder, paths);
    attempt(() => {
      let seen = 0;
      for (const name of namesIn(folder)) {
        if (seen++ >= MOST_NAMES && !homes.includes(folder)) break;
        if (seen <= MOST_NAMES || name.endsWith('.json')) paths.push(join(folder, name));
      }
    });
    return paths.sort();
  };
  for (const folder of new Set([...homes, ...homes.map(dirname), here])) {
    const paths = list(folder);
    if (mostSubfolders === 0) continue;
    const subfolders = paths.filter((path) => !/\.(png|npy)$/.test(path) && isFolder(path));
    subfolders.slice(0, mostSubfolders).forEach(list);
  }
  for (const home of homes) list(dirname(dirname(home)));
  const files = [...listings.values()].flat().filter((path) => /\.(json|png|npy)$/i.test(path));
  return files.map((path) => relative(here, path));
}

/** A file that transforms name. */
interface NamedFile {
  readonly kind: Layer['kind'];
  readonly path: string;
}

/** Each frame of a transforms file, with the keys at its top. It may be long, so it is read a line at a time. */
async function* entriesOf(file: string): AsyncGenerator<Entries> {
  const { createInterface } = await import('node:readline');
  const input = createReadStream(file);
  const top: Entries = {};
  try {
    for await (const line of createInterface({ input })) {
      if (line === '    {') {
        // Another program has saved it, with a line for each key.
        const whole = attempt(() => JSON.parse(readRegularFile(file, LIMITS.poseFileBytes).toString()));
        const { frames, ...rest } = whole ?? {};
        if (Array.isArray(frames)) for (const frame of frames) yield { ...rest, ...frame };
        return;
      }
      const item = line.replace(/,$/, '');
      if (item.startsWith('    {')) yield { ...top, ...attempt(() => JSON.parse(item)) };
      else
        Object.assign(
          top,
          attempt(() => JSON.parse(`{${item}}`)),
        );
    }
  } finally {
    input.destroy();
  }
}

/**
 * Nothing if these transforms name none of the run's frames, or still describe them after it. Otherwise, a file
 * of each layer that they name and the run would leave.
 */
async function layersLeftBy(run: Dataset, file: string): Promise<NamedFile[] | undefined> {
  const left: NamedFile[] = [];
  const { scene, poses, part } = run.frames;
  let indexOf: ((entry: Entries) => number) | undefined;
  let fingerprint: string | undefined;
  for await (const entry of entriesOf(file)) {
    if (!indexOf) {
      for (const [kind, key] of Object.entries(PATH_KEYS) as [Layer['kind'], string][]) {
        if (typeof entry[key] !== 'string') continue;
        const path = relative(realPath('.'), resolve(realPath(dirname(file)), entry[key]));
        const read = run.layers
          .filter((files) => new FileSet([dirname(fileOf(files, 0))]).find(dirname(path)))
          .map(indexReader)
          .find((each) => !Number.isNaN(each(basename(path))));
        if (read) indexOf = (other) => read(basename(String(other[key])));
        else if (entryAt(path)) left.push({ kind, path });
      }
      if (!indexOf) return undefined;
    }
    const index = indexOf(entry);
    fingerprint ??= sceneFingerprint(scene);
    if (index >= poses.count || (isInPart(part, index) && !describes(entry, run, fingerprint, index)))
      return left;
  }
  return undefined;
}

/** Gives the frame that a file name is of, or NaN. */
function indexReader(files: LayerFiles): (name: string) => number {
  if ('file' in files) return (name) => (foldName(name) === foldName(basename(files.file)) ? 0 : Number.NaN);
  const digitsOf = digitsReader(files.names);
  return (name) => Number(digitsOf(name));
}

/** Whether all that an entry says of a frame is true of the run's. Those of version 0.1.0 give only the camera. */
function describes(entry: Entries, { frames, layers }: Dataset, fingerprint: string, index: number): boolean {
  const { scene, state } = frameAt(frames, index);
  const depth = layers.map(({ layer }) => layer).find((layer) => layer.kind === 'depth');
  const { pose, time, doors } = recordedState(state, frames.poses.start, scene.grid);
  const facts = {
    ...intrinsicsOf(state, frames.scale),
    transform_matrix: cameraToWorld(state.pose),
    ...('pose' in entry && { scene_fingerprint: fingerprint, pose, time, doors }),
    ...(depth?.format === 'png' &&
      PATH_KEYS.depth in entry && { depth_unit_scale_factor: 1 / depth.levelsPerTile }),
  };
  return Object.entries(facts).every(([key, fact]) => JSON.stringify(fact) === JSON.stringify(entry[key]));
}

/** A file of each layer nearby that matches frames now, and will not once the run has replaced them. */
function layersLeftBehind({ frames, layers: planned }: Dataset<Series>, nearby: readonly string[]): string[] {
  const replaced = planned.filter(({ names }) => entryAt(frameFile(names, frames.part.first)));
  if (replaced.length === 0) return [];
  const layers = new Map<string, string[]>();
  for (const file of nearby.filter((path) => !/\.json$/i.test(path))) {
    const shape = join(dirname(file), basename(file).replace(/\d/g, '0'));
    const files = layers.get(shape) ?? [];
    if (files.length < SAMPLES) layers.set(shape, [...files, file]);
  }
  const isLeftBehind = (files: readonly string[], series: Series): boolean => {
    let changes = false;
    for (const file of files) {
      const theirs = stampedFields(file);
      if (!theirs || theirs.layer === series.fingerprint.layer) return false;
      if (!isInPart(frames.part, theirs.index)) continue;
      const written = new FileSet(planned.map(({ names }) => frameFile(names, theirs.index)));
      if (
        written.find(file) ||
        stampedFields(frameFile(series.names, theirs.index))?.subject !== theirs.subject
      )
        return false;
      changes ||= plannedFields(frames, series, theirs.index).subject !== theirs.subject;
    }
    return changes;
  };
  return [...layers.values()]
    .filter((files) => replaced.some((series) => isLeftBehind(files, series)))
    .map(([first]) => first);
}

// Prevents mixed datasets. It finds existing files that would disagree with a run's new frames: other parts of the
// same sequence, transforms or COCO files that describe the old frames, and other layers of the old frames.

import { createReadStream } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { type Fault, GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Entries } from '../../../core/scene/entries.ts';
import { foldName } from '../../../core/scene/file-names.ts';
import { FileSet } from '../../files/file-set.ts';
import { isFolder } from '../../files/folder.ts';
import { attempt, entryAt, realPath } from '../../files/identity.ts';
import { readRegularFile } from '../../files/read.ts';
import { namesIn } from '../../files/walk.ts';
import { isReplaceable, readAnyStamp } from '../../outputs/ownership.ts';
import type { ProducedOutput } from '../../outputs/plan.ts';
import {
  PATH_KEYS,
  RIGHT,
  recordedIntrinsics,
  recordedMatrices,
  recordedState,
} from '../../pose-files/transforms.ts';
import { type FingerprintFields, fieldsOf, sceneFingerprint, subjectOf } from '../fingerprint.ts';
import { fileOf, type LayerFiles } from '../frame-files.ts';
import { type Frames, frameAt, isInPart, type Part } from '../frames.ts';
import { extensionOf, LAYER_FLAGS, type Layer } from '../layers.ts';
import { digitsReader, frameFile } from '../series/frame-names.ts';
import { refuseMismatch } from '../series/mismatches.ts';
import { fingerprintAt, numberedFiles, numberedFrames, type Series } from '../series/series.ts';

/** Frames, the files of their layers, and the files that describe those. */
export interface Dataset<Files extends LayerFiles = LayerFiles> {
  readonly frames: Frames;
  readonly layers: readonly Files[];
  readonly sidecars: readonly ProducedOutput[];
  readonly coco?: ProducedOutput;
  readonly film?: { readonly file: string };
}

/** The search for the rest of a dataset reads this many names in a folder, and enters this many subfolders. */
const [MOST_NAMES, MOST_FOLDERS] = [2000, 64];
/** How many files are read to judge a layer that is found nearby. */
const SAMPLES = 8;
/** The keys by which transforms and COCO files name other files, each with the flag that writes those. */
const NAMING_KEYS: readonly (readonly [key: string, flag: string])[] = [
  ...Object.entries(PATH_KEYS).map(([kind, key]) => [key, LAYER_FLAGS[kind as Layer['kind']]] as const),
  ...Object.values(PATH_KEYS).map((key) => [RIGHT + key, '--stereo'] as const),
  ['film_path', '-o'],
  ['file_name', '-o'],
];
/** The formats that a layer may have. */
const FORMATS: Partial<Record<Layer['kind'], readonly string[]>> = {
  depth: ['png', 'npy'],
  normals: ['png', 'npy'],
  flow: ['flo', 'npy'],
};

function stampedFields(file: string): FingerprintFields | undefined {
  return fieldsOf(readAnyStamp(file)?.fingerprint);
}

function plannedFields(frames: Frames, series: Series, index: number): FingerprintFields {
  return fieldsOf(fingerprintAt(frames, series, index)) as FingerprintFields;
}

/** A frame that another part wrote in the layer's other format. A whole series in that format is a layer of its own. */
function inOtherFormat({ layer, names }: Series, part: Part, total: number): string | undefined {
  const format = FORMATS[layer.kind]?.find((each) => `.${each}` !== extensionOf(layer));
  if (!format || part.count === 0 || part.count === total) return undefined;
  const others = { ...names, suffix: names.suffix.replace(/\w+$/, format) };
  if (entryAt(frameFile(others, part.first))) return undefined;
  for (const { file, index } of numberedFiles(others, total)) {
    if (index === undefined || isInPart(part, index) || entryAt(frameFile(names, index))) continue;
    if (readAnyStamp(file)?.role === 'frame') return file;
  }
  return undefined;
}

/**
 * When a part is rendered for the first time: a missing file that shows that another part ran without one of its
 * layers.
 */
function missingFromOtherPart({ frames: { poses, part }, layers }: Dataset<Series>): string | undefined {
  const [first, ...rest] = layers;
  if (rest.length === 0 || entryAt(frameFile(first.names, part.first))) return undefined;
  const lacking = rest.find(({ names }) => {
    // Destructuring ends the listing and closes its folder, which `next()` would leave open.
    const [file] = numberedFiles(names, poses.count);
    return file === undefined;
  });
  if (!lacking) return undefined;
  for (const { index } of numberedFiles(first.names, poses.count))
    if (index !== undefined && !isInPart(part, index)) return frameFile(lacking.names, index);
  return undefined;
}

interface Mixture {
  /** For cases in which gridcast cannot be sure that the files belong together. */
  readonly warnings: readonly string[];
  /** The run's own transforms and COCO file, if they describe frames that are about to be replaced. */
  readonly outdated: readonly string[];
}

/** Throws if the run is certain to leave a mixed dataset. It changes no files. */
export async function refuseMixture(run: Dataset<Series>): Promise<Mixture> {
  const unverifiable = refuseMismatch(numberedFrames(run.frames, run.layers));
  const other = run.layers
    .map((series) => inOtherFormat(series, run.frames.part, run.frames.poses.count))
    .find(Boolean);
  if (other) {
    throw new GridcastError({
      file: other,
      cause: 'another part wrote this layer in another format, and this part would be mixed with it',
      remedy:
        'Give every part the same settings. To start again, remove the old files, or choose another folder.',
    });
  }
  const nearby = filesNear([
    ...run.layers.map(({ names }) => names.folder),
    ...(run.film ? [dirname(run.film.file)] : []),
  ]);
  const outdated = await checkSidecars(run, nearby);
  const warnings = layersLeftBehind(run, nearby).map(
    (file) =>
      `${file} and the rest of its layer show the frames that this run replaces, and will not match the new ones`,
  );
  const missing = missingFromOtherPart(run);
  if (missing)
    warnings.push(
      `${missing} is missing, though its frame is there: run every part again with the same settings and --resume`,
    );
  return { warnings: [...warnings, ...unverifiable], outdated };
}

/**
 * Throws if the run would make a `nearby` transforms or COCO file wrong, and would not rewrite that file and all its
 * layers. Returns the files that are `outdated`.
 */
export async function checkSidecars(run: Dataset, nearby: readonly string[]): Promise<string[]> {
  const outdated: string[] = [];
  const own = new FileSet([...run.sidecars, ...(run.coco ? [run.coco] : [])].map(({ file }) => file));
  for (const file of nearby) {
    const role = roleOf(file);
    if (!role) continue;
    const { left, isChanged } = await effectOn(run, file);
    const isOwn = own.find(file) !== undefined;
    const { poses, part, scene } = run.frames;
    if (isChanged && (!isOwn || left.length > 0))
      throw new GridcastError(datasetFault(file, isOwn ? undefined : role, left, new FileSet(scene.inputs)));
    if (isChanged) outdated.push(realPath(file));
    else if (isOwn && left.length > 0 && part.count < poses.count) {
      throw new GridcastError({
        file,
        cause: `this part would write the file again without ${left.map(({ path }) => path).join(', ')} and similar files, which it now lists`,
        remedy: `Give every part the same ${flagsOf(left).join(' and ')}. Or remove what is no longer wanted.`,
      });
    }
  }
  return outdated;
}

function roleOf(file: string): 'transforms' | 'coco' | undefined {
  if (!/\.json$/i.test(file)) return undefined;
  return (['transforms', 'coco'] as const).find((role) => isReplaceable(file, role));
}

function flagsOf(files: readonly NamedFile[]): string[] {
  return [...new Set(files.map(({ flag }) => flag))];
}

/** `role` is given if the run would not rewrite the file itself. */
function datasetFault(
  file: string,
  role: string | undefined,
  left: readonly NamedFile[],
  inputs: FileSet,
): Fault {
  const flags = [...flagsOf(left), ...(role ? [`--${role}`] : [])];
  const rest = left.map(({ path }) => `, ${path} and the rest of its layer`).join('');
  return {
    file,
    cause: `this run would change frames of the dataset that this file describes, and leave ${role ? `the file${rest}` : rest.slice(2)} as before`,
    remedy: inputs.find(file)
      ? 'The poses are read from it, so it cannot be written again. Choose other folders for the frames and their layers.'
      : `Write the whole dataset again, with its ${flags.join(' and ')}. Or remove what would be left, or choose other folders.`,
  };
}

/** The `nearby` files that belonged to a still's previous image, which had this checksum. */
export async function leftBehindByStill(
  still: Dataset,
  checksum: number,
  nearby: readonly string[],
): Promise<string[]> {
  const left = [...layersAmong(nearby)].flat().filter((file) => readAnyStamp(file)?.checksum === checksum);
  for (const file of nearby) if (roleOf(file) && (await effectOn(still, file)).isChanged) left.push(file);
  return left;
}

/**
 * Lists the files that may belong to the same dataset. Frames do not record their dataset, since their bytes must not
 * depend on it. So this searches the frames' folders, their parents and the working folder, the subfolders of all
 * those, and the grandparents of the frames' folders.
 */
export function filesNear(folders: readonly string[], mostSubfolders = MOST_FOLDERS): string[] {
  if (folders.length === 0) return [];
  const outputFolders = folders.map((folder) => realPath(resolve(folder)));
  const here = realPath(resolve());
  const listings = new Map<string, string[]>();
  const list = (folder: string): string[] => {
    const paths = listings.get(folder) ?? [];
    if (listings.has(folder)) return paths;
    listings.set(folder, paths);
    attempt(() => {
      let seen = 0;
      for (const name of namesIn(folder)) {
        if (seen++ >= MOST_NAMES && !outputFolders.includes(folder)) break;
        if (seen <= MOST_NAMES || name.endsWith('.json')) paths.push(join(folder, name));
      }
    });
    return paths.sort();
  };
  for (const folder of new Set([...outputFolders, ...outputFolders.map(dirname), here])) {
    const paths = list(folder);
    if (mostSubfolders === 0) continue;
    const subfolders = paths.filter((path) => !/\.(png|npy|flo)$/.test(path) && isFolder(path));
    subfolders.slice(0, mostSubfolders).forEach(list);
  }
  for (const folder of outputFolders) list(dirname(dirname(folder)));
  const files = [...listings.values()].flat().filter((path) => /\.(json|png|npy)$/i.test(path));
  return files.map((path) => relative(here, path));
}

/** A file that a sidecar names. */
interface NamedFile {
  readonly flag: string;
  readonly path: string;
}

/** Each frame of a transforms or COCO file, with the keys at its top. It may be long, so it is read a line at a time. */
async function* entriesOf(file: string): AsyncGenerator<Entries> {
  const { createInterface } = await import('node:readline');
  const input = createReadStream(file);
  const top: Entries = {};
  let hasItems = false;
  try {
    for await (const line of createInterface({ input })) {
      if (line === '    {') {
        // Another program has saved it, with a line for each key.
        const whole = attempt(() => JSON.parse(readRegularFile(file, LIMITS.poseFileBytes).toString()));
        const { images, frames = images, ...rest } = whole ?? {};
        if (Array.isArray(frames)) for (const frame of frames) yield { ...rest, ...frame };
        return;
      }
      // A COCO file's annotations come next.
      if (line === '  ],' && hasItems) return;
      const item = line.replace(/,$/, '');
      hasItems ||= item.startsWith('    {');
      if (item.startsWith('    {')) yield { ...top, ...attempt(() => JSON.parse(item)) };
      else {
        const member = attempt(() => JSON.parse(`{${item}}`));
        Object.assign(top, member);
      }
    }
  } finally {
    input.destroy();
  }
}

/**
 * `isChanged` says whether the run would make a sidecar's description of its frames wrong. If the sidecar names any
 * of the run's files, `left` has one file from each of its layers that the run does not write.
 */
async function effectOn(run: Dataset, file: string): Promise<{ left: NamedFile[]; isChanged: boolean }> {
  const left: NamedFile[] = [];
  const { scene, poses, part } = run.frames;
  let indexOf: ((entry: Entries) => number) | undefined;
  let fingerprint: string | undefined;
  let position = 0;
  for await (const entry of entriesOf(file)) {
    if (!indexOf) {
      for (const [key, flag] of NAMING_KEYS) {
        if (typeof entry[key] !== 'string') continue;
        const path = relative(realPath('.'), resolve(realPath(dirname(file)), entry[key]));
        const read = run.layers
          .filter((files) => new FileSet([dirname(fileOf(files, 0))]).find(dirname(path)))
          .map(indexReader)
          .find((each) => !Number.isNaN(each(basename(path))));
        if (read) indexOf = (other) => read(basename(String(other[key])));
        else if (run.film && new FileSet([run.film.file]).find(path)) indexOf ??= () => position;
        else if (entryAt(path) || seriesExists(path)) left.push({ flag, path });
      }
      if (!indexOf) return { left: [], isChanged: false };
    }
    const index = indexOf(entry);
    position++;
    fingerprint ??= sceneFingerprint(scene);
    if (index >= poses.count || (isInPart(part, index) && !describes(entry, run, fingerprint, index)))
      return { left, isChanged: true };
  }
  return { left, isChanged: false };
}

/** Whether any file of this path's series exists. This one may belong to a part that has not run yet. */
function seriesExists(path: string): boolean {
  const key = seriesKey(path);
  if (!/0\D*$/.test(basename(path)) || !isFolder(dirname(path))) return false;
  for (const name of namesIn(dirname(path)))
    if (seriesKey(join(dirname(path), name)) === key && stampedFields(join(dirname(path), name))) return true;
  return false;
}

/** The path with every digit of its name replaced by 0, which is the same for all the files of a series. */
function seriesKey(file: string): string {
  return join(dirname(file), basename(file).replace(/\d/g, '0'));
}

/** The first few files of each series among these. */
function layersAmong(nearby: readonly string[]): Iterable<string[]> {
  const layers = new Map<string, string[]>();
  for (const file of nearby.filter((path) => !/\.json$/i.test(path))) {
    const files = layers.get(seriesKey(file)) ?? [];
    if (files.length < SAMPLES) layers.set(seriesKey(file), [...files, file]);
  }
  return layers.values();
}

/** Makes a function that returns the frame number in a file name, or NaN. */
function indexReader(files: LayerFiles): (name: string) => number {
  if ('file' in files) return (name) => (foldName(name) === foldName(basename(files.file)) ? 0 : Number.NaN);
  const digitsOf = digitsReader(files.names);
  return (name) => Number(digitsOf(name));
}

/**
 * Whether an entry of a sidecar correctly describes the run's frame. Entries from version 0.1.0 have only the camera.
 */
function describes(entry: Entries, { frames, layers }: Dataset, fingerprint: string, index: number): boolean {
  const { scene, state } = frameAt(frames, index);
  if ('file_name' in entry)
    return entry.fingerprint === subjectOf({ scene: fingerprint, scale: frames.scale }, state);
  const baseline = 'right_transform_matrix' in entry ? layers.at(-1)?.baseline : undefined;
  const depth = layers.map(({ layer }) => layer).find((layer) => layer.kind === 'depth');
  const { pose, time, doors } = recordedState(state, frames.poses.start, scene.grid);
  const facts = {
    ...recordedIntrinsics(state, frames.scale),
    ...recordedMatrices(state, baseline),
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
  return [...layersAmong(nearby)]
    .filter((files) => replaced.some((series) => isLeftBehind(files, series)))
    .map(([first]) => first);
}

// Finds what a run would leave behind that disagrees with its frames: other frames of the same series,
// transforms that describe what it replaces, and other layers that went with that.

import { createReadStream } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { type Fault, GridcastError } from '../../../core/errors.ts';
import { LIMITS } from '../../../core/limits.ts';
import { stateAt } from '../../../core/poses/source.ts';
import type { Entries } from '../../../core/scene/entries.ts';
import { isFolder } from '../../files/folder.ts';
import { attempt, entryAt, FileSet, realPath } from '../../files/identity.ts';
import { readRegularFile } from '../../files/read.ts';
import { namesIn } from '../../files/walk.ts';
import { holdsOurs } from '../datasets/sidecars.ts';
import { cameraToWorld, intrinsicsOf, PATH_KEYS, recordedState } from '../datasets/transforms.ts';
import { digitsReader, frameFile } from '../frame-names.ts';
import { type Layer, readLayerStamp } from '../layers.ts';
import { isInPart, type Part } from '../part.ts';
import { type FingerprintParts, frameFingerprint, partsOf } from './fingerprint.ts';
import type { RunFiles } from './prepare.ts';
import type { Series } from './series.ts';
import { survey } from './survey.ts';

/** A part reads about this many of the other parts' frames, however many there are. */
const OTHER_FRAMES = 1000;
/** The search for the rest of a dataset reads this many names in a folder, and enters this many subfolders. */
const [MOST_NAMES, MOST_FOLDERS] = [2000, 64];
/** The frames by which a layer that is found nearby is judged. */
const SAMPLES = 8;
const FLAGS: Readonly<Record<Layer['kind'], string>> = { color: '-o', depth: '--depth', labels: '--labels' };

function stampedParts(file: string): FingerprintParts | undefined {
  return partsOf(readLayerStamp(file)?.fingerprint);
}

function plannedParts({ poses }: RunFiles, series: Series, index: number): FingerprintParts {
  return partsOf(frameFingerprint(series.fingerprint, stateAt(poses, index), index)) as FingerprintParts;
}

/** Among a series' frames outside `part`: one of another sequence, and one of another version, which cannot be judged. */
export function findStrangers(run: RunFiles, part: Part): { stranger?: string; unjudged?: string } {
  const found: { stranger?: string; unjudged?: string } = {};
  if (part.count === run.total) return found;
  const stride = Math.ceil(run.total / OTHER_FRAMES);
  for (const series of run.series) {
    let seen = 0;
    survey(series, run.total, part, (file, index) => {
      if (isInPart(part, index) || found.stranger || (seen++ >= OTHER_FRAMES && index % stride !== 0)) return;
      const stamp = readLayerStamp(file);
      if (stamp?.role !== 'frame') return;
      const [stamped, planned] = [partsOf(stamp.fingerprint), plannedParts(run, series, index)];
      if (stamped?.subject === planned.subject && stamped.layer === planned.layer) return;
      found[stamped?.renderer === planned.renderer ? 'stranger' : 'unjudged'] ??= file;
    });
  }
  return found;
}

/** Parts that start together find nothing of each other, so each looks again at its end. */
export function refuseLateStrangers(run: RunFiles): void {
  const { stranger } = findStrangers(run, run.part);
  if (!stranger) return;
  throw new GridcastError({
    file: stranger,
    cause:
      'another run has meanwhile written this frame from another scene or other flags, so the folder holds a mixture',
    remedy:
      'Run the whole sequence with --resume, or remove the wrong frames and give every part the same command.',
  });
}

export interface Mixture {
  /** What the user must be told, where gridcast cannot know if it is a mixture. */
  readonly doubts: readonly string[];
  /** The run's own transforms, if they describe frames that are about to be replaced. */
  readonly outdated?: string;
}

/** Refuses a run that is sure to leave a mixture. It touches nothing. */
export async function refuseMixture(run: RunFiles): Promise<Mixture> {
  const { stranger, unjudged } = findStrangers(run, run.part);
  if (stranger) {
    throw new GridcastError({
      file: stranger,
      cause: 'this frame was made from another scene or other flags, and this part would be mixed with it',
      remedy:
        'Give every part the same scene and flags. To start again, remove the old frames, choose another folder, or run without --range and --shard.',
    });
  }
  const nearby = filesNear(run.series);
  const own = new FileSet(run.sidecars.map(({ file }) => file));
  let outdated: string | undefined;
  for (const file of nearby) {
    if (!/\.json$/i.test(file) || !holdsOurs({ role: 'transforms', file })) continue;
    const left = await layersLeftBy(run, file);
    if (!left) continue;
    const isOwn = own.find(file) !== undefined;
    if (!isOwn || left.length > 0) throw new GridcastError(datasetFault(file, isOwn, left));
    outdated = realPath(file);
  }
  const doubts = partedLayers(run, nearby).map(
    (file) =>
      `${file} and the rest of its layer show the frames that this run replaces, and will not match the new ones`,
  );
  if (unjudged)
    doubts.push(
      `${unjudged} is from another version of gridcast, and may not match this part: --verify lists such frames`,
    );
  return { doubts, outdated };
}

function datasetFault(file: string, isOwn: boolean, left: readonly LayerFile[]): Fault {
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
function filesNear(series: readonly Series[]): string[] {
  if (series.length === 0) return [];
  const homes = series.map(({ names }) => realPath(resolve(names.folder)));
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
    const subfolders = list(folder).filter((path) => !/\.(png|npy)$/.test(path) && isFolder(path));
    subfolders.slice(0, MOST_FOLDERS).forEach(list);
  }
  for (const home of homes) list(dirname(dirname(home)));
  const files = [...listings.values()].flat().filter((path) => /\.(json|png|npy)$/i.test(path));
  return files.map((path) => relative(here, path));
}

interface LayerFile {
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
async function layersLeftBy(run: RunFiles, file: string): Promise<LayerFile[] | undefined> {
  const left: LayerFile[] = [];
  let indexOf: ((entry: Entries) => number) | undefined;
  for await (const entry of entriesOf(file)) {
    if (!indexOf) {
      for (const [kind, key] of Object.entries(PATH_KEYS) as [Layer['kind'], string][]) {
        if (typeof entry[key] !== 'string') continue;
        const path = relative(realPath('.'), resolve(realPath(dirname(file)), entry[key]));
        const digitsOf = run.series
          .filter(({ names }) => new FileSet([names.folder]).find(dirname(path)))
          .map(({ names }) => digitsReader(names))
          .find((read) => read(basename(path)));
        if (digitsOf) indexOf = (other) => Number(digitsOf(basename(String(other[key]))));
        else if (entryAt(path)) left.push({ kind, path });
      }
      if (!indexOf) return undefined;
    }
    const index = indexOf(entry);
    if (index >= run.total || (isInPart(run.part, index) && !describes(entry, run, index))) return left;
  }
  return undefined;
}

/** Whether all that an entry says of a frame is true of the run's. Those of version 0.1.0 give only the camera. */
function describes(entry: Entries, { poses, series, grid }: RunFiles, index: number): boolean {
  const state = stateAt(poses, index);
  const { scene, scale } = series[0].fingerprint;
  const depth = series.map(({ layer }) => layer).find((layer) => layer.kind === 'depth');
  const { pose, time, doors } = recordedState(state, poses.start, grid);
  const facts = {
    ...intrinsicsOf(state, scale),
    transform_matrix: cameraToWorld(state.pose),
    ...('pose' in entry && { scene_fingerprint: scene, pose, time, doors }),
    ...(depth?.format === 'png' &&
      PATH_KEYS.depth in entry && { depth_unit_scale_factor: 1 / depth.levelsPerTile }),
  };
  return Object.entries(facts).every(([key, fact]) => JSON.stringify(fact) === JSON.stringify(entry[key]));
}

/** A file of each layer nearby that has the subjects of frames which the run will give others. */
function partedLayers(run: RunFiles, nearby: readonly string[]): string[] {
  const replaced = run.series.filter(({ names }) => entryAt(frameFile(names, run.part.first)));
  if (replaced.length === 0) return [];
  const layers = new Map<string, string[]>();
  for (const file of nearby.filter((path) => !/\.json$/i.test(path))) {
    const shape = join(dirname(file), basename(file).replace(/\d/g, '0'));
    const files = layers.get(shape) ?? [];
    if (files.length < SAMPLES) layers.set(shape, [...files, file]);
  }
  const isParted = (files: readonly string[], series: Series): boolean => {
    let changes = false;
    for (const file of files) {
      const theirs = stampedParts(file);
      if (!theirs || theirs.layer === series.fingerprint.layer) return false;
      if (!isInPart(run.part, theirs.index)) continue;
      const written = new FileSet(run.series.map(({ names }) => frameFile(names, theirs.index)));
      if (
        written.find(file) ||
        stampedParts(frameFile(series.names, theirs.index))?.subject !== theirs.subject
      )
        return false;
      changes ||= plannedParts(run, series, theirs.index).subject !== theirs.subject;
    }
    return changes;
  };
  return [...layers.values()]
    .filter((files) => replaced.some((series) => isParted(files, series)))
    .map(([first]) => first);
}

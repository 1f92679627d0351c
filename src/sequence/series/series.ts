import { join } from 'node:path';
import { GridcastError } from '../../base/errors.ts';
import { FileSet } from '../../io/file-set.ts';
import { isFolder } from '../../io/folder.ts';
import { namesIn } from '../../io/walk.ts';
import { hiddenFileFor } from '../../outputs/hidden.ts';
import type { SeriesRole } from '../../outputs/ownership.ts';
import type { OutputSeries } from '../../outputs/plan.ts';
import { TABLE_EXTENSION } from '../../outputs/stamp-table.ts';
import { tagFor } from '../../outputs/temporary.ts';
import { fingerprintAt, type LayerFingerprint, layerFingerprint } from '../fingerprint.ts';
import { type Frames, isInPart, type Part } from '../frames.ts';
import type { PlannedLayer, ViewLayer } from '../layers.ts';
import { extensionOf, type LayerKinds } from '../layers.ts';
import { arrayFrames, type Expected, isOwnArray } from './flaws.ts';
import {
  digitsReader,
  type FrameNames,
  filledNames,
  frameNames,
  framePattern,
  namesOverlap,
  seriesPath,
} from './frame-names.ts';

/** One layer of a sequence, as numbered files. */
export interface Series extends ViewLayer {
  readonly names: FrameNames;
  readonly fingerprint: LayerFingerprint;
  /** Followed by a frame's number, this is the tag in the name of that frame's temporary file. */
  readonly tag: string;
  /** For .npy files, the table of their stamps. */
  readonly table?: string;
}

/** What is needed to plan, verify and clean any numbered files, whether they hold frames or episodes. */
export interface Numbered extends Expected, Pick<Series, 'tag'> {
  readonly role: SeriesRole;
  readonly total: number;
  /** The files that this run writes. */
  readonly part: Part;
}

export function numberedFrames(frames: Frames, layers: readonly Series[], kinds: LayerKinds): Numbered[] {
  return layers.map((series) => ({
    role: 'frame',
    names: series.names,
    tag: series.tag,
    table: series.table,
    arrays: series.table === undefined ? undefined : arrayFrames(frames, series, kinds[series.layer.kind]),
    total: frames.poses.count,
    part: frames.part,
    fingerprintAt: (index) => fingerprintAt(frames, series, kinds[series.layer.kind], index),
  }));
}

export function tagOf({ prefix, suffix }: FrameNames): string {
  return `${tagFor(`${prefix}#${suffix}`)}_`;
}

/** `fill` puts the scene's name into a path. */
export function planSeries(
  frames: Frames,
  layers: readonly PlannedLayer[],
  kinds: LayerKinds,
  fill: (path: string) => string,
): Series[] {
  if (layers.length === 0) return [];
  const { count } = frames.poses;
  const named = layers.map(({ layer, baseline, output, extension = extensionOf(layer) }) => {
    let names = filledNames(frameNames(output, count, extension), fill);
    const { rename } = kinds[layer.kind];
    if (rename) names = { ...names, suffix: rename(names.suffix) };
    if (baseline) names = { ...names, folder: join(names.folder, 'right') };
    return { layer, baseline, names };
  });
  const folders = named.map(({ names }) => names.folder);
  const series = named.map((each) => seriesFor(frames, each, folders, kinds));
  refuseSharedNames(series, count);
  return series;
}

/** `folders` are those of all the run's series. */
export function seriesFor(
  frames: Frames,
  { layer, baseline, names }: ViewLayer & { readonly names: FrameNames },
  folders: readonly string[],
  kinds: LayerKinds,
): Series {
  const fingerprint = layerFingerprint(frames, layer, kinds[layer.kind]);
  const table =
    extensionOf(layer) === '.npy' ? hiddenFileFor(seriesPath(names), TABLE_EXTENSION, folders) : undefined;
  return { layer, baseline, names, fingerprint, tag: tagOf(names), table };
}

function refuseSharedNames(series: readonly Series[], count: number): void {
  for (const [index, { layer, names }] of series.entries()) {
    const folder = new FileSet([names.folder]);
    const clash = series
      .slice(0, index)
      .find((other) => folder.find(other.names.folder) && namesOverlap(names, other.names, count));
    if (!clash) continue;
    throw new GridcastError({
      file: framePattern(names),
      code: 'output-clash',
      cause: `the ${clash.layer.kind} and ${layer.kind} frames would share these names`,
      remedy: 'Give each output a folder or a name of its own.',
    });
  }
}

/** The part's files of a series, for a plan. */
export function seriesOutput(numbered: Numbered, resume = false): OutputSeries {
  const { role, names, tag, total, part } = numbered;
  return {
    role,
    folder: names.folder,
    path: seriesPath(names),
    *existing() {
      for (const { file, index } of numberedFiles(names, total))
        if (index !== undefined && isInPart(part, index))
          yield { file, isOurs: () => isOwnArray(numbered, file, index, resume) };
    },
    hasTag: (found) =>
      found.startsWith(tag) && (part.count === total || isInPart(part, Number(found.slice(tag.length)))),
  };
}

interface NumberedFile {
  readonly file: string;
  readonly digits: string;
  /** Undefined if no frame of the sequence has this number. */
  readonly index?: number;
}

/**
 * The existing files that are named like frames. It streams the folder's listing, so its cost does not depend on
 * `total`.
 */
export function* numberedFiles(names: FrameNames, total: number): Generator<NumberedFile> {
  const digitsOf = digitsReader(names);
  for (const name of isFolder(names.folder) ? namesIn(names.folder) : []) {
    const digits = digitsOf(name);
    if (digits === undefined) continue;
    const isFrame = digits.length === names.digits && Number(digits) < total;
    yield { file: join(names.folder, name), digits, index: isFrame ? Number(digits) : undefined };
  }
}

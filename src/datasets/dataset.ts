// What one run writes, as members of a dataset, and whether a member that another run wrote matches it.

import { dirname } from 'node:path';
import { given } from '../base/entries.ts';
import { checksumOf } from '../io/checksum.ts';
import { digestData, subjectsDigest } from '../sequence/fingerprint.ts';
import { fileOf, type LayerFiles } from '../sequence/frame-files.ts';
import { type Frames, isInPart, type Part } from '../sequence/frames.ts';
import { COLORS, type ViewLayer } from '../sequence/layers.ts';
import { matches } from '../sequence/series/mismatches.ts';
import { numberedFiles, numberedFrames, seriesFor } from '../sequence/series/series.ts';
import { LAYER_KINDS } from './layer-kinds.ts';
import { type FileMember, goesWith, isSidecarMember, type Member } from './members.ts';
import { type DatasetOptions, layerIn } from './plan.ts';
import { frameSettings, hashed, type Provenance } from './provenance.ts';

export class Dataset {
  readonly members: readonly Member[];
  /** The folders that its images and arrays go to. */
  readonly folders: readonly string[];
  /** These are computed only when they are needed, and once. A lone still needs none. */
  private ofFrames?: Provenance;
  private readonly subjects = new Map<string, string>();
  private readonly checksums = new Map<string, number | undefined>();

  constructor(
    readonly frames: Frames,
    layers: readonly LayerFiles[],
    private readonly options: DatasetOptions,
    video?: string,
  ) {
    const { transforms, coco, stereo } = options;
    const { count } = frames.poses;
    const all = { first: 0, count };
    const depth = layers.map(({ layer }) => layer).find((layer) => 'levelsPerTile' in layer);
    const members: Member[] = layers.map((files) => {
      const { layer, baseline } = files;
      return 'file' in files
        ? { file: files.file, role: 'still', part: all, layer, baseline }
        : { names: files.names, count, layer, baseline };
    });
    if (video !== undefined) members.unshift({ file: video, role: 'film', part: frames.part, layer: COLORS });
    if (transforms !== undefined)
      members.push({
        file: transforms,
        role: 'transforms',
        part: all,
        layer: depth ?? COLORS,
        baseline: stereo,
      });
    if (coco !== undefined)
      members.push({
        file: coco,
        role: 'coco',
        part: all,
        layer: layerIn(frames.scene, { kind: 'classes' }),
      });
    this.members = members;
    this.folders = layers.map((files) => dirname(fileOf(files, 0)));
  }

  /** The settings of this run, and of the `others` of its dataset if they match it. */
  settings(others: readonly Member[]): Provenance {
    const { frames, options } = this;
    this.ofFrames ??= frameSettings(frames, options.loadedWith);
    const views = [...this.members, ...others].map((member) => this.asNow(member));
    const layers = views.map(({ layer }) => layer);
    const classes = layers.find(({ kind }) => kind === 'classes');
    return given({
      ...this.ofFrames,
      '--stereo': views.find(({ baseline }) => baseline)?.baseline?.toString(),
      '--depth-scale': layers.find((layer) => 'levelsPerTile' in layer)?.levelsPerTile?.toString(),
      'a class': classes && hashed(classes),
    });
  }

  /** One of its own members as a manifest holds it. A still or a video must be on disk by now. */
  recorded(member: Member): Member {
    if (!('file' in member)) return member;
    const { file } = member;
    if (!isSidecarMember(member) && !this.checksums.has(file)) this.checksums.set(file, checksumOf(file));
    return { ...member, digest: this.digestOf(member), checksum: this.checksums.get(file) };
  }

  /** A file of a recorded member that is not what this run would write there, if it has one. */
  mismatchIn(member: Member): string | undefined {
    const { frames } = this;
    const { count } = frames.poses;
    if ('file' in member) {
      const { first, count: length } = member.part;
      return first + length > count || member.digest !== this.digestOf(member) ? member.file : undefined;
    }
    const series = seriesFor(frames, { ...this.asNow(member), names: member.names }, [], LAYER_KINDS);
    const [numbered] = numberedFrames(frames, [series], LAYER_KINDS);
    let first: string | undefined;
    for (const { file, index } of numberedFiles(member.names, member.count)) {
      if (index === undefined || (first !== undefined && file > first)) continue;
      if (index >= count || (isInPart(frames.part, index) && matches(numbered, file, index) === false))
        first = file;
    }
    return first;
  }

  /** A member's layer as this run would write it. What the run does not say is taken from the member. */
  private asNow(member: Member): ViewLayer {
    const { layer, baseline } = member;
    const view = {
      layer: layerIn(this.frames.scene, layer),
      baseline: baseline && (this.options.stereo ?? baseline),
    };
    // Other depths may have a scale of their own, but not those that go with this run's.
    const depth = 'levelsPerTile' in layer && this.members.find((own) => 'levelsPerTile' in own.layer);
    return depth && goesWith(member, depth) ? { ...view, layer: depth.layer } : view;
  }

  private digestOf(member: FileMember): string {
    return digestData([this.asNow(member), this.subjectsOf(member.part)]);
  }

  private subjectsOf(part: Part): string {
    const key = `${part.first}+${part.count}`;
    if (!this.subjects.has(key)) this.subjects.set(key, subjectsDigest(this.frames, part));
    return this.subjects.get(key) as string;
  }
}

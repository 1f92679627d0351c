// The rule against mixed datasets: whatever a run leaves of its dataset must come from the same scene and settings.
// The manifests say what the dataset is. Its *companions* are the members that are on disk and that the run does not write.

import { dirname } from 'node:path';
import { type Fault, GridcastError } from '../base/errors.ts';
import { sum } from '../base/math/lists.ts';
import { counted, grouped } from '../base/words.ts';
import { FileSet } from '../io/file-set.ts';
import { entryAt, realPath } from '../io/identity.ts';
import { named } from '../options/names.ts';
import type { Executor } from '../outputs/executor.ts';
import type { ProducedOutput } from '../outputs/plan.ts';
import { discard } from '../outputs/temporary.ts';
import { type Cleaning, findExtras, leftWarning } from '../sequence/series/extras.ts';
import { frameFile } from '../sequence/series/frame-names.ts';
import { naming } from '../sequence/series/mismatches.ts';
import { sidecarFlaw } from '../sequence/series/verify.ts';
import type { Dataset } from './dataset.ts';
import { type DatasetManifest, findManifest, manifestFileFor, manifestOutput } from './manifest.ts';
import {
  hasManifest,
  identityOf,
  isColors,
  isPresent,
  isSidecarMember,
  type Member,
  nameOf,
  optionsThatWrite,
  pathOf,
  removeMember,
  type SeriesMember,
} from './members.ts';
import { describeChanges } from './provenance.ts';
import { holdsOtherLayer, isInUse, type Survey, survey } from './survey.ts';

/** Applies the rule to one run, and keeps its manifests. Nothing is changed on disk before `begin`. */
export class MixtureGuard {
  private readonly before: Survey;
  /** The companions that stay, and those that --clean removes. */
  private kept: readonly Member[];
  private readonly dropped: readonly Member[];
  /** Whether the run is a part whose frames do not exist yet. Such a part must have the same layers as the others. */
  private readonly isNewPart: boolean;

  constructor(
    private readonly dataset: Dataset,
    private readonly clean = false,
  ) {
    this.before = survey(dataset.members);
    const { companions } = this.before;
    const inputs = companions.length > 0 ? new FileSet(dataset.frames.scene.inputs) : new FileSet();
    const canDrop = (member: Member): boolean => this.canClean() && inputs.find(pathOf(member)) === undefined;
    this.dropped = clean ? companions.filter(canDrop) : [];
    this.kept = companions.filter((member) => !this.dropped.includes(member));
    const first = dataset.members.find((member) => 'names' in member);
    this.isNewPart =
      !this.isWhole() && dataset.frames.part.count > 0 && first !== undefined && this.lacksPart(first);
  }

  /** Layers that go with other colours are another run's, and are not this run's to remove. */
  private canClean(): boolean {
    return !this.before.companions.some(isColors);
  }

  /** The settings that differ from the recorded ones, in words. */
  changes(manifests = this.before.manifests): string | undefined {
    if (manifests.length === 0) return undefined;
    const settings = this.dataset.settings(this.before.companions);
    return manifests.map((manifest) => describeChanges(manifest.settings, settings)).find(Boolean);
  }

  /** Whether the manifest proves that gridcast wrote the file that one of the run's members would replace. */
  wrote(file: string): boolean {
    return [...this.before.former].some(([own, former]) => pathOf(own) === file && isPresent(former, []));
  }

  /** A file of each companion that does not match the run. */
  mismatches(): Map<Member, string> {
    const found = new Map<Member, string>();
    for (const member of this.kept) {
      const file = this.dataset.mismatchIn(member);
      if (file !== undefined) found.set(member, file);
    }
    return found;
  }

  /** Throws if the run would leave a mixture. Returns warnings of layers that it would leave incomplete. */
  refuseMixture(): string[] {
    const fault = this.swapFault() ?? this.mismatchFault() ?? this.partFault();
    if (fault) throw new GridcastError(fault);
    const { count } = this.dataset.frames.poses;
    const short = this.kept.filter((member) => lengthOf(member) < count && !member.baseline);
    return [
      ...short.map(
        (member) =>
          `${nameOf(member)} has only ${grouped(lengthOf(member))} of the ${counted(count, 'frame')}: add its ${optionsThatWrite(member)} to extend it`,
      ),
      ...this.addedByPart().map(
        (member) =>
          `the other parts have no ${nameOf(member)}: run every part again with the same settings and ${named('resume')}`,
      ),
    ];
  }

  /** The run's members that would take the place of another kind of layer. */
  private swaps(): Member[] {
    const { former, companions } = this.before;
    return this.dataset.members.filter((own) => {
      const old = former.get(own);
      if (!old) return 'names' in own && holdsOtherLayer(own.names, own.layer);
      return !isSidecarMember(own) && old.layer.kind !== own.layer.kind && isInUse(old, companions);
    });
  }

  private swapFault(): Fault | undefined {
    const [own] = this.clean ? [] : this.swaps();
    if (!own) return undefined;
    const old = this.before.former.get(own);
    return {
      file: nameOf(own),
      code: 'mixed-dataset',
      cause: `${optionsThatWrite(own)} would replace ${old ? `what ${optionsThatWrite(old)} wrote` : 'another kind of layer'}`,
      remedy: `Give each layer a place of its own, or remove the old ${'file' in own ? 'file' : `files, as ${named('clean')} does`}.`,
    };
  }

  private mismatchFault(): Fault | undefined {
    const mismatches = this.mismatches();
    if (mismatches.size === 0) return undefined;
    const members = [...mismatches.keys()];
    const [file] = mismatches.values();
    const others = members.slice(1).map(nameOf).join(', ');
    const cause = `this run would be mixed with this file of its dataset${others && ` and with ${others}`}, made from another scene or other settings`;
    return {
      file,
      code: 'mixed-dataset',
      cause: naming(cause, this.changes()),
      remedy: this.remedyFor(members),
    };
  }

  private remedyFor(mismatched: readonly Member[]): string {
    const { frames, members } = this.dataset;
    const inputs = new FileSet(frames.scene.inputs);
    const replayed = mismatched.find((member) => inputs.find(pathOf(member)) !== undefined);
    if (replayed)
      return `The poses are read from ${nameOf(replayed)}, so it cannot be written again. Choose other folders for the frames and their layers.`;
    if (mismatched.some(isColors))
      return 'Give this run places of its own for all its layers, or remove the files that would be left.';
    const canClean = this.canClean() && members.some((member) => 'names' in member) && this.isWhole();
    return `Write the whole dataset again, with its ${optionsThatWrite(...mismatched)}. Or remove what would be left${canClean ? `, as ${named('clean')} does` : ''}, or write this run somewhere else.`;
  }

  private isWhole(): boolean {
    const { part, poses } = this.dataset.frames;
    return part.count === poses.count;
  }

  private lacksPart({ names, count }: SeriesMember): boolean {
    const { first } = this.dataset.frames.part;
    return first < count && !entryAt(frameFile(names, first));
  }

  private partFault(): Fault | undefined {
    const lacking = this.isNewPart && this.kept.find((member) => 'names' in member && this.lacksPart(member));
    if (!lacking) return undefined;
    return {
      file: nameOf(lacking),
      code: 'mixed-dataset',
      cause: 'the other parts have this layer, and this part does not write it',
      remedy: `Give every part the same ${optionsThatWrite(lacking)}. To start again, remove the old files, or choose other folders.`,
    };
  }

  private addedByPart(): Member[] {
    const { former } = this.before;
    if (!this.isNewPart || ![...former.values()].some((member) => isPresent(member, []))) return [];
    return this.dataset.members.filter(
      (member) => 'names' in member && hasManifest(member) && !former.has(member),
    );
  }

  /** The run's manifests. A lone still or video needs none, and a lone series has none among its own frames. */
  manifests(): ProducedOutput[] {
    const { dataset } = this;
    const { members, folders } = dataset;
    const isLone = members.length + this.kept.length === 1;
    const contents = (): DatasetManifest => ({
      settings: dataset.settings(this.kept),
      members: [...members.map((member) => dataset.recorded(member)), ...this.kept],
    });
    const files = members.filter(hasManifest).flatMap((member) => {
      if (isLone && 'file' in member) return [];
      const file = manifestFileFor(pathOf(member), folders);
      const isAmongFrames = realPath(dirname(file)) === realPath(dirname(pathOf(member)));
      return isLone && isAmongFrames ? [] : file;
    });
    return files.map((file) => manifestOutput(file, contents));
  }

  /** Whether a series has no manifest, so that nothing is known of what belongs with its frames. */
  isUnrecorded(): boolean {
    return this.before.manifests.length === 0 && this.manifests().length > 0;
  }

  /** Removes what --clean drops, and the run's own sidecars of other frames. */
  begin(): Cleaning {
    const { dataset, before } = this;
    // If the run is interrupted, a missing sidecar is better than a wrong one.
    for (const own of dataset.members.filter(isSidecarMember)) {
      const old = before.former.get(own);
      if (!old || dataset.mismatchIn(old)) discard(realPath(own.file));
    }
    const swapped = this.clean ? this.swaps().flatMap((own) => before.former.get(own) ?? []) : [];
    // In reverse order, since a .flo file is recognised as gridcast's only while its mask exists.
    const gone = [...swapped.filter((member) => isPresent(member, [])), ...this.dropped].reverse();
    const removed = sum(gone.map((member) => removeMember(member, dataset.frames.scene.inputs)));
    for (const member of gone) discardManifest(member);
    const names = gone.map(nameOf).reverse().join(', ');
    return {
      removed,
      summary:
        removed > 0
          ? `removed ${counted(removed, 'file')} that this run does not write: ${names}`
          : undefined,
      warnings: gone
        .flatMap((member) => ('names' in member && findExtras(member.names, 0)) || [])
        .map(leftWarning),
    };
  }

  /** Writes the manifests that are not as they should be. */
  async writeManifests(executor: Executor): Promise<void> {
    const manifests = this.manifests();
    if (manifests.length === 0 && this.before.manifests.length > 0)
      this.dataset.members.forEach(discardManifest);
    await executor.write(manifests.filter(sidecarFlaw));
  }

  /** If a manifest no longer lists one of this part's layers, a part without that layer wrote it. */
  private droppedLayerFault({ manifests }: Survey): Fault | undefined {
    const isListed = (layer: Member): boolean =>
      manifests.every(({ members }) => members.some((member) => identityOf(member) === identityOf(layer)));
    const layer =
      this.isNewPart && this.dataset.members.find((member) => 'names' in member && !isListed(member));
    if (!layer) return undefined;
    return {
      file: nameOf(layer),
      code: 'mixed-dataset',
      cause: 'another part has meanwhile run without this layer',
      remedy: `Run every part again with the same ${optionsThatWrite(layer)}, and ${named('resume')}.`,
    };
  }

  /** Runs that overlap cannot see each other's files at their start, so each applies the rule again at its end. */
  refuseLateMixture(): void {
    const { dataset, before } = this;
    const now = survey(dataset.members);
    const known = new Set(now.companions.map(identityOf));
    const arrived = before.awaited.filter(
      (member) => !known.has(identityOf(member)) && isPresent(member, dataset.members),
    );
    const checked = new Set(this.kept.filter((member) => 'names' in member).map(identityOf));
    this.kept = [...now.companions, ...arrived];
    const fault = this.partFault() ?? this.droppedLayerFault(now);
    if (fault) throw new GridcastError(fault);
    const rewritten = [...now.former.values()].filter(isSidecarMember);
    for (const member of [...this.kept.filter((each) => !checked.has(identityOf(each))), ...rewritten]) {
      const file = dataset.mismatchIn(member);
      if (file === undefined) continue;
      throw new GridcastError({
        file,
        code: 'mixed-dataset',
        cause: naming(
          'another run has meanwhile written to this dataset, so it holds a mixture',
          this.changes([...now.manifests, ...before.manifests]),
        ),
        remedy: `Write the whole dataset again, with ${named('resume')}, when the other run has ended.`,
      });
    }
  }
}

/** The number of frames that a member was written for. Each part has a video of its own, so a video is never short. */
function lengthOf(member: Member): number {
  if ('names' in member) return member.count;
  return isSidecarMember(member) ? member.part.count : Infinity;
}

function discardManifest(member: Member): void {
  const file = findManifest(pathOf(member));
  if (file !== undefined) discard(file);
}

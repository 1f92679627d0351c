// Finds the rest of a run's dataset from the manifests of the layers that the run writes.

import { entryAt } from '../io/identity.ts';
import { LAYER_KEYS } from '../options/layers.ts';
import { readAnyStamp } from '../outputs/ownership.ts';
import { fieldsOf, layerDigest } from '../sequence/fingerprint.ts';
import { COLORS, type Layer } from '../sequence/layers.ts';
import type { FrameNames } from '../sequence/series/frame-names.ts';
import { numberedFiles } from '../sequence/series/series.ts';
import { LAYER_KINDS } from './layer-kinds.ts';
import { type DatasetManifest, readManifest } from './manifest.ts';
import {
  hasManifest,
  identityOf,
  isColors,
  isPresent,
  isSidecarMember,
  type Member,
  pathOf,
} from './members.ts';
import { bareLayer } from './plan.ts';
import { describeChanges } from './provenance.ts';

/** What the manifests say before a run, or at its end. */
export interface Survey {
  readonly manifests: readonly DatasetManifest[];
  /** The run's own members, as an earlier run wrote them. */
  readonly former: ReadonlyMap<Member, Member>;
  /** The other members that are on disk. */
  readonly companions: readonly Member[];
  /** The sidecars that are not, and that another run may still be computing. */
  readonly awaited: readonly Member[];
}

export function survey(members: readonly Member[]): Survey {
  const own = new Map(members.map((member) => [identityOf(member), member]));
  const manifests = members.filter(hasManifest).flatMap((member) => bindingManifest(member) ?? []);
  const former = new Map<Member, Member>();
  const others = new Map<string, Member>();
  const companions: Member[] = [];
  for (const manifest of manifests) {
    const staying = manifest.members.filter(
      (member) => own.has(identityOf(member)) || !hasLeft(member, manifest),
    );
    for (const member of manifest.members) {
      const identity = identityOf(member);
      const mine = own.get(identity);
      if (mine) former.set(mine, former.get(mine) ?? member);
      if (mine || others.has(identity)) continue;
      others.set(identity, member);
      if (staying.includes(member) && isPresent(member, staying)) companions.push(member);
    }
  }
  const awaited = [...others.values()].filter((member) => isSidecarMember(member) && !entryAt(member.file));
  return { manifests, former, companions, awaited };
}

/**
 * The manifest of one of the run's layers. A layer whose files were removed is free for another dataset, unless transforms
 * still list it. The colours are never free, since they are what the other layers describe.
 */
function bindingManifest(member: Member): DatasetManifest | undefined {
  const manifest = readManifest(pathOf(member));
  const old = manifest?.members.find((each) => identityOf(each) === identityOf(member));
  return manifest && old && (isColors(old) || isInUse(old, manifest.members)) ? manifest : undefined;
}

/** Whether a layer has files, or a sidecar among `all` lists some. */
export function isInUse(layer: Member, all: readonly Member[]): boolean {
  return isPresent(layer, all) || all.some((each) => isSidecarMember(each) && isPresent(each, [layer]));
}

/** Whether a member's place now serves another dataset, by what its own manifest says. */
function hasLeft(member: Member, { members, settings }: DatasetManifest): boolean {
  const leader = hasManifest(member) ? member : members.find((other) => isLeaderOf(other, member));
  const own = leader && readManifest(pathOf(leader));
  if (!leader || !own) return false;
  const partnersIn = (all: readonly Member[]): Member[] =>
    all.filter((other) => hasManifest(other) && identityOf(other) !== identityOf(leader));
  const listed = new Set(own.members.map(identityOf));
  if (!listed.has(identityOf(member))) return true;
  if (partnersIn(members).some((other) => listed.has(identityOf(other)))) return false;
  // Its partners may only have been moved, and this manifest with them.
  return (
    describeChanges(own.settings, settings) !== undefined ||
    partnersIn(own.members).some((other) => isPresent(other, []))
  );
}

/** Whether a mask or a right view was named after this member. */
function isLeaderOf(leader: Member, member: Member): boolean {
  const kind = member.layer.kind === 'mask' ? 'flow' : member.layer.kind;
  return hasManifest(leader) && !isSidecarMember(member) && leader.layer.kind === kind;
}

/** A stamp alone says which of these a PNG is, unless the layer has settings. */
const PLAIN_LAYERS: readonly Layer[] = [
  COLORS,
  ...LAYER_KEYS.filter((key) => !LAYER_KINDS[key].needsNextFrame).map((key) => bareLayer(key, 'png')),
];

/** Whether the stamps show that a series without a manifest is not of this layer's kind. */
export function holdsOtherLayer(names: FrameNames, layer: Layer): boolean {
  // Destructuring ends the listing, and closes its folder.
  const [first] = numberedFiles(names, 0);
  const stamped = first && fieldsOf(readAnyStamp(first.file)?.fingerprint);
  if (!stamped || stamped.index !== Number(first.digits)) return false;
  const digestOf = (each: Layer): string => layerDigest(each, LAYER_KINDS[each.kind]);
  const plain = PLAIN_LAYERS.map(digestOf);
  return plain.indexOf(stamped.layer) !== plain.indexOf(digestOf(layer));
}

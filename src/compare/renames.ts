// Finds the old goldens of renamed scenes and shots. Scenes that the run does not test take part too, so that a run of a
// few scenes neither takes nor removes the golden of another.

import { dimensions } from '../base/words.ts';
import { formatByName } from '../importers/formats.ts';
import { FileSet } from '../io/file-set.ts';
import { entryAt } from '../io/identity.ts';
import { loadScene } from '../loading/load.ts';
import { stemKey } from '../loading/mirror.ts';
import { drawColors } from '../render/draw.ts';
import type { Scene } from '../render/model/scene.ts';
import { resolveState } from '../scene/view/view.ts';
import type { GoldenRecords } from './explainers.ts';
import { isNamedAfter } from './golden-names.ts';
import type { Golden, SceneEntry, Stray } from './goldens.ts';
import { type Summary, summaryOf } from './likeness.ts';
import { ifReadable } from './pictures.ts';
import type { Project } from './project.ts';
import { mostAlike, pairScenes, pairViews, type SceneOf, type Shown } from './rename-pairs.ts';
import { fileSide } from './side.ts';

export interface RenameSearch {
  /** The goldens of the tested scenes that are missing or differ. */
  readonly unmatched: ReadonlyMap<SceneEntry, readonly Golden[]>;
  /** The files of the tested scenes that have no golden at all. */
  readonly newScenes: readonly string[];
  /** All that the run reads, which includes its scenes. */
  readonly read: FileSet;
  readonly strays: readonly Stray[];
  /** The strays that no untested scene is known to own. */
  readonly unclaimed: readonly Stray[];
  readonly project: Project;
  readonly records: GoldenRecords;
  load(entry: SceneEntry): Promise<Scene>;
}

export interface Renames {
  /** The old golden of each view that was renamed. */
  readonly views: Map<Golden, Stray>;
  /** The new file of each scene that is gone, tested or not. */
  readonly scenes: Map<string, string>;
  /** For a view that fails without a rename, a golden that it is more like than its own. */
  readonly lookalikes: Map<Golden, Pick<Stray, 'name' | 'file'>>;
}

type ShownView = Shown & { readonly golden: Golden; readonly isOptional: boolean };
type ShownGolden = Shown & Stray;

export async function findRenames(search: RenameSearch): Promise<Renames> {
  const { unmatched, unclaimed, records } = search;
  const renames: Renames = { views: new Map(), scenes: new Map(), lookalikes: new Map() };
  const differing = [...unmatched.values()].flat().filter(({ file }) => entryAt(file));
  const failing = [...unmatched.values()].flat().filter(({ ifMissing }) => ifMissing === 'fail');
  if (unclaimed.length === 0 && (differing.length === 0 || new Set([...differing, ...failing]).size < 2))
    return renames;

  const views: ShownView[] = [];
  const sizes = new Set<string>();
  for (const [entry, goldens] of unmatched) {
    const scene = await search.load(entry);
    for (const golden of goldens) {
      const { shot, subname, ifMissing } = golden;
      sizes.add(dimensions(resolveState(scene, { shot }).camera));
      const summary = summarizeView(scene, shot, records);
      views.push({ golden, subname, summary, isOptional: ifMissing === 'ignore' });
    }
  }
  const goldens: ShownGolden[] = [];
  for (const stray of unclaimed) {
    // Any other PNG may be one of a thousand textures.
    const summary = await summarizeGolden(stray.file, records, stray.owner ? undefined : sizes);
    goldens.push({ ...stray, subname: stray.owner?.shot, summary });
  }

  const missing = views.filter(({ golden }) => !entryAt(golden.file));
  const spellings = new FileSet(missing.map(({ golden }) => golden.scene));
  const missingOf = (scene: string): ShownView[] => {
    const file = spellings.find(scene);
    return missing.filter(({ golden }) => golden.scene === file);
  };
  const formers = [...new Set(goldens.flatMap(({ owner }) => owner?.scene ?? []))].map((file) => ({
    file,
    items: goldens.filter(({ owner }) => owner?.scene === file),
  }));
  const gone = formers.filter(({ items }) => !items[0].owner?.exists);
  const tested = search.newScenes.map((file) => ({ file, items: missingOf(file) }));
  const untested = gone.length > 0 ? await untestedScenes(gone, search) : [];
  for (const [old, { file }] of pairScenes(gone, [...tested, ...untested]))
    renames.scenes.set(old.file, file);
  for (const { file, items } of formers) {
    for (const [old, view] of pairViews(items, missingOf(renames.scenes.get(file) ?? file)))
      renames.views.set(view.golden, old);
  }

  // When levels are renumbered or shots trade names, the old golden is in use under its name, and is not a stray.
  for (const { name, file } of differing)
    goldens.push({ name, file, isProven: true, summary: await summarizeGolden(file, records) });
  for (const view of views.filter(({ golden }) => !renames.views.has(golden))) {
    const own = goldens.filter(({ file }) => file === view.golden.file);
    const found = mostAlike(view, [...own, ...goldens]);
    if (found && found !== own[0]) renames.lookalikes.set(view.golden, found);
  }
  return renames;
}

/** The project's other levels that have no goldens. One that does not load can still be known by its name. */
async function untestedScenes(
  gone: readonly SceneOf<Shown>[],
  { project, strays, read, records }: RenameSearch,
): Promise<SceneOf<Shown>[]> {
  const stems = new Set(gone.map(({ file }) => stemKey(file)));
  const owners = new FileSet(strays.flatMap(({ owner }) => owner?.scene ?? []));
  const unowned = strays.filter(({ owner }) => !owner);
  const scenes: SceneOf<Shown>[] = [];
  const mayBeRenamed = (file: string): boolean => formatByName(file)?.isSearched || stems.has(stemKey(file));
  for (const file of await project.levels(mayBeRenamed)) {
    if ((read.find(file) ?? owners.find(file)) !== undefined) continue;
    if (unowned.some(({ name }) => isNamedAfter(name, file, project.snapshots))) continue;
    const scene = await ifReadable(() => loadScene(file));
    const shots = [undefined, ...(scene?.shots?.keys() ?? [])];
    scenes.push({
      file,
      items: shots.map((shot) => ({ summary: scene && summarizeView(scene, shot, records) })),
    });
  }
  return scenes;
}

function summarizeView(scene: Scene, shot: string | undefined, records: GoldenRecords): Summary {
  const state = resolveState(scene, { shot });
  return summaryOf(drawColors(scene, state), records.outlineOf(scene, state));
}

/** Given `sizes`, it decodes only an image that has one of them. */
function summarizeGolden(
  file: string,
  records: GoldenRecords,
  sizes?: ReadonlySet<string>,
): Promise<Summary | undefined> {
  return ifReadable(async () => {
    const side = fileSide(file);
    if (sizes?.has(dimensions(side)) === false) return undefined;
    return summaryOf(await side.pixels(), records.outlineIn(file));
  });
}

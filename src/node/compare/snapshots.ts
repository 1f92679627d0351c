// `gridcast test`: compares scenes with their golden images. Nothing is written until every scene has been read, so
// that a golden never overwrites a later scene's texture. Only one scene is in memory at a time.

import { join } from 'node:path';
import { type Fault, GridcastError } from '../../core/errors.ts';
import { foldName } from '../../core/scene/file-names.ts';
import { type ImportOptions, importOptionsOf } from '../../core/scene/options.ts';
import { resolveState } from '../../core/scene/view/view.ts';
import { counted } from '../../core/words.ts';
import { FileSet } from '../files/file-set.ts';
import { isFolder } from '../files/folder.ts';
import { entryAt, isWithin } from '../files/identity.ts';
import { Executor } from '../outputs/executor.ts';
import {
  goldenName,
  isStripped,
  recordedOwner,
  SCENES_FOLDER,
  SNAPSHOTS_FOLDER,
  stampOf,
} from '../outputs/ownership.ts';
import { checkPlan } from '../outputs/plan.ts';
import { loadScene } from '../scene-files/load.ts';
import { describeOutcome } from './describe.ts';
import { checkGolden, drawGolden, goldenLoss, lfsPointerFault, removeGolden } from './golden-files.ts';
import { needsRecord } from './golden-record.ts';
import {
  defaultScenesOf,
  findUnwanted,
  type Golden,
  goldensOf,
  listScenes,
  otherOwnerOf,
  type SceneEntry,
  stampFor,
  stemKey,
} from './goldens.ts';
import { errorVerdict } from './pair.ts';
import { ifReadable, toOutcome } from './pictures.ts';
import type { Coverage, Outcome, Run, RunContext, SceneCoverage } from './results.ts';
import { fileSide } from './side.ts';
import {
  inputsOf,
  inputsOfNeighbours,
  loadSuiteScene,
  mayOwnGolden,
  rejectIncompleteImport,
  scenesOfProject,
} from './suite-scenes.ts';

export interface SnapshotOptions extends ImportOptions {
  /** Scene files, folders of them, and patterns. By default, scenes/. */
  readonly scenes?: readonly string[];
  /** The folder of goldens. By default, snapshots/. */
  readonly snapshots?: string;
  /** Writes the goldens that changed or are missing, and removes obsolete ones. They then count as the same. */
  readonly update?: boolean;
  /**
   * Looks for obsolete goldens of all scenes, even if only some are named, and lets `update` remove those of unknown
   * scenes.
   */
  readonly prune?: boolean;
  /** Measures how much of each level appears in its goldens. Given a percentage, the run fails below it. */
  readonly coverage?: boolean | number;
}

export function testScenes(options: SnapshotOptions = {}): Promise<Run> {
  return runSnapshots(options, {});
}

/** `accept` is the command line that updates the goldens. The result includes it only if running it would help. */
export async function runSnapshots(
  options: SnapshotOptions,
  context: RunContext,
  accept?: string,
): Promise<Run> {
  const {
    scenes = [],
    snapshots = SNAPSHOTS_FOLDER,
    update = false,
    prune = false,
    coverage: wanted = false,
  } = options;
  const paths = scenes.length > 0 ? scenes : [SCENES_FOLDER];
  if (scenes.length === 0 && !isFolder(SCENES_FOLDER)) {
    throw new GridcastError({
      cause: `there are no scenes in ${SCENES_FOLDER}`,
      remedy: 'Name scene files or a folder of them, or run this in the folder that holds scenes/.',
    });
  }
  if (entryAt(snapshots) && !isFolder(snapshots)) {
    throw new GridcastError({
      file: snapshots,
      cause: 'this is not a folder',
      remedy: 'Name a folder for the goldens.',
    });
  }

  const suite = new Suite(snapshots, context, importOptionsOf(options));
  for (const entry of await listScenes(paths)) await suite.check(entry, update);
  const goldens = suite.outcomes.map(({ name }) => join(snapshots, name));
  checkPlan({ outputs: context.reports ?? [], inputs: [...suite.inputs, ...goldens] });
  await (update ? suite.update() : suite.previewUpdate());
  await suite.findObsolete(paths.filter(isFolder), {
    update,
    prune,
    checksAll: scenes.length === 0 || prune,
  });
  const coverage = wanted !== false && (await suite.measureCoverage(wanted === true ? undefined : wanted));
  return {
    command: 'test',
    expected: snapshots,
    actual: paths.join(', '),
    outcomes: suite.outcomes,
    ...(update && { updates: suite.updates }),
    ...(suite.warnings.length > 0 && { warnings: suite.warnings }),
    ...(accept && suite.canAccept && { accept }),
    ...(coverage && { coverage }),
  };
}

/** A golden that an update would write. */
interface PendingGolden extends Golden {
  /** Its index in the outcomes. */
  readonly index: number;
  /** A different scene that owns this golden. */
  readonly otherOwner?: string;
}

class Suite {
  readonly outcomes: Outcome[] = [];
  readonly warnings: string[] = [];
  readonly updates: string[] = [];
  readonly inputs: string[] = [];
  canAccept = false;
  private readonly scenes: string[] = [];
  private readonly broken = new Set<string>();
  private readonly pending = new Map<string, PendingGolden[]>();
  private readonly defaultScenes: readonly string[];
  private ownInputs?: FileSet;
  private allInputs?: FileSet;
  private projectScenes?: readonly string[];

  constructor(
    private readonly snapshots: string,
    private readonly context: RunContext,
    private readonly importOptions: ImportOptions,
  ) {
    this.defaultScenes = defaultScenesOf(snapshots);
  }

  async check(entry: SceneEntry, update: boolean): Promise<void> {
    this.scenes.push(entry.file);
    try {
      const scene = await loadSuiteScene(entry.file, this.importOptions);
      for (const input of scene.inputs) this.inputs.push(input);
      rejectIncompleteImport(entry.file, scene);
      for (const warning of scene.warnings ?? []) this.warnings.push(`${entry.file}: ${warning}`);
      const pending: PendingGolden[] = [];
      for (const golden of goldensOf(entry, scene, this.snapshots)) {
        const { name, file, shot } = golden;
        const state = resolveState(scene, { shot });
        const comparison = await checkGolden(file, scene, state).catch((error) => ({
          verdict: errorVerdict(error),
        }));
        const index = this.outcomes.push(await toOutcome(name, comparison, this.context.gallery)) - 1;
        const otherOwner = otherOwnerOf(golden, this.defaultScenes);
        // A golden whose metadata was stripped is left that way, since the optimiser would only strip it again.
        const isMetadataStale =
          stampOf(file)?.role === 'golden' &&
          (!recordedOwner(file)?.exists ||
            (update && comparison.verdict.status === 'same' && needsRecord(file, scene)));
        if (comparison.verdict.status !== 'same' || (isMetadataStale && !otherOwner))
          pending.push({ ...golden, index, otherOwner });
        else if (otherOwner)
          this.warnings.push(`${file}: this is the golden of ${otherOwner}, which ${entry.file} matches`);
      }
      if (pending.length > 0) this.pending.set(entry.file, pending);
    } catch (error) {
      this.outcomes.push({ name: entry.file, ...errorVerdict(error) });
      this.broken.add(entry.file);
      for (const input of inputsOf(error, entry.file)) this.inputs.push(input);
    }
  }

  /** Works out whether --update would help, and warns about the goldens that it could not write. */
  async previewUpdate(): Promise<void> {
    for (const golden of [...this.pending.values()].flat()) {
      const { status } = this.outcomes[golden.index];
      const former = status === 'same' && recordedOwner(golden.file);
      if (former) {
        const cause = `this golden belongs to ${former.scene}, which no longer exists`;
        const remedy = `Test ${golden.scene} with --update to record where the scene has moved.`;
        this.warnings.push(new GridcastError({ file: golden.file, cause, remedy }).message);
      }
      if (status === 'same' || status === 'error') continue;
      const loss = await this.lossBy(golden);
      if (loss) this.warnings.push(new GridcastError(loss).message);
      else this.canAccept = true;
    }
  }

  /** Each golden is checked separately, so that one that cannot be written does not block the others. */
  async update(): Promise<void> {
    const executor = new Executor(this.context.guard);
    for (const [sceneFile, goldens] of this.pending) {
      const scene = await loadScene(sceneFile, this.importOptions);
      for (const golden of goldens) {
        const { name, file, shot, index } = golden;
        const outcome = this.outcomes[index];
        const loss = await this.lossBy(golden);
        if (loss && outcome.status === 'same') continue;
        try {
          if (loss) throw new GridcastError(loss);
          const png = drawGolden(scene, resolveState(scene, { shot }), stampFor(golden));
          await executor.write([{ ...golden, produce: (write) => write(png) }]);
          this.outcomes[index] = { name, status: 'same' };
          this.noteUpdate(`wrote ${file}${reasonToWrite(outcome)}`);
        } catch (error) {
          this.outcomes[index] = { name, ...errorVerdict(error) };
        }
      }
    }
  }

  /**
   * Reports or removes the goldens that no scene renders or uses as a texture. Unless `checksAll` is set, it looks only
   * at those whose metadata names a tested scene, or a scene in one of the tested `folders`.
   */
  async findObsolete(
    folders: readonly string[],
    how: Record<'update' | 'prune' | 'checksAll', boolean>,
  ): Promise<void> {
    const { update, prune, checksAll } = how;
    if (!checksAll && !isFolder(this.snapshots)) return;
    if (this.broken.size > 0) {
      this.warnings.push(
        `${this.snapshots}: did not look for obsolete goldens, since ${counted(this.broken.size, 'scene')} could not be tested`,
      );
      return;
    }
    const tested = new FileSet(this.scenes);
    const wanted = this.outcomes.map(({ name }) => name);
    let kept = 0;
    for (const name of findUnwanted(this.snapshots, wanted)) {
      const file = join(this.snapshots, name);
      const pointer = checksAll && lfsPointerFault(file);
      if (pointer) this.warnings.push(new GridcastError(pointer).message);
      if (stampOf(file)?.role !== 'golden' && !isStripped(file)) continue;
      const owner = recordedOwner(file);
      const isOurs = owner?.exists
        ? tested.find(owner.scene) !== undefined
        : owner !== undefined && folders.some((folder) => isWithin(owner.scene, folder));
      const isOfInnerFolder = owner && foldName(owner.name) !== foldName(name);
      if (isOfInnerFolder || (!isOurs && (owner?.exists || !checksAll))) continue;
      if ((await this.possibleInputs(file)).find(file) !== undefined) continue;
      const movedScene = owner?.exists ? undefined : await this.untestedSceneOf(name, tested);
      if (movedScene !== undefined && owner) {
        const cause = `this golden is kept, since its scene ${owner.scene} may have moved to ${movedScene}`;
        const remedy = `If so, test ${movedScene} with --update to record that. If not, delete the golden.`;
        this.warnings.push(new GridcastError({ file, cause, remedy }).message);
      }
      if (movedScene !== undefined) continue;

      const mayRemove = prune || isOurs;
      if (update && mayRemove) {
        removeGolden(this.snapshots, name);
        this.noteUpdate(`removed ${file}, which no scene renders`);
        continue;
      }
      if (mayRemove) this.canAccept = true;
      else kept++;
      const expected = await ifReadable(() => fileSide(file));
      this.outcomes.push(
        await toOutcome(name, { verdict: { status: 'removed' }, expected }, this.context.gallery),
      );
    }
    if (kept === 0) return;
    const cause = `${counted(kept, 'obsolete golden')} may belong to scenes outside this run`;
    const remedy =
      'Test any such scenes with --update. Then --update --prune removes the goldens that are left.';
    this.warnings.push(new GridcastError({ file: this.snapshots, cause, remedy }).message);
  }

  /** Runs after any update, since only goldens that match count as coverage. */
  async measureCoverage(minimum: number | undefined): Promise<Coverage> {
    const { coverageOf, totalCoverage } = await import('./coverage.ts');
    const passed = new Set(this.outcomes.filter(({ status }) => status === 'same').map(({ name }) => name));
    const scenes: SceneCoverage[] = [];
    for (const file of this.scenes) {
      if (this.broken.has(file)) continue;
      try {
        const scene = await loadScene(file, this.importOptions);
        const found = coverageOf(
          file,
          scene,
          (shot) => passed.has(goldenName(file, shot)),
          this.context.gallery,
        );
        scenes.push(found);
        if (found.total === 0)
          this.warnings.push(
            `${file}: coverage leaves this scene out, since its player can walk nowhere or sees nothing`,
          );
      } catch (error) {
        this.outcomes.push({ name: file, ...errorVerdict(error) });
      }
    }
    if (this.broken.size > 0)
      this.warnings.push(
        `coverage leaves out ${counted(this.broken.size, 'scene')} that could not be tested`,
      );
    return totalCoverage(scenes, minimum);
  }

  private noteUpdate(message: string): void {
    this.updates.push(message);
    this.context.say?.(message);
  }

  /** An untested scene that would produce a golden of this name. It may own a golden whose metadata is missing or stale. */
  private async untestedSceneOf(name: string, tested: FileSet): Promise<string | undefined> {
    const stem = foldName(name.replace(/\/.*|\.png$/s, ''));
    const isNamesake = (scene: string): boolean =>
      stemKey(scene) === stem && tested.find(scene) === undefined;
    const usual = this.defaultScenes.find(isNamesake);
    if (usual !== undefined) return usual;
    this.projectScenes ??= await scenesOfProject([this.snapshots, ...this.scenes]);
    for (const scene of this.projectScenes.filter(isNamesake)) {
      if (await mayOwnGolden(scene, name, this.importOptions)) return scene;
    }
    return undefined;
  }

  private async lossBy(golden: PendingGolden): Promise<Fault | undefined> {
    const { file, scene, otherOwner } = golden;
    if (otherOwner === undefined) return goldenLoss(golden, this.snapshots, await this.possibleInputs(file));
    return {
      file,
      cause: `this is the golden of ${otherOwner}, so it is not updated for ${scene}`,
      remedy: 'Rename one of the scenes, or keep their goldens apart with --snapshots.',
    };
  }

  /** The scene inputs to check `file` against. A PNG without metadata may be the texture of a scene that was not tested. */
  private async possibleInputs(file: string): Promise<FileSet> {
    this.ownInputs ??= new FileSet(this.inputs);
    if (!isStripped(file)) return this.ownInputs;
    this.allInputs ??= new FileSet([
      ...this.inputs,
      ...(await inputsOfNeighbours(this.scenes, this.defaultScenes, this.importOptions)),
    ]);
    return this.allInputs;
  }
}

function reasonToWrite(outcome: Outcome): string {
  if (outcome.status === 'added') return '';
  if (outcome.status === 'same') return ', with the same pixels, to record its scene';
  return `, ${outcome.status === 'error' ? 'it was damaged' : describeOutcome(outcome, 'test').join('\n  ')}`;
}

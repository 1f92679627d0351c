// `gridcast test`: compares scenes with their golden images. Nothing is written until every scene has been read, so
// that a golden never overwrites a later scene's texture. Only one scene is in memory at a time.

import { join } from 'node:path';
import { type Fault, GridcastError } from '../base/errors.ts';
import { foldName } from '../base/file-names.ts';
import { counted } from '../base/words.ts';
import { FileSet } from '../io/file-set.ts';
import { isFolder } from '../io/folder.ts';
import { entryAt, isWithin } from '../io/identity.ts';
import { classify, levelTitle } from '../loading/classify.ts';
import { inputsOf } from '../loading/load.ts';
import { type ImportOptions, importOptionsOf } from '../options/importing.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import type { GOLDENS } from '../options/table.ts';
import { Executor } from '../outputs/executor.ts';
import { isStripped, recordedOwner, SCENES_FOLDER, SNAPSHOTS_FOLDER, stampOf } from '../outputs/ownership.ts';
import { checkPlan } from '../outputs/plan.ts';
import { resolveState } from '../scene/view/view.ts';
import { describeOutcome } from './describe.ts';
import type { GoldenRecords } from './explainers.ts';
import { checkGolden, drawGolden, goldenLoss, lfsPointerFault, removeGolden } from './golden-files.ts';
import {
  findUnwanted,
  type Golden,
  goldensOf,
  otherOwnerOf,
  type SceneEntry,
  stampFor,
  stemKey,
} from './goldens.ts';
import { errorVerdict } from './pair.ts';
import { ifReadable, toOutcome } from './pictures.ts';
import { keepCopy } from './replaced.ts';
import type { Coverage, Outcome, Run, SceneCoverage } from './results.ts';
import type { RunContext } from './run-context.ts';
import { fileSide } from './side.ts';
import {
  defaultScenesOf,
  levelsOfProject,
  listScenes,
  loadEntry,
  rejectIncompleteImport,
} from './suite-scenes.ts';
import { totalCoverage } from './total-coverage.ts';

export interface SnapshotOptions extends ImportOptions, Values<typeof GOLDENS> {
  /** Scene files, folders of them, and patterns. By default, scenes/. */
  readonly scenes?: readonly string[];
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
      code: 'no-inputs',
      cause: `there are no scenes in ${SCENES_FOLDER}`,
      remedy: 'Name scene files or a folder of them, or run this in the folder that holds scenes/.',
    });
  }
  if (entryAt(snapshots) && !isFolder(snapshots)) {
    throw new GridcastError({
      file: snapshots,
      code: 'not-a-folder',
      cause: 'this is not a folder',
      remedy: 'Name a folder for the goldens.',
    });
  }

  const { entries, leftOut } = await listScenes(paths, snapshots, options.level);
  const records = await context.explainers.goldenRecords();
  const suite = new Suite(
    snapshots,
    context,
    records,
    importOptionsOf(options),
    await defaultScenesOf(snapshots),
  );
  for (const entry of entries) await suite.check(entry, update);
  const goldens = suite.wanted.map((name) => join(snapshots, name));
  for (const warning of await leftOut([...suite.inputs, ...goldens])) suite.warnings.push(warning);
  checkPlan({ outputs: context.reports ?? [], inputs: [...suite.inputs, ...goldens] });
  if (update) await suite.update();
  else suite.previewUpdate();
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
  /** Its index in the outcomes. Absent for a start view that had no golden to be compared with. */
  readonly index?: number;
  /** A different scene that owns this golden. */
  readonly otherOwner?: string;
}

class Suite {
  readonly outcomes: Outcome[] = [];
  readonly warnings: string[] = [];
  readonly updates: string[] = [];
  readonly inputs: string[] = [];
  /** The names of the goldens that the scenes have or may have. */
  readonly wanted: string[] = [];
  canAccept = false;
  private readonly entries: SceneEntry[] = [];
  private readonly broken = new Set<SceneEntry>();
  private readonly pending = new Map<SceneEntry, PendingGolden[]>();
  private inputSet?: FileSet;
  private projectLevels?: readonly string[];

  constructor(
    private readonly snapshots: string,
    private readonly context: RunContext,
    private readonly records: GoldenRecords,
    private readonly importOptions: ImportOptions,
    private readonly defaultScenes: readonly string[],
  ) {}

  async check(entry: SceneEntry, update: boolean): Promise<void> {
    this.entries.push(entry);
    this.wanted.push(...(entry.untested ?? []));
    const title = levelTitle(entry.file, entry.level);
    try {
      const scene = await loadEntry(entry, this.importOptions);
      for (const input of scene.inputs) this.inputs.push(input);
      rejectIncompleteImport(title, scene);
      for (const warning of scene.warnings ?? []) this.warnings.push(`${title}: ${warning}`);
      const pending: PendingGolden[] = [];
      for (const golden of goldensOf(entry, scene, this.snapshots)) {
        const { name, file, shot, ifMissing } = golden;
        this.wanted.push(name);
        const otherOwner = otherOwnerOf(golden, this.defaultScenes);
        // The start view's name may be taken by another scene's golden, or by a texture.
        if (ifMissing !== 'fail' && (!entryAt(file) || otherOwner || new FileSet(scene.inputs).find(file))) {
          if (ifMissing === 'warn') pending.push({ ...golden, otherOwner });
          continue;
        }
        const state = resolveState(scene, { shot });
        const comparison = await checkGolden(file, scene, state, this.records).catch((error) => ({
          verdict: errorVerdict(error),
        }));
        const index = this.outcomes.push(await toOutcome(name, comparison, this.context.gallery)) - 1;
        // A golden whose metadata was stripped is left that way, since the optimiser would only strip it again.
        const isMetadataStale =
          stampOf(file)?.role === 'golden' &&
          (!recordedOwner(file)?.exists ||
            (update && comparison.verdict.status === 'same' && this.records.isStale(file, scene)));
        if (comparison.verdict.status !== 'same' || (isMetadataStale && !otherOwner))
          pending.push({ ...golden, index, otherOwner });
        else if (otherOwner)
          this.warnings.push(`${file}: this is the golden of ${otherOwner}, which ${entry.file} matches`);
      }
      if (pending.length > 0) this.pending.set(entry, pending);
    } catch (error) {
      this.outcomes.push({ name: title, ...errorVerdict(error) });
      this.broken.add(entry);
      for (const input of inputsOf(error, entry.file)) this.inputs.push(input);
    }
  }

  /** Works out whether --update would help, and warns about the goldens that it could not write. */
  previewUpdate(): void {
    for (const golden of [...this.pending.values()].flat()) {
      if (golden.index === undefined) {
        this.warnOfUntestedStart(golden);
        continue;
      }
      const { status } = this.outcomes[golden.index];
      const former = status === 'same' && recordedOwner(golden.file);
      if (former) {
        const cause = `this golden belongs to ${former.scene}, which no longer exists`;
        const remedy = `Test ${golden.scene} with ${named('update')} to record where the scene has moved.`;
        this.warn({ file: golden.file, code: 'orphan-golden', cause, remedy });
      }
      if (status === 'same' || status === 'error') continue;
      const loss = this.lossBy(golden);
      if (loss) this.warn(loss);
      else this.canAccept = true;
    }
  }

  /** Each golden is checked separately, so that one that cannot be written does not block the others. */
  async update(): Promise<void> {
    const executor = new Executor(this.context.guard);
    for (const [entry, goldens] of this.pending) {
      const scene = await loadEntry(entry, this.importOptions);
      for (const golden of goldens) {
        const { name, file, shot } = golden;
        const loss = this.lossBy(golden);
        if (loss && golden.index === undefined) {
          this.warnOfUntestedStart(golden);
          continue;
        }
        const index = golden.index ?? this.outcomes.push({ name, status: 'added' }) - 1;
        const outcome = this.outcomes[index];
        if (loss && outcome.status === 'same') continue;
        try {
          if (loss) throw new GridcastError(loss);
          const png = drawGolden(scene, resolveState(scene, { shot }), stampFor(golden), this.records);
          const copy = isStripped(file) && (await keepCopy(this.snapshots, name, executor));
          await executor.write([{ ...golden, produce: (write) => write(png) }]);
          this.outcomes[index] = { name, status: 'same' };
          const kept = copy ? `\n  the old file had no metadata, so it is kept as ${copy}` : '';
          this.noteUpdate(`wrote ${file}${reasonToWrite(outcome)}${kept}`);
        } catch (error) {
          this.outcomes[index] = { name, ...errorVerdict(error) };
        }
      }
    }
  }

  /**
   * Reports or removes the goldens that no scene renders or uses as a texture, and names the other PNG files. Unless
   * `checksAll` is set, it looks only at those of a tested scene, or of a scene in one of the tested `folders`.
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
    const scenes = this.entries.map(({ file }) => file);
    const tested = new FileSet(scenes);
    const testedStems = new Set(scenes.map(stemKey));
    let kept = 0;
    for (const name of findUnwanted(this.snapshots, this.wanted)) {
      const file = join(this.snapshots, name);
      const pointer = lfsPointerFault(file);
      if (pointer && checksAll) this.warn(pointer);
      const stamp = stampOf(file);
      if (pointer || (stamp && stamp.role !== 'golden') || this.read.find(file) !== undefined) continue;
      const owner = recordedOwner(file);
      // A golden that records another name is someone's copy.
      const isProven = stamp && (owner || stamp.scene === undefined);
      const isOurs = owner?.exists
        ? tested.find(owner.scene) !== undefined
        : owner !== undefined && folders.some((folder) => isWithin(owner.scene, folder));
      const isOfInnerFolder = owner && foldName(owner.name) !== foldName(name);
      const isInScope = checksAll || isOurs || (!isProven && testedStems.has(stemOfGolden(name)));
      if (isOfInnerFolder || !isInScope || (owner?.exists && !isOurs)) continue;
      const movedScene = owner?.exists ? undefined : await this.untestedSceneOf(name, tested);
      if (movedScene !== undefined && owner) {
        const cause = `this golden is kept, since its scene ${owner.scene} may have moved to ${movedScene}`;
        const remedy = `If so, test ${movedScene} with ${named('update')} to record that. If not, delete the golden.`;
        this.warn({ file, code: 'orphan-golden', cause, remedy });
      }
      if (movedScene !== undefined) continue;
      if (!isProven) {
        const cause =
          'no scene renders this file, and it is kept, since nothing shows that gridcast wrote it';
        this.warn({
          file,
          code: 'foreign-file',
          cause,
          remedy: 'If it is an old golden, delete it. If not, move it away from the goldens.',
        });
        continue;
      }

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
    const remedy = `Test any such scenes with ${named('update')}. Then ${named('update')} ${named('prune')} removes the goldens that are left.`;
    this.warn({ file: this.snapshots, code: 'orphan-golden', cause, remedy });
  }

  /** Runs after any update, since only goldens that match count as coverage. */
  async measureCoverage(minimum: number | undefined): Promise<Coverage> {
    const { explainers, gallery } = this.context;
    const passed = new Set(this.outcomes.filter(({ status }) => status === 'same').map(({ name }) => name));
    const scenes: SceneCoverage[] = [];
    for (const entry of this.entries) {
      if (this.broken.has(entry)) continue;
      const file = levelTitle(entry.file, entry.level);
      try {
        const scene = await loadEntry(entry, this.importOptions);
        const matching = goldensOf(entry, scene, this.snapshots).filter(({ name }) => passed.has(name));
        const shots = new Set(matching.map(({ shot }) => shot));
        const found = await explainers.measureCoverage(file, scene, (shot) => shots.has(shot), gallery);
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

  private warn(fault: Fault): void {
    this.warnings.push(new GridcastError(fault).message);
  }

  private warnOfUntestedStart(golden: PendingGolden): void {
    const loss = this.lossBy(golden);
    this.warn({
      file: golden.scene,
      code: loss ? 'golden-name-clash' : 'no-golden',
      cause: `the start view is not tested, since it has no golden${loss ? `, and its name ${golden.file} is taken` : ''}`,
      remedy: loss
        ? 'Add a shot that shows it: start: {}.'
        : `Run ${named('update')} to write ${golden.file}.`,
    });
  }

  /** An untested level that this golden is named after. It may own a golden whose metadata is missing or stale. */
  private async untestedSceneOf(name: string, tested: FileSet): Promise<string | undefined> {
    this.projectLevels ??= [
      ...this.defaultScenes,
      ...(await levelsOfProject([this.snapshots, ...this.entries.map(({ file }) => file)])),
    ];
    for (const file of this.projectLevels) {
      const isNamesake = stemKey(file) === stemOfGolden(name) && tested.find(file) === undefined;
      if (isNamesake && this.read.find(file) === undefined && (await classify(file))) return file;
    }
    return undefined;
  }

  private lossBy(golden: PendingGolden): Fault | undefined {
    const { file, scene, otherOwner, index } = golden;
    if (otherOwner !== undefined) {
      return {
        file,
        code: 'replaces-golden',
        cause: `this is the golden of ${otherOwner}, so it is not updated for ${scene}`,
        remedy: `Rename one of the scenes, or keep their goldens apart with ${named('snapshots')}.`,
      };
    }
    const loss = goldenLoss(golden, this.snapshots, this.read);
    const isResized = index !== undefined && this.outcomes[index].status === 'resized';
    if (loss || !isResized || !isStripped(file)) return loss;
    return {
      file,
      code: 'foreign-file',
      cause:
        'this file is not replaced, since it has another size than the view, and nothing shows that gridcast wrote it',
      remedy: 'If it is an old golden, delete it. If not, move it away or rename the scene.',
    };
  }

  /** The files that the scenes read. Use it only after every scene has been checked. */
  private get read(): FileSet {
    this.inputSet ??= new FileSet(this.inputs);
    return this.inputSet;
  }
}

/** The `stemKey` of the scene that a golden is named after. */
function stemOfGolden(name: string): string {
  return foldName(name.replace(/\/.*|\.png$/s, ''));
}

function reasonToWrite(outcome: Outcome): string {
  if (outcome.status === 'added') return '';
  if (outcome.status === 'same') return ', with the same pixels, to record its scene';
  return `, ${outcome.status === 'error' ? 'it was damaged' : describeOutcome(outcome, 'test').join('\n  ')}`;
}

// `gridcast test`: compares scenes with their golden images. Nothing is written until every scene has been read, so
// that a golden never overwrites a later scene's texture. Only one scene is in memory at a time.

import { join } from 'node:path';
import { type Fault, GridcastError } from '../base/errors.ts';
import { counted } from '../base/words.ts';
import { FileSet } from '../io/file-set.ts';
import { isFolder } from '../io/folder.ts';
import { entryAt, isWithin } from '../io/identity.ts';
import { levelTitle } from '../loading/classify.ts';
import { inputsOf } from '../loading/load.ts';
import { type ImportOptions, importOptionsOf } from '../options/importing.ts';
import { named } from '../options/names.ts';
import type { Values } from '../options/option.ts';
import type { GOLDENS } from '../options/table.ts';
import { Executor } from '../outputs/executor.ts';
import {
  isGoldenOf,
  type Owner,
  recordedOwner,
  SCENES_FOLDER,
  SNAPSHOTS_FOLDER,
  stampOf,
} from '../outputs/ownership.ts';
import { checkPlan } from '../outputs/plan.ts';
import type { Scene } from '../render/model/scene.ts';
import { resolveState } from '../scene/view/view.ts';
import { describeOutcome } from './describe.ts';
import type { GoldenRecords } from './explainers.ts';
import {
  checkGolden,
  contestFor,
  drawGolden,
  goldenLoss,
  lfsPointerFault,
  removeGolden,
  writeGolden,
} from './golden-files.ts';
import { isNamedAfter } from './golden-names.ts';
import {
  findStrays,
  type Golden,
  goldenOf,
  otherOwnerOf,
  type SceneEntry,
  type Stray,
  stampFor,
} from './goldens.ts';
import { type Comparison, errorVerdict } from './pair.ts';
import { ifReadable, toOutcome } from './pictures.ts';
import { Project } from './project.ts';
import { findRenames, type Renames } from './renames.ts';
import type { Coverage, Outcome, Run, SceneCoverage } from './results.ts';
import type { RunContext } from './run-context.ts';
import { fileSide } from './side.ts';
import { listScenes, loadEntry, rejectIncompleteImport } from './suite-scenes.ts';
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

  const { entries, shared, leftOut } = await listScenes(paths, snapshots, options.level);
  const records = await context.explainers.goldenRecords();
  const project = new Project(
    snapshots,
    entries.map(({ file }) => file),
  );
  const scope = {
    folders: paths.filter(isFolder),
    shared: new FileSet(shared),
    prune,
    checksAll: scenes.length === 0 || prune,
  };
  const suite = new Suite(project, scope, context, records, importOptionsOf(options));
  for (const entry of entries) await suite.check(entry, update);
  const goldens = suite.wanted.map((name) => join(snapshots, name));
  for (const warning of await leftOut([...suite.inputs, ...goldens])) suite.warnings.push(warning);
  checkPlan({ outputs: context.reports ?? [], inputs: [...suite.inputs, ...goldens] });
  const strays = findStrays(snapshots, suite.wanted, suite.read);
  const renames = await suite.followRenames(strays);
  if (update) await suite.update(renames);
  else suite.previewUpdate(renames);
  await suite.findObsolete(strays, renames, update);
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

/** Which obsolete goldens a run looks for: those of its scenes and of deleted scenes in its `folders`, or else all. */
interface Scope {
  readonly folders: readonly string[];
  /** Files that are only extended. If one has goldens, it was a whole scene once. */
  readonly shared: FileSet;
  readonly checksAll: boolean;
  readonly prune: boolean;
}

class Suite {
  readonly outcomes: Outcome[] = [];
  readonly warnings: string[] = [];
  readonly updates: string[] = [];
  readonly inputs: string[] = [];
  /** The names of the goldens that the scenes have or may have. */
  readonly wanted: string[] = [];
  canAccept = false;
  private readonly snapshots: string;
  private readonly tested: FileSet;
  /** The goldens of each scene that loaded. */
  private readonly goldens = new Map<SceneEntry, Golden[]>();
  private readonly broken = new Set<SceneEntry>();
  /** Each golden's index in the outcomes. A start view that had no golden to be compared with has none. */
  private readonly indices = new Map<Golden, number>();
  /** The goldens that an update would write. */
  private readonly pending = new Set<Golden>();
  private inputSet?: FileSet;

  constructor(
    private readonly project: Project,
    private readonly scope: Scope,
    private readonly context: RunContext,
    private readonly records: GoldenRecords,
    private readonly importOptions: ImportOptions,
  ) {
    this.snapshots = project.snapshots;
    this.tested = new FileSet(project.tested);
  }

  async check(entry: SceneEntry, update: boolean): Promise<void> {
    this.wanted.push(...(entry.untested ?? []));
    const title = levelTitle(entry.file, entry.level);
    try {
      const scene = await this.load(entry);
      for (const input of scene.inputs) this.inputs.push(input);
      rejectIncompleteImport(title, scene);
      for (const warning of scene.warnings ?? []) this.warnings.push(`${title}: ${warning}`);
      const goldens: Golden[] = [];
      for (const shot of [undefined, ...(scene.shots?.keys() ?? [])])
        goldens.push(await goldenOf(entry, scene, shot, this.project));
      if (this.hasLostStart(goldens)) goldens[0] = { ...goldens[0], ifMissing: 'fail' };
      for (const golden of goldens) await this.checkView(golden, scene, update);
      this.goldens.set(entry, goldens);
    } catch (error) {
      this.outcomes.push({ name: title, scene: entry.file, ...errorVerdict(error) });
      this.broken.add(entry);
      for (const input of inputsOf(error, entry.file)) this.inputs.push(input);
    }
  }

  /** Only 0.2.0 wrote the goldens of shots without that of the start view, and its goldens have no records. */
  private hasLostStart([start, ...shots]: readonly Golden[]): boolean {
    const hasRecord = ({ file }: Golden): boolean =>
      stampOf(file)?.role === 'golden' && this.records.outlineIn(file) !== undefined;
    return start.ifMissing === 'warn' && !entryAt(start.file) && shots.some(hasRecord);
  }

  private async checkView(golden: Golden, scene: Scene, update: boolean): Promise<void> {
    const { name, file, ifMissing } = golden;
    this.wanted.push(name);
    const otherOwner = otherOwnerOf(golden);
    // The start view's name may be taken by another scene's golden, or by a texture.
    if (ifMissing !== 'fail' && (!entryAt(file) || otherOwner || new FileSet(scene.inputs).find(file))) {
      if (ifMissing === 'warn') this.pending.add(golden);
      return;
    }
    const comparison = await this.compare(file, golden, scene);
    this.setOutcome(golden, await toOutcome(name, comparison, this.context.gallery));
    const contest = contestFor(golden, this.snapshots);
    if (comparison.verdict.status !== 'same') this.pending.add(golden);
    else if (contest) this.warn(contest);
    else if (otherOwner)
      this.warnings.push(`${file}: this is the golden of ${otherOwner}, which ${golden.scene} matches`);
    // A golden whose metadata was stripped is left that way, since the optimiser would only strip it again.
    else if (
      stampOf(file)?.role === 'golden' &&
      (!isGoldenOf(file, golden.scene) || (update && this.records.isStale(file, scene)))
    )
      this.pending.add(golden);
  }

  /** Compares each renamed view with its old golden, and each other failing view with any golden that is more like it. */
  async followRenames(strays: readonly Stray[]): Promise<Renames> {
    const { project, records, read } = this;
    const lacksGoldens = (file: string): boolean =>
      [...this.goldens].every(
        ([entry, goldens]) => entry.file !== file || !goldens.some((each) => entryAt(each.file)),
      );
    const newScenes = [...new Set([...this.goldens.keys()].map(({ file }) => file))].filter(lacksGoldens);
    const broken = new FileSet([...this.broken].map(({ file }) => file));
    const unclaimed = strays.filter(({ owner }) => {
      if (owner?.exists) return this.isOurs(owner) && broken.find(owner.scene) === undefined;
      return !owner || newScenes.length > 0 || this.scope.checksAll || this.isOurs(owner);
    });
    const unmatched = this.goldensWhere((golden) => this.outcomeOf(golden)?.status !== 'same');
    const load = (entry: SceneEntry): Promise<Scene> => this.load(entry);
    const renames = await findRenames({
      unmatched,
      newScenes,
      read,
      strays,
      unclaimed,
      project,
      records,
      load,
    });

    const { views, lookalikes } = renames;
    for (const [entry, goldens] of this.goldensWhere((each) => views.has(each) || lookalikes.has(each))) {
      const scene = await this.load(entry);
      for (const golden of goldens) {
        const [old, lookalike, outcome] = [views.get(golden), lookalikes.get(golden), this.outcomeOf(golden)];
        if (old) {
          const compared = await toOutcome(
            golden.name,
            await this.compare(old.file, golden, scene),
            this.context.gallery,
          );
          this.setOutcome(golden, { ...compared, renamedFrom: old.name });
          this.pending.add(golden);
        } else if (lookalike && outcome) {
          const { verdict } = await this.compare(lookalike.file, golden, scene);
          this.setOutcome(golden, { ...outcome, resembles: { name: lookalike.name, ...verdict } });
        }
      }
    }
    return renames;
  }

  /** Works out whether --update would help, and warns about the goldens that it could not write. */
  previewUpdate(renames: Renames): void {
    for (const golden of this.pending) {
      const status = this.outcomeOf(golden)?.status;
      if (status === undefined) {
        this.warnOfUntestedStart(golden);
        continue;
      }
      const old = status === 'same' && renames.views.get(golden);
      if (old) {
        const cause = `this golden matches ${golden.scene}, but has its name from before a rename`;
        const remedy = `Test ${golden.scene} with ${named('update')} to move it to ${golden.file}.`;
        this.warn({ file: old.file, code: 'orphan-golden', cause, remedy });
      }
      const former = status === 'same' && recordedOwner(golden.file);
      if (former) {
        const cause = `this golden belongs to ${former.scene}, which no longer ${former.exists ? 'has that shot' : 'exists'}`;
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
  async update(renames: Renames): Promise<void> {
    const executor = new Executor(this.context.guard);
    for (const [entry, goldens] of this.goldensWhere((golden) => this.pending.has(golden))) {
      const scene = await this.load(entry);
      for (const golden of goldens) {
        const { name, file, shot } = golden;
        const [loss, outcome, old] = [this.lossBy(golden), this.outcomeOf(golden), renames.views.get(golden)];
        if (loss && !outcome) this.warnOfUntestedStart(golden);
        if (loss && (!outcome || (outcome.status === 'same' && !old))) continue;
        try {
          if (loss) throw new GridcastError(loss);
          const png = drawGolden(scene, resolveState(scene, { shot }), stampFor(golden), this.records);
          const copy = await writeGolden(golden, png, this.snapshots, executor);
          // A broken scene may be the one that was renamed.
          const moves = old && this.broken.size === 0;
          if (moves) removeGolden(this.snapshots, old.name);
          this.setOutcome(golden, { name, status: 'same' });
          const kept = copy ? `\n  the old file had no metadata, so it is kept as ${copy}` : '';
          this.noteUpdate(
            `${moves ? `moved ${old.file} to` : 'wrote'} ${file}${reasonToWrite(outcome)}${kept}`,
          );
        } catch (error) {
          this.setOutcome(golden, { name, ...errorVerdict(error) });
        }
      }
    }
  }

  /** Reports or removes the goldens in scope that no scene renders, and names the other PNG files. */
  async findObsolete(strays: readonly Stray[], renames: Renames, update: boolean): Promise<void> {
    const { prune, checksAll } = this.scope;
    if (!checksAll && !isFolder(this.snapshots)) return;
    if (this.broken.size > 0) {
      this.warnings.push(
        `${this.snapshots}: did not look for obsolete goldens, since ${counted(this.broken.size, 'scene')} could not be tested`,
      );
      return;
    }
    const renamed = new Set([...renames.views.values()].map(({ name }) => name));
    let kept = 0;
    for (const { name, file, owner, isProven } of strays.filter(({ name }) => !renamed.has(name))) {
      const pointer = lfsPointerFault(file);
      if (pointer && checksAll) this.warn(pointer);
      const isNamedFor = (scene: string): boolean => isNamedAfter(name, scene, this.snapshots);
      const movedTo = owner && renames.scenes.get(owner.scene);
      const isMovedHere = movedTo !== undefined && this.tested.find(movedTo) !== undefined;
      const isOurs = owner !== undefined && (isMovedHere || this.isOurs(owner));
      const isInScope = checksAll || isOurs || (!isProven && this.project.tested.some(isNamedFor));
      if (pointer || !isInScope || (owner?.exists && !isOurs)) continue;
      if (owner && movedTo !== undefined && !isMovedHere) {
        const cause = `this golden is kept, since its scene ${owner.scene} may have moved to ${movedTo}`;
        const remedy = `If so, test ${movedTo} with ${named('update')} to record that. If not, delete the golden.`;
        this.warn({ file, code: 'orphan-golden', cause, remedy });
        continue;
      }
      // An untested level may own a golden that names no scene.
      if (!owner && (await this.project.levels(isNamedFor)).some((level) => !this.read.find(level))) continue;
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
      const outcome = await toOutcome(
        name,
        { verdict: { status: 'removed' }, expected },
        this.context.gallery,
      );
      this.outcomes.push({ ...outcome, ...(owner && { scene: owner.scene }) });
    }
    if (kept === 0) return;
    const cause = `${counted(kept, 'obsolete golden')} may belong to scenes outside this run`;
    const remedy = `Test any such scenes with ${named('update')}. Then ${named('update')} ${named('prune')} removes the goldens that are left.`;
    this.warn({ file: this.snapshots, code: 'orphan-golden', cause, remedy });
  }

  /** Runs after any update, since only goldens that match count as coverage. */
  async measureCoverage(minimum: number | undefined): Promise<Coverage> {
    const { explainers, gallery } = this.context;
    const scenes: SceneCoverage[] = [];
    for (const [entry, goldens] of this.goldens) {
      const file = levelTitle(entry.file, entry.level);
      try {
        const scene = await this.load(entry);
        const matching = goldens.filter((golden) => this.outcomeOf(golden)?.status === 'same');
        const shots = new Set(matching.map(({ shot }) => shot));
        const found = await explainers.measureCoverage(file, scene, (shot) => shots.has(shot), gallery);
        scenes.push(found);
        if (found.total === 0)
          this.warnings.push(
            `${file}: coverage leaves this scene out, since its player can walk nowhere or sees nothing`,
          );
      } catch (error) {
        this.outcomes.push({ name: file, scene: entry.file, ...errorVerdict(error) });
      }
    }
    if (this.broken.size > 0)
      this.warnings.push(
        `coverage leaves out ${counted(this.broken.size, 'scene')} that could not be tested`,
      );
    return totalCoverage(scenes, minimum);
  }

  private load(entry: SceneEntry): Promise<Scene> {
    return loadEntry(entry, this.importOptions);
  }

  /** Compares a golden's view with a file. */
  private compare(file: string, { shot }: Golden, scene: Scene): Promise<Comparison> {
    return checkGolden(file, scene, resolveState(scene, { shot }), this.records).catch((error) => ({
      verdict: errorVerdict(error),
    }));
  }

  private outcomeOf(golden: Golden): Outcome | undefined {
    return this.outcomes[this.indices.get(golden) ?? -1];
  }

  private setOutcome(golden: Golden, outcome: Outcome): void {
    const index = this.indices.get(golden) ?? this.outcomes.length;
    this.indices.set(golden, index);
    this.outcomes[index] = { ...outcome, scene: golden.scene };
  }

  /** By scene, without the scenes that have none. */
  private goldensWhere(isWanted: (golden: Golden) => boolean): Map<SceneEntry, Golden[]> {
    const all = Array.from(this.goldens, ([entry, goldens]) => [entry, goldens.filter(isWanted)] as const);
    return new Map(all.filter(([, goldens]) => goldens.length > 0));
  }

  /** Whether a golden's scene is tested, is no longer whole, or was deleted from a tested folder. */
  private isOurs({ scene, exists }: Owner): boolean {
    return exists
      ? (this.tested.find(scene) ?? this.scope.shared.find(scene)) !== undefined
      : this.scope.folders.some((folder) => isWithin(scene, folder));
  }

  private noteUpdate(message: string): void {
    this.updates.push(message);
    this.context.say?.(message);
  }

  private warn(fault: Fault): void {
    this.warnings.push(new GridcastError(fault).message);
  }

  private warnOfUntestedStart(golden: Golden): void {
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

  private lossBy(golden: Golden): Fault | undefined {
    return goldenLoss(golden, this.snapshots, this.read, this.outcomeOf(golden));
  }

  /** The files that the scenes read. Use it only after every scene has been checked. */
  get read(): FileSet {
    this.inputSet ??= new FileSet(this.inputs);
    return this.inputSet;
  }
}

function reasonToWrite(outcome: Outcome | undefined): string {
  if (!outcome || (outcome.status === 'added' && !outcome.resembles)) return '';
  if (outcome.status === 'same')
    return `, with the same pixels${outcome.renamedFrom ? '' : ', to record its scene'}`;
  if (outcome.status === 'error') return ', it was damaged';
  return `, ${describeOutcome(outcome, 'test').join('\n  ')}`;
}

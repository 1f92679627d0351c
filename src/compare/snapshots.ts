// Holds scenes against their goldens. Nothing is written until every scene has been read, so that
// no golden replaces a later scene's texture. Only one scene is in memory at a time.

import { join, resolve } from 'node:path';
import { GridcastError } from '../errors.ts';
import { isFolder } from '../files/folder.ts';
import { entryAt, FileSet } from '../files/identity.ts';
import { refuseClashes } from '../outputs/clashes.ts';
import { Renderer } from '../render/renderer.ts';
import type { ImportOptions } from '../scene/importers/formats.ts';
import { loadScene, SceneError } from '../scene/load.ts';
import { resolveView } from '../scene/view/view.ts';
import { buildWorld } from '../world/world.ts';
import { describeOutcome } from './describe.ts';
import { checkGolden } from './golden-check.ts';
import { refuseGoldenLoss, removeGolden, writeGolden } from './golden-update.ts';
import { findObsolete, findScenes, goldensOf, noScenes, SCENES_FOLDER, type SceneEntry } from './goldens.ts';
import { namedOutput } from './outputs.ts';
import { errorVerdict } from './pair.ts';
import { ifReadable, toOutcome } from './pictures.ts';
import type { Outcome, Run, RunContext } from './results.ts';
import { fileSide } from './side.ts';

export interface SnapshotOptions extends ImportOptions {
  /** Scene files, and folders of them. By default, scenes/. */
  readonly scenes?: readonly string[];
  /** The folder of goldens. By default, snapshots/. */
  readonly snapshots?: string;
  /** Writes the goldens that changed or are missing, and removes obsolete ones. They then count as the same. */
  readonly update?: boolean;
  /** Says that the named scenes are all there are, so that any other golden is obsolete. */
  readonly prune?: boolean;
}

export function testScenes(options: SnapshotOptions = {}): Promise<Run> {
  return runSnapshots(options, {});
}

export async function runSnapshots(options: SnapshotOptions, context: RunContext): Promise<Run> {
  const { scenes = [], snapshots = 'snapshots', update = false, prune = false } = options;
  const paths = scenes.length > 0 ? scenes : [SCENES_FOLDER];
  if (scenes.length === 0 && !isFolder(SCENES_FOLDER)) throw noScenes(paths);
  if (entryAt(snapshots) && !isFolder(snapshots)) {
    throw new GridcastError({
      file: snapshots,
      cause: 'this is not a folder',
      remedy: 'Name a folder for the goldens.',
    });
  }

  const suite = new Suite(snapshots, context, { treat: options.treat });
  const entries = findScenes(paths);
  for (const entry of entries) await suite.check(entry);
  const isFull = (scenes.length === 0 || prune) && suite.allLoaded;
  const inputs = new FileSet(suite.inputs);
  const goldens = suite.outcomes.map(({ name }) => join(snapshots, name));
  refuseClashes((context.reports ?? []).map(namedOutput), [...suite.inputs, ...goldens]);
  if (update) await suite.writeFailing(inputs);
  if (isFull) await suite.sweep(inputs, update);
  return { command: 'test', expected: snapshots, actual: paths.join(', '), outcomes: suite.outcomes };
}

function guessedStart(file: string): GridcastError {
  return new GridcastError({
    file,
    cause: 'the level has no start, and a guessed one moves as the level is edited',
    remedy: 'Mark the start in the level, or test a scene that gives the player.',
  });
}

/** A golden that failed, and its place among the outcomes. */
interface Failure {
  readonly shot?: string;
  readonly index: number;
}

class Suite {
  readonly outcomes: Outcome[] = [];
  readonly inputs: string[] = [];
  allLoaded = true;
  private readonly failures = new Map<string, Failure[]>();

  constructor(
    private readonly snapshots: string,
    private readonly context: RunContext,
    private readonly importOptions: ImportOptions,
  ) {}

  async check(entry: SceneEntry): Promise<void> {
    try {
      const scene = await loadScene(entry.file, this.importOptions);
      for (const input of scene.inputs) this.inputs.push(input);
      if (scene.guessedStart) throw guessedStart(entry.file);
      for (const warning of scene.warnings ?? []) this.context.say?.(`${entry.file}: ${warning}`);
      const goldens = goldensOf(entry, scene);
      const renderer = new Renderer(buildWorld(scene));
      const failures: Failure[] = [];
      for (const { name, shot } of goldens) {
        await this.listen();
        const index = this.outcomes.length;
        const comparison = await checkGolden(
          join(this.snapshots, name),
          scene,
          renderer,
          resolveView(scene, { shot }),
        ).catch((error) => ({ verdict: errorVerdict(error) }));
        this.outcomes.push(await toOutcome(name, comparison, { gallery: this.gallery() }));
        if (comparison.verdict.status !== 'same') failures.push({ shot, index });
      }
      if (failures.length > 0) this.failures.set(entry.file, failures);
    } catch (error) {
      this.outcomes.push({ name: entry.file, ...errorVerdict(error) });
      this.allLoaded = false;
      for (const input of error instanceof SceneError ? error.inputs : [resolve(entry.file)])
        this.inputs.push(input);
    }
  }

  async writeFailing(inputs: FileSet): Promise<void> {
    for (const [sceneFile, failures] of this.failures) {
      const scene = await loadScene(sceneFile, this.importOptions);
      const renderer = new Renderer(buildWorld(scene));
      for (const { shot, index } of failures) {
        await this.listen();
        const outcome = this.outcomes[index];
        const file = join(this.snapshots, outcome.name);
        try {
          refuseGoldenLoss(file, this.snapshots, inputs);
          writeGolden(file, renderer, resolveView(scene, { shot }));
          this.outcomes[index] = { name: outcome.name, status: 'same' };
          const [why, ...changes] =
            outcome.status === 'error' ? ['it was damaged'] : describeOutcome(outcome, 'test');
          this.context.say?.(
            [`wrote ${file}${outcome.status === 'added' ? '' : `, ${why}`}`, ...changes].join('\n  '),
          );
        } catch (error) {
          this.outcomes[index] = { name: outcome.name, ...errorVerdict(error) };
        }
      }
    }
  }

  /** Reports or removes the goldens that no scene draws or reads. */
  async sweep(inputs: FileSet, update: boolean): Promise<void> {
    for (const name of findObsolete(
      this.snapshots,
      this.outcomes.map((outcome) => outcome.name),
    )) {
      const file = join(this.snapshots, name);
      if (inputs.find(file) !== undefined) continue;
      if (update) {
        removeGolden(this.snapshots, name);
        this.context.say?.(`removed ${file}, which no scene draws`);
      } else {
        const expected = await ifReadable(() => fileSide(file));
        this.outcomes.push(
          await toOutcome(name, { verdict: { status: 'removed' }, expected }, { gallery: this.gallery() }),
        );
      }
    }
  }

  private gallery(): { folder: string; index: number } | undefined {
    const folder = this.context.gallery;
    return folder === undefined ? undefined : { folder, index: this.outcomes.length };
  }

  /** Signals are heard only on a turn of the event loop. */
  private async listen(): Promise<void> {
    if (!this.context.signal) return;
    await new Promise(setImmediate);
    this.context.signal.throwIfAborted();
  }
}

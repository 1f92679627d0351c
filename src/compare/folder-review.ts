// Reviews the levels of two folders. What turns out not to be a level is still compared, by its bytes.

import { join } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { FileSet } from '../io/file-set.ts';
import { classify, type LevelFile } from '../loading/classify.ts';
import { checkPlan } from '../outputs/plan.ts';
import { SceneError } from '../scene/problems.ts';
import { compareBytes } from './bytes.ts';
import { type DiffOptions, diffFiles, type FileFindings } from './diff-files.ts';
import type { ScenePair, Sides } from './folder-scenes.ts';
import { errorVerdict } from './pair.ts';
import { toOutcome } from './pictures.ts';
import type { Verdict } from './results.ts';
import { sceneSide } from './side.ts';

/** One level, in either folder or in both. */
interface LevelFiles {
  /** Its path within the folders. */
  readonly name: string;
  readonly files: Sides<string | undefined>;
  /** Those of the `files` that exist. */
  readonly present: readonly string[];
  readonly kinds: readonly (LevelFile | undefined)[];
}

export class FolderReview {
  readonly findings: FileFindings[] = [];
  private readonly read = new FileSet();

  constructor(
    private readonly folders: Sides<string>,
    private readonly options: DiffOptions,
  ) {}

  /** Whether a level that was reviewed has read this file. */
  hasRead(file: string): boolean {
    return this.read.find(file) !== undefined;
  }

  /** A scene, or a level of a format that folders are searched for. Add a scene before the project that it uses. */
  async addScene(pair: ScenePair): Promise<void> {
    const level = await this.levelOf(pair);
    const isUsed =
      level.kinds.some((kind) => kind?.format.grid) && level.present.some((file) => this.hasRead(file));
    const findings = await this.review(
      level,
      level.kinds.some((kind) => kind?.isCertain),
    );
    // A project may load only with the tiles of the scenes that use it.
    const needsScene = isUsed && findings.outcomes.some(({ status }) => status === 'error');
    this.add(needsScene ? byBytes(level, NO_LEVEL) : findings);
  }

  /** Any other file that may be a level, such as a grid in text. Add it after all the scenes. */
  async addOther(pair: ScenePair): Promise<void> {
    const level = await this.levelOf(pair);
    const { present, kinds } = level;
    const hasSeveral = this.options.view.level === undefined && kinds.some((kind) => (kind?.grids ?? 0) > 1);
    // A file that a scene reads in full has been compared as part of that scene.
    if (!hasSeveral && present.every((file) => this.hasRead(file))) return;
    if (kinds.every((kind) => kind?.grids) && verdictOnBytes(level).status === 'same')
      this.add(byBytes(level));
    else this.add(hasSeveral ? byBytes(level, 'it has several grids') : await this.review(level, false));
  }

  private add(findings: FileFindings): void {
    this.findings.push(findings);
    // A level that did not load has compared none of its files.
    if (findings.outcomes.every(({ status }) => status === 'error')) return;
    for (const input of new Set(findings.inputs)) this.read.add(input);
  }

  private async levelOf(pair: ScenePair): Promise<LevelFiles> {
    const [expected, actual] = pair.map((path, side) => path && join(this.folders[side], path));
    const present = [expected, actual].filter((file) => file !== undefined);
    const name = (pair[1] ?? pair[0]) as string;
    return { name, files: [expected, actual], present, kinds: await Promise.all(present.map(classify)) };
  }

  /** A level that fails to load becomes an error outcome, so that the others are still reviewed. */
  private async review(level: LevelFiles, isCertain: boolean): Promise<FileFindings> {
    const { name, files, present } = level;
    const { reports: outputs = [], view } = this.options;
    try {
      if (files[0] && files[1]) return await diffFiles(files[0], files[1], this.options, name);
      return await this.showAlone(level);
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
      const { loadFoundScene } = await import('../loading/load-found.ts');
      const loads = await Promise.allSettled(present.map((file) => loadFoundScene(file, view, isCertain)));
      const failures = loads.flatMap((load) => (load.status === 'rejected' ? [load.reason] : []));
      // The files may load, and the scenes still not suit the options.
      const failure: unknown = failures[0] ?? error;
      if (!(failure instanceof SceneError)) throw failure;
      checkPlan({ outputs, inputs: failure.inputs });
      if (!isCertain && failures.length === present.length) return byBytes(level, NO_LEVEL);
      return { outcomes: [{ name, ...errorVerdict(failure) }], inputs: failure.inputs };
    }
  }

  private async showAlone({ name, files, present }: LevelFiles): Promise<FileFindings> {
    const { reports: outputs = [], gallery, view, scale } = this.options;
    const { loadScene } = await import('../loading/load.ts');
    const { resolveState } = await import('../scene/view/view.ts');
    const scene = await loadScene(present[0], view);
    checkPlan({ outputs, inputs: scene.inputs });
    const side = sceneSide(scene, resolveState(scene), scale);
    const comparison = files[1]
      ? ({ verdict: { status: 'added' }, actual: side } as const)
      : ({ verdict: { status: 'removed' }, expected: side } as const);
    return { outcomes: [await toOutcome(name, comparison, gallery)], inputs: scene.inputs };
  }
}

const NO_LEVEL = 'it does not load as a level; gridcast check says why';

function byBytes(level: LevelFiles, reason?: string): FileFindings {
  const { name } = level;
  const warnings = reason ? [`${name} is compared by its bytes, since ${reason}`] : [];
  return { outcomes: [{ name, ...verdictOnBytes(level) }], warnings, inputs: [] };
}

function verdictOnBytes({ files: [expected, actual] }: LevelFiles): Verdict {
  return expected && actual ? compareBytes(expected, actual) : { status: actual ? 'added' : 'removed' };
}

// Reads the files that a scene extends.

import { isAbsolute, relative, resolve } from 'node:path';
import { hasKeys } from '../base/entries.ts';
import type { ErrorCode } from '../base/error-codes.ts';
import { faultsIn, GridcastError } from '../base/errors.ts';
import { LIMITS, MIB } from '../base/limits.ts';
import { quote } from '../base/words.ts';
import { FORMATS, formatByName } from '../importers/formats.ts';
import { realPath } from '../io/identity.ts';
import { readRegularFile, resolveTyped } from '../io/read.ts';
import { inherit } from '../scene/inherit.ts';
import { Problems } from '../scene/problems.ts';
import { mazeSceneSchema } from '../scene/schema/scene.ts';
import { sift } from '../scene/schema/sift.ts';
import { type SceneSource, valueAt } from '../scene/source.ts';
import { parseScene, textOf } from './parse.ts';

const ONLY_SCENES =
  "Name a .yaml or .json file that has a scene's keys. To use another program's level, name it under map.";

/** Other programs' files have these keys too. */
const COMMON_KEYS = ['$schema', 'version', 'extends'];

/** Whether parsed data has a key that marks it as a scene, or as part of one. */
function hasSceneKey(data: unknown): boolean {
  return tellingKeys(data)?.some((key) => Object.hasOwn(mazeSceneSchema.shape, key)) ?? false;
}

function tellingKeys(data: unknown): string[] | undefined {
  return hasKeys(data) ? Object.keys(data).filter((key) => !COMMON_KEYS.includes(key)) : undefined;
}

/** The files that one scene extends, each through the one before. */
export class Chain {
  /** Absolute paths, including that of a file that could not be read. */
  readonly files: string[] = [];
  private readonly extenders: string[] = [];
  private bytes = 0;

  /**
   * The scene with all that it inherits. `report` has the problems in its text. If it extends a file they are thrown,
   * since their paths may lead into that file afterwards.
   */
  async follow(scene: SceneSource, report: Problems): Promise<SceneSource> {
    const written = valueAt(scene.data, ['extends']);
    if (written === undefined) return scene;
    if (scene.file !== undefined) this.extenders.push(scene.file);
    const typed = sift(mazeSceneSchema.shape.extends, written, ['extends'], report);
    const whole = typed ? inherit(await this.baseOf(scene, typed), scene, report) : scene;
    if (!report.isEmpty) throw new GridcastError(report.faults(scene));
    return whole;
  }

  private async baseOf(scene: SceneSource, typed: string): Promise<SceneSource> {
    const path = resolveTyped(scene.folder, typed);
    const file = isAbsolute(scene.folder) ? path : relative('.', path);
    const report = new Problems();
    const base = await this.read(file, report).catch((error: unknown) => {
      // An error without a line of its own is shown on the line that names the file.
      const [place] = scene.locate?.([{ path: ['extends'] }]) ?? [];
      const faults = faultsIn(file, error).map((fault) =>
        fault.place
          ? fault
          : { ...fault, file: scene.file, place, cause: `extends ${quote(typed)}: ${fault.cause}` },
      );
      throw new GridcastError(faults);
    });
    const whole = await this.follow(base, report);
    if (!report.isEmpty) throw new GridcastError(report.faults(base));
    return whole;
  }

  private async read(file: string, report: Problems): Promise<SceneSource> {
    if (formatByName(file) !== FORMATS.scene)
      throw refusal('not-a-scene', 'only YAML and JSON files can be extended', ONLY_SCENES);
    this.files.push(resolve(file));
    const start = this.extenders.findIndex((other) => realPath(other) === realPath(file));
    if (start >= 0) {
      const circle = [...this.extenders.slice(start), file].join(' extends ');
      throw refusal('extends-loop', `this makes a circle: ${circle}`, 'Remove extends from one of them.');
    }
    if (this.files.length > LIMITS.extendedFiles) {
      const cause = `a scene can inherit from at most ${LIMITS.extendedFiles} files`;
      throw refusal('over-limit', cause, 'Join some of them.');
    }
    const bytes = readRegularFile(file, LIMITS.extendedBytes);
    this.bytes += bytes.length;
    if (this.bytes > LIMITS.extendedBytes) {
      const cause = `the extended files come to more than ${LIMITS.extendedBytes / MIB} MiB`;
      throw refusal('over-limit', cause, 'Move maps and long lists into the scenes that use them.');
    }
    const base = await parseScene(file, textOf(bytes), report);
    // Errors in its keys would quote it in reports, and another program's file may hold secrets.
    if (hasSceneKey(base.data) || tellingKeys(base.data)?.length === 0) return base;
    throw refusal('not-a-scene', "it has none of a scene's keys", ONLY_SCENES);
  }
}

function refusal(code: ErrorCode, cause: string, remedy: string): GridcastError {
  return new GridcastError({ code, cause, remedy });
}

/** What a search needs to know of a YAML or JSON file. Loading it reports what is wrong with it. */
export interface Outline {
  /** With all that it inherits. Absent if an error stopped the reading. */
  readonly whole?: SceneSource;
  /** The files that it extends, as far as they are known. */
  readonly extended: readonly string[];
  /** False for another program's settings, such as a tsconfig.json, which has `extends` too. */
  readonly hasSceneKey: boolean;
}

export async function outlineOf(file: string): Promise<Outline> {
  const [chain, report] = [new Chain(), new Problems()];
  let own: SceneSource | undefined;
  let whole: SceneSource | undefined;
  try {
    own = await parseScene(file, textOf(readRegularFile(file, LIMITS.sceneFileBytes)), report);
    whole = await chain.follow(own, report);
  } catch (error) {
    if (!(error instanceof GridcastError)) throw error;
  }
  return { whole, extended: chain.files, hasSceneKey: hasSceneKey((whole ?? own)?.data) };
}

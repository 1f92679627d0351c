// The levels around a folder of goldens. Any of them may own a golden, whether or not a run tests it.

import { basename, dirname, join, relative, resolve } from 'node:path';
import { FORMATS, formatByName } from '../importers/formats.ts';
import { FileSet } from '../io/file-set.ts';
import { isFolder } from '../io/folder.ts';
import { classify } from '../loading/classify.ts';
import { searchPaths } from '../loading/find.ts';
import { commonFolder } from '../loading/mirror.ts';
import { SCENES_FOLDER, SNAPSHOTS_FOLDER } from '../outputs/ownership.ts';

/** How many folders deep to look for levels. */
const PROJECT_DEPTH = 6;

/** Each list is made when it is first needed. A run in which every golden names its scene and passes needs none. */
export class Project {
  private defaults?: Promise<readonly string[]>;
  private files?: Promise<readonly string[]>;

  constructor(
    readonly snapshots: string,
    readonly tested: readonly string[],
  ) {}

  /** The scenes that `gridcast test` compares with this folder by default: those in the scenes/ beside snapshots/. */
  defaultScenes(): Promise<readonly string[]> {
    const folder = join(this.snapshots, '..', SCENES_FOLDER);
    const isDefault = basename(resolve(this.snapshots)) === SNAPSHOTS_FOLDER && isFolder(folder);
    this.defaults ??= searchPaths(isDefault ? [folder] : []).then(({ files }) => files);
    return this.defaults;
  }

  /** The levels whose paths pass the test, once each. */
  async levels(isWanted: (file: string) => boolean): Promise<string[]> {
    this.files ??= this.search();
    const [levels, seen]: [string[], FileSet] = [[], new FileSet()];
    for (const file of await this.files) {
      if (!isWanted(file) || seen.find(file) !== undefined) continue;
      seen.add(file);
      if (await classify(file)) levels.push(file);
    }
    return levels;
  }

  /**
   * Searches the nearest folder that holds the goldens and the tested scenes, or the working folder if that is the disk's
   * root. Images are left out, since goldens are images too.
   */
  private async search(): Promise<string[]> {
    const folder = commonFolder([this.snapshots, ...this.tested.map(dirname)]);
    const cwd = dirname(folder) === folder ? resolve() : folder;
    const { glob } = await import('tinyglobby');
    const names = await glob('**', {
      cwd,
      deep: PROJECT_DEPTH,
      ignore: ['**/node_modules'],
      followSymbolicLinks: false,
    });
    const found = names
      .filter((name) => (formatByName(name) ?? FORMATS.image) !== FORMATS.image)
      .sort()
      .map((name) => relative('.', join(cwd, name)));
    return [...this.tested, ...(await this.defaultScenes()), ...found];
  }
}

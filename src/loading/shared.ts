// Tells which files are only there for scenes to extend. They are not scenes, and so not broken ones either.

import { dirname, join } from 'node:path';
import { hasKeys } from '../base/entries.ts';
import { LIMITS } from '../base/limits.ts';
import { gridFileOf } from '../importers/follow.ts';
import { FORMATS, formatByName } from '../importers/formats.ts';
import { isWithin, realPath } from '../io/identity.ts';
import { peekFile } from '../io/read.ts';
import { namesTiledMap, valueAt } from '../scene/source.ts';
import type { Outline } from './extends.ts';

/** How many folders deep to look for the scenes that extend a file. */
const SEARCH_DEPTH = 4;

/** Each shared file, with the scenes that extend it. */
type Extenders = Map<string, string[]>;

interface Role extends Pick<Outline, 'extended' | 'hasSceneKey'> {
  readonly mayBeWhole: boolean;
}

export class SharedFiles {
  private readonly roles = new Map<string, Role>();

  /** Those of the files that others of them extend, and that are not whole scenes. */
  async among(files: readonly string[]): Promise<Extenders> {
    const byBase: Extenders = new Map();
    for (const file of files.filter((each) => bytesOf(each)?.includes('extends'))) {
      const { extended, hasSceneKey } = await this.roleOf(file);
      for (const base of hasSceneKey ? extended.map(realPath) : [])
        byBase.set(base, [...(byBase.get(base) ?? []), file]);
    }
    const shared: Extenders = new Map();
    for (const file of byBase.size > 0 ? files : []) {
      const others = byBase.get(realPath(file));
      // A file in a circle stays, or nothing might report the circle.
      if (others && !others.includes(file) && !(await this.roleOf(file)).mayBeWhole) shared.set(file, others);
    }
    for (const [file, others] of shared)
      shared.set(
        file,
        others.filter((other) => !shared.has(other)),
      );
    return shared;
  }

  /**
   * Like `among`, but the scenes are looked for under the working folder, or under a file's own folder if it is
   * elsewhere. That is done only for a file that would otherwise be an error.
   */
  async nearby(files: readonly string[]): Promise<Extenders> {
    const parts: string[] = [];
    for (const file of files) {
      const bytes = bytesOf(file);
      if (!bytes || (bytes.includes('map') && bytes.includes('player') && !this.roles.has(file))) continue;
      const { hasSceneKey, mayBeWhole } = await this.roleOf(file);
      if (hasSceneKey && !mayBeWhole) parts.push(file);
    }
    if (parts.length === 0) return new Map();
    const { glob } = await import('tinyglobby');
    const around = new Set(parts);
    for (const cwd of new Set(parts.map((file) => (isWithin(file, '.') ? '.' : dirname(file))))) {
      const options = { cwd, deep: SEARCH_DEPTH, ignore: ['**/node_modules'], followSymbolicLinks: false };
      for (const name of (await glob('**', options)).sort()) around.add(join(cwd, name));
    }
    return new Map([...(await this.among([...around]))].filter(([file]) => parts.includes(file)));
  }

  private async roleOf(file: string): Promise<Role> {
    let role = this.roles.get(file);
    if (!role) {
      // A diff of two folders of frames must not load the scene schemas.
      const { outlineOf } = await import('./extends.ts');
      const { whole, extended, hasSceneKey } = await outlineOf(file);
      // Where an error hides its keys, a map in any of its files will do.
      const mayBeWhole = whole ? isWhole(whole.data) : [file, ...extended].some(mentionsMap);
      role = { extended, hasSceneKey, mayBeWhole };
      this.roles.set(file, role);
    }
    return role;
  }
}

/** The bytes of a YAML or JSON file. They rule out most files without parsing them. */
function bytesOf(file: string): Buffer | undefined {
  return formatByName(file) === FORMATS.scene ? peekFile(file, LIMITS.sceneFileBytes) : undefined;
}

function mentionsMap(file: string): boolean {
  return /\bmap["']?\s*:/.test(bytesOf(file)?.toString('latin1') ?? '');
}

/** Whether it has a map and a place for the player, which a maze and a level file have of their own. */
function isWhole(data: unknown): boolean {
  const has = (...path: string[]): boolean => valueAt(data, path) !== undefined;
  const hasStart = hasKeys(valueAt(data, ['map'])) || namesTiledMap(data) || gridFileOf(data) !== undefined;
  return hasStart || (has('map') && has('player', 'x') && has('player', 'y'));
}

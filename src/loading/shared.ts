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

/** A diff of two folders of frames must not load the scene schemas. */
const loadExtends = (): Promise<typeof import('./extends.ts')> => import('./extends.ts');

/** Those of the files that are not whole scenes and that others of them extend, each with the scenes that do. */
export async function sharedAmong(files: readonly string[]): Promise<Map<string, string[]>> {
  const extenders = new Map<string, string[]>();
  for (const file of files.filter((each) => textOf(each)?.includes('extends'))) {
    const extended = await (await loadExtends()).extendedBy(file);
    for (const base of extended.map(realPath)) extenders.set(base, [...(extenders.get(base) ?? []), file]);
  }
  const shared = new Map<string, string[]>();
  for (const file of extenders.size > 0 ? files : []) {
    const others = extenders.get(realPath(file));
    // A file in a circle stays, or nothing might report the circle.
    if (!others || others.includes(file)) continue;
    if (!mayBeWhole(file, await (await loadExtends()).outlineOf(file))) shared.set(file, others);
  }
  return new Map(
    Array.from(shared, ([file, others]) => [file, others.filter((other) => !shared.has(other))]),
  );
}

/**
 * Like `sharedAmong`, for the scenes that were not asked for: those under the working folder, or under a file's own
 * folder if it is elsewhere. It searches only for a file that would otherwise be an error.
 */
export async function sharedNearby(files: readonly string[]): Promise<Map<string, string[]>> {
  const parts: string[] = [];
  for (const file of files) {
    const text = textOf(file);
    if (!text || (text.includes('map') && text.includes('player') && !text.includes('extends'))) continue;
    const { outlineOf, hasSceneKey } = await loadExtends();
    const outline = await outlineOf(file);
    if (hasSceneKey(outline.whole?.data) && !mayBeWhole(file, outline)) parts.push(file);
  }
  if (parts.length === 0) return new Map();
  const { glob } = await import('tinyglobby');
  const nearby: string[] = [];
  for (const cwd of new Set(parts.map((file) => (isWithin(file, '.') ? '.' : dirname(file))))) {
    const options = { cwd, deep: SEARCH_DEPTH, ignore: ['**/node_modules'], followSymbolicLinks: false };
    for (const name of (await glob('**', options)).sort()) nearby.push(join(cwd, name));
  }
  const shared = await sharedAmong([...new Set([...parts, ...nearby])]);
  return new Map([...shared].filter(([file]) => parts.includes(file)));
}

/** The bytes of a YAML or JSON file, to rule it out without parsing it. */
function textOf(file: string): Buffer | undefined {
  return formatByName(file) === FORMATS.scene ? peekFile(file, LIMITS.sceneFileBytes) : undefined;
}

/** Whether it has a map and a place for the player. Where an error hides that, any map in its files will do. */
function mayBeWhole(file: string, { whole, extended }: Outline): boolean {
  if (!whole) return [file, ...extended].some((each) => /\bmap["']?\s*:/.test(String(textOf(each))));
  const { data } = whole;
  const has = (...path: string[]): boolean => valueAt(data, path) !== undefined;
  const hasStart = hasKeys(valueAt(data, ['map'])) || namesTiledMap(data) || gridFileOf(data) !== undefined;
  return has('map') && (hasStart || (has('player', 'x') && has('player', 'y')));
}

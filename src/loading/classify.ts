// Tells what a file is, without loading it.

import { LIMITS } from '../base/limits.ts';
import { FORMATS, formatByName, type LevelFormat } from '../importers/formats.ts';
import { attempt } from '../io/identity.ts';
import { decodeLoosely, peekFile, readRegularFile } from '../io/read.ts';

export interface LevelFile {
  readonly format: LevelFormat;
  /**
   * Whether the file is certainly meant as a level. Any other is a level only if it loads. Its errors are not
   * published, since they quote it and it may hold secrets.
   */
  readonly isCertain: boolean;
  /** For text and source code: how many grids it has. */
  readonly grids?: number;
}

/** A scene may have any extension. It has `map` or `extends`, or is an object in JSON. */
const MAP_KEY = /(?:^|[{,])[ \t]*["']?(?:map|extends)["']?[ \t]*:/m;
const TOP_MAP_KEY = /^map:[^=\n]*$/m;
const JSON_OBJECT = /^(?:\s|\/\/.*\n){0,1000}\{(?:\s|\/\/.*\n){0,1000}"[^"\n]*"\s*:/;

/** What JSON or YAML is, by the keys that it has. The first row that fits decides. */
const BY_KEYS = [
  { keys: ['layers', 'tilewidth'], format: FORMATS.tiled, isCertain: true },
  { keys: ['jsonVersion', 'levels'], format: FORMATS.ldtk, isCertain: true },
  { keys: ['map', 'player|maze|tiled|shots'], format: FORMATS.scene, isCertain: true },
  { keys: ['map'], format: FORMATS.scene, isCertain: false },
].map((row) => ({ ...row, keys: row.keys.map((key) => new RegExp(`\\b(${key})["']?\\s*:`)) }));

/** A file with a zero byte this early is not text. */
const PEEKED_BYTES = 512;

/** Returns nothing for a file that holds no level. Any image may be a grid, so images are not read. */
export async function classify(file: string): Promise<LevelFile | undefined> {
  const named = formatByName(file);
  if (named?.isExclusive || named === FORMATS.image)
    return { format: named, isCertain: named !== FORMATS.image };
  if (file.endsWith('.schema.json') || (!named && peekFile(file, PEEKED_BYTES)?.includes(0)))
    return undefined;
  const bytes = attempt(() => readRegularFile(file, LIMITS.sceneFileBytes));
  if (!bytes) return undefined;
  const format = formatByContent(file, bytes);
  if (format === FORMATS.scene) {
    const text = bytes.toString('latin1');
    const found = BY_KEYS.find(({ keys }) => keys.every((key) => key.test(text)));
    if (found?.isCertain || !text.includes('extends')) return found;
    // It may inherit those keys.
    const { outlineOf } = await import('./extends.ts');
    const { extended, hasSceneKey } = await outlineOf(file);
    return extended.length > 0 && hasSceneKey ? { format, isCertain: true } : found;
  }
  const { listGrids } = await import('../importers/grid/find.ts');
  const grids = attempt(() => listGrids(decodeLoosely(bytes), format === FORMATS.source).grids.length);
  return grids ? { format, isCertain: false, grids } : undefined;
}

/** The format to read a file in. Text and source code hold a grid, unless they are written like a scene. */
export function formatByContent(file: string, bytes: Buffer): LevelFormat {
  const format: LevelFormat = formatByName(file) ?? FORMATS.text;
  if (format !== FORMATS.text && format !== FORMATS.source) return format;
  const text = decodeLoosely(bytes);
  const isScene = (format === FORMATS.source ? TOP_MAP_KEY : MAP_KEY).test(text) || JSON_OBJECT.test(text);
  return isScene ? FORMATS.scene : format;
}

/** The names of an LDtk project's levels. Any other file has none, and nor has a broken project. */
export async function levelsIn(file: string): Promise<string[]> {
  if (!formatByName(file)?.isSearched || (await classify(file))?.format !== FORMATS.ldtk) return [];
  const { levelNames } = await import('../importers/ldtk/project.ts');
  return attempt(() => levelNames(file)) ?? [];
}

/** One of a file's levels, written as a scene's `map` would name it. */
export function levelTitle(file: string, level: string | undefined): string {
  return level === undefined ? file : `${file}#${level}`;
}

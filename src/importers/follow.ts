// Parsed JSON or YAML may be another program's level, or a scene whose map is in another file.

import { hasKeys } from '../base/entries.ts';
import { quote, quoteSome } from '../base/words.ts';
import type { ImportOptions } from '../options/importing.ts';
import type { SceneSource } from '../scene/source.ts';
import { isTiledMap, namesTiledMap } from '../scene/source.ts';
import type { ViewOverrides } from '../scene/view/view.ts';
import { formatByName, loadGrids, loadTiled } from './formats.ts';
import type { NamedGrid } from './grid/grid.ts';

/** Imports parsed JSON or YAML if it is another program's level, or a scene that refers to one. Other data is unchanged. */
export async function followLevel(
  source: SceneSource,
  view: ImportOptions & ViewOverrides = {},
): Promise<SceneSource> {
  const { data, file } = source;
  if (isTiledMap(data)) return (await loadTiled()).importParsedTiled(source, view);
  if (namesTiledMap(data)) return (await loadTiled()).withTiledMap(source, view);
  if (file !== undefined && isLdtkProject(data)) return (await loadGrids()).importGrid(file, 'ldtk', view);
  const named = gridFileOf(data);
  if (named) return (await loadGrids()).withGridFile(source, named, view);
  if (hasKeys(data) && data.map !== undefined)
    return view.guess ? (await loadGrids()).withGuesses(source, view) : source;
  // A game's own JSON is a list of rows, or has one under some key.
  const isRow = (row: unknown): boolean => Array.isArray(row) || typeof row === 'string';
  const isRows = Array.isArray(data) && data.length > 2 && data.every(isRow);
  if (file === undefined) return source;
  if (isRows || view.guess || view.level !== undefined)
    return (await loadGrids()).importGrid(file, 'source', view);
  if (!hasKeys(data) || data.player === undefined) await (await loadGrids()).offerGrid(file);
  return source;
}

/** The file that a scene's `map` names, and the level after a #. Undefined if the text could be a row of the scene's symbols. */
export function gridFileOf(data: unknown): NamedGrid | undefined {
  if (!hasKeys(data) || typeof data.map !== 'string' || data.map.length > 4096) return undefined;
  const [, typed, level] = /^(.+?\.\w+)(?:#([\w.:]+))?$/.exec(data.map) ?? [];
  const format = typed && formatByName(typed)?.grid;
  if (!format) return undefined;
  const tiles = hasKeys(data.tiles) ? data.tiles : {};
  return [...typed].every((symbol) => /[\d.# ]/.test(symbol) || Object.hasOwn(tiles, symbol))
    ? undefined
    : { typed, format, level };
}

function isLdtkProject(data: unknown): boolean {
  return (
    hasKeys(data) && data.map === undefined && data.jsonVersion !== undefined && data.levels !== undefined
  );
}

/** Warns of a --treat or --level that changed nothing. It is not an error, since one command may read many levels. */
export function warnOfUnusedOptions(source: SceneSource, { treat = {}, level }: ImportOptions): SceneSource {
  const warnings: string[] = [];
  const names = Object.keys(treat).filter((name) => !source.treated?.has(name));
  if (names.length > 0) {
    const reason = source.treated
      ? 'the level has no such symbol, or already defines it'
      : source.tileTitles
        ? "a Tiled map's layers get their roles from a custom property gridcast, or from a scene's map.layers"
        : 'a scene defines its symbols under tiles';
    warnings.push(`--treat has no effect on ${quoteSome(names)}, since ${reason}`);
  }
  if (level !== undefined && !source.hasLevels)
    warnings.push(`--level ${quote(level)} has no effect, since the file holds only one level`);
  return warnings.length > 0 ? { ...source, warnings: [...warnings, ...(source.warnings ?? [])] } : source;
}

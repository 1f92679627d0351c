// The level formats of other programs. An importer turns a file into the data of a scene.

import { extname } from 'node:path';
import { hasKeys } from '../../core/scene/entries.ts';
import type { ImportOptions } from '../../core/scene/options.ts';
import { isTiledMap, namesTiledMap } from '../../core/scene/schema/tiled.ts';
import type { SceneSource } from '../../core/scene/source.ts';
import type { ViewOverrides } from '../../core/scene/view/view.ts';
import { gridFileOf, isLdtkProject } from './grid/formats.ts';

/** Lines of `text` end in \n. */
type Importer = (file: string, text: string, options: ImportOptions & ViewOverrides) => Promise<SceneSource>;

const loadTiled = (): Promise<typeof import('./tiled/tiled.ts')> => import('./tiled/tiled.ts');

/** By extension. Each is loaded only when a file needs it. */
const IMPORTERS: Readonly<Record<string, () => Promise<Importer>>> = {
  '.cub': async () => (await import('./cub/cub.ts')).importCub,
  '.tmx': async () => (await loadTiled()).importTiled,
  '.tmj': async () => (await loadTiled()).importTiled,
};

export function importerFor(file: string): (() => Promise<Importer>) | undefined {
  return IMPORTERS[extname(file).toLowerCase()];
}

export const loadGrids = (): Promise<typeof import('./grid/grid.ts')> => import('./grid/grid.ts');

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
  if (named) return (await loadGrids()).withGridFile(source, named.typed, named.level, view);
  if (hasKeys(data) && data.map !== undefined)
    return view.guess ? (await loadGrids()).withGuesses(source, view) : source;
  // A game's own JSON is a list of rows, or has one under some key.
  const isRows = Array.isArray(data) && data.length > 2 && data.every(Array.isArray);
  return file !== undefined && (isRows || view.guess)
    ? (await loadGrids()).importGrid(file, 'source', view)
    : source;
}

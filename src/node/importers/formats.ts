// The level formats of other programs. An importer turns a file into the data of a native scene.

import { extname } from 'node:path';
import type { ImportOptions } from '../../core/scene/options.ts';
import type { Report } from '../../core/scene/report.ts';
import { isTiledMap, namesTiledMap } from '../../core/scene/schema/tiled.ts';
import type { SceneSource } from '../../core/scene/source.ts';
import type { ViewOverrides } from '../../core/scene/view/view.ts';

/** Lines of `text` end in \n. Faults that leave the data readable go in `report`. Any other is thrown. */
type Importer = (
  file: string,
  text: string,
  report: Report,
  options: ImportOptions & ViewOverrides,
) => Promise<SceneSource>;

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

/** Parsed data may be a Tiled map, or a scene that takes its map from one. Any other is given back as it is. */
export async function followTiled(
  source: SceneSource,
  view: ImportOptions & ViewOverrides = {},
): Promise<SceneSource> {
  if (isTiledMap(source.data)) return (await loadTiled()).importParsedTiled(source, view);
  return namesTiledMap(source.data) ? (await loadTiled()).withTiledMap(source, view) : source;
}

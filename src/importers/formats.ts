// The table of the formats that a level can have. Every command goes by it.

import { extname } from 'node:path';
import { IMAGE_EXTENSIONS } from '../formats/decode.ts';
import type { ImportOptions } from '../options/importing.ts';
import type { SceneSource } from '../scene/source.ts';
import type { ViewOverrides } from '../scene/view/view.ts';
import type { GridFormat } from './grid/grid.ts';

/** Turns a file into the data of a scene. Lines of `text` end in \n. */
type Importer = (file: string, text: string, options: ImportOptions & ViewOverrides) => Promise<SceneSource>;

export interface LevelFormat {
  readonly extensions: readonly string[];
  /** Whether a search of a folder takes these files. Others have to be named. */
  readonly isSearched?: boolean;
  /** Whether only levels have these extensions. */
  readonly isExclusive?: boolean;
  /** It is loaded only when a file needs it. */
  readonly importer?: () => Promise<Importer>;
  /** The reader of a format that gives a grid, which a scene's `map` can name. */
  readonly grid?: GridFormat;
}

export const loadTiled = (): Promise<typeof import('./tiled/tiled.ts')> => import('./tiled/tiled.ts');
export const loadGrids = (): Promise<typeof import('./grid/grid.ts')> => import('./grid/grid.ts');

const SOURCE_EXTENSIONS =
  '.c .h .cc .cpp .cxx .hpp .ino .cs .java .kt .pde .js .cjs .mjs .jsx .ts .tsx .htm .html .py .rs .go .lua .gd .swift .rb .zig .dart .php';

export const FORMATS = {
  scene: { extensions: ['.json', '.jsonc', '.yaml', '.yml'], isSearched: true },
  cub3d: {
    extensions: ['.cub'],
    isSearched: true,
    isExclusive: true,
    importer: async () => (await import('./cub/cub.ts')).importCub,
  },
  tiled: {
    extensions: ['.tmx', '.tmj'],
    isSearched: true,
    isExclusive: true,
    importer: async () => (await loadTiled()).importTiled,
  },
  ldtk: { extensions: ['.ldtk'], isSearched: true, isExclusive: true, grid: 'ldtk' },
  /** A search reaches these through their project. */
  ldtkLevel: { extensions: ['.ldtkl'], isExclusive: true, grid: 'ldtk' },
  text: { extensions: ['.txt', '.csv', '.tsv', '.map', '.lvl'], grid: 'text' },
  source: { extensions: SOURCE_EXTENSIONS.split(' '), grid: 'source' },
  image: { extensions: IMAGE_EXTENSIONS, grid: 'image' },
} satisfies Record<string, LevelFormat>;

/** The format that a file's extension stands for. The file is not read. */
export function formatByName(file: string): LevelFormat | undefined {
  const extension = extname(file).toLowerCase();
  return Object.values<LevelFormat>(FORMATS).find(({ extensions }) => extensions.includes(extension));
}

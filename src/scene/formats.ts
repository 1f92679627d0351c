// The level formats of other programs. An importer turns a file into the data of a native scene.

import { extname } from 'node:path';
import type { Report } from './report.ts';
import type { SceneSource } from './source.ts';

export const TREATMENTS = ['wall', 'floor', 'door', 'ignore'] as const;
export type Treatment = (typeof TREATMENTS)[number];

export interface ImportOptions {
  /** What a cub3D scene's private identifiers and cell letters are, by name. Other formats have none. */
  readonly treat?: Readonly<Record<string, Treatment>>;
}

/** Lines of `text` end in \n. Faults that leave the data readable go in `report`. Any other is thrown. */
type Importer = (file: string, text: string, report: Report, options: ImportOptions) => Promise<SceneSource>;

/** By extension. Each is loaded only when a file needs it. */
const IMPORTERS: Readonly<Record<string, () => Promise<Importer>>> = {
  '.cub': async () => (await import('./importers/cub/cub.ts')).importCub,
};

export function importerFor(file: string): (() => Promise<Importer>) | undefined {
  return IMPORTERS[extname(file).toLowerCase()];
}

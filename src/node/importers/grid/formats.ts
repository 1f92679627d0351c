// Which files can hold a plain grid. Most files with these extensions do not, so only files that the user names are read.

import { extname } from 'node:path';
import { hasKeys } from '../../../core/scene/entries.ts';
import { IMAGE_EXTENSIONS } from '../../image/decode.ts';

export type GridFormat = 'text' | 'source' | 'image' | 'ldtk';

const SOURCE =
  /^\.(c|h|cc|cpp|cxx|hpp|ino|cs|java|kt|pde|[cm]?js|jsx|ts|tsx|html?|py|rs|go|lua|gd|swift|rb|zig|dart|php)$/;

export function gridFormatOf(file: string): GridFormat | undefined {
  const extension = extname(file).toLowerCase();
  if (/^\.(txt|csv|tsv|map|lvl)$/.test(extension)) return 'text';
  if (/^\.ldtkl?$/.test(extension)) return 'ldtk';
  if (IMAGE_EXTENSIONS.includes(extension)) return 'image';
  return SOURCE.test(extension) ? 'source' : undefined;
}

/** The file that a scene's `map` names, and the level after a #. Undefined if the text could be a row of the scene's symbols. */
export function gridFileOf(data: unknown): { typed: string; level?: string } | undefined {
  if (!hasKeys(data) || typeof data.map !== 'string' || data.map.length > 4096) return undefined;
  const [, typed, level] = /^(.+?\.\w+)(?:#(\w+))?$/.exec(data.map) ?? [];
  if (!typed || !gridFormatOf(typed)) return undefined;
  const tiles = hasKeys(data.tiles) ? data.tiles : {};
  return [...typed].every((symbol) => /[\d.# ]/.test(symbol) || Object.hasOwn(tiles, symbol))
    ? undefined
    : { typed, level };
}

export function isLdtkProject(data: unknown): boolean {
  return (
    hasKeys(data) && data.map === undefined && data.jsonVersion !== undefined && data.levels !== undefined
  );
}

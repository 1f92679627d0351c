// Turns a plain grid into a scene, either on its own or as the `map` of another scene.

import { dirname, extname, isAbsolute, relative, resolve } from 'node:path';
import { type Entries, hasKeys } from '../../base/entries.ts';
import { faultsIn, GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import { attempt } from '../../io/identity.ts';
import { decodeLoosely, decodeText, readRegularFile, resolveTyped } from '../../io/read.ts';
import type { ImportOptions } from '../../options/importing.ts';
import { SceneError } from '../../scene/problems.ts';
import type { SceneSource } from '../../scene/source.ts';
import type { ViewOverrides } from '../../scene/view/view.ts';
import { ImportLog } from '../log.ts';
import { STAND_INS } from '../stand-ins.ts';
import { refuseBinaryLevel } from '../unsupported.ts';
import { findGrid, listGrids } from './find.ts';
import { completeLevel, type GridLevel } from './level.ts';

type Options = ImportOptions & ViewOverrides;

export type GridFormat = 'text' | 'source' | 'image' | 'ldtk';

/** The file that a scene's `map` names. */
export interface NamedGrid {
  readonly typed: string;
  readonly format: GridFormat;
  /** What follows a # in the name. */
  readonly level?: string;
}

/** A grid on its own gets a default floor, and a ceiling unless it has a background. */
export async function importGrid(file: string, format: GridFormat, options: Options): Promise<SceneSource> {
  const source = await convert(file, format, undefined, options);
  const data = source.data as Entries;
  data.floor ??= STAND_INS.floor;
  if (data.background === undefined) data.ceiling = STAND_INS.ceiling;
  return source;
}

/** For data that is no scene. If it holds a grid, that is a better error than a list of unknown keys. */
export async function offerGrid(file: string): Promise<void> {
  const text = decodeLoosely(readRegularFile(file, LIMITS.sceneFileBytes));
  if (!attempt(() => listGrids(text, true).grids.length)) return;
  // If a grid has to be chosen, this says so.
  await importGrid(file, 'source', { guess: true });
  const cause = 'this is not a scene, since it has no "map", but it holds a grid';
  const remedy = 'To draw that grid, add --guess. If it is meant as a scene, put its rows under "map".';
  throw new SceneError([{ file, code: 'doubtful-grid', cause, remedy }], [resolve(file)]);
}

/** For a scene whose `map` is the name of a file. */
export async function withGridFile(
  scene: SceneSource,
  { typed, format, level }: NamedGrid,
  options: Options,
): Promise<SceneSource> {
  const path = resolveTyped(scene.folder, typed);
  const file = isAbsolute(scene.file ?? '') ? path : relative('.', path);
  try {
    return await convert(file, format, scene, {
      ...options,
      level: options.level ?? level,
    });
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    // An error without a line of its own is shown on the scene's line that names the file.
    const [place] = scene.locate?.([{ path: ['map'] }]) ?? [];
    const faults = error.faults.map((fault) =>
      fault.place || fault.file !== file
        ? fault
        : { ...fault, file: scene.file, place, cause: `map ${quote(typed)}: ${fault.cause}` },
    );
    throw new SceneError(faults, error.inputs);
  }
}

/** With --guess, a scene's own map may have symbols that it does not define, and no player. */
export function withGuesses(scene: SceneSource, options: Options): SceneSource {
  const { map } = scene.data as Entries;
  if (typeof map !== 'string' && !Array.isArray(map)) return scene;
  return completeLevel({ map, locate: scene.locate }, scene, new ImportLog(options), options, true);
}

/** `around` is the scene that names the file, if any. An error lists every file that was tried, for --watch. */
async function convert(
  file: string,
  format: GridFormat,
  around: SceneSource | undefined,
  options: Options,
): Promise<SceneSource> {
  const scene = around ?? { data: {}, file, folder: dirname(file) };
  const log = new ImportLog(options);
  const inputs = [resolve(file)];
  const { tiles } = scene.data as Entries;
  const ownTiles = hasKeys(tiles) ? tiles : {};
  const read = async (): Promise<GridLevel> => {
    if (format === 'image') return (await import('./image.ts')).readImageGrid(file, log, around && ownTiles);
    if (format === 'ldtk') {
      const { readLdtk } = await import('../ldtk/ldtk.ts');
      return readLdtk(file, { log, inputs, ownTiles, folder: scene.folder, wanted: options.level });
    }
    const bytes = readRegularFile(file, LIMITS.sceneFileBytes);
    refuseBinaryLevel(bytes);
    // Old programs have comments in other encodings, which are skipped anyway.
    const text =
      format === 'source' ? decodeLoosely(bytes) : decodeText(bytes, { remedy: 'Save it as UTF-8.' });
    const level = findGrid(text, format === 'source', {
      log,
      ownTiles: around && ownTiles,
      wanted: options.level,
    });
    if (level) return level;
    throw new GridcastError({
      code: 'no-map',
      cause: 'the file has no grid',
      remedy:
        format === 'source' && extname(file) !== '.json'
          ? 'It needs an array of rows, a flat array with one row per line, or a string for each row.'
          : 'Write one row per line, such as 1001 or 1,0,0,1. For a scene to start from, run gridcast init.',
    });
  };
  try {
    const level = await read();
    const locate: GridLevel['locate'] = (spots) =>
      level.locate?.(spots).map((place) => place && { ...place, file }) ?? [];
    return {
      ...completeLevel({ ...level, locate, isBare: !around }, scene, log, options),
      inputs,
      hasLevels: format !== 'image',
    };
  } catch (error) {
    throw new SceneError(faultsIn(file, error), inputs);
  }
}

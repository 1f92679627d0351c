import { faultsIn } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { followLevel, gridFileOf } from '../importers/follow.ts';
import { formatByName, loadGrids } from '../importers/formats.ts';
import { refuseBinaryLevel } from '../importers/unsupported.ts';
import { readRegularFile, resolveTyped } from '../io/read.ts';
import type { ImportOptions } from '../options/importing.ts';
import { dropSpareTiles } from '../scene/inherit.ts';
import { type Problems, SceneError } from '../scene/problems.ts';
import type { SceneSource } from '../scene/source.ts';
import { formatByContent } from './classify.ts';
import { Chain, outlineOf } from './extends.ts';
import { parseScene, textOf } from './parse.ts';

/** Errors that leave the data readable go in `report`. Any other is thrown. */
export async function readSceneFile(
  file: string,
  report: Problems,
  options: ImportOptions = {},
): Promise<SceneSource> {
  const { grid: named } = formatByName(file) ?? {};
  if (named === 'image' || named === 'ldtk') return (await loadGrids()).importGrid(file, named, options);
  const bytes = readRegularFile(file, LIMITS.sceneFileBytes);
  refuseBinaryLevel(bytes);
  const { grid, importer } = formatByContent(file, bytes);
  // Old programs have comments in other encodings.
  if (grid === 'source') return (await loadGrids()).importGrid(file, grid, options);
  const text = textOf(bytes);
  if (grid) return (await loadGrids()).importGrid(file, grid, options);
  if (importer) return (await importer())(file, text, options);
  return followFiles(await parseScene(file, text, report), report, options);
}

/** Reads the files that a scene extends, and then the one that its `map` names. An error lists them too, for --watch. */
export async function followFiles(
  scene: SceneSource,
  report: Problems,
  options: ImportOptions,
): Promise<SceneSource> {
  const chain = new Chain();
  try {
    const whole = await chain.follow(scene, report);
    dropSpareTiles(whole);
    const source = await followLevel(whole, options);
    return { ...source, inputs: [...chain.files, ...(source.inputs ?? [])] };
  } catch (error) {
    const others = error instanceof SceneError ? error.inputs : [];
    throw new SceneError(faultsIn(scene.file, error), [...chain.files, ...others]);
  }
}

/** The file that a scene's `map` names, and the level in it. Loading the scene reports what is wrong with it. */
export async function mapFileOf(scene: string): Promise<{ file: string; level?: string } | undefined> {
  const { whole } = await outlineOf(scene);
  const named = gridFileOf(whole?.data);
  return whole && named && { file: resolveTyped(whole.folder, named.typed), level: named.level };
}

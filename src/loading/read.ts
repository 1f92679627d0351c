import { dirname, extname } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { LIMITS, MIB } from '../base/limits.ts';
import { followLevel, gridFileOf } from '../importers/follow.ts';
import { formatByName, loadGrids } from '../importers/formats.ts';
import { refuseBinaryLevel } from '../importers/unsupported.ts';
import { decodeText, readRegularFile, resolveTyped } from '../io/read.ts';
import type { ImportOptions } from '../options/importing.ts';
import { Problems } from '../scene/problems.ts';
import type { SceneSource } from '../scene/source.ts';
import { parseJson } from '../scene/text/json.ts';
import { locateSpots, type ParsedText } from '../scene/text/locate.ts';
import { parseAroundArray } from '../scene/text/pasted.ts';
import { formatByContent } from './classify.ts';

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
  return followLevel(await parseScene(file, text, report), options);
}

/** The file that a scene's `map` names, and the level in it. Loading the scene reports what is wrong with it. */
export async function mapFileOf(scene: string): Promise<{ file: string; level?: string } | undefined> {
  try {
    const text = textOf(readRegularFile(scene, LIMITS.sceneFileBytes));
    const { data, folder } = await parseScene(scene, text, new Problems());
    const named = gridFileOf(data);
    return named && { file: resolveTyped(folder, named.typed), level: named.level };
  } catch (error) {
    if (error instanceof GridcastError) return undefined;
    throw error;
  }
}

function textOf(bytes: Buffer): string {
  const text = decodeText(bytes, { remedy: 'Give a scene or a level, saved as UTF-8.' });
  if (/\S/.test(text)) return text;
  throw new GridcastError({
    code: 'empty-file',
    cause: 'the file is empty',
    remedy: 'Run gridcast init for a scene to start from.',
  });
}

async function parseScene(file: string, text: string, report: Problems): Promise<SceneSource> {
  const extension = extname(file).toLowerCase();
  const isJson = /^\.jsonc?$/.test(extension) || (!/^\.ya?ml$/.test(extension) && /^\s*[{/]/.test(text));
  if (!isJson && Buffer.byteLength(text) > LIMITS.yamlFileBytes) {
    throw new GridcastError({
      code: 'over-limit',
      cause: `the file is over ${LIMITS.yamlFileBytes / MIB} MiB, the limit for YAML`,
      remedy: `Write the scene as JSON, which may be up to ${LIMITS.sceneFileBytes / MIB} MiB.`,
    });
  }
  const { data, walk } = await (isJson ? readJson : readYaml)(text, report);
  return { data, file, folder: dirname(file), locate: (spots) => locateSpots(text, walk, spots) };
}

/** The latest short YAML that had no problem. A program that loads a scene for each seed reads the same text each time. */
let latestYaml: (ParsedText & { readonly text: string }) | undefined;
const LONGEST_KEPT_YAML = 16_384;

async function readYaml(text: string, report: Problems): Promise<ParsedText> {
  if (latestYaml?.text !== text) {
    const { parseYaml } = await import('../scene/text/yaml.ts');
    const parsed = parseAroundArray(text, (rest) => parseYaml(rest, report)) ?? parseYaml(text, report);
    if (!report.isEmpty || text.length > LONGEST_KEPT_YAML) return parsed;
    latestYaml = { ...parsed, text };
  }
  return { walk: latestYaml.walk, data: structuredClone(latestYaml.data) };
}

/** A JSON map may be huge, so it is read a second time only if it is not JSON. */
function readJson(text: string, report: Problems): ParsedText {
  try {
    return parseJson(text, report);
  } catch (error) {
    const parsed =
      text.length <= LIMITS.yamlFileBytes && parseAroundArray(text, (rest) => parseJson(rest, report));
    if (parsed) return parsed;
    throw error;
  }
}

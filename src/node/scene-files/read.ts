import { dirname, extname } from 'node:path';
import { GridcastError } from '../../core/errors.ts';
import { LIMITS, MIB } from '../../core/limits.ts';
import type { ImportOptions } from '../../core/scene/options.ts';
import type { Report } from '../../core/scene/report.ts';
import type { SceneSource } from '../../core/scene/source.ts';
import { parseJson } from '../../core/text/json.ts';
import { locateSpots, type ParsedText } from '../../core/text/locate.ts';
import { parseAroundArray } from '../../core/text/pasted.ts';
import { decodeText, readRegularFile } from '../files/read.ts';
import { followLevel, importerFor, loadGrids } from '../importers/formats.ts';
import { gridFormatOf } from '../importers/grid/formats.ts';

/** A scene may have any extension. It has a `map`, or is an object in JSON. */
const MAP_KEY = /(?:^|[{,])[ \t]*["']?map["']?[ \t]*:/m;
const TOP_MAP_KEY = /^map:[^=\n]*$/m;
const JSON_OBJECT = /^(?:\s|\/\/.*\n){0,1000}\{(?:\s|\/\/.*\n){0,1000}"[^"\n]*"\s*:/;

/** Errors that leave the data readable go in `report`. Any other is thrown. */
export async function readSceneFile(
  file: string,
  report: Report,
  options: ImportOptions = {},
): Promise<SceneSource> {
  const format = gridFormatOf(file);
  if (format === 'image' || format === 'ldtk') return (await loadGrids()).importGrid(file, format, options);
  const bytes = readRegularFile(file, LIMITS.sceneFileBytes);
  if (format === 'source' && ![TOP_MAP_KEY, JSON_OBJECT].some((sign) => sign.test(bytes.toString())))
    return (await loadGrids()).importGrid(file, format, options);
  const text = decodeText(bytes, { remedy: 'Give a scene or a level, saved as UTF-8.' });
  if (!/\S/.test(text)) {
    throw new GridcastError({
      cause: 'the file is empty',
      remedy: 'Run gridcast init for a scene to start from.',
    });
  }
  const loadImporter = importerFor(file);
  if (loadImporter) return (await loadImporter())(file, text, options);
  const extension = extname(file).toLowerCase();
  const mayBeGrid = !/^\.(jsonc?|ya?ml)$/.test(extension) && !MAP_KEY.test(text) && !JSON_OBJECT.test(text);
  if (mayBeGrid) return (await loadGrids()).importGrid(file, 'text', options);
  const isJson = /^\.jsonc?$/.test(extension) || (!/^\.ya?ml$/.test(extension) && /^\s*[{/]/.test(text));
  if (!isJson && bytes.length > LIMITS.yamlFileBytes) {
    throw new GridcastError({
      cause: `the file is over ${LIMITS.yamlFileBytes / MIB} MiB, the limit for YAML`,
      remedy: `Write the scene as JSON, which may be up to ${LIMITS.sceneFileBytes / MIB} MiB.`,
    });
  }
  const { data, walk } = await (isJson ? readJson : readYaml)(text, report);
  return followLevel(
    {
      data,
      file,
      folder: dirname(file),
      locate: (spots) => locateSpots(text, walk, spots),
    },
    options,
  );
}

async function readYaml(text: string, report: Report): Promise<ParsedText> {
  const { parseYaml } = await import('../../core/text/yaml.ts');
  return parseAroundArray(text, (rest) => parseYaml(rest, report)) ?? parseYaml(text, report);
}

/** A JSON map may be huge, so it is read a second time only if it is not JSON. */
function readJson(text: string, report: Report): ParsedText {
  try {
    return parseJson(text, report);
  } catch (error) {
    const parsed =
      text.length <= LIMITS.yamlFileBytes && parseAroundArray(text, (rest) => parseJson(rest, report));
    if (parsed) return parsed;
    throw error;
  }
}

import { dirname, extname } from 'node:path';
import { GridcastError } from '../../core/errors.ts';
import { LIMITS, MIB } from '../../core/limits.ts';
import type { ImportOptions } from '../../core/scene/options.ts';
import type { Report } from '../../core/scene/report.ts';
import type { SceneSource } from '../../core/scene/source.ts';
import { parseJson } from '../../core/text/json.ts';
import { locateSpots } from '../../core/text/locate.ts';
import { readRegularFile } from '../files/read.ts';
import { decodeText } from '../files/text.ts';
import { followTiled, importerFor } from '../importers/formats.ts';

/** Faults that leave the data readable go in `report`. Any other is thrown. */
export async function readSceneFile(
  file: string,
  report: Report,
  options: ImportOptions = {},
): Promise<SceneSource> {
  const bytes = readRegularFile(file, LIMITS.sceneFileBytes);
  const text = decodeText(bytes, { remedy: 'Give a scene or a level, saved as UTF-8.' });
  if (!/\S/.test(text)) {
    throw new GridcastError({
      cause: 'the file is empty',
      remedy: 'Run gridcast init for a scene to start from.',
    });
  }
  const loadImporter = importerFor(file);
  if (loadImporter) return (await loadImporter())(file, text, report, options);
  const extension = extname(file).toLowerCase();
  const isJson = /^\.jsonc?$/.test(extension) || (!/^\.ya?ml$/.test(extension) && /^\s*[{/]/.test(text));
  if (!isJson && bytes.length > LIMITS.yamlFileBytes) {
    throw new GridcastError({
      cause: `the file is over ${LIMITS.yamlFileBytes / MIB} MiB, the limit for YAML`,
      remedy: `Write the scene as JSON, which may be up to ${LIMITS.sceneFileBytes / MIB} MiB.`,
    });
  }
  const parse = isJson ? parseJson : (await import('../../core/text/yaml.ts')).parseYaml;
  const { data, walk } = parse(text, report);
  return followTiled(
    {
      data,
      file,
      folder: dirname(file),
      locate: (spots) => locateSpots(text, walk, spots),
    },
    options,
  );
}

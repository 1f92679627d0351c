// Turns a YAML or JSON file into unchecked data, with the means to find each value's line.

import { dirname, extname } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import { LIMITS, MIB } from '../base/limits.ts';
import { decodeText } from '../io/read.ts';
import type { Problems } from '../scene/problems.ts';
import type { SceneSource } from '../scene/source.ts';
import { parseJson } from '../scene/text/json.ts';
import { locateSpots, type ParsedText } from '../scene/text/locate.ts';
import { parseAroundArray } from '../scene/text/pasted.ts';

export function textOf(bytes: Buffer): string {
  const text = decodeText(bytes, { remedy: 'Give a scene or a level, saved as UTF-8.' });
  if (/\S/.test(text)) return text;
  throw new GridcastError({
    code: 'empty-file',
    cause: 'the file is empty',
    remedy: 'Run gridcast init for a scene to start from.',
  });
}

export async function parseScene(file: string, text: string, report: Problems): Promise<SceneSource> {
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

/** YAML that had no problem, by its text. Many scenes extend one file, and a program may load a scene for each seed. */
const keptYaml = new Map<string, ParsedText>();
let keptLength = 0;
const MOST_KEPT_YAML = 262_144;

async function readYaml(text: string, report: Problems): Promise<ParsedText> {
  const { parseYaml } = await import('../scene/text/yaml.ts');
  let parsed = keptYaml.get(text);
  if (!parsed) {
    parsed = parseAroundArray(text, (rest) => parseYaml(rest, report)) ?? parseYaml(text, report);
    if (!report.isEmpty || text.length > MOST_KEPT_YAML) return parsed;
    keptLength += text.length;
  }
  // The map is in order of use, so the file that scenes share stays in it.
  keptYaml.delete(text);
  keptYaml.set(text, parsed);
  for (const oldest of keptYaml.keys()) {
    if (keptLength <= MOST_KEPT_YAML) break;
    keptYaml.delete(oldest);
    keptLength -= oldest.length;
  }
  return { walk: parsed.walk, data: structuredClone(parsed.data) };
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

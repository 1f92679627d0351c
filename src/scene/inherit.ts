// Lays a scene's own keys over those of the file that it extends, and keeps track of which file wrote what.

import * as z from 'zod/mini';
import { type Entries, given, hasKeys } from '../base/entries.ts';
import { didYouMean } from '../base/nearest.ts';
import { type Problems, pathName } from './problems.ts';
import { MERGED_KEYS, mazeSceneSchema, REMOVED } from './schema/scene.ts';
import { namesTiledMap, type Path, type SceneSource, valueAt } from './source.ts';

/** The data of both is an object. Only problems in `own` are reported. */
export function inherit(base: SceneSource, own: SceneSource, report: Problems): SceneSource {
  const { extends: _extends, ...written } = own.data as Entries;
  const data = merge(base.data as Entries, written, [], report);

  const writerOf: SceneSource['writerOf'] = (path) => {
    const entry = path.slice(0, 2);
    if (valueAt(data, entry) === undefined) return undefined;
    return valueAt(written, entry) === undefined ? (base.writerOf?.(path) ?? base) : own;
  };
  const locate: SceneSource['locate'] = (spots) => {
    // A value that no file wrote is shown at its parent.
    const areOwn = spots.map(({ path }) => (writerOf(path) ?? writerOf(path.slice(0, 1)) ?? own) === own);
    const [ofOwn, ofBase] = [own, base].map((source) => {
      const asked = spots.filter((_, index) => areOwn[index] === (source === own));
      return ((asked.length > 0 && source.locate?.(asked)) || []).values();
    });
    return areOwn.map((isOwn) => {
      const place = (isOwn ? ofOwn : ofBase).next().value;
      return isOwn || !place ? place : { file: base.file, ...place };
    });
  };
  return { data, file: own.file, folder: (writerOf(['map']) ?? own).folder, locate, writerOf };
}

/** A Tiled map makes its own tiles, so inherited ones are there for other scenes. */
export function dropSpareTiles({ data, file, writerOf }: SceneSource): void {
  if (writerOf && namesTiledMap(data) && writerOf(['tiles'])?.file !== file) delete (data as Entries).tiles;
}

function merge(inherited: Entries, written: Entries, path: Path, report: Problems): Entries {
  const merged = new Map(Object.entries(inherited));
  for (const [key, value] of Object.entries(given(written))) {
    const [before, at] = [merged.get(key), [...path, key]];
    if (path.length === 0 && MERGED_KEYS.some((each) => each === key) && hasKeys(value)) {
      merged.set(key, merge(hasKeys(before) ? before : {}, value, at, report));
    } else if (value === null && before !== undefined) {
      const remedy = `Give it a value, or write ${REMOVED} to remove the inherited one.`;
      report.add({ path: at, code: 'bad-value', cause: `${pathName(at)} is empty`, remedy });
    } else if (value !== REMOVED || accepts(at, REMOVED)) {
      merged.set(key, value);
    } else if (!merged.delete(key)) {
      report.add({
        path: at,
        at: 'key',
        code: 'needless-key',
        cause: `${pathName(at)} is ${REMOVED}, but there is no inherited one to remove`,
        remedy: didYouMean(key, Object.keys(inherited)) ?? 'Delete this key.',
      });
    }
  }
  return Object.fromEntries(merged);
}

/** Whether a key of the schema takes this value, as `ceiling` takes none. Names are not keys of the schema. */
function accepts(path: Path, value: unknown): boolean {
  let schema: z.core.$ZodType = mazeSceneSchema;
  for (const key of path) {
    if (schema instanceof z.ZodMiniOptional) schema = schema.def.innerType;
    if (!(schema instanceof z.ZodMiniObject) || !Object.hasOwn(schema.shape, key)) return false;
    schema = schema.shape[key];
  }
  return z.safeParse(schema, value).success;
}

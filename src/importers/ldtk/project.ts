// LDtk's files: a project, and the levels that it may keep in files of their own. See https://ldtk.io/json.

import { dirname, extname, isAbsolute, relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { faultsIn, GridcastError } from '../../base/errors.ts';
import { foldName, nameProblem } from '../../base/file-names.ts';
import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import { statOf } from '../../io/identity.ts';
import { decodeText, readRegularFile, resolveTyped } from '../../io/read.ts';
import { Problems, pathName } from '../../scene/problems.ts';
import type { Path } from '../../scene/source.ts';
import { parseJson } from '../../scene/text/json.ts';
import { locateSpots } from '../../scene/text/locate.ts';
import { SourceNode } from '../layered/source-node.ts';
import type { ImportLog } from '../log.ts';

const list = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniType<z.output<Item>[]> =>
  z.pipe(
    z.nullish(z.array(item)),
    z.transform((items) => items ?? []),
  );
const whole = (least: number, most = 1e9): z.ZodMiniType<number> => z.int().check(z.gte(least), z.lte(most));
const pixels = z.number().check(z.gte(-1e9), z.lte(1e9));
const pair = z.tuple([pixels, pixels]);
const fraction = z.optional(z.number().check(z.gte(0), z.lte(1)));
const tile = z.object({
  px: pair,
  src: z.tuple([whole(0), whole(0)]),
  f: z.optional(whole(0, 3)),
  a: fraction,
});

const entity = z.object({
  __identifier: z.string(),
  __pivot: z.optional(pair),
  __tile: z.nullish(
    z.union([
      z.object({ tilesetUid: z.number(), x: whole(0), y: whole(0), w: whole(1), h: whole(1) }),
      z.object({ tilesetUid: z.number(), srcRect: z.tuple([whole(0), whole(0), whole(1), whole(1)]) }),
    ]),
  ),
  px: pair,
  width: z.optional(whole(0)),
  height: z.optional(whole(0)),
  fieldInstances: list(z.object({ __identifier: z.string(), __value: z.optional(z.unknown()) })),
});

const layer = z.object({
  __identifier: z.string(),
  __type: z.string(),
  __cWid: whole(1, LIMITS.mapSide),
  __cHei: whole(1, LIMITS.mapSide),
  __gridSize: whole(1),
  __opacity: fraction,
  __pxTotalOffsetX: z.optional(pixels),
  __pxTotalOffsetY: z.optional(pixels),
  __tilesetDefUid: z.nullish(z.number()),
  __tilesetRelPath: z.nullish(z.string()),
  layerDefUid: z.optional(z.number()),
  visible: z.optional(z.boolean()),
  intGridCsv: z.optional(
    z.custom<number[]>((cells) => Array.isArray(cells) && cells.every(Number.isInteger)),
  ),
  /** Before version 0.8, in place of `intGridCsv`, and with values from 0. */
  intGrid: list(z.object({ coordId: whole(0), v: z.int() })),
  autoLayerTiles: list(tile),
  gridTiles: list(tile),
  entityInstances: list(entity),
});

const level = z.object({
  identifier: z.string(),
  __bgColor: z.optional(z.string()),
  bgRelPath: z.nullish(z.string()),
  externalRelPath: z.nullish(z.string()),
  layerInstances: z.nullish(z.array(layer).check(z.maxLength(LIMITS.ldtkLayers))),
});

/** Only the level that is drawn is fully validated. */
const levels = list(z.looseObject({ identifier: z.string() }));
const value = z.object({
  value: z.optional(z.int()),
  identifier: z.nullish(z.string()),
  color: z.optional(z.string()),
  groupUid: z.optional(z.number()),
});
const layerDefinition = z.object({
  uid: z.number(),
  intGridValues: list(value),
  intGridValuesGroups: list(z.object({ uid: z.number(), identifier: z.nullish(z.string()) })),
  tilePivotX: fraction,
  tilePivotY: fraction,
  parallaxFactorX: z.optional(z.number()),
  parallaxFactorY: z.optional(z.number()),
});
const tileset = z.object({
  uid: z.number(),
  relPath: z.nullish(z.string()),
  tileGridSize: z.optional(whole(1)),
});
const project = z.object({
  levels,
  worlds: list(z.object({ levels })),
  defs: z.optional(z.object({ layers: list(layerDefinition), tilesets: list(tileset) })),
});

export type LayerDefinition = z.output<typeof layerDefinition>;
export type LayerInstance = z.output<typeof layer>;
export type Entity = z.output<typeof entity>;

export interface OpenLevel {
  readonly level: z.output<typeof level>;
  readonly node: SourceNode;
  readonly defs: z.output<typeof project>['defs'];
  /** The project's folder, which its image paths are relative to. */
  readonly folder: string;
}

export const RESAVE = 'Open the project in LDtk and save it again.';
const MOST_LISTED = 20;

/** `wanted` is a level's name. Each file that is tried is added to `inputs`. */
export function openLevel(file: string, log: ImportLog, inputs: string[], wanted?: string): OpenLevel {
  const open = (name: string): JsonFile => {
    inputs.push(resolve(name));
    return readJson(name);
  };
  const root = open(file);
  if (extname(file).toLowerCase() === '.ldtkl') {
    // A level's folder is named after its project, and lies beside it.
    const folder = dirname(resolve(file));
    const { defs } = statOf(`${folder}.ldtk`) ? open(`${folder}.ldtk`).read(project) : { defs: undefined };
    return { level: root.read(level), node: root.nodeAt([]), defs, folder: dirname(folder) };
  }
  const { defs, ...contents } = root.read(project);
  const all = listLevels(contents);
  if (all.length === 0)
    throw new GridcastError({ code: 'bad-level', cause: 'the project has no levels', remedy: RESAVE });
  const names =
    all
      .slice(0, MOST_LISTED)
      .map(({ identifier }) => quote(identifier))
      .join(', ') + (all.length > MOST_LISTED ? ' and more' : '');
  const chosen = wanted === undefined ? all[0] : all.find(({ identifier }) => identifier === wanted);
  if (!chosen)
    throw new GridcastError({
      code: 'unknown-level',
      cause: `the project has no level ${quote(wanted ?? '')}`,
      remedy: `Name one of ${names}.`,
    });
  if (wanted === undefined && all.length > 1)
    log.warnings.push(
      `the project has the levels ${names}, and the first is drawn; choose another with --level`,
    );
  const folder = dirname(file);
  const inProject = root.read(level, chosen.path);
  if (inProject.layerInstances || !inProject.externalRelPath)
    return { level: inProject, node: root.nodeAt(chosen.path), defs, folder };
  if (inProject.externalRelPath.includes('\0'))
    throw new GridcastError({
      code: 'bad-file-name',
      cause: "the path of the level's file holds a control character",
      remedy: RESAVE,
    });
  const path = resolveTyped(folder, inProject.externalRelPath);
  const own = open(isAbsolute(file) ? path : relative('.', path));
  return { level: own.read(level), node: own.nodeAt([]), defs, folder };
}

/** The names that --level takes for a project. */
export function levelNames(file: string): string[] {
  return listLevels(readJson(file).read(project)).map(({ identifier }) => identifier);
}

/**
 * Two worlds may each have a level of one name. The later one then gets a number, as in Cellar_2. Goldens and diff
 * images are named after levels, so one whose name no file could have is called Level.
 */
function listLevels({ levels, worlds }: z.output<typeof project>): { identifier: string; path: Path }[] {
  const taken = new Set<string>();
  const entry = (name: string, path: Path): { identifier: string; path: Path } => {
    const stem = nameProblem(name) ? 'Level' : name;
    let identifier = stem;
    for (let copy = 2; taken.has(foldName(identifier)); copy++) identifier = `${stem}_${copy}`;
    taken.add(foldName(identifier));
    return { identifier, path };
  };
  return [
    ...levels.map(({ identifier }, at) => entry(identifier, ['levels', at])),
    ...worlds.flatMap((world, w) =>
      world.levels.map(({ identifier }, at) => entry(identifier, ['worlds', w, 'levels', at])),
    ),
  ];
}

interface JsonFile {
  /** Validates the value at a path, and reports the line of its first error. */
  read<Value>(schema: z.ZodMiniType<Value>, path?: Path): Value;
  nodeAt(path: Path): SourceNode;
}

function readJson(file: string): JsonFile {
  const text = decodeText(readRegularFile(file, LIMITS.sceneFileBytes), { file, remedy: RESAVE });
  if (!/\S/.test(text))
    throw new GridcastError({ file, code: 'empty-file', cause: 'the file is empty', remedy: RESAVE });
  let parsed: ReturnType<typeof parseJson>;
  try {
    parsed = parseJson(text, new Problems(), 'intGridCsv');
  } catch (error) {
    throw new GridcastError(faultsIn(file, error));
  }
  return {
    nodeAt: (path) =>
      new SourceNode({ file, locate: (spots) => locateSpots(text, parsed.walk, spots) }, undefined, path),
    read(schema, path = []) {
      const result = z.safeParse(
        schema,
        path.reduce((data, step) => (data as Record<string, unknown>)[step], parsed.data),
      );
      if (result.success) return result.data;
      const [issue] = result.error.issues;
      const at = [...path, ...(issue.path as Path)];
      const [place] = locateSpots(text, parsed.walk, [{ path: at }]);
      const name = at.length > 0 ? pathName(at) : 'the file';
      if (issue.code !== 'too_big')
        throw new GridcastError({
          file,
          place,
          code: 'bad-level',
          cause: `${name} is missing, or not as LDtk writes it`,
          remedy: RESAVE,
        });
      throw new GridcastError({
        file,
        place,
        code: 'over-limit',
        cause: `${name} is over the limit of ${issue.maximum}`,
        remedy: 'Make the level smaller.',
      });
    },
  };
}

/** The place of a value within another, for error messages. */
export function nodeWithin({ document, path }: SourceNode, ...steps: Path): SourceNode {
  return new SourceNode(document, undefined, [...path, ...steps]);
}

// Tiled maps as scenes: on their own, or as the `map` of a scene that adds to them.
//
// `convert` shows the steps: files.ts reads XML or JSON; layers.ts fills the model of ../layered/; walls.ts has its
// layers stacked on one grid; and legend.ts turns that grid into rows of symbols and their tiles.

import { basename, dirname, resolve } from 'node:path';
import { type Entries, hasKeys } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { quote } from '../../base/words.ts';
import { resolveTyped } from '../../io/read.ts';
import type { ImportOptions } from '../../options/importing.ts';
import type { EyeOptions } from '../../scene/options.ts';
import { Problems, SceneError } from '../../scene/problems.ts';
import { sift } from '../../scene/schema/sift.ts';
import { tiledMapSchema } from '../../scene/schema/tiled.ts';
import type { SceneSource } from '../../scene/source.ts';
import type { ViewOverrides } from '../../scene/view/view.ts';
import type { CellGrid } from '../layered/cells.ts';
import { type StartMarker, warnOfTies } from '../layered/start.ts';
import { STAND_INS } from '../stand-ins.ts';
import { guessedStart } from '../start.ts';
import { Draft } from './draft.ts';
import { expectKind, parseTiled, TiledFiles } from './files.ts';
import { readMap } from './layers.ts';
import { makeLegend, placeThings } from './legend.ts';
import { readProject } from './project.ts';
import { PropertyReader } from './properties.ts';
import { TileTextures } from './textures.ts';
import { TiledNode } from './tiled-node.ts';
import { TilesetLoader } from './tilesets.ts';
import { stackWithWalls } from './walls.ts';

const MAP_KEYS =
  'floor ceiling wallHeight background sideShade fog sky ambient occlusion exposure camera'.split(' ');

export async function importTiled(
  file: string,
  text: string,
  view: ImportOptions & ViewOverrides,
): Promise<SceneSource> {
  const root = await parseTiled(file, text);
  return importParsedTiled({ ...root.document, data: root.value, folder: dirname(file) }, view);
}

export function importParsedTiled(
  source: SceneSource,
  view: ImportOptions & ViewOverrides,
): Promise<SceneSource> {
  return withFiles(source, (files) =>
    convert(source, expectKind(new TiledNode(source, source.data), 'map'), files, view),
  );
}

/** For a scene whose `map` names a Tiled file. */
export function withTiledMap(source: SceneSource, view: ImportOptions & ViewOverrides): Promise<SceneSource> {
  return withFiles(source, async (files) => {
    const scene = new TiledNode(source, source.data);
    const mapOptions = scene.at('map');
    const isShort = typeof mapOptions.value === 'string';
    const report = new Problems();
    if (!isShort) sift(tiledMapSchema, mapOptions.value, ['map'], report);
    if (!report.isEmpty) throw new GridcastError(report.faults(source));
    if (scene.at('tiles').exists) {
      const remedy = 'Set tile keys as custom properties in Tiled instead.';
      throw scene.at('tiles').error('needless-key', 'a scene with a Tiled map cannot have tiles', remedy);
    }
    const name = isShort ? mapOptions : mapOptions.at('tiled');
    const file = resolveTyped(source.folder, name.text());
    return convert(source, await files.open(name, 'map', file), files, view, scene);
  });
}

/** An error lists every file that was tried, so that --watch notices when one is fixed. */
async function withFiles(
  { file }: SceneSource,
  read: (files: TiledFiles) => Promise<SceneSource>,
): Promise<SceneSource> {
  const files = new TiledFiles();
  try {
    return { ...(await read(files)), inputs: files.names };
  } catch (error) {
    if (!(error instanceof GridcastError)) throw error;
    throw new SceneError(error.faults, [...(file === undefined ? [] : [resolve(file)]), ...files.names]);
  }
}

async function convert(
  source: SceneSource,
  map: TiledNode,
  files: TiledFiles,
  view: ImportOptions & ViewOverrides & EyeOptions,
  scene?: TiledNode,
): Promise<SceneSource> {
  const { map: _map, ...own } = (scene?.value ?? {}) as Entries;
  const mapOptions = scene?.at('map');
  const draft = new Draft(source.folder, view);
  const textureNames = scene?.at('textures').keys ?? [];
  const reader = new PropertyReader(await readProject(map, files), textureNames);
  const settings = { ...mapSettings(map, reader, draft, own), ...own };
  const ownPose = hasKeys(own.player) ? own.player : {};
  const shotPose = view.shot === undefined ? undefined : scene?.at('shots').at(view.shot).at('player');
  const isUnset = (axis: 'x' | 'y' | 'z'): boolean =>
    (view.pose?.[axis] ?? shotPose?.at(axis).value ?? ownPose[axis]) === undefined;
  // No warning about the start is needed if a flag or a shot puts the camera elsewhere.
  const showsStart = isUnset('x') || isUnset('y');
  const standsAtStart = (['x', 'y', 'z'] as const).every(isUnset) && !view.allowsAnyEye;
  const layered = await readMap(map, new TilesetLoader(files, reader));
  const { builder, starts } = await stackWithWalls(layered, draft, {
    settings,
    mapOptions,
    standsAtStart,
  });
  if (draft.mayGuess && !scene && !settings.floor && !builder.cells.stacks.some(({ floor }) => floor)) {
    draft.guessed({ cause: 'the map has no floor' }, 'a pattern is used instead');
    settings.floor = STAND_INS.floor;
  }
  const tileTextures = new TileTextures(draft, new Set(textureNames));
  await tileTextures.findSolid(builder.cells.covering);
  const legend = makeLegend(builder.cells, tileTextures, draft, mapOptions?.at('wall'));
  const things = placeThings(builder, tileTextures, draft, own);
  const leftOut = builder.leftOut();
  for (const file of reader.projects) draft.notes.push(`classes: from ${quote(basename(file))}`);
  reader.reportForeign(draft);

  const needsStart = ownPose.x === undefined || ownPose.y === undefined;
  const marked = needsStart && builder.start ? markedStart(builder.start, builder.cells, draft) : undefined;
  const cells = { ...builder.cells.area, ids: builder.cells.ids, tileOf: legend.tileOf };
  const guessed = needsStart && !marked ? guessedStart(cells, things.sprites) : undefined;
  if (showsStart && guessed) {
    draft.guessedStart(guessed, 'to choose the position, add an object named "player"');
  } else if (showsStart) {
    warnOfTies(starts, draft);
  }
  for (const key of Object.keys(ownPose))
    if (scene) draft.setOrigin(['player', key], scene.at('player').at(key));

  const data: Entries = { map: legend.map, tiles: legend.tiles, ...settings };
  const additions = { textures: tileTextures.textures, player: marked ?? guessed ?? {} };
  // A malformed key of the scene is left as it is, for validation to report.
  for (const [key, added] of Object.entries(additions)) {
    const { [key]: written = {} } = own;
    if (hasKeys(written) && Object.keys(added).length > 0) data[key] = { ...added, ...written };
  }
  for (const [key, list] of Object.entries(things)) {
    if (list.length > 0 && Array.isArray(own[key] ?? [])) data[key] = list;
  }
  const [notes, warnings] = [draft.notes, [...leftOut, ...draft.warnings]];
  const locate = draft.locator(source, scene !== undefined);
  return {
    ...source,
    data,
    locate,
    tileTitles: legend.titles,
    cellOrigins: legend.origins,
    notes,
    warnings,
    leftOut,
    guessedStart: showsStart && !!guessed,
  };
}

/** The player faces east, unless its marker is turned. */
function markedStart(marker: StartMarker, { area }: CellGrid, draft: Draft): Entries {
  const pose = { x: marker.x - area.x, y: marker.y - area.y, angle: marker.angle ?? 0 };
  draft.notes.push(`start: ${marker.title}, at ${pose.x}, ${pose.y}`);
  draft.setOrigin(['player'], marker.node);
  return draft.apply(pose, ['player'], marker.properties, ['angle', 'pitch', 'z']);
}

/** The scene's own keys win. */
function mapSettings(map: TiledNode, reader: PropertyReader, draft: Draft, own: Entries): Entries {
  const color = map.at('backgroundcolor');
  const keys = MAP_KEYS.filter((key) => !(key in own));
  const settings = color.exists ? { background: `#${color.argb().slice(2)}` } : {};
  return draft.apply(settings, [], reader.readWithClass(map, 'map'), keys);
}

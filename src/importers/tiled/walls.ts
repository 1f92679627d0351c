// Stacks a Tiled map's layers, and finds its walls where no layer is named so: by a scene's `map`, or by a guess.

import { basename } from 'node:path';
import type { Entries } from '../../base/entries.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import { type PlannedLayer, type StackedLevel, stackLayers } from '../layered/build.ts';
import { type CellSurface, hasTexture, type Stack } from '../layered/cells.ts';
import type { LevelBuilder } from '../layered/level-builder.ts';
import { isVisible, type Layer, layerName } from '../layered/model.ts';
import { NO_PROPERTIES } from '../layered/properties.ts';
import type { LayerUse } from '../layered/roles.ts';
import { kindOfWords } from '../symbols.ts';
import type { Draft } from './draft.ts';
import type { TiledMap } from './layers.ts';
import { layerUses, listLayers } from './stated-roles.ts';
import { TiledNode } from './tiled-node.ts';
import { likelyWallTiles, listedWallTiles } from './wall-tiles.ts';

const GUESSED_WALL = 'bricks';

interface StackOptions {
  /** The scene's keys. */
  readonly settings: Entries;
  /** A scene file's `map`. */
  readonly mapOptions?: TiledNode;
  /** Whether the camera will be on the ground at the map's own start. */
  readonly standsAtStart: boolean;
  readonly guessedWallTiles?: ReadonlySet<string>;
  /** Whether to guess the walls from the order of the layers, as a last resort. */
  readonly guessesByOrder?: boolean;
}

export async function stackWithWalls(
  map: TiledMap,
  draft: Draft,
  options: StackOptions,
): Promise<StackedLevel> {
  const { settings, mapOptions, standsAtStart, guessedWallTiles, guessesByOrder = false } = options;
  const { node } = map;
  const walls = mapOptions?.at('walls');
  const wallTiles = guessedWallTiles ?? listedWallTiles(walls, map.tilesets);
  const [earlierNotes, earlierWarnings] = [draft.notes.length, draft.warnings.length];
  const again = (guesses: Partial<StackOptions>): Promise<StackedLevel> =>
    stackWithWalls(map, draft, { ...options, ...guesses });
  const uses = layerUses(map, mapOptions);
  const guessesRoles = draft.mayGuess && !wallTiles && !walls?.exists;
  for (const [at, role] of guessesRoles ? likelyRoles(uses, guessesByOrder) : []) {
    uses[at] = { ...uses[at], role };
    draft.guessed({ cause: `layer ${uses[at].layer.title} has no role` }, `it is taken as ${role}`);
  }
  const hasDefault = (surface: CellSurface): boolean =>
    (surface === 'wall' ? mapOptions?.at('wall').value : settings[surface]) !== undefined;
  const stacked = await stackLayers(map, uses, draft, { hasDefault, wallTiles });
  const { builder, inUse } = stacked;
  const { cells } = builder;
  const { x, y } = cells.area;
  if (x !== 0 || y !== 0) draft.notes.push(`cell 0, 0 is Tiled's cell ${x}, ${y}`);

  const lacksWalls = !uses.some(({ role }) => role === 'walls') && !cells.stacks.some(({ wall }) => wall);
  const mayShare =
    !wallTiles && walls?.value !== 'floorless' && (lacksWalls || (standsAtStart && lacksFloor(builder)));
  const shared = mayShare ? likelySharedLayer(inUse, builder) : undefined;
  if (shared && (!lacksWalls || draft.mayGuess)) {
    const cause = `layer ${shared.layer.title} seems to hold both floor and walls`;
    const remedy = `List the tiles that are walls in a scene file. The tiles on its border are:${exampleList(node, shared.tiles)}`;
    const error = shared.layer.node.error('doubtful-layer', cause, remedy);
    if (!draft.mayGuess) throw error;
    [draft.notes.length, draft.warnings.length] = [earlierNotes, earlierWarnings];
    draft.guessed(error.faults[0], `the walls are the tiles on its border: ${shared.tiles.join(', ')}`);
    return again({ guessedWallTiles: new Set(shared.tiles) });
  }
  if (lacksWalls && guessesRoles && likelyRoles(uses, true).size > 0) {
    [draft.notes.length, draft.warnings.length] = [earlierNotes, earlierWarnings];
    return again({ guessesByOrder: true });
  }
  if (walls?.value === 'floorless') {
    if (!cells.stacks.some(({ floor }) => floor)) {
      const remedy = `Say which is the floor, as in layers: { name: floor }. The layers are ${listLayers(map.layers)}.`;
      throw walls.error(
        'no-walls',
        'the walls are the floorless cells, but no layer is a floor layer',
        remedy,
      );
    }
    cells.fillWhere(isFloorless, { surface: 'wall', properties: NO_PROPERTIES, node: walls });
    draft.notes.push('walls: every cell without a floor');
  } else if (walls && wallTiles && !cells.stacks.some(({ wall }) => wall)) {
    throw walls.error(
      'no-walls',
      'no layer of floor or walls has any of these tiles',
      'Check their IDs in Tiled. They count from 0.',
    );
  } else if (lacksWalls && draft.mayGuess && cells.stacks.some(({ floor }) => floor)) {
    draft.guessed(
      node.error('no-walls', 'no layer looks like the walls').faults[0],
      'the walls are the cells without a floor',
    );
    const texture = new TiledNode(node.document, GUESSED_WALL);
    cells.fillWhere(isFloorless, {
      surface: 'wall',
      properties: new Map(hasDefault('wall') ? [] : [['wall', texture]]),
      node,
    });
  } else if (lacksWalls) {
    const remedy = `Its layers are ${listLayers(map.layers)}. Name one "walls", or say in a scene file what the walls are:`;
    const example = shared ? exampleList(node, shared.tiles) : exampleScene(node, 'floorless');
    throw node.error('no-walls', 'no layer looks like the walls', remedy + example);
  }
  const bare = hasDefault('wall') ? undefined : cells.find(({ wall }) => wall && !hasTexture(wall))?.wall;
  if (bare) {
    const name = bare.layer ? bare.layer.title : 'floorless';
    const remedy = `Name one in ${bare.layer ? 'a custom property wall of the layer, or in ' : ''}a scene file:`;
    const cause = `the walls${bare.layer ? ` of layer ${name}` : ''} have no texture`;
    throw bare.node.error('doubtful-layer', cause, remedy + exampleScene(node, name));
  }
  return stacked;
}

/** Whether the map has no floor, and a full-height wall at the start or, without a start, in every cell. */
function lacksFloor({ cells, start }: LevelBuilder): boolean {
  const isOpen = ({ wall, panel }: Stack): unknown => !wall || panel || wall.properties.has('height');
  if (cells.stacks.some(({ floor }) => floor) || start?.properties.has('z')) return false;
  return start ? !isOpen(cells.at(Math.floor(start.x), Math.floor(start.y))) : !cells.find(isOpen);
}

/** The lowest layer that looks like a floor surrounded by walls, and its wall tiles. */
function likelySharedLayer(
  plans: readonly PlannedLayer[],
  { cells, start }: LevelBuilder,
): { layer: Layer; tiles: string[] } | undefined {
  for (const { layer, role, tiles: content } of plans) {
    if (!content || (role && role !== 'walls' && role !== 'floor')) continue;
    const tiles = likelyWallTiles(content, cells.area, start);
    if (tiles.length > 0) return { layer, tiles };
  }
  return undefined;
}

function isFloorless({ floor, wall, panel }: Stack): boolean {
  return !floor && !wall && !panel;
}

/**
 * For --guess: finds a missing floor or walls among the tile layers without a role, by names such as "Obstacles".
 * With `byOrder`, the lowest layer is the floor and the next one the walls.
 */
function likelyRoles(uses: readonly LayerUse[], byOrder: boolean): Map<number, LayerRole> {
  const guesses = new Map<number, LayerRole>();
  const lacks = (role: LayerRole): boolean => !uses.some((use) => use.role === role);
  const spare = [...uses.keys()].filter((at) => !uses[at].role && uses[at].layer.type === 'tiles');
  const kindAt = (at: number): string | undefined => kindOfWords(layerName(uses[at].layer));
  const walls = lacks('walls') ? spare.filter((at) => kindAt(at) === 'wall') : [];
  const shown = spare.filter((at) => isVisible(uses[at].layer) && (kindAt(at) ?? 'floor') === 'floor');
  if (byOrder && lacks('walls') && lacks('floor') && shown.length > 1) walls.push(shown[1]);
  if (lacks('walls') && walls.length === 0) return guesses;
  const isLowest = shown[0] === uses.findIndex(({ layer }) => layer.type === 'tiles');
  if (lacks('floor') && shown.length > 0 && isLowest) guesses.set(shown[0], 'floor');
  for (const at of walls) guesses.set(at, 'walls');
  return guesses;
}

function exampleScene(map: TiledNode, walls: string): string {
  return exampleMap(map, [
    `walls: ${walls}   # a layer of tiles or rectangles, a list of tiles, or floorless: every cell without a floor`,
    'wall: bricks   # the texture of walls that have no tile',
  ]);
}

function exampleList(map: TiledNode, tiles: readonly string[]): string {
  return exampleMap(map, [
    `walls: [${tiles.join(', ')}]   # by tileset and ID; the other tiles are floor. --guess takes this list`,
  ]);
}

function exampleMap({ document }: TiledNode, lines: readonly string[]): string {
  const keys = [`tiled: ${JSON.stringify(basename(document.file ?? ''))}`, ...lines];
  return ['', 'map:', ...keys.map((line) => `  ${line}`)].join('\n    ');
}

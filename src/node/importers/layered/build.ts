// Merges a Tiled map's layers into one grid.

import { basename } from 'node:path';
import { LIMITS } from '../../../core/limits.ts';
import type { Entries } from '../../../core/scene/entries.ts';
import { quote } from '../../../core/scene/report.ts';
import type { Draft } from '../tiled/draft.ts';
import { IGNORE_IT, readLayers, type TiledLayer } from '../tiled/layers.ts';
import type { MapContext } from '../tiled/objects.ts';
import { TiledNode } from '../tiled/tiled-node.ts';
import type { TilesetLoader } from '../tiled/tilesets.ts';
import { likelyWallTiles, listedWallTiles } from '../tiled/wall-tiles.ts';
import { type Area, CellGrid, type CellSurface, hasTexture, type Stack, SURFACES } from './cells.ts';
import { type LayerPlan, LevelBuilder, type StartMarker } from './level-builder.ts';
import { planObjectLayer } from './object-layer.ts';
import { assignRoles, type LayerUse, likelyRoles, listLayers } from './roles.ts';
import { bestMarkers } from './start.ts';
import { planTileLayer } from './tile-layer.ts';

type PlannedLayer = LayerUse & LayerPlan;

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

/** `starts` are the start markers that tie for the best rank. */
export async function stackLayers(
  map: TiledNode,
  loader: TilesetLoader,
  draft: Draft,
  options: StackOptions,
): Promise<{ builder: LevelBuilder; starts: StartMarker[] }> {
  const { settings, mapOptions, standsAtStart, guessedWallTiles, guessesByOrder = false } = options;
  const orientation = map.at('orientation');
  if (orientation.text('orthogonal') !== 'orthogonal') {
    const cause = `the map's orientation is ${quote(orientation.text())}, and gridcast reads only orthogonal maps`;
    throw orientation.error(cause, "Set Orientation to Orthogonal in Tiled's Map Properties.");
  }
  const [cellWidth, cellHeight] = ['tilewidth', 'tileheight'].map((key) => map.at(key).whole(1));
  const tilesets = await loader.read(map.at('tilesets').list());
  const walls = mapOptions?.at('walls');
  const wallTiles = guessedWallTiles ?? listedWallTiles(walls, tilesets);
  const context = { loader, tilesets, cellWidth, cellHeight, wallTiles };
  const layers = readLayers(map, loader.reader);
  const plans: PlannedLayer[] = [];
  const [earlierNotes, earlierWarnings] = [draft.notes.length, draft.warnings.length];
  const again = (guesses: Partial<StackOptions>): ReturnType<typeof stackLayers> =>
    stackLayers(map, loader, draft, { ...options, ...guesses });
  const uses = assignRoles(layers, mapOptions);
  const guessesRoles = draft.mayGuess && !wallTiles && !walls?.exists;
  for (const [at, role] of guessesRoles ? likelyRoles(uses, guessesByOrder) : []) {
    uses[at] = { ...uses[at], role };
    draft.guessed({ cause: `layer ${layers[at].title} has no role` }, `it is taken as ${role}`);
  }
  for (const use of uses) plans.push({ ...use, ...(await planLayer(use, context)) });

  const area = extentOf(map, plans);
  const present = plans.filter((plan) => !isOnOtherStorey(plan, plans));
  const inUse = new Set(present.filter((plan) => !isReplaced(plan, present)));
  const starts = bestMarkers(present.flatMap((plan) => plan.markers()));
  const painted = new Map<string, boolean>();
  const isPainted = (surface: CellSurface): boolean => {
    const paints = ({ role, hasTiles }: PlannedLayer): boolean =>
      !!role && SURFACES[role] === surface && hasTiles();
    if (!painted.has(surface)) painted.set(surface, [...inUse].some(paints));
    return painted.get(surface) === true;
  };
  const hasDefault = (surface: CellSurface): boolean =>
    (surface === 'wall' ? mapOptions?.at('wall').value : settings[surface]) !== undefined;
  const cells = new CellGrid(area);
  const builder = new LevelBuilder(cells, starts[0], isPainted, hasDefault);
  for (const plan of plans) {
    const takenAs = inUse.has(plan)
      ? plan.lay(builder)
      : 'left out: hidden, and visible layers take its place';
    if (takenAs) draft.notes.push(`layer ${plan.layer.title}: ${takenAs}`);
  }
  if (area.x !== 0 || area.y !== 0) draft.notes.push(`cell 0, 0 is Tiled's cell ${area.x}, ${area.y}`);
  const storeys = new Set([...inUse].flatMap(({ role, storey }) => (role === 'walls' && storey) || []));
  if (storeys.size > 1) {
    const names = [...storeys].map((group) => quote(group.at('name').text(''))).join(', ');
    draft.warnings.push(`the storeys ${names} are drawn as one; hide all but one of them`);
  }

  const lacksWalls = !plans.some(({ role }) => role === 'walls') && !cells.stacks.some(({ wall }) => wall);
  const mayShare =
    !wallTiles && walls?.value !== 'floorless' && (lacksWalls || (standsAtStart && lacksFloor(builder)));
  const shared = mayShare ? likelySharedLayer([...inUse], builder) : undefined;
  if (shared && (!lacksWalls || draft.mayGuess)) {
    const cause = `layer ${shared.layer.title} seems to hold both floor and walls`;
    const remedy = `List the tiles that are walls in a scene file. The tiles on its border are:${exampleList(map, shared.tiles)}`;
    const error = shared.layer.node.error(cause, remedy);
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
      const remedy = `Say which is the floor, as in layers: { name: floor }. The layers are ${listLayers(layers)}.`;
      throw walls.error('the walls are the floorless cells, but no layer is a floor layer', remedy);
    }
    cells.fillFloorless({ surface: 'wall', properties: new Map(), node: walls });
    draft.notes.push('walls: every cell without a floor');
  } else if (walls && wallTiles && !cells.stacks.some(({ wall }) => wall)) {
    throw walls.error(
      'no layer of floor or walls has any of these tiles',
      'Check their IDs in Tiled. They count from 0.',
    );
  } else if (lacksWalls && draft.mayGuess && cells.stacks.some(({ floor }) => floor)) {
    draft.guessed(
      map.error('no layer looks like the walls').faults[0],
      'the walls are the cells without a floor',
    );
    const texture = new TiledNode(map.document, GUESSED_WALL);
    cells.fillFloorless({
      surface: 'wall',
      properties: new Map(hasDefault('wall') ? [] : [['wall', texture]]),
      node: map,
    });
  } else if (lacksWalls) {
    const remedy = `Its layers are ${listLayers(layers)}. Name one "walls", or say in a scene file what the walls are:`;
    const example = shared ? exampleList(map, shared.tiles) : exampleScene(map, 'floorless');
    throw map.error('no layer looks like the walls', remedy + example);
  }
  const bare = hasDefault('wall') ? undefined : cells.find(({ wall }) => wall && !hasTexture(wall))?.wall;
  if (bare) {
    const name = bare.layer ? quote(bare.layer.names.join('/')) : 'floorless';
    const remedy = `Name one in ${bare.layer ? 'a custom property wall of the layer, or in ' : ''}a scene file:`;
    const cause = `the walls${bare.layer ? ` of layer ${name}` : ''} have no texture`;
    throw bare.node.error(cause, remedy + exampleScene(map, name));
  }
  return { builder, starts };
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
): { layer: TiledLayer; tiles: string[] } | undefined {
  for (const { layer, role, visitTiles } of plans) {
    if (!visitTiles || (role && role !== 'walls' && role !== 'floor')) continue;
    const tiles = likelyWallTiles(visitTiles, cells.area, start);
    if (tiles.length > 0) return { layer, tiles };
  }
  return undefined;
}

/** Designers hide a ceiling just to see under it, so a hidden layer counts, unless a visible one has its role. */
function isReplaced(
  { layer, role, isNamed, hasTiles }: PlannedLayer,
  plans: readonly PlannedLayer[],
): boolean {
  if (isNamed || !role || role === 'start' || role === 'ignore') return false;
  return plans.some(
    (other) =>
      other.role === role &&
      other.layer.timesHidden < layer.timesHidden &&
      (other.hasTiles() || (other.hasShapes && !hasTiles())),
  );
}

/** While one storey is visible, no layer of a hidden storey counts. */
function isOnOtherStorey({ storey, isNamed }: PlannedLayer, plans: readonly PlannedLayer[]): boolean {
  if (isNamed || !storey || storey.at('visible').flag(true)) return false;
  return plans.some((other) => other.storey && other.role === 'walls' && other.layer.isVisible);
}

function planLayer(use: LayerUse, context: MapContext): LayerPlan | Promise<LayerPlan> {
  const { layer, role, isStated } = use;
  const nothing = { areas: [], hasTiles: () => false, hasShapes: false, markers: () => [] };
  if (role === 'ignore') return { ...nothing, lay: () => 'ignored' };
  if (layer.type === 'objectgroup') return planObjectLayer(use, context);
  const countsHidden = layer.type === 'tilelayer' && (isStated || (role && role !== 'sprites'));
  if (!layer.isVisible && !countsHidden) return { ...nothing, lay: () => 'left out: hidden' };
  if (layer.type === 'tilelayer') return planTileLayer(use, context);
  const image = layer.node.at('image');
  if (!image.value || image.at('source').value === '') return { ...nothing, lay: () => 'empty' };
  const reason = `gridcast draws no image layers; hide it, ${IGNORE_IT}`;
  return { ...nothing, lay: (builder) => void builder.leaveOut(layer, reason) };
}

/** Objects are cut off at the edges of a finite map. */
function extentOf(map: TiledNode, plans: readonly PlannedLayer[]): Area {
  const isInfinite = map.at('infinite').flag(false);
  const areas = plans.flatMap(({ areas, layer }) => (isInfinite || layer.type === 'tilelayer' ? areas : []));
  const sizeOf = (key: string): number => (isInfinite ? 0 : map.at(key).whole(1));
  const own = { x: 0, y: 0, width: sizeOf('width'), height: sizeOf('height'), node: map };
  const bounds = boundsOf([own, ...areas], map);
  let total = 0;
  for (const { width, height, node } of plans.flatMap((plan) => plan.areas)) {
    total += Math.min(width, bounds.width) * Math.min(height, bounds.height);
    if (total <= LIMITS.tiledCells) continue;
    const cause = `the map's layers have more than ${LIMITS.tiledCells} cells in all`;
    throw node.error(cause, 'Merge or ignore some of the layers.');
  }
  return bounds;
}

/** The bounding box of the areas. It is checked against the limits before any memory is allocated for it. */
function boundsOf(areas: readonly (Area & { readonly node: TiledNode })[], map: TiledNode): Area {
  const side = LIMITS.mapSide;
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height, node } of areas) {
    if (width * height === 0) continue;
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
    if (right - left <= side && bottom - top <= side) continue;
    const cause = `the map spans at least ${right - left}×${bottom - top} cells`;
    throw node.error(cause, `Keep it within ${side}×${side}. Look for a stray tile far from the rest.`);
  }
  if (left > right) throw map.error('the map has no cells', 'Paint some tiles.');
  // Where it fits, a cell keeps the coordinates that Tiled shows.
  const x = left > 0 && right <= side ? 0 : left;
  const y = top > 0 && bottom <= side ? 0 : top;
  return { x, y, width: right - x, height: bottom - y };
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

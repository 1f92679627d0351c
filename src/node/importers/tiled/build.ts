// A Tiled map's layers, laid on one grid.

import { basename } from 'node:path';
import { LIMITS } from '../../../core/limits.ts';
import type { Entries } from '../../../core/scene/entries.ts';
import { quote } from '../../../core/scene/report.ts';
import type { Area } from './chunks.ts';
import type { Draft } from './draft.ts';
import { IGNORE_IT, readLayers } from './layers.ts';
import { boundsOf, hasTexture, type LayerPlan, Level, type Marker, SURFACES } from './level.ts';
import { planObjectLayer } from './object-layer.ts';
import type { Surroundings } from './objects.ts';
import type { Palette } from './palette.ts';
import type { Part } from './part.ts';
import { type Casting, castLayers, listLayers } from './roles.ts';
import { bestMarkers } from './start.ts';
import { planTileLayer } from './tile-layer.ts';
import type { TilesetShelf } from './tilesets.ts';

type PlannedLayer = Casting & LayerPlan;

/** `settings` are the scene's keys, and `choices` is the `map` of a native scene. `starts` are equally likely. */
export async function buildLevel(
  map: Part,
  shelf: TilesetShelf,
  draft: Draft,
  settings: Entries,
  choices?: Part,
): Promise<{ level: Level; starts: Marker[] }> {
  refuseProjection(map);
  const [cellWidth, cellHeight] = ['tilewidth', 'tileheight'].map((key) => map.at(key).whole(1));
  const around = { shelf, tilesets: await shelf.read(map.at('tilesets').list()), cellWidth, cellHeight };
  const layers = readLayers(map, shelf.reader);
  const plans: PlannedLayer[] = [];
  for (const casting of castLayers(layers, choices))
    plans.push({ ...casting, ...(await planLayer(casting, around)) });

  const area = extentOf(map, plans);
  const present = plans.filter((plan) => !isOnOtherStorey(plan, plans));
  const inUse = new Set(present.filter((plan) => !givesWay(plan, present)));
  const starts = bestMarkers(present.flatMap((plan) => plan.markers()));
  const painted = new Map<string, boolean>();
  const level = new Level(area, {
    start: starts[0],
    isPainted(surface) {
      const paints = ({ role, hasTiles }: PlannedLayer): boolean =>
        !!role && SURFACES[role] === surface && hasTiles();
      if (!painted.has(surface)) painted.set(surface, [...inUse].some(paints));
      return painted.get(surface) === true;
    },
    hasDefault: (surface) =>
      (surface === 'wall' ? choices?.at('wall').value : settings[surface]) !== undefined,
  });
  for (const plan of plans) {
    const takenAs = inUse.has(plan) ? plan.lay(level) : 'left out: hidden, and visible layers take its place';
    if (takenAs) draft.notes.push(`layer ${plan.layer.title}: ${takenAs}`);
  }
  if (area.x !== 0 || area.y !== 0) draft.notes.push(`cell 0, 0 is Tiled's cell ${area.x}, ${area.y}`);
  const storeys = new Set([...inUse].flatMap(({ role, storey }) => (role === 'walls' && storey) || []));
  if (storeys.size > 1) {
    const names = [...storeys].map((group) => quote(group.at('name').text(''))).join(', ');
    draft.warnings.push(`the storeys ${names} are drawn as one; hide all but one of them`);
  }

  const { cells } = level;
  const walls = choices?.at('walls');
  if (walls?.value === 'floorless') {
    if (!cells.stacks.some(({ floor }) => floor)) {
      const remedy = `Say which is the floor, as in layers: { name: floor }. The layers are ${listLayers(layers)}.`;
      throw walls.error('the walls are the floorless cells, but no layer can be taken for the floor', remedy);
    }
    cells.fillFloorless({ surface: 'wall', properties: new Map(), part: walls });
    draft.notes.push('walls: every cell without a floor');
  } else if (!plans.some(({ role }) => role === 'walls') && !cells.stacks.some(({ wall }) => wall)) {
    const remedy = `Its layers are ${listLayers(layers)}. Name one "walls", or say in a scene file what the walls are:`;
    throw map.error('no layer can be taken for the walls', remedy + sceneForm(map, 'floorless'));
  }
  const bare = level.hasDefault('wall')
    ? undefined
    : cells.find(({ wall }) => wall && !hasTexture(wall))?.wall;
  if (bare) {
    const name = bare.layer ? quote(bare.layer.names.join('/')) : 'floorless';
    const remedy = `Name one in ${bare.layer ? 'a custom property wall of the layer, or in ' : ''}a scene file:`;
    const cause = `the walls${bare.layer ? ` of layer ${name}` : ''} have no texture`;
    throw bare.part.error(cause, remedy + sceneForm(map, name));
  }
  return { level, starts };
}

/** Ceilings and the like are hidden to see what is under them. But beside a visible one, a hidden layer is a draft. */
function givesWay({ layer, role, isNamed, hasTiles }: PlannedLayer, plans: readonly PlannedLayer[]): boolean {
  if (isNamed || !role || role === 'start' || role === 'ignore') return false;
  return plans.some(
    (other) =>
      other.role === role &&
      other.layer.timesHidden < layer.timesHidden &&
      (other.hasTiles() || (other.hasShapes && !hasTiles())),
  );
}

/** A hidden storey lends nothing to a visible one, not even what that one lacks. */
function isOnOtherStorey({ storey, isNamed }: PlannedLayer, plans: readonly PlannedLayer[]): boolean {
  if (isNamed || !storey || storey.at('visible').flag(true)) return false;
  return plans.some((other) => other.storey && other.role === 'walls' && other.layer.isVisible);
}

/** Tiled would blend a tile with the one beneath it, and a surface has one texture. */
export async function refuseBlends({ cells }: Level, palette: Palette): Promise<void> {
  for (const { stamp, layer, part, surface } of cells.covering) {
    if (!stamp || (await palette.isSolid(stamp))) continue;
    const cause = `layer ${layer?.title} lays see-through tile ${stamp.id} of ${quote(stamp.tileset.name)} over another ${surface} tile, and gridcast does not blend tiles`;
    throw part.error(cause, `Draw the two as one tile, ${IGNORE_IT}.`);
  }
}

function refuseProjection(map: Part): void {
  const orientation = map.at('orientation');
  if (orientation.text('orthogonal') === 'orthogonal') return;
  const cause = `the map's orientation is ${quote(orientation.text())}, and gridcast reads only orthogonal maps`;
  throw orientation.error(cause, "Set Orientation to Orthogonal in Tiled's Map Properties.");
}

function planLayer(casting: Casting, around: Surroundings): LayerPlan | Promise<LayerPlan> {
  const { layer, role, isStated } = casting;
  const nothing = { areas: [], hasTiles: () => false, hasShapes: false, markers: () => [] };
  if (role === 'ignore') return { ...nothing, lay: () => 'ignored' };
  if (layer.type === 'objectgroup') return planObjectLayer(casting, around);
  const countsHidden = layer.type === 'tilelayer' && (isStated || (role && role !== 'sprites'));
  if (!layer.isVisible && !countsHidden) return { ...nothing, lay: () => 'left out: hidden' };
  if (layer.type === 'tilelayer') return planTileLayer(casting, around);
  const image = layer.part.at('image');
  if (!image.value || image.at('source').value === '') return { ...nothing, lay: () => 'empty' };
  const reason = `gridcast draws no image layers; hide it, ${IGNORE_IT}`;
  return { ...nothing, lay: (level) => void level.leaveOut(layer, reason) };
}

/** Objects are cut off at the edges of a finite map. */
function extentOf(map: Part, plans: readonly PlannedLayer[]): Area {
  const isInfinite = map.at('infinite').flag(false);
  const areas = plans.flatMap(({ areas, layer }) => (isInfinite || layer.type === 'tilelayer' ? areas : []));
  const sizeOf = (key: string): number => (isInfinite ? 0 : map.at(key).whole(1));
  const own = { x: 0, y: 0, width: sizeOf('width'), height: sizeOf('height'), part: map };
  const bounds = boundsOf([own, ...areas], map);
  let total = 0;
  for (const { width, height, part } of plans.flatMap((plan) => plan.areas)) {
    total += Math.min(width, bounds.width) * Math.min(height, bounds.height);
    if (total <= LIMITS.tiledCells) continue;
    throw part.error(
      `the map's layers have more than ${LIMITS.tiledCells} cells in all`,
      'Merge or ignore some.',
    );
  }
  return bounds;
}

function sceneForm({ document }: Part, walls: string): string {
  return [
    '',
    'map:',
    `  tiled: ${JSON.stringify(basename(document.file ?? ''))}`,
    `  walls: ${walls}   # a layer of tiles or rectangles, or floorless: every cell without a floor`,
    '  wall: bricks   # the texture of walls that have no tile',
  ].join('\n    ');
}

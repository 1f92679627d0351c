// A Tiled map's layers, laid on one grid.

import { basename } from 'node:path';
import { LIMITS } from '../../../limits.ts';
import { quote } from '../../report.ts';
import { boundsOf, Cells } from './cells.ts';
import type { Draft } from './draft.ts';
import type { TiledFiles } from './files.ts';
import { IGNORE_IT, type Layer, readLayers } from './layers.ts';
import type { LayerPlan, Level } from './level.ts';
import { planObjectLayer } from './object-layer.ts';
import type { Surroundings } from './objects.ts';
import type { Palette } from './palette.ts';
import type { Part } from './part.ts';
import { type Casting, castLayers, listLayers } from './roles.ts';
import { planTileLayer } from './tile-layer.ts';
import { TilesetShelf } from './tilesets.ts';

/** `choices` is the `map` of a native scene. */
export async function buildLevel(map: Part, files: TiledFiles, draft: Draft, choices?: Part): Promise<Level> {
  refuseProjection(map);
  const [cellWidth, cellHeight] = ['tilewidth', 'tileheight'].map((key) => map.at(key).whole(1));
  const shelf = new TilesetShelf(files);
  const around = { shelf, tilesets: await shelf.read(map.at('tilesets').list()), cellWidth, cellHeight };
  const layers = readLayers(map);
  const castings = castLayers(layers, choices);
  const plans: LayerPlan[] = [];
  for (const casting of castings) plans.push(await planLayer(casting, around));

  const cells = new Cells(extentOf(map, layers, plans));
  const level = { cells, things: [], markers: [], warnings: draft.warnings };
  for (const [index, { title }] of layers.entries()) {
    const takenAs = plans[index].lay(level);
    if (takenAs) draft.notes.push(`layer ${title}: ${takenAs}`);
  }
  const { x, y } = cells.area;
  if (x !== 0 || y !== 0) draft.notes.push(`cell 0, 0 is Tiled's cell ${x}, ${y}`);

  const walls = choices?.at('walls');
  if (walls?.value === 'floorless') {
    if (!cells.stacks.some(({ floor }) => floor)) {
      const remedy = `Say which is the floor, as in layers: { name: floor }. The layers are ${listLayers(layers)}.`;
      throw walls.error('the walls are the floorless cells, but no layer can be taken for the floor', remedy);
    }
    cells.fillFloorless({ surface: 'wall', properties: new Map(), part: walls });
    draft.notes.push('walls: every cell without a floor');
  } else if (!castings.some(({ role }) => role === 'walls') && !cells.stacks.some(({ wall }) => wall)) {
    const remedy = `Its layers are ${listLayers(layers)}. Name one "walls", or say in a scene file what the walls are:`;
    throw map.error('no layer can be taken for the walls', remedy + sceneForm(map, 'floorless'));
  }
  const bare = cells.stacks.find(({ wall }) => wall && !wall.stamp && !hasWallTexture(wall.properties))?.wall;
  if (bare && !choices?.at('wall').exists) {
    const name = bare.layer ? quote(bare.layer.names.join('/')) : 'floorless';
    const remedy = `Name one in a scene file:${sceneForm(map, name)}`;
    throw bare.part.error(`the walls${bare.layer ? ` of layer ${name}` : ''} have no texture`, remedy);
  }
  return level;
}

/** Tiled would blend a tile with the one beneath it, and a surface has one texture. */
export async function refuseBlends({ cells }: Level, palette: Palette): Promise<void> {
  for (const { stamp, layer, part, surface } of cells.covering) {
    if (!stamp || (await palette.isSolid(stamp))) continue;
    const cause = `layer ${layer?.title} lays see-through tile ${stamp.id} of ${quote(stamp.tileset.name)} over another ${surface} tile, and gridcast does not blend tiles`;
    throw part.error(cause, `Draw the two as one tile, ${IGNORE_IT}.`);
  }
}

function hasWallTexture(properties: Layer['properties']): boolean {
  return [...properties].some(([name, { value }]) => /^wall(\.|$)/.test(name) && typeof value !== 'boolean');
}

function refuseProjection(map: Part): void {
  const orientation = map.at('orientation');
  if (orientation.text('orthogonal') === 'orthogonal') return;
  const cause = `the map's orientation is ${quote(orientation.text())}, and gridcast reads only orthogonal maps`;
  throw orientation.error(cause, "Set Orientation to Orthogonal in Tiled's Map Properties.");
}

function planLayer(casting: Casting, around: Surroundings): LayerPlan | Promise<LayerPlan> {
  const { layer, role, isStated } = casting;
  const leftOut = (reason: string): LayerPlan => ({ areas: [], lay: () => reason });
  if (role === 'ignore') return leftOut('ignored');
  if (layer.type === 'objectgroup') return planObjectLayer(casting, around);
  if (!layer.isVisible && !isStated && (!role || role === 'sprites')) return leftOut('left out: hidden');
  if (layer.type === 'tilelayer') return planTileLayer(layer, role, around);
  const image = layer.part.at('image');
  if (!image.value || image.at('source').value === '') return leftOut('empty');
  throw layer.part.error(
    `${layer.title} is an image layer, which gridcast does not draw`,
    `Hide it, ${IGNORE_IT}.`,
  );
}

/** Objects are cut off at the edges of a finite map. */
function extentOf(map: Part, layers: readonly Layer[], plans: readonly LayerPlan[]): Cells['area'] {
  const isInfinite = map.at('infinite').flag(false);
  const areas = plans.flatMap(({ areas }, index) =>
    isInfinite || layers[index].type === 'tilelayer' ? areas : [],
  );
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

// Reads an LDtk level as layers. An IntGrid gives two: its values, and the tiles that its rules draw.

import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import type { Editor, Layer, LayerBase, LayeredMap, Value, ValueLayer } from '../layered/model.ts';
import { ROLE_OF_KIND } from '../layered/names.ts';
import { NO_PROPERTIES } from '../layered/properties.ts';
import { roleOfLayerName } from '../layered/roles.ts';
import type { SourceNode } from '../layered/source-node.ts';
import type { ImportLog } from '../log.ts';
import { readEntities } from './entities.ts';
import { type LayerInstance, nodeWithin, type OpenLevel, RESAVE } from './project.ts';
import { type LayerContext, readTiles, Tilesets } from './tiles.ts';

const LDTK: Editor = {
  drawsEveryLayer: true,
  giveRole: (name, kind) => `use --treat ${name}=${kind ?? 'sprite, or wall, door or ignore'}`,
  ignoreIt: (name) => `or use --treat ${name}=ignore`,
  markStart: (name) => `add an entity named Player, or use --treat ${name}=sprite`,
  snapToGrid: (name) => `Move its edges onto the grid, or use --treat ${name}=sprite.`,
};

/** What --treat calls a level's background image. */
const BACKGROUND = 'bgImage';

/** The role that --treat gives a layer, a value, a group of values or an entity. */
export function statedRole(name: string | undefined, log: ImportLog): LayerRole | undefined {
  const kind = name === undefined ? undefined : log.treat(name);
  return kind && ROLE_OF_KIND[kind];
}

export function readLevel(project: OpenLevel, log: ImportLog): LayeredMap {
  const { level, defs, node } = project;
  const instances = level.layerInstances ?? [];
  const { __cWid: width, __cHei: height, __gridSize: cellSize } = mainLayer(project, log);
  const tilesets = new Tilesets(project);
  const contexts = instances.map(
    (instance, index): LayerContext => ({
      instance,
      definition: defs?.layers.find(({ uid }) => uid === instance.layerDefUid),
      node: nodeWithin(node, 'layerInstances', index),
      offset: [instance.__pxTotalOffsetX ?? 0, instance.__pxTotalOffsetY ?? 0],
      cellSize,
      tilesets,
      statedRole: (name) => statedRole(name, log),
    }),
  );
  const hasEntities = ({ instance }: LayerContext): boolean => instance.__type === 'Entities';
  // The file lists the top layer first. Entities lie over all tiles, and keep the file's order as sprites.
  const ordered = [
    ...contexts.filter((each) => !hasEntities(each)).reverse(),
    ...contexts.filter(hasEntities),
  ];
  const layers = ordered.flatMap(readLayer);
  if (
    layers.reduce((sum, layer) => sum + (layer.type === 'values' ? layer.values.length : 0), 0) >
    LIMITS.mapColors
  )
    throw node.error(
      'over-limit',
      `the level has more than ${LIMITS.mapColors} IntGrid values`,
      'Use fewer different values.',
    );
  if (level.bgRelPath) {
    const reason = 'gridcast draws no background images; remove it';
    layers.unshift({
      ...plainLayer(BACKGROUND, nodeWithin(node, 'bgRelPath'), true),
      type: 'undrawable',
      reason,
    });
  }
  return { editor: LDTK, node, size: { width, height }, layers };
}

/** The layer whose grid gives the cells: the one that is most likely to hold the walls. */
function mainLayer({ level, node }: OpenLevel, log: ImportLog): LayerInstance {
  const layers = level.layerInstances ?? [];
  const roleOf = ({ __identifier: name }: LayerInstance): LayerRole | undefined =>
    statedRole(name, log) ?? roleOfLayerName(name, LDTK);
  const used = layers.filter((layer) => layer.__type !== 'Entities' && roleOf(layer) !== 'ignore');
  const grids = used.filter(({ __type }) => __type === 'IntGrid');
  const likeliest = grids.length > 0 ? grids : used;
  const main = likeliest.find((layer) => roleOf(layer) === 'walls') ?? likeliest[0] ?? layers[0];
  if (main) return main;
  throw node.error(
    'empty-map',
    `level ${quote(level.identifier)} has no cells`,
    'Paint its walls on an IntGrid layer.',
  );
}

function plainLayer(name: string, node: SourceNode, isVisible: boolean): LayerBase {
  const ancestry = [{ name, className: '', isVisible }];
  return { node, ancestry, title: quote(name), timesHidden: isVisible ? 0 : 1, properties: NO_PROPERTIES };
}

function readLayer(context: LayerContext): Layer[] {
  const { instance, definition, node, offset, cellSize } = context;
  const { __identifier: name, __type: type, visible = true } = instance;
  const parallax = definition?.parallaxFactorX || definition?.parallaxFactorY;
  const plain: LayerBase = {
    ...plainLayer(name, node, visible && (type === 'Entities' || instance.__opacity !== 0)),
    effect: parallax ? { node, name: `a parallax factor of ${parallax}`, normal: '0' } : undefined,
  };
  if (type === 'Entities') return [{ ...plain, type: 'objects', read: async () => readEntities(context) }];
  const step = Math.min(cellSize, instance.__gridSize);
  const base = { ...plain, offGrid: offset.some((pixels) => pixels % step !== 0) ? offset : undefined };
  const grid = type === 'IntGrid' ? readValues(base, context) : undefined;
  const hasTiles = instance.gridTiles.length + instance.autoLayerTiles.length > 0;
  const reason = hasTiles ? "its tileset has no image file, like LDtk's built-in icons; hide it" : undefined;
  const tiles: Layer = instance.__tilesetRelPath
    ? { ...base, type: 'tiles', values: grid?.values, read: async () => readTiles(context) }
    : { ...base, type: 'undrawable', reason };
  return grid ? [grid, ...(hasTiles ? [tiles] : [])] : [tiles];
}

function readValues(base: LayerBase, context: LayerContext): ValueLayer {
  const { instance, offset, cellSize } = context;
  const { __cWid: width, __cHei: height, __gridSize: side, intGridCsv } = instance;
  if (intGridCsv && intGridCsv.length !== width * height) {
    const cause = `layer ${base.title} has ${intGridCsv.length} values for its ${width}×${height} cells`;
    throw base.node.error('bad-level', cause, RESAVE);
  }
  const old = new Map(instance.intGrid.map(({ coordId, v }) => [coordId, v + 1]));
  const numberIn = (i: number, j: number): number =>
    i >= 0 && i < width ? (intGridCsv?.[j * width + i] ?? old.get(j * width + i) ?? 0) : 0;
  const numberAt = (x: number, y: number): number =>
    numberIn(
      Math.floor(((x + 0.5) * cellSize - offset[0]) / side),
      Math.floor(((y + 0.5) * cellSize - offset[1]) / side),
    );
  const cellOf = (index: number, axis: number): number =>
    Math.floor(((index + 0.5) * side + offset[axis]) / cellSize);
  const isLost = (number: number, at: number): boolean =>
    number !== 0 && number !== numberAt(cellOf(at % width, 0), cellOf(Math.floor(at / width), 1));
  const numbers = [...new Set(intGridCsv ?? old.values())].filter(Boolean).slice(0, LIMITS.mapColors + 1);
  return {
    ...base,
    type: 'values',
    values: numbers.map((number) => describeValue(number, context)),
    isTooFine:
      side < cellSize && (intGridCsv?.some(isLost) ?? [...old].some(([at, number]) => isLost(number, at))),
    numberAt,
  };
}

function describeValue(number: number, { definition, statedRole }: LayerContext): Value {
  // Old projects do not number their values.
  const { identifier, color, groupUid } =
    definition?.intGridValues.find(({ value }, index) => (value ?? index + 1) === number) ?? {};
  const name = identifier ?? undefined;
  const group = definition?.intGridValuesGroups.find(({ uid }) => uid === groupUid)?.identifier ?? undefined;
  return {
    number,
    name,
    group,
    color,
    statedRole: statedRole(String(number)) ?? statedRole(name) ?? statedRole(group),
  };
}

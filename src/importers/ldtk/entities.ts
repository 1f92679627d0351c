// The entities of an LDtk layer, with their places in cells.

import type { Rectangle } from '../../base/bitmap.ts';
import { quote } from '../../base/words.ts';
import type { MapObject, ObjectTile } from '../layered/model.ts';
import { NO_PROPERTIES } from '../layered/properties.ts';
import { type Entity, nodeWithin } from './project.ts';
import type { LayerContext } from './tiles.ts';

const ANGLES = new Map(
  Object.entries({ east: 0, right: 0, north: 90, up: 90, west: 180, left: 180, south: 270, down: 270 }),
);

export function readEntities(context: LayerContext): MapObject[] {
  const { instance, offset, cellSize } = context;
  return instance.entityInstances.map((entity, index) => {
    const { __identifier: name, px, __pivot: pivot = [0, 0] } = entity;
    const [width, height] = [entity.width, entity.height].map((pixels = cellSize) => pixels / cellSize);
    const x = (px[0] + offset[0]) / cellSize - pivot[0] * width;
    const y = (px[1] + offset[1]) / cellSize - pivot[1] * height;
    const box = { x, y, width, height };
    const tile = tileOf(entity, box, context);
    const label = `entity ${quote(name)}`;
    return {
      node: nodeWithin(context.node, 'entityInstances', index),
      title: `${label} of layer ${quote(instance.__identifier)}`,
      label,
      name,
      className: '',
      isEntity: true,
      shape: tile ? 'tile' : 'rectangle',
      isVisible: true,
      box,
      tile,
      angle: angleOf(entity),
      drawOrder: 0,
      statedRole: context.statedRole(name),
      properties: NO_PROPERTIES,
    };
  });
}

/** One of LDtk's built-in icons counts as no tile, since its image is in no file. */
function tileOf(
  { __tile: tile }: Entity,
  box: Rectangle,
  { tilesets, cellSize }: LayerContext,
): ObjectTile | undefined {
  const path = tile && tilesets.definition(tile.tilesetUid).relPath;
  if (!path) return undefined;
  const [x, y, width, height] = 'srcRect' in tile ? tile.srcRect : [tile.x, tile.y, tile.w, tile.h];
  return {
    placed: { ...tilesets.cut(path, [x, y, width, height]), flips: 0 },
    box,
    size: { width: width / cellSize, height: height / cellSize },
  };
}

/** From a field such as `angle` or `facing`: degrees, or a side. */
function angleOf({ fieldInstances }: Entity): number | undefined {
  const { __value: value } =
    fieldInstances.find((field) => /^(angle|facing|dir|direction)$/i.test(field.__identifier)) ?? {};
  if (typeof value === 'string') return ANGLES.get(value.toLowerCase());
  return typeof value === 'number' ? value : undefined;
}

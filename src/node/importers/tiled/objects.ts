// The objects of an object layer, with their templates filled in and their places in cells.

import { cos, sin } from '../../../core/math/trig.ts';
import { quote } from '../../../core/scene/report.ts';
import type { Area } from '../layered/cells.ts';
import { lookOf, type TiledLayer } from './layers.ts';
import { classOf, mergeProperties, type Properties } from './properties.ts';
import type { TiledNode } from './tiled-node.ts';
import {
  isEmpty,
  type PlacedTile,
  placedTileOf,
  sizeOf,
  type TilesetList,
  type TilesetLoader,
} from './tilesets.ts';

export interface MapObject {
  readonly node: TiledNode;
  /** For messages. */
  readonly title: string;
  /** The same without its layer, as in `rectangle 5`. */
  readonly label: string;
  readonly name: string;
  readonly className: string;
  readonly shape: 'tile' | 'rectangle' | (typeof SHAPES)[number];
  readonly placed?: PlacedTile;
  readonly isVisible: boolean;
  /** Degrees clockwise. */
  readonly rotation: number;
  /** Its bounding box after rotation, in cells. */
  readonly box: Area;
  /** Whether its own `gridcast` property says `ignore`. */
  readonly isIgnored: boolean;
  /** Its layer's, then its class's, its tile's, its template's and its own. */
  readonly properties: Properties;
}

/** What it takes to read an object. */
export interface MapContext {
  readonly loader: TilesetLoader;
  readonly tilesets: TilesetList;
  /** In pixels. */
  readonly cellWidth: number;
  readonly cellHeight: number;
  /** Where floor and walls share a layer: the names of the tiles that are walls. */
  readonly wallTiles?: ReadonlySet<string>;
}

const SHAPES = ['ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text'] as const;

export async function readObjects(layer: TiledLayer, context: MapContext): Promise<MapObject[]> {
  const objects: MapObject[] = [];
  for (const node of layer.node.at('objects').list()) {
    const reference = node.at('template');
    const template = reference.exists ? await context.loader.files.open(reference, 'template') : undefined;
    // A template's tile is numbered by the template's own tileset.
    const tileset = node.at('gid').exists ? undefined : template?.at('tileset');
    const tilesets = tileset?.exists ? await context.loader.read([tileset]) : context.tilesets;
    objects.push(readObject(node, template?.at('object') ?? node, layer, { ...context, tilesets }));
  }
  return objects;
}

function readObject(node: TiledNode, template: TiledNode, layer: TiledLayer, context: MapContext): MapObject {
  const at = (key: string): TiledNode =>
    (node.at(key).exists || !template.at(key).exists ? node : template).at(key);
  const name = at('name').text('');
  const handle = name ? quote(name) : at('id').number(0);
  const title = `object ${handle} of layer ${layer.title}`;
  const gid = at('gid').whole(0, 0);
  const placed = isEmpty(gid)
    ? undefined
    : { ...placedTileOf(context.tilesets, gid, at('gid'), title), ...lookOf(layer, at('opacity').number(1)) };
  const cutout = placed?.tileset.cutout(placed.id);
  const width = at('width').number(0) || (cutout?.width ?? 0);
  const height = at('height').number(0) || (cutout?.height ?? 0);
  const [left, top] = placed ? tileCorner(placed, width, height) : [0, 0];
  const rotation = at('rotation').number(0) % 360;

  // Tiled rotates an object about its x and y.
  const [cosine, sine] = [cos(rotation), sin(rotation)];
  const [middleX, middleY] = [left + width / 2, top + height / 2];
  const x = at('x').number(0) + layer.offsetX + middleX * cosine - middleY * sine;
  const y = at('y').number(0) + layer.offsetY + middleX * sine + middleY * cosine;
  const across = Math.abs(width * cosine) + Math.abs(height * sine);
  const down = Math.abs(width * sine) + Math.abs(height * cosine);
  const { cellWidth, cellHeight } = context;
  const { reader } = context.loader;
  const ownClass = classOf(node) || classOf(template);
  const className = ownClass || (placed?.tileset.classOf(placed.id) ?? '');
  const defaults = reader.defaultsOf(className, 'object', ownClass ? 'object' : 'tile');
  const own = reader.read(
    node,
    reader.read(template, placed?.tileset.propertiesOf(placed.id, defaults) ?? defaults),
  );
  const role = own.get('gridcast')?.value;
  const shape = placed ? 'tile' : (SHAPES.find((shape) => at(shape).value) ?? 'rectangle');
  return {
    node,
    title,
    name,
    label: `${placed ? 'object' : shape} ${handle}`,
    className,
    shape,
    placed,
    isVisible: at('visible').flag(true),
    rotation,
    box: {
      x: (x - across / 2) / cellWidth,
      y: (y - down / 2) / cellHeight,
      width: across / cellWidth,
      height: down / cellHeight,
    },
    isIgnored: typeof role === 'string' && role.trim().toLowerCase() === 'ignore',
    properties: mergeProperties(layer.properties, own),
  };
}

/** From a tile object's x and y to its top left corner, in pixels. */
function tileCorner({ tileset, id }: PlacedTile, width: number, height: number): [number, number] {
  const stated = tileset.node.at('objectalignment');
  const alignment = stated.text('unspecified').replace('unspecified', 'bottomleft');
  if (!/^(center|(top|bottom)?(left|right)?)$/.test(alignment)) {
    throw stated.error(`tileset ${quote(tileset.name)} has the unknown object alignment ${quote(alignment)}`);
  }
  const share = (first: string, last: string): number =>
    alignment.includes(first) ? 0 : alignment.includes(last) ? 1 : 0.5;
  // The tileset's offset is stretched with the tile.
  const offset = tileset.node.at('tileoffset');
  const cutout = tileset.cutout(id);
  return [
    width * (offset.at('x').number(0) / cutout.width - share('left', 'right')),
    height * (offset.at('y').number(0) / cutout.height - share('top', 'bottom')),
  ];
}

/** The part of a box that a tile fills: all of it, unless the tileset keeps its tiles' proportions. */
export function pictureIn(box: Area, placed: PlacedTile, { cellWidth, cellHeight }: MapContext): Area {
  if (placed.tileset.node.at('fillmode').text('stretch') !== 'preserve-aspect-fit') return box;
  const [across, down] = sizeOf(placed);
  const scale = Math.min((box.width * cellWidth) / across, (box.height * cellHeight) / down);
  const [width, height] = [(scale * across) / cellWidth, (scale * down) / cellHeight];
  return { x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2, width, height };
}

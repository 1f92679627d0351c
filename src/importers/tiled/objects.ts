// The objects of an object layer, with their templates filled in and their places in cells.

import type { Rectangle } from '../../base/bitmap.ts';
import { cos, sin } from '../../base/math/trig.ts';
import { quote } from '../../base/words.ts';
import { sizeOf } from '../layered/footprint.ts';
import type { MapObject, Tint } from '../layered/model.ts';
import { mergeProperties, type Properties } from '../layered/properties.ts';
import { classOf } from './properties.ts';
import type { TiledNode } from './tiled-node.ts';
import { isEmpty, placedTileOf, type TiledTile, type TilesetList, type TilesetLoader } from './tilesets.ts';

/** What it takes to read a tile or an object. */
export interface MapContext {
  readonly loader: TilesetLoader;
  readonly tilesets: TilesetList;
  /** In pixels. */
  readonly cellWidth: number;
  readonly cellHeight: number;
  /** The order in which a layer's tiles are drawn, such as `right-down`. */
  readonly renderOrder: string;
}

/** The same, with what a layer passes on to its tiles and objects. */
export interface LayerContext extends MapContext {
  readonly node: TiledNode;
  readonly title: string;
  readonly properties: Properties;
  /** In pixels. */
  readonly offset: readonly [number, number];
  /** `opacity` is the object's own. */
  tint(opacity?: number): Tint;
}

const SHAPES = ['ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text'] as const;

export async function readObjects(context: LayerContext): Promise<MapObject[]> {
  const objects: MapObject[] = [];
  for (const node of context.node.at('objects').list()) {
    const reference = node.at('template');
    const template = reference.exists ? await context.loader.files.open(reference, 'template') : undefined;
    // A template's tile is numbered by the template's own tileset.
    const tileset = node.at('gid').exists ? undefined : template?.at('tileset');
    const tilesets = tileset?.exists ? await context.loader.read([tileset]) : context.tilesets;
    objects.push(readObject(node, template?.at('object') ?? node, { ...context, tilesets }));
  }
  return objects;
}

function readObject(node: TiledNode, template: TiledNode, context: LayerContext): MapObject {
  const at = (key: string): TiledNode =>
    (node.at(key).exists || !template.at(key).exists ? node : template).at(key);
  const name = at('name').text('');
  const handle = name ? quote(name) : at('id').number(0);
  const title = `object ${handle} of layer ${context.title}`;
  const gid = at('gid').whole(0, 0);
  const placed = isEmpty(gid)
    ? undefined
    : { ...placedTileOf(context.tilesets, gid, at('gid'), title), ...context.tint(at('opacity').number(1)) };
  const cutout = placed?.cutout;
  const width = at('width').number(0) || (cutout?.width ?? 0);
  const height = at('height').number(0) || (cutout?.height ?? 0);
  const [left, top] = placed ? tileCorner(placed, width, height) : [0, 0];
  const rotation = at('rotation').number(0) % 360;

  // Tiled rotates an object about its x and y.
  const [cosine, sine] = [cos(rotation), sin(rotation)];
  const [middleX, middleY] = [left + width / 2, top + height / 2];
  const x = at('x').number(0) + context.offset[0] + middleX * cosine - middleY * sine;
  const y = at('y').number(0) + context.offset[1] + middleX * sine + middleY * cosine;
  const across = Math.abs(width * cosine) + Math.abs(height * sine);
  const down = Math.abs(width * sine) + Math.abs(height * cosine);
  const { cellWidth, cellHeight } = context;
  const { reader } = context.loader;
  const ownClass = classOf(node) || classOf(template);
  const className = ownClass || (placed?.className ?? '');
  const defaults = reader.defaultsOf(className, 'object', ownClass ? 'object' : 'tile');
  const own = reader.read(
    node,
    reader.read(template, placed?.tileset.propertiesOf(placed.id, defaults) ?? defaults),
  );
  const role = own.get('gridcast')?.value;
  const shape = placed ? 'tile' : (SHAPES.find((shape) => at(shape).value) ?? 'rectangle');
  const box = {
    x: (x - across / 2) / cellWidth,
    y: (y - down / 2) / cellHeight,
    width: across / cellWidth,
    height: down / cellHeight,
  };
  const isTopDown = context.node.at('draworder').text('topdown') !== 'index';
  return {
    node,
    title,
    name,
    label: `${placed ? 'object' : shape} ${handle}`,
    className,
    isEntity: false,
    shape,
    isVisible: at('visible').flag(true),
    box,
    tile: placed && {
      placed,
      box: pictureIn(box, placed, context),
      size: { width: placed.cutout.width / cellWidth, height: placed.cutout.height / cellHeight },
    },
    rotation: rotation === 0 ? undefined : { degrees: rotation, node: node.at('rotation') },
    angle: (360 - rotation) % 360,
    drawOrder: isTopDown ? at('y').number(0) : 0,
    statedRole: typeof role === 'string' && role.trim().toLowerCase() === 'ignore' ? 'ignore' : undefined,
    properties: mergeProperties(context.properties, own),
  };
}

/** From a tile object's x and y to its top left corner, in pixels. */
function tileCorner({ tileset, cutout }: TiledTile, width: number, height: number): [number, number] {
  const stated = tileset.node.at('objectalignment');
  const alignment = stated.text('unspecified').replace('unspecified', 'bottomleft');
  if (!/^(center|(top|bottom)?(left|right)?)$/.test(alignment)) {
    throw stated.error(
      'bad-level',
      `tileset ${quote(tileset.name)} has the unknown object alignment ${quote(alignment)}`,
    );
  }
  const share = (first: string, last: string): number =>
    alignment.includes(first) ? 0 : alignment.includes(last) ? 1 : 0.5;
  // The tileset's offset is stretched with the tile.
  const offset = tileset.node.at('tileoffset');
  return [
    width * (offset.at('x').number(0) / cutout.width - share('left', 'right')),
    height * (offset.at('y').number(0) / cutout.height - share('top', 'bottom')),
  ];
}

/** The part of a box that a tile fills: all of it, unless the tileset keeps its tiles' proportions. */
export function pictureIn(
  box: Rectangle,
  placed: TiledTile,
  { cellWidth, cellHeight }: MapContext,
): Rectangle {
  if (placed.tileset.node.at('fillmode').text('stretch') !== 'preserve-aspect-fit') return box;
  const [across, down] = sizeOf(placed);
  const scale = Math.min((box.width * cellWidth) / across, (box.height * cellHeight) / down);
  const [width, height] = [(scale * across) / cellWidth, (scale * down) / cellHeight];
  return { x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2, width, height };
}

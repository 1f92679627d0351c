// The objects of an object layer, with their templates filled in and their places in cells.

import { cos, sin } from '../../../core/math/trig.ts';
import { quote } from '../../../core/scene/report.ts';
import type { Area } from './chunks.ts';
import type { Layer } from './layers.ts';
import type { Part } from './part.ts';
import { classOf, mergeProperties, type Properties } from './properties.ts';
import { isEmpty, type Stamp, sizeOf, stampOf, type TilesetList, type TilesetShelf } from './tilesets.ts';

export interface MapObject {
  readonly part: Part;
  /** For messages. */
  readonly title: string;
  /** The same without its layer, as in `rectangle 5`. */
  readonly label: string;
  readonly name: string;
  readonly className: string;
  readonly shape: 'tile' | 'rectangle' | (typeof SHAPES)[number];
  readonly stamp?: Stamp;
  readonly isVisible: boolean;
  readonly opacity: number;
  /** Degrees clockwise. */
  readonly rotation: number;
  /** What it covers once it is turned. */
  readonly box: Area;
  /** Whether its own `gridcast` property says `ignore`. */
  readonly isIgnored: boolean;
  /** Its layer's, then its class's, its tile's, its template's and its own. */
  readonly properties: Properties;
}

/** What it takes to read an object. */
export interface Surroundings {
  readonly shelf: TilesetShelf;
  readonly tilesets: TilesetList;
  /** In pixels. */
  readonly cellWidth: number;
  readonly cellHeight: number;
}

const SHAPES = ['ellipse', 'capsule', 'point', 'polygon', 'polyline', 'text'] as const;

export async function readObjects(layer: Layer, around: Surroundings): Promise<MapObject[]> {
  const objects: MapObject[] = [];
  for (const part of layer.part.at('objects').list()) {
    const reference = part.at('template');
    const template = reference.exists ? await around.shelf.files.open(reference, 'template') : undefined;
    // A template's tile is numbered by the template's own tileset.
    const tileset = part.at('gid').exists ? undefined : template?.at('tileset');
    const tilesets = tileset?.exists ? await around.shelf.read([tileset]) : around.tilesets;
    objects.push(readObject(part, template?.at('object') ?? part, layer, { ...around, tilesets }));
  }
  return objects;
}

function readObject(part: Part, template: Part, layer: Layer, around: Surroundings): MapObject {
  const at = (key: string): Part =>
    (part.at(key).exists || !template.at(key).exists ? part : template).at(key);
  const name = at('name').text('');
  const handle = name ? quote(name) : at('id').number(0);
  const title = `object ${handle} of layer ${layer.title}`;
  const gid = at('gid').whole(0, 0);
  const stamp = isEmpty(gid) ? undefined : stampOf(around.tilesets, gid, at('gid'), title);
  const cutout = stamp?.tileset.cutout(stamp.id);
  const width = at('width').number(0) || (cutout?.width ?? 0);
  const height = at('height').number(0) || (cutout?.height ?? 0);
  const [left, top] = stamp ? tileCorner(stamp, width, height) : [0, 0];
  const rotation = at('rotation').number(0) % 360;

  // It turns about its x and y.
  const [cosine, sine] = [cos(rotation), sin(rotation)];
  const [middleX, middleY] = [left + width / 2, top + height / 2];
  const x = at('x').number(0) + layer.offsetX + middleX * cosine - middleY * sine;
  const y = at('y').number(0) + layer.offsetY + middleX * sine + middleY * cosine;
  const across = Math.abs(width * cosine) + Math.abs(height * sine);
  const down = Math.abs(width * sine) + Math.abs(height * cosine);
  const { cellWidth, cellHeight } = around;
  const { reader } = around.shelf;
  const ownClass = classOf(part) || classOf(template);
  const className = ownClass || (stamp?.tileset.classOf(stamp.id) ?? '');
  const defaults = reader.defaultsOf(className, 'object', ownClass ? 'object' : 'tile');
  const own = reader.read(
    part,
    reader.read(template, stamp?.tileset.propertiesOf(stamp.id, defaults) ?? defaults),
  );
  const role = own.get('gridcast')?.value;
  const shape = stamp ? 'tile' : (SHAPES.find((shape) => at(shape).value) ?? 'rectangle');
  return {
    part,
    title,
    name,
    label: `${stamp ? 'object' : shape} ${handle}`,
    className,
    shape,
    stamp,
    isVisible: at('visible').flag(true),
    opacity: at('opacity').number(1),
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
function tileCorner({ tileset, id }: Stamp, width: number, height: number): [number, number] {
  const stated = tileset.part.at('objectalignment');
  const alignment = stated.text('unspecified').replace('unspecified', 'bottomleft');
  if (!/^(center|(top|bottom)?(left|right)?)$/.test(alignment)) {
    throw stated.error(`tileset ${quote(tileset.name)} has the unknown object alignment ${quote(alignment)}`);
  }
  const share = (first: string, last: string): number =>
    alignment.includes(first) ? 0 : alignment.includes(last) ? 1 : 0.5;
  // The tileset's offset is stretched with the tile.
  const offset = tileset.part.at('tileoffset');
  const cutout = tileset.cutout(id);
  return [
    width * (offset.at('x').number(0) / cutout.width - share('left', 'right')),
    height * (offset.at('y').number(0) / cutout.height - share('top', 'bottom')),
  ];
}

/** The part of a box that a tile fills: all of it, unless the tileset keeps its tiles' proportions. */
export function pictureIn(box: Area, stamp: Stamp, { cellWidth, cellHeight }: Surroundings): Area {
  if (stamp.tileset.part.at('fillmode').text('stretch') !== 'preserve-aspect-fit') return box;
  const [across, down] = sizeOf(stamp);
  const scale = Math.min((box.width * cellWidth) / across, (box.height * cellHeight) / down);
  const [width, height] = [(scale * across) / cellWidth, (scale * down) / cellHeight];
  return { x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2, width, height };
}

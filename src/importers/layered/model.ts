// A map as an editor shows it: layers of tiles, objects and values. The readers of Tiled and LDtk both fill this model,
// and the other files of this folder say what it means. Places and sizes are in cells, unless they say otherwise.

import type { Rectangle, Size } from '../../base/bitmap.ts';
import type { Treatment } from '../../options/importing.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import type { Properties } from './properties.ts';
import type { SourceNode } from './source-node.ts';

export interface LayeredMap {
  readonly editor: Editor;
  readonly node: SourceNode;
  /** An infinite map has none, and is as large as its layers. */
  readonly size?: Size;
  /** From the bottom up. */
  readonly layers: readonly Layer[];
}

/** What the rules need to know of the program that made a map. */
export interface Editor {
  /** Whether a tile layer is drawn whatever its name. If not, one whose name is unclear is left out. */
  readonly drawsEveryLayer: boolean;
  /** These word the remedies. `name` is that of the layer or entity. */
  giveRole(name: string, kind?: Treatment): string;
  ignoreIt(name: string): string;
  markStart(name: string): string;
  snapToGrid(name: string): string;
}

export type Layer = TileLayer | ObjectLayer | ValueLayer | UndrawableLayer;

/** A layer or a group of layers. */
export interface Member {
  readonly name: string;
  readonly className: string;
  readonly isVisible: boolean;
}

export interface LayerBase {
  readonly node: SourceNode;
  /** Itself, and then its groups from the inside out. */
  readonly ancestry: readonly Member[];
  /** Its whole path, quoted for messages. */
  readonly title: string;
  /** How many of the layer and its groups are hidden. A tile layer with an opacity of 0 counts as hidden. */
  readonly timesHidden: number;
  readonly properties: Properties;
  /** A setting that gridcast cannot draw, such as parallax, and the value that switches it off. */
  readonly effect?: { readonly node: SourceNode; readonly name: string; readonly normal: string };
  /** Its offset in pixels, if that is not a whole number of cells. */
  readonly offGrid?: readonly [number, number];
}

export interface TileLayer extends LayerBase {
  readonly type: 'tiles';
  /** For the tiles that a layer of values draws for itself: its values. */
  readonly values?: readonly Value[];
  /** It is called only for a layer that is used. */
  read(): Promise<Tiles>;
}

export interface ObjectLayer extends LayerBase {
  readonly type: 'objects';
  /** In the order of the file. */
  read(): Promise<MapObject[]>;
}

/** A number in each cell, which says what the cell is and not how it looks. LDtk calls it an IntGrid. */
export interface ValueLayer extends LayerBase {
  readonly type: 'values';
  /** The values that its cells have. */
  readonly values: readonly Value[];
  /** Whether its own grid is finer than the map's, and some cell holds more than one value. */
  readonly isTooFine: boolean;
  /** The number in the middle of a cell of the map, or 0 for none. */
  numberAt(x: number, y: number): number;
}

/** An image, or tiles whose image is not in any file. */
export interface UndrawableLayer extends LayerBase {
  readonly type: 'undrawable';
  /** Completes "it is left out, since …", and gives a remedy. Absent if the layer is empty. */
  readonly reason?: string;
}

export interface Value {
  readonly number: number;
  readonly name?: string;
  readonly group?: string;
  readonly color?: string;
  readonly statedRole?: LayerRole;
}

export type Placer = (x: number, y: number) => void;

export interface Tiles {
  /** What the map must hold, known before any tile is decoded. */
  readonly areas: readonly (Rectangle & { readonly node: SourceNode })[];
  isEmpty(): boolean;
  /**
   * Calls `placerOf` once for each different stamp, and its result at each of that stamp's cells. Gives the number of
   * cells. It goes in the order of the file. With `asDrawn`, tiles that may overlap go in the editor's order.
   */
  visit(placerOf: (stamp: Stamp) => Placer, asDrawn?: boolean): number;
}

/** A tile of a tile layer. Its areas are measured from the corner of the cell that it is placed at. */
export interface Stamp {
  readonly placed: PlacedTile;
  /** Its square of the layer's own grid. */
  readonly slot: Rectangle;
  /** Where the editor draws it. */
  readonly box: Rectangle;
  /** A setting of its tileset that moves all of its tiles off the grid. */
  readonly drawingOffset?: SourceNode;
}

export interface MapObject {
  readonly node: SourceNode;
  /** For messages. */
  readonly title: string;
  /** The same without its layer, as in `rectangle 5`. */
  readonly label: string;
  readonly name: string;
  readonly className: string;
  /** Whether its name is that of a type, which the project declares. The name then says what the object is. */
  readonly isEntity: boolean;
  readonly shape: 'tile' | 'rectangle' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'text';
  readonly isVisible: boolean;
  /** Its bounding box after rotation. */
  readonly box: Rectangle;
  readonly tile?: ObjectTile;
  /** Absent if it is not rotated. */
  readonly rotation?: { readonly degrees: number; readonly node: SourceNode };
  /** The way that it faces, as a scene's angle, if the map says. */
  readonly angle?: number;
  /** An object with a higher number is drawn over one with a lower. */
  readonly drawOrder: number;
  readonly statedRole?: LayerRole;
  /** Its own, over all that it inherits. */
  readonly properties: Properties;
}

export interface ObjectTile {
  readonly placed: PlacedTile;
  /** The part of the object's box that it fills. */
  readonly box: Rectangle;
  /** Its size before the object stretches it. */
  readonly size: Size;
}

export interface Tile {
  /** Tiles of one tileset share this object. `prefix` starts their names, as `atlas` does in `atlas-13`. */
  readonly tileset: { readonly name: string; readonly prefix: string };
  readonly id: number;
  readonly className: string;
  readonly properties: Properties;
  readonly cutout: Cutout;
  /** Absent or empty for a still tile. It is called only for a tile that is drawn. */
  readonly frames?: () => TileFrame[];
}

export interface TileFrame {
  readonly node: SourceNode;
  readonly cutout: Cutout;
  /** In milliseconds. The animation stops at a frame with 0. */
  readonly duration: number;
}

/** Where a tile's pixels are. */
export interface Cutout {
  /** The path of its image. */
  readonly source: SourceNode;
  readonly rect?: readonly [number, number, number, number];
  readonly transparent?: string;
  /** In pixels. */
  readonly width: number;
  readonly height: number;
}

/** What a layer or object does to its tiles' pixels. Each is absent where it would change nothing. */
export interface Tint {
  /** As #rrggbb. */
  readonly tint?: string;
  readonly opacity?: number;
}

export interface PlacedTile extends Tile, Tint {
  /** 4 for horizontal, 2 for vertical and 1 for diagonal. */
  readonly flips: number;
  /** Where a tile is not exactly one cell: the cell, as fractions of the flipped tile. It may reach beyond 0 and 1. */
  readonly part?: Rectangle;
}

/** What scenes and messages call a tile, such as `atlas-13`. */
export function tileName({ tileset, id }: Pick<Tile, 'tileset' | 'id'>): string {
  return `${tileset.prefix}-${id}`;
}

export function layerName({ ancestry }: LayerBase): string {
  return ancestry[0].name;
}

export function isVisible({ timesHidden }: LayerBase): boolean {
  return timesHidden === 0;
}

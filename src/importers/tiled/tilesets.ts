import { hasKeys } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { quote } from '../../base/words.ts';
import { openImage } from '../../formats/decode.ts';
import type { Cutout, PlacedTile, Tile, TileFrame } from '../layered/model.ts';
import { mergeProperties, type Properties } from '../layered/properties.ts';
import type { TiledFiles } from './files.ts';
import { classOf, type PropertyReader } from './properties.ts';
import type { TiledNode } from './tiled-node.ts';

/** Width and height in pixels. */
type Size = readonly [number, number];

/** A placed tile that still knows its tileset's settings. */
export type TiledTile = PlacedTile & { readonly tileset: Tileset };

export type TilesetList = readonly { readonly firstGid: number; readonly tileset: Tileset }[];

/** The fourth bit from the top turns hexagons, and means nothing in other maps. */
const ID_BITS = 0x0fff_ffff;

export class Tileset {
  readonly name: string;
  /** The prefix of its tiles' names, such as `atlas` in `atlas-13`. */
  readonly prefix: string;
  private readonly tiles: Map<number, TiledNode>;
  private readonly properties: Properties;
  private readonly known = new Map<number, Tile>();

  constructor(
    readonly node: TiledNode,
    private readonly loader: TilesetLoader,
  ) {
    this.name = node.at('name').text('');
    this.prefix = this.name.slice(0, 60).replace(/[^\p{L}\p{N}_-]+/gu, '-') || 'tile';
    this.properties = loader.reader.readWithClass(node, 'tileset');
    const tiles = node.at('tiles').list();
    this.tiles = new Map(tiles.map((tile) => [tile.at('id').whole(0), tile]));
  }

  has(id: number): boolean {
    if (!this.node.at('image').exists) return this.tiles.get(id)?.at('image').exists ?? false;
    return id < this.sheet().count;
  }

  tile(id: number): Tile {
    const tile = this.known.get(id) ?? {
      tileset: this,
      id,
      className: this.classOf(id),
      properties: this.propertiesOf(id),
      cutout: this.cutout(id),
      frames: () => this.framesOf(id),
    };
    this.known.set(id, tile);
    return tile;
  }

  /** `defaults` are those of an object's class, which takes the place of the tile's. */
  propertiesOf(id: number, defaults?: Properties): Properties {
    const { reader } = this.loader;
    const inherited = mergeProperties(
      this.properties,
      defaults ?? reader.defaultsOf(this.classOf(id), 'tile'),
    );
    const tile = this.tiles.get(id);
    return tile ? reader.read(tile, inherited) : inherited;
  }

  private classOf(id: number): string {
    const tile = this.tiles.get(id);
    return tile ? classOf(tile) : '';
  }

  private framesOf(id: number): TileFrame[] {
    return (this.tiles.get(id)?.at('animation').list() ?? []).map((node) => {
      const shown = node.at('tileid').whole(0);
      if (this.has(shown))
        return { node, cutout: this.cutout(shown), duration: node.at('duration').whole(0) };
      throw node.error(
        'unknown-tile',
        `a frame shows tile ${shown}, which tileset ${quote(this.name)} does not have`,
      );
    });
  }

  private cutout(id: number): Cutout {
    const isSheet = this.node.at('image').exists;
    const owner = isSheet ? this.node : (this.tiles.get(id) as TiledNode);
    const { source, key, size } = this.imageOf(owner);
    const common = { source, ...(key.exists && { transparent: `#${key.argb().slice(2)}` }) };
    if (isSheet) {
      const { width, height, margin, spacing, columns } = this.sheet();
      const x = margin + (id % columns) * (width + spacing);
      const y = margin + Math.floor(id / columns) * (height + spacing);
      return { ...common, width, height, rect: [x, y, width, height] };
    }
    const keys = ['x', 'y', 'width', 'height'].map((name) => owner.at(name));
    const [x, y, cutWidth, cutHeight] = keys.map((node) => node.whole(0, 0));
    const [width, height] = [cutWidth || size?.[0] || 1, cutHeight || size?.[1] || 1];
    return {
      ...common,
      width,
      height,
      ...(keys.some((node) => node.exists) && { rect: [x, y, width, height] }),
    };
  }

  /** As in Tiled, the image decides how many tiles there are. The tileset's own count may be out of date. */
  private sheet(): Record<'width' | 'height' | 'margin' | 'spacing' | 'columns' | 'count', number> {
    const { node } = this;
    const [width, height] = ['tilewidth', 'tileheight'].map((name) => node.at(name).whole(1));
    const [margin, spacing] = ['margin', 'spacing'].map((name) => node.at(name).whole(0, 0));
    const { size } = this.imageOf(node);
    const along = (length: number, tile: number): number =>
      Math.max(0, Math.floor((length - margin + spacing) / (tile + spacing)));
    const columns = size ? along(size[0], width) : node.at('columns').whole(0, 0) || 1;
    const count = size ? columns * along(size[1], height) : Number.POSITIVE_INFINITY;
    return { width, height, margin, spacing, columns, count };
  }

  /** An image that cannot be read has the size that the tileset states, if any: the scene may replace its tiles. */
  private imageOf(owner: TiledNode): { source: TiledNode; key: TiledNode; size?: Size } {
    const image = owner.at('image');
    if (image.at('data').exists) {
      const cause = `tileset ${quote(this.name)} has an embedded image, which gridcast does not read`;
      throw image.error(
        'unsupported-level',
        cause,
        'Save the image as a file, and let the tileset refer to that.',
      );
    }
    const [source, key, ...stated] = hasKeys(image.value)
      ? ['source', 'trans', 'width', 'height'].map((name) => image.at(name))
      : ['image', 'transparentcolor', 'imagewidth', 'imageheight'].map((name) => owner.at(name));
    const [width, height] = stated.map((node) => node.whole(0, 0));
    const size = this.loader.imageSize(source.file()) ?? (width && height ? [width, height] : undefined);
    return { source, key, size };
  }
}

/** Reads tilesets for a map and its templates, which then share them. */
export class TilesetLoader {
  private readonly known = new Map<TiledNode, Tileset>();
  private readonly sizes = new Map<string, Size | undefined>();

  constructor(
    readonly files: TiledFiles,
    readonly reader: PropertyReader,
  ) {}

  /** Undefined for an unreadable image. If the image is used, validation reports it. */
  imageSize(file: string): Size | undefined {
    if (this.sizes.has(file) || file.includes('\0')) return this.sizes.get(file);
    this.files.add(file);
    this.sizes.set(file, undefined);
    try {
      const { width, height } = openImage(file);
      this.sizes.set(file, [width, height]);
    } catch (error) {
      if (!(error instanceof GridcastError)) throw error;
    }
    return this.sizes.get(file);
  }

  /** In order of first id. */
  async read(references: readonly TiledNode[]): Promise<TilesetList> {
    const list = [];
    for (const reference of references) {
      const source = reference.at('source');
      // Tiled's built-in tileset for automapping rules has no file.
      if (source.text('').startsWith(':/')) continue;
      const node = source.exists ? await this.files.open(source, 'tileset') : reference;
      const tileset = this.known.get(node) ?? new Tileset(node, this);
      this.known.set(node, tileset);
      list.push({ firstGid: reference.at('firstgid').whole(1), tileset });
    }
    return list.sort((a, b) => a.firstGid - b.firstGid);
  }
}

export function isEmpty(gid: number): boolean {
  return (gid & ID_BITS) === 0;
}

/** `owner` names the layer or object that has the tile, for a message. */
export function placedTileOf(tilesets: TilesetList, gid: number, node: TiledNode, owner: string): TiledTile {
  const global = gid & ID_BITS;
  let [low, high] = [0, tilesets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tilesets[middle].firstGid <= global) low = middle + 1;
    else high = middle;
  }
  const { tileset, firstGid = 0 } = tilesets[low - 1] ?? {};
  if (tileset?.has(global - firstGid))
    return { ...tileset.tile(global - firstGid), tileset, flips: gid >>> 29 };
  const cause = `${owner} uses tile ${global}, which is in none of the map's tilesets`;
  throw node.error(
    'unknown-tile',
    cause,
    'Put another tile there, or restore the tileset or the image that had it.',
  );
}

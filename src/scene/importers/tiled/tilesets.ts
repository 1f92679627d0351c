import { openImage } from '../../../image/decode.ts';
import { hasKeys } from '../../entries.ts';
import { quote } from '../../report.ts';
import type { TiledFiles } from './files.ts';
import { classOf } from './layers.ts';
import type { Part } from './part.ts';
import { type Properties, readProperties } from './properties.ts';

/** Where a tile's pixels are. */
interface Cutout {
  readonly source: Part;
  readonly rect?: [number, number, number, number];
  readonly transparent?: string;
  readonly width: number;
  readonly height: number;
}

/** A tile as it is placed. */
export interface Stamp {
  readonly tileset: Tileset;
  readonly id: number;
  /** 4 for horizontal, 2 for vertical and 1 for diagonal. */
  readonly flips: number;
}

export type TilesetList = readonly { readonly firstGid: number; readonly tileset: Tileset }[];

/** The fourth bit from the top turns hexagons, and means nothing in other maps. */
const ID_BITS = 0x0fff_ffff;

export class Tileset {
  readonly part: Part;
  readonly name: string;
  private readonly tiles: Map<number, Part>;
  private readonly properties: Properties;
  private readonly sizes = new Map<string, readonly [number, number]>();

  constructor(part: Part) {
    this.part = part;
    this.name = part.at('name').text('');
    this.properties = readProperties(part);
    const tiles = part.at('tiles').list();
    this.tiles = new Map(tiles.map((tile) => [tile.at('id').whole(0), tile]));
  }

  has(id: number): boolean {
    if (!this.part.at('image').exists) return this.tiles.get(id)?.at('image').exists ?? false;
    return id < (this.part.at('tilecount').whole(0, 0) || Number.POSITIVE_INFINITY);
  }

  propertiesOf(id: number): Properties {
    const tile = this.tiles.get(id);
    return tile ? readProperties(tile, this.properties) : this.properties;
  }

  classOf(id: number): string {
    const tile = this.tiles.get(id);
    return tile ? classOf(tile) : '';
  }

  framesOf(id: number): Part[] {
    return this.tiles.get(id)?.at('animation').list() ?? [];
  }

  cutout(id: number): Cutout {
    const isSheet = this.part.at('image').exists;
    const owner = isSheet ? this.part : (this.tiles.get(id) as Part);
    const image = owner.at('image');
    const [source, key, statedWidth, statedHeight] = hasKeys(image.value)
      ? ['source', 'trans', 'width', 'height'].map((name) => image.at(name))
      : ['image', 'transparentcolor', 'imagewidth', 'imageheight'].map((name) => owner.at(name));
    if (image.at('data').exists) {
      const cause = `tileset ${quote(this.name)} has an embedded image, which gridcast does not read`;
      throw image.error(cause, 'Save the image as a file, and let the tileset refer to that.');
    }
    const imageWidth = (): number => statedWidth.whole(0, 0) || this.sizeOf(source)[0];
    const common = { source, ...(key.exists && { transparent: `#${key.argb().slice(2)}` }) };
    if (!isSheet) {
      const [x, y] = ['x', 'y'].map((name) => owner.at(name).whole(0, 0));
      const width = owner.at('width').whole(0, 0) || imageWidth();
      const height = owner.at('height').whole(0, 0) || statedHeight.whole(0, 0) || this.sizeOf(source)[1];
      const isCut = ['x', 'y', 'width', 'height'].some((name) => owner.at(name).exists);
      return { ...common, width, height, ...(isCut && { rect: [x, y, width, height] }) };
    }
    const [width, height] = ['tilewidth', 'tileheight'].map((name) => owner.at(name).whole(1));
    const [margin, spacing] = ['margin', 'spacing'].map((name) => owner.at(name).whole(0, 0));
    const columns =
      owner.at('columns').whole(0, 0) ||
      Math.max(1, Math.floor((imageWidth() - margin + spacing) / (width + spacing)));
    const x = margin + (id % columns) * (width + spacing);
    const y = margin + Math.floor(id / columns) * (height + spacing);
    return { ...common, width, height, rect: [x, y, width, height] };
  }

  private sizeOf(source: Part): readonly [number, number] {
    const file = source.file();
    const size = this.sizes.get(file) ?? imageSize(source);
    this.sizes.set(file, size);
    return size;
  }
}

function imageSize(source: Part): readonly [number, number] {
  const file = source.file();
  try {
    const { width, height } = openImage(file);
    return [width, height];
  } catch (error) {
    throw source.blame('image', error);
  }
}

/** Reads tilesets for a map and its templates, which then share them. */
export class TilesetShelf {
  readonly files: TiledFiles;
  private readonly known = new Map<Part, Tileset>();

  constructor(files: TiledFiles) {
    this.files = files;
  }

  /** In order of first id. */
  async read(references: readonly Part[]): Promise<TilesetList> {
    const list = [];
    for (const reference of references) {
      const source = reference.at('source');
      // Tiled's built-in tileset for automapping rules is no file.
      if (source.text('').startsWith(':/')) continue;
      const part = source.exists ? await this.files.open(source, 'tileset') : reference;
      const tileset = this.known.get(part) ?? new Tileset(part);
      this.known.set(part, tileset);
      list.push({ firstGid: reference.at('firstgid').whole(1), tileset });
    }
    return list.sort((a, b) => a.firstGid - b.firstGid);
  }
}

/** Width and height in pixels, once it is flipped. */
export function sizeOf({ tileset, id, flips }: Stamp): [number, number] {
  const { width, height } = tileset.cutout(id);
  return flips & 1 ? [height, width] : [width, height];
}

export function isEmpty(gid: number): boolean {
  return (gid & ID_BITS) === 0;
}

/** `user` says where the tile is placed. */
export function stampOf(tilesets: TilesetList, gid: number, part: Part, user: string): Stamp {
  const global = gid & ID_BITS;
  let [low, high] = [0, tilesets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tilesets[middle].firstGid <= global) low = middle + 1;
    else high = middle;
  }
  const { tileset, firstGid = 0 } = tilesets[low - 1] ?? {};
  if (tileset?.has(global - firstGid)) return { tileset, id: global - firstGid, flips: gid >>> 29 };
  const cause = `${user} uses tile ${global}, which is in none of the map's tilesets`;
  throw part.error(cause, 'Put another tile there, or restore the tileset that had it.');
}

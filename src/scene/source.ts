import type { Bitmap, Size } from '../base/bitmap.ts';
import { hasKeys } from '../base/entries.ts';
import type { ErrorCode } from '../base/error-codes.ts';
import type { Place } from '../base/errors.ts';
import type { Remarks } from '../render/model/scene.ts';
import type { PatternName } from './patterns/patterns.ts';

/** The keys and list indices that lead from the top of a scene to one of its values. */
export type Path = readonly (string | number)[];

/** What unchecked data has at a path, if anything. */
export function valueAt(data: unknown, path: Path): unknown {
  const step = (value: unknown, key: string | number): unknown =>
    typeof value === 'object' && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return path.reduce(step, data);
}

/** A point in a scene's data. */
export interface Spot {
  readonly path: Path;
  /** Narrows the spot from the value to its key, or to one UTF-16 index of a string. */
  readonly at?: 'key' | number;
}

/** An error in a scene's data, before it has been given a file and a line. */
export interface Problem extends Spot {
  readonly code: ErrorCode;
  readonly cause: string;
  /** A function where it is costly to work out, since only the first few problems are shown. */
  readonly remedy: string | (() => string);
  /** Only the first few problems of one kind are shown. */
  readonly kind?: string;
}

/** The keys of a tile that put something in view. */
export const CELL_PARTS = ['wall', 'floor', 'ceiling', 'lintel', 'panel', 'sprite', 'thing'] as const;
export type CellPart = (typeof CELL_PARTS)[number];

/** Where the cells of an editor's map were written. Cells that share a symbol may come from different layers and objects. */
export interface CellOrigins<Origin> {
  /** For each cell, row by row: an index into `parts`. */
  readonly ids: Uint32Array;
  /** The layers, objects and properties that made each part, from the top down. */
  readonly parts: readonly (PartOrigins<Origin> | undefined)[];
}

export type PartOrigins<Origin> = Partial<Record<CellPart, readonly Origin[]>>;

/** A spot, and what to call it. */
export interface NamedSpot extends Spot {
  readonly name: string;
}

/** A scene's data, not yet checked, with the means to find where each part of it was written. */
export interface SceneSource extends Remarks {
  readonly data: unknown;
  /** As the user named it. */
  readonly file?: string;
  /** The paths of images and of the map are relative to this, unless `writerOf` names another folder. */
  readonly folder: string;
  /** For a scene that extends a file: which file wrote a value. None did if an importer added it. */
  readonly writerOf?: (path: Path) => Pick<SceneSource, 'file' | 'folder'> | undefined;
  /** Other files that were read, such as tilesets. */
  readonly inputs?: readonly string[];
  /** What messages call each symbol, where an importer made the symbols up. */
  readonly tileTitles?: Readonly<Record<string, string>>;
  readonly cellOrigins?: CellOrigins<NamedSpot>;
  /** The names given with --treat that the importer applied. Absent if the format takes none. */
  readonly treated?: ReadonlySet<string>;
  /** Whether the format can hold several levels, so that the importer applied --level. */
  readonly hasLevels?: boolean;
  /** Each call goes through the whole text, so ask for many spots at once. */
  readonly locate?: (spots: readonly Spot[]) => (Place | undefined)[];
}

/** An image whose size is known, and whose pixels need not have been read. */
export interface OpenImage extends Size {
  decode(): Promise<Bitmap>;
}

/** Where a scene's images come from. The core has no files of its own. `path` is where the scene names the image. */
export interface ImageSource {
  /** The canonical name of the image at a typed path. For a file, that is its absolute path. */
  resolve(typed: string, path: Path): string;
  /** Whether a bare word, which could be a mistyped colour or pattern, names an image. */
  exists(word: string, path: Path): boolean;
  open(file: string, typed: string): OpenImage;
  /** For a path that names no image: the one that was probably meant. */
  suggest?(typed: string, path: Path): string | undefined;
  /** Where guesses are allowed: the pattern that takes the place of an image that cannot be opened. */
  standIn?(typed: string, path: Path): PatternName | undefined;
  /** False for an image in memory, which is none of the scene's inputs. */
  isFile(file: string): boolean;
}

/** A source with all that it takes to make the scene. */
export interface FullSource extends Omit<SceneSource, 'folder'> {
  /** Absolute paths of the files that were read, the scene file included. */
  readonly inputs: readonly string[];
  readonly images: ImageSource;
}

/** Whether parsed data is a Tiled map, and not a scene. */
export function isTiledMap(data: unknown): boolean {
  return hasKeys(data) && data.map === undefined && data.layers !== undefined && data.tilewidth !== undefined;
}

/** Whether a scene takes its map from a Tiled file. */
export function namesTiledMap(data: unknown): boolean {
  const map = hasKeys(data) && data.map;
  return hasKeys(map) ? 'tiled' in map : typeof map === 'string' && /^.+\.(tmx|tmj|json)$/i.test(map);
}

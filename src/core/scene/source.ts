import type { Place } from '../errors.ts';
import type { Remarks } from './scene.ts';

/** The keys and list indices that lead from the top of a scene to one of its values. */
export type Path = readonly (string | number)[];

/** A point in a scene's data. */
export interface Spot {
  readonly path: Path;
  /** Narrows the spot from the value to its key, or to one UTF-16 index of a string. */
  readonly at?: 'key' | number;
}

/** A fault that has yet to be given its file and line. */
export interface Problem extends Spot {
  readonly cause: string;
  /** A function where it is costly, since most of a flood is never shown. */
  readonly remedy: string | (() => string);
  /** Only the first few problems of one kind are shown. */
  readonly kind?: string;
}

/** A scene's data, not yet checked, and the way back to where each part of it was written. */
export interface SceneSource extends Remarks {
  readonly data: unknown;
  /** As the user named it. */
  readonly file?: string;
  /** Image paths are relative to this. */
  readonly folder: string;
  /** Other files that were read, such as tilesets. */
  readonly inputs?: readonly string[];
  /** Each call goes through the whole text, so ask for many spots at once. */
  readonly locate?: (spots: readonly Spot[]) => (Place | undefined)[];
}

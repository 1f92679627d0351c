import type { ImportOptions } from '../../options/importing.ts';
import type { Values } from '../../options/option.ts';
import { ALLOWANCE, IMPORTING } from '../../options/table.ts';
import type { MapOptions } from '../../scene/options.ts';
import { MAP_OPTIONS } from '../arguments.ts';
import { FRAME_OPTIONS, type RenderOptions } from '../frames.ts';
import type { FileName } from '../paths.ts';
import { schemasFor } from '../schemas.ts';

/** Those of `compare`, for a scene those of `render`, and for a scene's path those of `loadScene`. */
export interface GoldenOptions
  extends Values<typeof ALLOWANCE>,
    Omit<RenderOptions, 'into'>,
    MapOptions,
    ImportOptions {
  /** For a scene's path: use the golden that `gridcast test` keeps in this folder, of the start view or of a `shot`. */
  readonly snapshots?: FileName;
}

export const BITMAP_OPTIONS = schemasFor(ALLOWANCE);
export const SCENE_OPTIONS = { ...BITMAP_OPTIONS, ...FRAME_OPTIONS };
export const FILE_OPTIONS = { ...SCENE_OPTIONS, ...MAP_OPTIONS, ...schemasFor(IMPORTING), snapshots: null };
/** Any other would give a picture that `gridcast test` does not draw. */
export const SHARED_OPTIONS = { ...BITMAP_OPTIONS, ...schemasFor(IMPORTING), snapshots: null, shot: null };

// What a caller changes in a scene as it is loaded.

import type { ImportOptions } from '../options/importing.ts';
import type { Tile } from '../render/model/scene.ts';
import type { ViewOverrides } from './view/view.ts';

/** These change the map and not only the view, so they are given when a scene is made. */
export interface MapOptions {
  /** Picks the maze, in place of its own seed, and the textures that follow the scene's seed. */
  readonly seed?: number;
  /** @internal With this, there is no warning if the seed does not vary the scene. */
  readonly seedHasOtherUse?: boolean;
  /** @internal Decodes the images that other seeds would choose too. */
  readonly decodesEveryChoice?: boolean;
  /** False removes every ceiling, before the camera's position is checked. */
  readonly ceiling?: boolean;
}

export type LoadOptions = ViewOverrides & MapOptions & ImportOptions;

/** For drawing a map, where the camera may be anywhere, even inside a wall. */
export interface EyeOptions {
  /** @internal */
  readonly allowsAnyEye?: boolean;
}

export function withoutCeiling({ ceiling: _ceiling, lintel: _lintel, ...tile }: Tile): Tile {
  return tile;
}

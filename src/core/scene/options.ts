// What a caller changes in a scene as it is loaded.

import type { Tile } from './scene.ts';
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

export const TREATMENTS = [
  'wall',
  'floor',
  'door',
  'sprite',
  'ceiling',
  'player',
  'animation',
  'ignore',
] as const;
export type Treatment = (typeof TREATMENTS)[number];

export interface ImportOptions {
  /** What a level's own symbols, identifiers and layers are, by name. Scenes and Tiled maps say that themselves. */
  readonly treat?: Readonly<Record<string, Treatment>>;
  /** Takes the likeliest meaning of what would be rejected as ambiguous or missing, and warns of each guess. */
  readonly guess?: boolean;
  /** Which level of a file that has several: by name, or for a grid by line or size, as in `12`, `6x5` or `12:6x5`. */
  readonly level?: string;
}

/** Picks the import options out of a larger set of options. */
export function importOptionsOf({ treat, guess, level }: ImportOptions): ImportOptions {
  return { treat: treat && { ...treat }, guess, level };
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

// What a caller changes in a scene as it is loaded.

import { given, hasKeys } from './entries.ts';
import type { Report } from './report.ts';
import type { Tile } from './scene.ts';
import { sift } from './schema/sift.ts';
import { seed as seedSchema } from './schema/values.ts';
import type { ViewOverrides } from './view/view.ts';

/** These change the map and not only the view, so they are given when a scene is made. */
export interface MapOptions {
  /** Picks the maze, in place of its own seed, and the textures that follow the scene's seed. */
  readonly seed?: number;
  /** @internal False where the seed has another use too, so that a scene which it does not vary is no error. */
  readonly seedMustVary?: boolean;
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
  /** Which level of a file that has several: by name, or in a source file by line. */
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

/** A scene's unchecked data with the options in place of its own values. */
export function applyOptions(data: unknown, options: LoadOptions, report: Report): unknown {
  if (!hasKeys(data)) return data;
  const { pose, camera, seed } = options;
  const merged = { ...data };
  for (const [section, values] of Object.entries({ player: given(pose), camera: given(camera) })) {
    const own = data[section] === undefined ? {} : data[section];
    const keys = Object.keys(values);
    if (keys.length === 0 || !hasKeys(own)) continue;
    merged[section] = { ...own, ...values };
    for (const key of keys) report.markUnwritten([section, key]);
  }
  if (pose?.x !== undefined || pose?.y !== undefined) report.markUnwritten(['player']);
  if (seed === undefined) return merged;

  if (!hasKeys(data.map)) {
    report.markUnwritten(['seed']);
    sift(seedSchema, seed, ['seed'], report);
  } else if (hasKeys(data.map.maze)) {
    merged.map = { ...data.map, maze: { ...data.map.maze, seed } };
    report.markUnwritten(['map', 'maze', 'seed']);
  }
  return merged;
}

export function withoutCeiling({ ceiling: _ceiling, lintel: _lintel, ...tile }: Tile): Tile {
  return tile;
}

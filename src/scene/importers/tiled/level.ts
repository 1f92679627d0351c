// What the layers put into the level.

import { LIMITS } from '../../../limits.ts';
import type { LayerRole } from '../../schema/tiled.ts';
import type { Cells, Surface } from './cells.ts';
import type { Area } from './chunks.ts';
import type { Part } from './part.ts';
import { isSet, type Properties } from './properties.ts';
import { roleOfName } from './roles.ts';
import type { Marker } from './start.ts';
import type { Stamp } from './tilesets.ts';

/** A sprite, a light or both. */
export interface Thing {
  readonly box: Area;
  readonly stamp?: Stamp;
  readonly properties: Properties;
  readonly part: Part;
}

/** Layers are read twice: for their extent, and once that is known to fit, for their content. */
export interface LayerPlan {
  readonly areas: readonly (Area & { readonly part: Part })[];
  /** Gives what the layer was taken as, unless a warning says that. */
  lay(level: Level): string | undefined;
}

export interface Level {
  readonly cells: Cells;
  readonly things: Thing[];
  readonly markers: Marker[];
  readonly warnings: string[];
}

export function addThing({ things }: Level, thing: Thing): void {
  if (things.push(thing) <= LIMITS.sprites) return;
  throw thing.part.error(`the map has more than ${LIMITS.sprites} sprites`, 'Place fewer.');
}

const SURFACES: Partial<Record<LayerRole, Surface>> = {
  walls: 'wall',
  floor: 'floor',
  ceiling: 'ceiling',
  doors: 'panel',
};

/** Which surface of a cell a tile or object is, if any. */
export function surfaceOf(
  role: LayerRole | undefined,
  properties: Properties,
  stamp?: Stamp,
): Surface | undefined {
  const surface = role && SURFACES[role];
  if (surface === 'ceiling') return surface;
  if (properties.get('panel')?.value === false) return surface === 'panel' ? 'wall' : surface;
  // A floor whose panel has a texture of its own stays a floor.
  const hasOwnPanel = properties.has('panel.texture') && surface === 'floor';
  const isDoor = stamp && roleOfName(stamp.tileset.name) === 'doors';
  if (isDoor || (isSet(properties, 'panel') && !hasOwnPanel)) return 'panel';
  return properties.get('wall')?.value === true ? 'wall' : surface;
}

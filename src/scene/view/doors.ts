// Which panels open for a camera that comes near, and how far. Walks, free walkers and paths share these rules.

import { columnAndRow } from '../../base/math/cells.ts';
import { clamp } from '../../base/math/clamp.ts';
import type { Grid, NamedDoors } from '../../render/model/scene.ts';
import { canStep, footingAt, type Ground, panelRunsAlongY } from './ground.ts';

/** In tiles from a door: it is fully open within the first, and left alone beyond the second. */
const DOOR_NEAR = 1.1;
export const DOOR_FAR = 2.6;

/** How far a door stands open for a camera at this distance from it. */
export function doorOpening(distance: number): number {
  return smoothStep(clamp((DOOR_FAR - distance) / (DOOR_FAR - DOOR_NEAR), 0, 1));
}

export function smoothStep(share: number): number {
  return share * share * (3 - 2 * share);
}

/** A panel that a walker cannot step up to from either side only looks like a door, and is a window. */
export function isDoorAt(ground: Ground, i: number, j: number): boolean {
  const footing = footingAt(ground, i, j);
  const { panel } = footing;
  if (panel?.passage !== 'door') return false;
  const [east, south] = panelRunsAlongY(ground, panel, { x: i, y: j }) ? [1, 0] : [0, 1];
  const leadsIn = (side: number): boolean =>
    canStep(ground, footingAt(ground, i + side * east, j + side * south), footing);
  return panel.door || leadsIn(1) || leadsIn(-1);
}

/** A frame's doors by column and row, in the order of the map. */
export function namedDoors({ width }: Grid, doors: ReadonlyMap<number, number>): NamedDoors {
  const inOrder = [...doors].sort(([one], [other]) => one - other);
  return Object.fromEntries(inOrder.map(([cell, open]) => [columnAndRow(cell, width).join(), open]));
}

/** The other way round. */
export function doorsByCell({ width }: Grid, doors: NamedDoors): Map<number, number> {
  return new Map(
    Object.entries(doors).map(([name, open]) => {
      const [i, j] = name.split(',').map(Number);
      return [j * width + i, open];
    }),
  );
}

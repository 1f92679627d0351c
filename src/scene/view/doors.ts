// Which panels open for a camera that comes near, and how far. Walks, free walkers and paths share these rules.

import { columnAndRow } from '../../base/math/cells.ts';
import { clamp } from '../../base/math/clamp.ts';
import { openingAt } from '../../render/level/blocks.ts';
import type { Grid, NamedDoors, Panel } from '../../render/model/scene.ts';
import { canStep, cellOf, footingAt, type Ground, panelRunsAlongY } from './ground.ts';

/** In tiles from a door: it is fully open within the first, and left alone beyond the second. */
const DOOR_NEAR = 1.1;
export const DOOR_FAR = 2.6;
/** A longer row of doors is a wall of them. */
export const WIDEST_GATE = 4;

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

/** One cell's panel. `open` is how far its tile has it open. */
export interface DoorCell {
  readonly cell: number;
  readonly open: number;
}

/** The door so many cells along from the panel of cell (i, j), if it is in that plane. A path leaves one with keys alone. */
export function doorBeside(
  ground: Ground,
  i: number,
  j: number,
  step: number,
  takesKeys = false,
): DoorCell | undefined {
  const first = footingAt(ground, i, j).panel as Panel;
  const isAlongY = panelRunsAlongY(ground, first, { x: i, y: j });
  const at = isAlongY ? { x: i, y: j + step } : { x: i + step, y: j };
  const { panel } = footingAt(ground, at.x, at.y);
  const isInPlane = panel?.offset === first.offset && panelRunsAlongY(ground, panel, at) === isAlongY;
  return isInPlane && (takesKeys || panel.open.length === 1) && isDoorAt(ground, at.x, at.y)
    ? { cell: cellOf(ground, at), open: panel.open[0].open }
    : undefined;
}

/** Doors that stand side by side in one plane are a gate, and open together. Undefined for a wall of them. */
export function gateAt(ground: Ground, i: number, j: number, takesKeys = false): DoorCell[] | undefined {
  const rowTowards = (side: number, step = side): DoorCell[] => {
    const door = Math.abs(step) <= WIDEST_GATE && doorBeside(ground, i, j, step, takesKeys);
    return door ? [door, ...rowTowards(side, step + side)] : [];
  };
  const own = doorBeside(ground, i, j, 0, takesKeys);
  const gate = own && [own, ...rowTowards(-1), ...rowTowards(1)];
  return gate && gate.length <= WIDEST_GATE ? gate : undefined;
}

/** The doors that a walker opens with that of cell (i, j), itself included: its whole gate, if it has a `slide`. */
export function doorsOpenedWith(ground: Ground, i: number, j: number): number[] {
  const gate = footingAt(ground, i, j).panel?.slide && gateAt(ground, i, j, true);
  return gate ? gate.map(({ cell }) => cell) : [cellOf(ground, { x: i, y: j })];
}

/** How far a door is open with no walker near. */
export function ownOpening({ grid, footings }: Ground, cell: number, time: number): number {
  return openingAt((footings[grid.cells[cell]].panel as Panel).open, time);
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

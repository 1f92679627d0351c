// How panels slide. The part of a panel that moves as one is a leaf: a double door has two, and any other panel one.

import { columnAndRow } from '../../base/math/cells.ts';
import { tileIndexAt } from '../model/layout.ts';
import type { FrameState } from '../model/scene.ts';
import { openingAt, type PlacedPanel, runsAlongY, type Terrain } from './blocks.ts';

/** What has not slid out of sight. It may reach into the door's other cells, or lie wholly in them. */
export interface Leaf {
  /** Its ends, in tiles east or south of the cell's corner. */
  readonly from: number;
  readonly to: number;
  readonly bottom: number;
  readonly top: number;
  /** How far it has moved east or south, and up. */
  readonly slid: number;
  readonly risen: number;
}

/** A row of cells whose panels open as one. `step` leads from each cell's index to the next. */
interface Doorway {
  readonly first: number;
  readonly step: number;
  readonly width: number;
}

export function panelIn({ grid, blocks }: Terrain, cell: number): PlacedPanel {
  return blocks[grid.cells[cell]].panel as PlacedPanel;
}

const doubleDoors = new WeakMap<Terrain, Map<number, Doorway>>();

/** Panels in a line that slide apart, with the same `open`, make one double door. Any other is a door by itself. */
function doorwayOf(terrain: Terrain, cell: number): Doorway {
  const { panel } = terrain.blocks[terrain.grid.cells[cell]];
  if (panel?.slide !== 'apart') return { first: cell, step: 1, width: 1 };
  const known = doubleDoors.get(terrain) ?? new Map<number, Doorway>();
  doubleDoors.set(terrain, known);
  if (known.has(cell)) return known.get(cell) as Doorway;

  const { grid, blocks } = terrain;
  const [i, j] = columnAndRow(cell, grid.width);
  const alongY = runsAlongY(terrain, panel, i, j);
  const isPart = (cells: number): boolean => {
    const [x, y] = alongY ? [i, j + cells] : [i + cells, j];
    const other = blocks[tileIndexAt(grid, x, y)].panel;
    const isInLine = other?.offset === panel.offset && runsAlongY(terrain, other, x, y) === alongY;
    return isInLine && other.slide === 'apart' && JSON.stringify(other.open) === JSON.stringify(panel.open);
  };
  let [before, after] = [0, 0];
  while (isPart(-before - 1)) before++;
  while (isPart(after + 1)) after++;
  const step = alongY ? grid.width : 1;
  const doorway = { first: cell - before * step, step, width: before + 1 + after };
  for (const part of cellsOf(doorway)) known.set(part, doorway);
  return doorway;
}

function cellsOf({ first, step, width }: Doorway): number[] {
  return Array.from({ length: width }, (_, index) => first + index * step);
}

/** The cells whose panels open when this one's does, itself included. */
export function cellsOpenedWith(terrain: Terrain, cell: number): number[] {
  return cellsOf(doorwayOf(terrain, cell));
}

/** How far the panel of a cell is open in a frame. A double door opens as far as the frame opens any of its cells. */
export function openingOf(
  terrain: Terrain,
  cell: number,
  { time = 0, doors }: Pick<FrameState, 'time' | 'doors'>,
): number {
  const { open, slide } = panelIn(terrain, cell);
  let held = doors?.get(cell);
  if (doors && slide === 'apart') {
    const { first, step, width } = doorwayOf(terrain, cell);
    for (const [other, opening] of doors) {
      const index = (other - first) / step;
      if (Number.isInteger(index) && index >= 0 && index < width) held = Math.max(held ?? 0, opening);
    }
  }
  return held ?? openingAt(open, time);
}

/** The leaves of a cell's panel when it is open this far, from the west or north. */
export function leavesOf(terrain: Terrain, cell: number, open: number): Leaf[] {
  const { slide, bottom, top } = panelIn(terrain, cell);
  if (slide === 'up' || slide === 'down') {
    const [rise, rest] = [open * (top - bottom), (1 - open) * (top - bottom)];
    return slide === 'up'
      ? [{ from: 0, to: 1, bottom: top - rest, top, slid: 0, risen: rise }]
      : [{ from: 0, to: 1, bottom, top: bottom + rest, slid: 0, risen: -rise }];
  }
  const leaf = (from: number, to: number, slid: number): Leaf => ({ from, to, bottom, top, slid, risen: 0 });
  if (slide === 'west' || slide === 'north') return [leaf(0, 1 - open, -open)];
  if (slide !== 'apart') return [leaf(open, 1, open)];

  const { first, step, width } = doorwayOf(terrain, cell);
  const start = (first - cell) / step;
  const [middle, slid] = [start + width / 2, (open * width) / 2];
  return [leaf(start, middle - slid, -slid), leaf(middle + slid, start + width, slid)];
}

/** The same, cut to the cell. Those that lie wholly in other cells are left out. */
export function leavesWithin(terrain: Terrain, cell: number, open: number): Leaf[] {
  const leaves = leavesOf(terrain, cell, open);
  if (leaves.length === 1) return leaves;
  return leaves
    .map((leaf) => ({ ...leaf, from: Math.max(leaf.from, 0), to: Math.min(leaf.to, 1) }))
    .filter(({ from, to }) => from <= to);
}

// Finds what is solid between the two eyes of a stereo pair.

import { runsAlongY } from '../../render/level/blocks.ts';
import { levelOf } from '../../render/level/level.ts';
import { boxProblem, tileAt, tileIndexAt, tileTitle } from '../../render/model/layout.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { panelAt } from '../../scene/view/panel-point.ts';
import type { Point } from './turn.ts';

/** The name of a box or panel on the line from a frame's eye to a point at the same height. Neither may be in a box. */
export function solidBetween(scene: Scene, state: FrameState, right: Point): string | undefined {
  const left = state.pose;
  // A box fills its cell, so the line between the eyes can enter one only at a grid line.
  const crossings = [...gridCrossings(scene, left, right, 'x'), ...gridCrossings(scene, left, right, 'y')];
  for (const { x, y } of crossings) {
    const box = boxProblem(scene, x, y, left.z);
    if (box) return box.name;
  }
  for (const { x, y } of [left, ...crossings]) {
    // A point on a grid line touches the cells on both sides of it.
    for (let j = Math.ceil(y) - 1; j <= y; j++) {
      for (let i = Math.ceil(x) - 1; i <= x; i++) {
        if (crossesPanel(scene, state, right, i, j))
          return `the panel of cell (${i}, ${j}), ${tileTitle(tileAt(scene, i, j))}`;
      }
    }
  }
  return undefined;
}

/** Where a line meets those grid lines of the map on which `axis` is a whole number. */
function gridCrossings({ grid }: Scene, from: Point, to: Point, axis: 'x' | 'y'): Point[] {
  if (from[axis] === to[axis]) return [];
  const first = Math.max(Math.ceil(Math.min(from[axis], to[axis])), 0);
  const last = Math.min(Math.max(from[axis], to[axis]), axis === 'x' ? grid.width : grid.height);
  const points: Point[] = [];
  for (let line = first; line <= last; line++) points.push(pointAt(from, to, axis, line));
  return points;
}

/** The point of a line at which `axis` has this value. */
function pointAt(from: Point, to: Point, axis: 'x' | 'y', value: number): Point {
  const share = (value - from[axis]) / (to[axis] - from[axis]);
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y), [axis]: value };
}

/** Whether the line from the eye to a point meets a solid texel of the panel of cell (i, j), as it is in this frame. */
function crossesPanel(scene: Scene, state: FrameState, to: Point, i: number, j: number): boolean {
  const from = state.pose;
  const level = levelOf(scene);
  const { panel } = level.blocks[tileIndexAt(scene.grid, i, j)];
  if (!panel) return false;
  const isAlongY = runsAlongY(level, panel, i, j);
  const [across, along] = isAlongY ? (['x', 'y'] as const) : (['y', 'x'] as const);
  const corner = { x: i, y: j };
  const plane = corner[across] + panel.offset;
  if ((from[across] - plane) * (to[across] - plane) >= 0) return false;
  const u = pointAt(from, to, across, plane)[along] - corner[along];
  return panelAt(scene, state, { i, j, isAlongY, u, z: from.z }) === 'solid';
}

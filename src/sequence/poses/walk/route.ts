// The route of a walk: the shortest chain of cells, straightened across open floor.

import type { Fault } from '../../../base/errors.ts';
import { length } from '../../../base/math/trig.ts';
import { rounded } from '../../../base/words.ts';
import { isOnMap, tileAt, tileTitle } from '../../../render/model/layout.ts';
import { type Moment, shownSprites } from '../../../render/model/motion.ts';
import type { Scene } from '../../../render/model/scene.ts';
import { cellOf, footingAt, type Ground, isFencedOff, middleOf } from '../../../scene/view/ground.ts';
import type { Point } from '../turn.ts';
import { flood, traceBack } from './flood.ts';

/** Half the side of the square that must be free round each point of a short cut, and round an exact goal. */
const MARGIN = 0.45;
const GOAL_MARGIN = 0.25;
const PROBE_SPACING = 0.5;

/**
 * The corners of the route, from start to goal. There is one in each cell with a panel, and on each side of a step. A
 * walker who is already at the goal gets only the start. If there is no route, this returns the reason. Sprites are
 * avoided where they stand when the walker sets off.
 */
export function routeCorners(
  scene: Scene,
  ground: Ground,
  start: Point,
  target: Point,
  moment: Moment,
): Point[] | Fault {
  const problem = goalProblem(scene, ground, target);
  if (problem)
    return {
      code: 'no-route',
      cause: problem,
      remedy: 'Choose a point in an open cell: x counts columns and y rows, from 0.',
    };

  const last = cellOf(ground, target);
  const clutter = clutterOf(scene, ground, moment);
  const marks = flood(ground, start, { goal: last, clutter });
  if (marks[last] === 0) {
    const { x, y } = nearestReached(ground, marks, target) ?? start;
    return {
      code: 'no-route',
      cause: `the nearest that the player can come is ${x},${y}`,
      remedy: `A walk does not pass walls, void, steps of more than ${rounded(ground.step, 3)}, ceilings too low for an eye height of ${rounded(ground.eye, 3)}, or panels that are not doors. To open a panel, give it door: true.`,
    };
  }

  const isFree = (x: number, y: number, floor: number, berth: number): boolean => {
    for (let j = Math.floor(y - berth); j <= y + berth; j++) {
      for (let i = Math.floor(x - berth); i <= x + berth; i++) {
        const footing = footingAt(ground, i, j);
        if (!footing.isWalkable || footing.panel || footing.floor !== floor) return false;
        if (clutter.size > 0 && clutter.has(j * ground.grid.width + i)) return false;
      }
    }
    return true;
  };
  const floorAt = ({ x, y }: Point): number => footingAt(ground, x, y).floor;
  const goal = isFree(target.x, target.y, floorAt(target), GOAL_MARGIN) ? target : middleOf(ground, last);
  if ([goal, target].some(({ x, y }) => length(x - start.x, y - start.y) < 1e-6)) return [start];

  const cells = traceBack(ground, marks, start, last);
  const end = Math.max(1, cells.length - 1);
  const pointAt = (index: number): Point =>
    index === 0 ? start : index === end ? goal : middleOf(ground, cells[index]);
  const isInSight = (from: Point, to: Point): boolean => {
    const [east, south, floor] = [from.x - to.x, from.y - to.y, floorAt(from)];
    const probes = Math.ceil(length(east, south) / PROBE_SPACING);
    for (let probe = 0; probe <= probes; probe++) {
      if (!isFree(to.x + (east * probe) / probes, to.y + (south * probe) / probes, floor, MARGIN))
        return false;
    }
    return true;
  };
  const corners = [start];
  for (let at = 0; at < end; corners.push(pointAt(at))) {
    const from = pointAt(at);
    at = furthest(at + 1, end, (index) => isInSight(from, pointAt(index)));
  }
  return corners;
}

/** A distant index at which `holds` is true, found by doubling and then halving the stride from `first`. */
function furthest(first: number, last: number, holds: (index: number) => boolean): number {
  let [found, stride] = [first, 1];
  for (; found + stride <= last && holds(found + stride); stride *= 2) found += stride;
  for (stride >>= 1; stride > 0; stride >>= 1) {
    if (found + stride <= last && holds(found + stride)) found += stride;
  }
  return found;
}

function goalProblem(scene: Scene, ground: Ground, goal: Point): string | undefined {
  if (!isOnMap(scene, goal.x, goal.y)) return `it is off the ${scene.grid.width}×${scene.grid.height} map`;
  const [i, j] = [Math.floor(goal.x), Math.floor(goal.y)];
  const tile = tileAt(scene, i, j);
  const cell = `cell (${i}, ${j}), ${tileTitle(tile)},`;
  if (tile === scene.tiles[0]) return `cell (${i}, ${j}) is void`;
  if (tile.height >= scene.wallHeight) return `${cell} is a wall`;
  if (!footingAt(ground, i, j).isWalkable) return `${cell} has too low a ceiling`;
  return isFencedOff(ground, goal) ? `${cell} holds a panel that is not a door` : undefined;
}

/** The cells in which a sprite stands in the walker's way, rather than lying flat or hanging overhead. */
function clutterOf(scene: Scene, ground: Ground, moment: Moment): Set<number> {
  const cells = new Set<number>();
  for (const { x, y, z, height } of shownSprites(scene, moment)) {
    const { floor } = footingAt(ground, x, y);
    if (isOnMap(scene, x, y) && z <= floor + ground.eye && z + height > floor + ground.eye / 2) {
      cells.add(cellOf(ground, { x, y }));
    }
  }
  return cells;
}

function nearestReached(ground: Ground, marks: Uint8Array, goal: Point): Point | undefined {
  let nearest: Point | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (let cell = 0; cell < marks.length; cell++) {
    if (marks[cell] === 0) continue;
    const middle = middleOf(ground, cell);
    const distance = length(middle.x - goal.x, middle.y - goal.y);
    if (distance < least) [nearest, least] = [middle, distance];
  }
  return nearest;
}

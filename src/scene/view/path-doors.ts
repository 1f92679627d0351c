// The doors that a path opens. As on a walk, each opens ahead of the camera and closes behind it, by the distance between
// them along the way.

import { clamp } from '../../base/math/clamp.ts';
import { lastAtMost } from '../../base/math/lists.ts';
import { valueAt } from '../../base/math/track.ts';
import { length } from '../../base/math/trig.ts';
import type { Terrain } from '../../render/level/blocks.ts';
import { DOOR_FAR, type DoorCell, doorBeside, doorOpening, gateAt } from './doors.ts';
import { type Ground, WALKER_RADIUS } from './ground.ts';
import { type Course, type Crossing, crossingsOf } from './path-crossings.ts';

/** How far the camera has come at each of many moments. */
interface Odometer {
  readonly times: Float64Array;
  readonly distances: Float64Array;
}

export interface PathDoors {
  readonly odometer: Odometer;
  /** For each time that the camera passes a door, in order: how far it has come, and what opens. */
  readonly distances: Float64Array;
  readonly cells: readonly (readonly DoorCell[])[];
  readonly isLoop: boolean;
}

/** A curve is measured in straight pieces of about this length, and a leg has at most this many. */
const [PIECE, MOST_PIECES] = [0.25, 32];

/** Undefined if the camera passes no door. A loop's course ends where it began. */
export function planDoors(
  terrain: Terrain,
  ground: Ground,
  course: Course,
  isLoop: boolean,
): PathDoors | undefined {
  if (!ground.hasDoors) return undefined;
  const passed = crossingsOf(terrain, course)
    .map((crossing) => ({ seconds: crossing.seconds, cells: cellsOpenedAt(ground, crossing) }))
    .filter(({ cells }) => cells.length > 0);
  if (passed.length === 0) return undefined;
  const odometer = measure(course);
  const distances = passed.map(({ seconds }) => distanceAt(odometer, course, seconds));
  const lap = odometer.distances[odometer.distances.length - 1];
  const laps = isLoop ? [-lap, 0, lap] : [0];
  return {
    odometer,
    distances: Float64Array.from(laps.flatMap((shift) => distances.map((distance) => distance + shift))),
    cells: laps.flatMap(() => passed.map(({ cells }) => cells)),
    isLoop,
  };
}

/** The doors that are further open than their tiles say, by cell. */
export function doorsAt(doors: PathDoors, course: Course, seconds: number): Map<number, number> {
  const { odometer, distances, cells, isLoop } = doors;
  const along = distanceAt(odometer, course, seconds);
  const openings = new Map<number, number>();
  for (let door = lastAtMost(distances, along - DOOR_FAR); distances[door] < along + DOOR_FAR; door++) {
    const ahead = distances[door] - along;
    // A door that is near the start is shut there, and so has a shorter way in which to open.
    const isNearStart = !isLoop && ahead > 0 && distances[door] < DOOR_FAR;
    const opening = doorOpening(isNearStart ? DOOR_FAR * (ahead / distances[door]) : Math.abs(ahead));
    for (const { cell, open } of cells[door])
      if (opening > (openings.get(cell) ?? open)) openings.set(cell, opening);
  }
  return openings;
}

/** A whole gate opens. Of a wall of doors, only those open that the camera would brush. */
function cellsOpenedAt(ground: Ground, { i, j, u }: Crossing): DoorCell[] {
  const edges = [u - WALKER_RADIUS, u + WALKER_RADIUS];
  return gateAt(ground, i, j) ?? edges.flatMap((edge) => doorBeside(ground, i, j, Math.floor(edge)) ?? []);
}

function measure(course: Course): Odometer {
  const knots = course.x.times;
  const [times, distances] = [[knots[0]], [0]];
  for (let knot = 1; knot < knots.length; knot++) {
    const [from, to] = [knots[knot - 1], knots[knot]];
    const pieces = course.x.slopes ? clamp(Math.ceil(chord(course, from, to) / PIECE), 1, MOST_PIECES) : 1;
    for (let left = pieces - 1; left >= 0; left--) {
      const [last, time] = [times.length - 1, to - (left * (to - from)) / pieces];
      distances.push(distances[last] + chord(course, times[last], time));
      times.push(time);
    }
  }
  return { times: Float64Array.from(times), distances: Float64Array.from(distances) };
}

function distanceAt({ times, distances }: Odometer, course: Course, seconds: number): number {
  const last = lastAtMost(times, seconds);
  return distances[last] + chord(course, times[last], seconds);
}

/** The straight distance on the map between the camera's places at two moments. */
function chord({ x, y }: Course, from: number, to: number): number {
  return length(valueAt(x, to) - valueAt(x, from), valueAt(y, to) - valueAt(y, from));
}

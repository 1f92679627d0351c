// A walk has a leg for each goal. In each, the player turns to face the route, sets off, and comes to rest at its end.

import { GridcastError } from '../../../base/errors.ts';
import { clamp } from '../../../base/math/clamp.ts';
import { lastAtMost } from '../../../base/math/lists.ts';
import { type Track, valueAt } from '../../../base/math/track.ts';
import { atan2, length, shortTurn } from '../../../base/math/trig.ts';
import type { FrameState, Scene } from '../../../render/model/scene.ts';
import { DOOR_FAR, doorOpening, doorsOpenedWith, ownOpening, smoothStep } from '../../../scene/view/doors.ts';
import { footingAt, type Ground, surveyGround } from '../../../scene/view/ground.ts';
import { type Pace, type Timing, timingOf } from '../timing.ts';
import type { Point } from '../turn.ts';
import { routeCorners } from './route.ts';

/** The route. Its tracks go by distance along it, in place of time. */
interface Line {
  readonly x: Track;
  readonly y: Track;
  readonly floor: Track;
  readonly distance: number;
}

export interface Walk extends Timing {
  readonly kind: 'walk';
  readonly start: FrameState;
  readonly legs: readonly Leg[];
}

interface Leg {
  /** Where the leg before ended, with the doors that it held open. */
  readonly start: FrameState;
  /** When the leg starts, in seconds from the start of the walk, and how long it lasts. */
  readonly after: number;
  readonly seconds: number;
  readonly ground: Ground;
  readonly line: Line;
  /** The doors on the way, in order. */
  readonly doors: { readonly distances: Float64Array; readonly cells: Float64Array };
  /** In tiles a second. */
  readonly speed: number;
  /** `lead` is the seconds spent turning on the spot. `ease` is those spent speeding up, and again slowing down. */
  readonly lead: number;
  readonly ease: number;
}

const DEGREES_A_SECOND = 90;
const EASE_SECONDS = 0.5;
const DOOR_SECONDS = 0.75;
/**
 * The camera's position is the route averaged over this distance in each direction, which rounds off corners and
 * steps.
 */
const SMOOTHING = 0.5;
const SMOOTHING_SAMPLES = 8;
/** The camera faces along the chord between the points at these distances along the route. */
const [LOOK_FROM, LOOK_TO] = [-0.5, 1];

const ALREADY_THERE = {
  code: 'no-route',
  cause: 'the player is there already',
  remedy: 'Choose another point, or start from another pose.',
};

export function planWalk(
  scene: Scene,
  start: FrameState,
  goals: readonly Point[],
  speed: number,
  pace: Pace,
): Walk {
  const ground = surveyGround(scene, start.pose);
  const legs: Leg[] = [];
  let [from, seconds] = [start, 0];
  for (const goal of goals) {
    const leg = { ...planLeg(scene, ground, from, goal, speed), after: seconds };
    legs.push(leg);
    seconds += leg.seconds;
    from = legViewAt(leg, leg.seconds, (start.time ?? 0) + seconds);
  }
  return { kind: 'walk', start, ...timingOf(seconds, false, pace), legs };
}

function planLeg(
  scene: Scene,
  ground: Ground,
  start: FrameState,
  goal: Point,
  speed: number,
): Omit<Leg, 'after'> {
  const corners = routeCorners(scene, ground, start.pose, goal, start);
  if (!Array.isArray(corners) || corners.length === 1) {
    const { cause, remedy } = Array.isArray(corners) ? ALREADY_THERE : corners;
    throw new GridcastError({
      file: scene.file,
      code: 'no-route',
      cause: `there is no way to ${goal.x},${goal.y}: ${cause}`,
      remedy,
    });
  }
  const column = (pick: (corner: Point, index: number) => number): Float64Array =>
    Float64Array.from(corners.map(pick));
  let distance = 0;
  const times = column(({ x, y }, index) => {
    if (index > 0) distance += length(x - corners[index - 1].x, y - corners[index - 1].y);
    return distance;
  });
  const line = {
    x: { times, values: column(({ x }) => x) },
    y: { times, values: column(({ y }) => y) },
    floor: { times, values: column(({ x, y }) => footingAt(ground, x, y).floor) },
    distance,
  };
  const atDoors = corners.flatMap((corner, index) =>
    doorCellsAt(ground, corner).map((cell) => ({ cell, distance: times[index] })),
  );
  const doors = {
    distances: Float64Array.from(atDoors.map(({ distance }) => distance)),
    cells: Float64Array.from(atDoors.map(({ cell }) => cell)),
  };
  const turn = Math.abs(shortTurn(start.pose.angle % 360, headingAt(line, 0)));
  const movesDoors = start.doors !== undefined || doors.distances[0] < DOOR_FAR;
  const lead = Math.max(turn / DEGREES_A_SECOND, movesDoors ? DOOR_SECONDS : 0);
  const ease = Math.min(EASE_SECONDS, distance / speed);
  return { start, seconds: lead + distance / speed + ease, ground, line, doors, speed, lead, ease };
}

/** The doors that open for a walker at this point. */
function doorCellsAt(ground: Ground, point: Point): number[] {
  const { panel } = footingAt(ground, point.x, point.y);
  return panel?.passage === 'door' ? doorsOpenedWith(ground, Math.floor(point.x), Math.floor(point.y)) : [];
}

/** The view some seconds after the start. */
export function walkStateAt({ start, legs }: Walk, seconds: number): FrameState {
  const leg = legs.findLast(({ after }) => after <= seconds) ?? legs[0];
  return legViewAt(leg, seconds - leg.after, (start.time ?? 0) + seconds);
}

function legViewAt(leg: Leg, seconds: number, time: number): FrameState {
  const { start, line, lead } = leg;
  const along = distanceAt(leg, seconds);
  const readiness = seconds < lead ? smoothStep(seconds / lead) : 1;
  const doors = doorsAt(leg, along, readiness, time);
  const heading = headingAt(line, along);
  const facing = start.pose.angle % 360;
  const pose =
    along === 0
      ? { ...start.pose, angle: facing + readiness * shortTurn(facing, heading) }
      : {
          x: smoothedAt(line, line.x, along),
          y: smoothedAt(line, line.y, along),
          z: smoothedAt(line, line.floor, along) + leg.ground.eye,
          angle: heading,
          pitch: start.pose.pitch,
        };
  return { camera: start.camera, pose, time, ...(doors.size > 0 && { doors }) };
}

function distanceAt({ line, speed, lead, ease, seconds: whole }: Leg, seconds: number): number {
  const [gone, left] = [Math.max(0, seconds - lead), Math.max(0, whole - seconds)];
  if (gone < ease) return (speed * gone * gone) / (2 * ease);
  return left < ease ? line.distance - (speed * left * left) / (2 * ease) : speed * (gone - ease / 2);
}

function smoothedAt({ distance }: Line, track: Track, along: number): number {
  const reach = clamp(Math.min(along, distance - along), 0, SMOOTHING);
  const middle = valueAt(track, along);
  let sum = 0;
  for (let sample = 0.5; sample < SMOOTHING_SAMPLES; sample++) {
    const offset = (reach * sample) / SMOOTHING_SAMPLES;
    sum += valueAt(track, along - offset) + valueAt(track, along + offset) - 2 * middle;
  }
  return middle + sum / (2 * SMOOTHING_SAMPLES);
}

function headingAt(line: Line, along: number): number {
  const change = (track: Track): number =>
    smoothedAt(line, track, along + LOOK_TO) - smoothedAt(line, track, along + LOOK_FROM);
  return atan2(-change(line.y), change(line.x));
}

/** Doors open ahead and close behind, so a state lists only the nearest few. None is less open than its tile says. */
function doorsAt(
  { start, doors, ground }: Leg,
  along: number,
  readiness: number,
  time: number,
): Map<number, number> {
  const { distances, cells } = doors;
  const openings = new Map<number, number>();
  // While the player turns, the doors go from where the leg before left them to where this one wants them.
  if (readiness < 1) for (const [cell, open] of start.doors ?? []) openings.set(cell, (1 - readiness) * open);
  for (let door = lastAtMost(distances, along - DOOR_FAR); distances[door] < along + DOOR_FAR; door++) {
    const opening = doorOpening(Math.abs(distances[door] - along));
    if (opening === 0) continue;
    const before = (1 - readiness) * (start.doors?.get(cells[door]) ?? 0);
    // A route may pass through two cells of one gate.
    const earlier = openings.get(cells[door]) ?? 0;
    openings.set(cells[door], clamp(before + readiness * opening, earlier, 1));
  }
  for (const [cell, open] of openings) openings.set(cell, Math.max(open, ownOpening(ground, cell, time)));
  return openings;
}

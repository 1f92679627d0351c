// One step of a walker who is steered freely: it slides along what stops it, and doors open as it comes near.

import { clamp } from '../../../base/math/clamp.ts';
import { length } from '../../../base/math/trig.ts';
import type { FrameState } from '../../../render/model/scene.ts';
import { DOOR_FAR, doorOpening, doorsOpenedWith, isDoorAt, ownOpening } from '../../../scene/view/doors.ts';
import {
  BODY,
  canStep,
  footingAt,
  type Ground,
  panelRunsAlongY,
  WALKER_RADIUS,
} from '../../../scene/view/ground.ts';
import type { Point } from '../turn.ts';

/** A longer move is made in parts, so that it follows the way round a corner. */
const LONGEST_PART = 0.125;
const ROUNDING = 1e-12;

/**
 * The state after a move of `by` tiles east and south. The camera keeps its height above the ground, and `doors` are those
 * that the walker holds open at the state's time. Sprites stop nobody.
 */
export function stepWalker(ground: Ground, state: FrameState, by: Point): FrameState {
  const { doors: _, ...rest } = state;
  const parts = Math.ceil(length(by.x, by.y) / LONGEST_PART);
  let at: Point = state.pose;
  for (let part = 0; part < parts; part++) at = slide(ground, at, by.x / parts, by.y / parts);
  const z = footingAt(ground, at.x, at.y).floor + ground.eye;
  const doors = doorsNear(ground, at, state.time ?? 0);
  return { ...rest, pose: { ...state.pose, x: at.x, y: at.y, z }, ...(doors.size > 0 && { doors }) };
}

/** Something in the way: the direction that leads straight away from it, and how much nearer the walker may come. */
interface Contact {
  readonly east: number;
  readonly south: number;
  readonly room: number;
}

/** Each obstacle is convex, so it lies wholly behind the line that touches its nearest point. A move stops at those lines. */
function slide(ground: Ground, from: Point, east: number, south: number): Point {
  const contacts = contactsAt(ground, from);
  const overshoot = (contact: Contact): number =>
    -(east * contact.east + south * contact.south) - contact.room;
  for (const contact of contacts) {
    const excess = Math.max(0, overshoot(contact));
    east += excess * contact.east;
    south += excess * contact.south;
  }
  // Wedged between two things, it has slid off one and into the other.
  if (contacts.some((contact) => overshoot(contact) > ROUNDING)) return from;
  const to = { x: from.x + east, y: from.y + south };
  return canStep(ground, footingAt(ground, from.x, from.y), footingAt(ground, to.x, to.y)) ? to : from;
}

type Edges = Readonly<Record<'left' | 'top' | 'right' | 'bottom', number>>;

/** Nearest first. */
function contactsAt(ground: Ground, { x, y }: Point): Contact[] {
  const reach = WALKER_RADIUS + LONGEST_PART;
  const own = footingAt(ground, x, y);
  const contacts: (Contact & Edges & { distance: number })[] = [];
  const addRectangle = (left: number, top: number, right: number, bottom: number): void => {
    const east = x - clamp(x, left, right);
    const south = y - clamp(y, top, bottom);
    const distance = length(east, south);
    if (distance === 0 || distance >= reach) return;
    const room = Math.max(0, distance - WALKER_RADIUS);
    contacts.push({
      east: east / distance,
      south: south / distance,
      room,
      distance,
      left,
      top,
      right,
      bottom,
    });
  };
  for (let j = Math.floor(y - reach); j <= y + reach; j++) {
    for (let i = Math.floor(x - reach); i <= x + reach; i++) {
      const footing = footingAt(ground, i, j);
      const { panel } = footing;
      if (!canStep(ground, own, footing)) addRectangle(i, j, i + 1, j + 1);
      else if (panel && panel.passage !== 'door') {
        const isAlongY = panelRunsAlongY(ground, panel, { x: i, y: j });
        for (const [from, to] of panel.passage === 'barrier' ? WHOLE_PANEL : ARCHWAY_POSTS) {
          if (isAlongY) addRectangle(i + panel.offset, j + from, i + panel.offset, j + to);
          else addRectangle(i + from, j + panel.offset, i + to, j + panel.offset);
        }
      }
    }
  }
  contacts.sort((a, b) => a.distance - b.distance);
  // The next cell along a wall lies behind the wall's own line, and its corner must not trip the walker.
  return contacts.filter(
    ({ left, top, right, bottom }, index) =>
      !contacts.slice(0, index).some(({ east, south, distance }) => {
        const furthestOut = ((east > 0 ? right : left) - x) * east + ((south > 0 ? bottom : top) - y) * south;
        return furthestOut <= ROUNDING - distance;
      }),
  );
}

const WHOLE_PANEL = [[0, 1]];
/** These keep the camera within the part of an archway that is known to be clear. */
const ARCHWAY_POSTS = [
  [0, BODY.left - WALKER_RADIUS],
  [BODY.right + WALKER_RADIUS, 1],
];

/** The doors that the walker opens further than their tiles already do. */
function doorsNear(ground: Ground, { x, y }: Point, time: number): Map<number, number> {
  const doors = new Map<number, number>();
  if (!ground.hasDoors) return doors;
  for (let j = Math.floor(y - DOOR_FAR); j <= y + DOOR_FAR; j++) {
    for (let i = Math.floor(x - DOOR_FAR); i <= x + DOOR_FAR; i++) {
      if (!isDoorAt(ground, i, j)) continue;
      const open = doorOpening(length(i + 0.5 - x, j + 0.5 - y));
      for (const cell of doorsOpenedWith(ground, i, j))
        if (open > (doors.get(cell) ?? ownOpening(ground, cell, time))) doors.set(cell, open);
    }
  }
  return doors;
}

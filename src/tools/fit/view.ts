// The five numbers that a fit looks for, and the moves that a search makes among them.

import type { Size } from '../../base/bitmap.ts';
import { clamp } from '../../base/math/clamp.ts';
import { atan2, cos, length, shortTurn, sin } from '../../base/math/trig.ts';
import { groundAt } from '../../render/model/layout.ts';
import type { FrameState, Lens, Scene } from '../../render/model/scene.ts';
import { EYE_ABOVE_GROUND, eyeProblem } from '../../scene/view/eye.ts';

/** The two fields of view, as the tangents of their halves. `across` is the length of the camera plane in tutorials. */
export interface Spread {
  readonly across: number;
  readonly up: number;
}

export interface MapPose {
  readonly x: number;
  readonly y: number;
  readonly angle: number;
}

export type View = MapPose & Spread;

/** What stays the same throughout a search. */
export interface SearchContext {
  readonly scene: Scene;
  /** Its camera has the screenshot's size. Its lens is the one expected, and its pitch and time are kept. */
  readonly state: FrameState;
  /** The eye height, if it does not follow the ground. */
  readonly z?: number;
}

const [NARROWEST, WIDEST] = [0.1, 4];

/** Steps are in tiles and degrees. `widen` and `heighten` are shares of the spread. */
export function moved(view: View, ahead: number, right: number, turn: number, widen = 0, heighten = 0): View {
  const [c, s] = [cos(view.angle), sin(view.angle)];
  return {
    x: view.x + ahead * c + right * s,
    y: view.y - ahead * s + right * c,
    angle: view.angle + turn,
    across: clamp(view.across * (1 + widen), NARROWEST, WIDEST),
    up: clamp(view.up * (1 + heighten), NARROWEST, WIDEST),
  };
}

export function isNear(one: MapPose, other: MapPose, tiles: number, degrees: number): boolean {
  return (
    length(one.x - other.x, one.y - other.y) <= tiles &&
    Math.abs(shortTurn(one.angle, other.angle)) <= degrees
  );
}

export function canStandAt({ scene, z }: SearchContext, { x, y }: Pick<MapPose, 'x' | 'y'>): boolean {
  return Number.isFinite(x + y) && !eyeProblem(scene, { x, y, z });
}

export function frameStateFor(
  { scene, state, z }: SearchContext,
  view: View,
  lens: Lens,
  size: Size = state.camera,
): FrameState {
  const { x, y, angle, across, up } = view;
  const { width, height } = size;
  return {
    ...state,
    pose: { x, y, angle, z: z ?? groundAt(scene, x, y) + EYE_ABOVE_GROUND, pitch: state.pose.pitch },
    camera: {
      ...state.camera,
      width,
      height,
      lens,
      fov: 2 * atan2(across, 1),
      verticalFov: 2 * atan2(up, 1),
    },
  };
}

/**
 * Where a raycaster starts if it forgets to add 0.5, kept just clear of any wall. Only for a start in the middle of a
 * cell.
 */
export function cornerOf<Place extends MapPose>(start: Place): Place | undefined {
  const inset = 0.5 - 1 / 10_000;
  if (start.x % 1 !== 0.5 || start.y % 1 !== 0.5) return undefined;
  return { ...start, x: start.x - inset, y: start.y - inset };
}

// What a program needs in order to move about a scene.

import * as z from 'zod/mini';
import { GridcastError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { ACTIONS, type Action, Agent as Walker } from '../datasets/episodes/agent.ts';
import {
  mazeToSplit,
  type Split,
  splitOfMaze,
  splittableMaze,
  worldSeed,
} from '../datasets/episodes/splits.ts';
import { EPISODES, RANDOM_POSES } from '../options/table.ts';
import type { FrameState, Player, Pose, Scene } from '../render/model/scene.ts';
import { playerSchema } from '../scene/schema/scene.ts';
import { expecting, oneOf, seed, wholeBetween } from '../scene/schema/values.ts';
import type { Changes } from '../scene/view/changes.ts';
import { namedDoors } from '../scene/view/doors.ts';
import { eyeHeight, eyeProblem } from '../scene/view/eye.ts';
import { surveyGround } from '../scene/view/ground.ts';
import { resolveState, type ViewOverrides } from '../scene/view/view.ts';
import { cameraToWorld, intrinsicsOf } from '../sequence/poses/pinhole.ts';
import { planRandomPoses, randomState, type Variety } from '../sequence/poses/random.ts';
import type { Point } from '../sequence/poses/turn.ts';
import { type Cell, describeTile } from '../sequence/poses/walk/cell.ts';
import { routeCorners } from '../sequence/poses/walk/route.ts';
import { checkOptions, checkScene, checkValue } from './arguments.ts';
import { checkedState, FRAME_OPTIONS } from './frames.ts';
import { schemasFor } from './schemas.ts';

/** The map's rows, so that the cell at a point is `cells[Math.floor(y)][Math.floor(x)]`. */
export function mapCells(scene: Scene): Cell[][] {
  checkScene('mapCells', scene);
  const { width, height, cells } = scene.grid;
  // Cells of one tile share an object.
  const byTile = scene.tiles.map((tile) => Object.freeze(describeTile(scene, tile)));
  return Array.from({ length: height }, (_, j) =>
    Array.from(cells.subarray(j * width, (j + 1) * width), (tile) => byTile[tile]),
  );
}

/** A point, which may be a whole pose. */
type Standpoint = Pick<Player, 'x' | 'y'> & Partial<Pose>;
const pointSchema = expecting('a point, such as { x: 1.5, y: 1.5 }', z.strictObject(playerSchema.shape));

/** Whether `render` would take this as its pose. `z` defaults to that of the scene's player. Panels and sprites block nothing. */
export function canStand(scene: Scene, point: Standpoint): boolean {
  checkScene('canStand', scene);
  checkValue(pointSchema, point, 'point');
  return !eyeProblem(scene, { x: point.x, y: point.y, z: point.z ?? scene.player.z });
}

/**
 * The corners of the line that a walk takes, from `from` to `to`. Returns undefined if there is no route.
 * A goal close to a wall or a sprite is moved to the centre of its cell.
 */
export function findRoute(scene: Scene, from: Standpoint, to: Standpoint): Point[] | undefined {
  checkScene('findRoute', scene);
  checkValue(pointSchema, from, 'from');
  checkValue(pointSchema, to, 'to');
  const eye = { x: from.x, y: from.y, z: from.z ?? scene.player.z };
  const problem = eyeProblem(scene, eye);
  if (problem) throw new GridcastError({ file: scene.file, ...problem });
  const ground = surveyGround(scene, { ...eye, z: eyeHeight(scene, eye) });
  const corners = routeCorners(scene, ground, eye, to, { time: scene.time });
  return Array.isArray(corners) ? corners.map(({ x, y }) => ({ x, y })) : undefined;
}

/**
 * `shot` and `pose` give the start, from which the cells must be reachable, and the eye's height and pitch.
 * `camera` gives the view that `keepClear` judges.
 */
export interface RandomOptions extends Pick<ViewOverrides, 'shot' | 'pose' | 'camera'>, Variety {
  /** By default, 0. It picks only the poses, so vary it along with the scene's seed. */
  readonly seed?: number;
}

const RANDOM_OPTIONS = { seed, shot: null, pose: null, camera: null, ...schemasFor(RANDOM_POSES) };
const poseCount = wholeBetween(0, LIMITS.poses);

/** Poses drawn evenly from the cells that the player can reach. A longer list begins with a shorter one. */
export function randomPoses(scene: Scene, count: number, options: RandomOptions = {}): Pose[] {
  checkScene('randomPoses', scene);
  checkValue(poseCount, count, 'count');
  checkOptions('randomPoses', options, RANDOM_OPTIONS);
  const poses = planRandomPoses(scene, resolveState(scene, options), count, options.seed ?? 0, options);
  return Array.from({ length: count }, (_, index) => randomState(poses, index).pose);
}

/**
 * Where an agent is, and the doors that it holds open. These are options of `render`.
 * As a `ListedPose`, it is `{ ...view.pose, time: view.time, doors: view.doors }`.
 */
export interface AgentView {
  readonly pose: Pose;
  readonly time: number;
  readonly doors: Readonly<Record<string, number>>;
}

export interface Agent {
  readonly view: AgentView;
  /** Takes an action, by its name or its number, and gives the new view. */
  step(action: Action | number): AgentView;
}

const actionSchema = expecting(
  `one of ${ACTIONS.join(', ')}, or its number from 0 to ${ACTIONS.length - 1}`,
  z.union([oneOf(ACTIONS), wholeBetween(0, ACTIONS.length - 1)]),
);

/** The agent of `gridcast episodes`. The same actions from the same start give the same views. */
export function createAgent(scene: Scene, start: Omit<ViewOverrides, 'camera'> = {}): Agent {
  checkScene('createAgent', scene);
  checkOptions('createAgent', start, { shot: null, pose: null, lookAt: null, time: null });
  const walker = new Walker(scene, resolveState(scene, start));
  const viewOf = ({ pose, time = 0, doors = new Map() }: FrameState): AgentView => ({
    pose: { ...pose },
    time,
    doors: namedDoors(scene.grid, doors),
  });
  return {
    get view() {
      return viewOf(walker.state);
    },
    step(action) {
      checkValue(actionSchema, action, 'action');
      return viewOf(walker.act(typeof action === 'number' ? ACTIONS[action] : action));
    },
  };
}

/** The flags of `gridcast episodes` that pick a set's worlds. */
export interface SplitOptions {
  readonly split?: Split;
  readonly seed?: number;
}

const SPLIT_OPTIONS = { ...schemasFor({ split: EPISODES.split }), seed };
const episodeIndex = wholeBetween(0, LIMITS.sequenceFrames);

/** The seed to load the scene with, for the world that `gridcast episodes` gives this episode. */
export function episodeSeed(scene: Scene, index: number, options: SplitOptions = {}): number {
  checkScene('episodeSeed', scene);
  checkValue(episodeIndex, index, 'index');
  checkOptions('episodeSeed', options, SPLIT_OPTIONS);
  const { split } = options;
  return worldSeed(split && splittableMaze(scene), { seed: options.seed ?? 0, split }, index);
}

/** The split that the scene's maze is in, with the seed that it was loaded with. */
export function splitOf(scene: Scene): Split {
  checkScene('splitOf', scene);
  return splitOfMaze(mazeToSplit(scene));
}

/** Each matrix is a list of rows. */
export interface CameraMatrices {
  readonly width: number;
  readonly height: number;
  /** [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], in pixels. */
  readonly intrinsics: number[][];
  /** 4×4. The world's y is the scene's −y, and the camera looks along its own −z. */
  readonly cameraToWorld: number[][];
}

/** The pinhole camera that `render` would draw with. It takes the same view, so an agent's will do. It needs the flat lens. */
export function cameraMatrices(scene: Scene, view: ViewOverrides & Changes = {}): CameraMatrices {
  const state = checkedState('cameraMatrices', scene, view, FRAME_OPTIONS);
  if (state.camera.lens !== 'flat')
    throw new GridcastError({
      code: 'no-camera-matrix',
      cause: `no matrix describes the ${state.camera.lens} lens`,
      remedy: 'Use the flat lens.',
    });
  const { w, h, fl_x, fl_y, cx, cy } = intrinsicsOf(state, 1);
  return {
    width: w,
    height: h,
    intrinsics: [
      [fl_x, 0, cx],
      [0, fl_y, cy],
      [0, 0, 1],
    ],
    // Adding 0 turns −0 into 0.
    cameraToWorld: cameraToWorld(state.pose).map((row) => row.map((value) => value + 0)),
  };
}

// Poses sampled uniformly from the cells that the player can reach.

import { GridcastError } from '../../base/errors.ts';
import { randomStream } from '../../base/math/random.ts';
import type { Values } from '../../options/option.ts';
import type { RANDOM_POSES } from '../../options/table.ts';
import type { FrameState, Pose, Scene } from '../../render/model/scene.ts';
import {
  canStep,
  footingAt,
  type Ground,
  isFencedOff,
  middleOf,
  pastPanel,
  surveyGround,
} from '../../scene/view/ground.ts';
import { markSprites, viewScore } from './clear-view.ts';
import type { Point } from './turn.ts';
import { flood } from './walk/flood.ts';

/** A minimum and a maximum. */
/** Options for random poses. By default, only the position and the angle vary. */
export interface Variety extends Values<typeof RANDOM_POSES> {}

export interface RandomPoses extends Omit<Variety, 'keepClear'> {
  readonly kind: 'random';
  readonly start: FrameState;
  readonly count: number;
  readonly seed: number;
  readonly ground: Ground;
  /** The reachable cells. */
  readonly cells: Uint32Array;
  /** Present with `keepClear`. */
  readonly spriteMarks?: Uint16Array;
}

/** The least distance from a wall, ledge or panel. Small enough that every reachable cell has room. */
export const CLEARANCE = 0.2;
const RANDOM_RANGE = 0x1_0000_0000;
/** The camera stays this far below a ceiling. */
const HEADROOM = 0.05;
/** If this many views are all poor, as in a tiny room, the best of them is used. */
const MOST_TRIES = 100;

export function planRandomPoses(
  scene: Scene,
  // A shot on the path may hold a door open, which has nothing to do with these views.
  { doors: _, ...start }: FrameState,
  count: number,
  seed: number,
  { pitchRange, heightRange, keepClear }: Variety = {},
): RandomPoses {
  const ground = surveyGround(scene, start.pose);
  const marks = flood(ground, start.pose);
  let reached = 0;
  for (let cell = 0; cell < marks.length; cell++) reached += isMarked(marks[cell]);
  if (reached === 0) {
    throw new GridcastError({
      file: scene.file,
      code: 'no-open-cell',
      cause: 'the player is closed in by a panel that is not a door, and can reach no cell',
      remedy: 'Start from another pose, or give the panel door: true.',
    });
  }
  const cells = new Uint32Array(reached);
  for (let cell = 0, next = 0; next < reached; cell++) {
    cells[next] = cell;
    next += isMarked(marks[cell]);
  }
  const spriteMarks = keepClear
    ? markSprites(scene, ground, start, heightRange ?? [ground.eye, ground.eye])
    : undefined;
  const roomy = heightRange ? cellsWithRoom(scene, ground, cells, heightRange[0]) : cells;
  return { kind: 'random', start, count, seed, ground, cells: roomy, pitchRange, heightRange, spriteMarks };
}

function cellsWithRoom(
  { file }: Scene,
  { grid, footings }: Ground,
  cells: Uint32Array,
  height: number,
): Uint32Array {
  const hasRoom = footings.map(({ floor, ceiling }) => floor + height <= ceiling - HEADROOM);
  const roomy = cells.filter((cell) => hasRoom[grid.cells[cell]]);
  if (roomy.length > 0) return roomy;
  throw new GridcastError({
    file,
    code: 'no-open-cell',
    cause: `no cell that the player can reach has room for an eye height of ${height}`,
    remedy: 'Lower the minimum of the height range.',
  });
}

/** 1 or 0, without a branch: over a large maze, branches cost more than the counting. */
function isMarked(mark: number): number {
  return (mark + 255) >> 8;
}

export function randomState(poses: RandomPoses, index: number): FrameState {
  const { start, seed, ground, spriteMarks } = poses;
  const random = randomStream(seed, index);
  if (!spriteMarks) return { ...start, pose: samplePose(poses, random) };
  let best = { pose: start.pose, score: -Infinity };
  for (let tries = 0; tries < MOST_TRIES && best.score < 1; tries++) {
    const pose = samplePose(poses, random);
    const score = viewScore(ground, spriteMarks, start.camera, pose);
    if (score > best.score) best = { pose, score };
  }
  return { ...start, pose: best.pose };
}

/** Pitch and height are sampled last, so that giving a range for them changes no position or angle. */
function samplePose(
  { start, ground, cells, pitchRange, heightRange }: RandomPoses,
  random: () => number,
): Pose {
  const between = (least: number, most: number): number => least + (most - least) * random();
  // 32 bits alone would favour some cells of a large map.
  const share = random() + Math.floor(random() * 0x10_0000) / 0x10_0000 / RANDOM_RANGE;
  const middle = middleOf(ground, cells[Math.floor(share * cells.length)]);
  const angle = 360 * random();
  for (;;) {
    const point = { x: middle.x - 0.5 + random(), y: middle.y - 0.5 + random() };
    if (!standsClear(ground, point)) continue;
    const { floor, ceiling } = footingAt(ground, point.x, point.y);
    const pitch = pitchRange ? between(...pitchRange) : start.pose.pitch;
    const eye = heightRange
      ? between(heightRange[0], Math.min(heightRange[1], ceiling - HEADROOM - floor))
      : ground.eye;
    return { x: point.x, y: point.y, z: floor + eye, angle, pitch };
  }
}

function standsClear(ground: Ground, point: Point): boolean {
  const { x, y } = point;
  const own = footingAt(ground, x, y);
  if (own.panel && (Math.abs(pastPanel(ground, own.panel, point)) < CLEARANCE || isFencedOff(ground, point)))
    return false;
  for (let j = Math.floor(y - CLEARANCE); j <= y + CLEARANCE; j++) {
    for (let i = Math.floor(x - CLEARANCE); i <= x + CLEARANCE; i++) {
      if (i === Math.floor(x) && j === Math.floor(y)) continue;
      const beside = footingAt(ground, i, j);
      if (beside.panel || !canStep(ground, own, beside)) return false;
    }
  }
  return true;
}

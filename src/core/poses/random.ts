// Poses drawn evenly from the cells that the player can reach.

import { GridcastError } from '../errors.ts';
import { randomStream } from '../math/random.ts';
import type { FrameState, Scene } from '../scene/scene.ts';
import type { Point } from './turn.ts';
import { flood } from './walk/flood.ts';
import {
  canStep,
  footingAt,
  type Ground,
  isFencedOff,
  middleOf,
  pastPanel,
  surveyGround,
} from './walk/ground.ts';

export interface RandomPoses {
  readonly kind: 'random';
  readonly start: FrameState;
  readonly count: number;
  readonly seed: number;
  readonly ground: Ground;
  /** The reachable cells. */
  readonly cells: Uint32Array;
}

/** The least distance from a wall, ledge or panel. Small enough that every reachable cell has room. */
const CLEARANCE = 0.2;
const ONE_DRAW = 0x1_0000_0000;

export function drawPoses(scene: Scene, start: FrameState, count: number, seed: number): RandomPoses {
  const ground = surveyGround(scene, start.pose);
  const marks = flood(ground, start.pose);
  let reached = 0;
  for (let cell = 0; cell < marks.length; cell++) reached += isMarked(marks[cell]);
  if (reached === 0) {
    throw new GridcastError({
      file: scene.file,
      cause: 'the player is shut in by a panel that is not a door, and can reach no cell',
      remedy: 'Start from another pose, or give the panel door: true.',
    });
  }
  const cells = new Uint32Array(reached);
  for (let cell = 0, next = 0; next < reached; cell++) {
    cells[next] = cell;
    next += isMarked(marks[cell]);
  }
  return { kind: 'random', start, count, seed, ground, cells };
}

/** 1 or 0, without a branch: over a large maze, branches cost more than the counting. */
function isMarked(mark: number): number {
  return (mark + 255) >> 8;
}

export function randomState({ start, seed, ground, cells }: RandomPoses, index: number): FrameState {
  const random = randomStream(seed, index);
  // 32 bits alone would favour some cells of a large map.
  const share = random() + Math.floor(random() * 0x10_0000) / 0x10_0000 / ONE_DRAW;
  const middle = middleOf(ground, cells[Math.floor(share * cells.length)]);
  const angle = 360 * random();
  for (;;) {
    const point = { x: middle.x - 0.5 + random(), y: middle.y - 0.5 + random() };
    if (!standsClear(ground, point)) continue;
    const z = footingAt(ground, point.x, point.y).floor + ground.eye;
    return { ...start, pose: { x: point.x, y: point.y, z, angle, pitch: start.pose.pitch } };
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

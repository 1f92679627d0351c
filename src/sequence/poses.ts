// Turns the `poses` option of the API, or the equivalent flags, into a pose source.

import { quote } from '../base/words.ts';
import { MOVEMENT, SEQUENCE, TURN } from '../options/table.ts';
import type { Scene } from '../render/model/scene.ts';
import { resolveState } from '../scene/view/view.ts';
import { listPoses } from './pose-files/read.ts';
import { PoseTable } from './pose-files/table.ts';
import { orbit } from './poses/orbit.ts';
import { followPath } from './poses/path.ts';
import { planRandomPoses, type Variety } from './poses/random.ts';
import type { PoseSource } from './poses/source.ts';
import type { Point } from './poses/turn.ts';
import { planWalk } from './poses/walk/walk.ts';

/** Anything that is omitted comes from the scene's own view. */
export interface ListedPose extends Point {
  readonly z?: number;
  readonly angle?: number;
  readonly pitch?: number;
  readonly fov?: number;
  /** Seconds after the scene's own time. By default, the frame's number divided by `fps`. */
  readonly time?: number;
  /** How far each door is open, by column and row: `{ '4,2': 0.5 }`. */
  readonly doors?: Readonly<Record<string, number>>;
}

export type Poses =
  /** One full turn, on the spot or `around` a point. By default, 120 frames. */
  | { readonly kind: 'turntable'; readonly frames?: number; readonly around?: Point }
  /** The scene's path. By default, `frames` is its duration times `fps`. */
  | { readonly kind: 'path'; readonly frames?: number }
  /** From the player to each goal in turn. By default, at 2 tiles a second. */
  | {
      readonly kind: 'walk';
      readonly to: readonly Point[];
      readonly speed?: number;
      readonly frames?: number;
    }
  | ({ readonly kind: 'random'; readonly frames: number; readonly seed?: number } & Variety)
  | { readonly kind: 'list'; readonly list: readonly ListedPose[] };

export function poseSourceOf(scene: Scene, poses: Poses, fps = SEQUENCE.fps.default): PoseSource {
  const start = resolveState(scene);
  switch (poses.kind) {
    case 'turntable': {
      const { frames: count = TURN.frames.default, around } = poses;
      return { ...(around ? orbit(scene, start, around, count) : { kind: 'turn', start, count }), fps };
    }
    case 'path':
      return followPath(scene, start, { fps, frames: poses.frames });
    case 'walk':
      return planWalk(scene, start, poses.to, poses.speed ?? MOVEMENT.speed.default, {
        fps,
        frames: poses.frames,
      });
    case 'random':
      return planRandomPoses(scene, start, poses.frames, poses.seed ?? 0, poses);
    case 'list':
      return { ...listPoses(scene, start, tableOf(poses.list), fps), lines: undefined };
  }
}

/** A list of poses follows the rules of a pose file. Each pose's index stands in for its line. */
function tableOf(list: readonly ListedPose[]): PoseTable {
  const table = new PoseTable('poses.list', (index) => ({ where: `poses.list[${index}]` }));
  for (const [index, { doors = {}, ...pose }] of list.entries()) {
    const invalid = Object.keys(doors).find((cell) => !/^\d+,\d+$/.test(cell));
    if (invalid !== undefined)
      throw table.fault(
        'bad-value',
        index,
        `${quote(invalid)} names no door`,
        "Give its column and its row, as in '4,2'.",
      );
    table.addNumbers(pose, doors, index);
  }
  return table;
}

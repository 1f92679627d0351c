// The agent's dynamics: what each action does. Datasets are labelled with them, so they must not change.

import { cos, sin } from '../../base/math/trig.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { type Ground, surveyGround } from '../../scene/view/ground.ts';
import { stepWalker } from '../../sequence/poses/walk/step.ts';

/** An action's number is its index in this list. */
export const ACTIONS = ['none', 'forward', 'left', 'right', 'forward-left', 'forward-right'] as const;
export type Action = (typeof ACTIONS)[number];

export const STEP_TILES = 0.25;
export const STEP_DEGREES = 15;
export const STEPS_A_SECOND = 10;

/** An action turns first, and then moves. */
const EFFECTS: Readonly<Record<Action, readonly [degrees: number, tiles: number]>> = {
  none: [0, 0],
  forward: [0, STEP_TILES],
  left: [STEP_DEGREES, 0],
  right: [-STEP_DEGREES, 0],
  'forward-left': [STEP_DEGREES, STEP_TILES],
  'forward-right': [-STEP_DEGREES, STEP_TILES],
};

export class Agent {
  readonly ground: Ground;
  state: FrameState;
  private steps = 0;

  constructor(
    scene: Scene,
    private readonly start: FrameState,
  ) {
    this.ground = surveyGround(scene, start.pose);
    this.state = { ...stepWalker(this.ground, start, { x: 0, y: 0 }), pose: start.pose };
  }

  act(action: Action): FrameState {
    const [degrees, tiles] = EFFECTS[action];
    const { camera, pose } = this.state;
    const angle = withinTurn(pose.angle + degrees);
    const time = (this.start.time ?? 0) + ++this.steps / STEPS_A_SECOND;
    const by = { x: tiles * cos(angle), y: -tiles * sin(angle) };
    this.state = stepWalker(this.ground, { camera, pose: { ...pose, angle }, time }, by);
    return this.state;
  }
}

/** Wraps an angle into the range from 0 up to 360. */
function withinTurn(angle: number): number {
  return angle >= 0 && angle < 360 ? angle : ((angle % 360) + 360) % 360;
}

// Chooses an agent's actions by pure pursuit: it steers towards a point that moves a little ahead of it along the
// route to a random goal. Now and then it takes a random action instead.

import { atan2, length, shortTurn } from '../../base/math/trig.ts';
import type { Scene } from '../../render/model/scene.ts';
import { middleOf } from '../../scene/view/ground.ts';
import type { Point } from '../../sequence/poses/turn.ts';
import { routeCorners } from '../../sequence/poses/walk/route.ts';
import { ACTIONS, type Action, type Agent, STEP_TILES } from './agent.ts';

/**
 * In tiles: how far ahead the aim point stays, the step by which it advances, and how near a goal counts as arriving.
 */
const [LEAD, HOP, ARRIVAL] = [0.8, 0.05, 0.4];
/**
 * The agent goes straight when within this many degrees of its aim. This exceeds one turn, so that it does not weave.
 */
const ON_COURSE = 18;
/** Further off than this, it stops to turn. */
const OFF_COURSE = 50;
/** The chance at each step of a random action, and the most steps for which that is kept up. */
const [RANDOM_CHANCE, MAX_RANDOM_STEPS] = [0.04, 3];
/** The agent gives up a goal after this many steps without progress. Turning around takes twelve. */
const PATIENCE = 24;
/** It gives up at once if a step forward moves it less than this. */
const LEAST_PROGRESS = STEP_TILES / 4;
const GOAL_TRIES = 4;

export class Explorer {
  /** The corners of the route that the point has yet to pass, the next one last. */
  private corners: Point[] = [];
  private aim: Point;
  private idleSteps = 0;
  /** Where it stood, if its last choice was to walk on along the route. */
  private movedFrom: Point | undefined;
  private randomAction: Action = 'none';
  private randomSteps = 0;

  /** Its goals are the middles of `cells`. */
  constructor(
    private readonly scene: Scene,
    private readonly agent: Agent,
    private readonly cells: Uint32Array,
    private readonly random: () => number,
  ) {
    this.aim = agent.state.pose;
  }

  choose(): Action {
    const isBlocked = this.movedFrom !== undefined && this.distanceTo(this.movedFrom) < LEAST_PROGRESS;
    if (isBlocked) this.idleSteps = PATIENCE;
    this.movedFrom = undefined;
    if (this.randomSteps === 0 && this.random() < RANDOM_CHANCE) {
      this.randomAction = ACTIONS[this.below(ACTIONS.length)];
      this.randomSteps = 1 + this.below(MAX_RANDOM_STEPS);
    }
    if (this.randomSteps > 0) {
      this.randomSteps--;
      return this.randomAction;
    }
    const hasArrived = this.corners.length === 0 && this.distanceTo(this.aim) < ARRIVAL;
    // With nowhere to go, it looks around.
    if ((hasArrived || ++this.idleSteps > PATIENCE) && !this.findGoal()) return 'left';
    this.advanceAim();
    const { x, y, angle } = this.agent.state.pose;
    const turn = shortTurn(angle, atan2(y - this.aim.y, this.aim.x - x));
    if (Math.abs(turn) > OFF_COURSE) return turn > 0 ? 'left' : 'right';
    this.movedFrom = { x, y };
    if (Math.abs(turn) <= ON_COURSE) return 'forward';
    return turn > 0 ? 'forward-left' : 'forward-right';
  }

  private findGoal(): boolean {
    const { ground, state } = this.agent;
    for (let tries = 0; tries < GOAL_TRIES; tries++) {
      const goal = middleOf(ground, this.cells[this.below(this.cells.length)]);
      if (this.distanceTo(goal) < LEAD) continue;
      const route = routeCorners(this.scene, ground, state.pose, goal, state);
      if (!Array.isArray(route)) continue;
      this.aim = state.pose;
      this.corners = route.slice(1).reverse();
      this.idleSteps = 0;
      return true;
    }
    return false;
  }

  private advanceAim(): void {
    while (this.corners.length > 0 && this.distanceTo(this.aim) < LEAD) {
      const { x, y } = this.aim;
      const corner = this.corners[this.corners.length - 1];
      const share = HOP / length(corner.x - x, corner.y - y);
      if (share >= 1) this.corners.pop();
      this.aim = share >= 1 ? corner : { x: x + (corner.x - x) * share, y: y + (corner.y - y) * share };
      this.idleSteps = 0;
    }
  }

  private distanceTo(point: Point): number {
    const { x, y } = this.agent.state.pose;
    return length(point.x - x, point.y - y);
  }

  private below(count: number): number {
    return Math.floor(this.random() * count);
  }
}

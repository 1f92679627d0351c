// Chooses an agent's actions. It steers for a point that runs a little ahead along the route to a random goal, which is
// known as pure pursuit, and now and then it does something else.

import { atan2, length, shortTurn } from '../../math/trig.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Point } from '../turn.ts';
import { middleOf } from '../walk/ground.ts';
import { routeCorners } from '../walk/route.ts';
import { ACTIONS, type Action, type Agent, STEP_TILES } from './agent.ts';

/** In tiles: how far ahead the point runs, the hops in which it does, and how near to a goal is there. */
const [LEAD, HOP, ARRIVAL] = [0.8, 0.05, 0.4];
/** It goes straight on within this many degrees of its aim. That is more than one turn, so it does not weave. */
const ON_COURSE = 18;
/** Further off than this, it stops to turn. */
const OFF_COURSE = 50;
/** The chance at each step of a random action, and the most steps for which that is kept up. */
const [WHIM_CHANCE, LONGEST_WHIM] = [0.04, 3];
/** It gives up a goal that it has come no nearer to in this many steps. Turning round takes twelve. */
const PATIENCE = 24;
/** It gives up at once if it sets out and gets less far than this. */
const LEAST_PROGRESS = STEP_TILES / 4;
const GOAL_TRIES = 4;

export class Explorer {
  /** The corners of the route that the point has yet to pass, the next one last. */
  private corners: Point[] = [];
  private aim: Point;
  private idleSteps = 0;
  /** Where it stood, if its last choice was to walk on along the route. */
  private setOutFrom: Point | undefined;
  private whim: Action = 'none';
  private whimSteps = 0;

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
    const isBlocked = this.setOutFrom !== undefined && this.distanceTo(this.setOutFrom) < LEAST_PROGRESS;
    if (isBlocked) this.idleSteps = PATIENCE;
    this.setOutFrom = undefined;
    if (this.whimSteps === 0 && this.random() < WHIM_CHANCE) {
      this.whim = ACTIONS[this.below(ACTIONS.length)];
      this.whimSteps = 1 + this.below(LONGEST_WHIM);
    }
    if (this.whimSteps > 0) {
      this.whimSteps--;
      return this.whim;
    }
    const hasArrived = this.corners.length === 0 && this.distanceTo(this.aim) < ARRIVAL;
    // With nowhere to go, it looks around.
    if ((hasArrived || ++this.idleSteps > PATIENCE) && !this.findGoal()) return 'left';
    this.advanceAim();
    const { x, y, angle } = this.agent.state.pose;
    const turn = shortTurn(angle, atan2(y - this.aim.y, this.aim.x - x));
    if (Math.abs(turn) > OFF_COURSE) return turn > 0 ? 'left' : 'right';
    this.setOutFrom = { x, y };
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

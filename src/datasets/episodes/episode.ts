// An episode's states and actions, one after another. They depend only on its world, its seed and the rules.

import { noise, randomStream } from '../../base/math/random.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { lookingAt, type Target } from '../../scene/view/look-at.ts';
import { type RandomPoses, randomState } from '../../sequence/poses/random.ts';
import { type Action, Agent } from './agent.ts';
import { Explorer } from './explorer.ts';

export type Policy = 'explore' | 'random';

export interface EpisodeRules {
  readonly policy: Policy;
  /** The number of actions. An episode has one more frame than this. */
  readonly steps: number;
  /** Whether the agent starts at the player's pose, and not at a random one. */
  readonly startsAtPlayer: boolean;
  /** What the agent faces at its start, or what every random view does. */
  readonly lookAt?: Target;
}

/** A frame's state, and the action that led to it. */
export interface Step {
  readonly state: FrameState;
  readonly action: Action;
}

/** Odd, so that every set's seed gives another offset. */
const SET_STRIDE = 0x9e3779b9;

/**
 * The seed for an episode's maze, textures and poses. It is different for every episode of a set. The index is scrambled
 * before the set's seed is added, so that two sets meet only by chance, and never in runs of episodes.
 */
export function episodeSeed(setSeed: number, index: number): number {
  return (noise(0, index) * 0x1_0000_0000 + Math.imul(setSeed, SET_STRIDE)) >>> 0;
}

/** Keeps the explorer's random numbers separate from those of the poses, whose streams count from 0. */
const EXPLORER_STREAM = -1;

/** `places` are the random poses of the episode's world, with the episode's seed. */
export function* episodeSteps(scene: Scene, places: RandomPoses, rules: EpisodeRules): Generator<Step> {
  const { policy, steps, startsAtPlayer, lookAt } = rules;
  const facing = (state: FrameState): FrameState =>
    lookAt ? { ...state, pose: lookingAt(state.pose, lookAt, scene.file) } : state;
  if (policy === 'random') {
    for (let step = 0; step <= steps; step++)
      yield { state: facing(randomState(places, step)), action: 'none' };
    return;
  }
  const agent = new Agent(scene, facing(startsAtPlayer ? places.start : randomState(places, 0)));
  const explorer = new Explorer(scene, agent, places.cells, randomStream(places.seed, EXPLORER_STREAM));
  yield { state: agent.state, action: 'none' };
  for (let step = 1; step <= steps; step++) {
    const action = explorer.choose();
    yield { state: agent.act(action), action };
  }
}

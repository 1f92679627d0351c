// A set of episodes, as plain data from which any thread can generate any episode.

import type { Size } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import type { LayerKey } from '../../options/layers.ts';
import { scaledSize } from '../../render/draw.ts';
import { levelOf } from '../../render/level/level.ts';
import { groundAt } from '../../render/model/layout.ts';
import type { Camera, Scene } from '../../render/model/scene.ts';
import type { LoadOptions } from '../../scene/options.ts';
import { planRandomPoses, type RandomPoses, type Variety } from '../../sequence/poses/random.ts';
import { type EpisodeRules, episodeSteps, type Policy, type Step } from './episode.ts';
import { type Split, splittableMaze, worldSeed } from './splits.ts';
import { loadWorlds, startStateOf, type Worlds, worldMaker } from './worlds.ts';

export interface EpisodeSet {
  readonly worlds: Worlds;
  readonly seed: number;
  readonly split?: Split;
  readonly rules: EpisodeRules;
  readonly variety: Variety;
  readonly extras: readonly LayerKey[];
  readonly camera: Camera;
  /** The scene's time in each episode's first frame. */
  readonly time: number;
  readonly scale: number;
  /** The size of a frame after `scale`. */
  readonly size: Size;
  /** What it records that version 0.2.0 did not. Absent if the scene has none of it, so that older files still match. */
  readonly additions?: readonly Addition[];
}

/** The array of doors, and the choices of textures in the legend. */
export type Addition = 'doors' | 'choices';

export interface SetOptions extends Variety {
  readonly steps: number;
  readonly policy: Policy;
  readonly split?: Split;
  readonly with?: readonly LayerKey[];
  readonly scale: number;
}

/** The default ranges of the random policy: pitches in degrees, and heights as multiples of the player's eye height. */
const [DEFAULT_PITCHES, DEFAULT_HEIGHTS] = [[-15, 15] as const, [0.6, 1.4] as const];

/** Loads the scene, and reports any error that every episode would have. */
export async function planSet(file: string, loading: LoadOptions, options: SetOptions): Promise<EpisodeSet> {
  const { seed = 0, pose, lookAt } = loading;
  const { steps, policy, split, scale } = options;
  const extras = [...new Set(options.with)].sort();
  const startsAtPlayer = policy === 'explore' && pose?.x !== undefined;
  refuseContradictions(loading, options, startsAtPlayer);
  const withOwnSeed = (): Promise<Worlds> => loadWorlds(file, { ...loading, seed: undefined });
  // A split needs the maze's design before it can pick the first world.
  const firstSeed = worldSeed(split && splittableMaze((await withOwnSeed()).scene), { seed, split }, 0);
  const worlds = await loadWorlds(file, { ...loading, seed: firstSeed }).catch(async (error) =>
    // If the scene also fails with its own seed, report that error, without blaming an episode.
    inEpisode(await withOwnSeed(), 0, firstSeed, () => Promise.reject(error)),
  );
  const start = await inEpisode(worlds, 0, firstSeed, async () => startStateOf(worlds, worlds.scene));
  const { camera, time = 0 } = start;
  const eye = start.pose.z - groundAt(worlds.scene, start.pose.x, start.pose.y);
  const varies = policy === 'random';
  const {
    pitchRange = varies && pose?.pitch === undefined && lookAt?.z === undefined ? DEFAULT_PITCHES : undefined,
    heightRange = varies && pose?.z === undefined
      ? ([eye * DEFAULT_HEIGHTS[0], eye * DEFAULT_HEIGHTS[1]] as const)
      : undefined,
    keepClear = true,
  } = options;
  const set = {
    worlds,
    seed,
    split,
    rules: { policy, steps, startsAtPlayer, lookAt },
    variety: { pitchRange, heightRange, keepClear },
    extras,
    camera,
    time,
    scale,
    size: scaledSize(camera, scale),
  };
  // These throw if the lights would cost too much to bake, or if the player cannot walk anywhere.
  levelOf(worlds.scene);
  const places = planRandomPoses(worlds.scene, start, 0, firstSeed, set.variety);
  episodeSteps(worlds.scene, places, set.rules).next();
  return { ...set, additions: additionsOf(set) };
}

/** Every world of a scene gives the same answer. */
export function additionsOf({ worlds, rules, extras }: EpisodeSet): Addition[] | undefined {
  const { tiles, choices } = worlds.scene;
  const additions: Addition[] = [];
  if (rules.policy === 'explore' && tiles.some(({ panel }) => panel)) additions.push('doors');
  if (choices && extras.includes('labels')) additions.push('choices');
  return additions.length > 0 ? additions : undefined;
}

function refuseContradictions(
  { pose, lookAt }: LoadOptions,
  options: SetOptions,
  startsAtPlayer: boolean,
): void {
  const refuse = (cause: string, remedy = 'Leave one out.'): never => {
    throw new GridcastError({ code: 'conflicting-options', cause, remedy });
  };
  if (lookAt?.z !== undefined && (pose?.pitch !== undefined || options.pitchRange))
    refuse('a pitch is given, but --look-at with a height also sets the pitch');
  if (startsAtPlayer && (options.pitchRange || options.heightRange))
    refuse("--pose fixes the agent's start, and a range would vary it");
  if (options.scale > 1 && options.with)
    refuse(
      '--scale enlarges only the images, which the arrays of --with must match',
      'Use a larger --size instead.',
    );
}

export interface Episode {
  readonly scene: Scene;
  readonly seed: number;
  /** Each call starts again from the first frame. */
  readonly steps: () => Generator<Step>;
}

/** Makes a function that generates an episode on this thread, and passes it to `use`. */
export function episodeMaker(
  set: EpisodeSet,
): <Result>(index: number, use: (episode: Episode) => Result) => Promise<Result> {
  const { worlds, rules, variety } = set;
  const worldOf = worldMaker(worlds);
  let places: RandomPoses | undefined;
  return (index, use) => {
    const seed = worldSeed(worlds.scene.maze, set, index);
    return inEpisode(worlds, index, seed, async () => {
      const scene = await worldOf(seed);
      if (!places || worlds.vary)
        places = planRandomPoses(scene, startStateOf(worlds, scene), rules.steps + 1, seed, variety);
      const own = { ...places, seed };
      return use({ scene, seed, steps: () => episodeSteps(scene, own, rules) });
    });
  };
}

/** Adds the episode and its seed to an error, since it may occur in only that world. */
async function inEpisode<Result>(
  { scene, vary }: Worlds,
  index: number,
  seed: number,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!vary || !(error instanceof GridcastError)) throw error;
    const where = `episode ${index}, whose world comes from --seed ${seed}`;
    throw new GridcastError(
      error.faults.map((fault) =>
        fault.file === scene.file ? { ...fault, cause: `${where}: ${fault.cause}` } : fault,
      ),
    );
  }
}

// Divides the layouts of mazes among training, validation and testing. Users' results rest on it, so it must never change.

import { GridcastError } from '../../base/errors.ts';
import { noise } from '../../base/math/random.ts';
import { dimensions } from '../../base/words.ts';
import type { MazeDesign, Scene } from '../../render/model/scene.ts';
import { episodeSeed } from './episode.ts';
import { layoutOf } from './layouts.ts';

export type Split = 'train' | 'val' | 'test';

function splitOfLayout(layout: number): Split {
  const share = noise(layout);
  return share < 0.8 ? 'train' : share < 0.9 ? 'val' : 'test';
}

export function splitOfMaze(maze: MazeDesign): Split {
  return splitOfLayout(layoutOf(maze));
}

/** An episode's further tries borrow the seeds of indices this far on, which lie far beyond any other episode's. */
const TRY_STRIDE = 0x9e3779b9;

/** The seed of an episode's world. With a split it is the first try whose maze is in that, which needs a `splittableMaze`. */
export function worldSeed(
  maze: MazeDesign | undefined,
  { seed: setSeed, split }: { readonly seed: number; readonly split?: Split },
  index: number,
): number {
  for (let tries = 0; ; tries++) {
    const seed = episodeSeed(setSeed, index + tries * TRY_STRIDE);
    if (!split || splitOfMaze({ ...(maze as MazeDesign), seed }) === split) return seed;
  }
}

export function mazeToSplit({ file, maze }: Scene): MazeDesign {
  if (maze) return maze;
  throw new GridcastError({
    file,
    code: 'too-few-layouts',
    cause: 'this scene has the same map for every seed, so there are no layouts to split',
    remedy: 'Use a maze as its map, or do without splits and test on other scenes.',
  });
}

const FEWEST_IN_A_SPLIT = 5;
/** The search ends when it has tried this many seeds for each different layout that it has found. */
const SEEDS_PER_LAYOUT = 10;

const splittable = new WeakSet<MazeDesign>();

/** The scene's maze, if every split has a few of its layouts. It tries the same seeds for any set, so all the splits of a scene agree. */
export function splittableMaze(scene: Scene): MazeDesign {
  const maze = mazeToSplit(scene);
  const found = new Set<number>();
  const counts: Record<Split, number> = { train: 0, val: 0, test: 0 };
  for (let seed = 0; !splittable.has(maze); seed++) {
    if (seed > SEEDS_PER_LAYOUT * found.size) {
      const { train, val, test } = counts;
      throw new GridcastError({
        file: scene.file,
        code: 'too-few-layouts',
        cause: `this ${dimensions(maze)} maze has too few layouts to split: ${seed} seeds gave ${train} for train, ${val} for val and ${test} for test, and each needs ${FEWEST_IN_A_SPLIT}`,
        remedy: 'Make it larger, such as 11×11. If it is nearly all open, give it fewer loops or rooms.',
      });
    }
    const layout = layoutOf({ ...maze, seed });
    if (!found.has(layout)) counts[splitOfLayout(layout)]++;
    found.add(layout);
    if (Math.min(...Object.values(counts)) >= FEWEST_IN_A_SPLIT) splittable.add(maze);
  }
  return maze;
}

// A pose source is plain data, from which any frame's view follows directly, on any thread.

import { GridcastError } from '../../errors.ts';
import { eyeProblem } from '../../scene/eye.ts';
import type { Scene, View } from '../../scene/scene.ts';
import { type Turn, turnView } from './turn.ts';

export type PoseSource = Turn;

export function viewAt(source: PoseSource, index: number): View {
  return turnView(source, index);
}

/** Throws for the first of these frames whose eye may not be where it is. */
export function refuseBadPoses(scene: Scene, source: PoseSource, indices: Iterable<number>): void {
  for (const index of indices) {
    const problem = eyeProblem(scene, viewAt(source, index).pose);
    if (problem)
      throw new GridcastError({ file: scene.file, ...problem, cause: `in frame ${index}, ${problem.cause}` });
  }
}

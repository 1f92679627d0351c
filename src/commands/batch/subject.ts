// What a batch and the commands that run in one need of each other.

import type { Bitmap } from '../../base/bitmap.ts';
import type { Destination } from '../../outputs/destination.ts';
import type { Outputs } from '../../outputs/plan.ts';
import type { Scene } from '../../render/model/scene.ts';

/** What one still, map, video or series of frames shows. */
export interface Subject {
  readonly file: string;
  /** One of a project's several levels. */
  readonly level?: string;
  readonly shot?: string;
}

export interface Request extends Subject {
  /** The files that the latest load read or looked for. */
  inputs: readonly string[];
}

export interface BatchCommand {
  /** The path that -o gives a subject, with the mark wherever its name goes. */
  outputFor(subject: Subject): string;
  load(subject: Subject): Promise<Loaded>;
  /** Whether even a lone subject's files are recorded, as any that are slow to make should be. */
  readonly isAlwaysRecorded?: boolean;
}

export interface Loaded {
  readonly scene: Scene;
  /** Checks all that it can, and writes nothing. */
  plan(destination: Destination): Task;
  /** The picture, if the output is a still. */
  readonly draw?: () => Bitmap;
}

export interface Task {
  /** Everything that it may write. */
  readonly outputs: Outputs;
  /** Its one file, if --resume keeps that, so that there is nothing to run. */
  readonly kept?: string;
  run(): Promise<void>;
}

import type { Guard } from '../outputs/executor.ts';
import type { Output } from '../outputs/plan.ts';
import type { Explainers } from './explainers.ts';
import type { Gallery } from './gallery.ts';

/** What the command or the API provides to a run. */
export interface RunContext {
  readonly explainers: Explainers;
  /** The reports that will be written afterwards. The run checks that they would overwrite none of its files. */
  readonly reports?: readonly Output[];
  /** If given, failures get `pictures`. */
  readonly gallery?: Gallery;
  readonly guard?: Guard;
  /** Receives progress messages, such as which files were written. */
  readonly say?: (message: string) => void;
}

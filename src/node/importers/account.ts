// What an importer did with a level, and what it could not be sure of.

import type { Fault } from '../../core/errors.ts';
import type { ImportOptions } from '../../core/scene/options.ts';
import type { Start } from './start.ts';

export class Account {
  /** How the level was read. `check` prints these. */
  readonly notes: string[] = [];
  /** What may not be as its author meant. Every command prints these. */
  readonly warnings: string[] = [];
  /** The level is refused if there are any. */
  readonly faults: Fault[] = [];
  readonly mayGuess: boolean;

  constructor({ guess = false }: ImportOptions = {}) {
    this.mayGuess = guess;
  }

  /** For what has no sure meaning: a fault, or with --guess a warning. `guess` finishes "so …". */
  doubt(fault: Fault, guess: string): void {
    if (this.mayGuess) this.warnings.push(describeGuess(fault, guess));
    else this.faults.push({ ...fault, remedy: `${fault.remedy} Or let --guess decide.` });
  }

  /** `remedy` says how this format marks a start. */
  placedEye({ x, y }: Start, remedy: string): void {
    this.warnings.push(
      `the map marks no start, so the eye is in the middle of the largest open area, at ${x}, ${y}; ${remedy}`,
    );
  }
}

function describeGuess({ place, cause }: Fault, guess: string): string {
  return `guess: ${place ? `line ${place.line}: ` : ''}${cause}, so ${guess}`;
}

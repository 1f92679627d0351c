// What an importer did with a level, and what it could not be sure of.

import type { Fault, Place } from '../../core/errors.ts';
import type { ImportOptions, Treatment } from '../../core/scene/options.ts';
import type { Advice } from './evidence.ts';
import type { Start } from './start.ts';

/** A symbol or an identifier that the format does not explain. */
export interface Unknown extends Advice {
  readonly name: string;
  readonly place?: Place;
  readonly cause: string;
}

const MOST_UNKNOWNS = 20;
const MOST_ADVISED = 100;
const LONGEST_NAME = 20;
const AS_KIND: Readonly<Record<Treatment, string>> = {
  wall: 'a wall',
  floor: 'floor',
  door: 'a door',
  sprite: 'a sprite',
  ceiling: 'a ceiling',
  player: 'the player',
  animation: 'an animation',
  ignore: 'of no use here',
};

export class Account {
  /** How the level was read. `check` prints these. */
  readonly notes: string[] = [];
  /** What may not be as its author meant. Every command prints these. */
  readonly warnings: string[] = [];
  /** The level is refused if there are any. */
  readonly faults: Fault[] = [];
  readonly mayGuess: boolean;
  /** What the user says that names are. */
  readonly treatments: ReadonlyMap<string, Treatment>;

  constructor({ guess = false, treat = {} }: ImportOptions = {}) {
    this.mayGuess = guess;
    this.treatments = new Map(Object.entries(treat));
  }

  /** For what has no sure meaning: a fault, or with --guess a warning. `guess` finishes "so …". */
  doubt(fault: Fault, guess: string): void {
    if (this.mayGuess) this.warnings.push(describeGuess(fault, guess));
    else this.faults.push({ ...fault, remedy: `${fault.remedy} Or let --guess decide.` });
  }

  /** Like `doubt`. Every fault offers the same --treat flag, which holds all of the advice. */
  doubtNames(unknowns: readonly Unknown[]): void {
    if (this.mayGuess) {
      for (const unknown of unknowns)
        this.doubt(
          { ...unknown, remedy: '' },
          `it is taken to be ${AS_KIND[unknown.kind]}, since ${unknown.reason}`,
        );
      return;
    }
    const pairs = [...new Map(unknowns.slice(0, MOST_ADVISED).map(({ name, kind }) => [name, kind]))]
      .filter(([name]) => name.length <= LONGEST_NAME && /^[^\p{C}\s'][^\p{C}\s',=]*$/u.test(name))
      .map((pair) => pair.join('='))
      .join();
    const flag = pairs && `, as in: --treat ${/^\w[\w=,]*$/.test(pairs) ? pairs : `'${pairs}'`}`;
    for (const { place, cause, kind, reason } of unknowns.slice(0, MOST_UNKNOWNS)) {
      const remedy = `It may be ${AS_KIND[kind]}, since ${reason}. Accept that with --guess, or say what it is${flag || ' with --treat.'}`;
      this.faults.push({ place, cause, remedy });
    }
    if (unknowns.length > MOST_UNKNOWNS) {
      const cause = `and ${unknowns.length - MOST_UNKNOWNS} more like these`;
      this.faults.push({ cause, remedy: 'Put these right, then check the scene again.' });
    }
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

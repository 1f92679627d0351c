// Collects an importer's notes, warnings, guesses and errors.

import type { Fault, Place } from '../base/errors.ts';
import type { ImportOptions, Treatment } from '../options/importing.ts';
import type { Start } from './start.ts';
import type { Suggestion } from './symbols.ts';

/** A symbol or an identifier that the format does not explain. */
export interface Unknown extends Suggestion {
  readonly name: string;
  readonly place?: Place;
  readonly cause: string;
}

const MOST_UNKNOWNS = 20;
const MOST_SUGGESTED = 100;
const LONGEST_NAME = 20;
const AS_KIND: Readonly<Record<Treatment, string>> = {
  wall: 'a wall',
  floor: 'floor',
  door: 'a door',
  sprite: 'a sprite',
  ceiling: 'a ceiling',
  player: 'the player',
  animation: 'an animation',
  ignore: 'something to ignore',
};

export class ImportLog {
  /** How the level was read. `check` prints these. */
  readonly notes: string[] = [];
  /** Things that may differ from what the author meant. Every command prints these. */
  readonly warnings: string[] = [];
  /** Errors. The level is rejected if there are any. */
  readonly faults: Fault[] = [];
  readonly mayGuess: boolean;
  /** The meanings given with --treat. */
  readonly treatments: ReadonlyMap<string, Treatment>;
  /** The names among them that have been applied. */
  readonly treated = new Set<string>();

  constructor({ guess = false, treat = {} }: ImportOptions = {}) {
    this.mayGuess = guess;
    this.treatments = new Map(Object.entries(treat));
  }

  /** The meaning that --treat gives a name in the level, which the caller must then apply. */
  treat(name: string): Treatment | undefined {
    if (this.treatments.has(name)) this.treated.add(name);
    return this.treatments.get(name);
  }

  /** Warns of a guess that --guess allowed. `guess` completes "so …". */
  guessed({ place, cause }: Pick<Fault, 'place' | 'cause'>, guess: string): void {
    this.warnings.push(`guess: ${place ? `line ${place.line}: ` : ''}${cause}, so ${guess}`);
  }

  /** Records an ambiguity as an error or, with --guess, as a guess. */
  guessOrReject(fault: Fault, guess: string): void {
    if (this.mayGuess) this.guessed(fault, guess);
    else this.faults.push({ ...fault, remedy: `${fault.remedy} Or let --guess decide.` });
  }

  /** Reports unknown names in the same way. Each error offers one --treat flag that holds all the suggestions. */
  reportUnknowns(unknowns: readonly Unknown[]): void {
    if (this.mayGuess) {
      for (const unknown of unknowns)
        this.guessed(unknown, `it is taken to be ${AS_KIND[unknown.kind]}, since ${unknown.reason}`);
      return;
    }
    const pairs = [...new Map(unknowns.slice(0, MOST_SUGGESTED).map(({ name, kind }) => [name, kind]))]
      .filter(([name]) => name.length <= LONGEST_NAME && /^[^\p{C}\s'][^\p{C}\s',=]*$/u.test(name))
      .map((pair) => pair.join('='))
      .join();
    const flag = pairs && `, as in: --treat ${/^\w[\w=,]*$/.test(pairs) ? pairs : `'${pairs}'`}`;
    for (const { place, cause, kind, reason } of unknowns.slice(0, MOST_UNKNOWNS)) {
      const remedy = `It may be ${AS_KIND[kind]}, since ${reason}. Accept that with --guess, or say what it is${flag || ' with --treat.'}`;
      this.faults.push({ place, code: 'unknown-symbol', cause, remedy });
    }
    if (unknowns.length > MOST_UNKNOWNS) {
      const cause = `and ${unknowns.length - MOST_UNKNOWNS} more like these`;
      this.faults.push({ code: 'more-errors', cause, remedy: 'Fix these, then check the scene again.' });
    }
  }

  /** `remedy` says how this format marks a start. */
  guessedStart({ x, y }: Start, remedy: string): void {
    this.warnings.push(
      `the map marks no start, so the player is placed in the middle of the largest open area, at ${x}, ${y}; ${remedy}`,
    );
  }
}

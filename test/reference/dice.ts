import { randomStream } from '../../src/base/math/random.ts';

/** Repeatable random choices. */
export class Dice {
  private readonly next: () => number;

  constructor(...seed: number[]) {
    this.next = randomStream(...seed);
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** Both ends can come up. */
  whole(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(share: number): boolean {
    return this.next() < share;
  }

  pick<Choice>(choices: readonly Choice[]): Choice {
    return choices[this.whole(0, choices.length - 1)];
  }
}

/** The seeds 0, 1, 2, …: `usual` of them, times GRIDCAST_SEED_FACTOR for a longer hunt. */
export function seeds(usual: number): number[] {
  const factor = Number(process.env.GRIDCAST_SEED_FACTOR ?? 1);
  if (!(factor >= 1)) throw new Error('GRIDCAST_SEED_FACTOR must be a number, 1 or more');
  return Array.from({ length: usual * factor }, (_, seed) => seed);
}

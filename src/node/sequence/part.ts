import { GridcastError } from '../../core/errors.ts';

/** A run of a sequence's frames. */
export interface Part {
  readonly first: number;
  readonly count: number;
}

/** Both ends are included. */
export interface Range {
  readonly first: number;
  readonly last: number;
}

/** `number` counts from 1. */
export interface Shard {
  readonly number: number;
  readonly of: number;
}

export interface PartChoice {
  readonly range?: Range;
  readonly shard?: Shard;
}

/** The frames to render, of `total`. Shards divide the range, and differ by at most one frame. */
export function choosePart(total: number, { range, shard }: PartChoice): Part {
  const { first, last } = range ?? { first: 0, last: total - 1 };
  if (last >= total) {
    throw new GridcastError({
      cause: `--range ends at frame ${last}, and the sequence ends at frame ${total - 1}`,
      remedy: 'Frames count from 0, and a range includes both of its ends.',
    });
  }
  const { number, of } = shard ?? { number: 1, of: 1 };
  const endOf = (shards: number): number => first + Math.ceil(((last - first + 1) * shards) / of);
  return { first: endOf(number - 1), count: endOf(number) - endOf(number - 1) };
}

export function* indicesOf({ first, count }: Part): Generator<number> {
  for (let index = first; index < first + count; index++) yield index;
}

export function isInPart({ first, count }: Part, index: number): boolean {
  return index >= first && index < first + count;
}

import { type Command, InvalidArgumentError, Option } from 'commander';
import { LIMITS } from '../core/limits.ts';
import type { DatasetFlags } from '../node/sequence/datasets/plan.ts';
import type { PartChoice, Range, Shard } from '../node/sequence/part.ts';
import { addDatasetFlags } from './dataset-flags.ts';
import { countUpTo, numberWithin, parseOutput } from './flags.ts';

export interface SequenceFlags extends PartChoice, DatasetFlags {
  readonly output: string;
  readonly raw?: boolean;
  readonly fps: number;
  readonly jobs?: number;
  readonly resume?: boolean;
  readonly verify?: boolean;
  readonly clean?: boolean;
}

/** The flags that every sequence takes, whatever its poses. */
export function addSequenceFlags(command: Command): Command {
  const { lowestFps } = LIMITS;
  const parseFps = numberWithin(`frames a second, at least ${lowestFps}, such as 24 or 29.97`, lowestFps);
  command
    .optionsGroup('Output:')
    .requiredOption(
      '-o, --output <path>',
      'a folder, a pattern with %04d or ####, a .gif, .mp4 or .webm file, or - for stdout',
      parseOutput,
    )
    .option('--raw', 'with -o -, write RGBA bytes in place of PNG files')
    .option('--fps <n>', 'frames a second', parseFps, 30)
    .option('--jobs <n>', 'the most threads to use (default: one a core)', countUpTo(LIMITS.jobs))
    .optionsGroup('Parts and reruns:')
    .option('--range <first-last>', 'render only these frames, counted from 0', parseRange)
    .option('--shard <i/n>', 'render only the i-th of n equal parts, counted from 1', parseShard)
    .option('--resume', 'keep the frames that are whole and up to date')
    .option('--clean', "remove gridcast's own frames beyond the end of this sequence")
    .addOption(
      new Option('--verify', 'write nothing, and list missing, damaged and stale frames').conflicts('clean'),
    );
  return addDatasetFlags(command);
}

function parseRange(text: string): Range {
  const [, first, last = first] = /^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (Number(first) <= Number(last)) return { first: Number(first), last: Number(last) };
  throw new InvalidArgumentError('Expected the first frame and the last, such as 10-49, or one frame.');
}

function parseShard(text: string): Shard {
  const [number, of] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (number >= 1 && number <= of && of <= LIMITS.shards) return { number, of };
  throw new InvalidArgumentError(
    `Expected i/n, such as 2/8, with i from 1 to n and n at most ${LIMITS.shards}. Add 1 to an index that counts from 0.`,
  );
}

import { type Command, InvalidArgumentError, Option } from 'commander';
import { LIMITS } from '../core/limits.ts';
import type { Interval } from '../core/poses/random.ts';
import type { SeriesRole } from '../node/outputs/ownership.ts';
import type { Range, Shard } from '../node/sequence/frames.ts';
import type { OutputOptions } from '../node/sequence/sequence.ts';
import { jobsOption, numberWithin, parseNumbers, parseOutput, wholeNumberUpTo } from './flags.ts';

export type SequenceFlags = Omit<OutputOptions, 'scale'> & { readonly fps: number };

export function addDatasetFlags(command: Command): Command {
  const { leastDepthScale: least, mostDepthScale: most } = LIMITS;
  const parseDepthScale = numberWithin(`levels per tile, from ${least} to ${most}, such as 256`, least, most);
  const parseBaseline = numberWithin(
    `tiles, above 0 and up to ${LIMITS.coordinate}, such as 0.1`,
    Number.MIN_VALUE,
    LIMITS.coordinate,
  );
  return command
    .optionsGroup('Dataset:')
    .option('--depth <path>', 'also write depth maps, as 16-bit .png or float32 .npy', parseOutput)
    .option('--depth-scale <n>', 'levels per tile in a depth PNG (default: 1000)', parseDepthScale)
    .option(
      '--labels <path>',
      "also write each pixel's surface or sprite, as 16-bit .png with a legend",
      parseOutput,
    )
    .option('--classes <path>', "also write each pixel's class, as 16-bit .png with a legend", parseOutput)
    .option('--normals <path>', 'also write normals, as .png or float32 .npy', parseOutput)
    .option(
      '--flow <path>',
      'also write optical flow to the next frame, as .flo or .npy with a mask',
      parseOutput,
    )
    .option('--stereo <baseline>', 'also write the view from this many tiles to the right', parseBaseline)
    .option('--transforms <file.json>', "also write the cameras in nerfstudio's format", parseOutput)
    .option('--coco <file.json>', "also write the sprites and doors in COCO's format", parseOutput);
}

/** The flags that every sequence takes, whatever its poses. */
export function addSequenceFlags(command: Command): Command {
  const { lowestFps } = LIMITS;
  const parseFps = numberWithin(`frames per second, at least ${lowestFps}, such as 24 or 29.97`, lowestFps);
  command
    .optionsGroup('Output:')
    .requiredOption(
      '-o, --output <path>',
      'a folder, a pattern with %04d or ####, a .gif, .apng, .mp4 or .webm file, or - for stdout',
      parseOutput,
    )
    .option('--raw', 'with -o -, write raw RGBA bytes instead of PNG files')
    .option('--fps <n>', 'frames per second', parseFps, 30)
    .option(
      '--quality <n>',
      'quality of an .mp4 or .webm video, from 1 to 100 (default: 70)',
      wholeNumberUpTo(100),
    );
  return addDatasetFlags(addPartFlags(command, 'frame'));
}

/** The flags of any series of numbered files. */
export function addPartFlags(command: Command, noun: SeriesRole): Command {
  return command
    .addOption(jobsOption())
    .optionsGroup('Splitting and resuming:')
    .option('--range <first-last>', `render only these ${noun}s, counted from 0`, (text) =>
      parseRange(text, noun),
    )
    .option('--shard <i/n>', 'render only the i-th of n equal parts, counted from 1', parseShard)
    .option('--resume', `skip the ${noun}s that are already written and up to date`)
    .option('--clean', `remove the ${noun}s and layers of an earlier run that this one does not write`)
    .option('--verify', `write nothing, and list missing, damaged and stale ${noun}s`);
}

export function addRandomPoseFlags(command: Command): Command {
  const { lowestEye, coordinate } = LIMITS;
  const parsePitches = intervalOf(
    'degrees above -90 and under 90, such as -20,20',
    (end) => Math.abs(end) < 90,
  );
  const parseHeights = intervalOf(
    `tiles from ${lowestEye} to ${coordinate}, such as 0.3,0.7`,
    (end) => end >= lowestEye && end <= coordinate,
  );
  return command
    .optionsGroup('Random poses:')
    .addOption(
      new Option('--pitch-range <min,max>', 'vary the pitch, in degrees')
        .argParser(parsePitches)
        .conflicts('pitch'),
    )
    .option('--height-range <min,max>', 'vary the eye height above the ground', parseHeights)
    .option('--keep-clear', 'avoid poses next to sprites or facing a blank surface')
    .option('--no-keep-clear', 'allow those poses');
}

function intervalOf(words: string, allows: (end: number) => boolean): (text: string) => Interval {
  const expected = `a minimum and then a maximum, in ${words}`;
  return (text) => {
    const [min, max] = parseNumbers(text, [2], expected);
    if (min <= max && allows(min) && allows(max)) return [min, max];
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

function parseRange(text: string, noun: string): Range {
  const [, first, last = first] = /^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (Number(first) <= Number(last)) return { first: Number(first), last: Number(last) };
  throw new InvalidArgumentError(`Expected the first ${noun} and the last, such as 10-49, or one ${noun}.`);
}

function parseShard(text: string): Shard {
  const [number, of] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (number >= 1 && number <= of && of <= LIMITS.shards) return { number, of };
  throw new InvalidArgumentError(
    `Expected i/n, such as 2/8, with i from 1 to n and n at most ${LIMITS.shards}. Add 1 to an index that counts from 0.`,
  );
}

import { type Command, InvalidArgumentError } from 'commander';
import type { DatasetFlags } from '../sequence/datasets/plan.ts';
import { parseNumbers, parseOutput } from './flags.ts';

const LEAST_DEPTH_SCALE = 0.001;
const MOST_DEPTH_SCALE = 1_000_000_000;

export function addDatasetFlags(command: Command): Command {
  return command
    .option('--depth <path>', 'also write depths, as 16-bit .png or float32 .npy', parseOutput)
    .option('--depth-scale <n>', 'levels to a tile in a depth PNG (default: 1000)', parseDepthScale)
    .option('--labels <path>', 'also write what each pixel shows, as 16-bit .png with a legend', parseOutput)
    .option('--transforms <file.json>', "also write the cameras in nerfstudio's format", parseOutput);
}

export function hasDatasetFlags({ depth, depthScale, labels, transforms }: DatasetFlags): boolean {
  return (depth ?? depthScale ?? labels ?? transforms) !== undefined;
}

function parseDepthScale(text: string): number {
  const expected = `levels to a tile, from ${LEAST_DEPTH_SCALE} to ${MOST_DEPTH_SCALE}, such as 256`;
  const [scale] = parseNumbers(text, [1], expected);
  if (scale >= LEAST_DEPTH_SCALE && scale <= MOST_DEPTH_SCALE) return scale;
  throw new InvalidArgumentError(`Expected ${expected}.`);
}

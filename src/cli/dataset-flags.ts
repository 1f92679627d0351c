import type { Command } from 'commander';
import { LIMITS } from '../core/limits.ts';
import type { DatasetFlags } from '../node/sequence/datasets/plan.ts';
import { numberWithin, parseOutput } from './flags.ts';

export function addDatasetFlags(command: Command): Command {
  const { leastDepthScale: least, mostDepthScale: most } = LIMITS;
  const parseDepthScale = numberWithin(
    `levels to a tile, from ${least} to ${most}, such as 256`,
    least,
    most,
  );
  return command
    .optionsGroup('Dataset:')
    .option('--depth <path>', 'also write depths, as 16-bit .png or float32 .npy', parseOutput)
    .option('--depth-scale <n>', 'levels to a tile in a depth PNG (default: 1000)', parseDepthScale)
    .option('--labels <path>', 'also write what each pixel shows, as 16-bit .png with a legend', parseOutput)
    .option('--transforms <file.json>', "also write the cameras in nerfstudio's format", parseOutput);
}

export function hasDatasetFlags({ depth, depthScale, labels, transforms }: DatasetFlags): boolean {
  return (depth ?? depthScale ?? labels ?? transforms) !== undefined;
}

import { type Command, InvalidArgumentError } from 'commander';
import type { MapOptions } from '../core/inspect/map/map.ts';
import { LIMITS } from '../core/limits.ts';
import {
  addCameraFlags,
  doorOption,
  parseNumbers,
  parseOutput,
  SCENE_HELP,
  wholeNumberUpTo,
} from './flags.ts';
import type { MapFlags } from './inspection.ts';

const EXAMPLES = `
The camera flags describe the view whose rays are drawn. To resize the map itself, use --cell.

Examples:
  gridcast map dungeon.yaml
  gridcast map dungeon.yaml -o corner.png --crop 0,0,8,6 --cell 96 --pose 2.5,3.5,90`;

function parseCrop(text: string): MapOptions['crop'] {
  const expected = 'x,y,width,height in whole cells, such as 8,0,16,12';
  const numbers = parseNumbers(text, [4], expected);
  const [left, top, width, height] = numbers;
  if (numbers.every(Number.isInteger) && width > 0 && height > 0) return { left, top, width, height };
  throw new InvalidArgumentError(`Expected ${expected}.`);
}

export function addMapFlags(command: Command): Command {
  return command
    .optionsGroup('Map:')
    .option(
      '--cell <pixels>',
      'the size of a cell on the map (default: to fit)',
      wholeNumberUpTo(LIMITS.mapCell),
    )
    .option('--crop <x,y,width,height>', 'draw only these cells', parseCrop);
}

export function addMap(program: Command): void {
  const command = program
    .command('map')
    .summary('draw a level from above')
    .description('Draw a level from above, with the camera and its rays.')
    .argument('<scene>', SCENE_HELP)
    .option(
      '-o, --output <path>',
      "a .png file, a folder, or - for stdout (default: the scene's name with -map.png)",
      parseOutput,
    );
  addCameraFlags(addMapFlags(command))
    .addOption(doorOption())
    .addHelpText('after', EXAMPLES)
    .action(async (file: string, flags: MapFlags) => (await import('./inspection.ts')).map(file, flags));
}

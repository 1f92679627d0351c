import { type Command, InvalidArgumentError } from 'commander';
import { addCameraFlags, doorOption, parseNumbers, parseOutput, SCENE_HELP } from './flags.ts';
import type { ProbeFlags } from './inspection.ts';
import { addMapFlags } from './map.ts';

const EXAMPLES = `
Examples:
  gridcast probe dungeon.yaml 160,100
  gridcast probe level.cub 320,200 --against screenshot.png
  gridcast probe dungeon.yaml 40,120 --pose 2.5,3.5,90 --json -o ray.png`;

function parsePixel(text: string): number[] {
  const expected = 'a column and a row, as whole numbers from 0 at the top left, such as 160,100';
  const pixel = parseNumbers(text, [2], expected);
  if (pixel.every((at) => Number.isInteger(at) && at >= 0)) return pixel;
  throw new InvalidArgumentError(`Expected ${expected}.`);
}

export function addProbe(program: Command): void {
  const command = program
    .command('probe')
    .summary('explain one pixel')
    .description('Explain one pixel of a frame, from its ray to its colour.')
    .argument('<scene>', SCENE_HELP)
    .argument('<x,y>', "the pixel's column and row, from 0 at the top left", parsePixel)
    .option('--against <image>', 'compare with the same pixel of a screenshot, whose size the frame takes')
    .option('--json', 'print the result as JSON')
    .option('-o, --output <path>', 'also draw the ray on the map: a .png file or a folder', parseOutput);
  addCameraFlags(addMapFlags(command))
    .addOption(doorOption())
    .addHelpText('after', EXAMPLES)
    .action(async (file: string, pixel: number[], flags: ProbeFlags) =>
      (await import('./inspection.ts')).probe(file, pixel, flags),
    );
}

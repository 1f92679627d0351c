import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, readText, SCENE_HELP } from './flags.ts';
import { HOST } from './host.ts';
import { print, printJson } from './messages.ts';
import { PIXEL } from './values.ts';

const EXAMPLES = `
Examples:
  gridcast probe dungeon.yaml 160,100
  gridcast probe level.cub 320,200 --against screenshot.png
  gridcast probe dungeon.yaml 40,120 --pose 2.5,3.5,90 --json -o ray.png`;

export function addProbe(program: Command): void {
  addCommand(program, 'probe')
    .summary('explain one pixel')
    .description('Explain one pixel of a frame, from its ray to its colour.')
    .argument('<scene>', SCENE_HELP)
    .argument('<x,y>', "the pixel's column and row, from 0 at the top left", (text) =>
      readText(PIXEL, () => 'the pixel', text),
    )
    .addHelpText('after', EXAMPLES)
    .action(probe);
}

async function probe(file: string, pixel: number[], flags: CommandOptions<'probe'>): Promise<void> {
  const { probeScene } = await import('../commands/probe.ts');
  const { explain } = await import('../tools/inspect/explain.ts');
  const result = await probeScene(file, pixel, flags, HOST);
  if (flags.json) printJson(result);
  else print(explain(result));
}

import type { Command } from 'commander';
import { counted } from '../base/words.ts';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, SCENE_HELP } from './flags.ts';
import { EXIT_DIFFERENT, printJson, say } from './messages.ts';

const EXAMPLES = `
--seed determines each episode's maze, textures, start and goals. --pose fixes the start.
Sets with different seeds may share mazes, so use --split to keep training and testing apart.

Examples:
  gridcast episodes maze.yaml -o set --count 1000 --steps 500 --size 64x64 --with depth,classes
  gridcast episodes maze.yaml -o test-set --count 100 --split test
  gridcast episodes maze.yaml -o sheet.png --count 8 --steps 500 --size 128x128
  gridcast episodes maze.yaml -o episode.gif --range 3 --steps 500 --size 128x128`;

export function addEpisodes(program: Command): void {
  addCommand(program, 'episodes')
    .summary("record an agent's frames and actions")
    .description('Let an agent explore many worlds, and write its frames and actions as NumPy arrays.')
    .argument('<scene>', SCENE_HELP)
    .addHelpText('after', EXAMPLES)
    .action(episodes);
}

async function episodes(file: string, flags: CommandOptions<'episodes'>): Promise<void> {
  // Each episode's world is a key of several WeakMaps. Incremental marking now and then keeps all their dead keys for
  // one more cycle, and V8 then lets the heap grow to four times that size. This heap is small enough to mark at once.
  (await import('node:v8')).setFlagsFromString('--no-incremental-marking');
  const { recordEpisodes } = await import('../commands/episodes.ts');
  const { reportFlaws, withProgress } = await import('./sequences.ts');
  const result = await recordEpisodes(file, ...(await withProgress(flags)));
  const { episodes: count, layouts, flaws } = result;
  const { split, verify, json } = flags;
  if (json) printJson({ passed: flaws.length === 0, split, ...result });
  if (json && flaws.length > 0) process.exitCode = EXIT_DIFFERENT;
  else if (verify) reportFlaws(flaws, count, 'episode');
  if (layouts) say(describeLayouts(layouts, count, split));
}

function describeLayouts(layouts: number, count: number, split?: string): string {
  const noun = layouts > 1 ? 'different layout' : 'layout';
  return `${counted(layouts, noun)} in ${counted(count, 'episode')}${split ? ` of the ${split} split` : ''}`;
}

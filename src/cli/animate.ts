import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, BATCH_HELP } from './flags.ts';

const EXAMPLES = `
With --random, --seed determines the poses, as well as mazes and random textures.

Examples:
  gridcast animate crypt.yaml -o tour.gif
  gridcast animate maze.yaml --walk-to 19.5,19.5 -o walk.mp4
  gridcast animate dungeon.yaml --poses poses.csv -o frames
  gridcast animate maze.yaml --random 1000 --seed 7 -o images --depth depths
  gridcast animate levels -o 'out/{scene}.mp4' --resume`;

export function addAnimate(program: Command): void {
  addCommand(program, 'animate')
    .summary('render a path, a walk or a list of poses')
    .description(
      "Render a moving camera, as numbered frames, an animation or a video. By default it follows the scene's path.",
    )
    .argument('<scene...>', BATCH_HELP)
    .addHelpText('after', EXAMPLES)
    .action(animate);
}

async function animate(paths: string[], flags: CommandOptions<'animate'>): Promise<void> {
  const { writeAnimations } = await import('../commands/animate.ts');
  const { reportFrameFlaws, withProgress } = await import('./sequences.ts');
  const results = await writeAnimations(paths, ...(await withProgress(flags)));
  if (flags.verify) reportFrameFlaws(results);
}

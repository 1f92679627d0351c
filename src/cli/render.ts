import type { Command } from 'commander';
import type { CommandOptions } from '../options/commands.ts';
import { addCommand, BATCH_HELP } from './flags.ts';
import { HOST } from './host.ts';

const EXAMPLES = `
Examples:
  gridcast render dungeon.yaml
  gridcast render dungeon.yaml -o hall.png --size 1920x1080 --pose 2.5,3.5,90
  gridcast render dungeon.yaml --depth depth.png --labels labels.png
  gridcast render crypt.yaml --shot door --shot altar
  gridcast render crypt.yaml --all-shots -o images
  gridcast render dungeon.yaml --pose 2.5,3.5 --look-at 8.5,6.5,0.2
  gridcast render scenes/*.yaml -o images --scale 3 --watch
  gridcast render levels -o 'out/{scene}.png' --resume`;

export function addRender(program: Command): void {
  addCommand(program, 'render')
    .summary('render a scene to a PNG')
    .description('Render each scene, or each of the chosen shots, to a PNG.')
    .argument('<scene...>', BATCH_HELP)
    .addHelpText('after', EXAMPLES)
    .action(render);
}

async function render(paths: string[], flags: CommandOptions<'render'>): Promise<void> {
  const { renderStills } = await import('../commands/render.ts');
  await renderStills(paths, flags, HOST, flags.watch ? (await import('./watch.ts')).watch : undefined);
}

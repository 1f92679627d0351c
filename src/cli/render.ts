import { type Command, Option } from 'commander';
import { addCameraFlags, doorOption, jobsOption, parseOutput, parsePose, SCENES_HELP } from './flags.ts';
import { addDatasetFlags } from './sequence-flags.ts';
import type { RenderFlags } from './stills.ts';

const EXAMPLES = `
Examples:
  gridcast render dungeon.yaml
  gridcast render dungeon.yaml -o hall.png --size 1920x1080 --pose 2.5,3.5,90
  gridcast render dungeon.yaml --depth depth.png --labels labels.png
  gridcast render crypt.yaml --shot door --shot altar
  gridcast render crypt.yaml --all-shots -o images
  gridcast render dungeon.yaml --pose 2.5,3.5 --look-at 8.5,6.5,0.2
  gridcast render scenes/*.yaml -o images --scale 3 --watch`;

export function addRender(program: Command): void {
  const command = program
    .command('render')
    .summary('render a scene to a PNG')
    .description('Render each scene, or each of the chosen shots, to a PNG.')
    .argument('<scene...>', SCENES_HELP)
    .option(
      '-o, --output <path>',
      "a .png file, a folder, or - for stdout (default: the scene's name with .png)",
      parseOutput,
    )
    .addOption(
      new Option('--all-shots', "render the scene's own view and each of its shots").conflicts('shot'),
    )
    .option('--watch', 'render again whenever a scene or a texture changes')
    .addOption(jobsOption());
  const shot = new Option('--shot <name>', "render one of the scene's shots (repeatable)").argParser(
    (name, earlier: string[] = []) => [...new Set([...earlier, name])],
  );
  addDatasetFlags(addCameraFlags(command, shot))
    .addOption(doorOption())
    .option(
      '--next-pose <x,y[,angle[,z]]>',
      'for --flow, the pose 1/30 s later (default: the same pose)',
      parsePose,
    )
    .addHelpText('after', EXAMPLES)
    .action(render);
}

async function render(scenes: string[], flags: RenderFlags): Promise<void> {
  const { findScenes } = await import('../node/scene-files/find.ts');
  const { renderStills } = await import('./stills.ts');
  await renderStills(await findScenes(scenes), flags);
}

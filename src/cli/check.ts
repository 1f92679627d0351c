import type { Command } from 'commander';
import type { ImportOptions } from '../core/scene/options.ts';
import { addImportFlags, SCENES_HELP } from './flags.ts';
import { loadAndWarn, reportTrouble, say } from './messages.ts';

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('make sure that scenes, their shots and their paths will render')
    .argument('<scene...>', SCENES_HELP);
  addImportFlags(command).addHelpText('after', '\nExample:\n  gridcast check scenes/*.yaml').action(check);
}

async function check(scenes: string[], options: ImportOptions): Promise<void> {
  const { findScenes } = await import('../node/scene-files/find.ts');
  for (const file of await findScenes(scenes)) {
    await checkScene(file, options).catch(reportTrouble);
  }
}

async function checkScene(file: string, options: ImportOptions): Promise<void> {
  const scene = await loadAndWarn(file, { ...options, decodesEveryChoice: true });
  const { refuseUnrenderable } = await import('../node/sequence/renderable.ts');
  refuseUnrenderable(scene);
  say([`${file}: ok`, ...(scene.notes ?? [])].join('\n  '));
}

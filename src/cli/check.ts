import type { Command } from 'commander';
import { reportTrouble, say } from './messages.ts';

export function addCheck(program: Command): void {
  program
    .command('check')
    .description('validate scenes and their textures without rendering')
    .argument('<scene...>', 'JSON or YAML scene files')
    .addHelpText('after', '\nExample:\n  gridcast check scenes/*.yaml')
    .action(check);
}

async function check(files: string[]): Promise<void> {
  const { loadScene } = await import('../scene/load.ts');
  for (const file of files) await loadScene(file).then(() => say(`${file}: ok`), reportTrouble);
}

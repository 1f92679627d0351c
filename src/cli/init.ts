import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { builtFile } from '../node/built-files.ts';
import { say } from './messages.ts';
import { SCHEMA_NAME, STARTER_SCENE } from './starter-scene.ts';

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write a commented starter scene, and the schema that editors check it by')
    .argument('[folder]', 'where to write them', '.')
    .addHelpText('after', '\nExample:\n  gridcast init level && gridcast render level/scene.yaml')
    .action(init);
}

async function init(folder: string): Promise<void> {
  const { createExclusively } = await import('../node/files/write.ts');
  const { makeFolder } = await import('../node/files/folder.ts');
  const { discard } = await import('../node/files/temporary.ts');
  const { interruptibly } = await import('./interrupt.ts');

  const scene = join(folder, 'scene.yaml');
  const schema = join(folder, SCHEMA_NAME);
  makeFolder(folder);
  await interruptibly(async () => {
    createExclusively(scene, STARTER_SCENE);
    if (lstatSync(schema, { throwIfNoEntry: false })) return say(`wrote ${scene}, and kept ${schema}`);
    try {
      createExclusively(schema, readFileSync(builtFile('scene.schema.json'), 'utf8'));
    } catch (error) {
      // Left alone, the scene would be in the way of a second try.
      discard(scene);
      throw error;
    }
    say(`wrote ${scene} and ${schema}`);
  });
  say('Give the scene to `gridcast render` to see it.');
}

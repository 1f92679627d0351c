import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Command } from 'commander';
import { builtFile } from '../node/built-files.ts';
import { entryAt } from '../node/files/identity.ts';
import type { ProducedOutput } from '../node/outputs/plan.ts';
import { interruptibly } from './interrupt.ts';
import { commandLine, say } from './messages.ts';
import { SCHEMA_NAME, STARTER_SCENE } from './starter-scene.ts';

export function addInit(program: Command): void {
  program
    .command('init')
    .summary('write a starter scene')
    .description(
      'Write a commented scene.yaml to start from, and a JSON Schema with which editors can check it.',
    )
    .argument('[folder]', 'where to write them', '.')
    .addHelpText('after', '\nExample:\n  gridcast init level && gridcast render level/scene.yaml')
    .action(init);
}

async function init(folder: string): Promise<void> {
  const { execute } = await import('../node/outputs/executor.ts');
  const [scene, schema] = [join(folder, 'scene.yaml'), join(folder, SCHEMA_NAME)];
  const newFile = (file: string, content: Uint8Array): ProducedOutput => ({
    file,
    role: 'scene',
    namedBy: 'gridcast',
    ifTaken: 'Move it away, or name another folder.',
    produce: (write) => write(content),
  });
  const keepsSchema = entryAt(schema) !== undefined;
  // The scene is written last. If it were left behind by a failure, it would block a second try.
  const outputs = [
    ...(keepsSchema ? [] : [newFile(schema, readFileSync(builtFile('scene.schema.json')))]),
    newFile(scene, Buffer.from(STARTER_SCENE)),
  ];
  await execute({ outputs, inputs: [] }, interruptibly);
  say(`wrote ${scene}${keepsSchema ? ', and kept' : ' and'} ${schema}`);
  // Forward slashes need no quotes in any shell.
  say(`To render it: ${commandLine(['render', scene.replaceAll(sep, '/')])}`);
}

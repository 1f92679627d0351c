import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Command } from 'commander';
import { counted } from '../base/words.ts';
import { builtFile, samplesFolder } from '../io/built-files.ts';
import { entryAt } from '../io/identity.ts';
import type { CommandOptions } from '../options/commands.ts';
import type { ProducedOutput } from '../outputs/plan.ts';
import { addCommand } from './flags.ts';
import { interruptibly } from './interrupt.ts';
import { commandLine, say } from './messages.ts';
import { SCHEMA_NAME, STARTER_SCENE } from './starter-scene.ts';

export function addInit(program: Command): void {
  addCommand(program, 'init')
    .summary('write a starter scene')
    .description(
      'Write a commented scene.yaml to start from, and a JSON Schema with which editors can check it.',
    )
    .argument('[folder]', 'where to write them', '.')
    .addHelpText(
      'after',
      `
Examples:
  gridcast init level && gridcast render level/scene.yaml
  gridcast init --samples && gridcast render scenes/courtyard.yaml`,
    )
    .action((folder: string, { samples }: CommandOptions<'init'>) =>
      samples ? copySamples(join(folder, 'scenes')) : writeStarter(folder),
    );
}

async function writeStarter(folder: string): Promise<void> {
  const [scene, schema] = [join(folder, 'scene.yaml'), join(folder, SCHEMA_NAME)];
  const keepsSchema = entryAt(schema) !== undefined;
  // The scene is written last. If it were left behind by a failure, it would block a second try.
  await writeNewFiles([
    ...(keepsSchema ? [] : [{ file: schema, content: readFileSync(builtFile('scene.schema.json')) }]),
    { file: scene, content: Buffer.from(STARTER_SCENE) },
  ]);
  say(`wrote ${scene}${keepsSchema ? ', and kept' : ' and'} ${schema}`);
  say(`To render it: ${renderCommand(scene)}`);
}

/** The samples use only built-in textures, so each is one file. */
async function copySamples(folder: string): Promise<void> {
  const source = samplesFolder();
  const samples = readdirSync(source)
    .filter((name) => /\.(json|yaml)$/.test(name))
    .sort()
    .map((name) => ({ file: join(folder, name), content: readFileSync(join(source, name)) }));
  const kept = samples.filter(({ file }) => entryAt(file));
  await writeNewFiles(samples.filter((sample) => !kept.includes(sample)));
  for (const { file } of kept) say(`kept ${file}, which was there already`);
  say(`wrote ${counted(samples.length - kept.length, 'sample scene')} to ${folder}`);
  say(`To render one: ${renderCommand(join(folder, 'courtyard.yaml'))}`);
}

async function writeNewFiles(files: readonly { file: string; content: Uint8Array }[]): Promise<void> {
  const { execute } = await import('../outputs/executor.ts');
  const outputs = files.map(
    ({ file, content }): ProducedOutput => ({
      file,
      role: 'scene',
      namedBy: 'gridcast',
      ifTaken: 'Move it away, or name another folder.',
      produce: (write) => write(content),
    }),
  );
  await execute({ outputs, inputs: [] }, interruptibly);
}

/** Forward slashes need no quotes in any shell. */
function renderCommand(scene: string): string {
  return commandLine(['render', scene.replaceAll(sep, '/')]);
}

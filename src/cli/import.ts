import { dirname, extname } from 'node:path';
import type { Command } from 'commander';
import type { ErrorCode } from '../core/error-codes.ts';
import { GridcastError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { ImportOptions } from '../core/scene/options.ts';
import type { ProducedOutput } from '../node/outputs/plan.ts';
import { addImportFlags, parseOutput } from './flags.ts';
import { say } from './messages.ts';

interface ImportFlags extends ImportOptions {
  readonly output: string;
  readonly force?: boolean;
}

const EXAMPLES = `
Examples:
  gridcast import level.tmx -o scene.yaml
  gridcast import main.c -o level.yaml
  gridcast import maps/bonus.cub -o bonus.yaml --treat B=wall,P=floor`;

export function addImport(program: Command): void {
  const command = program
    .command('import')
    .summary('convert a level from another program')
    .description(
      'Convert a level, or the grid in a source file, to a gridcast scene that renders the same pixels.',
    )
    .argument('<level>', 'a cub3D, Tiled or LDtk level, a grid in text or an image, or a source file')
    .requiredOption('-o, --output <path>', 'the scene to write: .yaml, .yml or .json', parseOutput)
    .option('--force', 'replace the file if it exists');
  addImportFlags(command).addHelpText('after', EXAMPLES).action(importLevel);
}

async function importLevel(file: string, { output, force, ...options }: ImportFlags): Promise<void> {
  const { exportScene } = await import('../node/scene-files/export.ts');
  const { toJson, toYaml } = await import('../core/text/write.ts');
  const { execute } = await import('../node/outputs/executor.ts');
  const { interruptibly } = await import('./interrupt.ts');
  const outputError = (code: ErrorCode, cause: string, remedy: string): Error =>
    new GridcastError({ file: output, code, cause, remedy });

  const extension = extname(output).toLowerCase();
  if (!['.yaml', '.yml', '.json'].includes(extension)) {
    throw outputError(
      'wrong-extension',
      'a scene is written as YAML or JSON',
      'End the name with .yaml, .yml or .json.',
    );
  }
  const { scene, data } = await exportScene(file, dirname(output), options);
  const isJson = extension === '.json';
  const text = isJson ? toJson(data) : toYaml(data);
  if (Buffer.byteLength(text) > (isJson ? LIMITS.sceneFileBytes : LIMITS.yamlFileBytes)) {
    throw outputError(
      'over-limit',
      `the scene would be over the size limit for ${isJson ? 'JSON' : 'YAML'}`,
      isJson ? 'Render the level as it is.' : 'Write it as .json, which may be larger.',
    );
  }

  for (const warning of scene.warnings ?? []) say(`${file}: ${warning}`);
  const planned: ProducedOutput = {
    file: output,
    role: 'scene',
    namedBy: 'user',
    ifTaken: force ? undefined : 'Choose another name, or replace it with --force.',
    produce: (write) => write(Buffer.from(text)),
  };
  await execute({ outputs: [planned], inputs: scene.inputs }, interruptibly);
  say([`wrote ${output}`, ...(scene.notes ?? [])].join('\n  '));
}

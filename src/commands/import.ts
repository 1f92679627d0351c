// The work of `import`.

import { dirname, extname } from 'node:path';
import type { ErrorCode } from '../base/error-codes.ts';
import { GridcastError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { exportScene } from '../loading/export.ts';
import { type CommandHost, sayWarnings, sayWithNotes } from '../loading/host.ts';
import type { CommandOptions } from '../options/commands.ts';
import { execute } from '../outputs/executor.ts';
import type { ProducedOutput } from '../outputs/plan.ts';
import { toJson, toYaml } from '../scene/text/write.ts';

export async function convertLevel(
  file: string,
  { output, force, ...options }: CommandOptions<'import'>,
  host: CommandHost,
): Promise<void> {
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

  sayWarnings(file, scene, host);
  const planned: ProducedOutput = {
    file: output,
    role: 'scene',
    namedBy: 'user',
    ifTaken: force ? undefined : 'Choose another name, or replace it with --force.',
    produce: (write) => write(Buffer.from(text)),
  };
  await execute({ outputs: [planned], inputs: scene.inputs }, host.guard);
  sayWithNotes(`wrote ${output}`, scene, host);
}

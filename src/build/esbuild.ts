import { relative, sep } from 'node:path';
import { type BuildOptions, build, formatMessages } from 'esbuild';
import type { Bundled } from './dist.ts';

/** Runs esbuild without writing. `finish` may change each file's text. */
export async function bundle(options: BuildOptions, finish = (text: string) => text): Promise<Bundled> {
  const { outputFiles, metafile, warnings } = await build({
    bundle: true,
    // notices.ts gives the licences in full.
    legalComments: 'none',
    ...options,
    // Errors are thrown, so they would be printed twice.
    logLevel: 'silent',
    metafile: true,
    write: false,
  });
  for (const text of await formatMessages(warnings, { kind: 'warning' })) console.error(text);
  const files = outputFiles.map(({ path, text }) => [relative('.', path).replaceAll(sep, '/'), finish(text)]);
  return { files: Object.fromEntries(files), inputs: Object.keys(metafile.inputs) };
}

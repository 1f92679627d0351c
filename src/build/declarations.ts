import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Files, writeFiles } from './dist.ts';
import { inputType } from './input-type.ts';
import { inTemporaryFolder, runNode } from './subprocess.ts';

/** The declarations have the paths of their sources, within a temporary folder. */
function declarationOf(source: string, folder: string): string {
  return join(folder, source.replace(/^src\/(.*)\.ts$/, '$1.d.ts'));
}

/** Writes the types that the API's entries need, and no others. Finding type errors is left to `npm run typecheck`. */
export function buildDeclarations(): Promise<string[]> {
  return inTemporaryFolder(async (folder) => {
    // Through Node, because on Windows `tsc` is a batch file.
    await runNode([
      'node_modules/typescript/bin/tsc',
      '-p',
      'src/build/tsconfig.types.json',
      '--outDir',
      folder,
    ]);
    await spellOutSceneInput(declarationOf('src/scene/schema/scene.ts', folder));
    return writeFiles(await bundleDeclarations(folder));
  });
}

/** The compiler gives this type in terms of its schema, which takes megabytes and needs zod to be installed. */
async function spellOutSceneInput(file: string): Promise<void> {
  const { mazeSceneSchema } = await import('../scene/schema/scene.ts');
  const text = readFileSync(file, 'utf8');
  writeFileSync(
    file,
    text.replace(/^export type SceneInput = [^;]*;/m, () => inputType('SceneInput', mazeSceneSchema)),
  );
}

async function bundleDeclarations(folder: string): Promise<Files> {
  const [{ build }, { dts }] = await Promise.all([import('rolldown'), import('rolldown-plugin-dts')]);
  const { output } = await build({
    cwd: folder,
    input: {
      index: declarationOf('src/api/index.ts', folder),
      core: declarationOf('src/api/core.ts', folder),
      vitest: declarationOf('src/api/vitest.ts', folder),
    },
    external: (path, importer, isResolved) => importer !== undefined && !isResolved && !path.startsWith('.'),
    treeshake: { moduleSideEffects: false },
    plugins: [dts({ dtsInput: true, tsconfig: false })],
    experimental: { attachDebugInfo: 'none' },
    checks: { bundlerTimings: false },
    output: { minifyInternalExports: false },
    write: false,
  });
  const chunks = output.filter((file) => file.type === 'chunk');
  refuseLibraryTypes(chunks.map(({ code }) => code).join('\n'));
  // The bundler puts some comments at the end of the line before their member, where no editor looks for them.
  const mended = (code: string): string => code.replace(/^( *)(.*;) (\/\*\*.*\*\/)$/gm, '$1$2\n$1$3');
  return Object.fromEntries(chunks.map(({ fileName, code }) => [`dist/types/${fileName}`, mended(code)]));
}

/** Users install none of the libraries, so their compilers could not follow such an import. */
function refuseLibraryTypes(declarations: string): void {
  const library = /(?<=^import .*from "|import\(")[^."][^"\n]*(?=")/m.exec(declarations)?.[0];
  if (!library) return;
  const fromSchemas = declarations.match(/^type \w+ = z.*/gm) ?? [];
  throw new Error(
    [
      `the public types need ${library}. Write out the type that does, or keep it from the API's signatures.`,
      ...fromSchemas,
    ].join('\n'),
  );
}

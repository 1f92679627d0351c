import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { writeFiles } from './dist.ts';
import { inTemporaryFolder, runNode } from './subprocess.ts';

const ENTRY = 'src/build/kernels-entry.ts';

/** The module's import of its memory, up to the byte that says whether that is shared. */
const MEMORY_IMPORT = '\x03env\x06memory\x02';

/** The entry and all that it imports. */
export function kernelSources(): string[] {
  const files = new Set([ENTRY]);
  for (const file of files) {
    for (const [, path] of readFileSync(file, 'utf8').matchAll(
      /(?:from|import) ['"](\.[^'"]*?)(?:\.ts)?['"]/g,
    ))
      files.add(posix.join(file, '..', `${path}.ts`));
  }
  return [...files];
}

async function compile(folder: string): Promise<Buffer> {
  const output = join(folder, 'kernels.wasm');
  // In a process of its own, because tsx would spend longer transforming the compiler than it takes to run.
  await runNode(
    [
      ['node_modules/assemblyscript/bin/asc.js', ENTRY, '--outFile', output],
      ['-O3', '--noAssert', '--disableWarning', '112', '--runtime', 'stub', '--use', 'abort='],
      ['--enable', 'simd', '--importMemory', '--noExportMemory', '--maximumMemory', '65536'],
    ].flat(),
  );
  return readFileSync(output);
}

/** Compiles the kernels to WebAssembly SIMD, as a JavaScript module, so that bundlers need no setting for it. */
export async function buildKernels(): Promise<string[]> {
  const binary = await inTemporaryFolder(compile);
  const flagsAt = binary.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length;
  // As numbers, which load several times faster than base64 can be decoded in portable code.
  const words = new Int32Array(Math.ceil(binary.length / 4));
  new Uint8Array(words.buffer).set(binary);
  return writeFiles({
    'dist/kernels.js':
      `export const binary = () => new Uint8Array(new Int32Array([${words}]).buffer, 0, ${binary.length});\n` +
      `export const MEMORY_FLAGS_AT = ${flagsAt};\n`,
  });
}

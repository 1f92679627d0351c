import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';

const BINARY = 'dist/kernels.wasm';

/** The module's import of its memory, up to the byte that says whether that is shared. */
const MEMORY_IMPORT = '\x03env\x06memory\x02';

/** Compiles src/core/kernels to WebAssembly SIMD, as a JavaScript module, so that bundlers need no setting for it. */
export function buildKernels(): void {
  // In a process of its own, because tsx would spend longer transforming the compiler than it takes to run.
  execFileSync(
    process.execPath,
    [
      ['node_modules/assemblyscript/bin/asc.js', 'src/core/kernels/index.ts', '--outFile', BINARY],
      ['-O3', '--noAssert', '--disableWarning', '112', '--runtime', 'stub', '--use', 'abort='],
      ['--enable', 'simd', '--importMemory', '--noExportMemory', '--maximumMemory', '65536'],
    ].flat(),
    { stdio: 'inherit' },
  );
  const binary = readFileSync(BINARY);
  rmSync(BINARY);
  const flagsAt = binary.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length;
  // As numbers, which load several times faster than base64 can be decoded in portable code.
  const words = new Int32Array(Math.ceil(binary.length / 4));
  new Uint8Array(words.buffer).set(binary);
  writeFileSync(
    'dist/kernels.js',
    `export const binary = () => new Uint8Array(new Int32Array([${words}]).buffer, 0, ${binary.length});\n` +
      `export const MEMORY_FLAGS_AT = ${flagsAt};\n`,
  );
}

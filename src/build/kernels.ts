import { execFileSync } from 'node:child_process';

/** Compiles src/kernels to WebAssembly SIMD. */
export function buildKernels(): void {
  // In a process of its own, because tsx would spend longer transforming the compiler than it takes to run.
  execFileSync(
    process.execPath,
    [
      ['node_modules/assemblyscript/bin/asc.js', 'src/kernels/index.ts', '--outFile', 'dist/kernels.wasm'],
      ['-O3', '--noAssert', '--disableWarning', '112', '--runtime', 'stub', '--use', 'abort='],
      ['--enable', 'simd', '--enable', 'threads'],
      ['--importMemory', '--noExportMemory', '--sharedMemory', '--maximumMemory', '65536'],
    ].flat(),
    { stdio: 'inherit' },
  );
}

import asc from 'assemblyscript/asc';

/** Compiles src/kernels to WebAssembly SIMD. */
export async function buildKernels(): Promise<void> {
  const { error } = await asc.main(
    [
      ['src/kernels/index.ts', '--outFile', 'dist/kernels.wasm'],
      ['-O3', '--noAssert', '--runtime', 'stub', '--use', 'abort='],
      ['--enable', 'simd', '--enable', 'threads'],
      ['--importMemory', '--noExportMemory', '--sharedMemory', '--maximumMemory', '65536'],
    ].flat(),
    { stderr: process.stderr },
  );
  if (error) throw error;
}

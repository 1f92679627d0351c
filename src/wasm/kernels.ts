import { readFileSync } from 'node:fs';
import { builtFile } from '../built-files.ts';
import type { Address } from './memory.ts';

/** What src/kernels exports, where each is described. Results are signed: read an address with `>>> 0`. */
export interface Kernels {
  setLayer(layer: number): void;
  setFrame(strips: Address, height: number, rowsPerSlope: number, doubles: Address, floats: Address): void;
  paintSteps(span: Address, reach: number, row: number, out: Address): void;
  lightAt(patch: Address, u: number, v: number, pixels: Address): void;
  setFog(color: number, offset: number, rate: number): void;
  fillBand(columns: Address, count: number, top: number, bottom: number, out: Address, pitch: number): void;
  addSamples(rays: Address, width: number, samples: number, sums: Address): void;
  averageSamples(sums: Address, width: number, samples: number, pixels: Address): void;

  stretchRow(pixels: Address, width: number, scale: number, out: Address): void;
  codeDepths(pixels: Address, width: number, levelsPerTile: number): number;
  compareRow(matcher: Address, pixels: Address, width: number, canLookUp: boolean): void;
  checksumRow(checksum: number, pixels: Address, width: number, pixelBytes: number): number;
  countSymbols(tokens: Address, end: Address, step: number, counts: Address): void;
  tokenizeRow(
    matcher: Address,
    width: number,
    pixelBytes: number,
    position: number,
    tokens: Address,
  ): Address;
  writeTokens(tokens: Address, end: Address, codes: Address, out: Address, position: number): number;
}

let compiled: WebAssembly.Module | undefined;

/** Kernels that work in `memory`, with settings of their own. */
export function loadKernels(memory: WebAssembly.Memory): Kernels {
  compiled ??= new WebAssembly.Module(readFileSync(builtFile('kernels.wasm')));
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Kernels;
}

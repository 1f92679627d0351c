import { BASE64, MEMORY_FLAGS_AT } from '#kernels';

/** A byte offset into the kernels' memory. 0 means none. */
export type Address = number;

/** What the kernels export; each is described at its source. Results are signed: read an address with `>>> 0`. */
export interface Kernels {
  isOpaque(texels: Address, count: number): number;
  firstMipmap(picture: Address, mipmap: Address, width: number, height: number): void;
  shrinkMipmap(before: Address, oldWidth: number, oldHeight: number, mipmap: Address): void;
  setLayer(layer: number): void;
  setFrame(strips: Address, height: number, rowsPerSlope: number, doubles: Address, floats: Address): void;
  setFog(color: number, offset: number, rate: number): void;
  setSmooth(isSmooth: boolean): void;
  setLitByTexel(isLitByTexel: boolean): void;
  setSurfaceCache(start: Address, bytes: number): void;
  fillBand(columns: Address, count: number, top: number, bottom: number, out: Address, pitch: number): void;
  paintSteps(span: Address, rayLength: number, row: number, out: Address): void;
  countSolid(span: Address): number;
  lightAt(patch: Address, u: number, v: number, pixels: Address): void;
  addSamples(rays: Address, width: number, samples: number, sums: Address): void;
  averageSamples(sums: Address, width: number, samples: number, pixels: Address): void;

  stretchRow(pixels: Address, width: number, scale: number, out: Address): void;
  packRgb(pixels: Address, width: number, out: Address): void;
  narrowRow(pixels: Address, width: number): void;
  codeDepths(pixels: Address, width: number, levelsPerTile: number): number;
  listSetBits(matcher: Address): void;
  compareRow(matcher: Address, pixels: Address, width: number, canLookUp: boolean): void;
  checksumRow(checksum: number, pixels: Address, width: number, pixelBytes: number): number;
  listExtraBits(codes: Address): void;
  countSymbols(tokens: Address, end: Address, step: number, counts: Address): void;
  tokenizeRow(
    matcher: Address,
    width: number,
    pixelBytes: number,
    position: number,
    tokens: Address,
  ): Address;
  writeTokens(tokens: Address, end: Address, codes: Address, out: Address, position: number): number;

  unfilterRow(
    filter: number,
    filtered: Address,
    above: Address,
    row: Address,
    length: number,
    pixelBytes: number,
  ): void;
  unpackRgb(rgb: Address, width: number, out: Address): void;
  markDifferences(
    expected: Address,
    actual: Address,
    width: number,
    tolerance: number,
    marks: Address,
    totals: Address,
  ): void;
}

const SHARED_FLAG = 2;

/** A module must say whether its memory is shared, and that one bit is all that differs between the two kinds. */
export function loadKernels(memory: WebAssembly.Memory): Kernels {
  const text = atob(BASE64);
  const binary = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) binary[at] = text.charCodeAt(at);
  if (!(memory.buffer instanceof ArrayBuffer)) binary[MEMORY_FLAGS_AT] |= SHARED_FLAG;
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { env: { memory } });
  return exports as unknown as Kernels;
}

import { binary, MEMORY_FLAGS_AT } from '#kernels';
import { atan2 } from '../../base/math/trig.ts';

/** A byte offset into the kernels' memory. 0 means none. */
export type Address = number;

/** What the kernels export; each is described at its source. Results are signed: read an address with `>>> 0`. */
export interface Kernels {
  isOpaque(texels: Address, count: number): number;
  fillFirstMipmap(
    picture: Address,
    mipmap: Address,
    width: number,
    height: number,
    top: number,
    bottom: number,
  ): void;
  shrinkMipmap(before: Address, oldWidth: number, oldHeight: number, mipmap: Address, x: number): void;
  addMipmapBorder(mipmap: Address, width: number, height: number): void;
  setLayer(layer: number): void;
  setBuffers(strips: Address, columns: Address, samples: number): void;
  mirroredRow(row: number): number;
  setExposed(isExposed: boolean): void;
  setRows(count: number, mirrorCount: number, horizon: number, rowsPerSlope: number, tables: Address): void;
  setFog(color: number, offset: number, rate: number): void;
  setSmooth(isSmooth: boolean): void;
  setLitByTexel(isLitByTexel: boolean): void;
  setQuickPaths(takesQuickPaths: boolean): void;
  setSurfaceCache(start: Address, bytes: number): void;
  castShadows(bake: Address, sheets: Address, end: Address): number;
  writeShadowMap(bake: Address, out: Address): void;

  setTerrain(
    width: number,
    height: number,
    cells: Address,
    lit: Address,
    blocks: Address,
    base: number,
    top: number,
  ): void;
  setCamera(lens: Address, x: number, y: number, z: number, aheadX: number, aheadY: number): void;
  setSky(repeat: number, offset: number): void;
  forgetMaterials(table: Address): void;
  clearSpans(start: Address, end: Address): void;
  endOfSpans(): Address;
  castColumns(
    left: number,
    right: number,
    top: number,
    bottom: number,
    mayMerge: boolean,
    scratch: Address,
  ): void;
  castMirrors(left: number, right: number, mayMerge: boolean, scratch: Address): void;
  lookInto(mirror: Address): void;
  lookDirectly(): void;
  castEmptyColumns(left: number, right: number, cell: number, scratch: Address): void;
  castSprite(
    index: number,
    left: number,
    right: number,
    distance: number,
    normalAhead: number,
    normalRight: number,
    offset: number,
    width: number,
    bottom: number,
    height: number,
  ): void;
  scaleAt(depth: number): number;
  rowBelow(z: number, scale: number): number;
  startWalk(
    width: number,
    height: number,
    eyeX: number,
    eyeY: number,
    x: number,
    y: number,
    nearest: number,
  ): number;
  stepWalk(): number;
  walkNear(): number;
  walkFar(): number;
  walkFace(): number;

  fillBand(left: number, right: number, top: number, bottom: number, out: Address, pitch: number): void;
  paintSteps(span: Address, rayLength: number, row: number, out: Address): void;
  countSolid(left: number, right: number): number;

  drawGradient(sky: Address, y: number, zenith: number, horizon: number): void;
  tintSky(sky: Address, x: number, y: number, color: number, share: number): void;
  drawClouds(sky: Address, y: number, lit: number, shadow: number): void;
  drawSun(sky: Address, y: number, color: number, height: number, radius: number, halo: number): void;
  drawHills(sky: Address, x: number, color: number): void;
  drawBlaze(vapour: Address, row: number): void;
  drawHalo(vapour: Address, row: number): void;
  drawSmoke(vapour: Address, row: number): void;

  stretchRow(pixels: Address, width: number, scale: number, out: Address): void;
  packRgb(pixels: Address, width: number, out: Address): void;
  narrowRow(pixels: Address, width: number): void;
  codeDepths(pixels: Address, width: number, levelsPerTile: number): number;
  listSetBits(matcher: Address): void;
  compareRow(matcher: Address, pixels: Address, width: number, canLookUp: boolean): void;
  checksumRow(checksum: number, pixels: Address, width: number, pixelBytes: number, filter: number): number;
  listExtraBits(coder: Address): void;
  tokenizeRow(
    matcher: Address,
    width: number,
    pixelBytes: number,
    position: number,
    tokens: Address,
  ): Address;
  clearRuns(matcher: Address): void;
  resetCounts(counts: Address, count: number): void;
  countMatches(tokens: Address, end: Address, step: number, counts: Address): void;
  weighMatches(coder: Address, counts: Address, pixelBytes: number): number;
  writeMatchBlock(
    coder: Address,
    tokens: Address,
    end: Address,
    pixelBytes: number,
    isSampled: boolean,
    isLast: boolean,
    out: Address,
    start: number,
  ): number;
  listShuffles(filterer: Address): void;
  tokenizeResiduals(filterer: Address, pixels: Address, width: number, tokens: Address): Address;
  countResiduals(tokens: Address, end: Address, step: number, counts: Address): void;
  weighResiduals(coder: Address, counts: Address): number;
  writeResidualBlock(
    coder: Address,
    tokens: Address,
    end: Address,
    isLast: boolean,
    out: Address,
    start: number,
  ): number;

  noteColors(pixels: Address, count: number, least: Address, listsOthers: boolean, out: Address): number;
  nearestEntry(palette: Address, pixel: number): number;
  ditherRow(
    palette: Address,
    cache: Address,
    pixels: Address,
    width: number,
    y: number,
    above: Address,
    keys: Address,
    out: Address,
  ): void;
  enlargeIndices(row: Address, width: number, scale: number): void;
  cropChanges(
    before: Address,
    after: Address,
    stride: number,
    width: number,
    height: number,
    transparent: number,
    out: Address,
  ): void;
  cutIntoBlocks(bytes: Address, length: number): number;
  compressLzw(dictionary: Address, indices: Address, count: number, out: Address): number;

  unfilterRows(scanlines: Address, count: number, length: number, pixelBytes: number, above: Address): number;
  unpackRgb(rgb: Address, count: number, out: Address): void;
  paintDifferences(
    samples: Address,
    bitDepth: number,
    marks: Address,
    length: number,
    changed: number,
    out: Address,
  ): void;
  markDifferences(
    expected: Address,
    actual: Address,
    width: number,
    tolerance: number,
    marks: Address,
    totals: Address,
  ): void;
}

/** Fills in the record of how one storey of a surface looks. */
export type DescribeSurface = (record: Address, id: number, storey: number) => void;

/** Thrown through the casters when they have no room for another span. */
export class SpanOverflow extends Error {}

function runOutOfSpans(): never {
  throw new SpanOverflow();
}

const SHARED_FLAG = 2;

/** A module must say whether its memory is shared, and that one bit is all that differs between the two kinds. */
export function loadKernels(memory: WebAssembly.Memory, describeSurface: DescribeSurface): Kernels {
  const bytes = binary();
  if (!(memory.buffer instanceof ArrayBuffer)) bytes[MEMORY_FLAGS_AT] |= SHARED_FLAG;
  const imports = { env: { memory }, host: { describeSurface, runOutOfSpans, atan2 } };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
  return exports as unknown as Kernels;
}

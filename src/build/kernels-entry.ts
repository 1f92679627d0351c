// The inner loops, in AssemblyScript. Threads share one memory, so there is no static data and no allocator:
// the host passes addresses, and what lasts between calls is in globals, which each instance has to itself.

export { markDifferences, paintDifferences } from '../compare/kernels/differences';
export { checksumRow } from '../formats/kernels/adler';
export { resetCounts } from '../formats/kernels/deflate-block';
export { ditherRow, enlargeIndices } from '../formats/kernels/gif-dither';
export { compressLzw, cropChanges, cutIntoBlocks } from '../formats/kernels/gif-image';
export { nearestEntry, noteColors } from '../formats/kernels/gif-palette';
export { countMatches, listExtraBits, weighMatches, writeMatchBlock } from '../formats/kernels/match-blocks';
export { clearRuns, tokenizeRow } from '../formats/kernels/matches';
export { compareRow, listSetBits } from '../formats/kernels/pieces';
export { countResiduals, weighResiduals, writeResidualBlock } from '../formats/kernels/residual-blocks';
export { listShuffles, tokenizeResiduals } from '../formats/kernels/residuals';
export { unfilterRows, unpackRgb } from '../formats/kernels/unfilter';
export { castColumns, castEmptyColumns } from '../render/casters/columns';
export { startWalk, stepWalk, walkFace, walkFar, walkNear } from '../render/casters/dda';
export { forgetMaterials } from '../render/casters/materials';
export { castMirrors } from '../render/casters/mirrors';
export { lookDirectly, lookInto, rowBelow, scaleAt, setCamera } from '../render/casters/ray';
export { setSky } from '../render/casters/sky';
export { clearSpans, endOfSpans } from '../render/casters/spans';
export { castSprite } from '../render/casters/sprites';
export { setTerrain } from '../render/casters/terrain';
export { fillBand } from '../render/kernels/band';
export {
  mirroredRow,
  setBuffers,
  setExposed,
  setFog,
  setLayer,
  setLitByTexel,
  setQuickPaths,
  setRows,
  setSmooth,
} from '../render/kernels/frame';
export { addMipmapBorder, fillFirstMipmap, shrinkMipmap } from '../render/kernels/mipmaps';
export { countSolid, paintSteps } from '../render/kernels/paint';
export { codeDepths, narrowRow, packRgb, stretchRow } from '../render/kernels/rows';
export { castShadows, writeShadowMap } from '../render/kernels/shadows';
export { setSurfaceCache } from '../render/kernels/surface-cache';
export { isOpaque } from '../render/kernels/texels';
export { drawClouds, drawGradient, drawHills, drawSun, tintSky } from '../scene/kernels/sky';
export { drawBlaze, drawHalo, drawSmoke } from '../scene/kernels/vapours';

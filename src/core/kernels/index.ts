// The inner loops, in AssemblyScript. Threads share one memory, so there is no static data and no allocator:
// the host passes addresses, and what lasts between calls is in globals, which each instance has to itself.

export { fillBand } from './band';
export { castColumns, castEmptyColumns } from './cast/columns';
export { startWalk, stepWalk, walkFace, walkFar, walkNear } from './cast/dda';
export { forgetMaterials } from './cast/materials';
export { rowBelow, scaleAt, setCamera } from './cast/ray';
export { clearSpans, endOfSpans } from './cast/spans';
export { castSprite } from './cast/sprites';
export { setTerrain } from './cast/terrain';
export { markDifferences } from './differences';
export { setBuffers, setFog, setLayer, setLitByTexel, setRows, setSmooth } from './frame';
export { firstMipmap, shrinkMipmap } from './mipmaps';
export { countSolid, lightAt, paintSteps } from './paint';
export { checksumRow } from './png/adler';
export { listExtraBits } from './png/bits';
export { writeBlock } from './png/deflate-block';
export { tokenizeRow } from './png/matches';
export { compareRow, listSetBits } from './png/pieces';
export { unfilterRows, unpackRgb } from './png/unfilter';
export { codeDepths, narrowRow, packRgb, stretchRow } from './rows';
export { setSurfaceCache } from './surface-cache';
export { isOpaque } from './texels';

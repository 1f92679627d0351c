// One frame on several threads. They draw it in tiles, and the main thread encodes each row of tiles in order, so the
// file has the same bytes as if one thread had made it.

import type { Size } from '../base/bitmap.ts';
import { copyBytes } from '../formats/kernel-buffers.ts';
import { beginPng } from '../formats/png/write.ts';
import { orderedJob, runInOrder } from '../io/threads/in-order.ts';
import { drawColors, scaledSize, scaling } from '../render/draw.ts';
import type { Region } from '../render/frame/caster-host.ts';
import { BAND_ROWS } from '../render/kernels/layout.ts';
import { Arena, threadMemory } from '../render/wasm/memory.ts';
import type { JobOptions } from './frame-files.ts';
import { type Frames, frameAt, layerMs } from './frames.ts';

/** A frame that is quicker than this is done before another thread could help much. */
const LEAST_SHARED_MS = 150;
/** Each tile casts its columns afresh, so tiles are tall. */
const TILE: Size = { width: 256, height: 4 * BAND_ROWS };

interface Tiling {
  readonly frames: Frames;
  /** For the right view of a stereo pair. */
  readonly baseline?: number;
}

/** Row by row, from the top left. */
function tilesOf({ width, height }: Size): Region[] {
  const tiles: Region[] = [];
  for (let top = 0; top < height; top += TILE.height) {
    const bottom = Math.min(top + TILE.height, height);
    for (let left = 0; left < width; left += TILE.width)
      tiles.push({ left, right: Math.min(left + TILE.width, width), top, bottom });
  }
  return tiles;
}

export const tilesJob = orderedJob<Tiling>('tiles', ({ frames, baseline }, checkpoint) => {
  const { scene, state } = frameAt(frames, 0, baseline);
  const tiles = tilesOf(state.camera);
  return (tile, into) => {
    const { width, height } = drawColors(scene, state, { region: tiles[tile], checkpoint, into });
    return width * height * 4;
  };
});

export function isWorthSharing(frames: Frames, threads: number): boolean {
  return threads > 1 && layerMs({ ...frames, scale: 1 }) >= LEAST_SHARED_MS;
}

/** A still's colours as the pieces of a PNG file. */
export async function encodeOnThreads(tiling: Tiling, options: JobOptions): Promise<Uint8Array[]> {
  const { frames } = tiling;
  const { camera } = frames.poses.start;
  const tiles = tilesOf(camera);
  const pieces: Uint8Array[] = [];
  const png = beginPng(scaledSize(camera, frames.scale), { role: 'still' }, (piece) =>
    pieces.push(piece.slice()),
  );
  const addRow = scaling(camera.width, frames, png.addRow);
  const rowBytes = camera.width * 4;
  // One row of tiles, where the encoder can read it.
  const memory = threadMemory();
  const arena = new Arena(memory);
  const rowsAt = arena.takeWithMargin(TILE.height * rowBytes);
  const rows = Buffer.from(memory.words.buffer, rowsAt, TILE.height * rowBytes);
  let next = 0;
  const addTile = (pixels: Uint8Array): void => {
    const { left, right, top, bottom } = tiles[next++];
    const tileRowBytes = (right - left) * 4;
    for (let y = 0; y < bottom - top; y++)
      copyBytes(pixels.subarray(y * tileRowBytes, (y + 1) * tileRowBytes), rows, y * rowBytes + left * 4);
    if (right === camera.width) for (let y = 0; y < bottom - top; y++) addRow(rowsAt + y * rowBytes);
  };
  await runInOrder(tilesJob, tiling, {
    ...options,
    count: tiles.length,
    itemMs: layerMs(frames) / tiles.length,
    itemBytes: TILE.width * TILE.height * 4,
    consume: async (drawn) => drawn.forEach(addTile),
  }).finally(() => arena.clear());
  png.end();
  return pieces;
}

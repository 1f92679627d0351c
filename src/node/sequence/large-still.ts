// One frame on several threads. They draw bands of its rows, which the main thread encodes in order, so the file has
// the same bytes as if one thread had made it.

import { BAND_ROWS } from '../../core/kernels/layout.ts';
import { drawColors, scaledSize } from '../../core/render/layers.ts';
import type { Camera } from '../../core/scene/scene.ts';
import { beginPng } from '../image/png/write.ts';
import { orderedJob, runInOrder } from '../threads/in-order.ts';
import type { JobOptions } from './frame-files.ts';
import { type Frames, frameAt, layerMs } from './frames.ts';

/** A frame that is quicker than this is done before another thread could help much. */
const LEAST_SHARED_MS = 150;

interface Bands {
  readonly frames: Frames;
  /** For the right view of a stereo pair. */
  readonly baseline?: number;
}

/** The fewest rows whose rays make whole bands. */
function rowsPerBand({ samples = 1 }: Camera): number {
  return BAND_ROWS / (samples & -samples);
}

export const bandsJob = orderedJob<Bands>('bands', ({ frames, baseline }, checkpoint) => {
  const { scene, state } = frameAt(frames, 0, baseline);
  const count = rowsPerBand(state.camera);
  return (band, into) => {
    const rows = { top: band * count, bottom: Math.min((band + 1) * count, state.camera.height) };
    const { width, height } = drawColors(scene, state, { scale: frames.scale, rows, checkpoint, into });
    return width * height * 4;
  };
});

export function isWorthSharing(frames: Frames, threads: number): boolean {
  return threads > 1 && layerMs(frames) >= LEAST_SHARED_MS;
}

/** A still's colours as the pieces of a PNG file. */
export async function encodeOnThreads(bands: Bands, options: JobOptions): Promise<Uint8Array[]> {
  const { frames } = bands;
  const { camera } = frames.poses.start;
  const size = scaledSize(camera, frames.scale);
  const rows = rowsPerBand(camera);
  const count = Math.ceil(camera.height / rows);
  const pieces: Uint8Array[] = [];
  const png = beginPng(size, { role: 'still' }, (piece) => pieces.push(piece.slice()));
  await runInOrder(bandsJob, bands, {
    ...options,
    count,
    itemMs: layerMs(frames) / count,
    itemBytes: size.width * rows * frames.scale * 4,
    consume: async (drawn) => drawn.forEach(png.addPixels),
  });
  png.end();
  return pieces;
}

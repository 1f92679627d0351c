import { fstatSync } from 'node:fs';
import { scaledSize } from '../../../core/render/layers.ts';
import { isClosedPipe, streamToStdout, writeAll } from '../../files/descriptor.ts';
import { explainingFailure } from '../../files/system-error.ts';
import { replaceWhenFilled } from '../../outputs/write.ts';
import type { FileWork, JobOptions } from '../frame-files.ts';
import type { Frames } from '../frames.ts';
import { intoFfmpeg } from './ffmpeg.ts';
import { sendFrames, sendGif } from './jobs.ts';

const FILM_KINDS = ['gif', 'mp4', 'webm'] as const;

export interface Film {
  readonly file: string;
  readonly kind: (typeof FILM_KINDS)[number];
  readonly fps: number;
}

/** The film that an output names, if it names one. */
export function filmAt(file: string, fps: number): Film | undefined {
  const kind = FILM_KINDS.find((each) => file.toLowerCase().endsWith(`.${each}`));
  return kind && { file, kind, fps };
}

/** Writes a film, whole or not at all, and gives its size. */
export function writeFilm(frames: Frames, { file, kind, fps }: Film, options: JobOptions): Promise<number> {
  return replaceWhenFilled(file, async (temporary, descriptor) => {
    if (kind === 'gif') {
      return sendGif(frames, fps, options, async (pieces) => {
        for (const piece of pieces) explainingFailure(file, 'write', () => writeAll(descriptor, piece));
      });
    }
    const size = scaledSize(frames.poses.start.camera, frames.scale);
    const video = { kind, ...size, fps, output: file, temporary, signal: options.signal };
    await intoFfmpeg(video, (sink) => sendFrames({ frames, layers: [], coding: 'rgba' }, options, sink));
    return fstatSync(descriptor).size;
  });
}

/** Writes frames to stdout, and counts the bytes. It gives nothing if the reader stopped early. */
export async function writeStream(
  work: FileWork,
  isRaw: boolean,
  options: JobOptions,
): Promise<number | undefined> {
  try {
    return await sendFrames({ ...work, coding: isRaw ? 'rgba' : 'png' }, options, streamToStdout);
  } catch (error) {
    if (isClosedPipe(error)) return undefined;
    throw error;
  }
}
